"""Replying to an appeal, with or without a new mark."""

from dataclasses import dataclass

from exercises.engine.rounding import printed
from exercises.errors import InputError
from grader.marking.marks import Marks, StepMarks
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.scripts import applying_overrides
from stepmark.exam.standing_decisions import answers_digest
from stepmark.review.appeals import Appeal
from stepmark.review.dossier import Dossier, read_dossier, set_mark
from stepmark.review.overrides import checked_reason
from stepmark.store.records import Decision, Stamp

# Stands beside a changed mark in the feedback. The reply itself is on the student's page.
CHANGED_ON_APPEAL = "This was looked at again on appeal."


@dataclass(frozen=True)
class Hearing:
    """An appeal beside its student's records as they are now."""

    appeal: Appeal
    dossier: Dossier

    @property
    def can_change_mark(self) -> bool:
        """Not if they have since been excused, or marked on another sheet."""
        marks = self.dossier.result.marks.get(self.appeal.question)
        if not marks or self.appeal.step not in marks.steps:
            return False
        return self.dossier.sheet.code == self.appeal.sheet

    @property
    def has_other_answer(self) -> bool:
        attempt = self.dossier.attempt
        now = answers_digest(attempt, self.appeal.question) if attempt else ""
        return now != self.appeal.answers

    @property
    def step(self) -> str:
        """The step whose mark a reply would set. Empty if the whole question's mark was set."""
        question = self.appeal.question
        overrides = applying_overrides(self.dossier.case, self.dossier.sheet)
        is_set_whole = any((each.question, each.step) == (question, None) for each in overrides)
        return "" if is_set_whole else self.appeal.step

    @property
    def marks(self) -> Marks | StepMarks:
        marks = self.dossier.result.marks[self.appeal.question]
        return marks.steps[self.step] if self.step else marks

    @property
    def mark(self) -> str:
        return f"{printed(self.marks.score)} of {printed(self.marks.out_of)}"


def hearing_of(session: ExamSession, appeal: Appeal) -> Hearing:
    return Hearing(appeal, read_dossier(session, session.exam(), appeal.student, appeal.question))


def reply(session: ExamSession, hearing: Hearing, score: str, typed: str, stamp: Stamp) -> bool:
    """Gives whether the mark changed. An empty `score` leaves it."""
    appeal, mark = hearing.appeal, None
    if not (text := checked_reason(typed)):
        raise InputError("An appeal needs a reply, which the student sees.")
    if score.strip() and not hearing.can_change_mark:
        raise InputError("This answer no longer counts, so its mark cannot be changed.")
    if score.strip() and score.strip().replace(",", ".") != printed(hearing.marks.score):
        place = (appeal.question, hearing.step)
        set_mark(session, hearing.dossier, *place, score, CHANGED_ON_APPEAL, stamp)
        mark = hearing_of(session, appeal).mark
    details = {
        "handle": appeal.handle,
        "question": appeal.question,
        "step": appeal.step,
        "seen": hearing.dossier.version(appeal.question),
        "mark": mark,
        "is_of_whole_question": bool(mark and not hearing.step),
    }
    session.store.decide([Decision("reply", appeal.student, details, text, stamp)])
    return mark is not None
