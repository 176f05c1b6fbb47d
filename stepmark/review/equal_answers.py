"""Short written answers that say the same thing, and so can be marked together."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from stepmark.exam.built_exam import ExamSession
from stepmark.review.dossier import OvertakenError, read_dossier
from stepmark.review.review_queue import Task, task_at
from stepmark.store import claims
from stepmark.store.records import Attempt

LONGEST_SHORT_ANSWER = 200
MOST_TOGETHER = 50


def _gist(attempt: Attempt | None, question: str, step: str) -> str | None:
    """The answer without capitals, extra spaces or a final full stop. None if long or scanned."""
    if attempt is None or attempt.is_scanned:
        return None
    answer = attempt.answers.get(question, {}).get(step)
    text = "" if answer is None else str(answer)
    if len(text) > LONGEST_SHORT_ANSWER:
        return None
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).removesuffix(".")


def _gist_of(task: Task) -> str | None:
    step = task.written_step
    return _gist(task.dossier.attempt, task.claim.question, step) if step else None


def _mark_of(task: Task) -> object:
    mark = task.override
    return mark and (mark.ticks, None if mark.is_by_rubric else mark.score)


def are_equal(one: Task, other: Task) -> bool:
    """Whether two answers have the same words, to the same problem.

    "Yes" may be right for one draw and wrong for another. Also, either both wait for a mark or both
    have the same mark and comment, so that a group can be corrected as a whole.
    """
    question = one.claim.question
    first, second = (
        (
            _gist_of(task),
            task.dossier.sheet.problems.get(question),
            (task.is_open, _mark_of(task), task.comment),
        )
        for task in (one, other)
    )
    return first[0] is not None and first == second and one.claim.handle != other.claim.handle


def equal_tasks(session: ExamSession, task: Task, who: str, now: float) -> Iterator[Task]:
    """The others that `who` may decide just now."""
    if (gist := _gist_of(task)) is None:
        return
    exam, question = session.exam(), task.claim.question
    issued = task.dossier.sheet.problems.get(question)
    queue = [
        each
        for each in claims.claims_on(session.store, question)
        if each.student != task.claim.student and (each.is_open or not task.is_open)
    ]
    attempts = session.store.attempts([each.student for each in queue])
    for claim in queue:
        # Only those that may be equal are marked, which is what takes time.
        if exam.having_ids([claim.student]) and any(
            _gist(each, question, task.written_step) == gist
            and exam.by_code[each.sheet].problems.get(question) == issued
            for each in attempts.get(claim.student, ())
        ):
            dossier = read_dossier(session, exam, claim.student, question)
            with suppress(OvertakenError):
                if are_equal(task, other := task_at(claim, dossier, task.step, who, now)):
                    yield other
