"""Whole-number weights for gaps, which is all that Moodle takes."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import gcd, lcm
from typing import Any

from stepmark.exports.moodle_quiz.forms import Form

# Moodle gives every gap some weight, even one that needs no work. Together, those get at most this
# share of their step, so that writing only zeros earns little.
MOST_FOR_RESTING = Fraction(1, 4)

# Moodle stores a question's total weight with five digits before the point.
LARGEST_TOTAL = 10_000


def shared_out(total: int, shares: Sequence[Fraction | int]) -> list[int]:
    whole = sum(shares)
    ends = [round(Fraction(total * end, whole)) for end in accumulate(shares, initial=0)]
    return [end - start for start, end in pairwise(ends)]


def gap_weights(steps: Mapping[str, tuple[float, Form]]) -> dict[tuple[str, Any], int]:
    """By step and cell. The proportions are exact, unless that needs too large a total."""
    shares = {
        (name, key): Fraction(weight).limit_denominator(10**6) * share
        for name, (weight, form) in steps.items()
        for key, share in _cell_shares(form).items()
    }
    scale = lcm(*(share.denominator for share in shares.values()))
    weights = [int(share * scale) for share in shares.values()]
    common = gcd(*weights) or 1
    weights = [weight // common for weight in weights]
    if sum(weights) > LARGEST_TOTAL:
        weights = shared_out(LARGEST_TOTAL, weights)
    return {place: max(weight, 1) for place, weight in zip(shares, weights, strict=True)}


def _cell_shares(form: Form) -> dict[Any, Fraction]:
    keys = form.keys
    resting = len(form.resting.intersection(keys))
    if resting in (0, len(keys)):
        return dict.fromkeys(keys, Fraction(1, len(keys)))
    at_rest = min(Fraction(resting, len(keys)), MOST_FOR_RESTING)
    return {
        key: at_rest / resting if key in form.resting else (1 - at_rest) / (len(keys) - resting)
        for key in keys
    }
