"""An exam's records, and among them its students and their sheets."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.decisions import Decisions, record_decisions
from stepmark.store.editions import Editions, keep_exam, new_edition
from stepmark.store.outputs import Outputs
from stepmark.store.queries import count_rows, insert_rows
from stepmark.store.records import (
    NOBODY,
    Action,
    Attempt,
    Decision,
    ExamRecord,
    IssuedProblem,
    Sheet,
    Student,
)
from stepmark.store.spares import set_holder
from stepmark.store.submissions import Submissions, keep_waiting


class Store(Editions, Submissions, Decisions, Outputs):
    """Each method that writes is one transaction."""

    def class_size(self) -> int:
        with self.reading() as connection:
            return count_rows(connection, schema.students)

    def students(self) -> list[Student]:
        """In roster order."""
        everyone, gone = self.everyone(), self.departed()
        return [student for student in everyone if student.id not in gone]

    def everyone(self) -> list[Student]:
        """The whole class in roster order, including students who have departed."""
        table = schema.students.c
        query = sa.select(table.id, table.name, table.email, table.cells).order_by(table.position)
        return [Student(*row) for row in self.rows(query)]

    def departed(self) -> set[str]:
        """Ids that are out of the class. One that was removed is back as soon as it has work."""
        removed = self.removed()
        return self._sheetless() | (removed and removed - self.with_work(removed))

    def decisions_to(self, *actions: Action) -> list[Decision]:
        """Oldest first."""
        return self._decisions_where(schema.decisions.c.action.in_(actions))

    def removed(self) -> set[str]:
        """Ids that `remove` took out, and that have not been put back or given a sheet since."""
        decisions = self.decisions_to("remove", "return", "assign")
        latest = {each.student: each.action for each in decisions}
        return {id for id, action in latest.items() if id and action == "remove"}

    def former_ids(self) -> dict[str, str]:
        """Each id that was changed, with the one that its student has now."""
        return {each.details["from"]: each.student or "" for each in self.decisions_to("rename")}

    def with_work(self, only: Collection[str] | None = None) -> set[str]:
        """Those who have a submission, a draft, a scanned page, or a mark that a person set."""
        # The modules that declare these two tables import this one.
        drafts, scans = (
            sa.Table(name, sa.MetaData(), sa.Column("student"), sa.Column("sheet"))
            for name in ("drafts", "scans")
        )
        held = schema.assignments
        query = sa.union(
            sa.select(schema.submissions.c.student),
            sa.select(drafts.c.student),
            sa.select(held.c.student).where(held.c.sheet.in_(sa.select(scans.c.sheet))),
            sa.select(schema.decisions.c.student).filter_by(action="override"),
        )
        ids = {row.student for row in self.rows(query)}
        return ids if only is None else ids & set(only)

    def any_sheet_of(self, student: str) -> str:
        """Its code, even if the student has departed. Empty if they have none."""
        query = sa.select(sa.func.min(schema.assignments.c.sheet)).filter_by(student=student)
        return self.rows(query)[0][0] or ""

    def note_change(self) -> None:
        with self.writing() as connection:
            new_edition(connection)

    def _sheetless(self) -> set[str]:
        """Ids with no sheet, submission or released marks, as when a walk-in's id was mistyped."""
        ids, holders = sa.select(schema.students.c.id), sa.select(schema.assignments.c.student)
        sheetless = {row.id for row in self.rows(ids.except_(holders))}
        if not sheetless:
            return set()
        released = self.released(sheetless)
        statuses = {id: json.loads(zlib.decompress(released[id]))["status"] for id in released}
        return {
            id for id in sheetless - set(self.attempts(sheetless)) if statuses.get(id) != "marked"
        }

    def sheets(self, students: Sequence[Student] | None = None) -> list[Sheet]:
        """Every sheet, in the order of issue. Each holder is found among `students`, if given."""
        problems: dict[str, dict[str, IssuedProblem]] = defaultdict(dict)
        for code, question, kind, givens in self.rows(sa.select(schema.problems)):
            problems[code][question] = IssuedProblem(kind, givens)
        by_id = {each.id: each for each in (self.students() if students is None else students)}
        query = sa.select(schema.sheets, schema.assignments.c.student).outerjoin(schema.assignments)
        rows = self.rows(query.order_by(schema.sheets.c.position))
        return [
            Sheet(code, by_id.get(holder, NOBODY), problems[code], sitting, replaces)
            for code, _, sitting, replaces, holder in rows
        ]

    def issue(
        self,
        exam: ExamRecord,
        students: Sequence[Student],
        new: Sequence[Sheet],
        decisions: Sequence[Decision] = (),
    ) -> None:
        """Keep the exam's wording, the whole class in its order, and the new sheets."""
        with self.writing() as connection:
            keep_exam(connection, exam)
            known = set(connection.scalars(sa.select(schema.students.c.id)))
            people = [vars(student) | {"position": at} for at, student in enumerate(students)]
            # Setting an id, even to itself, has SQLite search every table that refers to it.
            again = [
                {"known" if name == "id" else name: value for name, value in row.items()}
                for row in people
                if row["id"] in known
            ]
            if again:
                same = schema.students.c.id == sa.bindparam("known")
                connection.execute(schema.students.update().where(same), again)
            insert_rows(
                connection, schema.students, [row for row in people if row["id"] not in known]
            )
            rows = [
                {"code": s.code, "position": at, "sitting": s.sitting, "replaces": s.replaces}
                for at, s in enumerate(new, count_rows(connection, schema.sheets))
            ]
            insert_rows(connection, schema.sheets, rows)
            ties = [{"sheet": s.code, "student": s.student.id} for s in new if s.student.id]
            insert_rows(connection, schema.assignments, ties)
            problems = [
                {"sheet": sheet.code, "question": question, **problem._asdict()}
                for sheet in new
                for question, problem in sheet.problems.items()
            ]
            insert_rows(connection, schema.problems, problems)
            record_decisions(connection, decisions)

    def assign(
        self,
        sheet: str,
        student: Student,
        decisions: Sequence[Decision],
        unmatched: Sequence[Attempt] = (),
    ) -> None:
        """A student who is not yet known joins the end of the class.

        `unmatched` are the submissions that the sheet's former holder gives up.
        """
        with self.writing() as connection:
            if not connection.scalar(sa.select(schema.students.c.id).filter_by(id=student.id)):
                position = count_rows(connection, schema.students)
                insert_rows(connection, schema.students, [vars(student) | {"position": position}])
            # One who had departed comes back under the name that is given now.
            renaming = schema.students.update().filter_by(id=student.id)
            connection.execute(renaming.values(name=student.name))
            set_holder(connection, sheet, student.id)
            keep_waiting(connection, unmatched, decisions[0].stamp)
            record_decisions(connection, decisions)
