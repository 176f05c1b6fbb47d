"""A square table of counts, as for a classifier against the gold or for two annotators."""

from random import Random
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Size, Table
from exercises.classification.class_names import ClassName, require_distinct
from exercises.three_decimals import ThreeDecimals

MOST_CLASSES = 8

Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]

LABEL_SETS = [
    "spam urgent normal social",
    "positive negative neutral mixed",
    "sport politics science culture",
    "question request statement greeting",
    "English Dutch German Danish",
    "joy anger fear sadness",
]


class Confusion(ThreeDecimals):
    matrix: Annotated[
        tuple[tuple[Count, ...], ...], Field(min_length=2), Size("c", "c", most=MOST_CLASSES)
    ]
    classes: Annotated[tuple[ClassName, ...] | None, Size("c")] = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.classes or tuple("ABCDEFGH"[: len(self.matrix)])

    @property
    def counts(self) -> Any:
        return np.array(self.matrix)

    @model_validator(mode="after")
    def _is_a_table_of_items(self) -> Self:
        for at, row in enumerate(self.matrix, 1):
            if len(row) != len(self.matrix):
                raise ValueError(f"row {at} of 'matrix' needs {len(self.matrix)} counts.")
        if not self.counts.any():
            raise ValueError("every count in 'matrix' is 0.")
        require_distinct(self.names)
        return self

    def table(self, down: str, across: str) -> Table:
        rows = zip(self.names, self.matrix, strict=True)
        return Table(
            ["", *(f"{across}: {name}" for name in self.names)],
            [[f"{down}: {name}", *map(str, row)] for name, row in rows],
        )


def draw_confusion(random: Random, size: int) -> dict[str, Any]:
    """The fields of `Confusion`. One column has many errors, so precision and recall differ."""
    favourite = random.randrange(size)

    def count(row: int, column: int) -> int:
        if row == column:
            return random.randint(10, 60)
        return random.randint(8, 25) if column == favourite else random.randint(1, 6)

    matrix = [[count(row, column) for column in range(size)] for row in range(size)]
    return {"matrix": matrix, "classes": random.choice(LABEL_SETS).split()[:size]}
