"""Bringing one store's records into another that holds the same exam.

A log is a table that is only appended to, and whose key is `number`. Each store numbers its own
rows, so rows are matched by their content, and what refers to them is numbered again.
"""

import hashlib
import json
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.drafts import drafts
from stepmark.store.editions import new_edition
from stepmark.store.tables import every_table

Row = dict[str, Any]
# By log: a row's number at its source, and the number that it has here.
Numbers = dict[sa.Table, dict[int, int]]

# Scanned pages are large, so only a few rows are in memory at a time.
ROWS_AT_A_TIME = 200


def is_log(table: sa.Table) -> bool:
    return table.primary_key.columns.keys() == ["number"]


def resume_numbering(target: sa.Connection, log: sa.Table) -> None:
    """Rows that are inserted with their numbers do not advance PostgreSQL's counter."""
    following = sa.func.coalesce(sa.func.max(log.c.number), 0) + 1
    sequence = sa.func.pg_get_serial_sequence(log.name, "number")
    target.execute(sa.select(sa.func.setval(sequence, following, False)))


def _shared() -> tuple[list[sa.Table], list[sa.Table]]:
    """The keyed tables and the logs, less what belongs to one store alone."""
    tables = [table for table in every_table() if not table.info.get("local")]
    logs = list(filter(is_log, tables))
    return [table for table in tables if table not in logs], logs


def _rows(connection: sa.Connection, table: sa.Table) -> Iterator[Row]:
    query = sa.select(table).order_by(*table.primary_key)
    for row in connection.execute(query.execution_options(yield_per=ROWS_AT_A_TIME)).mappings():
        yield dict(row)


def _content(row: Row) -> bytes:
    if "compressed_json" in row:
        # Released marks are written out anew when their submission's number changes.
        row = row | {"compressed_json": json.loads(zlib.decompress(row["compressed_json"]))}
    return hashlib.sha256(repr([row[name] for name in row if name != "number"]).encode()).digest()


def _key(table: sa.Table, row: Row) -> Row:
    return {column.name: row[column.name] for column in table.primary_key}


def _insert(connection: sa.Connection, table: sa.Table, rows: Iterable[Row]) -> None:
    batch: list[Row] = []
    for row in rows:
        batch.append(row)
        if len(batch) == ROWS_AT_A_TIME:
            connection.execute(table.insert(), batch)
            batch = []
    if batch:
        connection.execute(table.insert(), batch)


def _copy_keyed(
    source: sa.Connection, target: sa.Connection, table: sa.Table
) -> list[tuple[Row, Row]]:
    """Adds the rows that the target lacks. Gives those that differ: the source's, and its own."""
    held = {(*_key(table, row).values(),): row for row in _rows(target, table)}
    differing = []

    def missing() -> Iterator[Row]:
        for row in _rows(source, table):
            own = held.get((*_key(table, row).values(),))
            if own is None:
                yield row
            elif own != row:
                differing.append((row, own))

    _insert(target, table, missing())
    return differing


def _overwrite(target: sa.Connection, table: sa.Table, row: Row) -> None:
    target.execute(table.update().filter_by(**_key(table, row)).values(row))


def _renumbered(table: sa.Table, row: Row, numbers: Numbers) -> Row:
    for key in table.foreign_keys:
        if key.column.table in numbers and row[key.parent.name] is not None:
            row[key.parent.name] = numbers[key.column.table][row[key.parent.name]]
    # Two tables name a submission inside their JSON.
    submissions = numbers.get(schema.submissions, {})
    if table is schema.decisions and row["details"].get("submission") in submissions:
        row["details"]["submission"] = submissions[row["details"]["submission"]]
    if table is schema.decisions and "among" in row["details"]:
        row["details"]["among"] = [submissions[each] for each in row["details"]["among"]]
    if table is schema.released:
        marks = json.loads(zlib.decompress(row["compressed_json"]))
        if (number := submissions.get(marks["submission"])) != marks["submission"]:
            again = json.dumps(marks | {"submission": number})
            row["compressed_json"] = zlib.compress(again.encode())
    return row


