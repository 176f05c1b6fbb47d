"""What every request has in hand."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from stepmark.exam.folder import ExamFolder
from stepmark.exam.opened import BuiltExam, Office, read_built
from stepmark.exam.workers import Workers
from stepmark.store.records import Stamp
from stepmark.store.store import Store


def _system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass
class Site:
    """One exam, as it is served. `address` starts every link, and has no final slash.

    A server that works from PostgreSQL alone has no `folder`.
    """

    store: Store
    address: str
    folder: ExamFolder | None = None
    now: Callable[[], datetime] = _system_clock
    _read: tuple[str, BuiltExam] | None = None
    _reading: threading.Lock = field(default_factory=threading.Lock)

    def exam(self) -> BuiltExam:
        """Read again only after a build, a regrade or another server has changed it."""
        edition = self.store.edition()
        with self._reading:
            if not self._read or self._read[0] != edition:
                self._read = edition, read_built(self.store, self.folder or ExamFolder(Path()))
            return self._read[1]

    def office(self) -> Office:
        """For work on the store alone, since it does not hold the folder's lock."""
        return Office(self.folder or ExamFolder(Path()), self.store, Workers())

    def stamp(self, who: str) -> Stamp:
        return Stamp(self.now().astimezone(UTC).isoformat(timespec="seconds"), who)
