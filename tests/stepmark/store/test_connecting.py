import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from stepmark.store import schema
from stepmark.store.connecting import open_store
from stepmark.store.tables import every_table


def test_the_migrations_lead_to_todays_tables(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as empty:
        empty.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)")
    with open_store(tmp_path / "old.db") as store, store.engine.connect() as connection:
        assert connection.scalar(sa.select(schema.version)) == schema.REVISION
        every_table()
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_store_from_a_newer_release_is_refused(built):
    with closing(sqlite3.connect("exam/stepmark.db")) as store, store:
        store.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "made by a newer stepmark" in built.grade(status=2)


def test_a_damaged_store_is_named_and_left_alone(built):
    built.write("exam/stepmark.db", "not a database " * 20)
    assert "database cannot be used" in built.grade(status=2)
    assert Path("exam/stepmark.db").read_text().startswith("not a database")
