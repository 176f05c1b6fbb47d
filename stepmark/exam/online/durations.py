"""Lengths of time as instructors write them. Each is kept in the words of `length_in_words`."""

import re
from datetime import time
from functools import lru_cache

from exercises.errors import counted, quoted
from grader.reading.typography import plain_text

SECONDS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
LONGEST = 366 * SECONDS["day"]

_NUMBER = r"\d{1,6}(?:[.,]\d{1,2})?"
_PART = rf"({_NUMBER}) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\.?"


def _text(value: object) -> str:
    typed = value.isoformat() if isinstance(value, time) else str(value)
    return plain_text(typed[:100]).lower().removeprefix("+").strip()


def _number(text: str) -> float:
    return float(text.replace(",", "."))


@lru_cache(maxsize=256)
def seconds_in(text: str) -> int:
    """Reads "1h30" or "90 minutes". A whole number alone is minutes."""
    spelt = re.sub(r"^(\d+):([0-5]\d):([0-5]\d)$", r"\1h \2m \3s", text)
    spelt = re.sub(r"^(\d+):([0-5]\d) ?h(?:(?:ou)?rs?)?$", r"\1h \2m", spelt)
    spelt = re.sub(r"^((?:\d+ ?h(?:(?:ou)?rs?)? ?)?\d+)$", r"\1m", spelt)
    if re.fullmatch(rf"{_NUMBER}|\d+:\d\d", spelt):
        raise ValueError(
            f'{quoted(text)} could be hours or minutes. Say which, as in "1 hour 30 minutes".'
        )
    if not re.fullmatch(rf"(?:{_PART},? ?(?:and )?)+", spelt):
        raise ValueError(f'{quoted(text)} is not a length of time, such as "90 minutes" or "1h30".')
    units = {name[0]: seconds for name, seconds in SECONDS.items()}
    total = round(sum(_number(n) * units[unit[0]] for n, unit in re.findall(_PART, spelt)))
    if not 0 < total <= LONGEST:
        raise ValueError("must be more than nothing, and at most a year.")
    return total


def length_in_words(seconds: float) -> str:
    parts, left = [], round(seconds)
    for unit, size in SECONDS.items():
        count, left = divmod(left, size)
        parts += [counted(count, unit)] if count else []
    return " ".join(parts)


def read_length(value: object) -> str:
    return length_in_words(seconds_in(_text(value)))


def read_extra(value: object) -> str:
    """A length of time, or a share such as "25%". "1.25x" is the same."""
    if isinstance(value, dict):
        raise ValueError('must be a length of time. Put an id with a dot in quotes: "j.doe" = 20.')
    text = _text(value)
    if times := re.fullmatch(rf"({_NUMBER}) ?[x*]|[x*] ?({_NUMBER})", text):
        percent = round(100 * _number(times[1] or times[2]) - 100)
        if not 0 < percent <= 400:
            raise ValueError('a multiple must be over 1 and at most 5, as in "1.25x".')
        return f"{1 + percent / 100:g}x" if percent > 100 else f"{percent}%"
    if not (share := re.fullmatch(rf"({_NUMBER}) ?(?:%|per ?cent)", text)):
        return read_length(value)
    if not 0 < _number(share[1]) <= 100:
        raise ValueError(
            f"{quoted(text)} could be the extra time or the whole. "
            'Write the extra alone, as in "50%", or the whole as a multiple, as in "1.5x".'
        )
    return f"{_number(share[1]):g}%"


def is_share(extra: str) -> bool:
    return extra.endswith(("%", "x"))


def extra_seconds(extra: str, usual: float) -> int:
    """`extra` is as `read_extra` gave it, and `usual` is the time that everyone has."""
    if not is_share(extra):
        return seconds_in(extra)
    number = float(extra[:-1])
    return round(usual * (number / 100 if extra.endswith("%") else number - 1))
