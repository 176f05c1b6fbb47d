"""The commands on whole exams. Each imports what it needs, so that `--help` stays quick."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exercises.errors import InputError, counted
from stepmark.cli import courses
from stepmark.cli.exam_session import collect_seldom, session_of
from stepmark.cli.grade_summary import summarise, what_next
from stepmark.cli.output import (
    PATH,
    SOME_SET_ASIDE,
    command_line,
    progress_bar,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from stepmark.exam.imposition import Imposition


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="stepmark-demo")
@click.option("--term", is_flag=True, help="Simulate a whole course instead, ready to serve.")
def demo(folder: Path, term: bool) -> None:
    """Run the whole job on a simulated class.

    Builds an exam of five kinds for 30 simulated students in DIR (default: stepmark-demo), has
    them answer with slips and misconceptions, grades them, and lists the files to open.
    """
    from stepmark.exam.workers import Workers
    from stepmark.jobs.demo import run_demo, slip_and_sequel

    if term:
        courses.demo_term(folder)
        return
    with Workers(progress_bar) as workers:
        report, script = run_demo(folder, workers)
    totals = [result.total for result in report.marks.results if result.total is not None]
    say(f"Built a different exam for each of {len(totals)} simulated students, and marked them.")
    say(f"The mean is {sum(totals) / len(totals):.1f} of {script.out_of}.")
    if steps := slip_and_sequel(script):
        say(f"\nA slip is charged once. From the feedback of {script.student}:")
        for step in steps:
            say(f"  {step.place}  {f'{step.score} of {step.out_of}':10}  {step.feedback}")
    pdf = f"{script.student}.pdf"
    say("\nOpen these:")
    say(f"  Their sheet       {folder / 'handout' / pdf}")
    say(f"  Its worked key    {folder / 'keys' / pdf}")
    say(f"  Their feedback    {folder / 'results' / 'feedback' / pdf}")
    say(f"  The class report  {folder / 'results' / 'report.html'}")
    say(f"  The gradebook     {folder / 'results' / 'gradebook.csv'}")
    say("\nNext: `stepmark init my-exam` starts an exam of your own.")


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option(
    "--templates",
    is_flag=True,
    help="Copy the built-in templates to DIR/my-templates for you to edit, and write no exam.",
)
@click.option(
    "--course", is_flag=True, help="Write a course.toml and two homeworks instead of exam.toml."
)
def init(folder: Path, templates: bool, course: bool) -> None:
    """Write a commented exam.toml and a sample roster.csv.

    They go in DIR, or in the current folder. Edit both, and then run `stepmark build`.
    """
    if course and templates:
        raise click.UsageError("Give --course or --templates, but not both.")
    if course:
        courses.init_course(folder)
        return
    from stepmark.exam.starter_files import copy_templates, start_exam

    for path in copy_templates(folder / "my-templates") if templates else start_exam(folder):
        say(f"Wrote {path}")
    if templates:
        say(
            "Next: delete those that you will not change, "
            'and set templates = "my-templates" in exam.toml.'
        )
        return
    exam, roster = folder / "exam.toml", folder / "roster.csv"
    proofread = command_line(
        "build", exam, "--roster", roster, "--out", folder / "midterm", "--preview"
    )
    say(
        f"Next: edit the exam and the roster, then proofread with `{proofread}`. "
        f"To see the exam as you write it, run `{command_line('preview', exam)}`."
    )


def _commas(values: tuple[str, ...]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _known_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise click.BadParameter("there is no such encoding; try cp1250, cp1251 or gbk.") from None


id_column_option = click.option(
    "--id-column",
    metavar="HEADER",
    help="The heading of the roster's column of ids, if it is not recognised.",
)
encoding_option = click.option(
    "--encoding",
    callback=_known_encoding,
    help="The roster's text encoding, if it is not UTF-8, UTF-16 or cp1252.",
)


@click.command()
@click.argument("exam", metavar="EXAM.toml", type=PATH)
@click.option(
    "--roster",
    type=PATH,
    help="The class list: your LMS's export, or a spreadsheet with id, name and email.",
)
@click.option(
    "--variants",
    type=click.IntRange(1),
    metavar="N",
    help="With no roster, make N unnamed sheets, numbered from 001.",
)
@click.option(
    "--out",
    "folder",
    required=True,
    type=PATH,
    metavar="DIR",
    help="The exam folder to make or update.",
)
@click.option("--no-keys", is_flag=True, help="Skip the worked keys, which is faster.")
@click.option("--preview", is_flag=True, help="Print three sheets with keys, and issue nothing.")
@id_column_option
@click.option(
    "--name-column",
    multiple=True,
    metavar="HEADER",
    help="The heading of the roster's column of names. Give it twice to join first and last names.",
)
@encoding_option
@click.option(
    "--spares",
    type=click.IntRange(0, 1000),
    default=0,
    metavar="N",
    help="Also print unnamed spare sheets, up to N in all. `assign` ties one to its student.",
)
@click.option(
    "--make-up",
    multiple=True,
    metavar="IDS",
    help="Print make-up sheets, with new problems, for these students, as in 007,012.",
)
@click.option(
    "--redraw",
    multiple=True,
    metavar="QUESTION",
    help="Give everyone who has not handed in a new problem for this question, such as q2.",
)
@click.option(
    "--split-by",
    metavar="COLUMN",
    help="Make separate print files and a sign-in list for each value of this roster column, "
    "such as room.",
)
@click.option(
    "--impose",
    type=click.Choice(["booklet", "two-up"]),
    help="Lay out the print files as folded booklets, or with two pages to a side.",
)
@click.option(
    "--same-person",
    multiple=True,
    metavar="IDS",
    help="Confirm that these ids are still the same people, although their name or email has "
    "changed.",
)
def build(
    exam: Path,
    roster: Path | None,
    variants: int | None,
    folder: Path,
    no_keys: bool,
    preview: bool,
    id_column: str | None,
    name_column: tuple[str, ...],
    encoding: str | None,
    spares: int,
    make_up: tuple[str, ...],
    redraw: tuple[str, ...],
    split_by: str | None,
    impose: "Imposition | None",
    same_person: tuple[str, ...],
) -> None:
    """Issue and print one variant per student.

    Give either --roster or --variants. Run it again to add a late student, to reprint corrected
    wording, or to finish an interrupted build. Problems that are already issued never change.
    Given a course file, it builds each assignment in a folder of its own.

    \b
    Example:
      stepmark build exam.toml --roster roster.csv --out midterm
    """
    if (roster and variants) or not (roster or variants or preview):
        raise click.UsageError("Give either --roster FILE or --variants N.")
    collect_seldom()
    from stepmark.course.course_file import is_course_file
    from stepmark.exam import build
    from stepmark.exam.folder import ExamFolder
    from stepmark.exam.roster import Roster, numbered_students, read_class_list
    from stepmark.exam.sittings import Wishes
    from stepmark.exam.workers import Workers

    wishes = Wishes(
        not no_keys,
        spares,
        _commas(make_up),
        _commas(redraw),
        split_by,
        _commas(same_person),
        impose,
    )
    try:
        if roster:
            listed = read_class_list(roster, encoding, id_column, name_column)
        else:
            listed = Roster(numbered_students(variants or 3))
        students = listed.students
        for note in listed.notes:
            say(note)
        for warning in listed.warnings:
            warn(f"Warning: {warning}")
        if is_course_file(exam):
            courses.build_course(exam, students, folder, wishes, preview)
            return
        if preview:
            report = build.preview(exam, students, ExamFolder(folder))
        else:
            with Workers(progress_bar) as workers:
                report = build.build(exam, students, ExamFolder(folder), wishes, workers)
    except build.NotPrintedError:
        raise
    except InputError as error:
        raise InputError(f"{error} Nothing was built.") from None
    for note in report.notes:
        say(note)
    for warning in report.warnings:
        warn(f"Warning: {warning}")
    files = ", ".join(map(str, report.files))
    if preview:
        sheets = counted(report.printed, "sheet")
        say(f"Printed {sheets} with keys in {folder / 'preview'}. Nothing was issued.")
        say("Next: proofread them, then run the same command without --preview.")
        return
    say(
        f"{counted(len(students), 'student')}: {counted(report.issued, 'sheet')} newly issued, "
        f"{counted(report.printed, 'sheet')} printed, "
        f"{len(report.sheets) - report.printed} unchanged."
    )
    say(f"Sheets and answer files: {folder / 'handout'}")
    say(f"For the printer, two-sided: {files}")
    if not no_keys:
        say(f"Worked keys: {folder / 'keys'}")
    say(f"Next: once the answers are in, run `{command_line('grade', folder, 'ANSWERS')}`.")


@click.command()
@click.argument("file", type=PATH)
def check(file: Path) -> None:
    """Tell a student whether their answer file is readable.

    Shows how each answer in FILE is read, and names any that cannot be. It has no key, so it cannot
    say whether an answer is right.
    """
    from stepmark.exam.answer_check import check as check_file

    report = check_file(file)
    width = max((len(code) for code, _ in report.read), default=0)
    for code, reading in report.read:
        say(f"{code:{width}}  {reading}")
    if report.blank:
        say(f"Blank: {', '.join(report.blank)}")
    for problem in report.problems:
        say(problem)
    if report.problems:
        say(f"Next: mend {counted(len(report.problems), 'problem')}, and check again.")
        raise SystemExit(SOME_SET_ASIDE)
    say("The file is readable. Next: if this is what you meant, hand it in.")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option(
    "--json", "as_json", is_flag=True, help="Print every mark as JSON, in place of the summary."
)
@click.option(
    "--no-feedback",
    is_flag=True,
    help="Make no feedback files, which is much faster. Any that are out of date are removed.",
)
def grade(folder: Path, paths: tuple[Path, ...], as_json: bool, no_feedback: bool) -> None:
    """Take in submissions, and mark the whole class.

    Each PATH is an answer file (.txt), JSON, a spreadsheet or an online form's responses (.csv,
    .tsv, .xlsx), or a folder or zip of them, such as your LMS's bulk download. A student's last
    submission counts, unless the exam file says otherwise. Grading the same files twice changes
    nothing.

    It writes the gradebook, the class report and each student's feedback to DIR/results. With no
    PATH, it only brings those up to date. For a course, it grades every assignment and writes the
    term's gradebook.
    """
    from stepmark.course.folder import is_course
    from stepmark.exam.answer_files import scripts_in
    from stepmark.jobs import grade
    from stepmark.report.results import result_json

    if is_course(folder):
        with courses.course_session_of(folder) as course:
            courses.grade_course(course, paths, not no_feedback, as_json)
        return
    with session_of(folder, scripts_in(paths) if paths else None) as session:
        report = grade.grade(session, paths, not no_feedback)
    intake = report.intake
    for message in intake.set_aside:
        warn(f"Set aside: {message}")
    if as_json:
        students = [result_json(result) for result in report.marks.results]
        say_json({"students": students, "set_aside": intake.set_aside, "notes": report.notes})
    else:
        for note in report.notes:
            say(note)
        new = counted(len(intake.taken_in), "new submission")
        say(f"Took in {new}; {intake.already_held} already held.")
        summarise(report, folder)
        say(f"Next: {what_next(report, folder)}.")
    if intake.set_aside:
        raise SystemExit(SOME_SET_ASIDE)
