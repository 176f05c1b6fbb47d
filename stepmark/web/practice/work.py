"""A student's work so far. The browser keeps it, and sends it with every request."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from exercises.engine import shapes
from exercises.engine.ask import Asked
from exercises.engine.problem import Problem, key_steps
from exercises.engine.shapes import Cells, Trace
from exercises.errors import InputError
from grader.marking.follower import Script, followed
from grader.marking.judgement import Judgement
from stepmark.practice.route import Route

LARGEST_NUMBER = 1e9

MISFIT = "The work that this browser kept does not fit this problem. Choose Start again."

Name = Annotated[str, Field(max_length=40)]
Count = Annotated[int, Field(ge=0, le=100_000)]


class Done(BaseModel):
    """`answer` is shaped as in `Problem.solution`. `misses` counts the wrong tries before it."""

    step: Name
    answer: Any
    shown: bool = False
    misses: Count = 0


class Work(BaseModel):
    """The steps that are `done`, and the current step's `boxes` or, in a trace, its `moves`."""

    model_config = ConfigDict(extra="forbid")

    done: list[Done] = Field([], max_length=100)
    boxes: dict[Name, Annotated[str, Field(max_length=1000)]] = Field({}, max_length=500)
    moves: list[Name] = Field([], max_length=200)
    misses: Count = 0


def route_of(problem: Problem, done: Sequence[Done]) -> Route:
    answers = {each.step: each.answer for each in done}
    judged = list(followed(Script(problem, answers), "guarded").judgements.items())[: len(done)]
    route = Route(problem, {name: judgement.reading.cells for name, judgement in judged})
    in_order = list(route.accepted) == [each.step for each in done]
    if not (in_order and all(is_whole(judgement) for _, judgement in judged) and is_tame(route)):
        raise InputError(MISFIT)
    return route


def step_in_hand(route: Route) -> Asked:
    if (asked := route.next_step) is None:
        raise InputError("Every step of this problem is done.")
    return asked


def trace_of(asked: Asked) -> Trace | None:
    """The step's shape, if it is taken move by move."""
    return shapes.trace_of(asked.step.shape)


def is_whole(judgement: Judgement) -> bool:
    if trace_of(judgement.asked):
        return judgement.share == 1
    return judgement.reading.cells.keys() == judgement.expected.keys()


def is_tame(route: Route) -> bool:
    """Whether the student's values, and all that follows from them, can be printed and drawn."""
    following = (asked.cells for asked in route.follower.asked.values())
    cells = (cell for step in (*route.accepted.values(), *following) for cell in step.values())
    # Some right answers are vast, such as the operations of training a model.
    key = (cell for asked in key_steps(route.problem).values() for cell in asked.cells.values())
    limit = max([LARGEST_NUMBER, *(1e4 * abs(number) for number in _numbers(key))])
    return all(abs(number) < limit for number in _numbers(cells))


def _numbers(cells: Iterable[Any]) -> Iterable[float]:
    parts = (part for cell in cells for part in (cell if isinstance(cell, tuple) else [cell]))
    return (part for part in parts if isinstance(part, float))


def unmasked(cells: Cells, asked: Asked) -> Cells:
    """Replace a masked cell's -inf with the key's value, since JSON cannot carry it."""

    def is_wild(key: Any, cell: Any) -> bool:
        return not asked.step.shape.counts(key) and not abs(cell) < LARGEST_NUMBER

    return {key: asked.cells[key] if is_wild(key, cell) else cell for key, cell in cells.items()}
