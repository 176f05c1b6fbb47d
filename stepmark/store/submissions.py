"""What was handed in, and each later reading of it."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.database import Database
from stepmark.store.decisions import record_decisions
from stepmark.store.queries import insert_rows, just_of, of_students
from stepmark.store.records import (
    Attempt,
    Decision,
    Stamp,
)


def _attempt_row(attempt: Attempt, stamp: Stamp) -> dict[str, Any]:
    return {name: getattr(attempt, name) for name in ("student", "sheet", "source", "modified")} | {
        "answers": json.dumps(attempt.answers),
        "taken_at": stamp.when,
        "taken_by": stamp.who,
    }


def keep_waiting(connection: sa.Connection, unmatched: Sequence[Attempt], stamp: Stamp) -> None:
    rows = [_attempt_row(each, stamp) | {"settled": False} for each in unmatched]
    insert_rows(connection, schema.unmatched, rows)


class Submissions(Database):
    def _attempts_in(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> list[Attempt]:
        names = "student sheet answers source modified number taken_at taken_by".split()
        query = sa.select(*(table.c[name] for name in names)).where(*conditions).order_by("number")
        return [
            Attempt(student, sheet, json.loads(answers), source, modified, number, Stamp(when, who))
            for student, sheet, answers, source, modified, number, when, who in self.rows(query)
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
        return just_of(attempts, only)

    def count_with_submissions(self) -> int:
        """How many students have handed in anything."""
        query = sa.select(sa.func.count(schema.submissions.c.student.distinct()))
        return int(self.rows(query)[0][0])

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
            insert_rows(connection, schema.submissions, [_attempt_row(a, stamp) for a in attempts])
            keep_waiting(connection, unmatched, stamp)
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
            insert_rows(connection, schema.rereadings, [stamped])
