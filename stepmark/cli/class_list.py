"""The commands that put a built exam's class list right."""

from pathlib import Path

import click

from stepmark.cli.courses import course_session_of
from stepmark.cli.exam_session import decided_by, exam_folder, finish, session_of
from stepmark.cli.output import say


@click.command()
@exam_folder
@click.argument("student", metavar="ID")
@click.argument("new", metavar="NEW_ID")
@decided_by
def rename(folder: Path, student: str, new: str, by: str | None) -> None:
    """Change a student's id. They keep their sheet, work, marks and link.

    Sheets and answer files that bear the old id are still marked as theirs.
    """
    from stepmark.course.class_list import rename as rename_in_course
    from stepmark.course.folder import is_course
    from stepmark.exam import class_list
    from stepmark.store.records import Stamp

    if is_course(folder):
        with course_session_of(folder) as course:
            say(rename_in_course(course, student, new, Stamp.now(by)))
        say("Next: give them that id in the roster too, and build again.")
        return
    with session_of(folder, scripts=1) as session:
        say(class_list.rename(session, student, new, Stamp.now(by)))
        say("Give them that id in the roster too, and build again to print their sheet with it.")
        finish(session)


@click.command()
@exam_folder
@click.argument("student", metavar="ID")
@decided_by
def remove(folder: Path, student: str, by: str | None) -> None:
    """Take a student who has no work out of the class and the gradebook.

    To undo it, build with them on the roster.
    """
    from stepmark.exam import class_list
    from stepmark.store.records import Stamp

    with session_of(folder, scripts=1) as session:
        say(class_list.remove(session, student, Stamp.now(by)))
        say("Take them off the roster too, or the next build brings them back.")
        finish(session)
