"""`attendance`: who was present, absent or excused."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from exercises.errors import InputError, quoted
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.class_marks import read_cases
from stepmark.exam.roster import ID_HEADERS, find_column
from stepmark.exam.standing_decisions import Attendance, standing_attendance
from stepmark.files.tables import read_table
from stepmark.files.text import LARGEST_TABLE, read_bytes
from stepmark.review.overrides import checked_reason
from stepmark.store.records import Decision, Stamp

STATUS_HEADERS = ("status", "attendance")
SPELLINGS: dict[str, Attendance] = {
    "present": "present",
    "p": "present",
    "absent": "absent",
    "a": "absent",
    "excused": "excused",
    "ex": "excused",
    "e": "excused",
}


def record_attendance(
    session: ExamSession, statuses: Mapping[str, Attendance], reason: str, stamp: Stamp
) -> int:
    """Gives how many students' status changed."""
    standing = standing_attendance(session.store.decisions())
    decisions = [
        Decision("attendance", student, {"status": status}, checked_reason(reason), stamp)
        for student, status in statuses.items()
        if standing.get(student) != status
    ]
    session.store.decide(decisions)
    return len(decisions)


def named_students(session: ExamSession, typed_ids: Sequence[str], the_rest: bool) -> list[str]:
    """`the_rest` are those with no script and no status."""
    exam = session.exam()
    cases = read_cases(session, exam) if the_rest else []
    rest = [c.student.id for c in cases if not (c.handed_in or c.overrides or c.attendance)]
    return [*(exam.student(typed).id for typed in typed_ids), *rest]


def read_attendance(exam: BuiltExam, path: Path) -> tuple[dict[str, Attendance], list[str]]:
    """The statuses in a spreadsheet, and what had to be set aside. An empty status is skipped."""

    def columns(cells: list[str]) -> list[int]:
        found = (find_column(cells, ID_HEADERS), find_column(cells, STATUS_HEADERS))
        return [at for at in found if at is not None]

    table = read_table(read_bytes(path, LARGEST_TABLE), str(path), lambda c: len(columns(c)) == 2)
    if table is None:
        raise InputError(f"{path}: no row has the headers 'id' and 'status'.")
    statuses: dict[str, Attendance] = {}
    set_aside, (id_at, status_at) = [], columns(table.header)
    for line, cells in table.rows:
        place, student = f"{path}, line {line}", exam.find_student(cells[id_at])
        status = SPELLINGS.get(cells[status_at].casefold())
        if not cells[status_at]:
            continue
        if student is None:
            set_aside.append(f"{place}: no student has the id {quoted(cells[id_at])}.")
        elif status is None:
            set_aside.append(
                f"{place}: {quoted(cells[status_at])} is not present, absent or excused."
            )
        elif statuses.setdefault(student.id, status) != status:
            raise InputError(f"{place}: an earlier line gives student {student.id} another status.")
    return statuses, set_aside
