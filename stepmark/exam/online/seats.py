"""Where one student stands at one moment: what they may see, and what they may do."""

import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from exercises.errors import InputError
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.online.rules import Online, Way
from stepmark.exam.online.timetable import Times, extra_time, last_closing, rules_of, times_for
from stepmark.store.drafts import Draft, Receipt, drafts_of, released_to, sources_of
from stepmark.store.records import SCANNED, Attempt, Sheet, Student
from stepmark.store.store import Store

# "ready" waits for the student to press Start. "finished" is over before its deadline.
Phase = Literal["early", "ready", "open", "finished", "closed"]
Feedback = Literal["none", "marks", "all"]


class NotNowError(InputError):
    """The request is sound, but the exam's rules do not allow it at this moment."""

    def __init__(self, message: str, draft: Draft | None = None) -> None:
        super().__init__(message)
        self.draft = draft


@dataclass(frozen=True)
class Seat:
    """`released_as` is the status of the marks last frozen for this sitting, or empty.

    `frozen` is the JSON of the student's last frozen marks, of whichever sitting.
    """

    exam: BuiltExam
    sheet: Sheet
    draft: Draft | None
    times: Times
    released_as: str
    is_on_paper: bool
    now: float
    frozen: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @property
    def is_released(self) -> bool:
        """Not if a regrade has sent their script back to wait for a person."""
        return self.released_as == "marked"

    @property
    def student(self) -> Student:
        return self.sheet.student

    @property
    def rules(self) -> Online:
        return rules_of(self.exam)

    @property
    def receipt(self) -> Receipt | None:
        return self.draft.receipt if self.draft else None

    @property
    def work(self) -> Draft:
        """The draft, or the one that would start now."""
        return self.draft or Draft(self.student.id, self.sheet.code, self.now)

    @property
    def has_begun(self) -> bool:
        """A draft that only records that the student has seen the key does not count."""
        work = self.work
        return bool(self.draft and (work.saved or work.receipt or not work.has_seen_key))

    @property
    def deadline(self) -> float | None:
        return self.times.deadline(self.draft.started if self.draft else None)

    @property
    def due(self) -> float | None:
        late = None if self.sheet.sitting == "make-up" else self.exam.definition.late
        return late.due_for(self.exam.ids_of(self.student)) if late else None

    @property
    def would_become_late(self) -> bool:
        """Whether handing in new answers now would replace work that came in time."""
        definition = self.exam.definition
        if not (self.due and self.receipt and definition.late and definition.submission == "last"):
            return False
        limit = definition.late.in_time_until(self.exam.ids_of(self.student))
        return self.receipt.time <= limit < self.now

    @property
    def attempts_left(self) -> int | None:
        most = self.rules.most_attempts
        return None if most is None else max(0, most - self.work.attempts)

    @property
    def phase(self) -> Phase:
        if self.deadline is not None and self.now >= self.deadline:
            return "closed"
        if self.released_as or self.is_on_paper or not self.exam.definition.links_open_the_exam:
            return "finished"
        # Whoever has seen the key stays finished, even if the rules are loosened afterwards.
        if self.work.has_seen_key or self.attempts_left == 0:
            return "finished"
        if self.times.opens and self.now < self.times.opens:
            return "early"
        return "ready" if self.times.limit and not self.draft else "open"

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "closed")

    @property
    def is_unopened(self) -> bool:
        """An exam on paper has no opening time, so it stays unopened until it has been sat."""
        if self.released_as or self.is_on_paper or self.receipt:
            return False
        return self.phase == "early" or not self.exam.definition.links_open_the_exam

    @property
    def feedback(self) -> Feedback:
        if self.is_released:
            return "all"
        waits_for_release = self.released_as or self.is_on_paper
        if waits_for_release or not self.receipt or self.rules.feedback == "on release":
            return "none"
        if self.rules.feedback == "at once":
            return "all" if self.is_over else "marks"
        return "all" if self.is_over and self.now >= (last_closing(self.exam) or 0) else "none"

    def require_open(self, way: Way = "typed") -> None:
        if self.phase != "open":
            raise NotNowError(self.why_not_open, self.draft)
        if not self.rules.takes(way):
            refused = "typed answers" if way == "typed" else "photographs"
            raise NotNowError(f"This exam does not take {refused}.", self.draft)

    @property
    def why_not_open(self) -> str:
        if self.released_as == "excused":
            return "You have been excused from this exam."
        if self.released_as and not self.is_released:
            return "Your marks are being checked. They will be here again once that is done."
        if self.is_on_paper and not self.is_released:
            return "You sat this exam on paper, so you cannot answer it here."
        if not (self.exam.definition.links_open_the_exam or self.is_released):
            return "This exam is not sat in the browser."
        match self.phase:
            case "early":
                return f"The exam opens on {self.rules.in_words(self.times.opens or 0)}."
            case "ready":
                return "The exam has a time limit. Open your link and press Start first."
            case "closed" if not self.has_begun:
                return f"The exam closed on {self.rules.in_words(self.deadline or 0)}."
            case "closed":
                return f"Your time ended on {self.rules.in_words(self.deadline or 0)}."
        if self.is_released:
            return "Your marks have been released, so your answers can no longer change."
        if self.attempts_left == 0:
            return "You have no attempts left."
        return "You have seen the solutions, so your answers can no longer change."


