"""The term's marks: each assignment's, weighed into a percentage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean
from typing import Literal

from exercises.engine.rounding import printed, rounded
from stepmark.course.built_course import BuiltCourse, CourseSession
from stepmark.course.course_file import Category, CourseDefinition
from stepmark.course.late_days import settled_marks
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.definition import Definition
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.online.timetable import extra_time, rules_of, times_for
from stepmark.exam.scripts import PENDING, Case
from stepmark.files.tables import csv_text
from stepmark.lms.headers import id_key
from stepmark.store.records import Student

# "missed" work has closed with nothing handed in. "awaited" work may still come.
State = Literal["marked", "missed", "excused", "pending", "awaited"]


@dataclass(frozen=True)
class Score:
    """Only marked and missed work has `points`."""

    state: State
    points: float | None = None
    out_of: float = 0
    late: str = ""

    @property
    def share(self) -> float | None:
        return self.points / self.out_of if self.points is not None and self.out_of else None

    @property
    def cell(self) -> str:
        if self.points is not None:
            return printed(self.points)
        return "" if self.state == "awaited" else self.state


@dataclass(frozen=True)
class Standing:
    """One student's term. `categories` are percentages, of those that have a score so far."""

    student: Student
    scores: Mapping[str, Score]
    dropped: Sequence[str]
    categories: Mapping[str, float]
    total: float | None
    is_pending: bool

    @property
    def total_cell(self) -> str:
        return PENDING if self.is_pending else "" if self.total is None else printed(self.total)


@dataclass(frozen=True)
class Gradebook:
    course: BuiltCourse
    assignments: Mapping[str, ClassMarks]
    standings: Sequence[Standing]

    def having(self, state: State, name: str) -> list[str]:
        return [each.student.id for each in self.standings if each.scores[name].state == state]


def term_marks(session: CourseSession, now: datetime) -> Gradebook:
    for each in session.assignments.values():
        hand_in_expired(each.store, each.exam(), now)
    return gradebook_of(session.course, settled_marks(session), now)


def gradebook_of(course: BuiltCourse, marks: Mapping[str, ClassMarks], now: datetime) -> Gradebook:
    scores = {name: scores_in(each, now.timestamp()) for name, each in marks.items()}
    return Gradebook(course, marks, standings_of(course, scores))


def standings_of(course: BuiltCourse, scores: Mapping[str, Mapping[str, Score]]) -> list[Standing]:
    def own(student: Student) -> dict[str, Score]:
        key = id_key(student.id)
        return {name: scores[name].get(key, Score("awaited")) for name in scores}

    return [standing_of(course.definition, each, own(each)) for each in course.students]


def scores_in(marks: ClassMarks, now: float) -> dict[str, Score]:
    """One assignment's column of the gradebook, by each student's `id_key`."""
    rules, extra = rules_of(marks.exam), extra_time(marks.exam)
    late, points = marks.exam.definition.late, marks.exam.definition.points
    is_released = any(tally.is_released for tally in marks.tallies)

    def has_closed(case: Case) -> bool:
        """With no closing time, work closes once it is overdue and some marks are released."""
        if case.sheet is None:
            return False
        closes = times_for(rules, case.sheet, extra.get(case.student.id)).closes
        if case.sheet.sitting == "make-up":
            return bool(rules.make_up_closes and closes and now >= closes)
        if case.attendance == "absent":
            return True
        if closes:
            return now >= closes
        return is_released and not (late and now <= late.in_time_until(case.leeway.ids))

    def score(at: int) -> Score:
        tally = marks.tallies[at]
        note = tally.late.in_brief if tally.late else ""
        match tally.status:
            case "marked":
                # Released marks keep the maximum that they had, until they are regraded.
                script = marks.results[at].script if tally.is_overtaken else None
                out_of = script.out_of if script else printed(points)
                return Score("marked", tally.total, float(out_of), note)
            case "excused":
                return Score("excused")
            case "pending" | "missing":
                return Score("pending", late=note)
        return Score("missed", 0, points) if has_closed(marks.cases[at]) else Score("awaited")

    return {id_key(case.student.id): score(at) for at, case in enumerate(marks.cases)}


def standing_of(
    course: CourseDefinition, student: Student, scores: Mapping[str, Score]
) -> Standing:
    """Within a category each assignment counts equally. One with no score yet has no weight."""
    categories = course.categories or {"": Category(weight=1)}
    dropped, means, is_pending = list[str](), dict[str, float](), False
    for title, category in categories.items():
        names = [each.name for each in course.assignments if title in ("", each.category)]
        is_pending |= bool(category.weight) and any(scores[n].state == "pending" for n in names)
        shares = {name: share for name in names if (share := scores[name].share) is not None}
        if shares:
            # The last score is never dropped.
            lowest = sorted(shares, key=shares.__getitem__)[:-1][: category.drop_lowest]
            dropped += lowest
            means[title] = 100 * fmean(shares[name] for name in shares if name not in lowest)
    weights = [categories[title].weight for title in means]
    has_total = any(weights) and not is_pending
    total = rounded(fmean(means.values(), weights), 2) if has_total else None
    return Standing(student, scores, dropped, means, total, is_pending)


def gradebook_text(exams: Mapping[str, Definition], standings: Sequence[Standing]) -> str:
    rows = [
        [s.student.id, s.student.name, *(each.cell for each in s.scores.values()), s.total_cell]
        for s in standings
    ]
    header = ["id", "name", *exams, "total"]
    if any(exam.late for exam in exams.values()):
        header.append("late")
        for row, each in zip(rows, standings, strict=True):
            row.append("; ".join(f"{name}: {s.late}" for name, s in each.scores.items() if s.late))
    return csv_text([header, *rows])
