"""What `build` and the other commands do when they are given a course."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from exercises.errors import counted
from stepmark.cli.grade_summary import tell_of_lateness, what_next
from stepmark.cli.output import SOME_SET_ASIDE, command_line, progress_bar, say, say_json, warn

if TYPE_CHECKING:
    from stepmark.course.built_course import CourseSession
    from stepmark.course.gradebook import Standing
    from stepmark.exam.sittings import Wishes
    from stepmark.jobs.grade_course import TermReport
    from stepmark.store.records import Student

STATE_WORDS = {"awaited": "still to come", "pending": "waiting for a person"}


@contextmanager
def course_session_of(folder: Path) -> Iterator["CourseSession"]:
    from stepmark.course.built_course import at_work_in_course
    from stepmark.exam.workers import Workers

    with Workers(progress_bar) as workers, at_work_in_course(folder, workers) as session:
        yield session


def init_course(folder: Path) -> None:
    from stepmark.exam.starter_files import start_course

    for path in start_course(folder, datetime.now(UTC).date()):
        say(f"Wrote {path}")
    course, roster = folder / "course.toml", folder / "roster.csv"
    build = command_line("build", course, "--roster", roster, "--out", folder / "nlp")
    say(f"Next: edit them, then run `{build}`.")


def build_course(
    file: Path, students: Sequence["Student"], folder: Path, wishes: "Wishes", preview: bool
) -> None:
    from stepmark.course import build
    from stepmark.course.folder import CourseFolder
    from stepmark.exam.workers import Workers

    if preview or wishes.make_up or wishes.redraw or wishes.spares:
        raise click.UsageError(
            "--preview, --make-up, --redraw and --spares are for one assignment. Give its exam "
            f"file, and its folder as in --out {folder / 'hw1'}."
        )
    with Workers(progress_bar) as workers:
        report = build.build_course(file, students, CourseFolder(folder), wishes, workers)
    warned = defaultdict(list)
    for name, built in report.assignments.items():
        say(f"{name}: {counted(built.issued, 'sheet')} newly issued, in {folder / name}.")
        for note in built.notes:
            say(f"  {note}")
        for warning in built.warnings:
            warned[warning].append(name)
    for warning, names in warned.items():
        warn(f"Warning: {', '.join(names)}: {warning}")
    for warning in report.warnings:
        warn(f"Warning: {warning}")
    say(f"{counted(len(students), 'student')}, {counted(len(report.assignments), 'assignment')}.")
    say(f"Next: `{command_line('serve', folder)}`. A server that is running needs no restart.")


def grade_course(
    session: "CourseSession",
    paths: Sequence[Path] = (),
    feedback: bool = True,
    as_json: bool = False,
) -> None:
    from stepmark.jobs import grade_course

    report = grade_course.grade_course(session, paths, feedback)
    for message in report.set_aside:
        warn(f"Set aside: {message}")
    if as_json:
        students = [_standing_json(each) for each in report.book.standings]
        notes = [f"{name}: {n}" for name, each in report.assignments.items() for n in each.notes]
        say_json({"students": students, "set_aside": report.set_aside, "notes": notes})
    else:
        summarise_term(report, session.folder.root)
    if report.set_aside:
        raise SystemExit(SOME_SET_ASIDE)


def _standing_json(standing: "Standing") -> dict[str, object]:
    return {
        "id": standing.student.id,
        "name": standing.student.name,
        "total": standing.total,
        "categories": standing.categories,
        "assignments": {
            name: asdict(score) | {"dropped": name in standing.dropped}
            for name, score in standing.scores.items()
        },
    }


def summarise_term(report: "TermReport", folder: Path) -> None:
    book = report.book
    for name, own in report.assignments.items():
        states = Counter(each.scores[name].state for each in book.standings)
        counts = [f"{n} {STATE_WORDS.get(state, state)}" for state, n in states.most_common()]
        say(f"{name}: {', '.join(counts)}.")
        tell_of_lateness(own)
        for note in own.notes if own.intake.taken_in else ():
            say(f"  {note}")
        if own.conflicts or own.marks.unmatched or own.marks.overtaken or states["pending"]:
            say(f"  To do: {what_next(own, folder / name)}.")
    totals = [each.total for each in book.standings if each.total is not None]
    if totals:
        say(f"The mean total of {counted(len(totals), 'student')} is {fmean(totals):.1f}%.")
    say(f"Gradebook: {folder / 'results' / 'gradebook.csv'}")
    say("Each assignment's report and any feedback are in its own results folder.")


def demo_term(folder: Path) -> None:
    from stepmark.exam.workers import Workers
    from stepmark.jobs.demo_term import run_term

    with Workers(progress_bar) as workers:
        summarise_term(run_term(folder, workers), folder)
    say(f"All the students are simulated. Next: `{command_line('serve', folder)}`.")
