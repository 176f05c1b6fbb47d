"""`release` freezes the marks, and `regrade` is the one way to change them after that."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from exercises.errors import InputError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.changes import (
    marking_changes,
    require_same_problems,
    require_wording_in_place,
    revised,
)
from stepmark.exam.class_marks import ClassMarks, class_marks, class_summary, frozen, marked_afresh
from stepmark.exam.definition import Definition, reweighted
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.mistake_costs import (
    NewCost,
    costed,
    require_known_mistakes,
    with_cost,
    with_costs_kept,
)
from stepmark.exam.scripts import Result
from stepmark.name_list import listed
from stepmark.review.overrides import checked_reason
from stepmark.store.records import Decision, ExamRecord, Stamp, Student


@dataclass(frozen=True)
class Change:
    """`before` and `after` map `total` and each question that moves to its mark, as "3 of 4"."""

    student: Student
    before: dict[str, str]
    after: dict[str, str]


@dataclass(frozen=True)
class Regrade:
    """What a regrade would do. `refrozen` replaces released results that differ.

    `withdrawn` are the students whose released marks would go back to waiting for a person.
    """

    exam: ExamRecord
    rules: list[str]
    changes: list[Change]
    refrozen: dict[str, bytes]
    overrides: int
    withdrawn: list[str]

    @property
    def withdrawal(self) -> str:
        if not self.withdrawn:
            return ""
        return (
            f"The released marks of {listed(self.withdrawn)} are withdrawn by this regrade, since "
            "part of the script waits for a person. Their link says that the marks are being "
            "checked until you release again. To avoid that, first check the boxes or mark it."
        )

    @property
    def does_anything(self) -> bool:
        return bool(self.rules or self.changes or self.refrozen)


def ready_for_release(marks: ClassMarks) -> Iterator[Result]:
    return (each for each in marks.results if each.status == "marked" and not each.is_released)


def release(session: ExamSession, stamp: Stamp, only: Collection[str] | None = None) -> int:
    """Freezes each finished script that is not yet frozen, and gives how many those are."""
    summary, decisions, released = class_summary(session, only), [], dict[str, bytes]()
    ready = [result.student.id for result in ready_for_release(summary)]
    if not ready and not any(tally.is_released for tally in summary.tallies):
        raise InputError("No script is fully marked yet, so there is nothing to release.")
    for result in ready_for_release(class_marks(session, ready)):
        decisions.append(Decision("release", result.student.id, _figures(result), "", stamp))
        released |= frozen([result])
    session.store.decide(decisions, released=released)
    return len(released)


def plan_regrade(
    session: ExamSession, exam_file: Path | None, cost: NewCost | None = None
) -> Regrade:
    """With no exam file or cost, the rules stay, and released marks catch up with the records."""
    before, record = class_marks(session), session.store.exam()
    assert record
    old = new = before.exam.definition
    if exam_file:
        new, seed = read_exam_file(exam_file)
        require_same_problems(record, new, seed, exam_file)
        require_wording_in_place(old, new, exam_file)
        _require_markable(new, before, exam_file)
        new = with_costs_kept(old, new)
    if cost:
        new = with_cost(new, cost)
    if exam_file or cost:
        require_known_mistakes(new, exam_file or "The exam", _mistakes_met(session))
        record = revised(record, new)
    after = marked_afresh(session, replace(before.exam, definition=new), before.cases)
    rules = marking_changes(old, new)
    changes, refrozen, withdrawn = list[Change](), dict[str, bytes](), list[str]()
    for was, now in zip(before.results, after, strict=True):
        changes += filter(None, [_change(was, now)])
        if was.is_released and _differs(was, now, in_wording_too=bool(rules)):
            refrozen |= frozen([now])
        withdrawn += [now.student.id] if was.is_released and now.status == "pending" else []
    overrides = sum(len(case.overrides) for case in before.cases)
    return Regrade(record, rules, changes, refrozen, overrides, withdrawn)


def _mistakes_met(session: ExamSession) -> dict[str, set[str]]:
    """By question: those that students have shown, and those that have a cost already."""
    met = costed(session.exam().definition)
    for result in class_summary(session).results:
        for question, own in result.marks.items():
            met[question].update(step.mistake for step in own.steps.values() if step.mistake)
    return met


def _require_markable(new: Definition, marks: ClassMarks, exam_file: Path) -> None:
    for question in new.questions:
        try:
            for sheet in new.samples(question, marks.exam.sheets)[-1:]:
                reweighted(question.problem_on(sheet), question.step_weights)
        except ValueError as error:
            raise InputError(f"{exam_file}, question {question.id}: {error}") from None


def _differs(was: Result, now: Result, in_wording_too: bool) -> bool:
    """An upgrade may reword a prompt or a remark, which alone is no reason to regrade."""
    was = replace(was, is_released=False)
    return was != now if in_wording_too else _substance(was) != _substance(now)


def _substance(result: Result) -> object:
    """The parts of a result that matter to a regrade: its marks, and the instructor's titles."""
    script = result.script
    titles = script and [script.title, *(each.title for each in script.questions)]
    steps = [
        (question, name, step.score, step.out_of, step.verdict)
        for question, marks in result.marks.items()
        for name, step in marks.steps.items()
    ]
    return replace(result, marks={}, script=None), titles, steps


def _figures(result: Result) -> dict[str, Any]:
    if result.script is None:
        return {"total": result.status}
    marked = {question.id: question for question in result.script.questions}
    return {
        name: f"{each.score} of {each.out_of}"
        for name, each in (marked | {"total": result.script}).items()
    }


def _change(was: Result, now: Result) -> Change | None:
    before, after = _figures(was), _figures(now)
    moved = [name for name in before | after if before.get(name) != after.get(name)]
    names = [*(name for name in moved if name != "total"), "total"]
    old, new = ({name: each.get(name, "none") for name in names} for each in (before, after))
    return Change(now.student, old, new) if moved else None


def apply_regrade(session: ExamSession, regrade: Regrade, reason: str, stamp: Stamp) -> None:
    decisions = [Decision("regrade", None, {"rules": regrade.rules}, checked_reason(reason), stamp)]
    decisions += [
        Decision("regrade", c.student.id, {"before": c.before, "after": c.after}, "", stamp)
        for c in regrade.changes
    ]
    session.store.decide(decisions, regrade.exam, regrade.refrozen)
