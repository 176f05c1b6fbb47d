"""All that a step takes from its expression."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from exercises.engine.blocks import Block, Formula, Text
from exercises.engine.cached import cached_property
from exercises.engine.maths.allowance import (
    MOST_STEADY_DRIFT,
    honest_range,
    most_drift,
    rounding_on_the_way,
    steady_routes,
)
from exercises.engine.maths.expression import (
    Answer,
    Definition,
    Expression,
    Labels,
    Numbers,
    expression,
    indices,
)
from exercises.engine.maths.functions import stack
from exercises.engine.maths.shared_mistakes import mistakes_within, operations_within, outermost
from exercises.engine.maths.worked_lines import worked_lines
from exercises.engine.mistakes import Mistake, as_main
from exercises.engine.pictures import Frame
from exercises.engine.precision import Precision
from exercises.engine.shapes import Cells, Grid, Number, Shape
from exercises.engine.step import Step
from exercises.numbering import numbered

# The keys that lead to one number in a dict, or in a dict of dicts.
Path = tuple[Any, ...]


class _CompletedStep(Step):
    """A step with what its expression supplies: the shape, slack, formula and hints.

    The prompt and hints are made when first read, since most replays never show them.
    """

    _source: Step
    _expression: Expression | None

    @classmethod
    def of(cls, step: Step, asked: Expression | None, **fields: Any) -> Self:
        made = object.__new__(cls)
        vars(made).update(vars(step), _source=step, _expression=asked, **fields)
        del vars(made)["prompt"], vars(made)["hints"]
        return made

    @property
    def _equation(self) -> str:
        formula = self._expression.formula if self._expression is not None else ""
        return " = ".join(dict.fromkeys(filter(None, [self.symbol, formula])))

    @cached_property
    def prompt(self) -> Text:
        """A prompt with no full stop, such as "The raw scores", gets its formula added."""
        spans = self._source.prompt.spans
        is_finished = spans and isinstance(spans[-1], str) and spans[-1].endswith((".", "?", ":"))
        if self._expression is not None and not is_finished:
            spans = (*spans, ", ", Formula(self._equation), ".")
        if self.has_own_precision and self.slack:
            spans = (*spans, f" Give {self.precision(0)}.")
        return Text(spans)

    @cached_property
    def hints(self) -> tuple[str, ...]:
        hints = tuple(self._source.hints)
        if self._expression is None or len(hints) > 1:
            return hints
        ideas = (each.meaning.idea for each in operations_within(self._expression))
        idea = next(filter(None, ideas), "Put the numbers that you have into the formula.")
        return *(hints or [idea]), f"${self._equation}$."


def completed(step: Step) -> Step:
    """Gives a slack of 1 to a step that has a plain value and its own `figures` or `decimals`."""
    if not getattr(step, "has_own_precision", False) or step.exact:
        return step
    return _CompletedStep.of(step, None, slack=step.slack or 1)


@lru_cache(maxsize=512)
def _shape_for(sizes: tuple[int, ...], labels: Labels, whole: bool) -> Shape:
    if not sizes:
        return Number(whole)
    named = [names or numbered(size) for size, names in zip(sizes, labels, strict=True)]
    return Grid(named[-1], named[0] if len(named) > 1 else (), whole=whole)


class StepMaths:
    """A step whose value is one expression."""

    def __init__(self, step: Step, asked: Expression, decimals: int) -> None:
        self.expression, self.precision = asked, step.precision(decimals)
        fields: dict[str, Any] = {}
        if not (step.slack or step.exact) and (
            step.figures or asked._places > self.precision.digits
        ):
            fields = {"slack": 1, "allows_rounding": True}
        if step.shape is None:
            is_whole = not (fields or step.slack) and asked._places == 0
            fields["shape"] = _shape_for(asked.value.shape, asked._labels, is_whole)
        self.step = _CompletedStep.of(step, asked, **fields)

    def as_value(self, numbers: Any) -> Any:
        """Numbers that stand for the expression's entries, as the shape takes them."""
        return numbers

    def as_written(self, written: Any) -> Any:
        """What the kind goes on from."""
        return self._answer(written, self.expression)

    def _answer(self, written: Any, asked: Expression) -> Expression:
        return Answer(written, self.step.symbol, asked, self.precision if self.step.slack else None)

    def with_shared_mistakes(self, own: Mapping[Mistake, Any]) -> dict[Mistake, Any]:
        """The kind's `own` mistakes, and then those that operations such as softmax bring.

        One of the kind's own replaces a shared one of the same name.
        """
        found = {mistake: numbers_in(value) for mistake, value in own.items()}
        shared = mistakes_within(self.expression)
        taken = {*self.step.without, *(mistake.name for mistake in own)} if shared else ()
        for mistake, numbers in shared.items():
            if mistake.name not in taken:
                found[as_main(mistake, mistake.name in self.step.main)] = self.as_value(numbers)
        return found

    def _limit(self, leniency: float) -> Any:
        """How far the allowance may reach. Any slack that the kind itself set is added to it."""
        step = self.step._source
        fixed_slack = 0 if step.figures else step.tolerance(self.precision.digits)
        return leniency * most_drift(self.expression, self.precision) + fixed_slack

    def outer_cells(self, leniency: float = 1) -> tuple[Cells, Cells]:
        """Bounds on `honest_cells` that are far quicker to find, and settle most questions."""
        value, limit = self.expression.value, self._limit(leniency)
        with np.errstate(all="ignore"):
            return self._cells(value - limit), self._cells(value + limit)

    def honest_cells(self, leniency: float = 1) -> tuple[Cells, Cells]:
        """The least and the most that sound work can put in each cell."""
        low, high = honest_range(self.expression, self.precision, self._limit(leniency))
        return self._cells(low), self._cells(high)

    def reached_by_rounding(self, written: Cells, leniency: float) -> set[Any]:
        if not _between(written, *self.outer_cells(leniency)):
            return set()
        return _between(written, *self.honest_cells(leniency))

    def reached_past_the_cap(self, written: Cells) -> set[Any]:
        """The written cells that rounding every result gives, where that leaves `honest_cells`."""
        value = self.expression.value
        with np.errstate(all="ignore"):
            drift = MOST_STEADY_DRIFT * np.abs(value)
            if not (close := _between(written, *map(self._cells, (value - drift, value + drift)))):
                return set()
            routes = list(steady_routes(self.expression, self.precision, self._limit(1)))
        reached = {key for ends in routes for key in _between(written, *map(self._cells, ends))}
        return close & reached

    def rounding_on_the_way(self, precision: Precision, mode: str) -> Cells:
        return self._cells(rounding_on_the_way(self.expression, precision, mode))

    def _cells(self, numbers: Any) -> Cells:
        return self.step.shape.cells(self.as_value(numbers))

    @cached_property
    def _labels(self) -> Labels:
        """The boxes' labels, where they have the expression's size."""
        shape = self.step.shape
        labels = tuple(filter(None, (getattr(shape, each, ()) for each in ("rows", "columns"))))
        fits = tuple(map(len, labels)) == self.expression.value.shape
        return labels if fits else self.expression._labels

    def working(self) -> list[Block]:
        """The key's worked lines. Cells that carry no marks, or take no work, get none."""
        shape, numbers = self.step.shape, self.expression.value
        serials = self._cells(np.arange(numbers.size, dtype=float).reshape(numbers.shape))
        cells = self._cells(numbers)
        idle = {
            serials[key] for key in cells if not shape.counts(key) or shape.rests(key, cells[key])
        }
        shown = {at for serial, at in enumerate(indices(numbers.shape)) if serial not in idle}
        precision = self.precision if self.step.slack else Precision(6)
        with np.errstate(all="ignore"):
            return worked_lines(
                self.expression, precision, self.step.symbol, self._labels, shown.__contains__
            )

    @property
    def pictures(self) -> Callable[[], Sequence[Frame]] | None:
        node = outermost(self.expression)
        if not (isinstance(node, Definition) and (draw := node.meaning.pictures)):
            return None
        return lambda: draw(node, self._labels, self.precision)


