"""What a shape offers a student: rows of typed fields. Outputs are drawn from these."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from exercises.engine.cached import cached_property

# A box's row and column. Layouts, drafts and scan readings are stored under it.
Place = tuple[int, int]
Texts = Mapping[Place, str]

Holds = Literal["number", "word", "words", "tick", "prose"]

# A `table` sets each field at its place. A `list` sets short rows side by side, `across` gives
# each row a column, and a `log` numbers its rows and adds room for rough work.
Arrangement = Literal["table", "list", "across", "log"]

_HOLDS, _ARRANGEMENTS = get_args(Holds), get_args(Arrangement)


class Field(NamedTuple):
    """One box. `key` is the cell that it is part of, or None where students label the row."""

    place: Place
    holds: Holds
    key: Any = None
    # What a screen reader says, and what a page shows in front of the box.
    title: str = ""
    heading: str = ""
    # The words that it may hold, or the option that its tick stands for.
    words: Sequence[str] = ()
    # Whether the student writes the row's label, or a part of it, here.
    is_label: bool = False
    # Words in any order. Beside other boxes that are filled, an empty one is the empty set.
    is_set: bool = False
    # What its words are, in the plural.
    noun: str = "words"
    # A sign that stands before the box, such as an arrow.
    lead: str = ""
    # In millimetres on paper. With 0, the box fits its words and the table's headings.
    width: float = 0
    # What stored layouts call it, if that says more than `holds`.
    role: str = ""


class Row(NamedTuple):
    """Fields that are typed on one line, after `label`. A drill asks for them with `prompt`."""

    fields: Sequence[Field]
    label: str = ""
    prompt: str = ""

    @property
    def label_fields(self) -> list[Field]:
        return [each for each in self.fields if each.is_label]

    @property
    def value_fields(self) -> list[Field]:
        return [each for each in self.fields if not each.is_label]


@dataclass(frozen=True)
class Form:
    """`header` is printed above the boxes, and `stub` down their left."""

    rows: Sequence[Row]
    arrangement: Arrangement = "table"
    header: Sequence[str] = ()
    stub: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.arrangement not in _ARRANGEMENTS:
            raise TypeError(f"No form is arranged as {self.arrangement!r}.")
        if unknown := self.holds.difference(_HOLDS):
            raise TypeError(f"No field holds {min(unknown)!r}.")

    @cached_property
    def fields(self) -> dict[Place, Field]:
        return {each.place: each for row in self.rows for each in row.fields}

    @cached_property
    def row_at(self) -> dict[Place, Row]:
        return {each.place: row for row in self.rows for each in row.fields}

    @cached_property
    def holds(self) -> frozenset[str]:
        return frozenset([each.holds for row in self.rows for each in row.fields])

    @cached_property
    def words(self) -> tuple[str, ...]:
        lists = {id(each.words): each.words for each in self.fields.values()}
        return tuple(dict.fromkeys(word for words in lists.values() for word in words))

    @cached_property
    def is_fixed(self) -> bool:
        """Whether each box has its own cell, whatever the student writes in the others."""
        return bool(self.rows) and all(each.key is not None for each in self.fields.values())

    @cached_property
    def has_vectors(self) -> bool:
        """Whether a row of numbers is right or wrong as a whole."""
        keys = [each.key for each in self.fields.values()]
        return self.is_fixed and self.holds == {"number"} and len(set(keys)) < len(keys)


def one_field(only: Field) -> Form:
    return Form([Row([only])])


def typed_label(label: str) -> str:
    """A row's label for the answer file, less any signs that would be misread, such as # or :."""
    return " ".join(re.sub(r"[#:=;,\[\]()]", " ", label).split())[:50] or "row"
