"""Transactions that behave alike on SQLite and PostgreSQL, with several processes at work."""

import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import sqlalchemy as sa

# The two halves of PostgreSQL's advisory keys: what is locked, and for a student, which one.
_EXAM, _STUDENT = 0x534D0, 0x534D1


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._open = threading.local()
        # SQLite's waiting writers sleep and poll. Threads that queue here lose no time.
        self._turn = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Within `writing`, it sees what that has written so far."""
        if connection := getattr(self._open, "connection", None):
            yield connection
        else:
            with self.engine.connect() as connection:
                yield connection

    def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).all()

    @contextmanager
    def writing(self, student: str | None = None) -> Iterator[sa.Connection]:
        """A transaction that no other writer overlaps, and that is on disk when it ends.

        Whatever this thread reads or writes meanwhile is part of it. One that names a `student`
        may overlap those that name others.
        """
        if connection := getattr(self._open, "connection", None):
            yield connection
            return
        with ExitStack() as stack:
            is_sqlite = self.engine.dialect.name == "sqlite"
            if is_sqlite:
                stack.enter_context(self._turn)
            connection = stack.enter_context(self.engine.begin())
            connection.exec_driver_sql("BEGIN IMMEDIATE" if is_sqlite else _locks(student))
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = None


def _locks(student: str | None) -> str:
    if student is None:
        return f"SELECT pg_advisory_xact_lock({_EXAM}, 0)"
    own = f"pg_advisory_xact_lock({_STUDENT}, {zlib.crc32(student.encode()) >> 1})"
    return f"SELECT pg_advisory_xact_lock_shared({_EXAM}, 0), {own}"
