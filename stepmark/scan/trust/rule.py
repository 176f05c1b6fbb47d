"""Deciding which boxes of one question a person must check, so that no misreading costs a mark."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from exercises.engine.problem import Problem, form, key_steps
from exercises.engine.shapes import (
    Place,
    trace_of,
)
from grader.marking.judgement import Judgement, judge
from grader.reading.answers import read_answer
from stepmark.scan.trust.accidents import accidents
from stepmark.scan.trust.evidence import Evidence
from stepmark.scan.trust.traces import suspect_moves
from stepmark.scan.trust.written import Ink, WrittenStep

UNREADABLE = "It cannot be read as an answer."
COSTLY = "Nothing else in the script bears it out."
UNCHECKED = "A person has yet to check how the scan of this question was read."
# A vector with up to this many wrong boxes may be right and misread, so each of those is checked.
FEW = 2

# A step's name, and a place in it.
StepBox = tuple[str, Place]


@dataclass(frozen=True)
class Ruling:
    """The `answers` as read, the boxes to check now (`queries`), and the steps `waiting` on those.

    Each query and each waiting step comes with its reason.
    """

    answers: dict[str, Any]
    queries: dict[StepBox, str]
    waiting: dict[str, str]


def rule_on(
    problem: Problem,
    inks: Mapping[str, Mapping[Place, Ink]],
    unseen: Mapping[str, str] | None = None,
    copy: int = 1,
    arithmetic: bool = False,
) -> Ruling:
    """Ask first about boxes that are hard to read, and then about unconfirmed ones that cost marks.

    `unseen` has the steps on a page that is missing or disputed, with the reason. The ruling is the
    same under every marking policy, so a regrade cannot make a mark depend on an unchecked reading.
    """
    unseen = unseen or {}
    steps = {s.name: WrittenStep(s.shape, inks.get(s.name, {}), arithmetic) for s in form(problem)}
    prose = [name for name, step in steps.items() if step.shape.scoring == "person"]
    # The text differs for another copy of the page, so a mark for the first comes up for review.
    where = "(on the scanned sheet)" if copy == 1 else f"(on copy {copy} of the scanned page)"
    # Prose that may have faded is not blank until a person has looked.
    unsure = [name for name in prose if any(ink.doubt for ink in steps[name].inks.values())]
    answers = {
        name: where if name in prose else step.answer
        for name, step in steps.items()
        if step.answer is not None or name in unsure
    }
    if len(prose) == len(steps):
        return Ruling(answers, {}, dict(unseen))
    seen = {name: step for name, step in steps.items() if name not in unseen and name not in prose}
    # Correcting an illegible box may clear other doubts, so those are not asked about yet.
    queries = _unconfirmed(seen, _illegible(seen)) or _costly(problem, seen)
    if not (queries or unseen):
        return Ruling(answers, {}, {})
    asked_in = {name for name, _ in queries}
    settled = [name for name in seen if name not in asked_in and _is_as_key(problem, name, seen)]
    why = next(iter(unseen.values()), UNCHECKED)
    # A spare step, such as an unused round, carries no marks. It waits only if its own box is
    # asked.
    marked = [*key_steps(problem), *(name for name in steps if name in asked_in)]
    waiting = {
        name: unseen.get(name, why)
        for name in marked
        if name not in settled and (name not in prose or name in unseen)
    }
    return Ruling(answers, queries, waiting)


def _unconfirmed(
    steps: Mapping[str, WrittenStep], queries: Mapping[StepBox, str]
) -> dict[StepBox, str]:
    return {
        (name, at): why for (name, at), why in queries.items() if not steps[name].is_confirmed(at)
    }


def _illegible(steps: Mapping[str, WrittenStep]) -> dict[StepBox, str]:
    queries: dict[StepBox, str] = {}
    for name, step in steps.items():
        doubted = {at: why for at, why in step.doubted().items() if not step.is_confirmed(at)}
        # One doubtful box can make its whole row unreadable, so ask about that box alone.
        rows = step.shape.form.row_at
        held_up = {box.place for at in doubted for box in rows[at].fields}
        held_up = set() if step.shape.is_matrix else held_up
        unreadable = {at: UNREADABLE for at in step.unreadable() if at not in held_up}
        queries |= {(name, at): why for at, why in (unreadable | doubted).items()}
    return queries


def _costly(problem: Problem, steps: Mapping[str, WrittenStep]) -> dict[StepBox, str]:
    """The boxes to check in the first step that has any. Correcting them may clear later steps."""
    evidence = Evidence(problem, steps)
    try:
        names = [name for name in evidence.judgements if name in steps]
        for search, name in product((_suspects, _right_by_accident), names):
            if places := list(search(evidence, name)):
                return {(name, at): COSTLY for at in places}
    except Exception:
        # If the marker fails on these values, ask about every box.
        every = {(name, at): COSTLY for name, step in steps.items() for at in step.texts}
        return _unconfirmed(steps, every)
    return {}


def _suspects(evidence: Evidence, name: str) -> Iterator[Place]:
    """The boxes of a step that lose marks, and that neither a person nor the script confirms."""
    step, judgement = evidence.steps[name], evidence.judgements[name]
    shape, written = judgement.asked.step.shape, judgement.reading.cells
    if not written:
        return
    if (trace := trace_of(shape)) and trace.machine:
        confirmed = {at for at in written if step.is_confirmed(step.places_of[at][0])}
        is_named = written in judgement.asked.mistaken_cells.values()
        moves = suspect_moves(trace, trace.machine, trace.value(written), confirmed, is_named)
        yield from (step.places_of[at][0] for at in moves)
        return
    lacks_a_row = not written.keys() >= judgement.expected.keys()
    wrong = _losing(judgement, lacks_a_row)
    named = evidence.named(name) if wrong else set()
    for key in wrong:
        blamed = step.places_to_blame(key, judgement.expected.get(key), lacks_a_row)
        places = [at for at in blamed if not step.is_confirmed(at)]
        if not places or key in named or evidence.is_followed((name, key), wrong):
            continue
        is_vector = shape.form.has_vectors and len(blamed) > FEW
        if is_vector and not evidence.has_wrong_dependant((name, key)):
            # The vector is marked as one cell, so one confirmed wrong box is enough.
            places = places[:1] if places == blamed else []
        yield from places


def _right_by_accident(evidence: Evidence, name: str) -> Iterator[Place]:
    step = evidence.steps[name]
    for key, likelier in accidents(evidence, name):
        yield from (
            at for at in step.places_to_blame(key, likelier, False) if not step.is_confirmed(at)
        )


def _losing(judgement: Judgement, lacks_a_row: bool) -> list[Any]:
    """The cells that lose marks.

    If a row is missing, an extra row may be it, with a misread label.
    """
    strays = [key for key in judgement.reading.cells if key not in judgement.expected]
    return list(dict.fromkeys([*judgement.wrong, *(strays if lacks_a_row else ())]))


def _is_as_key(problem: Problem, name: str, steps: Mapping[str, WrittenStep]) -> bool:
    """Whether the step matches the key. If so, it has full marks whatever the other steps hold."""
    if (key := key_steps(problem).get(name)) is None:
        return False
    reading = read_answer(key.step.shape, steps[name].answer, key.cells, steps[name].arithmetic)
    tolerance = key.step.tolerance(problem.givens.decimals)
    judgement = judge(key, key, (), reading, tolerance, explains=False)
    # How far rounding may lead from the key depends on what the earlier steps hold.
    return judgement.share == 1 and judgement.matches_key
