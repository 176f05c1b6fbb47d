"""Adding to a rubric, changing its items and hiding it, while answers are being marked."""

import secrets
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from exercises.engine.rounding import fit_in, printed
from exercises.errors import InputError, quoted
from grader.marking.maxima import step_maxima
from grader.reading.numbers import read_number
from grader.reading.outcome import UnreadableError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.definition import Question
from stepmark.exam.rubrics import (
    Edit,
    Item,
    StepRubric,
    filed_rubrics,
    standing_changes,
    step_rubric,
)
from stepmark.exam.sheet_draws import digest
from stepmark.exam.standing_decisions import standing_overrides
from stepmark.review.overrides import checked_reason
from stepmark.store.records import Decision, Sheet, Stamp

LONGEST_ITEM = 300
MOST_ITEMS = 60


@dataclass(frozen=True)
class OpenRubric:
    """One step's rubric, with the `decisions` that made it so."""

    question: str
    step: str
    rubric: StepRubric
    decisions: list[Decision]

    def version(self, item: Item) -> str:
        return digest(item.id, item.text, item.share, self.rubric.out_of)[:16]

    def author(self, item: Item) -> str:
        """Who last edited an item that staff added. Empty for an item from the exam file."""
        own = [d for d in self.decisions if d.details.get("edit", {}).get("item") == item.id]
        return own[-1].stamp.who if own and item.filed_share is None else ""


def open_rubrics(
    session: ExamSession, question: Question, sheet: Sheet | None = None
) -> dict[str, OpenRubric]:
    """By step, in the words of this sheet, or else of the newest."""
    exam = session.exam()
    sheets = [sheet] if sheet else exam.definition.samples(question, exam.sheets)
    if not sheets or not (filed := filed_rubrics(problem := question.problem_on(sheets[-1]))):
        return {}
    maxima = step_maxima(problem, question.points, exam.definition.mark_unit)
    decisions, rubrics = session.store.decisions_to("rubric"), {}
    for step, items in filed.items():
        key = (question.id, step)
        own = [d for d in decisions if (d.details["question"], d.details["step"]) == key]
        rubric = step_rubric(items, standing_changes(own)[key], maxima[step])
        rubrics[step] = OpenRubric(*key, rubric, own)
    return rubrics


def times_ticked(session: ExamSession, question: str) -> Counter[tuple[str, str]]:
    """By step and item."""
    return Counter(
        (each.ticks.step, item)
        for own in standing_overrides(session.store.decisions_to("override")).values()
        for each in own
        if each.ticks and each.question == question
        for item in each.ticks.items
    )


def add_item(session: ExamSession, to: OpenRubric, text: str, points: str, stamp: Stamp) -> str:
    """Gives its id. With no points it is a comment. Adding the same item again adds nothing."""
    text, worth = _checked_text(text), _checked_points(points, to.rubric.out_of)
    for item in to.rubric.items:
        if item.text.casefold() == text.casefold():
            if to.rubric.points(item) != worth:
                raise InputError("The rubric has that item already, with other points.")
            return item.id
    if len(to.rubric.items) >= MOST_ITEMS:
        raise InputError(f"A rubric has at most {MOST_ITEMS} items.")
    edit = Edit(secrets.token_hex(6), text, worth and worth / to.rubric.out_of)
    _record(session, to, {"edit": asdict(edit), "text": text, "points": worth}, stamp)
    return edit.item


def change_item(
    session: ExamSession, of: OpenRubric, item: Item, text: str, points: str, stamp: Stamp
) -> None:
    """Only what differs is recorded: the text may vary by sheet, and the points were rounded."""
    is_reworded = checked_reason(text) != checked_reason(item.text)
    new_text = _checked_text(text) if is_reworded else None
    worth = _checked_points(points, of.rubric.out_of)
    share = None if worth == of.rubric.points(item) else worth / of.rubric.out_of
    if is_reworded or share is not None:
        edit = asdict(Edit(item.id, new_text, share, item.filed_share))
        _record(session, of, {"edit": edit, "text": new_text or item.text, "points": worth}, stamp)


def set_hidden(session: ExamSession, of: OpenRubric, is_hidden: bool, stamp: Stamp) -> None:
    if is_hidden != of.rubric.is_hidden:
        _record(session, of, {"is_hidden": is_hidden}, stamp)


def _record(session: ExamSession, of: OpenRubric, details: dict[str, Any], stamp: Stamp) -> None:
    place = {"question": of.question, "step": of.step}
    session.store.decide([Decision("rubric", None, place | details, "", stamp)])


def _checked_text(typed: str) -> str:
    if not 0 < len(text := checked_reason(typed)) <= LONGEST_ITEM:
        raise InputError(f"An item needs some text, of at most {LONGEST_ITEM} characters.")
    return text


def _checked_points(typed: str, out_of: float) -> float:
    try:
        points = read_number(typed) if typed.strip() else 0
    except UnreadableError:
        points = None
    if points is None or {*"%/"} & {*typed} or not (abs(points) <= out_of and fit_in([points], 2)):
        most = printed(out_of)
        raise InputError(
            f"The points {quoted(typed)} must be a number from -{most} to {most}, "
            "with at most 2 decimals."
        )
    return points
