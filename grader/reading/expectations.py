"""A shape rebuilt from its `expectation` in an answer file, so that `check` needs no key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from exercises.engine.shapes import (
    ArcRows,
    ArcSet,
    Cells,
    Choice,
    Field,
    Form,
    Grid,
    Heads,
    Lists,
    Names,
    Number,
    Row,
    Shape,
    Trace,
    Writing,
)
from exercises.engine.shapes.arc_fields import ARCS
from exercises.engine.shapes.arc_rows import SCORED_ARCS
from exercises.engine.shapes.choice import ONE_OF, SOME_OF
from exercises.engine.shapes.fields import Holds
from exercises.engine.shapes.grid import MASKED
from exercises.engine.shapes.heads import HEADS
from exercises.engine.shapes.names import WORDS
from exercises.engine.shapes.own_rows import OwnRows
from exercises.engine.shapes.shape import Show
from exercises.engine.shapes.writing import PROSE
from exercises.numbering import numbered

MOST_FIELDS = 1000

_HOLDS: dict[str, Holds] = {"number": "number", "word": "word", "words": "words", "set": "words"}
_FIELDS = re.compile(r"(?:one line|lines) like: (.+?)(?:; rows: (.+))?; words: (.*)")


@dataclass(frozen=True)
class _Described(OwnRows):
    """Fields that are known only from their description. They can be read, but not marked."""

    pattern: tuple[str, ...]
    labels: tuple[str, ...]
    words: tuple[str, ...]
    has_fixed_rows: bool

    def declare(self) -> Form:
        return Form([self._row(*each) for each in enumerate(self.labels)])

    def _row(self, row: int, label: str) -> Row:
        boxes: list[Field] = []
        for before, part in pairwise(["", *self.pattern]):
            if holds := _HOLDS.get(part):
                place = row, len(boxes)
                box = Field(place, holds, words=self.words, is_set=part == "set")
                if self.has_fixed_rows:
                    boxes.append(box._replace(key=place))
                else:
                    lead = "→" * (before == "->")
                    boxes.append(box._replace(is_label=holds != "number", lead=lead))
        return Row(boxes, label)

    def key_at(self, row: Row, box: Field, label: Sequence[Any]) -> Any:
        return box.key or super().key_at(row, box, label)

    def label(self, key: Any) -> str:
        return self.labels[key[0]] or "the row" if self.has_fixed_rows else str(key[0])

    def typed(self, cells: Cells, show: Show) -> list[str]:
        return (Shape if self.has_fixed_rows else OwnRows).typed(self, cells, show)

    def cells(self, value: Cells) -> Cells:
        return value

    def value(self, cells: Cells) -> Cells:
        return cells


def _described(match: re.Match[str]) -> Shape | None:
    pattern, labels = match[1].replace(":", " :").split(), (match[2] or "").split(" | ")
    if len(pattern) * len(labels) > MOST_FIELDS or _HOLDS.keys().isdisjoint(pattern):
        return None
    is_fixed = match[0].startswith("one line") or pattern[:2] == ["row", ":"]
    return _Described(tuple(pattern), tuple(labels), tuple(match[3].split()), is_fixed)


def expected_shape(words: str, listed_names: str, listed_columns: str = "") -> Shape | None:
    """The inverse of `expectation`, as far as reading needs it."""
    names = tuple(listed_names.split())
    if fields := _FIELDS.fullmatch(words):
        return _described(fields)
    if grid := re.match(r"(?:(\d\d?) rows? of )?([1-9]\d?) (whole )?numbers", words):
        # Two spaces part the labels, since one label may be several words.
        labels, width = tuple(listed_columns.split("  ")), int(grid[2])
        columns = labels if listed_columns and len(labels) == width else numbered(width)
        shape = Grid(columns, numbered(int(grid[1] or 0)), whole=bool(grid[3]))
        if not (masked := re.search(MASKED + r"(?: \(the last (\d\d?)\))?$", words)):
            return shape
        seen = len(shape.columns) - int(masked[1]) if masked[1] else 1
        later = frozenset((row, column) for row, column in shape.keys if column >= row + seen)
        return Grid(shape.columns, shape.rows, later)
    if vectors := re.match(r"after each arc, (\d\d?) numbers", words):
        return ArcRows(names, columns=numbered(int(vectors[1])))
    if words.startswith(HEADS):
        return Heads(names, tuple(words.removeprefix(HEADS).split()))
    if words.startswith((ONE_OF, SOME_OF)):
        options = tuple(words.partition(": ")[2].split(" | "))
        return Choice(options, multiple=words.startswith(SOME_OF))
    if lists := re.fullmatch(r"(.+?)( as numbers)?, after each of: (.+)", words):
        return Lists(tuple(lists[3].split()), lists[1], bool(lists[2]))
    if words.startswith("moves"):
        return Trace(tuple(re.findall(r"(\w+) \(([\w-]+)\)", words)))
    fixed = {
        Number().expectation(): Number(),
        Number(whole=True).expectation(): Number(whole=True),
        PROSE: Writing(1),
        ARCS: ArcSet(names),
        SCORED_ARCS: ArcRows(names),
        WORDS: Names(names, ordered=True),
    }
    return fixed.get(words)
