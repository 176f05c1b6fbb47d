"""What the commands that work on a built exam share."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepmark.cli.grade_summary import summarise, what_next
from stepmark.cli.output import (
    PATH,
    SOME_SET_ASIDE,
    command_line,
    file_fault,
    progress_bar,
    say,
    warn,
)

if TYPE_CHECKING:
    from stepmark.exam.built_exam import ExamSession

exam_folder = click.argument("folder", metavar="DIR", type=PATH)
decided_by = click.option(
    "--by", metavar="NAME", help="The name to record with this decision.  [default: your login]"
)


def collect_seldom() -> None:
    """A class's records live until the command ends, so searching them for garbage is time lost."""
    gc.set_threshold(1_000_000)


@contextmanager
def session_of(folder: Path, scripts: int | None = None) -> Iterator["ExamSession"]:
    """`scripts` is about how many the command will change, if it is not the whole class."""
    collect_seldom()
    from stepmark.exam.built_exam import at_work_in
    from stepmark.exam.workers import Workers

    with Workers(progress_bar) as workers, at_work_in(folder, workers, scripts) as session:
        yield session


def finish(session: "ExamSession", set_aside: Sequence[str] = ()) -> None:
    """Brings the results up to date with a decision."""
    from stepmark.jobs.grade import grade

    folder = session.folder.root
    try:
        report = grade(session)
    except OSError as error:
        again = command_line("grade", folder)
        warn(f"Saved, but the results are out of date. {file_fault(error)}, and run `{again}`.")
        raise SystemExit(SOME_SET_ASIDE) from None
    for message in (*set_aside, *report.intake.set_aside):
        warn(f"Set aside: {message}")
    for note in report.notes if report.intake.taken_in else ():
        say(note)
    summarise(report, folder)
    say(f"Next: {'mend what was set aside' if set_aside else what_next(report, folder)}.")
    if set_aside:
        raise SystemExit(SOME_SET_ASIDE)
