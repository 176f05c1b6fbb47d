"""Judging one step: which cells are right, and which mistake explains the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exercises.engine.ask import Asked
from exercises.engine.mistakes import Mistake
from exercises.engine.precision import Relative
from exercises.engine.rounding import fit_in
from exercises.engine.shapes import Cells, trace_of
from exercises.engine.step import NOISE, near
from grader.marking.traces import judge_trace
from grader.reading.outcome import Reading


@dataclass(slots=True)
class Judgement:
    """`own` is the step redone from the student's own values, by the student's own method.

    `expected` is what it is marked against: `own`, unless the key's cells fit better.
    """

    asked: Asked
    reading: Reading
    own: Cells
    expected: Cells
    share: float
    right: frozenset[Any] = frozenset()
    wrong: tuple[Any, ...] = ()
    matches_key: bool = True
    mistake: Mistake | None = None
    mistaken: Cells | None = None
    faults: tuple[str, ...] = ()


def judge(
    asked: Asked,
    key: Asked | None,
    others: Sequence[Asked],
    reading: Reading,
    tolerance: float,
    leniency: float = 1,
    explains: bool = True,
) -> Judgement:
    """`others` are the same step as met by replays that round in other ways.

    `leniency` multiplies what is allowed for rounding.
    """
    shape, written = asked.step.shape, reading.cells
    scoring, tolerance = shape.scoring, tolerance * leniency
    if not written or scoring == "person":
        return Judgement(asked, reading, asked.cells, asked.cells, 0)
    if (trace := trace_of(shape)) and trace.machine:
        run = judge_trace(trace.machine, shape.value(written))
        own = asked.cells
        return Judgement(
            asked, reading, own, own, run.share, mistake=run.mistake, faults=run.faults
        )
    if scoring == "ticks":
        return _judge_ticks(asked, reading)

    own = _closest_valid(asked, written, tolerance)
    keyed = _closest_valid(key, written, tolerance) if key else {}
    by_key = _agreeing(keyed, written, tolerance)
    right = set(by_key)
    for version in (asked, *others):
        if len(right) < len(written):
            cells = own if version is asked else _closest_valid(version, written, tolerance)
            right |= _agreeing(cells, written, tolerance)
    if len(right) < len(written):
        doubtful = {place: cell for place, cell in written.items() if place not in right}
        right |= asked.reached_by_rounding(doubtful, leniency)
    if right == own.keys() == written.keys():
        counted = shape.counted(written)
        return Judgement(asked, reading, own, own, 1.0, counted, (), by_key >= counted)

    def share(cells: Cells) -> float:
        earning = shape.earning(cells)
        disturbed = [k for k in written.keys() - right if k in cells and shape.rests(k, cells[k])]
        out_of = len(earning) + len(disturbed)
        out_of = max(out_of, len(written)) if scoring == "set" else out_of
        # Where nothing was to change, it is right to change nothing.
        return len(right.intersection(earning)) / out_of if out_of else float(bool(cells))

    # After a slip of the pen, the student may be working with the key's cells, not "their own".
    earned, expected = share(own), own
    if earned < 1 and share(keyed) > earned:
        earned, expected = share(keyed), keyed
    marked = [k for k in (written if scoring == "set" else expected) if shape.counts(k)]
    wrong = tuple(k for k in marked if k in written and k not in right)
    versions = [asked, *([key] if key else []), *others]
    # Only the right method has a rounding range, so a mistake's value gets twice the tolerance.
    loosely = tolerance * (2 if asked.step.allows_rounding and asked.step.slack == 1 else 1)
    mistake, mistaken = _explanation(versions, written, wrong if explains else (), loosely)
    return Judgement(
        asked,
        reading,
        own,
        expected,
        earned,
        frozenset(right.intersection(marked)),
        wrong,
        by_key.issuperset(written.keys() & marked),
        mistake,
        mistaken,
    )


def _judge_ticks(asked: Asked, reading: Reading) -> Judgement:
    """Wrong ticks take away what right ones earn, so that ticking everything earns nothing."""
    right, ticked = set(asked.cells[()]), set(reading.cells[()])
    wrong_options = len(asked.step.shape.form.fields) - len(right)
    share = len(ticked & right) / len(right) - len(ticked - right) / max(wrong_options, 1)
    held = [m for m, cells in asked.mistaken_cells.items() if set(cells[()]) & (ticked - right)]
    return Judgement(
        asked,
        reading,
        asked.cells,
        asked.cells,
        max(share, 0),
        right=frozenset([()] if ticked == right else []),
        wrong=() if ticked == right else ((),),
        mistake=held[0] if held else None,
        faults=tuple(mistake.explanation for mistake in held[1:]),
    )


def _agreeing(cells: Cells, written: Cells, tolerance: float) -> set[Any]:
    if type(tolerance) is Relative:
        return {key for key, cell in written.items() if near(cell, cells.get(key), tolerance)}
    # This is `near`, spelt out for numbers because marking spends most of its time here.
    found, reach = set(), tolerance + NOISE
    for key, cell in written.items():
        other = cells.get(key)
        if type(cell) is float is type(other):
            if -reach <= cell - other <= reach:
                found.add(key)
        elif cell == other or (other is not None and near(cell, other, tolerance)):
            found.add(key)
    return found


def matches(cells: Cells, written: Cells, tolerance: float) -> bool:
    """Whether every cell is written and agrees, and nothing else is written."""
    return len(cells) == len(written) == len(_agreeing(cells, written, tolerance))


def _closest_valid(asked: Asked, written: Cells, tolerance: float) -> Cells:
    """Of the valid answers to a step, the one nearest to what was written.

    One is chosen for the whole step, so mixing two valid methods is wrong.
    """
    if asked.cells == written or not (asked.nearest or len(asked.also)):
        return asked.cells
    valid = asked.valid_cells
    if written in valid:
        return valid[valid.index(written)]
    if asked.nearest and not all(written.get(key) == cell for key, cell in valid[0].items()):
        valid = [*valid, asked.step.shape.cells(asked.nearest(written))]
    if len(valid) == 1:
        return valid[0]
    return min(valid, key=lambda c: (-len(_agreeing(c, written, tolerance)), distance(c, written)))


def distance(cells: Cells, written: Cells) -> float:
    pairs = zip(cells.values(), map(written.get, cells), strict=True)
    return sum([abs(a - b) for a, b in pairs if isinstance(a, float) and isinstance(b, float)])


def _explanation(
    versions: Sequence[Asked], written: Cells, wrong: Sequence[Any], tolerance: float
) -> tuple[Mistake | None, Cells | None]:
    """The mistake that gives what was written, allowing one slip on top in a row of numbers."""
    if not wrong:
        return None, None
    counts = versions[0].step.shape.counts
    faulty = {key: written[key] for key in wrong}
    numeric = isinstance(written[wrong[0]], float)
    fits: list[tuple[tuple[int, int, bool, float], Mistake, Cells]] = []
    for index, asked in enumerate(versions):
        if index > 1 and any(rank[0] == 0 and mistake.main for rank, mistake, _ in fits):
            break
        for mistake, cells in asked.mistaken_cells.items():
            if not _agreeing(cells, faulty, tolerance):
                continue
            # A mistake whose values need no rounding, such as 0.5, must fit exactly.
            is_exact = numeric and not asked.step.figures and fit_in(cells.values(), 1)
            hits = _agreeing(cells, written, 0 if is_exact else tolerance)
            explained = len(hits.intersection(wrong))
            misses = sum(counts(k) and (k in cells or k in wrong) for k in written.keys() - hits)
            if explained == 1 and (written.keys() & cells.keys()) - hits:
                # One cell is thin evidence, so even a masked cell must not speak against it.
                continue
            if explained and (not misses or (misses == 1 and numeric and explained >= 3)):
                rank = (misses, -len(hits), not mistake.main, distance(cells, written))
                fits.append((rank, mistake, cells))
    return min(fits, key=lambda fit: fit[0])[1:] if fits else (None, None)
