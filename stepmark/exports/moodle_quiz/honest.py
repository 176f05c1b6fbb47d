"""Every value that correct work can put in each gap, however it rounds or breaks ties.

Moodle has no follow-through, so each gap must accept all of them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from exercises.engine.ask import Asked
from exercises.engine.precision import power_of
from exercises.engine.problem import Problem, key_steps
from exercises.engine.shapes import Cells
from exercises.engine.step import Step, near
from grader.audit.simulated_students import HABITS, Habit, Student
from stepmark.exports.moodle_quiz.drift import Place
from stepmark.exports.moodle_quiz.forms import Form, UnfitError, entered

# A student who rounds only now and then can do so in many ways, so several are simulated.
REPEATS = 4
# The worst drift is only an estimate where the work is not linear.
HEADROOM = 1.05

# Rounding moves a value by at most so many units of the last decimal, or this share of it.
ROUNDING = (25, 0.1)
# Two valid methods that are this close differ only in where they round.
SAME_METHOD = (10, 0.01)

MOST_LISTED = 24


@dataclass(frozen=True)
class Right:
    """A gap's right values, the key's first. A number may be `reach` away from one of them.

    Numbers are counted in units of ten to the `power`, and rounded to `decimals`. So 0.00452, to
    three significant figures, is 4.52 with a power of -3 and two decimals.
    """

    values: Sequence[Any]
    reach: float = 0
    decimals: int = 2
    power: int = 0
    in_figures: bool = False


class _TieBreaker(Student):
    """Breaks one step's tie another way than the key, and goes on from there."""

    def __init__(self, problem: Problem, step: Step, cells: Cells) -> None:
        self.name, self.value = step.name, step.shape.value(cells)
        super().__init__(problem, Random(0), Habit())

    def answer(self, asked: Asked) -> Any:
        is_tied = asked.step.name == self.name
        return super().answer(replace(asked, value=self.value, also=()) if is_tied else asked)


def honest_students(problem: Problem) -> list[Student]:
    steps, random = key_steps(problem).values(), Random(0)
    students: list[Student] = [
        _TieBreaker(problem, asked.step, cells) for asked in steps for cells in _ties(asked)
    ]
    if any(asked.step.slack or asked.also for asked in steps):
        habits = [h for h in HABITS for _ in range(REPEATS if h.carries == "either" else 1)]
        students += [Student(problem, random, habit) for habit in habits]
    return students


def right_answers(
    problem: Problem,
    asked: Asked,
    form: Form,
    students: Sequence[Student],
    worst: Mapping[Place, float],
) -> dict[Any, Right]:
    step, decimals = asked.step, problem.givens.decimals
    # On a rounded step, `nearest` allows for rounding, which the simulation covers.
    if asked.nearest and not (step.slack or step.shape.rivals(asked.cells) is not None):
        raise UnfitError("has right answers that cannot be listed")
    versions = list(asked.valid_cells)
    for student in students:
        if step.name not in student.written:
            raise UnfitError("is needed by only some of the valid methods")
        versions += [student.written[step.name], *student.asked[step.name].valid_cells]
    versions = [entered(step.shape, cells, asked.cells) for cells in versions]
    if any(key not in cells for cells in versions for key in form.keys):
        raise UnfitError("has different rows under different valid methods")
    is_rounded, drifts = _follows_rounding(problem, step), _drifts(asked, worst)
    places = step.figures - 1 if step.figures else step.precision(decimals).digits
    right = {}
    for key in form.keys:
        values, methods = [cells[key] for cells in versions], len(asked.valid_cells)
        if form.entry == "number":
            power, unit = power_of(values[0]) if step.figures else 0, is_rounded / 10.0**places
            scale = 10.0**-power
            least = max(step.tolerance(decimals), _widened(drifts.get(key, 0) * scale, unit))
            found = _numbers([value * scale for value in values], methods, least, unit)
            right[key] = replace(found, decimals=places, power=power, in_figures=bool(step.figures))
        else:
            right[key] = Right(list(dict.fromkeys(values)))
    several = [each for each in right.values() if len(each.values) > 1]
    if len(several) > 1 or any(len(each.values) > MOST_LISTED for each in several):
        raise UnfitError("has several right answers, and Moodle would accept any mixture of them")
    if several and form.entry == "ticks":
        raise UnfitError("has several right sets of ticks, and Moodle takes only one")
    return right


def _drifts(asked: Asked, worst: Mapping[Place, float]) -> dict[Any, float]:
    """How far rounding can move each cell from the key."""
    if not (asked.maths and asked.step.allows_rounding):
        return {key: drift for (name, key), drift in worst.items() if name == asked.step.name}
    low, high = asked.maths.honest_cells(leniency=2)
    return {
        key: max(cell - low[key], high[key] - cell)
        for key, cell in asked.cells.items()
        if isinstance(cell, float)
    }


def _follows_rounding(problem: Problem, step: Step) -> bool:
    steps = [asked.step for asked in key_steps(problem).values()]
    return any(each.slack for each in steps[: steps.index(step) + 1])


def _numbers(values: Sequence[float], methods: int, tolerance: float, unit: float) -> Right:
    """Merge the values that differ only by rounding, and widen the reach to cover them.

    The first `methods` values are the key's own. `unit` is the last decimal's worth, or 0 in exact
    work.
    """
    distinct, drift = [values[0]], 0.0
    for at, value in enumerate(values):
        closest = min(distinct, key=lambda each: abs(each - value))
        units, share = SAME_METHOD if at < methods else ROUNDING
        if near(value, closest, max(units * unit, share * abs(closest)) if unit else 0):
            drift = max(drift, abs(value - closest))
        else:
            distinct.append(value)
    return Right(distinct, max(tolerance, _widened(drift, unit)))


def _widened(drift: float, unit: float) -> float:
    return HEADROOM * drift + unit / 2 if drift > 1e-7 else 0


def _ties(asked: Asked) -> list[Cells]:
    """The other right answers that a tie allows.

    A step does not list them. So we try each rival of a right answer, and ask for the nearest valid
    one.
    """
    if asked.nearest is None:
        return []
    shape, found = asked.step.shape, [asked.cells]
    for cells in found:
        for tried in shape.rivals(cells) or ():
            valid = shape.cells(asked.nearest(tried))
            if valid not in found and len(found) <= MOST_LISTED:
                found.append(valid)
    return found[1:]
