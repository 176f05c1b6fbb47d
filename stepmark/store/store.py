"""Reading and writing an exam's records. Each method is one transaction."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeVar
from uuid import uuid4

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.database import Database
from stepmark.store.records import (
    NOBODY,
    Attempt,
    Decision,
    ExamRecord,
    IssuedProblem,
    Layout,
    Output,
    Sheet,
    Stamp,
    Student,
)

Held = TypeVar("Held")

MOST_NAMED = 500

_EDITION = sa.select(sa.func.max(schema.edition.c.token))


def of_students(
    column: sa.ColumnElement[str], only: Collection[str] | None
) -> sa.ColumnElement[bool]:
    """It lets every row through where there are too many ids for one query."""
    return sa.true() if only is None or len(only) > MOST_NAMED else column.in_(list(only))


def _insert(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def _just(by_student: Mapping[str, Held], only: Collection[str] | None) -> dict[str, Held]:
    wanted = by_student if only is None else only
    return {student: by_student[student] for student in wanted if student in by_student}


def _count(connection: sa.Connection, table: sa.Table) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(table)) or 0


def new_edition(connection: sa.Connection) -> None:
    connection.execute(schema.edition.delete())
    _insert(connection, schema.edition, [{"token": uuid4().hex}])


def _keep_exam(connection: sa.Connection, exam: ExamRecord) -> None:
    new_edition(connection)
    connection.execute(schema.exam.delete())
    _insert(connection, schema.exam, [asdict(exam)])


def record_decisions(connection: sa.Connection, decisions: Sequence[Decision]) -> None:
    rows = [
        {"action": each.action, "student": each.student, "details": each.details}
        | {"reason": each.reason, "decided_at": each.stamp.when, "decided_by": each.stamp.who}
        for each in decisions
    ]
    _insert(connection, schema.decisions, rows)


def _attempt_row(attempt: Attempt, stamp: Stamp) -> dict[str, Any]:
    return {name: getattr(attempt, name) for name in ("student", "sheet", "source", "modified")} | {
        "answers": json.dumps(attempt.answers),
        "taken_at": stamp.when,
        "taken_by": stamp.who,
    }


def _keep_waiting(connection: sa.Connection, unmatched: Sequence[Attempt], stamp: Stamp) -> None:
    rows = [_attempt_row(each, stamp) | {"settled": False} for each in unmatched]
    _insert(connection, schema.unmatched, rows)


class Store(Database):
    def exam(self) -> ExamRecord | None:
        return next((ExamRecord(*row) for row in self.rows(sa.select(schema.exam))), None)

    def edition(self) -> str:
        """It changes whenever the exam's wording, its students or their sheets do."""
        return str(self.rows(_EDITION)[0][0])

    def class_size(self) -> int:
        with self.reading() as connection:
            return _count(connection, schema.students)

    def students(self) -> list[Student]:
        """In roster order."""
        rows = self.rows(sa.select(schema.students).order_by(schema.students.c.position))
        gone = self.departed()
        return [Student(r.id, r.name, r.email, r.cells) for r in rows if r.id not in gone]

    def departed(self) -> set[str]:
        """Mistyped walk-ins: ids that are left with no sheet, submission or released marks."""
        ids, holders = sa.select(schema.students.c.id), sa.select(schema.assignments.c.student)
        sheetless = {row.id for row in self.rows(ids.except_(holders))}
        if not sheetless:
            return set()
        released = self.released(sheetless)
        statuses = {id: json.loads(zlib.decompress(released[id]))["status"] for id in released}
        return {
            id for id in sheetless - set(self.attempts(sheetless)) if statuses.get(id) != "marked"
        }

    def sheets(self) -> list[Sheet]:
        """Every sheet, in the order of issue."""
        problems: dict[str, dict[str, IssuedProblem]] = defaultdict(dict)
        for row in self.rows(sa.select(schema.problems)):
            problems[row.sheet][row.question] = IssuedProblem(row.kind, row.givens)
        students = {student.id: student for student in self.students()}
        query = sa.select(schema.sheets, schema.assignments.c.student).outerjoin(schema.assignments)
        return [
            Sheet(r.code, students.get(r.student, NOBODY), problems[r.code], r.sitting, r.replaces)
            for r in self.rows(query.order_by(schema.sheets.c.position))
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
            _keep_exam(connection, exam)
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
            _insert(connection, schema.students, [row for row in people if row["id"] not in known])
            rows = [
                {"code": s.code, "position": at, "sitting": s.sitting, "replaces": s.replaces}
                for at, s in enumerate(new, _count(connection, schema.sheets))
            ]
            _insert(connection, schema.sheets, rows)
            ties = [{"sheet": s.code, "student": s.student.id} for s in new if s.student.id]
            _insert(connection, schema.assignments, ties)
            problems = [
                {"sheet": sheet.code, "question": question, **problem._asdict()}
                for sheet in new
                for question, problem in sheet.problems.items()
            ]
            _insert(connection, schema.problems, problems)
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
                position = _count(connection, schema.students)
                _insert(connection, schema.students, [vars(student) | {"position": position}])
            # One who had departed comes back under the name that is given now.
            renaming = schema.students.update().filter_by(id=student.id)
            connection.execute(renaming.values(name=student.name))
            connection.execute(schema.assignments.delete().filter_by(sheet=sheet))
            _insert(connection, schema.assignments, [{"sheet": sheet, "student": student.id}])
            _keep_waiting(connection, unmatched, decisions[0].stamp)
            new_edition(connection)
            record_decisions(connection, decisions)

    def outputs(self) -> dict[str, Output]:
        return {row.path: Output(*row) for row in self.rows(sa.select(schema.outputs))}

    def record_printing(self, outputs: Sequence[Output], layouts: Sequence[Layout] = ()) -> None:
        with self.writing() as connection:
            paths = [output.path for output in outputs]
            connection.execute(schema.outputs.delete().where(schema.outputs.c.path.in_(paths)))
            _insert(connection, schema.outputs, [asdict(output) for output in outputs])
            # One by one, since SQLite would read the whole table to match a list of pairs.
            for layout in layouts:
                same = {"sheet": layout.sheet, "code": layout.code}
                connection.execute(schema.layouts.delete().filter_by(**same))
            _insert(connection, schema.layouts, [vars(layout) for layout in layouts])

    def layout(self, sheet: str, code: str) -> Layout | None:
        rows = self.rows(sa.select(schema.layouts).filter_by(sheet=sheet, code=code))
        return next((Layout(*row) for row in rows), None)

    def _attempts_in(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> list[Attempt]:
        return [
            Attempt(
                *(row.student, row.sheet, json.loads(row.answers), row.source, row.modified),
                row.number,
                Stamp(row.taken_at, row.taken_by),
            )
            for row in self.rows(sa.select(table).where(*conditions).order_by(table.c.number))
        ]

    def attempts(self, only: Collection[str] | None = None) -> dict[str, list[Attempt]]:
        """Each student's submissions, in the order that they were taken in.

        A decision to refile one gives it another sheet or, with none, takes it from the student.
        """
        query = sa.select(schema.decisions).filter_by(action="refile")
        refilings = (row.details for row in self.rows(query.order_by(schema.decisions.c.number)))
        sheets = {each["submission"]: each["sheet"] for each in refilings}
        theirs = of_students(schema.submissions.c.student, only)
        # Submissions come first, since a scanned one is stored together with its first reading.
        handed_in = self._attempts_in(schema.submissions, theirs)
        query = sa.select(schema.rereadings).join(schema.submissions).where(theirs)
        rereadings = {
            r.submission: r for r in self.rows(query.order_by(schema.rereadings.c.number))
        }
        attempts: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in handed_in:
            if row := rereadings.get(attempt.number):
                attempt = replace(attempt, answers=json.loads(row.answers), waiting=row.waiting)
                attempt = replace(attempt, rereading=row.number)
            if (sheet := sheets.get(attempt.number, attempt.sheet)) != attempt.sheet:
                attempt = replace(attempt, sheet=sheet, moved_from=attempt.sheet)
            if sheet:
                attempts[attempt.student].append(attempt)
        return _just(attempts, only)

    def unmatched(self) -> list[Attempt]:
        """The submissions that still wait for their student."""
        return self._attempts_in(schema.unmatched, ~schema.unmatched.c.settled)

    def unmatched_ever(self) -> list[Attempt]:
        return self._attempts_in(schema.unmatched)

    def take_in(
        self,
        attempts: Sequence[Attempt],
        stamp: Stamp,
        unmatched: Sequence[Attempt] = (),
        settled: Sequence[int] = (),
        decisions: Sequence[Decision] = (),
    ) -> None:
        """`settled` numbers the unmatched submissions that have now found their student."""
        with self.writing() as connection:
            _insert(connection, schema.submissions, [_attempt_row(a, stamp) for a in attempts])
            _keep_waiting(connection, unmatched, stamp)
            found = schema.unmatched.c.number.in_(settled)
            connection.execute(schema.unmatched.update().where(found).values(settled=True))
            record_decisions(connection, decisions)

    def reread(
        self,
        submission: int,
        answers: Mapping[str, Mapping[str, Any]],
        waiting: Mapping[str, Mapping[str, str]],
        stamp: Stamp,
    ) -> None:
        """Keep a new reading of a submission. It is no new attempt."""
        row = {"submission": submission, "answers": json.dumps(answers), "waiting": waiting}
        with self.writing() as connection:
            stamped = row | {"read_at": stamp.when, "read_by": stamp.who}
            _insert(connection, schema.rereadings, [stamped])

    def decisions(self, only: Collection[str] | None = None) -> list[Decision]:
        """Oldest first. With `only`, those about these students and about the whole exam."""
        about, wanted = schema.decisions.c.student, {None, *(only or ())}
        query = sa.select(schema.decisions).where(of_students(about, only) | about.is_(None))
        return [
            Decision(r.action, r.student, r.details, r.reason, Stamp(r.decided_at, r.decided_by))
            for r in self.rows(query.order_by(schema.decisions.c.number))
            if only is None or r.student in wanted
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
                _keep_exam(connection, exam)
            rows = [
                {"student": student, "compressed_json": zlib.compress(marks)}
                for student, marks in (released or {}).items()
            ]
            _insert(connection, schema.released, rows)

    def released(self, only: Collection[str] | None = None) -> dict[str, bytes]:
        """Each student's latest frozen marks, as compressed JSON."""
        query = sa.select(schema.released).where(of_students(schema.released.c.student, only))
        rows = self.rows(query.order_by(schema.released.c.number))
        return _just({row.student: row.compressed_json for row in rows}, only)
