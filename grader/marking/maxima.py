"""How a question's points are shared among its steps."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise

from exercises.engine.problem import Problem, key_steps
from exercises.engine.rounding import rounded

HUNDREDTH = 0.01
# In hundredths. Tried in turn when the points cannot be shared in the exam's own unit.
FINER_UNITS = (50, 25, 10, 5)
# So that equal steps get equal marks, a step may lie this many units from its exact share.
LEEWAY = 3


def step_maxima(
    problem: Problem, points: float | None, unit: float = HUNDREDTH
) -> dict[str, float]:
    """With no `points`, a step is worth its weight.

    The sheet prints one mark for each lettered part, so the parts share the points first.
    """
    weights = {name: asked.step.weight for name, asked in key_steps(problem).items()}
    if points is None:
        return weights
    if unit == HUNDREDTH:
        return dict(zip(weights, shares(tuple(weights.values()), points, unit), strict=True))
    parts, maxima = _parts(problem), dict[str, float]()
    for part, marks in zip(parts, shares(_joint_weights(parts), points, unit), strict=True):
        maxima |= zip(part, shares(tuple(part.values()), marks, unit), strict=True)
    return maxima


def divides_evenly(problem: Problem, points: float, unit: float) -> bool:
    """Whether each part gets a multiple of `unit`, and parts of one weight get the same."""
    weights = _joint_weights(_parts(problem))
    marks = shares(weights, points, unit)
    is_equal = len({*zip(weights, marks, strict=True)}) == len({*weights})
    return is_equal and all(_hundredths(each) % _hundredths(unit) == 0 for each in marks)


def _parts(problem: Problem) -> list[dict[str, float]]:
    """The weights of each lettered part's steps."""
    steps = (asked.step for asked in key_steps(problem).values())
    parts = groupby(steps, key=lambda step: step.part or step.name)
    return [{step.name: step.weight for step in part} for _, part in parts]


def _joint_weights(parts: Sequence[Mapping[str, float]]) -> tuple[float, ...]:
    return tuple(round(sum(part.values()), 9) for part in parts)


def _hundredths(marks: float) -> int:
    return round(marks * 100)


@lru_cache(maxsize=1024)
def shares(weights: tuple[float, ...], points: float, unit: float) -> tuple[float, ...]:
    """They add up to `points`, and no step that has a weight is left with nothing.

    Three equal steps share 2 points as 0.5, 0.5 and 1 if the unit is 0.5. They cannot share 1
    point in that unit at all, so a finer one gives them 0.25, 0.25 and 0.5.
    """
    if not any(weights):
        return weights
    earning, total = [weight for weight in weights if weight], _hundredths(points)
    sizes = (size for size in (_hundredths(unit), *FINER_UNITS) if 1 < size <= _hundredths(unit))
    for size in sizes:
        if total % size == 0 and total // size >= len(earning):
            units = iter(_equal_units(earning, total // size) or _units(earning, total // size))
            return tuple(next(units) * size / 100 if weight else 0.0 for weight in weights)
    # Rounding the running total, not each share, makes the shares add up to the points.
    scale = points / sum(weights)
    totals = [rounded(each * scale, 2) for each in accumulate(weights, initial=0)]
    return tuple(rounded(after - before, 2) for before, after in pairwise(totals))


def _equal_units(weights: Sequence[float], total: int) -> list[int] | None:
    """Shares out `total` units, as near as can be to the weights, or gives None.

    Steps of equal weight get the same, and a heavier step never gets less than a lighter one.
    """
    counts, scale = sorted(Counter(weights).items()), total / sum(weights)
    # By the units spent so far and those of the last weight: the least error, and its choices.
    best: dict[tuple[int, int], tuple[float, tuple[int, ...]]] = {(0, 1): (0, ())}
    for weight, count in counts:
        before, best = best, {}
        for (spent, least), (error, chosen) in before.items():
            for units in _near(weight * scale, least):
                found = round(error + count * (units - weight * scale) ** 2, 9), (*chosen, units)
                state = spent + count * units, units
                best[state] = min(found, best.get(state, found))
    if not (whole := [found for (spent, _), found in best.items() if spent == total]):
        return None
    by_weight = dict(zip(dict(counts), min(whole)[1], strict=True))
    return [by_weight[weight] for weight in weights]


def _near(exact: float, least: int) -> Iterator[int]:
    """The whole numbers of units that a step may get. One that is worth 1 never gets 4."""
    reach = min(LEEWAY, max(1, exact / 2)) + 1e-9
    return (
        n
        for n in range(max(least, int(exact - reach)), int(exact + reach) + 1)
        if abs(n - exact) <= reach
    )


def _units(weights: Sequence[float], total: int) -> list[int]:
    """Each unit goes to the step that is furthest below its share, or the later of two."""
    units, scale = [1] * len(weights), total / sum(weights)
    for _ in range(total - len(weights)):
        units[max(range(len(units)), key=lambda at: (weights[at] * scale - units[at], at))] += 1
    return units
