"""The commands by which a person decides something about a built exam, or looks into it."""

from pathlib import Path
from typing import Any

import click

from exercises.errors import InputError, counted
from stepmark.cli.exam_session import decided_by, exam_folder, finish, session_of
from stepmark.cli.output import PATH, command_line, say, show, warn
from stepmark.name_list import listed


@click.command()
@exam_folder
@click.argument("code")
@click.argument("student", metavar="[ID]", required=False)
@click.option(
    "--name", help="Add a student who is not on the roster to the class, under this name."
)
@click.option(
    "--anyway",
    is_flag=True,
    help="Assign a submission even though it gives the code of another exam's sheet.",
)
@click.option(
    "--undo",
    is_flag=True,
    help="Take a spare sheet away from its student, so that it is nobody's again.",
)
@decided_by
def assign(
    folder: Path,
    code: str,
    student: str | None,
    name: str | None,
    anyway: bool,
    undo: bool,
    by: str | None,
) -> None:
    """Say whose a spare sheet or an unmatched submission is.

    For a spare sheet, CODE is printed at the foot of each page. A submission that matched no
    student has a code such as U1, which `grade` lists. If you chose the wrong student, run
    `assign` again with the right one.

    \b
    Example:
      stepmark assign midterm U1 007
    """
    if student is None and not undo:
        raise click.UsageError("Give the student's ID, or --undo.")
    from stepmark.review import assignments
    from stepmark.store.records import Stamp

    with session_of(folder, scripts=2) as session:
        if undo:
            say(assignments.untie(session, code, student, Stamp.now(by)))
        else:
            try:
                say(assignments.assign(session, code, student or "", name, Stamp.now(by), anyway))
            except assignments.ForeignSheetError as error:
                raise InputError(f"{error} To assign it, add --anyway.") from None
        finish(session)


@click.command()
@exam_folder
@click.argument(
    "status",
    type=click.Choice(["present", "absent", "excused"], case_sensitive=False),
    required=False,
)
@click.argument("students", metavar="[ID]...", nargs=-1)
@click.option(
    "--rest", is_flag=True, help="Give the status to everyone who has no script and no status yet."
)
@click.option(
    "--file", type=PATH, help="Read the statuses from a spreadsheet with the columns id and status."
)
@click.option("--reason", default="", help="Why. It is kept in the history that `review` shows.")
@decided_by
def attendance(
    folder: Path,
    status: Any,
    students: tuple[str, ...],
    rest: bool,
    file: Path | None,
    reason: str,
    by: str | None,
) -> None:
    """Record who was present, absent or excused.

    A student who was present but has no script is listed as missing. An excused student gets no
    mark, unless they sit a make-up.

    \b
    Examples:
      stepmark attendance midterm excused 007 --reason "medical note"
      stepmark attendance midterm absent --rest
    """
    if bool(file) == bool(status) or (status and not (students or rest)):
        raise click.UsageError("Give a status with ids or --rest, or else --file.")
    from stepmark.review.attendance import named_students, read_attendance, record_attendance
    from stepmark.store.records import Stamp

    with session_of(folder) as session:
        if file:
            statuses, set_aside = read_attendance(session.exam(), file)
        else:
            statuses, set_aside = dict.fromkeys(named_students(session, students, rest), status), []
        changed = record_attendance(session, statuses, reason, Stamp.now(by))
        say(f"Recorded the attendance of {counted(changed, 'student')}.")
        finish(session, set_aside)


@click.command()
@exam_folder
@click.argument("student", metavar="[ID]", required=False)
@click.argument("item", metavar="[QUESTION[.STEP]]", required=False)
@click.argument("score", metavar="[MARK]", required=False)
@click.option(
    "--reason",
    default="",
    help="Why, which the student sees. It is required when you change an automatic mark.",
)
@click.option(
    "--clear", is_flag=True, help="Remove an override, so that the automatic mark counts again."
)
@click.option(
    "--blank",
    type=PATH,
    metavar="FILE",
    help="Write a spreadsheet of the answers that need a person's mark, for you to fill in.",
)
@click.option(
    "--file",
    type=PATH,
    help="Set the marks from a spreadsheet, such as the one that --blank wrote.",
)
@decided_by
def override(
    folder: Path,
    student: str | None,
    item: str | None,
    score: str | None,
    reason: str,
    clear: bool,
    blank: Path | None,
    file: Path | None,
    by: str | None,
) -> None:
    """Set a step's or a question's mark, or mark open questions.

    Name a step as in q1.total, or a whole question as in q1. The gradebook, the report and the
    student's feedback are then brought up to date. A released mark changes only with `regrade`.

    \b
    Examples:
      stepmark override midterm 007 q1.total 0.5 --reason "legible after all"
      stepmark override midterm --blank marks.csv     then fill in its scores, and
      stepmark override midterm --file marks.csv
    """
    is_one = bool(student and item) and (score is None) == clear
    if sum(map(bool, (student, blank, file))) != 1 or (student and not is_one):
        raise click.UsageError("Give ID, QUESTION and a MARK or --clear; or --blank; or --file.")
    from stepmark.review import mark_sheets, overrides
    from stepmark.review.history import in_words
    from stepmark.store.records import Stamp

    with session_of(folder, 1 if student else None) as session:
        if blank:
            say(f"Listed {counted(mark_sheets.write_blank(session, blank), 'answer')} in {blank}.")
            again = command_line("override", folder, "--file", blank)
            say(f"Next: fill in the scores, and run `{again}`.")
            return
        if file:
            requests = mark_sheets.read_marks(file, session.exam().definition, reason)
        else:
            requests = [overrides.Request(student or "", item or "", score, reason)]
        done = overrides.override(session, requests, Stamp.now(by))
        if done.refused and not file:
            raise InputError(done.refused[0])
        if len(done.made) == 1:
            say(f"{in_words(done.made[0])} for student {done.made[0].student}.")
        else:
            say(f"Set {counted(len(done.made), 'mark')}; {done.unchanged} already stood.")
        for note in done.replaced:
            say(note)
        finish(session, done.refused)


