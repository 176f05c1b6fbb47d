"""`grade`: take in submissions, then mark all that the exam holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from exercises.errors import InputError, counted
from stepmark.exam.attempts import content
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks, class_summary
from stepmark.exam.definition import Definition
from stepmark.exam.intake import Intake, take_in
from stepmark.exam.papers import overrides
from stepmark.exam.scripts import Case, contest_of, counting, sheet_marked
from stepmark.exam.tallies import Tally
from stepmark.report.class_report import write_report
from stepmark.report.feedback_files import write_feedback
from stepmark.report.marked_pages import write_marked_pages
from stepmark.report.results import write_tables
from stepmark.review.conflicts import in_brief, open_conflicts
from stepmark.store.records import Attempt


@dataclass(frozen=True)
class GradeReport:
    """The scripts in `marks` are abridged."""

    marks: ClassMarks
    intake: Intake
    notes: list[str]
    to_review: int
    alike: int
    has_feedback: bool
    conflicts: list[str]


def grade(session: ExamSession, paths: Sequence[Path] = (), feedback: bool = True) -> GradeReport:
    """The gradebook comes first, since the report and the feedback take longer."""
    if missing := [str(path) for path in paths if not path.exists()]:
        raise InputError(f"There is no file or folder {', '.join(missing)}.")
    if any(path.resolve() == session.folder.root.resolve() for path in paths):
        raise InputError(
            f"{session.folder.root} is the exam itself. Give the files that students handed in."
        )
    # First, so that a file handed in after the deadline still comes last.
    expired = _hand_in_expired(session)
    intake = take_in(session, paths)
    marks = class_summary(session, with_scripts=feedback)
    review = write_tables(session, marks)
    alike = write_report(session, marks, review)
    write_feedback(session, marks, feedback)
    write_marked_pages(session, marks, feedback)
    arrived = {attempt.student for attempt in intake.taken_in}
    notes = [
        note
        for case, tally in zip(marks.cases, marks.tallies, strict=True)
        for note in _notes(case, tally, marks.exam.definition, arrived)
    ]
    if expired:
        notes.insert(0, f"Handed in {counted(expired, 'online draft')} whose time had run out.")
    if (templates := overrides(marks.exam.definition)) and not templates.is_dir():
        notes.append(
            f"Your templates in {templates} have gone, so the built-in ones are used. "
            "Build again from the exam file's new place to use yours."
        )
    notes, conflicts = [*intake.notes, *notes], list(open_conflicts(marks))
    return GradeReport(marks, intake, notes, len(review), alike, feedback, conflicts)


def _hand_in_expired(session: ExamSession) -> int:
    if session.exam().definition.online is None:
        return 0
    from stepmark.exam.online.hand_in import hand_in_expired  # Its web forms are slow to import.

    return hand_in_expired(session.store, session.exam(), datetime.now(UTC))


def _is_same(one: Attempt, other: Attempt) -> bool:
    return (one.source, content(one)) == (other.source, content(other))


def _notes(case: Case, tally: Tally, definition: Definition, arrived: set[str]) -> Iterator[str]:
    who, attempts = f"Student {case.student.id}", [attempt for attempt, _ in case.handed_in]
    chosen, contest = counting(case, tally), contest_of(definition, case)
    # One that was taken in again, to stay the last, is still a single submission.
    others = [
        attempt.source
        for at, attempt in enumerate(attempts)
        if chosen and attempt is not chosen
        if not any(_is_same(attempt, each) for each in (chosen, *attempts[:at]))
    ]
    if tally.is_released and case.student.id in arrived:
        yield f"{who} has a new submission, but released marks change only with a regrade."
    elif contest.is_open:
        yield f"{who} has submissions that compete. {in_brief(contest)}"
    elif chosen and others and not contest.is_chosen:
        sheet = sheet_marked(case, tally)
        which = f"the {definition.submission}" + (
            " with answers" if not all(a.answers for a in attempts) else ""
        )
        yield (
            f"{who} has {counted(len(others) + 1, 'submission')}, and "
            f"{'the make-up' if sheet and sheet.sitting == 'make-up' else which} counts: "
            f"{chosen.source}. Kept but not counted: {'; '.join(others)}."
        )
    if chosen and not chosen.answers and case.student.id in arrived:
        yield f"{who} handed in no answers at all, so they earn nothing: {chosen.source}."
    if attempts and tally.status == "excused":
        yield f"{who} is excused, so their script is kept but not marked."
    elif case.attendance == "absent" and any(s.sitting != "make-up" for _, s in case.handed_in):
        yield f"{who} is recorded as absent, yet has a script. It is marked."
