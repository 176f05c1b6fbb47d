"""Looking through a marked class for working that fits a classmate's variant."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from grader.copying import Fingerprint, Likeness, likenesses
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.definition import Definition
from stepmark.exam.marks_cache import Part, Parts, packed_parts
from stepmark.exam.scripts import Case, counting, sheet_marked
from stepmark.exam.tallies import Tally
from stepmark.store.records import Sheet

# A student's answers, and the sheet that they are answers to.
Work = tuple[Mapping[str, Mapping[str, Any]], Sheet | None]


# It is mostly hashes, which hardly shrink, and every command that marks reads all of them.
_FINGERPRINT = Part[Fingerprint]("fingerprint", Fingerprint, compression=0)


def check_copying(session: ExamSession, marks: ClassMarks) -> list[Likeness]:
    if not any(tally.submission for tally in marks.tallies):
        return []
    pairs = zip(marks.cases, marks.tallies, strict=True)
    work = {case.student.id: _work_of(case, tally) for case, tally in pairs}
    definition, tasks = marks.exam.definition, list(work.items())
    (packed,) = packed_parts(session, definition, [_FINGERPRINT], tasks, _fingerprint, "Comparing")
    return likenesses(dict(zip(work, map(_FINGERPRINT.unpacked, packed), strict=True)))


def _work_of(case: Case, tally: Tally) -> Work:
    attempt = counting(case, tally)
    return attempt.answers if attempt else {}, sheet_marked(case, tally)


def _fingerprint(definition: Definition, work: Work) -> Parts:
    """Own givens are the same for everyone, so they can tell nothing."""
    answers, sheet = work
    fingerprint = Fingerprint()
    for question in definition.questions_on(sheet) if sheet else ():
        if sheet and question.givens is None:
            # A question that the marker fails on is already pending, and no reason to stop.
            with suppress(Exception):
                fingerprint.add(
                    question.id, question.problem_on(sheet), answers.get(question.id, {})
                )
    return {_FINGERPRINT: fingerprint}
