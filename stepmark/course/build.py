"""`build` for a course: each assignment in turn, and then the course's own record."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from exercises.errors import InputError
from stepmark.course.built_course import read_course
from stepmark.course.course_file import CourseDefinition, read_course_file
from stepmark.course.folder import CourseFolder
from stepmark.course.late_days import note_budget
from stepmark.exam.build import BuildReport, NotPrintedError, build
from stepmark.exam.class_list import take_back
from stepmark.exam.definition import Definition
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.folder import ExamFolder
from stepmark.exam.roster_changes import match_roster
from stepmark.exam.sittings import Wishes
from stepmark.exam.workers import Workers
from stepmark.name_list import listed
from stepmark.store.connection import open_store
from stepmark.store.records import Decision, ExamRecord, Stamp, Student
from stepmark.store.store import Store

# Each assignment's exam and seed, by its name.
Exams = Mapping[str, tuple[Definition, str]]


@dataclass(frozen=True)
class CourseBuild:
    assignments: dict[str, BuildReport]
    warnings: list[str]


def build_course(
    course_file: Path,
    students: Sequence[Student],
    folder: CourseFolder,
    wishes: Wishes,
    workers: Workers,
) -> CourseBuild:
    """The course's store is written last, so a running server never sees a half-built exam."""
    definition = read_course_file(course_file)
    files = {each.name: course_file.parent / each.exam for each in definition.assignments}
    exams = {name: read_exam_file(file) for name, file in files.items()}
    if ExamFolder(folder.root).store.exists():
        raise InputError(
            f"{folder.root} is an exam's folder. For it to join the course, move it into a new "
            "folder, under its assignment's name, and give that new folder as --out."
        )
    reports: dict[str, BuildReport] = {}
    with folder.locked(), open_store(folder.store) as store:
        enrolled, others = match_roster(students, store.everyone(), folder.root)
        for name, file in files.items():
            try:
                reports[name] = build(file, enrolled, folder.assignment(name), wishes, workers)
            except InputError as error:
                if not reports:
                    raise type(error)(f"{name}: {error}") from None
                raise NotPrintedError(
                    f"{name}: {error} Built before that: {listed(list(reports))}. The course keeps "
                    "its old assignments and roster until you build again."
                ) from None
        warnings = [
            *_change_warnings(store, definition, enrolled),
            *_setup_warnings(definition, exams),
        ]
        for name in files:
            with open_store(folder.assignment(name).store) as own:
                note_budget(own, definition.late_days)
        _record(store, definition, enrolled, others)
    return CourseBuild(reports, warnings)


def _record(
    store: Store, definition: CourseDefinition, enrolled: list[Student], others: list[Student]
) -> None:
    stored, stamp = store.exam(), Stamp.now()
    code = stored.code if stored else secrets.token_hex(4)
    record = ExamRecord(code, "", definition.model_dump(mode="json", by_alias=True))
    with store.writing():
        take_back(store, enrolled, stamp)
        gone = store.removed()
        leaving = [Decision("remove", s.id, {}, "", stamp) for s in others if s.id not in gone]
        store.issue(record, [*enrolled, *others], [], leaving)


def _change_warnings(
    store: Store, new: CourseDefinition, enrolled: Sequence[Student]
) -> Iterator[str]:
    if store.exam() is None:
        return
    old = read_course(store)
    before, after = ([student.id for student in each] for each in (old.students, enrolled))
    if left := sorted(set(before) - set(after)):
        yield (
            f"No longer on the roster: {listed(left)}. Their course links stop working, and they "
            "leave the term's gradebook. Their work is kept, should they come back."
        )
    if joined := sorted(set(after) - set(before)):
        yield (
            f"New to the course: {listed(joined)}. Work that has already closed counts as 0 for "
            "them, unless you excuse it with `stepmark attendance`."
        )
    if gone := [name for name in old.definition.names if name not in new.names]:
        yield f"No longer in the course: {listed(gone)}. Nothing is deleted."


def _setup_warnings(course: CourseDefinition, exams: Exams) -> Iterator[str]:
    for one, other in combinations(exams, 2):
        if exams[one][1] == exams[other][1]:
            yield (
                f"{one} and {other} have the same seed, so questions that are alike get the same "
                "problems, and one's key gives away the other's. Give each its own seed."
            )
    for name, (exam, _) in exams.items():
        if exam.links_open_the_exam and not (exam.online and exam.online.opens):
            yield f"{name} has no `opens` under [online], so students can see it at once."
    used = {assignment.category for assignment in course.assignments}
    for name in (name for name in course.categories if name not in used):
        yield f"The category {name} has no assignment yet, so the others share its weight."
