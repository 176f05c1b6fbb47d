"""Sharing out each student's free late days among the assignments.

The course tells each assignment how many days a student has for it, as a decision in that
assignment's store. So its marks and feedback are right even when its folder is used alone.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from typing import NamedTuple, TypeVar

from stepmark.course.built_course import CourseSession, at_work_in_course
from stepmark.course.folder import is_course
from stepmark.exam.class_marks import ClassMarks, class_summary
from stepmark.exam.lateness import DAY, standing_leeway
from stepmark.exam.tallies import Tally
from stepmark.store.records import Decision, Stamp
from stepmark.store.store import Store

COURSE = "the course"

Read = TypeVar("Read")


class Need(NamedTuple):
    """The free days that an assignment would take or, once it is released, has taken."""

    days: int = 0
    is_released: bool = False


class Claim(NamedTuple):
    """One student's `need` in one assignment, and the days that it was last `allowed`."""

    need: Need
    allowed: int


def allowances(budget: int, needs: Sequence[Need]) -> Iterator[int]:
    """How many free days each assignment may use, given their needs in order of due time.

    Earlier work is served first, but it takes no day from a later mark that is released. With a
    budget of 2, if hw2 was released using 1 day, then hw1 may use only 1.
    """
    left = budget
    for at, need in enumerate(needs):
        promised = sum(later.days for later in needs[at + 1 :] if later.is_released)
        yield (allowed := max(left - promised, min(left, need.days) if need.is_released else 0))
        left -= min(allowed, need.days)


def _need(tally: Tally) -> Need:
    if not ((late := tally.late) and late.seconds):
        return Need()
    if tally.is_released:
        return Need(late.free_days, True)
    return Need(ceil(late.seconds / DAY) if late.percent or late.free_days else 0)


def claims_in(marks: ClassMarks) -> dict[str, Claim]:
    pairs = zip(marks.cases, marks.tallies, strict=True)
    return {case.student.id: Claim(_need(tally), case.leeway.free_days) for case, tally in pairs}


def note_budget(store: Store, days: int) -> None:
    """Records the term's budget in an assignment. A new one resets every student's share."""
    if standing_leeway(store.decisions([]))[None].free_days != days:
        store.decide([Decision("late-days", None, {"days": days}, "", Stamp.now(COURSE))])


def share_out(
    session: CourseSession,
    read: Callable[[str], Read],
    claims_of: Callable[[Read], Mapping[str, Claim]],
    known: Mapping[str, Read] | None = None,
) -> dict[str, Read]:
    """Shares out the free days, and gives what `read` then finds in each assignment.

    An assignment whose allowances change is read again. With submission = "best", a free day can
    make another submission count, which needs another number of days. `known` were just read.
    """
    found = dict(known or {name: read(name) for name in session.assignments})
    for _ in session.assignments:
        if not (moved := _tell(session, {name: claims_of(each) for name, each in found.items()})):
            break
        found |= {name: read(name) for name in moved}
    return found


def _tell(session: CourseSession, claims: Mapping[str, Mapping[str, Claim]]) -> list[str]:
    """Tells each assignment of any allowance that has changed, and gives their names."""
    exams = {name: session.assignments[name].exam().definition for name in claims}
    dues = {name: exam.late.due for name, exam in exams.items() if exam.late}
    names, stamp = sorted(dues, key=dues.__getitem__), Stamp.now(COURSE)
    budget, changes = session.course.definition.late_days, dict[str, list[Decision]]()
    for student in sorted({id for name in names for id in claims[name]}):
        own = {name: claims[name][student] for name in names if student in claims[name]}
        needs = [claim.need for claim in own.values()]
        for name, days in zip(own, allowances(budget, needs), strict=True):
            if own[name].allowed != days:
                decision = Decision("late-days", student, {"days": days}, "", stamp)
                changes.setdefault(name, []).append(decision)
    for name, decisions in changes.items():
        session.assignments[name].store.decide(decisions)
    return list(changes)


def settled_marks(
    session: CourseSession,
    only: Collection[str] | None = None,
    known: Mapping[str, ClassMarks] | None = None,
) -> dict[str, ClassMarks]:
    """Each assignment's marks once the free days are shared out. `known` were just worked out."""
    sessions = session.assignments
    return share_out(session, lambda name: class_summary(sessions[name], only), claims_in, known)


def settle(session: CourseSession, only: Collection[str] | None = None) -> dict[str, ClassMarks]:
    """Shares out the free days, and gives the marks of the assignments that could use them."""
    if not session.course.definition.late_days:
        return {}
    due = {name: each for name, each in session.assignments.items() if each.exam().definition.late}
    return settled_marks(replace(session, assignments=due), only)


def settle_course_of(assignment: Path) -> None:
    """Shares out the free days if this folder is in a course. Call it before freezing a mark."""
    if is_course(root := assignment.resolve().parent):
        with at_work_in_course(root) as session:
            settle(session)
