"""The term's standings on a server. Only an assignment that has changed is read again."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from stepmark.course.built_course import CourseSession
from stepmark.course.gradebook import Score, Standing, scores_in, standings_of
from stepmark.course.late_days import Claim, claims_in, share_out
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import class_summary
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.online.timetable import closings


class _Column(NamedTuple):
    """What the gradebook needs of one assignment, as it was in that `state`."""

    state: object
    scores: dict[str, Score]
    claims: dict[str, Claim]


@dataclass
class KeptStandings:
    _columns: dict[str, _Column] = field(default_factory=dict)
    _working: threading.Lock = field(default_factory=threading.Lock)

    def standings(self, session: CourseSession, now: datetime) -> Sequence[Standing]:
        with self._working:
            columns = share_out(
                session, lambda name: self._column(session, name, now), lambda each: each.claims
            )
        return standings_of(session.course, {name: each.scores for name, each in columns.items()})

    def _column(self, course: CourseSession, name: str, now: datetime) -> _Column:
        state = _state(session := course.assignments[name], now)
        if name not in self._columns or self._columns[name].state != state:
            marks = class_summary(session)
            scores = scores_in(marks, now.timestamp())
            self._columns[name] = _Column(state, scores, claims_in(marks))
        return self._columns[name]


def _state(session: ExamSession, now: datetime) -> object:
    """Marks change with the records, and missed work becomes 0 as each deadline passes."""
    exam = session.exam()
    hand_in_expired(session.store, exam, now)
    passed = [at for at in closings(exam) if at <= now.timestamp()]
    if late := exam.definition.late:
        limits = (late.in_time_until([student]) for student in ("", *late.extensions))
        passed += [at for at in limits if at < now.timestamp()]
    return session.store.state_of_marks(), len(passed)
