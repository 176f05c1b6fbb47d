"""What one student's course page lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from stepmark.course.built_course import CourseSession, same_student
from stepmark.course.late_days import settle
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import class_summary
from stepmark.exam.lateness import Lateness
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.online.seats import Seat, seat_of
from stepmark.exam.standing_decisions import standing_attendance
from stepmark.store.drafts import sources_of
from stepmark.store.records import Student


class Total(NamedTuple):
    """A total in words, as at the top of the student's feedback."""

    score: str
    out_of: str
    late: str


@dataclass(frozen=True)
class Entry:
    """One assignment on the page. It has a `total` only if the student may see their marks."""

    name: str
    seat: Seat
    has_handed_in: bool
    total: Total | None = None
    late: Lateness | None = None
    is_excused: bool = False

    @property
    def group(self) -> Literal["open", "marked", "closed"]:
        if self.is_excused:
            return "closed"
        if not self.seat.is_over:
            return "open"
        return "marked" if self.total else "closed"


def agenda(session: CourseSession, student: Student, now: datetime) -> list[Entry]:
    """In the course file's order. What has not opened for this student is left out."""

    def entries() -> list[Entry]:
        found = (_entry(name, each, student, now) for name, each in session.assignments.items())
        return [entry for entry in found if entry]

    first = entries()
    # Late work that is not yet released may have taken free days since they were last shared out.
    may_move_days = any(e.late and e.late.seconds and not e.seat.is_released for e in first)
    return entries() if may_move_days and settle(session, [student.id]) else first


def days_left(budget: int, entries: Sequence[Entry]) -> int:
    return max(0, budget - sum(entry.late.free_days for entry in entries if entry.late))


def _entry(name: str, session: ExamSession, enrolled: Student, now: datetime) -> Entry | None:
    with session.store.reading():
        exam = session.exam()
        student = same_student(exam, enrolled)
        if not (student and exam.sheets_of(student)):
            return None
        seat = seat_of(session.store, exam, student, now.timestamp())
        if seat.work.is_unsent and hand_in_expired(session.store, exam, now, student.id):
            seat = seat_of(session.store, exam, student, now.timestamp())
        if seat.is_unopened:
            return None
        return _released(name, seat) if seat.is_released else _unreleased(name, session, seat)


def _released(name: str, seat: Seat) -> Entry:
    """The seat already holds the released marks, so this needs no query."""
    script, late = seat.frozen["script"], seat.frozen.get("late")
    total = Total(script["score"], script["out_of"], script.get("late", ""))
    return Entry(name, seat, True, total, late and Lateness(**late))


def _unreleased(name: str, session: ExamSession, seat: Seat) -> Entry:
    has_handed_in = bool(seat.receipt or sources_of(session.store, seat.student.id))
    student = seat.student.id
    if standing_attendance(session.store.decisions([student])).get(student) == "excused":
        return Entry(name, seat, has_handed_in, is_excused=True)
    is_shown = seat.feedback != "none"
    may_be_late = has_handed_in and seat.due and seat.now > seat.due
    if not (is_shown or may_be_late):
        return Entry(name, seat, has_handed_in)
    [result] = class_summary(session, [student]).results
    script = result.script if is_shown else None
    total = Total(script.score, script.out_of, script.late) if script else None
    return Entry(name, seat, has_handed_in, total, result.late)
