"""The gradebook and the review list, as files and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.scripts import Result, score
from stepmark.files.tables import csv_text
from stepmark.files.text import write_whole
from stepmark.review.review_list import review_list
from templates.report.class_report import Doubt


def write_tables(session: ExamSession, marks: ClassMarks) -> list[Doubt]:
    """Writes the gradebook and the review list, and gives the latter."""
    write_whole(session.folder.results / "gradebook.csv", gradebook_text(marks))
    review = review_list(marks, session.store.decisions())
    write_whole(session.folder.results / "review.csv", csv_text([Doubt._fields, *review]))
    return review


def gradebook_text(marks: ClassMarks) -> str:
    return csv_text(_gradebook(marks))


def _gradebook(marks: ClassMarks) -> Iterator[list[str]]:
    """It has a column for each student's status as soon as any attendance is recorded.

    A question that was not on a student's sheet has an empty cell.
    """
    ids = [question.id for question in marks.exam.definition.counted]
    has_status = any(case.attendance for case in marks.cases)
    has_due = marks.exam.definition.late is not None
    yield ["id", "name", *ids, "total", *["status"] * has_status, *["late"] * has_due]
    for case, tally in zip(marks.cases, marks.tallies, strict=True):
        scores = [tally.scores.get(name, "") for name in (*ids, "total")]
        status, late = tally.status, tally.late.in_brief if tally.late else ""
        yield [tally.student, case.student.name, *scores, *[status] * has_status, *[late] * has_due]


def result_json(result: Result) -> dict[str, Any]:
    return {
        "id": result.student.id,
        "name": result.student.name,
        "status": result.status,
        "submission": result.source,
        "total": result.total,
        "late": result.late and asdict(result.late) | {"cost": result.late_cost},
        "questions": {
            question: {
                "score": score(marks),
                "out_of": marks.out_of,
                "counts": question not in result.uncounted,
                "steps": {name: asdict(step) for name, step in marks.steps.items()},
            }
            for question, marks in result.marks.items()
        },
    }
