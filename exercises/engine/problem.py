"""A problem: a kind with its givens. Only the class is public; the functions serve outputs."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np

from exercises.engine.answer_blocks import answer_block
from exercises.engine.ask import Ask, Asked
from exercises.engine.blocks import Block, Text
from exercises.engine.cached import cached_property
from exercises.engine.kind import AnyKind, model_for, task_of
from exercises.engine.markup import MarkedUp, Markup
from exercises.engine.precision import Precision
from exercises.engine.selection import Printing, Selecting, is_asked, weighted
from exercises.engine.step import Step
from exercises.engine.validation import validated
from exercises.engine.wording.fields import Wording
from exercises.engine.wording.presentation import Presentation, Presenting
from exercises.errors import InputError

Replay = TypeVar("Replay", bound=Ask)


class Problem:
    """One exercise, whole. Get one from `generate`, `problem` or an exam."""

    def __init__(self, _kind: AnyKind, _givens: Any, _shown: Presentation | None = None) -> None:
        self._kind = _kind
        self._givens = _givens
        self._shown = _shown

    @property
    def kind(self) -> str:
        return self._kind.name

    @property
    def givens(self) -> Any:
        """A frozen Pydantic model, whose JSON dump rebuilds this problem."""
        return self._givens

    def solution(self) -> dict[str, Any]:
        """Step name -> value, in working order, as plain JSON at full precision."""
        return {name: each.step.shape.json(each.cells) for name, each in self._solved.items()}

    def key(self) -> dict[str, Any]:
        """The solution, rounded as the answer key prints it."""
        return {
            name: each.step.shape.json(each.step.round_cells(each.cells, self.givens.decimals))
            for name, each in self._solved.items()
        }

    @cached_property
    def _solved(self) -> dict[str, Asked]:
        return steps_met(self, Ask())

    @cached_property
    def _every_step(self) -> Printing:
        printing = _worked(self, Printing(self.givens))
        printing.require_known_steps()
        return printing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and content(self) == content(other)

    def __hash__(self) -> int:
        return hash(content(self))

    def __repr__(self) -> str:
        return f"<Problem {content(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # The solved steps hold closures, which cannot be pickled.
        return Problem, (self._kind, self._givens, self._shown)


def from_givens(kind: AnyKind, givens: object, place: str = "") -> Problem:
    """A problem from someone's own numbers, refused if it cannot be solved."""
    place = place or f"The givens of {kind.name}"
    problem = Problem(kind, validated(model_for(kind, givens), givens, place))
    try:
        steps = key_steps(problem)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    for name, asked in steps.items():
        numbers = [cell for cell in asked.cells.values() if isinstance(cell, float)]
        # A float holds 15 digits, of which a rounded answer may spend 6 on decimals.
        digits = 29 if asked.step.figures else 9 if asked.step.slack or not asked.maths else 15
        if not all(abs(number) < 10**digits for number in numbers):
            raise InputError(f"{place}: the step '{name}' comes to more than {digits} digits.")
    return problem


def from_stored(kind: AnyKind, givens: Mapping[str, Any]) -> Problem:
    """From givens that were accepted before, and so need not be solved to be trusted."""
    return Problem(
        kind, validated(model_for(kind, givens), givens, f"The stored givens of {kind.name}")
    )


def presented(
    problem: Problem, markup: Markup, wording: Wording | None, images: Mapping[str, bytes]
) -> Problem:
    """The same problem, as an instructor wants it shown."""
    if markup != "plain" and isinstance(problem.givens, MarkedUp):
        problem = Problem(problem._kind, problem.givens.model_copy(update={"markup": markup}))
    if not (wording or images):
        return problem
    return Problem(problem._kind, problem.givens, Presentation(wording or Wording(), images))


def _is_selective(problem: Problem) -> bool:
    return bool(problem.givens.ask or problem.givens.step_weights)


