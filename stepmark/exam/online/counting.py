"""What a student is told when their latest receipt is not for the submission that counts."""

from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import read_cases
from stepmark.exam.online.seats import Seat
from stepmark.exam.scripts import contest_of
from stepmark.store.drafts import sources_of


def counts_instead(session: ExamSession, seat: Seat) -> str:
    """The submission that counts, in words, such as "your paper".

    Empty if the receipt is for that one, or if naming it would give away which earned most.
    """
    definition = seat.exam.definition
    if not seat.receipt or len(sources_of(session.store, seat.student.id)) < 2:
        return ""
    if definition.submission == "best" and not seat.is_on_paper:
        return ""
    [case] = read_cases(session, seat.exam, [seat.student.id])
    counted = contest_of(definition, case).counted
    if counted is None or counted.attempt.source.endswith(seat.receipt.code):
        return ""
    attempt = counted.attempt
    if attempt.is_scanned:
        return "your paper"
    when = seat.rules.in_words(attempt.modified)
    if attempt.is_late:
        return f"the version with the changes that arrived on {when}"
    if attempt.is_online:
        return f"your submission of {when}, with receipt {attempt.source.split()[-1]}"
    return "the file that you handed in"
