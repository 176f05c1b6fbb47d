"""Misreadings that pass as right, and still cost marks in a later step or under another policy."""

from collections.abc import Iterator
from typing import Any

from exercises.engine.problem import key_steps
from exercises.engine.step import near
from stepmark.scan.trust.evidence import Evidence


def accidents(evidence: Evidence, name: str) -> Iterator[tuple[Any, Any]]:
    """Each cell of the step that may be such a misreading, with what was more likely written."""
    yield from _out_of_turn(evidence, name)
    yield from _hiding_a_misconception(evidence, name)
    lost = {
        each: wrong for each in evidence.after(name) if (wrong := evidence.judgements[each].wrong)
    }
    for key, likelier in _out_of_keeping(evidence, name) if lost else ():
        later = evidence.replayed(name, {key: likelier}).judgements
        if any(each in later and later[each].right.intersection(lost[each]) for each in lost):
            yield key, likelier


def _out_of_keeping(evidence: Evidence, name: str) -> Iterator[tuple[Any, Any]]:
    """Cells that pass as right, but are not quite what the student's own working would give.

    Say that their working gives 0.36 and we read 0.35, which is within the tolerance. If their
    total was worked from 0.36, it may now be marked wrong.
    """
    judgement, tolerance = evidence.judgements[name], evidence.tolerance(name)
    written, versions = judgement.reading.cells, [judgement.own]
    for cells in evidence.misconceptions(name) if judgement.wrong else ():
        if all(near(written[key], cells.get(key), tolerance) for key in judgement.wrong):
            versions.append(cells)
    for cells in versions:
        for key in filter(judgement.right.__contains__, cells):
            if not near(written[key], cells[key], tolerance / 2):
                yield key, cells[key]


def _out_of_turn(evidence: Evidence, name: str) -> Iterator[tuple[Any, Any]]:
    """The odd cells out, where some cells match the key and others match the student's own slip.

    If four cells follow from an earlier slip and one equals the key, that one may be misread. If
    the two groups are the same size, both are suspect.
    """
    judgement, keyed = evidence.judgements[name], key_steps(evidence.problem).get(name)
    if keyed is None or judgement.matches_key:
        return
    written, tolerance = judgement.reading.cells, evidence.tolerance(name)
    right = [key for key in keyed.cells if key in judgement.right]
    by_key = [key for key in right if near(written[key], keyed.cells[key], tolerance)]
    by_key_alone = [k for k in by_key if not near(written[k], judgement.own.get(k), 2 * tolerance)]
    followed = [key for key in right if key not in by_key]
    if len(followed) <= len(by_key_alone):
        yield from ((key, keyed.cells[key]) for key in followed)
    if len(by_key_alone) <= len(followed):
        yield from ((key, judgement.own.get(key)) for key in by_key_alone)


def _hiding_a_misconception(evidence: Evidence, name: str) -> Iterator[tuple[Any, Any]]:
    """The only cell that differs from what a known misconception would give.

    If that cell was misread, the misconception goes unnamed, and the later steps lose their
    follow-through.
    """
    judgement, tolerance = evidence.judgements[name], evidence.tolerance(name)
    written, wrong = judgement.reading.cells, judgement.wrong
    if judgement.mistake or len(wrong) <= max(len(judgement.right), 1) or not evidence.after(name):
        return
    for cells in evidence.misconceptions(name):
        misses = [key for key in written if not near(written[key], cells.get(key), tolerance)]
        if len(misses) == 1 and misses[0] in cells:
            yield misses[0], cells[misses[0]]
