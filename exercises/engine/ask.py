"""`ask`, through which a kind passes each value that a student writes down."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from exercises.engine.blocks import Block, Text
from exercises.engine.cached import cached_property
from exercises.engine.maths.expression import Alias, Expression
from exercises.engine.mistakes import Mistake, as_main
from exercises.engine.pictures import Frame
from exercises.engine.shapes import Cells
from exercises.engine.step import Step, near
from exercises.engine.step_maths import StepMaths, completed, numbers_in, step_maths

Value = TypeVar("Value")
Mistakes = Mapping[Mistake, Any] | Callable[[], Mapping[Mistake, Any]]
Working = Callable[[], Sequence[Block]]
Pictures = Callable[[], Sequence[Frame]]


@dataclass
class Asked:
    """One step in one replay: its right value given the earlier answers, and its mistakes."""

    step: Step
    value: Any
    listed_mistakes: Mistakes
    also: Sequence[Any]
    nearest: Callable[[Cells], Any] | None
    working: Working | None
    scene: Working | None
    pictures: Pictures | None = None
    maths: StepMaths | None = None

    @cached_property
    def mistakes(self) -> Mapping[Mistake, Any]:
        listed = self.listed_mistakes
        with np.errstate(all="ignore"):  # A wrong method may divide by zero.
            own = listed() if callable(listed) else listed
            found = self.maths.with_shared_mistakes(own) if self.maths else own
        if not (found and (main := self.step.main)):
            return found
        return {as_main(m, True) if m.name in main else m: value for m, value in found.items()}

    @cached_property
    def cells(self) -> Cells:
        return self.step.shape.cells(self.value)

    @cached_property
    def valid_cells(self) -> list[Cells]:
        return [self.cells, *map(self.step.shape.cells, self.also)]

    @cached_property
    def mistaken_cells(self) -> dict[Mistake, Cells]:
        return {mistake: self.step.shape.cells(value) for mistake, value in self.mistakes.items()}

    def reached_by_rounding(self, written: Cells, leniency: float = 1) -> set[Any]:
        """The written cells that honest rounding inside the step's expression can lead to."""
        if not (self.maths and self.step.allows_rounding):
            return set()
        reached = self.maths.reached_by_rounding(written, leniency)
        if len(reached) == len(written):
            return reached
        # No draw has kept the mistakes clear of these values, so a mistake takes precedence.
        gap = self.step.tolerance(self.maths.precision.digits)
        return reached | {
            key
            for key in self.maths.reached_past_the_cap(written)
            if not any(near(written[key], c.get(key), gap) for c in self.mistaken_cells.values())
        }


class Ask:
    """Replays a kind's working. This one solves; subclasses mark, simulate and so on."""

    # The problem's own, which each replay sets before the work starts.
    asked_decimals = 2

    def __init__(self) -> None:
        self.asked: dict[str, Asked] = {}

    def __call__(
        self,
        step: Step,
        value: Value,
        mistakes: Mistakes | None = None,
        *,
        also: Sequence[Any] = (),
        nearest: Callable[[Cells], Any] | None = None,
        working: Working | None = None,
        scene: Working | None = None,
        pictures: Pictures | None = None,
        remark: Working | None = None,
    ) -> Value:
        """Put a step, and get the value that the work goes on from.

        `value` is plain, or an expression, or a dict of expressions.
        `mistakes` gives each one's value here; pass a function if they are slow to work out.
        `also` lists what other valid methods give. Where they are too many to list, as with
        ties, `nearest` finds the valid value closest to the cells that a student wrote.
        `working` makes the blocks that show the step worked, and is called only for a key.
        `scene` makes those that a drill shows first, such as a graph that has just shrunk.
        `pictures` makes the frames through which a web page steps, above the working.
        `remark` makes blocks that follow the working, and say what the result shows.
        """
        maths = step_maths(step, value, self.asked_decimals)
        working = working or (maths.working if maths else None)
        if remark:
            working = partial(_in_turn, working or list, remark)
        if maths is None:
            step = completed(step)
            asked = Asked(step, value, mistakes or {}, also, nearest, working, scene, pictures)
            return cast(Value, self.put(asked))
        asked = Asked(
            maths.step,
            numbers_in(value),
            mistakes or {},
            list(map(numbers_in, also)),
            nearest,
            working,
            scene,
            pictures or maths.pictures,
            maths,
        )
        return cast(Value, maths.as_written(self.put(asked)))

    def aside(self, value: Value, route: Callable[[Any], Any] | None = None) -> Value:
        """Numbers with no box, such as a square root, which a student may round on the way.

        For an expression, `route` may work it out another way, given the function that rounds.
        """
        if isinstance(value, Expression):
            numbers = route(self.on_the_way) if route else self.on_the_way(value.value)
            return cast(Value, Alias(value, value=numbers))
        return self.on_the_way(value)

    def section(
        self, number: str = "", title: str = "", *, share: float = 1, main: Sequence[str] = ()
    ) -> "Ask":
        """An `ask` for steps that are used more than once, such as those of an attention head.

        `number` ends each step's name and is its symbol's subscript, and `title` starts its
        prompt. `share` multiplies its weight, and `main` names further main mistakes.
        """
        return _Section(self, number, title, share, tuple(main))

    def put(self, asked: Asked) -> Any:
        self.asked[asked.step.name] = asked
        return self.answer(asked)

    def answer(self, asked: Asked) -> Any:
        return asked.value

    def on_the_way(self, numbers: Value) -> Value:
        """The numbers that the work goes on with after `aside`. A subclass may round them."""
        return numbers


class _Section(Ask):
    def __init__(
        self, outer: Ask, number: str, title: str, share: float, main: tuple[str, ...]
    ) -> None:
        self.outer, self.asked_decimals = outer, outer.asked_decimals
        self.number, self.title, self.share, self.main = number, title, share, main

    def __call__(
        self, step: Step, value: Value, mistakes: Mistakes | None = None, **more: Any
    ) -> Value:
        changed = object.__new__(Step)  # Several times quicker than `replace`.
        fields = vars(changed)
        fields.update(vars(step), weight=step.weight * self.share, main=(*self.main, *step.main))
        if self.number:
            fields["name"] += self.number
            fields["symbol"] += f"_{{{self.number}}}" if step.symbol else ""
        if self.title:
            fields["prompt"] = Text((f"{self.title} ", *step.prompt.spans))
        return self.outer(changed, value, mistakes, **more)

    def on_the_way(self, numbers: Value) -> Value:
        return self.outer.on_the_way(numbers)


def _in_turn(first: Working, second: Working) -> list[Block]:
    return [*first(), *second()]
