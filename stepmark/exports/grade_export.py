"""`export canvas`, `moodle`, `blackboard` and `d2l`: the class's totals, ready to upload."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from exercises.engine.rounding import printed
from exercises.errors import InputError, counted
from stepmark.command_lines import shell_word
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import ClassMarks, class_summary
from stepmark.exam.roster import read_class_list
from stepmark.exam.scripts import Result, contest_of
from stepmark.exports import grade_files
from stepmark.exports.grade_items import GradeItem, chosen_item, grade_items
from stepmark.files.tables import read_table
from stepmark.files.text import LARGEST_TABLE, read_bytes, write_whole
from stepmark.lms.directory import Directory, handles_of
from stepmark.lms.headers import System
from stepmark.store.records import Student

UNSETTLED = {
    "pending": "marks wait for a person",
    "missing": "present, but their script is missing",
    "unknown": "no script, and no record of attendance",
}


@dataclass(frozen=True)
class Request:
    """`roster` is a fresh export, which `id_column` and `encoding` help to read."""

    system: System
    out: Path | None = None
    column: str | None = None
    out_of: float | None = None
    absent_zero: bool = False
    force: bool = False
    roster: Path | None = None
    id_column: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Exported:
    """`key` is the column by which the LMS should find the students."""

    file: Path
    count: int
    item: GradeItem
    key: str
    notes: list[str]
    warnings: list[str]


def export_grades(session: ExamSession, request: Request) -> Exported:
    system, marks = request.system, class_summary(session)
    definition = marks.exam.definition
    listed, as_listed, notes = rows_as_listed(marks.exam.students, request)
    items = next(
        (grade_items(system, s.cells) for s in listed if grade_files.is_from(system, s)), []
    )
    item = chosen_item(system, items, request.column, definition.title)
    out = request.out or session.folder.results / f"{system.lower()}-grades.csv"
    require_replaceable(out, request.roster, [*marks.exam.students, *listed] if request.out else [])

    grades = {
        r.student.id: g for r in marks.results if (g := _grade(r, request, definition.points))
    }
    who = {id: grade_files.identity(system, as_listed[id]) for id in grades if id in as_listed}
    keys = grade_files.finding_keys(system, list(who.values()))
    found = [id for id in who if grade_files.can_be_found(who[id], keys)]
    if grades and not found:
        raise InputError(nobody_found(request))
    left_out = [*_unsettled(marks.results), *unfound(grades, who, keys, request)]
    if left_out and not request.force:
        raise InputError(_refusal(left_out, marks.results, session.folder.root))
    if not found:
        raise InputError("No student has a mark yet. Run `stepmark grade` first.")

    out_of = request.out_of or definition.points
    points = out_of if item.is_new else item.maximum
    rows = grade_files.upload_rows(
        system,
        [item.header],
        [printed(points, 2) if points else ""],
        [(who[s], [grades[s]]) for s in found],
    )
    write_whole(out, grade_files.upload_text(system, rows))
    theirs = [as_listed[id] for id in found]
    notes += _notes(request, marks, item, items, theirs)
    warnings = [f"Left out, {why}." for why in left_out]
    warnings += [*column_warnings(system, item, out_of, theirs), *marks_warnings(marks)]
    return Exported(out, len(found), item, keys[0], notes, warnings)


def rows_as_listed(
    students: Sequence[Student], request: Request
) -> tuple[Sequence[Student], dict[str, Student], list[str]]:
    """The roster to copy from, each student's row in it by id, and a note on how it was read."""
    if not request.roster:
        return students, {student.id: student for student in students}, []
    fresh = read_class_list(request.roster, request.encoding, request.id_column)
    directory = Directory(fresh.students)
    rows = {student.id: directory.matching(handles_of(student)) for student in students}
    claims = Counter(row.id for own in rows.values() for row in own)
    sure = {id: own[0] for id, own in rows.items() if len(own) == 1 and claims[own[0].id] == 1}
    return fresh.students, sure, fresh.notes[:1]


def _grade(result: Result, request: Request, points: float) -> str | None:
    if result.status == "excused":
        return "EX" if request.system == "Canvas" else None
    total = 0 if result.status == "absent" and request.absent_zero else result.total
    if total is None:
        return None
    if request.out_of and points:
        total = total * request.out_of / points
    return grade_cell(total, request.system)


def grade_cell(points: float, system: System) -> str:
    return printed(float(printed(points, 2)), None if system == "D2L" else 2)


def _ids(results: Sequence[Result], status: str) -> str:
    return ", ".join(result.student.id for result in results if result.status == status)


def _unsettled(results: Sequence[Result]) -> list[str]:
    return [f"{why}: {ids}" for status, why in UNSETTLED.items() if (ids := _ids(results, status))]


def unfound(
    grades: Collection[str],
    who: dict[str, grade_files.Identity],
    keys: Sequence[str],
    request: Request,
) -> Iterator[str]:
    if unlisted := [id for id in grades if id not in who]:
        yield f"no one row of {request.roster} is surely theirs: {', '.join(unlisted)}"
    if keyless := [id for id in who if not grade_files.can_be_found(who[id], keys)]:
        lacking = f"the roster gives no {' or '.join(keys)} (a fresh --roster may)"
        yield f"{lacking}: {', '.join(keyless)}"


