"""A ranked list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from exercises.engine.shapes.fields import Field, Form, Place, Row
from exercises.engine.shapes.shape import Cells, Shape
from exercises.numbering import numbered


@dataclass(frozen=True)
class Ranking(Shape):
    """`words` in order, or only the first `top` of them. Each rank is a cell."""

    words: tuple[str, ...]
    top: int = 0

    is_matrix = True

    def declare(self) -> Form:
        ranks = numbered(self.top or len(self.words))
        boxes = [
            Field((0, at), "word", (0, at), f"rank {rank}", rank, self.words)
            for at, rank in enumerate(ranks)
        ]
        return Form([Row(boxes)], header=ranks)

    def cells(self, value: Sequence[str]) -> Cells:
        return dict(zip(self.form.fields, map(str, value), strict=True))

    def value(self, cells: Cells) -> list[str]:
        return [cells[key] for key in self.form.fields]

    def json(self, cells: Cells) -> list[str | None]:
        return [cells.get(key) for key in self.form.fields]

    def label(self, key: Place) -> str:
        return f"rank {key[1] + 1}"

    def pointer(self, key: Place) -> str:
        return self.label(key)

    def fitted(self, cells: Cells, right: Cells) -> Cells:
        """If the student names a word twice, later steps go on from the right ranking."""
        return cells if len(set(cells.values())) == len(cells) else right

    def guess(self, cells: Cells) -> Cells:
        return dict(zip(cells, self.words, strict=False))

    def rivals(self, cells: Cells) -> list[Cells]:
        def swapped(one: str, other: str) -> Cells:
            return {at: {one: other, other: one}.get(word, word) for at, word in cells.items()}

        return [swapped(*pair) for pair in combinations(self.words, 2)]
