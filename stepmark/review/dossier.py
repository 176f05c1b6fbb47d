"""One student's records as a person saw them, so that nobody decides on what has since changed."""

from dataclasses import dataclass, replace
from functools import cached_property

from exercises.errors import InputError
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.changes import MARKING_SETTINGS
from stepmark.exam.class_marks import read_cases
from stepmark.exam.definition import Definition
from stepmark.exam.scripts import Case, Result, counting, mark_case, sheet_marked
from stepmark.exam.sheet_draws import digest
from stepmark.exam.standing_decisions import Ticks
from stepmark.review.overrides import Request, override
from stepmark.store.records import Attempt, Decision, Sheet, Stamp


class OvertakenError(InputError):
    """Its message names no student, since assistants read it."""


@dataclass(frozen=True)
class Dossier:
    """One student's records. In its methods, an empty `step` means the whole question."""

    definition: Definition
    case: Case
    decisions: list[Decision]

    @cached_property
    def result(self) -> Result:
        """From the records as they are now, whatever has been released."""
        return mark_case(self.definition, self.case)

    @cached_property
    def markers_own(self) -> Result:
        """The automatic marks alone, without any override or the reason typed for it."""
        if not self.case.overrides:
            return self.result
        return mark_case(self.definition, replace(self.case, overrides=()))

    @property
    def attempt(self) -> Attempt | None:
        return counting(self.case, self.result)

    @property
    def sheet(self) -> Sheet:
        sheet = sheet_marked(self.case, self.result)
        assert sheet
        return sheet

    def decided(self, question: str, step: str = "") -> list[Decision]:
        """The decisions that bear on this mark, oldest first."""
        return [
            each
            for each in self.decisions
            if each.action in ("override", "accept") and each.details["question"] == question
            if not step or each.details["step"] in (None, step)
        ]

    def version(self, question: str, step: str = "") -> str:
        """A page sends it back with a decision, to show that nothing has changed meanwhile."""
        definition = self.definition
        answers = digest(
            [each.model_dump(mode="json") for each in definition.counted if each.id == question],
            [getattr(definition, name) for name in MARKING_SETTINGS],
            (self.case.sheet and self.case.sheet.code, self.case.attendance == "excused"),
            self.case.choice,
            [
                (each.sheet, each.answers.get(question), each.waiting.get(question))
                for each, _ in self.case.handed_in
            ],
        )
        return f"{answers[:16]}-{len(self.decided(question, step))}"

    def require_version(self, seen: str, question: str, step: str, who: str) -> None:
        answers, count = self.version(question, step).split("-")
        if not seen.endswith(f"-{count}") and (decided := self.decided(question, step)):
            other = decided[-1].stamp.who
            raise OvertakenError(
                "You had already decided this, and that decision stands."
                if other == who
                else f"This was decided meanwhile by {other}. Your decision was not recorded."
            )
        if seen != f"{answers}-{count}":
            raise OvertakenError(
                "The answer, or how it is marked, has changed since you saw it. "
                "Your decision was not recorded."
            )


def read_dossier(session: ExamSession, exam: BuiltExam, student: str, only: str = "") -> Dossier:
    """With `only`, no other question is marked, unless it may decide which submission counts."""
    # Decisions come first: one that lands in between then makes the version too old, not too new.
    decisions = [each for each in session.store.decisions([student]) if each.student == student]
    (case,) = read_cases(session, exam, [student])
    definition = exam.definition
    if only and len(case.handed_in) < 2:
        # The others keep their places, which give this one its number.
        questions = tuple(
            each if each.id == only else each.model_copy(update={"dropped": True})
            for each in definition.questions
        )
        definition = definition.model_copy(update={"questions": questions})
    return Dossier(definition, case, decisions)


def set_mark(
    session: ExamSession,
    dossier: Dossier,
    question: str,
    step: str,
    score: str | None,
    reason: str,
    stamp: Stamp,
    ticks: Ticks | None = None,
) -> None:
    """As `stepmark override` does. No `score` clears the override."""
    student, item = dossier.case.student.id, f"{question}.{step}"
    request = Request(student, item, score, reason, was_shown_comment=True, ticks=ticks)
    if refused := override(session, [request], stamp).refused:
        raise InputError(refused[0])
