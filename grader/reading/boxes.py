"""From the boxes of a form, on paper or on screen, to a step's answer, and back.

A box is known by its row and column, as on the sheet. Any text in a tick box is a tick.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from exercises.engine.shapes import (
    Cells,
    Field,
    Number,
    Place,
    Shape,
    Texts,
)
from exercises.engine.step import show_cell
from exercises.errors import quoted
from grader.reading.answers import read_answer
from grader.reading.fields import read_field
from grader.reading.numbers import BLANKS
from grader.reading.outcome import UnreadableError
from grader.reading.typography import plain_text
from grader.reading.words import known_name

LONGEST_BOX = 200


def answer_from_boxes(shape: Shape, texts: Texts) -> Any:
    """The JSON value that `read_answer` takes, or None if every box is empty.

    Boxes that are left out are empty. Rough boxes, and those that the form lacks, are ignored.
    """
    filled = filled_boxes(shape, texts)
    if not filled:
        return None
    if shape.scoring != "person":
        # A box of any length could make the whole answer too long to read.
        filled = {at: t if len(t) <= LONGEST_BOX else "<too_long>" for at, t in filled.items()}
    if shape.scoring == "moves":
        return _moves(shape, filled)
    return shape.answer(filled, lambda text: _one_name(text, shape.form.words))


def box_places(shape: Shape) -> list[Place]:
    """Every box that is marked, row by row."""
    return list(shape.form.fields)


def filled_boxes(shape: Shape, texts: Texts) -> dict[Place, str]:
    return {at: text for at in shape.form.fields if (text := texts.get(at, "").strip())}


def read_box(shape: Shape, box: Field, text: str, arithmetic: bool = False) -> Any:
    """What one box holds, whatever is in the others. None for a blank."""
    if box.role in ("head", "dependent"):
        if name := name_in_box(text, tuple(box.words)):
            return name
        raise UnreadableError(f"{quoted(text)} is not in this problem")
    if box.role == "move" and plain_text(text) not in BLANKS:
        if move := move_in_box(shape, text):
            return move
        codes = dict.fromkeys(move_in_box(shape, word) or word for word in box.words)
        raise UnreadableError(f"{quoted(text)} is not one of {', '.join(codes)}")
    if box.holds == "word" or box.is_label:
        return read_field(box, text)
    place, key = box.place, box.key
    if box.holds == "number":
        shape, place, key = Number(shape.is_whole), (0, 0), ()
    reading = read_answer(shape, answer_from_boxes(shape, {place: text}), None, arithmetic)
    if reading.problems:
        raise UnreadableError(reading.problems[0])
    return reading.cells.get(key)


def value_in_box(shape: Shape, box: Field, texts: Texts, arithmetic: bool = False) -> Any:
    """None if the box is blank or unreadable."""
    with suppress(UnreadableError):
        return read_box(shape, box, texts.get(box.place, ""), arithmetic)
    return None


def _one_name(text: str, names: tuple[str, ...]) -> str:
    """A box's text as one word, to be set beside an arrow.

    Text that names no word is changed until it cannot be read as one, or as a further arc.
    """
    if name := name_in_box(text, names):
        return name
    word = re.sub(r"\W+", "?", plain_text(text)) or "?"
    while known_name(word, names):
        word += "?"
    return word


def name_in_box(text: str, names: tuple[str, ...]) -> str | None:
    return known_name(plain_text(text).replace('"', " "), names)


def move_in_box(shape: Shape, text: str) -> str | None:
    moves = read_answer(shape, [text]).cells
    return moves[0] if len(moves) == 1 else None


def _moves(shape: Shape, filled: Texts) -> list[str] | str | None:
    """The moves in the boxes. An unreadable one becomes a line such as "unreadable row 3".

    The reader reports that line and passes over it.
    """
    written = (text for text in set(filled.values()) if plain_text(text) not in BLANKS)
    meant = {text: move_in_box(shape, text) for text in written}
    moves = {row: meant[text] for (row, _), text in filled.items() if text in meant}
    lines = [move or f"unreadable row {row + 1}" for row, move in moves.items()]
    return (lines or None) if all(moves.values()) else "\n".join(lines)


def cell_of_box(shape: Shape, texts: Texts, place: Place) -> Any | None:
    """The key of the cell that a box is part of. It is `()` where the answer is one cell.

    None if the box is rough, if its row's own label cannot be read, or if it holds no move.
    """
    box = shape.form.fields.get(place)
    if box is None or box.key is not None:
        return box and box.key
    if shape.scoring == "moves":
        row, _ = place
        used = [at for at in range(row + 1) if move_in_box(shape, texts.get((at, 0), ""))]
        return used.index(row) if row in used else None
    own_row = shape.form.row_at[place]
    label = [value_in_box(shape, each, texts) for each in own_row.label_fields]
    return shape.key_at(own_row, box, label) if all(label) else None


def boxes_from_cells(
    shape: Shape, cells: Cells, show: Callable[[Any], str] = show_cell
) -> dict[Place, str]:
    """What a student who means these cells writes. Cells that the form has no box for are lost."""
    entries = shape.entries(cells)
    # An empty set is left blank, unless it is the whole answer.
    return {
        at: entries[at] if isinstance(entries[at], str) else show(entries[at])
        for at, box in shape.form.fields.items()
        if at in entries and not (box.is_set and box.key and not entries[at])
    }
