"""`rename` for a course: one id changes in the roster and in every assignment."""

from exercises.errors import InputError, quoted
from stepmark.course.built_course import CourseSession, same_student
from stepmark.exam import class_list
from stepmark.lms.headers import id_key
from stepmark.store import renames
from stepmark.store.records import Stamp


def rename(session: CourseSession, typed: str, new: str, stamp: Stamp) -> str:
    """The course's own store changes last, so a run that was stopped can be repeated."""
    student, new = session.course.student(typed), new.strip()
    if any(s != student and id_key(s.id) == id_key(new) for s in session.store.everyone()):
        raise InputError(f"Another student of this course has, or had, the id {quoted(new)}.")
    for assignment in session.assignments.values():
        if same_student(assignment.exam(), student):
            class_list.rename(assignment, student.id, new, stamp)
    if new != student.id:
        renames.rename(session.store, student.id, new, "", stamp)
    return f"Student {student.id} now has the id {new}, with the same sheets, work and link."
