"""Each student's own times, in Unix seconds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from exercises.errors import InputError, counted, quoted
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.online.durations import SECONDS, extra_seconds, is_share, seconds_in
from stepmark.exam.online.rules import Online
from stepmark.lms.headers import id_key
from stepmark.store.records import Sheet

_NO_RULES = Online()


@dataclass(frozen=True)
class Times:
    """`closes` and `limit` include the `extra` time."""

    opens: float | None
    closes: float | None
    limit: float | None
    extra: float

    def deadline(self, started: float | None) -> float | None:
        runs_out = started + self.limit if self.limit and started is not None else None
        return min(filter(None, (self.closes, runs_out)), default=None)


def rules_of(exam: BuiltExam) -> Online:
    return exam.definition.online or _NO_RULES


class Extra(NamedTuple):
    """One student's `extra_time`, and the time `until` which an extension keeps the exam open."""

    length: str | None = None
    until: float = 0


def extra_time(exam: BuiltExam) -> dict[str, Extra]:
    """By id, as the roster spells it."""
    named = ((exam.find_student(typed), each) for typed, each in rules_of(exam).extra_time.items())
    extras = {student.id: Extra(each) for student, each in named if student}
    if (late := exam.definition.late) is None:
        return extras
    for typed in late.extensions:
        if student := exam.find_student(typed):
            until = late.in_time_until([typed])
            extras[student.id] = extras.get(student.id, Extra())._replace(until=until)
    return extras


def times_for(rules: Online, sheet: Sheet, own: Extra | None) -> Times:
    extra, until = own or Extra()
    window = rules.window(sheet.sitting == "make-up")
    opens, closes = (each.timestamp() if each else None for each in window)
    limit = seconds_in(rules.time_limit) if rules.time_limit else None
    more = extra_seconds(extra, limit or (closes or 0) - (opens or 0)) if extra else 0
    if closes and extra and not is_share(extra):
        closes += _hour_gained(closes, more, rules.zone)
    return Times(opens, closes and max(closes + more, until), limit and limit + more, more)


def _hour_gained(closes: float, more: int, zone: tzinfo) -> float:
    """A day more than Saturday at 17:00 is Sunday at 17:00, even if the clocks go back between.

    If they go forward, a day is still 24 hours, so that nobody gets less than they were told.
    """
    days = timedelta(days=more // SECONDS["day"])
    on_the_clock = (datetime.fromtimestamp(closes, zone) + days).timestamp()
    return max(0, on_the_clock - closes - days.total_seconds())


def last_closing(exam: BuiltExam) -> float | None:
    """When the exam has closed for everyone, whatever their extra time or their sitting."""
    return max(closings(exam), default=None)


def closings(exam: BuiltExam) -> set[float]:
    """Each time at which it closes for someone."""
    rules, extra = rules_of(exam), extra_time(exam)
    unlike = {(s.sitting, extra.get(s.student.id)): s for s in exam.sheets if s.student.id}
    times = (times_for(rules, sheet, own).closes for (_, own), sheet in unlike.items())
    return set(filter(None, times))


def require_known_students(exam: BuiltExam) -> None:
    _require_known(exam, "extra_time", rules_of(exam).extra_time)
    if late := exam.definition.late:
        _require_known(exam, "extensions", late.extensions)
        for typed in late.extensions:
            if id_key(typed) not in exam.ids_of(student := exam.student(typed)):
                raise InputError(f"extensions names {quoted(typed)}. Write it as {student.id}.")


def _require_known(exam: BuiltExam, table: str, ids: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for typed in ids:
        if not (student := exam.find_student(typed)):
            raise InputError(f"{table} names {quoted(typed)}, who is not on the roster.")
        if seen.setdefault(student.id, typed) != typed:
            raise InputError(
                f"{table} names student {student.id} twice, as {quoted(seen[student.id])} "
                f"and as {quoted(typed)}. Keep one."
            )


def rules_in_words(rules: Online | None) -> Iterator[str]:
    """How the table was read, for the instructor to check."""
    if rules is None:
        return
    times = {"opens": rules.opens, "closes": rules.closes}
    times |= {"make-up opens": rules.make_up_opens, "make-up closes": rules.make_up_closes}
    parts = [f"{name} {rules.in_words(at.timestamp())}" for name, at in times.items() if at]
    if rules.time_limit:
        parts.append(f"time limit {rules.time_limit}")
    if rules.extra_time:
        parts.append(f"extra time for {counted(len(rules.extra_time), 'student')}")
    if rules.takes("photos"):
        parts.append("typed answers or photographs" if rules.takes("typed") else "photographs only")
    most = rules.most_attempts
    parts.append(counted(most, "attempt") if most else "any number of attempts")
    yield f"Online: {'; '.join(parts)}; feedback {rules.feedback}."
