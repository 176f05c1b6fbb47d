"""Exact copies of stores, taken while servers write to them."""

from pathlib import Path

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.connection import open_store
from stepmark.store.merge import ROWS_AT_A_TIME, is_log, resume_numbering
from stepmark.store.store import Store
from stepmark.store.tables import every_table

# What `open_schemas` puts before an assignment's name.
_SCHEMA = "exam_"


def hosted_assignments(host: Store) -> list[str]:
    """In lower case, with those that have left the course."""
    with host.reading() as connection:
        inspector = sa.inspect(connection)
        return sorted(
            name.removeprefix(_SCHEMA)
            for name in inspector.get_schema_names()
            if name.startswith(_SCHEMA) and inspector.has_table(schema.version.name, name)
        )


def snapshot_file(store: Store, target: Path) -> None:
    """It includes what is still in the write-ahead log."""
    with store.reading() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(target),))


def snapshot_database(host: Store, targets: dict[str, Path]) -> None:
    """Copies each assignment to its SQLite file, all as of one moment.

    The name "" stands for the tables of the course itself, or of a lone exam.
    """
    with host.reading() as source:
        source.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        for name, path in targets.items():
            with open_store(path) as copy, copy.writing() as target:
                _copy(source, target, _SCHEMA + name if name else None)
        source.rollback()


def load_snapshot(path: Path, host: Store) -> None:
    """In place of all that the host's tables hold."""
    with open_store(path) as copy, copy.reading() as source, host.writing() as target:
        _copy(source, target)
        for log in filter(is_log, every_table()):
            resume_numbering(target, log)


def _copy(source: sa.Connection, target: sa.Connection, namespace: str | None = None) -> None:
    tables = every_table()
    for table in reversed(tables):
        target.execute(table.delete())
    options = {"yield_per": ROWS_AT_A_TIME, "schema_translate_map": {None: namespace}}
    for table in tables:
        rows = source.execute(
            table.select().order_by(*table.primary_key), None, execution_options=options
        )
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), list(map(dict, batch)))
