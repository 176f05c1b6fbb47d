"""Finding a step at which many students are wrong in one way that no named mistake explains.

Every student has other numbers, so what they share is how their answer stands to the right one:
it has the other sign, is transposed, or is out by the same factor or the same amount.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from math import comb, floor, inf, isfinite, log10
from typing import Literal, NamedTuple

from grader.marking.cell_marks import MarkedCell

LEAST_STUDENTS = 3
LEAST_SHARE = 0.05

# One wrong number is always out by some factor and some amount. These are the chances that it
# agrees with another student's by accident, if it is close to the right one and if it is not.
CHANCE_IF_CLOSE, CHANCE_IF_FAR = 0.3, 0.05
MOST_ACCIDENTS = 0.0005

# In the order in which they are preferred, where two fit the same students.
Way = Literal["sign", "transposed", "reversed", "factor", "offset"]
WAYS: tuple[Way, ...] = ("sign", "transposed", "reversed", "factor", "offset")
NO_CHANGE: dict[Way, float] = {"factor": 1, "offset": 0}


class Answer(NamedTuple):
    """A wrong step's cells, in rows of `width`."""

    cells: Sequence[MarkedCell]
    width: int


@dataclass(frozen=True)
class Pattern:
    """`size` is the factor, or the amount by which the answers are too large."""

    way: Way
    size: float
    students: list[str]


class _Pair(NamedTuple):
    """`play` is how far rounding may have moved either number."""

    wrote: float
    right: float
    play: float


class _Fit(NamedTuple):
    """The sizes that would give one student's answer, and the chance that this is an accident."""

    low: float
    high: float
    chance: float


def patterns(wrong: Mapping[str, Answer], scripts: int) -> Iterator[Pattern]:
    """`wrong` has the unexplained answers to one step, by student, out of so many `scripts`."""
    fits = {student: _fits(answer) for student, answer in wrong.items()}
    while True:
        groups = (_largest(way, {s: f[way] for s, f in fits.items() if way in f}) for way in WAYS)
        best = max(groups, key=lambda each: len(each.students))
        if len(best.students) < max(LEAST_STUDENTS, LEAST_SHARE * scripts):
            return
        chances = [fits.pop(student)[best.way].chance for student in best.students]
        if _is_no_accident(chances, len(wrong)):
            yield best


def _fits(answer: Answer) -> dict[Way, _Fit]:
    """The student may have gone on from their own values or, as the key does, from exact ones."""
    by_key = _fits_against([_pair(cell, cell.key) for cell in answer.cells], answer.width)
    if all((cell.own or cell.key) == cell.key for cell in answer.cells):
        return by_key
    by_own = _fits_against([_pair(c, c.own or c.key) for c in answer.cells], answer.width)
    return by_key | by_own


def _fits_against(every: Sequence[_Pair | None], width: int) -> dict[Way, _Fit]:
    pairs = [pair for pair in every if pair]
    off = [pair for pair in pairs if abs(pair.wrote - pair.right) > pair.play]
    if not off or not any(pair.wrote for pair in pairs):
        return {}
    gap = abs(off[0].wrote - off[0].right)
    is_close = gap <= max(3, 0.35 * abs(off[0].right))
    chance = 0 if len(off) > 1 else CHANCE_IF_CLOSE if is_close else CHANCE_IF_FAR
    ranges: dict[Way, list[tuple[float, float]]] = {
        "factor": list(map(_factors, pairs)),
        "offset": [(p.wrote - p.right - p.play, p.wrote - p.right + p.play) for p in pairs],
    }
    found: dict[Way, _Fit] = {}
    for way, own in ranges.items():
        low, high = max(low for low, _ in own), min(high for _, high in own)
        if -inf < low <= high < inf and not low <= NO_CHANGE[way] <= high:
            found[way] = _Fit(low, high, chance)
    if all(abs(pair.wrote + pair.right) <= pair.play for pair in pairs):
        found["sign"] = _Fit(-1, -1, min(chance, CHANCE_IF_FAR) if gap > 3 else chance)
    if len(pairs) == len(every) and width > 1:
        rows = [pairs[at : at + width] for at in range(0, len(pairs), width)]
        if _is_rearranged(pairs, [pair for column in zip(*rows, strict=False) for pair in column]):
            found["transposed"] = _Fit(1, 1, chance)
        if _is_rearranged(pairs, [pair for row in rows for pair in reversed(row)]):
            found["reversed"] = _Fit(1, 1, chance)
    return found


def _pair(cell: MarkedCell, expected: str) -> _Pair | None:
    try:
        wrote, right = Decimal(cell.written), Decimal(expected)
    except InvalidOperation:
        return None
    if cell.verdict == "unmarked" or not (isfinite(wrote) and isfinite(right)):
        return None
    last_digit = int(right.as_tuple().exponent)
    # Whole numbers are exact, and so, nearly always, are tenths.
    play = {0: 1e-9, -1: 0.02}.get(last_digit, 1.5 * 10.0**last_digit)
    return _Pair(float(wrote), float(right), play)


def _factors(pair: _Pair) -> tuple[float, float]:
    wrote, right, play = pair
    if abs(right) <= 1.01 * play:
        return (-inf, inf) if abs(wrote) <= 5 * play else (inf, -inf)
    # A whole number divided by 3 is rounded, although the whole number is not.
    blur = play if wrote.is_integer() else max(play, 0.006 * min(abs(wrote), 1))
    ends = [(wrote + a) / (right + b) for a in (-blur, blur) for b in (-play, play)]
    return min(ends), max(ends)


def _is_rearranged(pairs: Sequence[_Pair], moved: Sequence[_Pair]) -> bool:
    return all(abs(a.wrote - b.right) <= b.play for a, b in zip(pairs, moved, strict=True))


def _largest(way: Way, fits: Mapping[str, _Fit]) -> Pattern:
    """The most students whom one size fits."""
    ends = sorted(end for fit in fits.values() for end in ((fit.low, -1), (fit.high, 1)))
    most, spanning, at = 0, 0, 0.0
    for size, step in ends:
        if (spanning := spanning - step) > most:
            most, at = spanning, size
    group = {student: fit for student, fit in fits.items() if fit.low <= at <= fit.high}
    high = min((fit.high for fit in group.values()), default=at)
    return Pattern(way, _roundest(at, high), list(group))


def _roundest(low: float, high: float) -> float:
    middle = (low + high) / 2
    first = -floor(log10(abs(middle))) if middle else 0
    shorter = (round(middle, first + more) for more in range(9))
    return next((each for each in shorter if low <= each <= high), middle)


def _is_no_accident(chances: Sequence[float], wrong: int) -> bool:
    """Whether so many students agree that chance is ruled out.

    Three students who each fit in several cells are enough. Those who fit in one cell only must be
    far more than slips would give.
    """
    if chances.count(0) >= LEAST_STUDENTS:
        return True
    # A sample, since the exact sum overflows in a large class.
    tries = min(wrong, 200)
    hits, chance = len(chances) * tries // wrong, sum(chances) / len(chances)
    odds = (
        comb(tries, n) * chance**n * (1 - chance) ** (tries - n) for n in range(hits, tries + 1)
    )
    return sum(odds) < MOST_ACCIDENTS
