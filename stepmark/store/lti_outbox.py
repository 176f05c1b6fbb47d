"""The mark that each cell of the LMS's gradebook should hold, and whether it has got there."""

from collections.abc import Mapping
from typing import NamedTuple

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.queries import insert_rows
from stepmark.store.store import Store

# How long a server keeps a cell to itself. No request takes longer, so no cell is sent twice.
SECONDS_HELD = 300
FIRST_WAIT, LONGEST_WAIT = 60, 3600

outbox = sa.Table(
    "lti_outbox",
    schema.metadata,
    sa.Column("line_item", sa.String, primary_key=True),
    sa.Column("user_id", sa.String, primary_key=True),
    sa.Column("assignment", sa.String, nullable=False),
    sa.Column("points", sa.Float),
    sa.Column("out_of", sa.Float),
    sa.Column("student", sa.String, sa.ForeignKey("students.id")),
    sa.Column("is_sent", sa.Boolean, nullable=False),
    sa.Column("due", sa.Float, nullable=False),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("error", sa.String, nullable=False),
    info=schema.LOCAL,
)


class Cell(NamedTuple):
    """`line_item` is the address of a column in the LMS's gradebook."""

    line_item: str
    user_id: str


class Mark(NamedTuple):
    """One with no `points` empties its cell."""

    assignment: str
    points: float | None = None
    out_of: float | None = None
    student: str | None = None


class Delivery(NamedTuple):
    cell: Cell
    mark: Mark
    is_sent: bool
    failures: int
    error: str


def deliveries(store: Store) -> list[Delivery]:
    return _read(store, sa.select(outbox).order_by(outbox.c.assignment, outbox.c.user_id))


def _read(store: Store, query: sa.Executable) -> list[Delivery]:
    return [
        Delivery(Cell(*row[:2]), Mark(*row[2:6]), row.is_sent, row.failures, row.error)
        for row in store.rows(query)
    ]


def want(store: Store, marks: Mapping[Cell, Mark]) -> None:
    """Queues each mark that has changed, and forgets the cells that are not named."""
    with store.writing() as connection:
        held = {each.cell: each.mark for each in deliveries(store)}
        for cell, mark in held.items():
            if cell not in marks:
                connection.execute(outbox.delete().filter_by(**cell._asdict()))
            elif marks[cell] != mark:
                connection.execute(_change(cell, is_sent=False, **marks[cell]._asdict()))
        unsent = {"is_sent": False, "due": 0, "failures": 0, "error": ""}
        new = [c._asdict() | mark._asdict() | unsent for c, mark in marks.items() if c not in held]
        insert_rows(connection, outbox, new)


def take_due(store: Store, now: float) -> Delivery | None:
    """The next mark to send. Other servers leave it alone for `SECONDS_HELD`."""
    due = sa.select(outbox).where(~outbox.c.is_sent, outbox.c.due <= now).order_by(outbox.c.due)
    with store.writing() as connection:
        taken = next(iter(_read(store, due.limit(1))), None)
        if taken:
            connection.execute(_change(taken.cell, due=now + SECONDS_HELD))
    return taken


def note_sent(store: Store, taken: Delivery, now: float) -> None:
    """If the mark changed while it was being sent, the new one stays in the queue."""
    with store.writing() as connection:
        # Moodle refuses a second mark within the same second.
        connection.execute(_change(taken.cell, due=now + 2, failures=0, error=""))
        connection.execute(_change(taken.cell, is_sent=True).filter_by(**taken.mark._asdict()))


def note_failed(store: Store, taken: Delivery, error: str, now: float) -> None:
    wait = min(FIRST_WAIT * 2**taken.failures, LONGEST_WAIT)
    with store.writing() as connection:
        failures = taken.failures + 1
        connection.execute(_change(taken.cell, due=now + wait, failures=failures, error=error))


def _change(cell: Cell, **values: object) -> sa.Update:
    return outbox.update().filter_by(**cell._asdict()).values(values)
