"""Who sent a submission and when, as the LMS or the form tells it.

All of it is read from the submission's `source`, which is its path and perhaps a suffix from
`sent`. The store keeps that, so an unmatched submission can be tried again later.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import PurePosixPath

from stepmark.lms.headers import System
from stepmark.lms.times import Moment, read_moment

_SENT = re.compile(
    r", sent(?: (?!by )(?P<time>(?:(?!, sent).){1,60}?))?(?: by (?P<accounts>[^,]+))?$"
)
_ROW = re.compile(r", (line|entry) \d+$")
_VERSION = re.compile(r"(?:-(\d{1,2})| ?\((\d{1,2})\))$")

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<who>.+?_.+?)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)"
    r"(?:\.txt|_(?P<file>.+))"
)
_D2L = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:\w+\.? \d\d?,? \d{4}|\d\d?\.? \w+\.?,? \d{4}|\d{4}-\d\d-\d\d).*?)"
    r"(?: - (?P<file>.+))?"
)
_GRADESCOPE = re.compile(r"submission_\d+")
# Canvas keeps a name's letters, digits, combining marks and underscores. Python's \w has no marks.
_CANVAS_NAME = r"(?:[a-z0-9]|[^\x00-\x7f]|_(?!\d))*?"
# The look-aheads rule out answers_2026_12_14.zip, and Blackboard's quiz_1_123_attempt_….
_CANVAS = re.compile(
    rf"(?P<name>{_CANVAS_NAME})"
    r"(?P<late>_LATE|_late)?_(?!20\d\d_\d\d?_\d\d?\D)"
    r"(?P<user>[1-9]\d{0,17})_(?P<upload>[1-9]\d{0,14})_(?!attempt_\d{4}-)(?P<file>.+)"
)

NUMBER_PREFIX = "SID "
# No disk holds a longer name, and the patterns are slow on one.
LONGEST_NAME = 400


@dataclass(frozen=True)
class Origin:
    """`sender` names the account in messages, and tells two accounts apart.

    `accounts` are emails, logins or, after NUMBER_PREFIX, student numbers. `label` is the person's
    name as the LMS prints it. `receipt` identifies this one upload, by its time or its number, and
    `order` ranks it among the sender's others. `stem` is the name that the student gave the file.
    """

    download: str
    system: System | None = None
    sender: str = ""
    accounts: tuple[str, ...] = ()
    canvas_id: str = ""
    participant: str = ""
    label: str = ""
    receipt: str = ""
    order: Moment = field(default_factory=Moment)
    stem: str = ""
    is_flagged_late: bool = False

    @property
    def time(self) -> float | None:
        """Canvas gives no time. It numbers its uploads, which only puts them in order."""
        return None if self.system == "Canvas" else self.order.sure

    @property
    def version(self) -> int:
        """`answers-2` and `answers (2)` are later copies of `answers`."""
        suffix = _VERSION.search(self.stem)
        return int(suffix[1] or suffix[2]) if suffix else 0

    @property
    def plain_stem(self) -> str:
        return _VERSION.sub("", self.stem)

    def follows(self, other: "Origin") -> bool:
        """Whether this was surely sent later."""
        is_comparable = (self.system == "Canvas") == (other.system == "Canvas")
        return is_comparable and self.order.is_after(other.order)


def sent(time: str, accounts: Sequence[str]) -> str:
    """A suffix for a source whose path lacks the sender: ", sent 2027-03-15 09:30 by ab123"."""
    when = f" {' '.join(time.split())}" if read_moment(time).is_read else ""
    who = " / ".join(" ".join(each.replace(",", " ").split())[:100] for each in accounts if each)
    return f", sent{when}{f' by {who}' if who else ''}" if when or who else ""


@lru_cache(maxsize=100_000)
def origin_of(source: str) -> Origin:
    told = _SENT.search(source)
    if told and told["time"] and not read_moment(told["time"]).is_read:
        told = None
    place = source[: told.start()] if told else source
    path = _ROW.sub("", place)
    parts = re.split(r"[/\\]", path)
    origin = _from_path(parts) or Origin(path, stem=_stem(parts[-1]))
    origin = origin if path == place else replace(origin, stem="")
    if not told or origin.sender:
        return origin
    time, who = told["time"] or "", told["accounts"] or ""
    accounts = tuple(who.split(" / ")) if who else ()
    return replace(origin, sender=who, accounts=accounts, receipt=time, order=read_moment(time))


def is_flagged_late(source: str) -> bool:
    # Canvas puts the word in a file's name. Parsing a whole class's names takes a while.
    return "late" in source.lower() and origin_of(source).is_flagged_late


def is_blackboard_receipt(name: str) -> bool:
    parts = _BLACKBOARD.fullmatch(name)
    return bool(parts and not parts["file"])


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _from_path(parts: Sequence[str]) -> Origin | None:
    """Read the outermost part of the path that an LMS named.

    The student named anything within it.
    """
    for at, part in enumerate(parts):
        if len(part) > LONGEST_NAME:
            continue
        is_last = at == len(parts) - 1
        if found := _from_part(part, "/".join(parts[:at]), is_last or part.lower()[-4:] == ".zip"):
            return found if is_last else replace(found, stem=_stem(parts[-1]))
    return None


def _from_part(part: str, download: str, is_file: bool) -> Origin | None:
    """A student's own file name may look like an LMS's too, so the shortest prefix wins."""
    shapes = {_MOODLE: _moodle, _BLACKBOARD: _blackboard, _D2L: _d2l}
    shapes |= {_CANVAS: _canvas} if is_file else {}
    fits = [found for shape in shapes if (found := shape.fullmatch(part))]
    if not fits:
        return Origin(download, "Gradescope") if _GRADESCOPE.fullmatch(part) else None
    found = max(fits, key=lambda each: len(each["file"] or ""))
    return replace(shapes[found.re](found), download=download, stem=_stem(found["file"] or ""))


def _moodle(found: re.Match[str]) -> Origin:
    """The number belongs to this one assignment. It is neither a user id nor a student number."""
    sender = f"Moodle participant {found['number']}"
    return Origin("", "Moodle", sender, participant=found["number"], label=found["name"])


def _blackboard(found: re.Match[str]) -> Origin:
    """The assignment's title and the username may both hold underscores."""
    words, time = found["who"].split("_"), f"{found['day']} {found['clock'].replace('-', ':')}"
    logins = tuple("_".join(words[start:]) for start in range(1, len(words)))
    sender = f"Blackboard user {logins[-1]}"
    return Origin("", "Blackboard", sender, logins, receipt=time, order=read_moment(time))


def _d2l(found: re.Match[str]) -> Origin:
    sender, time = f"D2L user {found['user']}", found["time"]
    return Origin("", "D2L", sender, label=found["name"], receipt=time, order=read_moment(time))


def _canvas(found: re.Match[str]) -> Origin:
    user, upload = found["user"], found["upload"]
    origin = Origin("", "Canvas", f"Canvas user {user}", canvas_id=user, label=found["name"])
    order = Moment(int(upload), int(upload))
    return replace(origin, receipt=upload, order=order, is_flagged_late=bool(found["late"]))
