"""Tables for online exams and scans."""

from alembic import op

from stepmark.store import schema
from stepmark.store.tables import every_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    schema.metadata.create_all(op.get_bind(), every_table())
    for table in every_table():
        for index in table.indexes:
            index.create(op.get_bind(), checkfirst=True)