class _KeyedMaths(StepMaths):
    """A step whose value is a dict of single numbers, or a dict of such dicts."""

    def __init__(self, step: Step, value: Mapping[Any, Any], decimals: int) -> None:
        if step.shape is None:
            raise TypeError(f"the step '{step.name}' needs a shape, since its value is a dict.")
        self.outline = value
        self.entries = {path: expression(each) for path, each in _entries(value)}
        labels = [" ".join(map(_label, path)) for path in self.entries]
        super().__init__(step, stack(list(self.entries.values())).labelled(labels), decimals)

    def as_value(self, numbers: Any) -> Any:
        by_path = dict(zip(self.entries, numbers.tolist(), strict=True))
        return _changed(self.outline, lambda path, _: by_path[path])

    def as_written(self, written: Any) -> Any:
        def wrapped(path: Path, number: float) -> Expression:
            asked = self.entries.get(path)
            return self._answer(number, Numbers(number) if asked is None else asked)

        return _changed(written, wrapped)


def _label(key: object) -> str:
    """An arc has its own way to be shown, and a span is a pair of numbers."""
    return getattr(key, "shown", None) or (
        "-".join(map(str, key)) if isinstance(key, tuple) else str(key)
    )


def _entries(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _entries(each, (*path, key))
    else:
        yield path, value


def _changed(value: Any, change: Callable[[Path, Any], Any], path: Path = ()) -> Any:
    if isinstance(value, dict):
        return {key: _changed(each, change, (*path, key)) for key, each in value.items()}
    return change(path, value)


def _between(written: Cells, low: Cells, high: Cells) -> set[Any]:
    return {key for key in written.keys() & low if _is_between(low[key], written[key], high[key])}


def _is_between(low: Any, cell: Any, high: Any) -> bool:
    if isinstance(cell, float) and isinstance(low, float):
        noise = 1e-9 * abs(cell)
        return bool(low - noise <= cell <= high + noise)
    return False


def numbers_in(value: Any) -> Any:
    """With each expression's value in its place."""
    if isinstance(value, dict):
        return {key: numbers_in(each) for key, each in value.items()}
    return value.value if isinstance(value, Expression) else value


def _holds_expression(value: dict[Any, Any]) -> bool:
    for each in value.values():
        if isinstance(each, Expression) or (isinstance(each, dict) and _holds_expression(each)):
            return True
    return False


def step_maths(step: Step, value: object, decimals: int) -> StepMaths | None:
    """None for a plain value."""
    if isinstance(value, Expression):
        return StepMaths(step, value, decimals)
    if isinstance(value, dict) and _holds_expression(value):
        return _KeyedMaths(step, value, decimals)
    return None