def nobody_found(request: Request) -> str:
    system = request.system
    if request.roster:
        return (
            f"{request.roster} has none of this exam's students with what {system} finds them by "
            f"({' or '.join(grade_files.KEYS[system])}). Is it this course's export from {system}?"
        )
    return (
        f"{system} finds students by {' or '.join(grade_files.KEYS[system])}, and the exam's "
        f"roster gives none. Give --roster FILE, a fresh export from {system}."
    )


def _refusal(reasons: Sequence[str], results: Sequence[Result], folder: Path) -> str:
    exam, statuses = shell_word(folder), {result.status for result in results}
    lines = ["Some students cannot be given a grade yet.", *(f"  {why}" for why in reasons)]
    if statuses & {"missing", "unknown"}:
        lines.append(
            f"Grade their scripts, record them with `stepmark attendance {exam} absent ID` "
            f"(or excused), or set their marks with `stepmark override {exam}`."
        )
    if "pending" in statuses:
        lines.append(f"`stepmark override {exam} --blank marks.csv` lists what waits for a mark.")
        lines.append(f"Any scanned boxes are confirmed on the pages of `stepmark serve {exam}`.")
    if any(result.is_released for result in results):
        lines.append(f"Released marks then need `stepmark regrade {exam}`.")
    return "\n".join([*lines, "Or leave them out with --force."])


def require_replaceable(
    out: Path, roster: Path | None, students: Sequence[Student], most_grades: int = 1
) -> None:
    """Refuse to overwrite any file but an earlier upload. Another file might be the roster."""
    if not out.exists() or (out.is_file() and not out.stat().st_size):
        return
    try:
        table = read_table(read_bytes(out, LARGEST_TABLE), str(out), any)
    except InputError:
        table = None
    rosters = [student.cells for student in students]
    is_upload = table and grade_files.is_upload_header(table.header, rosters, most_grades)
    if not is_upload or (roster and out.samefile(roster)):
        raise InputError(
            f"{out} exists, and is the roster, or at least no earlier upload. Give another --out."
        )


def _notes(
    request: Request,
    marks: ClassMarks,
    item: GradeItem,
    items: Sequence[GradeItem],
    theirs: Sequence[Student],
) -> Iterator[str]:
    system = request.system
    if item.is_new:
        others = ", ".join(f"'{each.title}'" for each in items if not each.is_calculated)
        if items:
            yield f"'{item.title}' is a new column. To fill one of {others}, give --column."
        else:
            yield (
                f"'{item.title}' is a new column, unless {system} has one of that name: the roster "
                "lists none. To fill another, give --column."
            )
    if not all(grade_files.is_from(system, student) for student in theirs):
        yield (
            f"Not every student comes from a {system} export, so their student numbers and logins "
            f"are taken to be those that {system} has. --roster FILE copies them from one."
        )
    if system == "Moodle":
        yield (
            "Grades that are imported into a Moodle assignment count as overridden, and can no "
            "longer be changed in its grader. A manual grade item has no such lock."
        )
    if request.out_of:
        points = marks.exam.definition.points
        yield f"Each total is scaled from {points:g} points to {request.out_of:g}."
    if absent := _ids(marks.results, "absent"):
        fate = "given 0" if request.absent_zero else "left out (--absent-zero gives them 0)"
        yield f"Absent, and {fate}: {absent}"
    if excused := _ids(marks.results, "excused"):
        yield f"Excused, and {'given EX' if system == 'Canvas' else 'left out'}: {excused}"


def column_warnings(
    system: System, item: GradeItem, out_of: float, theirs: Sequence[Student], scales: bool = True
) -> Iterator[str]:
    if item.maximum is not None and item.maximum != out_of:
        scaling = f" To scale them, give --out-of {item.maximum:g}."
        yield (
            f"'{item.title}' is out of {item.maximum:g} in {system}, but these grades "
            f"are out of {out_of:g}.{scaling if scales and item.maximum else ''}"
        )
    elif item.maximum is None and not (item.is_new and system == "Canvas"):
        yield (
            f"See that '{item.title}' is out of {out_of:g} in {system}, since the upload "
            f"cannot set that.{' To scale the grades instead, give --out-of.' * scales}"
        )
    if not item.shows_points:
        yield f"'{item.title}' does not display points. Set it to Score before you upload."
    if graded := sum(any(map(str.isdigit, each.cells.get(item.header, ""))) for each in theirs):
        yield f"'{item.title}' already had {counted(graded, 'grade')}, which the upload replaces."


def marks_warnings(marks: ClassMarks) -> Iterator[str]:
    if overtaken := ", ".join(marks.overtaken):
        yield (
            f"These were released before their latest submission or decision: {overtaken}. "
            "Their grades leave it out until you run `stepmark regrade`."
        )
    undecided = (case for case in marks.cases if contest_of(marks.exam.definition, case).is_open)
    if ids := ", ".join(case.student.id for case in undecided):
        yield f"Submissions compete for {ids}. `stepmark choose` may yet change their grades."
    if marks.unmatched:
        waiting = counted(len(marks.unmatched), "submission")
        yield f"{waiting} with no student may yet change a grade. `stepmark grade` lists each."
