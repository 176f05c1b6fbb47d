"""The letters that a folder has for its students, and the log of those that have gone."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from exercises.errors import InputError
from stepmark.course.built_course import BuiltCourse, at_work_in_course
from stepmark.course.folder import is_course
from stepmark.course.late_days import settle
from stepmark.exam.built_exam import BuiltExam, at_work_in
from stepmark.exam.folder import ExamFolder
from stepmark.exam.workers import Workers
from stepmark.jobs.mail.letters import (
    Letter,
    address_faults,
    feedback_letters,
    link_letters,
    served_at,
)
from stepmark.store.records import Stamp

# A line holds a time and a letter's digest, and so names nobody.
LOG_NAME = "mailed.log"


@dataclass(frozen=True)
class Outbox:
    waiting: list[Letter]
    sent: list[Letter]
    set_aside: list[str]


@contextmanager
def outbox_of(
    root: Path, feedback: bool, url: str | None, only: Sequence[str], workers: Workers
) -> Iterator[Outbox]:
    """It holds the folder's lock, so that two runs cannot both send a letter."""
    roster: BuiltCourse | BuiltExam
    with ExitStack() as stack:
        if is_course(root):
            course = stack.enter_context(at_work_in_course(root, workers))
            if feedback:
                settle(course)
            folder: ExamFolder = course.folder
            store, roster, exams = course.store, course.course, list(course.assignments.values())
        elif is_course(root.resolve().parent) and not feedback:
            raise InputError(f"{root} is part of a course. For links, give the course's folder.")
        else:
            exam = stack.enter_context(at_work_in(root, workers))
            folder, store, roster, exams = exam.folder, exam.store, exam.exam(), [exam]
        chosen = list(dict.fromkeys(map(roster.student, only))) or roster.students
        if feedback:
            letters = [each for session in exams for each in feedback_letters(session, chosen)]
        else:
            title = roster.definition.title
            letters = list(link_letters(store, folder, title, chosen, url or served_at(folder)))
        if not letters and feedback:
            raise InputError(
                "There are no released marks to send. Feedback shows the answers, so it waits "
                "for `stepmark release`."
            )
        yield _sorted(letters, address_faults(roster.students))


def _sorted(letters: Sequence[Letter], faults: dict[str, str]) -> Outbox:
    logs = {folder: _logged(folder) for folder in {each.folder for each in letters}}
    outbox = Outbox([], [], [])
    for letter in letters:
        if fault := faults.get(letter.student.id):
            outbox.set_aside.append(f"Student {letter.student.id}: {fault}.")
        else:
            (outbox.sent if letter.digest in logs[letter.folder] else outbox.waiting).append(letter)
    return outbox


def _logged(folder: Path) -> set[str]:
    log = folder / LOG_NAME
    return set(log.read_text("ascii", "replace").split()) if log.is_file() else set()


@contextmanager
def noted_as_sent(letter: Letter) -> Iterator[None]:
    """The log is opened first, so that nothing is sent that cannot be noted."""
    with (letter.folder / LOG_NAME).open("a", encoding="ascii") as log:
        yield
        log.write(f"{Stamp.now().when} {letter.digest}\n")
        log.flush()
        os.fsync(log.fileno())
