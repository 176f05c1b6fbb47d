"""The files that have been made, and where the boxes are on each printed sheet."""

from collections.abc import Sequence
from dataclasses import asdict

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
        return {row.path: Output(*row) for row in self.rows(sa.select(schema.outputs))}

    def record_printing(self, outputs: Sequence[Output], layouts: Sequence[Layout] = ()) -> None:
        with self.writing() as connection:
            paths = [output.path for output in outputs]
            connection.execute(schema.outputs.delete().where(schema.outputs.c.path.in_(paths)))
            insert_rows(connection, schema.outputs, [asdict(output) for output in outputs])
            # One by one, since SQLite would read the whole table to match a list of pairs.
            for layout in layouts:
                same = {"sheet": layout.sheet, "code": layout.code}
                connection.execute(schema.layouts.delete().filter_by(**same))
            insert_rows(connection, schema.layouts, [vars(layout) for layout in layouts])

    def layout(self, sheet: str, code: str) -> Layout | None:
        rows = self.rows(sa.select(schema.layouts).filter_by(sheet=sheet, code=code))
        return next((Layout(*row) for row in rows), None)
