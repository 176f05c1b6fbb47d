"""Reads any answer: by its fields or, if its shape has one, in a looser notation of its own."""

import re
from collections.abc import Callable, Mapping
from functools import singledispatch
from typing import Any

from exercises.engine.shapes import (
    ArcRows,
    ArcSet,
    Cells,
    Choice,
    Grid,
    Heads,
    Lists,
    Names,
    Number,
    Shape,
    Trace,
    Writing,
)
from grader.reading.arithmetic import read_with_arithmetic
from grader.reading.choices import read_choice
from grader.reading.fields import read_fields
from grader.reading.grids import holds_numbers, read_grid
from grader.reading.lists import read_lists
from grader.reading.numbers import read_number
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.tidy import tidy_cells
from grader.reading.typography import plain_text
from grader.reading.words import read_arc_rows, read_arc_set, read_heads, read_names, read_trace

LONGEST_ANSWER = 20_000

_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})*(?![.,]?\d)")


def read_answer(
    shape: Shape, raw: object, like: Cells | None = None, arithmetic: bool = False
) -> Reading:
    """Reads typed text or JSON into cells, and never raises.

    `like` holds the expected cells. They decide only where the gap is in a row that is one number
    short, and whether 1,250 means 1250 or 1.25.
    """
    raw = raw.tolist() if hasattr(raw, "tolist") else raw
    if _size(raw) > LONGEST_ANSWER:
        return Reading(problems=[f"the answer is longer than {LONGEST_ANSWER:,} characters"])
    if arithmetic:
        return read_with_arithmetic(shape, raw, lambda worked: read_answer(shape, worked, like))
    if isinstance(raw, str) and (cells := tidy_cells(shape, raw)):
        return Reading(cells)
    if raw is None or (isinstance(raw, str) and plain_text(raw) in ("", "?", "_", "-")):
        return Reading()
    reading = _read_or_say_why(shape, raw, like)
    if shape.is_whole:
        joined = _ungrouped(raw)
        # In a row of two, "64,768" is still two numbers.
        return max(_read_or_say_why(shape, joined, like), reading, key=lambda each: len(each.cells))
    if like and (large := [key for key, cell in like.items() if _is_in_thousands(cell)]):
        # A comma is a decimal mark, unless the answer runs to thousands and has no decimals.
        grouped = _read_or_say_why(shape, _ungrouped(raw, ","), like)
        return max(reading, grouped, key=lambda each: _alike_in_size(each.cells, like, large))
    return reading


def _is_in_thousands(cell: object) -> bool:
    return isinstance(cell, float) and abs(cell) >= 1000 and cell.is_integer()


def _alike_in_size(cells: Cells, like: Cells, large: list[Any]) -> int:
    return sum(_is_in_thousands(cells[key]) == (key in large) for key in cells.keys() & like.keys())


def _ungrouped(raw: object, marks: str = ",.", depth: int = 2) -> object:
    def joined(match: re.Match[str]) -> str:
        return match[0].replace(match[1], "") if match[1] in marks else match[0]

    if isinstance(raw, str):
        return _THOUSANDS.sub(joined, plain_text(raw))
    if isinstance(raw, Mapping) and depth:
        return {label: _ungrouped(each, marks, depth - 1) for label, each in raw.items()}
    if isinstance(raw, list) and depth:
        return [_ungrouped(each, marks, depth - 1) for each in raw]
    return raw


def _read_or_say_why(shape: Shape, raw: object, like: Cells | None) -> Reading:
    try:
        return _read(shape, list(raw) if isinstance(raw, set | frozenset) else raw, like or {})
    except UnreadableError as error:
        return Reading(problems=[str(error)])


def _size(raw: object, depth: int = 0) -> int:
    if isinstance(raw, str):
        return len(raw)
    if depth < 3 and isinstance(raw, Mapping | list | tuple):
        parts = [*raw, *raw.values()] if isinstance(raw, Mapping) else raw
        return len(parts) + sum(_size(part, depth + 1) for part in parts)
    return 1


def _read_one_number(shape: Number, raw: object) -> Reading:
    reading = Reading()
    if isinstance(raw, str) and "\n" in raw.strip():
        raw = reading.without_prose(plain_text(raw), holds_numbers)
    elif isinstance(raw, list | tuple) and len(raw) < 2:
        raw = raw[0] if raw else None
    if (number := read_number(raw)) is not None:
        reading.cells = {(): number}
    return reading


def _unguided(reader: Callable[[Any, object], Reading]) -> Callable[..., Reading]:
    return lambda shape, raw, like: reader(shape, raw)


_read = singledispatch(read_fields)
_read.register(Grid, read_grid)
_read.register(Number, _unguided(_read_one_number))
_read.register(Heads, _unguided(read_heads))
_read.register(ArcRows, _unguided(read_arc_rows))
_read.register(ArcSet, _unguided(read_arc_set))
_read.register(Names, _unguided(read_names))
_read.register(Lists, _unguided(read_lists))
_read.register(Choice, _unguided(read_choice))
_read.register(Trace, _unguided(read_trace))
_read.register(Writing, lambda shape, raw, like: Reading({(): str(raw)}))
