"""A folder's note that its exam is served from a PostgreSQL database."""

from typing import NamedTuple

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.store import Store

# At most one row. The address holds no password.
hosting = sa.Table(
    "hosting",
    schema.metadata,
    sa.Column("address", sa.String, primary_key=True),
    sa.Column("pulled_at", sa.String, nullable=False),
    info=schema.LOCAL,
)


class Host(NamedTuple):
    address: str
    pulled_at: str


def host_of(store: Store) -> Host | None:
    return next((Host(*row) for row in store.rows(sa.select(hosting))), None)


def note_host(store: Store, host: Host | None) -> None:
    with store.writing() as connection:
        connection.execute(hosting.delete())
        if host:
            connection.execute(hosting.insert(), host._asdict())