def _new_rows(
    source: sa.Connection, target: sa.Connection, log: sa.Table, numbers: Numbers
) -> Iterator[Row]:
    """The source's rows that the target lacks. Each keeps its number if that is still free."""
    held: dict[bytes, deque[int]] = defaultdict(deque)
    last = 0
    for row in _rows(target, log):
        held[_content(row)].append(last := row["number"])
    numbers[log] = {}
    for row in _rows(source, log):
        if same := held[_content(_renumbered(log, row, numbers))]:
            numbers[log][row["number"]] = same.popleft()
        else:
            last = numbers[log][row["number"]] = max(last + 1, row["number"])
            yield row | {"number": last}


def merge(source: sa.Connection, target: sa.Connection) -> None:
    """The target gains every record that it lacks, and keeps its own exam file and roster."""
    keyed, logs = _shared()
    differing = {table: _copy_keyed(source, target, table) for table in keyed}
    numbers: Numbers = {}
    for log in sorted(logs, key=lambda log: log is not schema.submissions):
        _insert(target, log, _new_rows(source, target, log, numbers))
    _renumber(target, {log: _places(target, log, numbers[log].values()) for log in logs})
    for theirs, own in differing[drafts]:
        if theirs["revision"] > own["revision"]:
            _overwrite(target, drafts, theirs)
    new_edition(target)


def _places(target: sa.Connection, log: sa.Table, sourced: Iterable[int]) -> dict[int, int]:
    """Each row's new number. `sourced` are the rows that the source has, in the source's order.

    The latest row of a log is the one that counts, so all copies must agree on the order, and they
    take the source's. A row that only the target has comes after the rows that the target already
    had, and before those that it has just gained.
    """
    rank = {number: at for at, number in enumerate(sourced)}
    held = list(target.scalars(sa.select(log.c.number).order_by(log.c.number)))
    follows, latest = {}, -1
    for number in held:
        latest = max(latest, rank.get(number, -1))
        follows[number] = rank.get(number, latest)
    if log is schema.submissions:
        follows |= _by_time(target, rank, follows)
    ordered = sorted(held, key=lambda number: (follows[number], number not in rank, number))
    return dict(zip(ordered, held, strict=True))


def _by_time(
    target: sa.Connection, rank: dict[int, int], follows: dict[int, int]
) -> dict[int, int]:
    """Places a submission that only the target has after those that its student sent earlier."""
    table, by_student, later = schema.submissions, defaultdict(list), {}
    query = sa.select(table.c.number, table.c.student, table.c.modified).order_by(table.c.number)
    for row in target.execute(query):
        by_student[row.student].append(row)
    for rows in by_student.values():
        latest = -1
        for own in (row for row in rows if row.number not in rank):
            earlier = (rank.get(row.number, -1) for row in rows if row.modified < own.modified)
            latest = later[own.number] = max(latest, follows[own.number], *earlier)
    return later


def _renumber(target: sa.Connection, places: Numbers) -> None:
    """The target is a folder's store, and so SQLite."""
    if all(old == new for own in places.values() for old, new in own.items()):
        return
    target.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    for log, own in places.items():
        target.execute(log.update().values(number=-log.c.number))
        for old, new in own.items():
            row = target.execute(sa.select(log).filter_by(number=-old)).one()._asdict()
            moved = _renumbered(log, row, places) | {"number": new}
            target.execute(log.update().filter_by(number=-old).values(moved))


def mirror(source: sa.Connection, target: sa.Connection) -> None:
    """The target becomes the same as the source, into which it must just have been merged."""
    keyed, logs = _shared()
    for table in keyed:
        for theirs, own in _copy_keyed(source, target, table):
            if table is not drafts or theirs["revision"] > own["revision"]:
                _overwrite(target, table, theirs)
    if not all(_listing(target, log) <= _listing(source, log) for log in logs):
        for log in reversed(logs):
            target.execute(log.delete())
    for log in logs:
        held = set(target.scalars(sa.select(log.c.number)))
        _insert(target, log, (row for row in _rows(source, log) if row["number"] not in held))
        resume_numbering(target, log)
    new_edition(target)


def give_up_drafts(connection: sa.Connection) -> None:
    """A copy of a draft may be out of date, so only the store that serves it may hand it in."""
    connection.execute(drafts.update().values(is_unsent=False))


def _listing(connection: sa.Connection, log: sa.Table) -> set[tuple[int, bytes]]:
    return {(row["number"], _content(row)) for row in _rows(connection, log)}