def sheets_to_sit(exam: BuiltExam, student: Student, begun: Container[str]) -> Sequence[Sheet]:
    """The latest comes last. A redraw leaves a student on the sheet that they have begun."""
    sheets = exam.sheets_of(student)
    alike = [sheet for sheet in sheets if sheet.sitting == sheets[-1].sitting]
    return [sheet for sheet in alike if sheet.code in begun] or alike


def seat_of(
    store: Store, exam: BuiltExam, student: Student, now: float, shown: str | None = None
) -> Seat:
    """`shown` is the code of the sheet that the student has in front of them."""
    with store.reading():
        drafts, frozen = drafts_of(store, student.id), released_to(store, student.id)
        scans = _scans_of(store, student)
    sheets = sheets_to_sit(exam, student, drafts)
    if not sheets:
        raise NotNowError("No sheet has been issued to you. Ask your instructor.")
    sheet = next((each for each in reversed(sheets) if shown in (None, each.code)), None)
    if sheet is None:
        raise NotNowError("These are no longer your questions. Open your link again.")
    times = times_for(rules_of(exam), sheet, extra_time(exam).get(student.id))
    result = json.loads(frozen) if frozen else None
    released_as = result["status"] if result and _is_for(store, sheet, result) else ""
    # A paper from the main sitting does not close a make-up.
    is_on_paper = any(sheet.sitting != "make-up" or each.sheet == sheet.code for each in scans)
    draft = drafts.get(sheet.code)
    return Seat(exam, sheet, draft, times, released_as, is_on_paper, now, result or {})


def _scans_of(store: Store, student: Student) -> list[Attempt]:
    """Their scanned scripts, except blank ones such as an absent student's unused sheet."""
    if not any(source.startswith(SCANNED) for source in sources_of(store, student.id)):
        return []
    held = store.attempts([student.id]).get(student.id, ())
    return [each for each in held if each.is_scanned and (each.answers or each.waiting)]


def _is_for(store: Store, sheet: Sheet, result: dict[str, Any]) -> bool:
    """Marks that were released for the main sitting do not close a make-up."""
    student = sheet.student.id
    if sheet.sitting != "make-up":
        return True
    if result["submission"] is not None:
        own = store.attempts([student]).get(student, ())
        return any((a.number, a.sheet) == (result["submission"], sheet.code) for a in own)
    actions = [each.action for each in store.decisions([student]) if each.student == student]
    since = actions[actions.index("make-up") :] if "make-up" in actions else actions
    return "override" in since and bool(
        {"release", "regrade"} & {*since[since.index("override") :]}
    )
