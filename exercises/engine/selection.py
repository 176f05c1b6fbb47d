"""Asking only some of a kind's steps, and weighting them, with no help from the kind."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exercises.engine.ask import Ask, Asked, Value
from exercises.engine.cached import cached_property
from exercises.engine.givens import Conventions
from exercises.engine.shapes import Cells
from exercises.engine.step import Step
from exercises.errors import InputError, quoted, suggestion


def is_asked(name: str, rules: Conventions) -> bool:
    return rules.ask is None or name in rules.ask


def weighted(step: Step, rules: Conventions) -> Step:
    return replace(step, weight=(rules.step_weights or {}).get(step.name, step.weight))


class Printing(Ask):
    """Solves, going on from each step that is not asked as the sheet would print it."""

    def __init__(self, rules: Conventions) -> None:
        super().__init__()
        self.rules = rules

    def answer(self, asked: Asked) -> Any:
        if is_asked(asked.step.name, self.rules):
            return asked.value
        return asked.step.shape.value(asked.step.round_cells(asked.cells, self.rules.decimals))

    @cached_property
    def printed(self) -> dict[str, Cells]:
        """The cells that the sheet prints as given: each unasked step before the last asked one.

        Read it only after the problem has been worked.
        """
        names, rules = list(self.asked), self.rules
        last = max(at for at, name in enumerate(names) if is_asked(name, rules))
        return {
            name: self.asked[name].step.round_cells(self.asked[name].cells, rules.decimals)
            for name in names[:last]
            if not is_asked(name, rules)
        }

    def require_known_steps(self) -> None:
        rules = self.rules
        for field, named in (("ask", rules.ask), ("step_weights", rules.step_weights)):
            if unknown := [name for name in named or () if name not in self.asked]:
                raise InputError(
                    f"`{field}` names {quoted(unknown[0])}, which is no step of this problem. "
                    + suggestion(unknown[0], self.asked)
                )
        steps = [weighted(asked.step, rules) for asked in self.asked.values()]
        if not any(step.weight for step in steps if is_asked(step.name, rules)):
            raise InputError("`step_weights` must give some asked step a weight above 0.")


class Selecting(Ask):
    """Passes the asked steps on to `inner`. The work goes on from the others as printed."""

    def __init__(self, inner: Ask, rules: Conventions, printed: Mapping[str, Cells]) -> None:
        super().__init__()
        self.inner, self.rules, self.printed = inner, rules, printed

    def on_the_way(self, value: Value) -> Value:
        return self.inner.on_the_way(value)

    def answer(self, asked: Asked) -> Any:
        step = asked.step
        if is_asked(step.name, self.rules):
            return self.inner.put(replace(asked, step=weighted(step, self.rules)))
        cells = self.printed.get(step.name)
        # After an error, a student's route may need other cells than those that were printed.
        fits = cells is not None and cells.keys() == asked.cells.keys()
        return step.shape.value(self.printed[step.name]) if fits else asked.value
