"""The whole class's marks: worked out from the records or, once released, as they were frozen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from pydantic import TypeAdapter

from stepmark.exam.issuing import digest
from stepmark.exam.opened import BuiltExam, Office
from stepmark.exam.scripts import Case, Result, mark_case
from stepmark.exam.standing import standing_attendance, standing_overrides
from stepmark.store.records import Attempt


@dataclass(frozen=True)
class ClassMarks:
    """`cases` and `results` run side by side, in roster order."""

    exam: BuiltExam
    cases: list[Case]
    results: list[Result]
    unmatched: list[Attempt]

    @property
    def overtaken(self) -> list[str]:
        """The students whose released marks lack a later submission or decision."""
        pairs = zip(self.cases, self.results, strict=True)
        return [c.student.id for c, r in pairs if r.is_released and r.basis != _basis(c)]


def _basis(case: Case) -> str:
    return digest(
        [(attempt.number, attempt.sheet) for attempt, _ in case.handed_in],
        [(o.question, o.step, o.score, o.submission, o.reason) for o in case.overrides],
        case.attendance == "excused",
        *(attempt.rereading for attempt, _ in case.handed_in if attempt.rereading),
    )


@cache
def _stored_form() -> TypeAdapter[Result]:
    return TypeAdapter(Result)


def frozen(results: Sequence[Result]) -> dict[str, bytes]:
    return {result.student.id: _stored_form().dump_json(result) for result in results}


def read_cases(office: Office, exam: BuiltExam, only: Collection[str] | None = None) -> list[Case]:
    attempts, decisions = office.store.attempts(), office.store.decisions()
    overrides, attendance = standing_overrides(decisions), standing_attendance(decisions)
    return [
        Case(
            student,
            next(reversed(exam.sheets_of(student)), None),
            [(each, exam.by_code[each.sheet]) for each in attempts.get(student.id, ())],
            overrides.get(student.id, ()),
            attendance.get(student.id),
        )
        for student in exam.students
        if only is None or student.id in only
    ]


def marked_afresh(office: Office, exam: BuiltExam, cases: Sequence[Case]) -> list[Result]:
    results = office.workers.map(partial(mark_case, exam.definition), cases, "Marking")
    return [replace(each, basis=_basis(case)) for each, case in zip(results, cases, strict=True)]


def class_marks(office: Office, only: Collection[str] | None = None) -> ClassMarks:
    """With `only`, just the students who have those ids."""
    exam, stored = office.exam(), office.store.released()
    cases = read_cases(office, exam, only)
    thawed = (_thawed(stored[case.student.id], case) for case in cases if case.student.id in stored)
    # A regrade may have left a student pending or excused, and so with no mark to keep frozen.
    released = {result.student.id: result for result in thawed if result.status == "marked"}
    fresh = iter(marked_afresh(office, exam, [c for c in cases if c.student.id not in released]))
    results = [released.get(case.student.id) or next(fresh) for case in cases]
    return ClassMarks(exam, cases, results, office.store.unmatched())


def _thawed(stored: bytes, case: Case) -> Result:
    """A corrected name shows even on released marks."""
    result = _stored_form().validate_json(stored)
    script = result.script and replace(result.script, name=case.student.name)
    return replace(result, student=case.student, script=script, is_released=True)
