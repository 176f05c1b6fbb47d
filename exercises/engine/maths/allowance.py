"""How far honest rounding can move an expression.

A student may round or truncate any result on the way, and may go on from an earlier answer as
they wrote it or as their calculator holds it. Each entry is followed as a range that holds every
such route. Where nothing needs rounding the range stays a point, so the allowance is no wider
than the arithmetic makes it.

The range is capped. Past the cap, only the few results of rounding in one way throughout are right,
and only while they are still close to the value.
"""

from collections.abc import Callable, Iterator
from decimal import ROUND_DOWN, ROUND_HALF_UP
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from exercises.engine.maths.expression import (
    Answer,
    Definition,
    Either,
    Entrywise,
    Expression,
    Reduction,
)
from exercises.engine.precision import Precision

# Dividing by a rounded 0.01 could explain any answer, so the allowance stops at this share of
# the value. In decimals, values under 1 count as 1.
MOST_DRIFT = 0.03
# In significant figures it stops at so many units in the last digit of a number that starts with 1.
MOST_UNITS = 5
# Past that cap, rounding throughout may lead this far, as a share of the value. Any further, and
# it has lost the answer: with both terms rounded, (tanh 0.501 − tanh 0.5) / 0.001 is 0, not 0.79.
MOST_STEADY_DRIFT = 0.1


class Range(NamedTuple):
    low: Any
    high: Any


def most_drift(asked: Expression, precision: Precision) -> Any:
    """For each entry, how far the allowance may reach."""
    size = np.abs(asked.value)
    if precision.significant:
        return MOST_UNITS * size / 10 ** (precision.digits - 1)
    return MOST_DRIFT * np.maximum(size, 1)


def honest_range(asked: Expression, precision: Precision, limit: Any) -> Range:
    """What sound work may write for each entry, no further than `limit` from its value."""
    with np.errstate(all="ignore"):
        low, high = _with_rounding(_Ranges(precision).exact(asked), precision)
        return Range(np.fmax(low, asked.value - limit), np.fmin(high, asked.value + limit))


class _Ranges:
    def __init__(self, precision: Precision) -> None:
        self.precision = precision
        self.known: dict[int, Range] = {}

    def exact(self, node: Expression) -> Range:
        """Before the node's own result is rounded."""
        if isinstance(node, Answer):
            return _of_answer(node)
        if isinstance(node, Definition):
            return self.exact(node.expanded)
        if not node._parts:
            return Range(node.value, node.value)
        if isinstance(node, Entrywise | Reduction):
            # Over so short a range an operation only rises or only falls, so the ends suffice.
            corners = product(*map(self.rounded, node._parts))
            return _around(node.value, *(node._from(*corner) for corner in corners))
        parts = [self.exact(part) for part in node._parts]
        if isinstance(node, Either):
            return _around(*(end for each in parts for end in each))
        return Range(*(node._from(*ends) for ends in zip(*parts, strict=True)))

    def rounded(self, node: Expression) -> Range:
        """As a later operation may receive it. Nobody rounds what is given, or already written."""
        if id(node) not in self.known:
            if isinstance(node, Entrywise | Reduction | Definition | Either):
                found = _with_rounding(self.exact(node), self.precision)
            elif node._parts:
                ends = zip(*map(self.rounded, node._parts), strict=True)
                found = Range(*(node._from(*each) for each in ends))
            else:
                found = self.exact(node)
            self.known[id(node)] = found
        return self.known[id(node)]


def _of_answer(answer: Answer) -> Range:
    written, precision = answer.value, answer.precision
    if precision is None:
        return Range(written, written)
    if answer.carried is None:
        low, high = _with_rounding(_Ranges(precision).exact(answer.asked), precision)
        unit = _units(written, precision)
        # The calculator's number lies within a digit of what was written. A wrong one has none.
        is_sound = (low - unit <= written) & (written <= high + unit)
        held = (
            np.where(is_sound, np.clip(end, written - unit, written + unit), written)
            for end in (low, high)
        )
        near_low, near_high = _around(written, *held)
        # A blank box comes back with its exact value, and the student may have rounded it in any
        # way. Once one box is blank, even a short exact value such as 0.5 may be another blank.
        is_blank = (written == answer.asked.value) & _rests_on_a_blank(answer)
        answer.carried = np.where(is_blank, low, near_low), np.where(is_blank, high, near_high)
    return Range(*answer.carried)


