"""Finding the reading of a script that does it most justice."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_HALF_UP
from itertools import dropwhile, product, takewhile
from math import inf

from exercises.engine.mistakes import Mistake
from exercises.engine.shapes import Cells
from exercises.engine.step import Step, near
from grader.marking.follower import Follower, Guess, Hindsight, Script, followed
from grader.marking.judgement import Judgement, distance
from grader.marking.policy import FollowThrough
from grader.reading.outcome import Reading

# In units of the last decimal.
FAR = 10
# Honest rounding stays well within this share of a value. Values under 1 count as 1.
CLOSE = 0.25


def follow(script: Script, policy: FollowThrough) -> Follower:
    """Marks each step from the student's own earlier values.

    If a step is wrong, three more things are tried: rounding that the script does not show, an
    earlier number that was only miscopied, and a mistake made in a step that was left blank.
    """
    follower = _allowing_for_rounding(script, policy, {})
    for name in list(follower.judgements):
        if found := _right_but_for_a_miscopy(follower, name):
            regained = {**follower.hindsight.regained, **found}
            follower = _allowing_for_rounding(script, policy, regained)
    if explained := _mistake_in_a_blank_step(follower):
        return followed(script, policy, hindsight=replace(follower.hindsight, explained=explained))
    return follower


def _allowing_for_rounding(
    script: Script, policy: FollowThrough, regained: Mapping[str, Judgement]
) -> Follower:
    known = Hindsight(regained=regained)
    plain = followed(script, policy, hindsight=known)
    others = [
        followed(script, policy, guess, replace(known, like=plain))
        for guess in _ways_of_rounding(plain, _up_to_last_doubt(plain))
    ]
    return followed(script, policy, hindsight=replace(known, others=others)) if others else plain


def _right_but_for_a_miscopy(follower: Follower, name: str) -> dict[str, Judgement]:
    """The later wrong steps that are wholly right once the one wrong cell of `name` is put right.

    A student may write 0.63 for 0.36, and go on from 0.36. Their rounding, or an earlier slip, can
    then lead too far from the key for its value to match, and the miscopy would be charged twice.
    """
    if name not in follower.carried_errors:
        return {}
    wrong = [each for each, judgement in follower.judgements.items() if judgement.wrong]
    miscopied, later = follower.judgements[name], wrong[wrong.index(name) + 1 :]
    at, *more = miscopied.wrong
    if more or not later or at not in miscopied.own:
        return {}

    def mended(value: object) -> Script:
        reading = Reading(miscopied.reading.cells | {at: value})
        return replace(follower.script, readings=follower.script.readings | {name: reading})

    step, meant = miscopied.asked.step, miscopied.own[at]
    if not _comes_close(follower, mended(meant), later[0]):
        return {}
    precision, values = step.precision(follower.decimals), [meant]
    if step.slack and isinstance(meant, float):
        # The last digit that the student meant depends on how they round.
        values = [precision.round(meant + off * precision.unit(meant)) for off in (1, -1, 0)]
    regained: dict[str, Judgement] = {}
    for value in values:
        again = _allowing_for_rounding(mended(value), follower.policy, follower.hindsight.regained)
        onwards = dropwhile(lambda each: each[0] != name, again.judgements.items())
        sound = takewhile(lambda each: not each[1].wrong, onwards)
        regained |= {each: judgement for each, judgement in sound if each in later}
    if name == wrong[0]:
        # With no error before it, the work is right, and does not merely follow.
        return {each: replace(judgement, matches_key=True) for each, judgement in regained.items()}
    return regained


def _comes_close(follower: Follower, mended: Script, name: str) -> bool:
    """A quick test of whether `mended` could explain a wrong step, which spares most replays."""
    known = Hindsight(like=follower, regained=follower.hindsight.regained)
    asked = followed(mended, follower.policy, Guess(until=name), known).asked.get(name)
    if asked is None:
        return False
    judgement = follower.judgements[name]
    written = {at: judgement.reading.cells[at] for at in judgement.wrong}

    def reach(cell: object) -> float:
        if not asked.step.slack:
            return 0
        return CLOSE * max(abs(cell), 1) if isinstance(cell, float) else inf

    return any(
        all(near(cell, cells.get(at), reach(cell)) for at, cell in written.items())
        for cells in asked.valid_cells
    )


def _up_to_last_doubt(plain: Follower) -> list[Step]:
    """The steps as far as the last wrong one that rounding might explain."""
    judgements = list(plain.judgements.values())
    rounded, last = False, -1
    for at, judgement in enumerate(judgements):
        rounded = rounded or bool(judgement.asked.step.slack)
        last = at if rounded and _is_in_doubt(judgement, plain.decimals) else last
    return [judgement.asked.step for judgement in judgements[: last + 1]]


def _is_in_doubt(judgement: Judgement, decimals: int) -> bool:
    """Whether unseen rounding might explain a wrong step.

    It cannot if every cell fits a known mistake whose value is far from the right one.
    """
    if not (judgement.wrong and judgement.mistaken):
        return bool(judgement.wrong)
    written, tolerance = judgement.reading.cells, judgement.asked.step.tolerance(decimals)
    fits = all(near(cell, judgement.mistaken.get(at), tolerance) for at, cell in written.items())
    far = judgement.asked.step.precision(decimals).tolerance(FAR)
    return not fits or all(near(written[at], judgement.own.get(at), far) for at in judgement.wrong)


def _ways_of_rounding(plain: Follower, steps: list[Step]) -> list[Guess]:
    """Each way in which the student may have rounded the values that they did not write.

    Only the last switch from rounded to exact values matters, so each guess has at most one.
    """
    if not steps:
        return []
    starts = [None, *(step.name for step in steps[:-1] if step.slack)]
    has_asides, has_gaps = plain.rounds_by[steps[-1].name]
    guesses = [
        Guess(asides, blanks, start, until=steps[-1].name)
        for mode in (ROUND_HALF_UP, ROUND_DOWN)
        for asides in ([None, mode] if has_asides else [None])
        for blanks in ([None, mode] if has_gaps else [None])
        for start in starts
    ]
    return list(dict.fromkeys(guesses))[1:]


def _mistake_in_a_blank_step(follower: Follower) -> dict[str, Mistake]:
    """The first wrong step after a gap, with the one mistake in the gap that would lead to it."""
    suspects: dict[Mistake, None] = {}
    for name, judgement in follower.judgements.items():
        if not judgement.reading.cells:
            suspects |= dict.fromkeys(judgement.asked.mistakes)
        elif judgement.wrong and suspects:
            found = _best_suspect(follower, name, list(suspects))
            return {name: found} if found and found != judgement.mistake else {}
    return {}


def _best_suspect(follower: Follower, name: str, suspects: list[Mistake]) -> Mistake | None:
    """Which of the `suspects`, made in a blank step, best explains the wrong step `name`.

    A fit to the last digit comes first, then a main mistake, then the closer fit. A tie between two
    mistakes gives None.
    """
    written = follower.judgements[name]
    precision = written.asked.step.precision(follower.decimals)
    numbers = [cell for cell in written.reading.cells.values() if isinstance(cell, float)]

    def fit(mistake: Mistake, cells: Cells) -> tuple[bool, bool, float]:
        gap = distance(cells, written.reading.cells)
        unit = precision.unit(max(map(abs, numbers), default=1))
        return gap > 0.51 * len(cells) * unit, not mistake.main, round(gap / unit, 7)

    fits = []
    if written.mistake and written.mistaken:
        fits.append((fit(written.mistake, written.mistaken), written.mistake))
    modes = [None, ROUND_HALF_UP, ROUND_DOWN] if follower.has_gaps else [None]
    for mode, suspect in product(modes, suspects):
        if any(rank[:2] == (False, False) for rank, _ in fits) and (mode or written.mistake):
            break
        guess = Guess(blanks=mode, mistake=suspect, until=name)
        misled = followed(follower.script, follower.policy, guess)
        judgement = misled.judge(misled.asked[name]) if name in misled.asked else None
        if judgement and judgement.right and not judgement.wrong:
            fits.append((fit(suspect, judgement.expected), suspect))
        elif judgement and judgement.mistake == suspect and judgement.mistaken:
            # The same mistake was made again in the step that is written.
            fits.append((fit(suspect, judgement.mistaken), suspect))
    best = [suspect for rank, suspect in fits if rank == min(each for each, _ in fits)]
    if written.mistake in best:
        return written.mistake
    return best[0] if len({suspect.name for suspect in best}) == 1 else None
