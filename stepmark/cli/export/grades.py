"""`export canvas`, `moodle`, `blackboard` and `d2l`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exercises.errors import InputError, counted
from stepmark.cli.courses import course_session_of
from stepmark.cli.exam_session import session_of
from stepmark.cli.exams import encoding_option, id_column_option
from stepmark.cli.output import PATH, say, warn

if TYPE_CHECKING:
    from stepmark.lms.headers import System

UPLOADING: "dict[System, str]" = {
    "Canvas": "import it on Canvas's Grades page, and look over the changes that it lists",
    "Moodle": "import it in Moodle's Grades as a CSV file. Map from and to '{key}', and map "
    "'{header}' to its grade item",
    "Blackboard": "upload it in Blackboard's Grade Center, under Work Offline",
    "D2L": "import it on Brightspace's Grades page",
}


def _points(_: click.Context, __: click.Parameter, points: float | None) -> float | None:
    if points is not None and not 0.01 <= points <= 100_000:
        raise click.BadParameter("give a number from 0.01 to 100000.")
    return points


def _command(system: "System") -> click.Command:
    @click.command(
        system.lower(),
        help=f"""Write the class's totals, to upload to {system}.

        Students are identified as in the roster that the exam was built from. Nothing is written
        while a mark is pending or a script is unaccounted for. For a course, the file has a column
        for each assignment, and --column and --out-of apply to the term's total.""",
    )
    @click.argument("folder", metavar="DIR", type=PATH)
    @click.option(
        "--out",
        type=PATH,
        metavar="FILE",
        help=f"The file to write.  [default: DIR/results/{system.lower()}-grades.csv]",
    )
    @click.option(
        "--column",
        metavar="TITLE",
        help="The gradebook column to fill or create.  [default: the exam's title]",
    )
    @click.option(
        "--out-of",
        type=float,
        callback=_points,
        metavar="POINTS",
        help="Scale the totals so that full marks are this many points.",
    )
    @click.option(
        "--absent-zero", is_flag=True, help="Give absent students 0, in place of no grade."
    )
    @click.option(
        "--force",
        is_flag=True,
        help="Write the file anyway, without the students who cannot be given a grade yet.",
    )
    @click.option(
        "--roster", type=PATH, help=f"Identify students as in this newer export from {system}."
    )
    @id_column_option
    @encoding_option
    def grades(folder: Path, **options: Any) -> None:
        from stepmark.course.folder import is_course
        from stepmark.exports.grade_export import Request, export_grades
        from stepmark.exports.term_export import export_term

        try:
            if is_course(folder):
                with course_session_of(folder) as course:
                    made = export_term(course, Request(system, **options))
            else:
                with session_of(folder) as session:
                    made = export_grades(session, Request(system, **options))
        except InputError as error:
            raise InputError(f"{error} Nothing was written.") from None
        say(f"Wrote {counted(made.count, 'grade')} under '{made.item.header}' to {made.file}")
        for note in made.notes:
            say(note)
        for warning in made.warnings:
            warn(f"Warning: {warning}")
        say(f"Next: {UPLOADING[system].format(key=made.key, header=made.item.header)}.")

    return grades


COMMANDS = [_command(system) for system in UPLOADING]
