"""Filing: making a scanned sheet a submission, and updating it as pages and corrections come."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from exercises.engine.problem import key_steps
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.definition import Question
from stepmark.scan.trust.paper import Paper, read_paper, source_of
from stepmark.scan.trust.rule import Ruling, rule_on
from stepmark.store.corrections import BoxKey, Filing, keep_filing, latest_filing, unsettled_filings
from stepmark.store.records import Attempt, Sheet, Stamp
from stepmark.store.store import Store

NOT_PRINTED = "The scanned sheet was printed without this question."

Part = TypeVar("Part")


@dataclass(frozen=True)
class _Change:
    """A sheet that needs filing. `stale` are the questions that changed since the `last` filing."""

    sheet: Sheet
    paper: Paper
    attempt: Attempt | None
    last: Filing | None
    bases: dict[str, str]
    stale: list[Question]
    arithmetic: bool


def file_scripts(session: ExamSession, sheet_codes: Collection[str], stamp: Stamp) -> None:
    """Make or update the submission of each sheet that has a student and some writing.

    Each sheet is filed in one transaction. One that has not changed is left alone.
    """
    for code in dict.fromkeys(sheet_codes):
        if not (early := _change_to(session, code)):
            continue
        # Rule on the questions before taking the write lock, since that is slow. Under the lock,
        # redo only those that have changed meanwhile.
        rulings = {each.id: _ruling(early, each) for each in early.stale}
        with session.store.writing():
            if change := _change_to(session, code):
                rulings = {
                    each.id: rulings[each.id]
                    if each.id in rulings and early.bases[each.id] == change.bases[each.id]
                    else _ruling(change, each)
                    for each in change.stale
                }
                _keep(session.store, change, rulings, stamp)


def boxes_to_check(session: ExamSession) -> dict[str, dict[BoxKey, str]]:
    """The boxes that wait for a person, and why, by sheet. Checking them may bring up others."""
    counted = {question.id for question in session.exam().definition.counted}
    by_sheet = {
        filing.sheet: {box: why for box, why in filing.queries.items() if box.question in counted}
        for filing in unsettled_filings(session.store)
    }
    return {sheet: boxes for sheet, boxes in by_sheet.items() if boxes}


def scanned_attempt(store: Store, sheet: Sheet) -> Attempt | None:
    held = store.attempts([sheet.student.id]).get(sheet.student.id, [])
    own = (a for a in reversed(held) if (a.sheet, a.source) == (sheet.code, source_of(sheet.code)))
    return next(own, None)


def _change_to(session: ExamSession, code: str) -> _Change | None:
    exam, store = session.exam(), session.store
    sheet = exam.by_code.get(code)
    if not (sheet and sheet.student.id and (paper := read_paper(store, code))):
        return None
    attempt, last = scanned_attempt(store, sheet), latest_filing(store, code)
    if not (attempt or paper.pages.is_written):
        return None
    last = last if last and attempt and last.submission == attempt.number else None
    # Dropped questions are ruled on too, since a regrade may bring one back.
    questions = [
        q for q in exam.definition.questions_on(sheet) if q.is_open or q.id in sheet.problems
    ]
    bases = {question.id: paper.basis(question.id) for question in questions}
    stale = [q for q in questions if not last or last.bases.get(q.id) != bases[q.id]]
    if not stale:
        return None
    return _Change(sheet, paper, attempt, last, bases, stale, exam.definition.arithmetic)


def _ruling(change: _Change, question: Question) -> Ruling:
    problem, paper = question.problem_on(change.sheet), change.paper
    if not paper.is_printed(question.id):
        return Ruling({}, {}, dict.fromkeys(key_steps(problem), NOT_PRINTED))
    inks, unseen = paper.inks(question.id), paper.unseen(question.id)
    return rule_on(problem, inks, unseen, paper.copy_number(question.id), change.arithmetic)


def _keep(store: Store, change: _Change, rulings: Mapping[str, Ruling], stamp: Stamp) -> None:
    attempt, sheet = change.attempt, change.sheet
    answers = _updated(
        attempt.answers if attempt else {}, {q: r.answers for q, r in rulings.items()}
    )
    waiting = _updated(
        attempt.waiting if attempt else {}, {q: r.waiting for q, r in rulings.items()}
    )
    before = change.last.queries if change.last else {}
    queries = {box: why for box, why in before.items() if box.question not in rulings} | {
        BoxKey(question, step, *place): why
        for question, ruling in rulings.items()
        for (step, place), why in ruling.queries.items()
    }
    attempt = attempt or _taken_in(store, sheet, answers, stamp)
    store.reread(attempt.number, answers, waiting, stamp)
    keep_filing(store, Filing(attempt.number, sheet.code, change.bases, queries))


def _updated(old: Mapping[str, Part], new: Mapping[str, Part]) -> dict[str, Part]:
    return {question: part for question, part in {**old, **new}.items() if part}


def _taken_in(store: Store, sheet: Sheet, answers: dict[str, Any], stamp: Stamp) -> Attempt:
    when = datetime.fromisoformat(stamp.when).timestamp()
    store.take_in(
        [Attempt(sheet.student.id, sheet.code, answers, source_of(sheet.code), when)], stamp
    )
    attempt = scanned_attempt(store, sheet)
    assert attempt
    return attempt