def _seems_blank(answer: Answer) -> Any:
    """Whether each entry looks like a blank box, which comes back with its unrounded value."""
    written, precision = answer.value, answer.precision
    return precision and (written == answer.asked.value) & (written != _cut(written, precision))


def _rests_on_a_blank(answer: Answer) -> bool:
    waiting: list[Expression] = [answer]
    seen = set()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            if isinstance(node, Answer) and np.any(_seems_blank(node)):
                return True
            waiting += [node.asked] if isinstance(node, Answer) else node._parts
    return False


def _around(*values: Any) -> Range:
    together = np.broadcast_arrays(*values)
    return Range(np.fmin.reduce(together), np.fmax.reduce(together))


def _units(numbers: Any, precision: Precision) -> Any:
    if not precision.significant:
        return 10.0**-precision.digits
    sizes = np.where(np.isfinite(numbers) & (numbers != 0), np.abs(numbers), 1e-200)
    return 10.0 ** (np.floor(np.log10(sizes) + 1e-12) + 1 - precision.digits)


def _cut(numbers: Any, precision: Precision, push: float = 0) -> Any:
    """Truncated or, with a `push` of a half, rounded. What needs neither is left as it is."""
    unit = _units(numbers, precision)
    units = np.round(numbers / unit, 7)
    whole = np.trunc(units + np.copysign(push, units))
    return np.where(whole == units, numbers, whole * unit)


def _with_rounding(ends: Range, precision: Precision) -> Range:
    both, ways = np.array(ends), ((precision, 0), (precision, 0.5), (precision.finer(1), 0.5))
    reached = np.concatenate([both, *(_cut(both, *way) for way in ways)])
    return Range(np.fmin.reduce(reached), np.fmax.reduce(reached))


def steady_routes(asked: Expression, precision: Precision, limit: Any) -> Iterator[Range]:
    """What may be written after rounding, or truncating, every result on the way.

    Where large terms cancel, this lies further than `limit` from the value: 20 × 0.4621 −
    20 × 0.3969 is 1.30, but 20 × 0.46 − 20 × 0.40 is 1.20. Entries within the limit are NaN.
    """
    for kept, mode in product((precision, precision.finer(1)), (ROUND_HALF_UP, ROUND_DOWN)):
        route = _replayed(asked, partial(_jotted_unless_lost, precision=kept, mode=mode))
        route = np.where(np.abs(route - asked.value) > limit, route, np.nan)
        under_a_unit = 0.999 * _units(route, precision)
        yield Range(route - under_a_unit, route + under_a_unit)


def _jotted(numbers: Any, precision: Precision, mode: str) -> Any:
    """A result on the way. A small one keeps two more digits: nobody divides by 0.014 as 0.01."""
    short, finer = (each.round_all(numbers, mode) for each in (precision, precision.finer(2)))
    is_small = (np.abs(numbers) < 10 * precision.unit(1)) & (not precision.significant)
    return np.where(is_small, finer, short)


def _jotted_unless_lost(numbers: Any, precision: Precision, mode: str) -> Any:
    """NaN for a result that only rounding makes 1. To take 0.999⁵⁰ for 1 is to skip the work."""
    jotted = _jotted(numbers, precision, mode)
    return np.where((jotted == 1) & (np.abs(numbers - 1) > 1e-12), np.nan, jotted)


def rounding_on_the_way(asked: Expression, precision: Precision, mode: str) -> Any:
    """The value that a student gets who rounds each result before the next operation uses it."""
    return _replayed(asked, partial(_jotted, precision=precision, mode=mode))


def _replayed(asked: Expression, jot: Callable[[Any], Any]) -> Any:
    def worked(node: Expression, is_used: bool) -> Any:
        if isinstance(node, Definition):
            return worked(node.expanded, is_used)
        if not node._parts:
            return node.value
        computes = isinstance(node, Entrywise | Reduction)
        value = node._from(*(worked(part, is_used or computes) for part in node._parts))
        return jot(value) if computes and is_used else value

    with np.errstate(all="ignore"):
        return worked(asked, False)
