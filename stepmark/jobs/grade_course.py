"""`grade` for a course: each assignment, and then the term's gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from exercises.errors import InputError
from stepmark.command_lines import command_line
from stepmark.course.built_course import CourseSession
from stepmark.course.gradebook import Gradebook, gradebook_of, gradebook_text
from stepmark.course.late_days import settled_marks
from stepmark.course.sorting import sorted_out
from stepmark.files.text import write_whole
from stepmark.jobs.grade import GradeReport, grade


@dataclass(frozen=True)
class TermReport:
    book: Gradebook
    assignments: dict[str, GradeReport]
    set_aside: list[str]


def grade_course(
    session: CourseSession, paths: Sequence[Path] = (), feedback: bool = True
) -> TermReport:
    root = session.folder.root
    if missing := [str(path) for path in paths if not path.exists()]:
        raise InputError(f"There is no file or folder {', '.join(missing)}.")
    own = [root, *(root / name for name in session.assignments)]
    if any(folder.resolve().is_relative_to(path.resolve()) for path in paths for folder in own):
        raise InputError("That is the course's own folder. Give the files that students handed in.")
    exams = {name: each.exam() for name, each in session.assignments.items()}
    found = [each for path in paths for each in sorted_out(path, exams)]
    set_aside = [
        f"{path}: nothing says which assignment this is for. Name it, as in "
        f"`{command_line('grade', own[1], path)}`."
        for path, name in found
        if name is None
    ]
    reports = {
        name: grade(each, [path for path, owner in found if owner == name], feedback)
        for name, each in session.assignments.items()
    }
    # What has just come in may have moved a student's free late days.
    known = {name: report.marks for name, report in reports.items()}
    for name, settled in settled_marks(session, known=known).items():
        if settled is not (first := reports[name]).marks:
            again = grade(session.assignments[name], (), feedback)
            reports[name] = replace(again, intake=first.intake, notes=first.notes)
    set_aside += [message for each in reports.values() for message in each.intake.set_aside]
    marks = {name: report.marks for name, report in reports.items()}
    book = gradebook_of(session.course, marks, datetime.now(UTC))
    table = gradebook_text({name: each.definition for name, each in exams.items()}, book.standings)
    write_whole(session.folder.results / "gradebook.csv", table)
    return TermReport(book, reports, set_aside)
