"""`export moodle-quiz`."""

from pathlib import Path

import click

from exercises.errors import InputError, counted
from stepmark.cli.output import PATH, SOME_SET_ASIDE, progress_bar, say, warn

LIMITS = """\
Moodle marks less kindly than `stepmark grade`:
  It has no follow-through, so one slip costs every box that depends on it.
  It cannot mark a trace, or any step with several right answers that cannot be listed.
  It reads 1/2 as 1 and, in English, 2,5 as 25. The questions ask for a decimal point."""


@click.command("moodle-quiz")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="The file to write.  [default: DIR/exports/moodle-quiz.xml]",
)
@click.option(
    "--variants",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    metavar="N",
    help="The most variants of each question, taken from the issued sheets.",
)
@click.option(
    "--skip-steps",
    is_flag=True,
    help="Leave out only the steps that Moodle would mark wrongly, not their whole question.",
)
def moodle_quiz(folder: Path, out: Path | None, variants: int, skip_steps: bool) -> None:
    """Write the exam as Cloze questions for a Moodle quiz.

    Each question becomes a category of variants. Moodle has no follow-through, and a question that
    it would mark wrongly is left out, with the reason. The file holds worked solutions to the
    issued sheets, so keep it from students.
    """
    from stepmark.exam.workers import Workers
    from stepmark.exports.moodle_quiz.quiz import export_quiz

    with Workers(progress_bar) as workers:
        quiz = export_quiz(folder, out, variants, skip_steps, workers)
    for message in (*quiz.notes, *quiz.refused):
        warn(message)
    if not quiz.categories:
        raise InputError("Moodle can mark none of this exam's questions. Nothing was written.")
    say(f"Wrote {quiz.file}")
    for each in quiz.categories:
        marks = counted(each.question.points, "mark")
        say(f"  {each.question.id}: {counted(len(each.variants), 'variant')}, worth {marks}")
    say(LIMITS)
    say(
        "Next: import it into the question bank as Moodle XML, with 'Get category from file'. Add "
        "one random question from each category to a quiz, and give each the marks above."
    )
    if quiz.refused:
        raise SystemExit(SOME_SET_ASIDE)


COMMANDS = [moodle_quiz]
