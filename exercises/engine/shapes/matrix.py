"""Cells in rows and columns, whatever they hold."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from exercises.engine.cached import cached_property
from exercises.engine.shapes.fields import Field, Form, Holds, Place, Row, Texts, typed_label
from exercises.engine.shapes.shape import Shape, Spell


@lru_cache(maxsize=256)
def _places(height: int, width: int) -> tuple[Place, ...]:
    return tuple(product(range(height), range(width)))


class Matrix(Shape):
    """With no row labels, it is a single row."""

    is_matrix = True
    columns: tuple[str, ...]
    rows: tuple[str, ...]

    @cached_property
    def size(self) -> tuple[int, int]:
        return len(self.rows) or 1, len(self.columns)

    @cached_property
    def keys(self) -> tuple[Place, ...]:
        return _places(*self.size)

    def label(self, key: Place) -> str:
        row, column = key
        if self.rows:
            return f"row {self.rows[row]}, column {self.columns[column]}"
        return self.columns[column]

    def pointer(self, key: Place) -> str:
        def named(axis: str, name: str) -> str:
            return f"{axis} {name}" if name.isdigit() else f"{axis} “{name}”"

        row, column = key
        if self.rows:
            return f"{named('row', self.rows[row])}, {named('column', self.columns[column])}"
        name = self.columns[column]
        return f"entry {name}" if name.isdigit() else super().pointer(key)

    def answer(self, texts: Texts, spell: Spell) -> Any:
        return self._nested(texts.get)

    def _nested(self, cell_at: Callable[[Place], Any]) -> Any:
        height, width = self.size
        rows = [[cell_at((row, column)) for column in range(width)] for row in range(height)]
        return rows if self.rows else rows[0]

    def _form(self, holds: Holds, words: Sequence[str] = ()) -> Form:
        def box(at: Place) -> Field:
            return Field(at, holds, at, self.label(at), self.columns[at[1]], words)

        labels = [*map(typed_label, self.rows)] or [""]
        rows = [
            Row([box((row, column)) for column in range(len(self.columns))], label, prompt)
            for row, (label, prompt) in enumerate(zip(labels, self.rows or [""], strict=True))
        ]
        return Form(rows, header=self.columns, stub=self.rows)
