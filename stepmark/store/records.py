"""What goes into the store, and comes out of it."""

import getpass
import json
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

Sitting = Literal["main", "spare", "make-up"]
Action = Literal[
    "override",
    "accept",
    "rubric",
    "appeal-period",
    "appeal",
    "reply",
    "attendance",
    "assign",
    "untie",
    "choose",
    "refile",
    "rename",
    "remove",
    "return",
    "make-up",
    "redraw",
    "regrade",
    "release",
    "push",
    "waive",
    "late-days",
]

# How the source of a submission from the browser begins. Stores hold these words, so they stay.
SENT_ONLINE = "online, receipt "
LEFT_ONLINE = "online draft at the deadline, receipt "
PHOTOGRAPHED = "online, photographs, receipt "
# Changes that a device sent after the exam was over. They count only if staff choose them.
LATE_ONLINE = "online, arrived too late, receipt "
# The sheet's code follows.
SCANNED = "scan of sheet "


@dataclass(frozen=True)
class Student:
    """`cells` is the student's whole roster row, by header, in the roster's order."""

    id: str
    name: str = ""
    email: str = ""
    cells: dict[str, str] = field(default_factory=dict, compare=False)


# Holds each spare sheet until it is assigned.
NOBODY = Student("")


class IssuedProblem(NamedTuple):
    """`givens` is JSON text."""

    kind: str
    givens: str

    def __repr__(self) -> str:
        # Every command signs every sheet by its `repr`, and this is four times as quick.
        return f"<{self.kind} {self.givens}>"


@dataclass(frozen=True)
class Sheet:
    """A sheet never changes. To draw a question again, a new one `replaces` it."""

    code: str
    student: Student
    problems: dict[str, IssuedProblem]
    sitting: Sitting = "main"
    replaces: str | None = None


@dataclass(frozen=True)
class ExamRecord:
    code: str
    seed_hash: str
    definition: dict[str, Any]


@dataclass(frozen=True)
class Output:
    """`path` is within the exam folder. `unprintable` holds the characters that no font had."""

    path: str
    source_hash: str
    file_hash: str
    unprintable: str = ""


@dataclass(frozen=True)
class Layout:
    sheet: str
    code: str
    compressed_json: bytes

    @classmethod
    def packing(cls, sheet: str, code: str, positions: dict[str, Any]) -> "Layout":
        return cls(sheet, code, zlib.compress(to_json(positions), level=1))

    @property
    def positions(self) -> Any:
        return json.loads(zlib.decompress(self.compressed_json))


@dataclass(frozen=True)
class Stamp:
    """`when` is in ISO form, with its offset."""

    when: str = ""
    who: str = ""

    @classmethod
    def now(cls, who: str | None = None) -> "Stamp":
        try:
            who = who or getpass.getuser()
        except (KeyError, OSError):  # A container's user may have no name.
            who = "unknown"
        return cls(datetime.now(UTC).isoformat(timespec="seconds"), who)


@dataclass(frozen=True)
class Attempt:
    """One submission. `modified` is when it was handed in, in Unix seconds, as far as is known.

    One that matches no student has `student` and `sheet` as they were typed. The store fills in
    `number` and `stamp`. If it was moved to another sheet, `moved_from` is the sheet that it was
    on.

    A scanned one has the answers of its latest reading, whose number is `rereading`. `waiting`
    says, by question and step, why a person must look before there can be a mark.
    """

    student: str
    sheet: str
    answers: dict[str, dict[str, Any]]
    source: str
    modified: float
    number: int = 0
    stamp: Stamp = field(default_factory=Stamp)
    moved_from: str = ""
    waiting: dict[str, dict[str, str]] = field(default_factory=dict)
    rereading: int = 0

    @property
    def is_scanned(self) -> bool:
        return self.source == SCANNED + (self.moved_from or self.sheet)

    @property
    def is_photographed(self) -> bool:
        return self.source.startswith(PHOTOGRAPHED)

    @property
    def is_late(self) -> bool:
        return self.source.startswith(LATE_ONLINE)

    @property
    def is_online(self) -> bool:
        return self.source.startswith((SENT_ONLINE, PHOTOGRAPHED, LEFT_ONLINE, LATE_ONLINE))


@dataclass(frozen=True)
class Decision:
    """Something that a person decided, about one student or, with None, about the exam."""

    action: Action
    student: str | None
    details: dict[str, Any]
    reason: str
    stamp: Stamp
