"""A built course, read from its store.

That store has an exam's tables, so links, renaming and merging work on it unchanged. Its `exam` row
holds the course file, its students are the roster, and it has no sheets.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from exercises.errors import InputError, quoted
from stepmark.course.course_file import CourseDefinition, describes_a_course
from stepmark.course.folder import CourseFolder
from stepmark.exam.built_exam import BuiltExam, ExamSession, at_work_in
from stepmark.exam.workers import Workers
from stepmark.lms.headers import id_key
from stepmark.store.connection import open_store
from stepmark.store.records import Student
from stepmark.store.store import Store


@dataclass(frozen=True)
class BuiltCourse:
    """`students` are those on the latest roster, in its order."""

    code: str
    definition: CourseDefinition
    students: list[Student]

    @cached_property
    def _by_id(self) -> dict[str, Student]:
        return {id_key(student.id): student for student in self.students}

    def find_student(self, typed: str) -> Student | None:
        return self._by_id.get(id_key(typed))

    def student(self, typed: str) -> Student:
        if student := self.find_student(typed):
            return student
        raise InputError(f"No student of this course has the id {quoted(typed)}.")


def same_student(exam: BuiltExam, student: Student) -> Student | None:
    """The assignment's record of this student. The ids must match, so 7 does not find 007."""
    found = exam.find_student(student.id)
    return found if found and id_key(found.id) == id_key(student.id) else None


def holds_a_course(store: Store) -> bool:
    record = store.exam()
    return record is not None and describes_a_course(record.definition)


def read_course(store: Store) -> BuiltCourse:
    if (record := store.exam()) is None:
        raise InputError("The course's build did not finish. Run `stepmark build` again.")
    left = store.removed()
    students = [student for student in store.everyone() if student.id not in left]
    return BuiltCourse(record.code, CourseDefinition.model_validate(record.definition), students)


@dataclass
class CourseReader:
    store: Store
    _read: tuple[str, BuiltCourse] | None = None
    _reading: threading.Lock = field(default_factory=threading.Lock)

    def course(self) -> BuiltCourse:
        """Read again only after a build has changed it."""
        with self.store.reading():
            edition = self.store.edition()
            with self._reading:
                if not self._read or self._read[0] != edition:
                    self._read = edition, read_course(self.store)
                return self._read[1]


@dataclass(frozen=True)
class CourseSession:
    """An open course. `assignments` are by name, in the course file's order."""

    folder: CourseFolder
    store: Store
    course: BuiltCourse
    assignments: dict[str, ExamSession]


@contextmanager
def at_work_in_course(root: Path, workers: Workers | None = None) -> Iterator[CourseSession]:
    """Holds the lock of the course, and of each assignment."""
    folder = CourseFolder(root)
    folder.require_built()
    with folder.locked(), open_store(folder.store) as store, ExitStack() as stack:
        course = read_course(store)
        sessions = {
            name: stack.enter_context(at_work_in(root / name, workers))
            for name in course.definition.names
        }
        yield CourseSession(folder, store, course, sessions)
