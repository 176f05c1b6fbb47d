"""What people have decided, and the marks that they have released. Both are only appended to."""

import zlib
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.database import Database
from stepmark.store.editions import keep_exam
from stepmark.store.queries import insert_rows, just_of, of_students
from stepmark.store.records import (
    Decision,
    ExamRecord,
    Stamp,
)


def record_decisions(connection: sa.Connection, decisions: Sequence[Decision]) -> None:
    rows = [
        {"action": each.action, "student": each.student, "details": each.details}
        | {"reason": each.reason, "decided_at": each.stamp.when, "decided_by": each.stamp.who}
        for each in decisions
    ]
    insert_rows(connection, schema.decisions, rows)


class Decisions(Database):
    def decisions(self, only: Collection[str] | None = None) -> list[Decision]:
        """Oldest first. With `only`, those about these students and about the whole exam.

        The records of pushes are left out, since they bear on no mark.
        """
        about, wanted = schema.decisions.c.student, {None, *(only or ())}
        is_no_push = schema.decisions.c.action != "push"
        found = self._decisions_where(of_students(about, only) | about.is_(None), is_no_push)
        return [each for each in found if only is None or each.student in wanted]

    def _decisions_where(self, *conditions: sa.ColumnElement[bool]) -> list[Decision]:
        query = sa.select(schema.decisions).where(*conditions).order_by(schema.decisions.c.number)
        return [
            Decision(action, student, details, reason, Stamp(when, who))
            for _, action, student, details, reason, when, who in self.rows(query)
        ]

    def decide(
        self,
        decisions: Sequence[Decision],
        exam: ExamRecord | None = None,
        released: Mapping[str, bytes] | None = None,
    ) -> None:
        """Record decisions together with what they change: the exam, or students' frozen marks."""
        with self.writing() as connection:
            record_decisions(connection, decisions)
            if exam:
                keep_exam(connection, exam)
            rows = [
                {"student": student, "compressed_json": zlib.compress(marks)}
                for student, marks in (released or {}).items()
            ]
            insert_rows(connection, schema.released, rows)

    def released(self, only: Collection[str] | None = None) -> dict[str, bytes]:
        """Each student's latest frozen marks, as compressed JSON."""
        query = sa.select(schema.released).where(of_students(schema.released.c.student, only))
        rows = self.rows(query.order_by(schema.released.c.number))
        return just_of({row.student: row.compressed_json for row in rows}, only)
