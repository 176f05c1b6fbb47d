"""Every row that is about one student, and erasing them.

A table that refers to a student, or to their sheet, submission or scan, is found by its foreign
keys. So a new table is exported and erased with no change here.
"""

from typing import Any

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.corrections import corrections
from stepmark.store.editions import new_edition
from stepmark.store.kept_marks import kept_marks
from stepmark.store.links import links
from stepmark.store.lti import accounts
from stepmark.store.pages import scans
from stepmark.store.store import Store
from stepmark.store.tables import every_table

Conditions = dict[sa.Table, sa.ColumnElement[bool]]


def _values(store: Store, column: sa.Column[Any], *conditions: sa.ColumnElement[bool]) -> set[Any]:
    return {row[0] for row in store.rows(sa.select(column).where(*conditions))} - {None}


def ids_of(store: Store, student: str) -> set[str]:
    """The student's id and their former ids, except any that someone else has now."""
    former = {old for old, new in store.former_ids().items() if new == student}
    return {student} | former - _values(store, schema.students.c.id)


def sheets_held(store: Store, student: str) -> set[str]:
    return _values(store, schema.assignments.c.sheet, schema.assignments.c.student == student)


def rows_about(store: Store, student: str) -> Conditions:
    """Each table comes after those that it refers to."""
    held, handed = sheets_held(store, student), schema.submissions.c
    # A sheet stays if someone else's work is filed under it, as after a spare changed hands.
    others = _values(store, handed.sheet, handed.student != student) | {
        each.details["sheet"] for each in store.decisions_to("refile") if each.student != student
    }
    for table in every_table():
        if {"student", "sheet"} <= set(table.c.keys()) and table is not schema.unmatched:
            others |= _values(store, table.c.sheet, table.c.student != student)
    pages = _values(store, scans.c.number, scans.c.sheet.in_(held))
    strays = _values(store, scans.c.made_from, scans.c.number.in_(pages))
    owned = {
        schema.students.c.id: {student},
        schema.sheets.c.code: held - others,
        handed.number: _values(store, handed.number, handed.student == student),
        scans.c.number: pages | strays,
    }
    found: Conditions = {key.table: key.in_(values) for key, values in owned.items()}
    for table in every_table():
        keys = [k.parent.in_(owned[k.column]) for k in table.foreign_keys if k.column in owned]
        if keys:
            found.setdefault(table, sa.or_(*keys))
    found[links] = (links.c.role == "student") & (links.c.holder == student)
    found[accounts] |= _lms_accounts(store, student)
    found[schema.unmatched] = _unmatched(store, student, held)
    return {table: found[table] for table in every_table() if table in found}


def _lms_accounts(store: Store, student: str) -> sa.ColumnElement[bool]:
    """Every row about the student's LMS accounts.

    An earlier row may tie the same account to someone else, and would count again if it were left.
    """
    rows = store.rows(accounts.select().order_by(accounts.c.number))
    holders = {(row.scope, row.user_id): row.student for row in rows if row.student}
    own = [account for account, holder in holders.items() if holder == student]
    return sa.tuple_(accounts.c.scope, accounts.c.user_id).in_(own)


def _unmatched(store: Store, student: str, held: set[str]) -> sa.ColumnElement[bool]:
    """Unmatched submissions with their id or sheet, and the originals of those assigned to them."""
    stray, handed = schema.unmatched.c, schema.submissions.c
    own = store.rows(sa.select(handed.source, handed.modified).filter_by(student=student))
    given = sa.tuple_(stray.source, stray.modified).in_([tuple(row) for row in own])
    named = stray.student.in_(ids_of(store, student)) | stray.sheet.in_(held)
    return (stray.settled & given) | (~stray.settled & named)


def erase_student(store: Store, student: str, paths: list[str]) -> None:
    """`paths` are those of their printed files. It is one transaction."""
    with store.writing() as connection:
        found = rows_about(store, student)
        _spare_others(connection, found, student)
        _forget_in_pushes(connection, ids_of(store, student))
        for table, condition in reversed(found.items()):
            connection.execute(table.delete().where(condition))
        connection.execute(schema.outputs.delete().where(schema.outputs.c.path.in_(paths)))
        connection.execute(kept_marks.delete())
        for table in (schema.sheets, schema.students):
            _close_gaps(connection, table)
        new_edition(connection)


def _spare_others(connection: sa.Connection, found: Conditions, student: str) -> None:
    """Keeps the corrections on a spare sheet that has since passed to another student."""
    pages, handed = sa.select(scans.c.number).where(found[scans]), schema.submissions.c
    theirs = list(connection.scalars(pages))
    moved = sa.select(corrections.c.number, scans.c.sheet).join(scans)
    for number, sheet in connection.execute(moved.where(found[corrections], ~found[scans])).all():
        heirs = sa.select(sa.func.max(handed.number)).filter_by(sheet=sheet)
        if heir := connection.scalar(heirs.where(handed.student != student)):
            connection.execute(
                corrections.update().filter_by(number=number).values(submission=heir)
            )
    for column in (scans.c.copy_of, scans.c.made_from):
        connection.execute(scans.update().where(column.in_(theirs)).values({column: None}))


def _forget_in_pushes(connection: sa.Connection, ids: set[str]) -> None:
    """A push names each row of the roster that it changed."""
    names, table = {f"student {each}" for each in ids}, schema.decisions
    for row in connection.execute(table.select().filter_by(action="push")).all():
        if names & set(bases := row.details["based_on"] or ()):
            kept = {name: row.details["based_on"][name] for name in bases if name not in names}
            details = row.details | {"based_on": kept}
            connection.execute(table.update().filter_by(number=row.number).values(details=details))


def _close_gaps(connection: sa.Connection, table: sa.Table) -> None:
    """Numbers the positions from 0 again, since a new row takes the count of rows as its own."""
    (key,) = table.primary_key
    names = connection.scalars(sa.select(key).order_by(table.c.position))
    if places := [{"whose": name, "position": at} for at, name in enumerate(names)]:
        connection.execute(table.update().where(key == sa.bindparam("whose")), places)


def compact(store: Store) -> bool:
    """SQLite leaves deleted rows in its files until now. False if a reader was in the way."""
    with store.reading() as connection:
        connection.exec_driver_sql("VACUUM")
        return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
