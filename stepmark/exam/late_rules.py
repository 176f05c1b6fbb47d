"""The exam file's [late] table."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
)

from exercises.errors import quoted
from grader.reading.typography import plain_text
from stepmark.exam.online.durations import SECONDS, read_length, seconds_in
from stepmark.exam.online.moments import read_time, time_in_words, zone_called, zone_name
from stepmark.lms.headers import id_key

_PENALTY = re.compile(
    r"-?(?P<percent>\d{1,3}(?:[.,]\d{1,2})?) ?(?:%|per ?cent)(?: off)? ?"
    r"(?:per|an?|each|every|/) ?(?P<unit>day|hour)(?: late)?"
)


def _penalty(value: object) -> str:
    parts = _PENALTY.fullmatch(plain_text(str(value)[:100]).lower().strip())
    if not parts or (percent := float(parts["percent"].replace(",", "."))) > 100:
        raise ValueError(
            f'{quoted(value)} is not a penalty such as "10% per day" or "2% per hour".'
        )
    return f"{percent:g}% per {parts['unit']}"


def _extension(value: object, zone: tzinfo | None) -> str:
    """A new due time, in ISO form, or a length of time, in words."""
    if isinstance(value, date) or re.search(r"\b2\d{3}\b", str(value)):
        return read_time(value, zone).isoformat()
    if not re.search(r"[a-zA-Z]", str(value)) or isinstance(value, dict | bool):
        raise ValueError('give a time, or a length with its unit, as in "j.doe" = "2 days".')
    return read_length(value)


def _zone_in(info: ValidationInfo) -> tzinfo | None:
    return zone_called(name) if (name := info.data.get("time_zone")) else None


class Late(BaseModel):
    """With no `penalty`, late work is only reported."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    time_zone: Annotated[str, AfterValidator(zone_name)] | None = None
    """The zone of times that have no offset. Left out, it is that of `[online]`."""
    due: datetime
    """Work after this time is late. The browser still takes it until `closes`, or with no `closes`
    until its marks are released."""
    penalty: Annotated[str, BeforeValidator(_penalty)] = "0% per day"
    """A share of the maximum for each day or hour begun, such as `"10% per day"` or
    `"2% per hour"`. With none, late work is only reported."""
    grace: Annotated[str, BeforeValidator(read_length)] | None = None
    """Work that is no later than this, such as `"15 minutes"`, is in time. For later work, lateness
    is counted from `due`."""
    extensions: dict[str, str] = Field(default_factory=dict)
    """More time or a new due time, by student id, as in `{ "007" = "2 days" }`. If it passes
    `closes`, the exam stays open for that student."""

    @field_validator("due", mode="before")
    @classmethod
    def _read_due(cls, value: Any, info: ValidationInfo) -> datetime:
        return read_time(value, _zone_in(info))

    @field_validator("extensions", mode="before")
    @classmethod
    def _read_extensions(cls, value: Any, info: ValidationInfo) -> Any:
        if not isinstance(value, dict):
            return value
        read = {}
        for student, given in value.items():
            try:
                read[student] = _extension(given, _zone_in(info))
            except ValueError as error:
                raise ValueError(f"for {quoted(student)}, {error}") from None
        return read

    @property
    def zone(self) -> tzinfo:
        return zone_called(self.time_zone) if self.time_zone else self.due.tzinfo or UTC

    @property
    def grace_seconds(self) -> int:
        return seconds_in(self.grace) if self.grace else 0

    def percent_for(self, seconds: float) -> float:
        """Each day or hour begun counts whole: at 10% per day, 25 hours cost 20%."""
        rate, unit = self.penalty.split("% per ")
        return min(100, round(float(rate) * -(-max(0, seconds) // SECONDS[unit]), 2))

    def due_for(self, ids: Iterable[str]) -> float:
        """In Unix seconds. `ids` are one student's id and any that they had before a rename."""
        own = set(map(id_key, ids))
        extended = (self._extended(by) for id, by in self.extensions.items() if id_key(id) in own)
        return max([self.due.timestamp(), *extended])

    def in_time_until(self, ids: Iterable[str]) -> float:
        """The end of that student's grace period."""
        return self.due_for(ids) + self.grace_seconds

    def _extended(self, extension: str) -> float:
        if "T" in extension:
            return datetime.fromisoformat(extension).timestamp()
        # Across a change of the clocks, "1 day" can mean 24 hours or the same time the next day.
        # The student gets whichever is later.
        length = timedelta(seconds=seconds_in(extension))
        on_the_clock = self.due.astimezone(self.zone) + length
        return max((self.due + length).timestamp(), on_the_clock.timestamp())

    def in_words(self, seconds: float) -> str:
        return time_in_words(datetime.fromtimestamp(seconds, self.zone))

    @property
    def as_read(self) -> str:
        """The table in words, which `build` prints for the instructor to check."""
        extended = f" Extensions: {len(self.extensions)}." if self.extensions else ""
        return f"Due {self.in_words(self.due.timestamp())}. {self.terms}{extended}"

    @property
    def terms(self) -> str:
        if not self.percent_for(1):
            return "Late work costs nothing."
        grace = f" Up to {self.grace} late costs nothing." if self.grace else ""
        return f"Late work loses {self.penalty} begun, of the maximum.{grace}"
