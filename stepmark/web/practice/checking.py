"""What comes of a try at the step in hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from exercises.errors import InputError, counted
from exercises.mistakes import Mistake
from exercises.shapes import Cells, Grid, Shape, Trace
from exercises.steps import Asked
from grader.judging import Judgement
from grader.reading.answers import read_answer
from grader.reading.boxes import answer_from_boxes, cell_of_box
from stepmark.drill.faults import advice, summary
from stepmark.drill.route import Route, completed, with_prompts
from stepmark.web.practice.work import MISFIT, is_tame, is_whole, unmasked
from templates.web_form import box_name, placed


@dataclass(frozen=True)
class Verdict:
    """`cells` are what the work goes on from: at once if right, or else if the student chooses.

    `off` names the boxes that are wrong.
    """

    state: Literal["right", "wrong", "unfinished"]
    lead: str = ""
    sentences: Sequence[str] = ()
    mistake: Mistake | None = None
    off: Sequence[str] = ()
    cells: Cells | None = None


def check_boxes(route: Route, asked: Asked, boxes: Mapping[str, str]) -> Verdict:
    name, shape, texts = asked.step.name, with_prompts(asked), placed(boxes)
    reading = read_answer(shape, answer_from_boxes(shape, texts))
    if reading.problems:
        return Verdict("unfinished", "Not read:", [f"{reading.problems[0]}."])
    if not reading.cells and asked.cells:
        return Verdict("unfinished", "Give an answer first.")
    judgement = route.after(name, reading.cells).judgement(name)
    if judgement.share == 1:
        return Verdict("right", cells=unmasked(completed(judgement), asked))
    empty = _still_empty(shape, judgement)
    if empty and not judgement.wrong:
        return Verdict("unfinished", "Right so far.", empty)
    return Verdict(
        "wrong",
        "Not right.",
        [*summary(judgement), *empty, *advice(judgement, route.problem.givens.decimals)],
        judgement.mistake,
        [box_name(at) for at in texts if cell_of_box(shape, texts, at) in judgement.wrong],
        None if empty else _carried(route, judgement),
    )


def _still_empty(shape: Shape, judgement: Judgement) -> list[str]:
    missing = set(shape.earning(judgement.expected)) - judgement.reading.cells.keys()
    # Of other shapes, the summary of a wrong answer says what is missing.
    if missing and (isinstance(shape, Grid) or not judgement.wrong):
        return [f"{counted(len(missing), 'more answer')} to go."]
    return []


def _carried(route: Route, judgement: Judgement) -> Cells | None:
    """A wrong answer, if an exam would mark the next steps from it."""
    name, cells = judgement.asked.step.name, unmasked(completed(judgement), judgement.asked)
    onward = route.after(name, cells)
    is_carried = name in onward.follower.carried_errors and onward.next_step is not None
    is_as_written = judgement.reading.cells.keys() <= cells.keys()
    is_sound = is_whole(onward.judgement(name)) and is_tame(onward)
    has_gaps = set(judgement.asked.step.shape.earning(cells)) - judgement.reading.cells.keys()
    return cells if is_carried and is_as_written and is_sound and not has_gaps else None


def check_move(shape: Trace, moves: Sequence[str]) -> Verdict:
    """The last of the moves. One that is faulty is explained, and is not made."""
    assert shape.machine
    if not moves or moves[-1] not in dict(shape.moves):
        raise InputError(f"Choose one of the moves {', '.join(dict(shape.moves))}.")
    require_sound(shape, moves[:-1])
    run = shape.machine.trying(moves[:-1], moves[-1])
    if run.share < 1:
        return Verdict("wrong", "Not made.", run.faults, run.mistake)
    if shape.machine.costs(moves):
        return Verdict("unfinished")
    return Verdict("right", cells=shape.cells(moves))


def require_sound(shape: Trace, moves: Sequence[str]) -> None:
    assert shape.machine
    for count, move in enumerate(moves):
        if shape.machine.costs(moves[:count]).get(move) != 0:
            raise InputError(MISFIT)
