"""The review list: the answers that a person should look at, less those that one has accepted."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from exercises.engine.rounding import printed
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.scripts import PENDING, Case, Result, counting, mark_case
from stepmark.exam.sheet_draws import digest
from stepmark.review.appeals import open_appeals
from stepmark.review.conflicts import contests, in_brief
from stepmark.store.records import Attempt, Decision
from templates.report.class_report import Doubt

WITHHELD = "Follow-through withheld: the step follows from earlier values that were mostly wrong."
OUTDATED = "The answers have changed since an override. It stands, unless the sheet is another."
CONTESTED = "Two copies of this exam each set a mark here. The history has both."
COMPETING = "Submissions compete. "
APPEAL = "The student appeals: "


def review_list(marks: ClassMarks, decisions: Sequence[Decision]) -> list[Doubt]:
    """Competing submissions come first, with no question named. Then appeals, then the rest."""
    conflicts = [
        Doubt(case.student.id, case.student.name, "", "", "", "", COMPETING + in_brief(contest), "")
        for case, contest in contests(marks)
        if contest.is_open
    ]
    names = {case.student.id: case.student.name for case in marks.cases}
    appeals = [
        Doubt(
            a.student,
            names[a.student],
            a.question,
            a.step,
            a.mark.split()[0],
            "",
            APPEAL + a.text,
            "",
        )
        for a in open_appeals(marks.exam, decisions)
        if a.student in names
    ]
    rest = (doubt for _, _, own in open_doubts(marks, decisions) for doubt in own)
    return [*conflicts, *appeals, *rest]


def open_doubts(
    marks: ClassMarks, decisions: Iterable[Decision]
) -> Iterator[tuple[Case, Attempt | None, list[Doubt]]]:
    """Each student's doubts, with the submission that they are about.

    A decision settles a doubt at once, even if released marks await a regrade.
    """
    accepted = acceptances(decisions)
    for at, (case, tally) in enumerate(zip(marks.cases, marks.tallies, strict=True)):
        if tally.is_overtaken or tally.needs_review:
            result = (
                mark_case(marks.exam.definition, case) if tally.is_overtaken else marks.results[at]
            )
            yield case, counting(case, result), unaccepted(case, result, accepted)
        else:
            yield case, counting(case, tally), []


def acceptances(decisions: Iterable[Decision]) -> set[str]:
    return {each.details["doubt"] for each in decisions if each.action == "accept"}


def unaccepted(case: Case, result: Result, accepted: Collection[str]) -> list[Doubt]:
    return [
        doubt
        for doubt in doubts(result)
        if not accepted or fingerprint(doubt, counting(case, result)) not in accepted
    ]


def fingerprint(doubt: Doubt, attempt: Attempt | None) -> str:
    """Identifies a doubt that a person accepts. A new answer or mark makes it a new doubt."""
    answers = attempt and (attempt.sheet, sorted(attempt.answers.get(doubt.question, {}).items()))
    marks = (doubt.score, doubt.would_be) if doubt.step else ()
    return digest(doubt.id, doubt.question, doubt.step, answers, marks)


def doubts(result: Result) -> Iterator[Doubt]:
    who = result.student.id, result.student.name
    for question in result.script.questions if result.script else ():
        if question.id in result.outdated:
            yield Doubt(*who, question.id, "", question.score, "", OUTDATED, "")
        elif question.id in result.contested:
            yield Doubt(*who, question.id, "", question.score, "", CONTESTED, "")
        for shown in question.steps:
            step = result.marks[question.id].steps[shown.name]
            reasons = [f"Not read: {why}." for why in step.unread]
            reasons += [WITHHELD] if step.withheld else []
            reasons += [step.feedback] if step.verdict == PENDING else []
            if reasons:
                would_be = printed(step.score + step.withheld) if step.withheld else ""
                why, answer = " ".join(reasons), "; ".join(shown.written)
                score = PENDING if step.verdict == PENDING else shown.score
                yield Doubt(*who, question.id, shown.name, score, would_be, why, answer)
