"""Telling whether released marks have been overtaken by a later submission, decision or rule."""

from exercises.engine.rounding import printed
from stepmark.exam.definition import Definition
from stepmark.exam.rivals import Work
from stepmark.exam.scripts import Case, Result, contest_of, lateness, sheet_marked, uncounted_in
from stepmark.exam.sheet_draws import digest


def basis_of(case: Case) -> str:
    """A digest of the records behind a result. Released marks store it, so it must not change."""
    return digest(
        [(attempt.number, attempt.sheet) for attempt, _ in case.handed_in if not attempt.is_late],
        [(o.question, o.step, o.score, o.submission, o.reason) for o in case.overrides],
        case.attendance == "excused",
        *(attempt.rereading for attempt, _ in case.handed_in if attempt.rereading),
        *(repr((o.ticks, o.rubric_changes)) for o in case.overrides if o.ticks),
    )


def is_overtaken(definition: Definition, case: Case, result: Result) -> bool:
    if not result.is_released:
        return False
    if result.basis != basis_of(case) or not _is_by_todays_rules(definition, case, result):
        return True
    sat = (Work(*each) for each in case.handed_in if each[0].number == result.submission)
    if any(lateness(definition, case, work) != result.late for work in sat):
        return True
    if case.choice is None:
        return False
    counted = contest_of(definition, case).counted
    return result.submission != (counted and counted.attempt.number)


def _is_by_todays_rules(definition: Definition, case: Case, released: Result) -> bool:
    """One copy of an exam may have released marks while another changed the points."""
    script, sheet = released.script, sheet_marked(case, released)
    questions = definition.counted_on(sheet) if sheet else definition.counted
    return (
        script is not None
        and script.out_of == printed(definition.points)
        and {q.id: q.out_of for q in script.questions}
        == {q.id: printed(q.points) for q in questions}
        and {*released.uncounted} == {*uncounted_in(definition, released.marks)}
    )
