"""Which marks the LMS's gradebook should hold."""

from collections.abc import Mapping
from datetime import datetime

from stepmark.course.built_course import CourseSession
from stepmark.course.gradebook import Gradebook, term_marks
from stepmark.lms.headers import id_key
from stepmark.store.lti import accounts_in
from stepmark.store.lti_outbox import Cell, Mark, deliveries, want


def queue_marks(
    session: CourseSession, scope: str, columns: Mapping[str, str], now: datetime
) -> None:
    """`columns` maps a column's address to its assignment. A withdrawn mark empties its cell."""
    final = _final_marks(term_marks(session, now))
    accounts = accounts_in(session.store, scope)
    written = {each.cell: each for each in deliveries(session.store)}
    marks = {}
    for line_item, name in columns.items():
        for account in accounts.values():
            cell, student = Cell(line_item, account.user_id), account.student or ""
            # The LMS keeps its marks for an assignment or a student that has left the course.
            if name not in session.assignments or (
                student and not session.course.find_student(student)
            ):
                if cell in written and written[cell].is_sent:
                    marks[cell] = written[cell].mark
            elif mark := final.get((name, id_key(student))):
                marks[cell] = mark
            elif cell in written:
                marks[cell] = Mark(name)
    want(session.store, marks)


def _final_marks(book: Gradebook) -> dict[tuple[str, str], Mark]:
    """By assignment and student: each released mark, and 0 for missed work.

    The zeros of an assignment wait until some of its marks are released. Until then the
    instructor may still be taking in files or excusing students.
    """
    released = {
        name: {id_key(tally.student) for tally in marks.tallies if tally.is_released}
        for name, marks in book.assignments.items()
    }
    final = {}
    for standing in book.standings:
        student = standing.student.id
        for name, score in standing.scores.items():
            is_final = id_key(student) in released[name] or score.state == "missed"
            if released[name] and is_final and score.share is not None:
                final[name, id_key(student)] = Mark(name, score.points, score.out_of, student)
    return final