def replay(problem: Problem, ask: Replay) -> Replay:
    outer: Ask = ask
    if problem._shown:
        outer = Presenting(outer, problem._shown, partial(_own_statement, problem))
    if _is_selective(problem):
        outer = Selecting(outer, problem.givens, problem._every_step.printed)
    _worked(problem, outer)
    return ask


def steps_met(problem: Problem, ask: Ask) -> dict[str, Asked]:
    """Replays the problem, and returns the steps that `ask` was given.

    They are taken out of `ask`. Their closures refer to it, and that cycle would be left for the
    garbage collector, which then pauses for long.
    """
    steps, ask.asked = replay(problem, ask).asked, {}
    return steps


def _worked(problem: Problem, ask: Replay) -> Replay:
    ask.asked_decimals = problem.givens.decimals
    # A student's values or a wrong method may divide by zero; the NaN then matches nothing.
    with np.errstate(all="ignore"):
        task_of(problem._kind, problem.givens).work(problem.givens, ask)
    return ask


def content(problem: Problem) -> str:
    return f"{problem.kind} {problem.givens.model_dump_json()}"


def kind_of(problem: Problem) -> AnyKind:
    return problem._kind


def key_steps(problem: Problem) -> dict[str, Asked]:
    return problem._solved


def telltale(problem: Problem) -> str | None:
    """The late step at which the main mistakes must still differ, such as attention's output.

    None if that step is not asked, or if a step before it is printed as given, since the printed
    values would put a mistaken student right again.
    """
    name, asked = task_of(problem._kind, problem.givens).telltale, list(key_steps(problem))
    if name not in asked:
        return None
    every = list(problem._every_step.asked) if problem.givens.ask else asked
    is_unbroken = every[every.index(asked[0]) : every.index(name)] == asked[: asked.index(name)]
    return name if is_unbroken else None


def _own_statement(problem: Problem) -> list[Block]:
    return list(task_of(problem._kind, problem.givens).statement(problem.givens))


def _as_shown(problem: Problem, step: Step) -> Step:
    return problem._shown.step(step) if problem._shown else step


def statement(problem: Problem) -> Sequence[Block]:
    """The question's text, followed by any earlier steps that the option `ask` prints as given."""
    blocks = _own_statement(problem)
    blocks = problem._shown.statement(blocks) if problem._shown else blocks
    for name, cells in problem._every_step.printed.items() if problem.givens.ask else ():
        step = _as_shown(problem, problem._every_step.asked[name].step)
        blocks += [Text(("Given. ", *step.prompt.spans))]
        blocks += [answer_block(step, cells, problem.givens.decimals)]
    return blocks


def form(problem: Problem) -> Sequence[Step]:
    """The steps that a blank sheet offers."""
    given, spare_form = problem.givens, task_of(problem._kind, problem.givens).form
    if spare_form is None:
        return [asked.step for asked in key_steps(problem).values()]
    is_changed = _is_selective(problem) or problem._shown
    every = problem._every_step.asked if is_changed else key_steps(problem)
    steps = spare_form(given, [asked.step for asked in every.values()])
    offered = [weighted(step, given) for step in steps if is_asked(step.name, given)]
    return [_as_shown(problem, step) for step in offered]


def rounding_rule(problem: Problem) -> str:
    steps = [asked.step for asked in key_steps(problem).values()]
    if all(step.shape.form.holds <= {"tick", "prose"} for step in steps):
        return ""
    if not any(step.slack for step in steps):
        return "All answers are exact."
    own = [step.has_own_precision for step in steps if step.slack]
    rule = f"Round to {Precision(problem.givens.decimals)} or more"
    if any(own):
        rule = (
            "Round as each step says, or keep more digits"
            if all(own)
            else f"{rule}, unless a step says otherwise"
        )
    fractions = " An exact fraction is right too." * any(step.figures for step in steps)
    return f"{rule}. You may go on from rounded or unrounded values.{fractions}"
