"""How far rounding can move each number, if every rounding happens to push the same way.

A simulated student rounds a whole step alike. A real one may not, and no sample finds the worst
mixture. So each rounded number is nudged in turn, and the effects are added up.
"""

import math
from collections import defaultdict
from typing import Any, cast

import numpy as np

from exercises.engine.ask import Ask, Asked, Value
from exercises.engine.problem import Problem, replay
from exercises.engine.rounding import fit_in, rounded
from grader.audit.simulated_students import HABITS

NUDGE = 1e-6
JUMP = 0.01
MODES = {habit.rounding for habit in HABITS}

# A step's name and a cell's key or, for a number that has no box, its two indices in `asides`.
Place = tuple[str | int, Any]


class _Nudged(Ask):
    """Exact work, but for a tiny error at one place."""

    def __init__(self, problem: Problem, place: Place | None = None) -> None:
        super().__init__()
        self.place = place
        self.asides: list[list[float]] = []
        self.numbers: dict[Place, float] = {}
        replay(problem, self)

    def on_the_way(self, value: Value) -> Value:
        numbers = np.array(value, float)
        self.asides.append(numbers.ravel().tolist())
        if self.place is None or self.place[0] != len(self.asides) - 1:
            return value
        numbers.flat[self.place[1]] += NUDGE
        return cast(Value, numbers[()])

    def answer(self, asked: Asked) -> Any:
        name, cells = asked.step.name, dict(asked.cells)
        if self.place and self.place[0] == name:
            cells[self.place[1]] += NUDGE
        self.numbers |= {(name, k): cell for k, cell in cells.items() if isinstance(cell, float)}
        return asked.step.shape.value(cells)


def worst_drift(problem: Problem) -> dict[Place, float]:
    """The furthest that rounding can move each cell from its exact value, by step and cell."""
    exact, decimals = _Nudged(problem), problem.givens.decimals
    up, down = defaultdict[Place, float](float), defaultdict[Place, float](float)

    def add(source: Place, errors: set[float]) -> None:
        for place, number in _Nudged(problem, source).numbers.items() if any(errors) else ():
            change = number - exact.numbers.get(place, number)
            # A nudge that breaks a tie makes a jump, which is another answer and not a drift.
            if abs(change) < JUMP:
                up[place] += max(change / NUDGE * error for error in errors)
                down[place] -= min(change / NUDGE * error for error in errors)

    for at, numbers in enumerate(exact.asides):
        for position, number in enumerate(numbers):
            if not math.isfinite(number):
                continue
            # How far these have drifted is not tracked, so any that is not round may lose a unit.
            spread = 0 if fit_in([number], decimals) else 10.0**-decimals / 2
            add((at, position), _errors(number - spread, number + spread, decimals))
    # In working order, so that each number's own drift is known by the time it is rounded.
    for place, number in exact.numbers.items():
        step = exact.asked[str(place[0])].step
        if step.slack and not step.figures and math.isfinite(number):
            places = step.precision(decimals).digits
            add(place, _errors(number - down[place], number + up[place], places))
    return {place: max(up[place], down[place]) for place in up}


def _errors(low: float, high: float, decimals: int) -> set[float]:
    """The extreme errors that any way of rounding can give a number between `low` and `high`."""
    unit = 10.0**-decimals
    tried = [low, high]
    if high - low > unit * NUDGE:
        # Errors are largest just beside a whole or a half unit.
        first = math.ceil(2 * low / unit)
        edges = (half * unit / 2 for half in range(first, first + 2))
        tried += [edge + side * unit / 1000 for edge in edges if edge <= high for side in (-1, 1)]
    return {0, *(round(rounded(n, decimals, mode) - n, 9) for n in tried for mode in MODES)}
