"""The commands that back up an exam or a course, and export or erase one student's records."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepmark.cli.exam_session import exam_folder
from stepmark.cli.output import PATH, command_line, say, warn
from stepmark.extras import require_extra

if TYPE_CHECKING:
    from stepmark.jobs.records.holdings import Holdings

student_id = click.argument("student", metavar="ID")


def wherever_hosted(command: Callable[..., None]) -> Callable[..., None]:
    database = click.option("--database", metavar="URL", help="The PostgreSQL that serves it.")
    alone = click.option("--folder-only", is_flag=True, help="Leave out its PostgreSQL database.")
    return database(alone(command))


def _opened(folder: Path, database: str | None, alone: bool) -> AbstractContextManager["Holdings"]:
    from stepmark.jobs.records.holdings import holdings_of

    if database and alone:
        raise click.UsageError("Give --database or --folder-only, but not both.")
    if database:
        require_extra("postgres")
    return holdings_of(folder, database, alone)


def _zip_at(out: Path | None, folder: Path, ending: str) -> Path:
    if out and out.suffix.lower() == ".zip":
        return out
    return (out or folder.resolve().parent) / f"{folder.resolve().name}-{ending}.zip"


@click.command()
@exam_folder
@click.option("--out", type=PATH, help="A .zip, or a folder for it.  [default: beside DIR]")
@wherever_hosted
def backup(folder: Path, out: Path | None, database: str | None, folder_only: bool) -> None:
    """Save an exam or a course as one zip. Its server may go on running."""
    from stepmark.jobs.records.backup import back_up

    out = _zip_at(out, folder, f"{datetime.now(UTC):%Y%m%d-%H%M%S}")
    with _opened(folder, database, folder_only) as holdings:
        back_up(holdings, out)
    say(f"Saved {out}. It holds every link, key and mark, so keep it private.")


@click.command()
@click.argument("file", metavar="BACKUP.zip", type=PATH)
@exam_folder
@click.option("--database", metavar="URL", help="An empty one, if the backup is from PostgreSQL.")
def restore(file: Path, folder: Path, database: str | None) -> None:
    """Make a new folder from a backup, with the same links, work and marks."""
    from stepmark.jobs.records import backup

    if database:
        require_extra("postgres")
    backup.restore(file, folder, database)
    more = ", with the same --database" if database else ""
    say(f"Restored {folder}. Next: `{command_line('serve', folder)}`{more}.")
    say("If you erased a student or replaced a link since that backup, do so again.")


@click.command()
@exam_folder
@student_id
@click.option("--out", type=PATH, help="A .zip, or a folder for it.  [default: beside DIR]")
@wherever_hosted
def records(
    folder: Path, student: str, out: Path | None, database: str | None, folder_only: bool
) -> None:
    """Export all that is held about one student, as a zip."""
    from stepmark.exam.folder import file_stem
    from stepmark.jobs.records.export import export_student
    from stepmark.jobs.records.student import find_student

    with _opened(folder, database, folder_only) as holdings:
        found = find_student(holdings, student)
        export_student(holdings, found, out := _zip_at(out, folder, file_stem(found.id)))
    say(f"Saved {out}. Read it before you hand it on: it has unopened and unreleased work too.")


@click.command()
@exam_folder
@student_id
@click.option("--yes", is_flag=True, help="Really erase.  [default: only show what would go]")
@wherever_hosted
def erase(folder: Path, student: str, yes: bool, database: str | None, folder_only: bool) -> None:
    """Erase a student for good: their work, scans, marks, link and files."""
    from stepmark.jobs.records import erasure
    from stepmark.jobs.records.student import find_student

    with _opened(folder, database, folder_only) as holdings:
        found = find_student(holdings, student)
        plan = erasure.plan_erasure(holdings, found)
        say(f"Student {found.id}, {found.name}" if found.name else f"Student {found.id}")
        say(f"Rows:  {', '.join(f'{table} {count}' for table, count in (+plan.rows).items())}.")
        say(f"Files: {len(plan.own_files)} of their own, and {len(plan.class_files)} of the class.")
        if not yes:
            say("Nothing was erased. To erase all this for good, add --yes.")
            return
        for remnant in erasure.erase(holdings, found):
            warn(f"Left: {remnant}")
    say(
        "Erased. These may still hold the student: backups, other copies of the folder, your "
        "roster, the files and scans that you took in, pages that match nobody, sent mail and "
        "your LMS."
    )
    say("Next: take them out of the roster and the exam files, and then build and grade again.")
