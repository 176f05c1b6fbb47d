"""The overrides, attendance and choices that stand, worked out from the record of decisions."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal, NamedTuple

from exercises.engine.problem import Problem
from exercises.engine.rounding import printed, rounded
from grader.marking.marks import Marks, StepMarks, Verdict
from stepmark.exam.rubrics import Changes, filed_rubrics, standing_changes, step_rubric
from stepmark.store.records import Attempt, Decision, Sitting

Attendance = Literal["present", "absent", "excused"]

# The extra step that makes a question's steps add up to the mark that a person set.
ADJUSTMENT = "(adjustment)"


@dataclass(frozen=True)
class Ticks:
    """The rubric items that apply to a written step. If not `is_sum`, the mark was typed."""

    step: str
    items: tuple[str, ...]
    is_sum: bool


@dataclass(frozen=True)
class Override:
    """A mark that a person set, on one step or, with no `step`, on a whole question.

    `out_of`, `submission` and `sitting` are as they were at that time. `answers` is a digest of the
    answers that were marked, `sheet` is the code of their sheet, and `replaces` is the earlier
    override that the person saw. Older overrides lack these three.

    `is_contested` means that it displaced a mark that was set in another copy of the exam. For a
    mark by rubric, `rubric_changes` are the later edits to its ticked items, and `by_rubric` gives
    its present score.
    """

    question: str
    step: str | None
    score: float
    out_of: float
    submission: int | None
    reason: str
    sitting: Sitting = "main"
    answers: str = ""
    sheet: str = ""
    replaces: float | None = field(default=None, compare=False)
    is_contested: bool = False
    ticks: Ticks | None = None
    rubric_changes: Changes = field(default_factory=Changes, compare=False)

    @property
    def is_by_rubric(self) -> bool:
        return bool(self.ticks and self.ticks.is_sum)

    def is_on_other(self, attempt: Attempt) -> bool:
        """Whether the answers have changed since, as when a scanned box is corrected."""
        return self.answers not in ("", answers_digest(attempt, self.question))

    def covers(self, other: "Override") -> bool:
        return self.question == other.question and self.step in (None, other.step)

    def is_in_place_of(self, other: "Override") -> bool:
        is_same_item = (self.question, self.step) == (other.question, other.step)
        return is_same_item and other.sheet in ("", self.sheet)

    def scaled(self, out_of: float) -> float:
        return rounded(self.score * out_of / self.out_of, 2) if self.out_of else 0


class Choice(NamedTuple):
    """The submission that staff chose to count, if any, `among` all those that they were shown."""

    submission: int | None
    among: tuple[int, ...]


def answers_digest(attempt: Attempt, question: str) -> str:
    answers = json.dumps(attempt.answers.get(question), sort_keys=True)
    return sha256(answers.encode()).hexdigest()[:16]


def standing_overrides(decisions: Sequence[Decision]) -> dict[str, list[Override]]:
    """Each student's overrides, oldest first. `applying_overrides` picks those that count."""
    standing: dict[str, list[Override]] = defaultdict(list)
    changes = standing_changes(decisions)
    for decision in decisions:
        if decision.action == "override" and decision.student:
            details = dict(decision.details)
            stored = details.pop("ticks", None)
            new = Override(**details, reason=decision.reason)
            if stored:
                ticks = Ticks(**stored | {"items": tuple(stored["items"])})
                bearing = changes[new.question, ticks.step].to(ticks.items)
                new = replace(new, ticks=ticks, rubric_changes=bearing)
            clears = decision.details["score"] is None
            standing[decision.student] = _after(standing[decision.student], new, clears)
    return standing


def _after(standing: list[Override], new: Override, clears: bool) -> list[Override]:
    """The overrides that stand once `new` is set or, if it `clears`, taken back.

    Clearing the mark of q1 brings back an earlier override on q1.total. Clearing q1 a second time
    removes that too.
    """
    gone = [old for old in standing if new.is_in_place_of(old)]
    if not new.sheet or (clears and new.replaces is None):
        gone = [old for old in standing if new.covers(old)]
    elif gone and gone[-1].score not in (new.replaces, new.score):
        new, clears = replace(gone[-1] if clears else new, is_contested=True), False
    return [old for old in standing if old not in gone] + ([] if clears else [new])


def standing_attendance(decisions: Iterable[Decision]) -> dict[str, Attendance]:
    return {
        d.student: d.details["status"] for d in decisions if d.action == "attendance" and d.student
    }


def standing_choices(decisions: Iterable[Decision]) -> dict[str, Choice]:
    return {
        d.student: Choice(d.details["submission"], tuple(d.details["among"]))
        for d in decisions
        if d.action == "choose" and d.student
    }


def by_rubric(override: Override, problem: Problem, marks: Marks) -> Override:
    """The override with the score that its ticks earn today, and their text before its reason."""
    if not (ticks := override.ticks) or ticks.step not in marks.steps:
        return override
    filed, out_of = filed_rubrics(problem).get(ticks.step, ()), marks.steps[ticks.step].out_of
    rubric = step_rubric(filed, override.rubric_changes, out_of)
    score = rubric.score(ticks.items) if ticks.is_sum else override.scaled(out_of)
    reason = f"{rubric.told(ticks.items, with_points=ticks.is_sum)} {override.reason}".strip()
    return replace(override, score=score, out_of=out_of, reason=reason)


def overridden(marks: Marks, overrides: Sequence[Override]) -> Marks:
    """`overrides` are those on this one question."""
    steps = dict(marks.steps)
    for override in overrides:
        name = override.step or (next(iter(steps)) if len(steps) == 1 else None)
        if name is None:
            steps = _adjusted(marks, override)
        elif name in steps:
            steps[name] = _set(steps[name], override.scaled(steps[name].out_of), override.reason)
    return Marks(steps)


def _set(step: StepMarks, score: float, reason: str) -> StepMarks:
    verdict: Verdict = "correct" if score == step.out_of else "partial" if score else "wrong"
    if step.verdict == "pending":
        return StepMarks(score, step.out_of, verdict, None, reason)
    note = f"Your instructor changed this mark from {printed(step.score)}: {reason}"
    if verdict == "correct":
        return StepMarks(score, step.out_of, verdict, None, note)
    return StepMarks(score, step.out_of, verdict, step.mistake, f"{step.feedback} {note}".strip())


def _adjusted(marks: Marks, override: Override) -> dict[str, StepMarks]:
    score = override.scaled(marks.out_of)
    note = f"Your instructor set this question's mark to {printed(score)}. {override.reason}"
    settled = {
        name: StepMarks(0, step.out_of, "blank", None, "")
        if step.verdict == "pending"
        else replace(step, withheld=0, unread=())
        for name, step in marks.steps.items()
    }
    change = rounded(score - marks.score, 2)
    return settled | {ADJUSTMENT: StepMarks(change, 0, "partial", None, note.strip())}
