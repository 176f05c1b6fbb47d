"""The gaps that stand for each shape of answer, and how they are laid out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from exercises.engine.arcs import ROOT
from exercises.engine.ask import Asked
from exercises.engine.shapes import (
    Cells,
    Shape,
)

NO_ARC = "(no arc)"
EMPTY_LIST = "-"

# More boxes than this do not fit across a quiz page.
LONGEST_ROW = 6
# Moodle compares text, so every order of a set must be listed.
LARGEST_SET = 4


class UnfitError(Exception):
    """Moodle would mark this step wrongly. The message finishes "the step ..."."""


class Slot(NamedTuple):
    """Where the gap for one cell goes."""

    key: Any


@dataclass(frozen=True)
class Form:
    """Each row starts with its label. `options` maps what can be picked to how it is shown.

    `resting` cells are right with no work, such as a weight that an update leaves alone. `words`
    are those that a typed list may hold, and `width` is the size of its box in characters.
    """

    entry: Literal["number", "pick", "ticks", "list"]
    rows: Sequence[Sequence[str | Slot]] = (("", Slot(())),)
    header: Sequence[str] = ()
    options: dict[str, str] = field(default_factory=dict)
    resting: frozenset[Any] = frozenset()
    words: Sequence[str] = ()
    width: int = 40
    advice: str = ""
    any_order: bool = False

    @property
    def keys(self) -> list[Any]:
        return [cell.key for row in self.rows for cell in row if isinstance(cell, Slot)]


def form_for(asked: Asked) -> Form:
    shape, cells = asked.step.shape, asked.cells
    boxes = shape.form
    if shape.scoring == "person":
        raise UnfitError("needs a person to mark it")
    if shape.scoring == "moves":
        raise UnfitError("is a trace, where many lists of moves may be right or partly right")
    if _is_set_of_arcs(shape):
        return _arcs(boxes.words, cells)
    if not boxes.is_fixed:
        raise UnfitError("has rows that students label, and fixed labels would give it away")
    if shape.is_matrix:
        return _grid(shape, cells)
    match boxes.rows[0].fields[0].holds:
        case "number":
            return _numbers(asked)
        case "word":
            return _picks(shape, cells)
        case "words":
            return _lists(asked)
        case "tick":
            return _choice(shape)
        case other:
            raise TypeError(f"No gap holds {other!r}.")


def _is_set_of_arcs(shape: Shape) -> bool:
    return shape.scoring == "set" and shape.form.holds == {"word"}


def _labelled(shape: Shape) -> list[list[str | Slot]]:
    return [[row.prompt, Slot(row.fields[0].key)] for row in shape.form.rows]


def _numbers(asked: Asked) -> Form:
    shape = asked.step.shape
    if () in asked.cells:
        return Form("number")
    if not (columns := shape.form.header):
        return Form("number", _labelled(shape), ["arc", "score"])
    advice = f"Type each arc's {len(columns)} numbers in order, with one space between."
    header, width = ["arc", " ".join(columns)], 4 * len(columns)
    return _exact(asked, Form("list", _labelled(shape), header, width=width, advice=advice))


def _picks(shape: Shape, cells: Cells) -> Form:
    labels, words = shape.form.stub, shape.form.words
    if not labels:
        return Form("pick", options={word: word for word in words})
    # The other names are those of nodes that later steps make.
    plain = [words[0], *labels]
    return _heads(labels, plain if {*cells.values()} <= {*plain} else words)


def _lists(asked: Asked) -> Form:
    shape, cells = asked.step.shape, asked.cells
    words, box = shape.form.words, shape.form.rows[0].fields[0]
    if box.is_set and () in cells:
        if not cells[()]:
            raise UnfitError("has no word to tick, and Moodle needs one")
        return Form("ticks", options={word: word for word in words})
    if () in cells:
        advice = f"Type them in order, with one space between, or {EMPTY_LIST} for none."
        return Form("list", words=words, width=len(", ".join(words)) + 2, advice=advice)
    advice = f"Type the {box.noun} in order, with one space between."
    if box.is_set:
        advice = f"Type the {box.noun} with one space between, or {EMPTY_LIST} for none."
        if any(len(cell) > LARGEST_SET for cell in cells.values()):
            raise UnfitError("has a set that can be typed in too many orders")
    resting = frozenset(key for key, cell in cells.items() if shape.rests(key, cell))
    form = Form(
        "list",
        _labelled(shape),
        ["", box.noun],
        {},
        resting,
        words,
        advice=advice,
        any_order=box.is_set,
    )
    is_numeric = any(isinstance(item, float) for cell in cells.values() for item in cell)
    return _exact(asked, form) if is_numeric else form


def entered(shape: Shape, cells: Cells, key: Cells) -> Cells:
    """What a student whose answer is `cells` would put in the form's gaps."""
    if not _is_set_of_arcs(shape):
        return cells
    # Of two arcs into one word, the wrong one shows the mistake.
    heads = {arc.dependent: arc.head for arc in sorted(cells, key=lambda arc: arc not in key)}
    return {name: heads.get(name, NO_ARC) for name in shape.form.words}


def _exact(asked: Asked, form: Form) -> Form:
    if asked.step.slack:
        raise UnfitError("is a list of rounded numbers, which Moodle can compare only as text")
    numbers = [number for cell in asked.cells.values() for number in cell]
    if not all(number.is_integer() for number in numbers):
        raise UnfitError("is a list with decimals, which Moodle can compare only as text")
    return form


def _grid(shape: Shape, cells: Cells) -> Form:
    boxes = shape.form
    rows: list[list[str | Slot]] = [
        [row.prompt, *(Slot(b.key) if shape.counts(b.key) else "masked" for b in row.fields)]
        for row in boxes.rows
    ]
    header = ["", *boxes.header]
    if not boxes.stub and len(boxes.header) > LONGEST_ROW:
        header, rows = ["", ""], [[*pair] for pair in zip(boxes.header, rows[0][1:], strict=True)]
    if "word" in boxes.holds:
        return Form("pick", rows, header, {word: word for word in boxes.words})
    resting = frozenset(key for key, cell in cells.items() if shape.rests(key, cell))
    advice = "Fill in every box, even with a 0 or an unchanged value. Those earn a little here."
    return Form("number", rows, header, resting=resting, advice=advice * shape.has_baseline)


def _heads(words: Sequence[str], heads: Sequence[str], resting: Sequence[str] = ()) -> Form:
    rows: list[list[str | Slot]] = [[word, Slot(word)] for word in words]
    options = {head: head for head in heads}
    return Form("pick", rows, ["word", "its head"], options, frozenset(resting))


def _arcs(names: Sequence[str], cells: Cells) -> Form:
    """A head for every word, so that the form does not say how many arcs there are."""
    dependents = {arc.dependent for arc in cells}
    if len(dependents) < len(cells):
        raise UnfitError("has two arcs into one word, and a gap for each would give that away")
    words = [name for name in names if name != ROOT or name in dependents]
    form = _heads(words, [NO_ARC, *names], [word for word in words if word not in dependents])
    return replace(form, advice=f"For each word, choose its head or else {NO_ARC}.")


def _choice(shape: Shape) -> Form:
    if len(shape.form.header) < 2:
        raise UnfitError("has only one option, and Moodle needs two")
    texts = shape.options_spelt_out
    options = {each: f"{each}. {texts[each]}" if texts else each for each in shape.form.header}
    return Form("ticks" if shape.scoring == "ticks" else "pick", options=options)