@click.command()
@exam_folder
@decided_by
def release(folder: Path, by: str | None) -> None:
    """Freeze the marks, so that only a regrade can change them.

    It leaves out any script that is not yet in, or that still needs a person's mark. Run it again
    once those are marked.
    """
    from datetime import UTC, datetime

    from stepmark.course.late_days import settle_course_of
    from stepmark.exam.online.hand_in import hand_in_expired
    from stepmark.review import release
    from stepmark.review.ownerless_work import ownerless_work
    from stepmark.store.records import Stamp

    settle_course_of(folder)
    with session_of(folder) as session:
        hand_in_expired(session.store, session.exam(), datetime.now(UTC))
        count = release.release(session, Stamp.now(by))
        say(f"Released the marks of {counted(count, 'more student')}.")
        if ownerless := ownerless_work(session):
            warn(f"Warning: no student has been found for {' and '.join(ownerless)}.")
        finish(session)


@click.command()
@exam_folder
@click.argument("exam_file", metavar="[EXAM.toml]", type=PATH, required=False)
@click.option("--apply", is_flag=True, help="Make the changes. Without it, they are only shown.")
@click.option("--reason", default="", help="Why. It is kept in the history that `review` shows.")
@decided_by
def regrade(folder: Path, exam_file: Path | None, apply: bool, reason: str, by: str | None) -> None:
    """Show how marks would change, and with --apply change them.

    To change how the exam is marked, edit EXAM.toml first. For example, change a question's points,
    or give it `dropped = true`. Overrides are kept.

    With no EXAM.toml, it brings released marks up to date with the overrides, submissions and
    upgrades of stepmark that have come since.
    """
    from stepmark.course.late_days import settle_course_of
    from stepmark.review.history import moves
    from stepmark.review.release import apply_regrade, plan_regrade
    from stepmark.store.records import Stamp

    settle_course_of(folder)
    with session_of(folder) as session:
        plan = plan_regrade(session, exam_file)
        if not plan.does_anything:
            hint = "" if exam_file else " To change points or policy, give the edited exam file."
            say(f"A regrade would change nothing.{hint}")
            if apply:
                # An earlier run may have been stopped after its decision, and before its files.
                finish(session)
            return
        for rule in plan.rules:
            say(f"Rule: {rule}.")
        for change in plan.changes:
            say(f"{change.student.id}: {moves(change.before, change.after)}")
        kept = f" Overrides kept: {plan.overrides}." if plan.overrides else ""
        verb = "changed" if apply else "would change"
        if apply:
            apply_regrade(session, plan, reason, Stamp.now(by))
        say(f"This {verb} the marks of {counted(len(plan.changes), 'student')}.{kept}")
        if plan.withdrawal:
            warn(f"Warning: {plan.withdrawal}")
        if apply:
            finish(session)
        else:
            again = command_line("regrade", folder, *filter(None, [exam_file]), "--apply")
            say(f"Nothing is changed yet. Next: `{again}`.")


@click.command()
@exam_folder
@click.argument("student", metavar="ID")
def review(folder: Path, student: str) -> None:
    """Show one student's answers, marks and history.

    The history lists each submission and decision, with who made it and when. Nothing is changed.
    """
    from stepmark.exam.built_exam import at_work_in
    from stepmark.exam.class_marks import class_marks
    from stepmark.exam.scripts import contest_of
    from stepmark.review.history import history
    from templates.terminal.record import record_view

    with at_work_in(folder) as session:
        found = session.exam().student(student)
        marks = class_marks(session, [found.id])
        (case,), (result,) = marks.cases, marks.results
        events = history(session.store, case, result)
    status = result.status + (", and released" if result.is_released else "")
    status += " before the latest changes, which need a regrade" if marks.overtaken else ""
    if contest_of(marks.exam.definition, case).is_open:
        status += f". Submissions compete: see `{command_line('choose', folder, found.id)}`"
    sheets = listed([f"{sheet.code} ({sheet.sitting})" for sheet in marks.exam.sheets_of(found)])
    facts = {"Student": f"{found.name} ({found.id})".strip(), "Status": status, "Sheets": sheets}
    others = [
        (f"Submission {number}, not counted", attempt.answers)
        for number, (attempt, _) in enumerate(case.handed_in, 1)
        if attempt.number != result.submission
    ]
    show(record_view(facts, result.script, others, events))
    setting = command_line("override", folder, found.id, "QUESTION.STEP", "MARK", "--reason", "WHY")
    say(f"Next: to change a mark, `{setting}`.")
