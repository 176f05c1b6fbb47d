"""The files that have been made, and where the boxes are on each printed sheet."""

from collections.abc import Sequence

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.database import Database
from stepmark.store.queries import insert_rows
from stepmark.store.records import (
    Layout,
    Output,
)


class Outputs(Database):
    def outputs(self) -> dict[str, Output]:
        return {row[0]: Output(*row) for row in self.rows(sa.select(schema.outputs))}

    def count_outputs(self, folder: str, made_from: str = "") -> int:
        """How many files in `folder` have a source hash that starts with `made_from`."""
        table = schema.outputs.c
        wanted = table.path.startswith(f"{folder}/"), table.source_hash.startswith(made_from)
        return int(self.rows(sa.select(sa.func.count()).where(*wanted))[0][0])

    def record_printing(self, outputs: Sequence[Output], layouts: Sequence[Layout] = ()) -> None:
        with self.writing() as connection:
            paths = [output.path for output in outputs]
            connection.execute(schema.outputs.delete().where(schema.outputs.c.path.in_(paths)))
            insert_rows(connection, schema.outputs, [vars(output) for output in outputs])
            # One by one, since SQLite would read the whole table to match a list of pairs.
            if rows := [vars(layout) for layout in layouts]:
                old = schema.layouts.delete()
                old = old.filter_by(sheet=sa.bindparam("sheet"), code=sa.bindparam("code"))
                connection.execute(old, rows)
                insert_rows(connection, schema.layouts, rows)

    def layout(self, sheet: str, code: str) -> Layout | None:
        rows = self.rows(sa.select(schema.layouts).filter_by(sheet=sheet, code=code))
        return next((Layout(*row) for row in rows), None)
