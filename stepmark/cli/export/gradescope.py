"""`export gradescope`."""

from pathlib import Path

import click

from exercises.errors import counted
from stepmark.cli.output import PATH, say, warn


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="The file to write.  [default: DIR/exports/gradescope.zip]",
)
def gradescope(folder: Path, out: Path | None) -> None:
    """Write an autograder for Gradescope, which marks as `grade` does.

    Students upload their answer files, and are found by email. The zip holds every student's
    problems, so keep it from them.
    """
    from stepmark.exports.gradescope.autograder_zip import export_autograder

    made = export_autograder(folder, out)
    for note in made.notes:
        warn(note)
    say(f"Wrote {made.file}, for {counted(made.students, 'student')}. Keep it from them.")
    say(
        f"Next: make a programming assignment with {counted(made.points, 'autograder point')}, "
        "and upload the zip under Configure Autograder."
    )


COMMANDS = [gradescope]
