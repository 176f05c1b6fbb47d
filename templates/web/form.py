"""A step's boxes as a web form. In a request, a box is named "row,column"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from exercises.engine.shapes import TICK, Field, Place, Shape
from grader.reading.answers import LONGEST_ANSWER
from grader.reading.boxes import LONGEST_BOX
from grader.reading.echoes import echoes
from templates.environment import render
from templates.web.blocks import web_line

# A box no wider than this on paper, in millimetres, holds a digit or two.
NARROW = 10
# One this wide takes a whole line.
WIDE = 50

_BOX_NAME = re.compile(r"([0-9]{1,4}),([0-9]{1,4})")


@dataclass(frozen=True)
class Input:
    """`label` is what a screen reader says. `before` is shown in front of the box."""

    box: str
    label: str
    before: str = ""
    size: str = "number"
    lead: str = ""


def box_name(place: Place) -> str:
    return f"{place[0]},{place[1]}"


def placed(boxes: Mapping[str, str]) -> dict[Place, str]:
    """The boxes of a request, by row and column. Other names are left out."""
    named = ((_BOX_NAME.fullmatch(box), text) for box, text in boxes.items())
    return {(int(place[1]), int(place[2])): text for place, text in named if place}


def read_as(
    shape: Shape, boxes: Mapping[str, str], arithmetic: bool = False
) -> dict[str, dict[str, Any]]:
    """What `showReadings` in form.js takes: each box's `value`, and its `problem` if it has one."""
    read = echoes(shape, placed(boxes), arithmetic)
    return {box_name(at): vars(echo) for at, echo in read.items()}


def web_form(shape: Shape, name: str, labelled_by: str) -> Markup:
    """`name` must be unique on the page. `labelled_by` is the id of the step's prompt."""
    form = shape.form
    inputs = {at: _input(box) for at, box in form.fields.items()}
    is_table = form.arrangement == "table" and form.header and form.stub
    columns = range(len(form.header))
    html = render(
        "web/form.html.j2",
        form=form,
        name=name,
        labelled_by=labelled_by,
        ticks_many=shape.scoring == "ticks",
        wordings={name: web_line(text) for name, text in shape.options_spelt_out.items()},
        table=is_table and [[inputs.get((r, c)) for c in columns] for r in range(len(form.stub))],
        rows=[[inputs[box.place] for box in row.fields] for row in form.rows],
        longest_box=LONGEST_BOX,
        longest_writing=LONGEST_ANSWER,
        tick=TICK,
    )
    return Markup(html)


def _input(box: Field) -> Input:
    if 0 < box.width <= NARROW:
        size = "digit"
    elif box.holds == "words":
        size = "name" if box.width < WIDE else "line"
    else:
        size = "name" if box.holds == "word" and box.role != "move" else "number"
    return Input(box_name(box.place), box.title, box.heading, size, box.lead)
