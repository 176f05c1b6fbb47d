"""`choose`: which of a student's competing submissions counts."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepmark.cli.exam_session import decided_by, exam_folder, finish, session_of
from stepmark.cli.output import command_line, say, show

if TYPE_CHECKING:
    from stepmark.exam.built_exam import ExamSession
    from stepmark.exam.scripts import Case
    from stepmark.review.conflicts import Side


@click.command()
@exam_folder
@click.argument("student", metavar="[ID]", required=False)
@click.argument("number", metavar="[NUMBER]", type=int, required=False)
@click.option("--reason", default="", help="Why. It is kept in the history that `review` shows.")
@decided_by
def choose(
    folder: Path, student: str | None, number: int | None, reason: str, by: str | None
) -> None:
    """Say which of a student's submissions counts.

    You are asked when a student has work from two sources: both a scanned sheet and a file, say, or
    both a spare and their own sheet, or online changes that arrived too late. Every submission is
    kept, and you can choose again.

    \b
    Examples:
      stepmark choose midterm          lists the students who need a choice
      stepmark choose midterm 007      shows their submissions side by side
      stepmark choose midterm 007 2    makes number 2 count
    """
    from stepmark.exam.class_marks import read_cases
    from stepmark.review import conflicts
    from stepmark.store.records import Stamp

    with session_of(folder, scripts=1) as session:
        if student is None:
            _list_open(session)
            return
        exam = session.exam()
        (case,) = read_cases(session, exam, [exam.student(student).id])
        if number is None:
            _compare(session, case)
            return
        say(conflicts.choose(session, case, number, reason, Stamp.now(by)))
        finish(session)


def _list_open(session: "ExamSession") -> None:
    from stepmark.exam.class_marks import class_summary
    from stepmark.review.conflicts import open_conflicts

    found = open_conflicts(class_summary(session))
    for student, words in found.items():
        say(f"{student}: {words}")
    if not found:
        say("No student has submissions that wait for your choice.")
        return
    first = command_line("choose", session.folder.root, next(iter(found)))
    say(f"Next: see them side by side, with `{first}`.")


def _compare(session: "ExamSession", case: "Case") -> None:
    from stepmark.review.conflicts import sides
    from templates.terminal.side_by_side import side_by_side

    student, found = case.student, sides(session.exam().definition, case)
    if len(found) < 2:
        say(f"Student {student.id} has nothing to choose between.")
        return
    say(f"{student.name} ({student.id}). Steps that are alike in all are left out.".strip())
    show([side_by_side(list(map(_heading, found)), [each.dossier.result.script for each in found])])
    say(f"Next: `{command_line('choose', session.folder.root, student.id, 'NUMBER')}`.")


def _heading(side: "Side") -> str:
    lines = [f"Number {side.place}{', which counts' if side.counts else ''}", side.what]
    if side.work:
        taken = datetime.fromisoformat(side.work.attempt.stamp.when).astimezone()
        lines.append(f"taken in {taken:%Y-%m-%d %H:%M %Z}")
    return "\n".join(lines)
