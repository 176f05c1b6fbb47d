"""Working through the review list with others, question by question, and with no name in sight."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from exercises.errors import InputError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import class_summary
from stepmark.exam.rubrics import filed_rubrics
from stepmark.exam.scripts import PENDING, Result, applying_overrides
from stepmark.exam.standing_decisions import Override, Ticks
from stepmark.review.dossier import Dossier, OvertakenError, read_dossier, set_mark
from stepmark.review.review_list import (
    OUTDATED,
    acceptances,
    doubts,
    fingerprint,
    open_doubts,
    unaccepted,
)
from stepmark.scan.trust.submissions import boxes_to_check
from stepmark.store import claims
from stepmark.store.claims import Claim
from stepmark.store.records import Attempt, Decision, Stamp
from templates.report.class_report import Doubt

# What the student reads, if a mark is changed and no reason is typed.
USUAL_REASON = "A person has read your answer."

Lack = Literal["script", "boxes", "pages"]


@dataclass(frozen=True)
class Task:
    """One mark for a person to decide. An empty `step` means the whole question.

    If it is not `is_open`, it was decided already, and the same person is looking at it again.
    """

    claim: Claim
    dossier: Dossier
    step: str
    doubt: Doubt
    is_open: bool

    @property
    def can_accept(self) -> bool:
        """An answer with no mark has none to accept."""
        if not self.doubt.step:
            return True
        steps = self.dossier.markers_own.marks[self.doubt.question].steps
        return steps[self.doubt.step].verdict != PENDING

    @cached_property
    def written_step(self) -> str:
        """The name of the step to be marked, if it is prose."""
        (question,) = (q for q in self.dossier.definition.questions if q.id == self.doubt.question)
        written = filed_rubrics(question.problem_on(self.dossier.sheet))
        steps = self.dossier.markers_own.marks[question.id].steps
        name = self.step or (next(iter(steps)) if len(steps) == 1 else "")
        return name if name in written else ""

    @property
    def override(self) -> Override | None:
        """The mark that a person has set here."""
        applying = applying_overrides(self.dossier.case, self.dossier.sheet)
        place = (self.doubt.question, self.step or None)
        return next((each for each in applying if (each.question, each.step) == place), None)

    @property
    def out_of(self) -> float:
        marks = self.dossier.markers_own.marks[self.doubt.question]
        return marks.steps[self.step].out_of if self.step else marks.out_of

    @property
    def comment(self) -> str:
        """What this person typed last time. Another's comment is hidden, as it may name the
        student.
        """
        if self.is_open:
            return ""
        reason = self.dossier.decided(self.doubt.question, self.step)[-1].reason
        return "" if reason == USUAL_REASON else reason


@dataclass(frozen=True)
class Backlog:
    """How many answers wait. `shared` counts those that any marker can take, by question.

    `elsewhere` counts those that first need a script, a scanned page or a check of scanned boxes.
    """

    shared: Counter[str]
    elsewhere: Counter[Lack]


def _is_shared(attempt: Attempt | None, question: str) -> bool:
    """With no script there is nothing to show, and a scanned box must be confirmed first."""
    return attempt is not None and not attempt.waiting.get(question)


def refresh_queue(session: ExamSession) -> Backlog:
    """Fills the queue from the whole class. A later decision reads only one student's records."""
    shared, elsewhere = set[tuple[str, str]](), Counter[Lack]()
    asked = {(code, box.question) for code, own in boxes_to_check(session).items() for box in own}
    for case, attempt, own in open_doubts(class_summary(session), session.store.decisions()):
        for question in {doubt.question for doubt in own}:
            if _is_shared(attempt, question):
                shared.add((case.student.id, question))
            elif attempt is None:
                elsewhere["script"] += 1
            else:
                elsewhere["boxes" if (attempt.sheet, question) in asked else "pages"] += 1
    claims.fill_queue(session.store, shared)
    return Backlog(Counter(question for _, question in shared), elsewhere)


def _by_step(found: list[Doubt], result: Result, question: str) -> dict[str, Doubt]:
    return {
        doubt.step if len(result.marks[question].steps) > 1 else "": doubt
        for doubt in found
        if doubt.question == question
    }


def _open_steps(dossier: Dossier, question: str) -> dict[str, Doubt]:
    if not _is_shared(dossier.attempt, question):
        return {}
    found = unaccepted(dossier.case, dossier.result, acceptances(dossier.decisions))
    return _by_step(found, dossier.markers_own, question)


def next_task(
    session: ExamSession, question: str, who: str, after: str, now: float, skipped: str = ""
) -> Task | None:
    exam = session.exam()
    while claim := claims.claim_next(session.store, question, who, after, now, skipped):
        if exam.having_ids([claim.student]):
            dossier = read_dossier(session, exam, claim.student, question)
            for step, doubt in _open_steps(dossier, question).items():
                return Task(claim, dossier, step, doubt, is_open=True)
        claims.close_claim(session.store, claim.handle)
    return None


def task_at(claim: Claim, dossier: Dossier, step: str, who: str, now: float) -> Task:
    """One that is still open, or one that `who` was the last to decide."""
    question = claim.question
    if doubt := _open_steps(dossier, question).get(step):
        if (holder := claim.held_by(now)) not in ("", who):
            raise OvertakenError(f"This answer has passed to {holder}. Nothing was recorded.")
        return Task(claim, dossier, step, doubt, is_open=True)
    decided, own = dossier.decided(question, step), dossier.markers_own
    if decided and (other := decided[-1].stamp.who) != who:
        raise OvertakenError(f"This was last decided by {other}, so you cannot change it here.")
    is_own = decided and (decided[-1].details["step"] or "") == step
    if not (is_own and _is_shared(dossier.attempt, question) and question in own.marks):
        raise OvertakenError("This answer is no longer on the review list.")
    if doubt := _by_step(list(doubts(own)), own, question).get(step):
        return Task(claim, dossier, step, doubt, is_open=False)
    if step or not dossier.result.script:
        raise OvertakenError("This answer is no longer on the review list.")
    score = next(each.score for each in dossier.result.script.questions if each.id == question)
    whole = Doubt(claim.student, "", question, "", score, "", OUTDATED, "")
    return Task(claim, dossier, step, whole, is_open=False)


def decide(
    session: ExamSession,
    task: Task,
    score: str | None,
    reason: str,
    stamp: Stamp,
    ticks: Ticks | None = None,
) -> None:
    """Sets the mark or, with no `score`, accepts it. The student is not told of an acceptance."""
    question, dossier, reason = task.doubt.question, task.dossier, reason.strip()
    if score is not None and (reason or ticks or not _is_same_mark(task, score)):
        reason = reason or (USUAL_REASON if task.can_accept and not ticks else "")
        set_mark(session, dossier, question, task.step, score, reason, stamp, ticks)
        return
    if not task.can_accept:
        raise InputError("This answer has no mark yet, so there is none to accept.")
    standing = {(each.question, each.step or "") for each in dossier.case.overrides}
    if task.doubt.step and not task.is_open and (question, task.step) in standing:
        set_mark(session, dossier, question, task.step, None, "", stamp)
    details = {"question": question, "step": task.step or None, "mark": task.doubt.score}
    details["doubt"] = fingerprint(task.doubt, dossier.attempt)
    session.store.decide([Decision("accept", task.claim.student, details, "", stamp)])


def _is_same_mark(task: Task, score: str) -> bool:
    return task.can_accept and score.strip().replace(",", ".") == task.doubt.score
