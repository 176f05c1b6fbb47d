"""The `import` command."""

from pathlib import Path

import click

from exercises.errors import InputError, counted
from stepmark.cli.output import PATH, SOME_SET_ASIDE, command_line, say, warn


@click.command("import")
@click.argument("banks", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option(
    "--out",
    type=PATH,
    default="questions",
    show_default=True,
    help="The folder to write the questions to.",
)
def import_questions(banks: tuple[Path, ...], out: Path) -> None:
    """Turn questions in Moodle XML or GIFT into TOML files of your own.

    It takes multiple-choice, true-or-false, numerical and essay questions, and names whatever it
    cannot carry over.
    """
    from stepmark.lms.question_banks.question_folder import EXAM, import_banks

    done = import_banks(banks, out)
    for line in done.changed:
        warn(f"Changed: {line}")
    for line in done.left_out:
        warn(f"Left out: {line}")
    if done.dropped:
        warn(f"Dropped: {'; '.join(done.dropped)}.")
    if not done.points:
        raise InputError("No question could be imported, so nothing was written.")
    say(f"Wrote {counted(len(done.points), 'question')} to {out}. {done.exam_note}")
    preview = command_line("build", out / EXAM, "--variants", 1, "--out", "draft", "--preview")
    say(f"Next: proofread them with `{preview}`.")
    if done.left_out:
        raise SystemExit(SOME_SET_ASIDE)
