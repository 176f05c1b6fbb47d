"""Times and time zones as instructors write them. What has two meanings is refused."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from exercises.errors import quoted
from grader.reading.typography import plain_text
from stepmark.lms.times import read_days

EXAMPLE = '"2027-03-15 09:00"'
LONGEST = 100

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OFFSET = r"(?:UTC|GMT)? ?(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?"
_MOMENT = re.compile(
    r"(?:(?P<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(?P<date>.*?\d{4}.*?)(?:,? (?:at |- )?|T)"
    r"(?P<hour>\d\d?)(?=[:.h]| ?[ap]\.?m)"
    r"(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?|h)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?"
    rf" ?(?:(?P<offset>{_OFFSET})|\(?(?P<zone>[a-z][a-z/_]*)\)?)?",
    re.IGNORECASE,
)


@cache
def _zones_by_spelling() -> dict[str, str]:
    """Each place under its full name and its city's. EST and its like do not follow the clocks."""
    places = sorted(name for name in available_timezones() if re.match(r"(?!Etc)\w+/", name))
    return {key.lower(): name for name in places for key in (name.rpartition("/")[2], name)}


def _fixed(offset: re.Match[str]) -> timezone:
    span = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
    return timezone(span if offset["sign"] == "+" else -span)


def zone_name(typed: str) -> str:
    """The name under which `zone_called` finds it."""
    text = plain_text(typed[:LONGEST])
    if text.upper() in ("UTC", "GMT", "Z", "ETC/UTC"):
        return "UTC"
    if offset := re.fullmatch(_OFFSET, text, re.IGNORECASE):
        return str(_fixed(offset))
    zones, spelling = _zones_by_spelling(), text.lower().replace(" ", "_")
    if spelling in zones:
        return zones[spelling]
    near = get_close_matches(spelling, zones, n=1, cutoff=0.8)
    advice = f"Did you mean {zones[near[0]]}?" if near else 'Name a place, as in "Europe/London".'
    raise ValueError(f"{quoted(typed)} does not name one time zone. {advice}")


def zone_called(name: str) -> tzinfo:
    offset = re.fullmatch(_OFFSET, name)
    return _fixed(offset) if offset else UTC if name == "UTC" else ZoneInfo(name)


def read_time(value: object, zone: tzinfo | None) -> datetime:
    """With a fixed offset, so that adding an hour always adds sixty minutes."""
    if isinstance(value, date | time):
        value = value.isoformat()
    text = re.sub(r"(?i)\b(?:12 )?noon\b", "12:00", plain_text(str(value)[:LONGEST]))
    if re.search(r"(?i)midnight|\b12(?:[:.]00)? ?a\.?m", text):
        raise ValueError(f"{quoted(text)} could start the day or end it. Write 00:00 or 24:00.")
    if not (parts := _MOMENT.fullmatch(text)):
        raise ValueError(
            f"{quoted(text)} needs a date with its year and a time of day, as in {EXAMPLE}."
        )
    clock = _day(parts) + _time_of_day(parts)
    if parts["offset"]:
        return clock.replace(tzinfo=_fixed(parts))
    label = (parts["zone"] or "").upper()
    if label in ("Z", "UTC") or "/" in label or (label == "GMT" and zone is None):
        zone, label = zone_called(zone_name(parts["zone"])), ""
    if zone is None:
        raise ValueError(
            f'{quoted(text)} does not say which time zone. Add time_zone = "Europe/London", '
            "or your own, to [online]."
        )
    return _in_zone(clock, zone, label)


def _day(parts: re.Match[str]) -> datetime:
    text = re.sub(r"(?i)(?<=\d)(?:st|nd|rd|th)\b| of\b|\.(?= )|(?<=sep)t\b", "", parts["date"])
    days = {day for day in read_days(text) if day and 2000 <= day.year < 2200}
    if not days:
        raise ValueError(f"{quoted(parts['date'])} is not a date. Write it as in {EXAMPLE}.")
    if len(days) > 1:
        both = " or ".join(f"{day.day} {day:%B}" for day in sorted(days))
        raise ValueError(f"{quoted(text)} could be {both}. Put the year first, as in {EXAMPLE}.")
    day = days.pop()
    weekday = _WEEKDAYS[day.weekday()]
    if not weekday.startswith((parts["weekday"] or "").lower()):
        raise ValueError(f"{quoted(text)} is a {weekday.title()}. Correct the day or the date.")
    return day


def _time_of_day(parts: re.Match[str]) -> timedelta:
    hour, minute, second = (int(float(parts[name] or 0)) for name in ("hour", "minute", "second"))
    latest = (12, 59, 59) if parts["half"] else (24, 0, 0)
    if (hour, minute, second) > latest or max(minute, second) > 59:
        raise ValueError(f"{quoted(parts[0])} has no such time of day.")
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] in "pP")
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _in_zone(clock: datetime, zone: tzinfo, label: str) -> datetime:
    """`label` is such as CEST, which must be what the zone calls its time on that day."""
    shown = f"{clock:%Y-%m-%d %H:%M}"
    both = (clock.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    local = (each.astimezone(zone) for each in dict.fromkeys(both))
    real = [each for each in local if each.replace(tzinfo=None) == clock]
    if not real:
        raise ValueError(f"{shown} does not exist in {zone}: the clocks go forward. Move it.")
    meant = [each for each in real if label in ("", each.tzname())]
    if not meant:
        raise ValueError(f"at {shown}, {zone} is on {real[0].tzname()}, not {label}. Correct one.")
    if len(meant) > 1:
        choices = " or ".join(f'"{shown} {each:%z}"' for each in meant)
        raise ValueError(f"{shown} comes twice in {zone}: the clocks go back. Write {choices}.")
    return clock.replace(tzinfo=timezone(meant[0].utcoffset() or timedelta()))


def time_in_words(moment: datetime) -> str:
    seconds = f":{moment:%S}" if moment.second else ""
    zone = re.sub(r"^(?=[-+])", "UTC", moment.tzname() or "")
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M}{seconds} {zone}"
