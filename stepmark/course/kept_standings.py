"""The term's standings as a server last worked them out, for as long as nothing has changed."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from stepmark.course.built_course import CourseSession
from stepmark.course.gradebook import Standing, term_marks
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.online.timetable import closings


@dataclass
class KeptStandings:
    _kept: tuple[object, Sequence[Standing]] = (None, ())
    _working: threading.Lock = field(default_factory=threading.Lock)

    def standings(self, session: CourseSession, now: datetime) -> Sequence[Standing]:
        with self._working:
            state = session.course, [_state(each, now) for each in session.assignments.values()]
            if state != self._kept[0]:
                self._kept = state, term_marks(session, now).standings
            return self._kept[1]


def _state(session: ExamSession, now: datetime) -> object:
    """Marks change with the records, and missed work becomes 0 as each deadline passes."""
    exam = session.exam()
    hand_in_expired(session.store, exam, now)
    passed = [at for at in closings(exam) if at <= now.timestamp()]
    if late := exam.definition.late:
        limits = (late.in_time_until([student]) for student in ("", *late.extensions))
        passed += [at for at in limits if at < now.timestamp()]
    return session.store.state_of_marks(), len(passed)
