"""`export practice`."""

from pathlib import Path

import click

from exercises.errors import counted
from stepmark.cli.output import PATH, command_line, say, warn


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="The file to write.  [default: DIR/practice/practice.toml]",
)
@click.option(
    "--sheets",
    type=click.IntRange(0, 50),
    default=3,
    show_default=True,
    help="How many practice sheets to print, each with its key.",
)
def practice(folder: Path, out: Path | None, sheets: int) -> None:
    """Write a mock exam to share with students, and printable sheets.

    It has the exam's kinds and options, but not its seed, your own givens, your own files of
    questions or sentences, or your open questions. DIR may also be an exam file.
    """
    from stepmark.exports.practice import export_practice

    made = export_practice(folder, out, sheets)
    for note in made.notes:
        warn(note)
    say(f"Wrote {made.file}")
    if sheets:
        say(f"Wrote {counted(sheets, 'sheet')} with keys in {made.sheets}")
    sitting = command_line("drill", "--exam", made.file.name)
    say(f"Next: share them. Students sit a fresh mock exam with `{sitting}`.")


COMMANDS = [practice]
