"""Checking an answer to the current step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from exercises.engine.mistakes import Mistake
from exercises.engine.shapes import Cells, Shape, Trace
from exercises.engine.shapes.fields import Place, Texts
from exercises.errors import InputError, counted
from grader.marking.judgement import Judgement
from grader.reading.answers import read_answer
from grader.reading.boxes import answer_from_boxes, cell_of_box
from stepmark.practice.faults import advice, summary
from stepmark.practice.route import Route, completed, with_prompts
from stepmark.web.practice.work import MISFIT, is_tame, is_whole, step_in_hand, unmasked
from templates.web.form import box_name, placed


@dataclass(frozen=True)
class Verdict:
    """`onward` is the route with this answer accepted, which is optional if it is wrong.

    `off` names the boxes that are wrong, and `share` is what a wrong answer would earn.
    """

    state: Literal["right", "wrong", "unfinished"]
    lead: str = ""
    sentences: Sequence[str] = ()
    mistake: Mistake | None = None
    off: Sequence[str] = ()
    onward: Route | None = None
    share: float = 0


def check_boxes(route: Route, boxes: Mapping[str, str]) -> Verdict:
    asked = step_in_hand(route)
    name, shape, texts = asked.step.name, with_prompts(asked), placed(boxes)
    reading = read_answer(shape, answer_from_boxes(shape, texts), asked.cells)
    if reading.problems:
        return Verdict("unfinished", "Not read:", [f"{reading.problems[0]}."])
    if not reading.cells and asked.cells:
        return Verdict("unfinished", "Give an answer first.")
    if shape.scoring == "person":
        return Verdict("right", onward=route.after(name, reading.cells))
    tried = route.after(name, reading.cells)
    judgement = tried.judgement(name)
    if judgement.share == 1:
        return Verdict("right", onward=_onward(tried, judgement))
    empty = _still_empty(shape, judgement)
    if empty and not judgement.wrong:
        return Verdict("unfinished", "Right so far.", empty)
    return Verdict(
        "wrong",
        "Not right.",
        [*summary(judgement), *empty, *advice(judgement, route.problem.givens.decimals)],
        judgement.mistake,
        [box_name(at) for at in texts if _is_off(shape, texts, at, judgement)],
        _carried(tried, judgement),
        judgement.share,
    )


def _is_off(shape: Shape, texts: Texts, at: Place, judgement: Judgement) -> bool:
    """In a row that belongs but has a wrong score, the head and the dependent are right."""
    if (key := cell_of_box(shape, texts, at)) not in judgement.wrong:
        return False
    names_its_row = shape.form.fields[at] in shape.form.row_at[at].label_fields
    return not (names_its_row and key in judgement.expected)


def _still_empty(shape: Shape, judgement: Judgement) -> list[str]:
    missing = set(shape.earning(judgement.expected)) - judgement.reading.cells.keys()
    # Of other shapes, the summary of a wrong answer says what is missing.
    if missing and (shape.is_matrix or not judgement.wrong):
        return [f"{counted(len(missing), 'more answer')} to go."]
    return []


def _onward(tried: Route, judgement: Judgement) -> Route:
    cells = unmasked(completed(judgement), judgement.asked)
    name = judgement.asked.step.name
    return tried if cells == tried.accepted[name] else tried.after(name, cells)


def _carried(tried: Route, judgement: Judgement) -> Route | None:
    """The way on from a wrong answer, if an exam would mark the next steps from it."""
    step, written = judgement.asked.step, judgement.reading.cells
    needed = set(step.shape.earning(judgement.expected))
    if not needed <= written.keys() <= judgement.expected.keys():
        return None
    onward = _onward(tried, judgement)
    is_carried = step.name in onward.follower.carried_errors and is_tame(onward)
    if not (is_carried and is_whole(onward.judgement(step.name))):
        return None
    # Each question of a quiz stands alone, so there nothing follows from a wrong answer.
    from_right = tried.after(step.name, judgement.asked.cells)
    return onward if _still_to_do(onward) != _still_to_do(from_right) else None


def _still_to_do(route: Route) -> dict[str, Cells]:
    steps = route.follower.asked
    return {name: asked.cells for name, asked in steps.items() if name not in route.accepted}


def check_move(route: Route, shape: Trace, moves: Sequence[str]) -> Verdict:
    """Check the last of the moves. A faulty one is explained, and is not made."""
    assert shape.machine
    if not moves or moves[-1] not in dict(shape.moves):
        raise InputError(f"Choose one of the moves {', '.join(dict(shape.moves))}.")
    require_sound(shape, moves[:-1])
    run = shape.machine.trying(moves[:-1], moves[-1])
    if run.share < 1:
        return Verdict("wrong", "Not made.", run.faults, run.mistake)
    if shape.machine.costs(moves):
        return Verdict("unfinished")
    return Verdict("right", onward=route.after(step_in_hand(route).step.name, shape.cells(moves)))


def require_sound(shape: Trace, moves: Sequence[str]) -> None:
    assert shape.machine
    for count, move in enumerate(moves):
        if shape.machine.costs(moves[:count]).get(move) != 0:
            raise InputError(MISFIT)
