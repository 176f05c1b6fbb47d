"""The times that forms and downloads give, read without guessing whether 3/2 is in March."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple

_TIME = re.compile(
    r"(?P<date>.{6,24}?),?[ T](?P<hour>\d\d?)[:._]?(?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d(\.\d+)?))?"
    r" ?(?:(?P<half>[AaPp])\.? ?[Mm]\.?)? ?(?P<zone>[A-Z]{1,5})?"
    r"(?:(?P<sign>[-+−])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)
_CLEAR_DATES = (
    *("%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%Y.%m.%d"),
    *("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
)


class Moment(NamedTuple):
    """Unix seconds under each reading of the date, or None where that reading is impossible."""

    day_first: float | None = None
    month_first: float | None = None

    @property
    def is_read(self) -> bool:
        return self != Moment()

    @property
    def sure(self) -> float | None:
        readings = {each for each in self if each is not None}
        return readings.pop() if len(readings) == 1 else None

    def is_after(self, other: "Moment") -> bool:
        """Under every reading that both allow."""
        pairs = [
            (a, b) for a, b in zip(self, other, strict=True) if a is not None and b is not None
        ]
        return bool(pairs) and all(a > b for a, b in pairs)


def read_moment(text: str, local: tzinfo | None = None) -> Moment:
    """A time with no offset is taken as `local`, or else as this machine's."""
    if not (parts := _TIME.fullmatch(" ".join(text.split()))):
        return Moment()
    return Moment(
        *(_seconds(day, parts, local) if day else None for day in read_days(parts["date"]))
    )


def without_serial(cell: str) -> str:
    """A spreadsheet that has lost a time's format shows it as days since 1899."""
    if not re.fullmatch(r"[4-9]\d{4}(?:[.,]\d{1,15})?", cell):
        return cell
    seconds = round(float(cell.replace(",", ".")) * 86_400)
    return str(datetime(1899, 12, 30) + timedelta(seconds=seconds))


def readings(moments: Sequence[Moment]) -> list[list[float]]:
    """The times of a whole column, read day first and month first.

    A reading is left out if it fails on any row, or gives the same times as the other.
    """
    ways = [[each for each in way if each is not None] for way in zip(*moments, strict=True)]
    whole = [way for way in ways if len(way) == len(moments)]
    return whole[:1] if whole[:1] == whole[1:] else whole


@lru_cache(maxsize=256)
def read_days(text: str) -> tuple[datetime | None, datetime | None]:
    """The date with its day first, and with its month first."""

    def parsed(*formats: str) -> datetime | None:
        for each in formats:
            with suppress(ValueError):
                return datetime.strptime(text.replace(",", "").replace("/", "-"), each)
        return None

    clear = parsed(*_CLEAR_DATES)
    return clear or parsed("%d-%m-%Y", "%d-%m-%y"), clear or parsed("%m-%d-%Y", "%m-%d-%y")


def _seconds(day: datetime, parts: re.Match[str], local: tzinfo | None) -> float | None:
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] in "Pp")
    offset = timedelta(hours=int(parts["hours"] or 0), minutes=int(parts["minutes"] or 0))
    is_zoned = parts["sign"] or parts["zone"] in ("Z", "UTC", "GMT")
    try:
        zone = timezone(offset if parts["sign"] == "+" else -offset) if is_zoned else local
        minute = day.replace(hour=hour, minute=int(parts["minute"]), tzinfo=zone)
        if local and not is_zoned and parts["zone"] not in (None, minute.tzname()):
            return None
        return minute.timestamp() + float(parts["second"] or 0)
    except (ValueError, OverflowError, OSError):
        return None
