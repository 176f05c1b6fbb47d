"""What every shape does. The defaults follow from its fields, so a new one overrides few."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Literal

from exercises.engine.blocks import Block, Table, say
from exercises.engine.shapes.fields import Field, Form, Place, Row, Texts
from exercises.errors import counted

# A cell holds a number, a name, or a tuple or set that is right or wrong as a whole.
Cells = dict[Any, Any]
Show = Callable[[Any], str]
Spell = Callable[[str], str]

# `cells` earn credit one by one. So do those of a `set`, where one that does not belong costs a
# cell. Wrong `ticks` cancel right ones, `moves` stand or fall together, and a `person` reads prose.
Scoring = Literal["cells", "set", "ticks", "moves", "person"]

OPEN_ENDED = "all on one line, or one to a line and then an empty line"


class Shape:
    """The form of an answer, such as one number, a matrix or each word's head.

    It is not an ABC, because `isinstance` is several times slower on those.
    """

    # Whether the cells stand in rows and columns, each under the key (row, column).
    is_matrix: ClassVar[bool] = False

    @abstractmethod
    def declare(self) -> Form:
        """The blank form. It must not depend on the answer."""
        raise TypeError(f"The shape {type(self).__name__} declares no fields.")

    @property
    def form(self) -> Form:
        return _declared(self)

    @property
    def scoring(self) -> Scoring:
        return "cells"

    @property
    def is_whole(self) -> bool:
        """Whether its numbers are counts, in which a comma or a dot can only group thousands."""
        return False

    @property
    def has_baseline(self) -> bool:
        """Whether its numbers start from values that take no work."""
        return False

    @abstractmethod
    def cells(self, value: Any) -> Cells: ...

    @abstractmethod
    def value(self, cells: Cells) -> Any:
        """The inverse of `cells`."""

    @abstractmethod
    def json(self, cells: Cells) -> Any: ...

    def label(self, key: Any) -> str:
        """How feedback points to one cell; empty if it is the only one."""
        return ""

    def pointer(self, key: Any) -> str:
        """The label within a sentence, where a bare word such as “the” would not stand out."""
        return f"“{label}”" if (label := self.label(key)) else ""

    def counts(self, key: Any) -> bool:
        """Whether the cell is marked at all."""
        return True

    def counted(self, cells: Cells) -> frozenset[Any]:
        return frozenset(cells)

    def rests(self, key: Any, cell: Any) -> bool:
        """Whether this value takes no work, as with a weight that an update leaves alone.

        Such a cell earns nothing, but getting it wrong costs.
        """
        return False

    def earning(self, cells: Cells) -> list[Any]:
        """The cells that share the marks, if these are the right values."""
        return list(cells)

    def fitted(self, cells: Cells, right: Cells) -> Cells:
        """What `work` goes on from. What does not fit the shape gives way to the `right` cells."""
        return cells

    # Between cells and boxes.

    def key_at(self, row: Row, box: Field, label: Sequence[Any]) -> Any:
        """The cell of a box, in a row whose label fields hold `label`."""
        return box.key

    def row_of(self, key: Any) -> Any:
        """What the cells of one row share."""
        return key[0] if self.is_matrix else key

    def position(self, key: Any) -> tuple[str, str]:
        """A cell's row and column in a table of marks."""
        if not self.is_matrix:
            return self.label(key), ""
        return self.form.stub[key[0]] if self.form.stub else "", self.form.header[key[1]]

    def entries(self, cells: Cells) -> dict[Place, Any]:
        """What goes in each box."""
        return {at: cells[each.key] for at, each in self.form.fields.items() if each.key in cells}

    def answer(self, texts: Texts, spell: Spell) -> Any:
        """The boxes that are filled, as JSON to be read. `spell` makes a box's text one name."""
        return [[texts.get(each.place) for each in row.fields] for row in self.form.rows]

    def prompted(self, keys: Collection[Any]) -> "Shape":
        """For a drill that has shown which cells there are: the shape with a row for each."""
        return self

    # In words.

    @property
    def options_spelt_out(self) -> dict[str, str]:
        """The wording of each lettered option."""
        return {}

    def expectation(self) -> str:
        """The answer file's hint, from which `check` rebuilds the fields."""
        form = self.form
        every = [row.label for row in form.rows if row.label]
        labels = " | ".join(every if form.is_fixed else dict.fromkeys(every))
        rows = f"; rows: {labels}" * bool(labels)
        return f"{self._pattern()}{rows}; words: {' '.join(form.words)}"

    def _pattern(self) -> str:
        row = self.form.rows[0]
        parts = [f"{'row' if row.label_fields else 'row:'}"] * bool(row.label)
        for each in row.fields:
            parts += [each.lead.replace("→", "->"), "set" if each.is_set else each.holds]
        lines = "one line" if self.form.is_fixed and not row.label else "lines"
        return f"{lines} like: {' '.join(filter(None, parts)).replace(' :', ':')}"

    def how_to_type(self) -> str:
        """What a drill says before it asks."""
        form, row = self.form, self.form.rows[0]
        words = f"Choose from: {' '.join(form.words)}"
        if any(each.is_set for each in row.fields):
            return f"Type all that belong, with spaces between, or - for none. {words}"
        if form.is_fixed:
            return f"Type {counted(len(row.fields), 'word')}{for_columns(form.header)}. {words}"
        row_is = f", where a row is such as {row.label}" * bool(row.label)
        return f"Type {self._pattern()}{row_is}. End with an empty line. {words}"

    def typed(self, cells: Cells, show: Show) -> list[str]:
        """As a student would type them: the inverse of reading."""
        return [
            f"{row.label}: " * bool(row.label)
            + " ".join(show(cells[each.key]) if each.key in cells else "_" for each in row.fields)
            for row in self.form.rows
        ]

    def block(self, cells: Cells, show: Show) -> Block:
        """For a key, or for a step that is printed as given."""
        form = self.form
        if not form.header:
            return say("%s", "  ".join(map(show, cells.values())))
        texts = {at: show(cell) for at, cell in self.entries(cells).items()}
        rows = [
            [label, *(texts.get((row, column), "") for column in range(len(form.header)))]
            for row, label in enumerate(form.stub or [""])
        ]
        return Table(["", *form.header], rows)

    # For simulated students.

    def slip(self, key: Any, cells: Cells, random: Random) -> Cells:
        """One cell, a little wrong."""
        cell, words = cells[key], self.form.words
        if isinstance(cell, str):
            return {key: random.choice([each for each in words if each != cell] or [cell])}
        if isinstance(cell, tuple):
            return {key: cell[:-1] or words[:1]}
        unit = 1 if all(float(each).is_integer() for each in cells.values()) else 0.1
        change = unit * random.choice((-3, -2, -1, 1, 2, 3))
        # A slip of the pen does not take a probability below 0 or above 1.
        is_share = all(0 < each < 1 for each in cells.values() if isinstance(each, float))
        if 0 < cell <= -change < 1 or (is_share and cell + change >= 1):
            change = -change
        return {key: round(cell + change, 9)}

    def guess(self, cells: Cells) -> Cells:
        """An answer that takes no work: zeros, and the first word on offer."""

        def idle(cell: Any) -> Any:
            if isinstance(cell, tuple):
                return tuple(map(idle, cell))
            return self.form.words[0] if isinstance(cell, str) else 0.0

        return {key: idle(cell) for key, cell in cells.items()}

    def rivals(self, cells: Cells) -> list[Cells] | None:
        """The answers one change away, among which ties are sought. None if there are too many."""
        return None


@lru_cache(maxsize=512)
def _declared(shape: Shape) -> Form:
    """Cached here and not on the shape, since a server holds the shapes of thousands of sheets."""
    return shape.declare()


def by_label(rows: Collection[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated label is padded with spaces, so that the reader sees both of its answers."""
    table: dict[str, Any] = {}
    for label, value in rows:
        while label in table:
            label += " "
        table[label] = value
    return table


def for_columns(columns: Sequence[str]) -> str:
    is_numbered = all(label == str(at) for at, label in enumerate(columns, 1))
    return "" if is_numbered or len(columns) < 2 else f", for: {', '.join(columns)}"
