"""A short cut for answers typed just as the answer file suggests, which most are.

It gives what the full readers would give, and leaves them anything that needs a guess or a remark.
"""

import re
from functools import singledispatch

from exercises.engine.arcs import Arc
from exercises.engine.shapes import ArcRows, Cells, Grid, Heads, Names, Number, Shape, Trace
from grader.reading.numbers import PLAIN_NUMBER
from grader.reading.words import NOTHING

_NUMBERS = rf"({PLAIN_NUMBER.pattern}(?: {PLAIN_NUMBER.pattern})*)"
_WORD = "([A-Za-z][A-Za-z0-9_]*)"

_WORDS = re.compile(f"{_WORD}(?: {_WORD})*")
_GRID_ROW = re.compile(rf"^(?:([A-Za-z0-9_./<> ]{{1,50}}): )?{_NUMBERS}$", re.MULTILINE)
_ARC_ROW = re.compile(rf"^{_WORD}->{_WORD}: {_NUMBERS}$", re.MULTILINE)
_HEAD_ROW = re.compile(rf"^{_WORD}: {_WORD}$", re.MULTILINE)
_ARC = re.compile(rf"^{_WORD}->{_WORD}$", re.MULTILINE)


@singledispatch
def tidy_cells(shape: Shape, text: str) -> Cells | None:
    """None unless the whole answer is tidy."""
    return None


@tidy_cells.register
def _number(shape: Number, text: str) -> Cells | None:
    return {(): float(text)} if not shape.whole and PLAIN_NUMBER.fullmatch(text) else None


@tidy_cells.register
def _names(shape: Names, text: str) -> Cells | None:
    words = text.split(" ")
    is_tidy = _WORDS.fullmatch(text) and text.lower() not in NOTHING
    return shape.cells(words) if is_tidy and set(words).issubset(shape.names) else None


@tidy_cells.register
def _moves(shape: Trace, text: str) -> Cells | None:
    moves = text.split(" ")
    return shape.cells(moves) if dict(shape.moves).keys() >= set(moves) else None


def _line_count(text: str) -> int:
    return text.count("\n") + 1


@tidy_cells.register
def _grid(shape: Grid, text: str) -> Cells | None:
    lines, (height, width) = _GRID_ROW.findall(text), shape.size
    if shape.whole or not len(lines) == height == _line_count(text):
        return None
    labels, rows = zip(*lines, strict=True)
    if height > 1 and any(labels) and labels != shape.rows:
        return None
    if any(row.count(" ") != width - 1 for row in rows):
        return None
    return dict(zip(shape.keys, map(float, " ".join(rows).split()), strict=True))


@tidy_cells.register
def _arc_rows(shape: ArcRows, text: str) -> Cells | None:
    cells: Cells = {}
    names, width = shape.names, len(shape.columns)
    for head, word, row in _ARC_ROW.findall(text):
        numbers = tuple(map(float, row.split()))
        if head in names and word in names and len(numbers) == (width or 1):
            cells[Arc(head, word)] = numbers if width else numbers[0]
    return cells if len(cells) == _line_count(text) else None


@tidy_cells.register
def _heads(shape: Heads, text: str) -> Cells | None:
    if ":" in text:
        heads = dict(_HEAD_ROW.findall(text))
    else:
        text = text.replace(", ", "\n")
        heads = {word: head for head, word in _ARC.findall(text)}
    are_known = {*heads, *heads.values()}.issubset(shape.names)
    return heads if are_known and len(heads) == _line_count(text) else None
