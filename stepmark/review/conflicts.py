"""Submissions that compete: laying them side by side, and recording which one staff choose."""

from dataclasses import dataclass, replace

from exercises.errors import InputError, counted
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.definition import Definition
from stepmark.exam.rivals import Contest, Work
from stepmark.exam.scripts import Case, contest_of
from stepmark.exam.sheet_draws import digest
from stepmark.exam.standing_decisions import Choice
from stepmark.review.dossier import Dossier
from stepmark.review.overrides import checked_reason
from stepmark.store.records import Decision, Stamp

NOTHING = "no submission"


@dataclass(frozen=True)
class Side:
    """One thing that staff can choose, with the student's records as they would then be.

    `place` counts the student's submissions from 1, as their history does. With 0, none counts.
    """

    place: int
    work: Work | None
    counts: bool
    dossier: Dossier

    @property
    def what(self) -> str:
        return described(self.work)

    @property
    def total(self) -> str:
        script = self.dossier.result.script
        return f"{script.score} of {script.out_of}" if script else "no mark"


def described(work: Work | None) -> str:
    if work is None:
        return NOTHING
    attempt, sheet = work
    on = "" if sheet.sitting == "main" else f" on {sheet.sitting} sheet {sheet.code}"
    if attempt.is_scanned:
        return f"the paper{on or f' on sheet {sheet.code}'}"
    if attempt.is_photographed:
        return f"the student's own photographs{on}"
    if attempt.is_late:
        return f"the version with changes that arrived too late{on}"
    return f"the answers from the browser{on}" if attempt.is_online else attempt.source + on


def in_brief(contest: Contest) -> str:
    rivals = " or ".join(dict.fromkeys(map(described, contest.rivals)))
    return f"Until you choose, what counts is {described(contest.counted)}, and not {rivals}."


def contests(marks: ClassMarks) -> list[tuple[Case, Contest]]:
    """The students who have rival submissions, whether or not staff have chosen yet."""
    cases = (case for case in marks.cases if case.handed_in)
    every = ((case, contest_of(marks.exam.definition, case)) for case in cases)
    return [(case, contest) for case, contest in every if contest.rivals]


def open_conflicts(marks: ClassMarks) -> dict[str, str]:
    """For each student who still needs a choice, a sentence on what competes."""
    return {case.student.id: in_brief(each) for case, each in contests(marks) if each.is_open}


def sides(definition: Definition, case: Case) -> list[Side]:
    """The one that counts, and its rivals. Where it has none, all the student's submissions."""
    contest = contest_of(definition, case)
    shown = [contest.counted, *contest.rivals] if contest.rivals else contest.handed_in
    numbers = {work.attempt.number if work else None for work in shown}
    if _can_have_none(case):
        numbers.add(None)
    counting = contest.counted.attempt.number if contest.counted else None
    found = []
    for place, work in enumerate((None, *contest.handed_in)):
        if (number := work.attempt.number if work else None) in numbers:
            chosen = replace(case, choice=Choice(number, _numbers(case)), attendance=None)
            found.append(Side(place, work, number == counting, Dossier(definition, chosen, [])))
    return found


def version(case: Case) -> str:
    """A page sends it back with a choice, to show that the submissions are still the same."""
    return digest(
        [(each.number, each.sheet, each.answers) for each, _ in case.handed_in], case.choice
    )


def choose(session: ExamSession, case: Case, place: int, reason: str, stamp: Stamp) -> str:
    """Says what was done. A new choice replaces any earlier one."""
    student, held = case.student.id, case.handed_in
    if not (1 <= place <= len(held) or (place == 0 and _can_have_none(case))):
        raise InputError(
            f"Student {student} has {counted(len(held), 'submission')}, "
            f"so there is no number {place} to choose."
        )
    work = Work(*held[place - 1]) if place else None
    details = {
        "submission": work.attempt.number if work else None,
        "among": _numbers(case),
        "what": described(work),
    }
    session.store.decide([Decision("choose", student, details, checked_reason(reason), stamp)])
    return f"For student {student}, what counts is now {described(work)}."


def _numbers(case: Case) -> tuple[int, ...]:
    return tuple(attempt.number for attempt, _ in case.handed_in)


def _can_have_none(case: Case) -> bool:
    return bool(case.handed_in) and all(attempt.is_late for attempt, _ in case.handed_in)
