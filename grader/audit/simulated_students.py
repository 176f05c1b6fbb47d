"""Simulated students. Each works a problem by replay, and writes answers as a person would."""

from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP
from itertools import product
from random import Random
from typing import Any, Literal

from exercises.engine.ask import Ask, Asked, Value
from exercises.engine.mistakes import Mistake
from exercises.engine.precision import Precision
from exercises.engine.problem import Problem, replay
from exercises.engine.shapes import Cells, Machine, Trace, trace_of


@dataclass(frozen=True)
class Habit:
    """`carries` says whether later steps use the written value or the calculator's."""

    rounding: str = ROUND_HALF_UP
    extra_decimals: int = 0
    carries: Literal["written", "exact", "either"] = "written"


HABITS = [
    Habit(rounding, extra, carries)
    for carries in ("written", "exact", "either")
    for extra, rounding in product((0, 1), (ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN))
]


class Student(Ask):
    """Sound work by a valid method, but for one `mistake`, or one slip in the step `slips_in`."""

    def __init__(
        self,
        problem: Problem,
        random: Random,
        habit: Habit | None = None,
        mistake: Mistake | None = None,
        slips_in: str | None = None,
    ) -> None:
        super().__init__()
        self.random, self.habit = random, habit or random.choice(HABITS)
        self.mistake, self.slips_in = mistake, slips_in
        self.method = random.randrange(6)
        self.written: dict[str, Cells] = {}
        replay(problem, self)

    @property
    def answers(self) -> dict[str, Any]:
        return {name: self.asked[name].step.shape.json(c) for name, c in self.written.items()}

    def on_the_way(self, value: Value) -> Value:
        precision = Precision(self.asked_decimals + self.habit.extra_decimals)
        return precision.round_all(value, self.habit.rounding) if self._rounds() else value

    def answer(self, asked: Asked) -> Any:
        step, shape = asked.step, asked.step.shape
        slips = step.name == self.slips_in
        precision = step.precision(self.asked_decimals).finer(self.habit.extra_decimals)
        if self.mistake and self.mistake in asked.mistakes:
            cells = asked.mistaken_cells[self.mistake]
        elif (trace := trace_of(shape)) and trace.machine:
            cells = shape.cells(self._trace(trace.machine, len(asked.cells) if slips else 0))
        elif asked.maths and step.allows_rounding and not asked.also and self._rounds():
            cells = asked.maths.rounding_on_the_way(precision, self.habit.rounding)
        else:
            cells = asked.valid_cells[self.method % len(asked.valid_cells)]
        written = {
            key: precision.round(cell, self.habit.rounding)
            if step.slack and isinstance(cell, float)
            else cell
            for key, cell in cells.items()
        }
        if slips and shape.scoring != "moves" and (keys := list(filter(shape.counts, written))):
            slip = shape.slip(self.random.choice(keys), written, self.random)
            if step.figures:
                slip = {
                    key: self._in_proportion(written.get(key), new, precision)
                    for key, new in slip.items()
                }
            cells, written = cells | slip, written | slip
        self.written[step.name] = written
        return shape.value(shape.fitted(written if self._rounds() else cells, asked.cells))

    def _rounds(self) -> bool:
        if self.habit.carries == "either":
            return self.random.random() < 0.5
        return self.habit.carries == "written"

    def _in_proportion(self, cell: Any, slipped: Any, precision: Precision) -> Any:
        """In significant figures, a slip is a wrong digit however small the number is."""
        if not (cell and isinstance(cell, float)):
            return slipped
        return precision.round(cell * self.random.choice((0.7, 0.8, 0.9, 1.1, 1.2, 1.3)))

    def _trace(self, machine: Machine, strays_within: int) -> list[str]:
        """Any moves that lose nothing, but for one that does, if the student strays."""
        moves: list[str] = []
        stray_at = self.random.randrange(strays_within) if strays_within else None
        while costs := machine.costs(moves):
            costly = [move for move, cost in costs.items() if cost]
            if stray_at is not None and len(moves) >= stray_at and costly:
                moves.append(self.random.choice(costly))
                stray_at = None
            else:
                moves.append(self.random.choice([move for move in costs if move not in costly]))
        return moves


def miswritten(trace: Trace, moves: list[str], random: Random) -> list[str]:
    """One move is changed, left out or added, and the others are written as they were meant."""
    at = random.randrange(len(moves))
    other = random.choice([code for code, _ in trace.moves if code != moves[at]])
    instead = random.choice(([other], [], [other, moves[at]], [moves[at], moves[at]]))
    return [*moves[:at], *instead, *moves[at + 1 :]]
