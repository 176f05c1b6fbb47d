"""The exam file's [online] table."""

import re
from datetime import UTC, datetime, tzinfo
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from stepmark.exam.online.durations import is_share, read_extra, read_length
from stepmark.exam.online.moments import read_time, time_in_words, zone_called, zone_name

# How answers come in at a link.
Way = Literal["typed", "photos"]


def _spaced(value: object) -> object:
    return re.sub(r"[-_\s]+", " ", value).strip().lower() if isinstance(value, str) else value


def _count(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number.")
    return value


class Online(BaseModel):
    """Lengths of time are kept in words. With no field set, a link simply opens the exam."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    time_zone: Annotated[str, AfterValidator(zone_name)] | None = None
    """The zone in which times are read and shown, such as `"Europe/London"` or `"UTC+5:30"`.
    Without it, each time needs its own offset."""
    opens: datetime | None = None
    """When links start to open the exam. Left out, they do so at once."""
    closes: datetime | None = None
    """When the exam ends. Left out, a student can work until their marks are released."""
    make_up_opens: datetime | None = None
    """Replaces `opens` for students who have a make-up sheet."""
    make_up_closes: datetime | None = None
    """Replaces `closes` for those students. Give both make-up times, or neither."""
    time_limit: Annotated[str, BeforeValidator(read_length)] | None = None
    """Such as `"90 minutes"`. It runs from when the student presses Start, and covers all their
    attempts. `closes` cuts it short."""
    extra_time: dict[str, Annotated[str, BeforeValidator(read_extra)]] = Field(default_factory=dict)
    """A length or a share, by student id, as in `{ "007" = "25%", s02 = "20 minutes" }`. It is
    added to both their time limit and their closing time."""
    attempts: Annotated[int, Field(ge=1, le=1000), BeforeValidator(_count)] | None = None
    """How often a student can submit. Left out, there is no limit, except that feedback at once
    allows one attempt."""
    feedback: Annotated[
        Literal["at once", "after closing", "on release"], BeforeValidator(_spaced)
    ] = "on release"
    """When a student sees their marked script."""
    hand_in: Annotated[Literal[Way, "either"], BeforeValidator(_spaced)] = "typed"
    """Whether students type their answers, send photographs of their sheet, or do either."""

    @field_validator("opens", "closes", "make_up_opens", "make_up_closes", mode="before")
    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> datetime | None:
        name = info.data.get("time_zone")
        return None if value is None else read_time(value, zone_called(name) if name else None)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        for prefix, is_make_up in (("", False), ("make_up_", True)):
            opens, closes = self.window(is_make_up)
            if opens and closes and closes <= opens:
                raise ValueError(f"{prefix}closes must be later than {prefix}opens.")
        if bool(self.make_up_opens) != bool(self.make_up_closes):
            raise ValueError("give both make_up_opens and make_up_closes, or neither.")
        if self.feedback == "after closing" and not self.closes:
            raise ValueError('feedback = "after closing" needs a time in `closes`.')
        if self.extra_time and not (self.time_limit or self.closes):
            raise ValueError("extra_time needs a time_limit or a time in `closes` to add to.")
        has_length = self.time_limit or (self.opens and self.closes)
        if any(map(is_share, self.extra_time.values())) and not has_length:
            raise ValueError("extra_time as a share needs a time_limit, or both opens and closes.")
        return self

    def takes(self, way: Way) -> bool:
        return self.hand_in in (way, "either")

    def window(self, is_make_up: bool) -> tuple[datetime | None, datetime | None]:
        if is_make_up and self.make_up_closes:
            return self.make_up_opens, self.make_up_closes
        return self.opens, self.closes

    @property
    def most_attempts(self) -> int | None:
        """With marks at once and no limit, a student could try every answer in turn."""
        return self.attempts or (1 if self.feedback == "at once" else None)

    @property
    def zone(self) -> tzinfo:
        if self.time_zone:
            return zone_called(self.time_zone)
        given = self.closes or self.opens
        return (given and given.tzinfo) or UTC

    def in_words(self, seconds: float) -> str:
        return time_in_words(datetime.fromtimestamp(seconds, self.zone))
