"""What the store's queries share."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

Held = TypeVar("Held")

MOST_NAMED = 500


def of_students(
    column: sa.ColumnElement[str], only: Collection[str] | None
) -> sa.ColumnElement[bool]:
    """It lets every row through where there are too many ids for one query."""
    return sa.true() if only is None or len(only) > MOST_NAMED else column.in_(list(only))


def insert_rows(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def just_of(by_student: Mapping[str, Held], only: Collection[str] | None) -> dict[str, Held]:
    wanted = by_student if only is None else only
    return {student: by_student[student] for student in wanted if student in by_student}


def count_rows(connection: sa.Connection, table: sa.Table) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0
