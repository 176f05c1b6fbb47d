"""Marks that a person enters in a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

from exercises.engine.rounding import printed
from exercises.errors import InputError
from grader.marking.marks import Marks
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.class_marks import class_summary
from stepmark.exam.definition import Definition, Question
from stepmark.exam.roster import ID_HEADERS, find_column
from stepmark.exam.rubrics import filed_rubrics
from stepmark.exam.scripts import PENDING, counting, score, sheet_marked
from stepmark.exam.sheet_labels import item_code
from stepmark.files.tables import csv_text, read_table
from stepmark.files.text import LARGEST_TABLE, read_bytes, write_whole
from stepmark.review.overrides import Request
from stepmark.review.seen_answers import Seen, answer_version, is_version, written
from stepmark.scan.trust.rule import UNCHECKED
from stepmark.store.records import Attempt, Sheet

HEADER = ["id", "name", "sitting", "question", "answer", "out_of", "score", "reason", "version"]
SCORE_HEADERS = ("score", "mark", "marks", "points")
REASON_HEADERS = ("reason", "comment", "comments", "feedback")


def write_blank(session: ExamSession, path: Path) -> int:
    """A row for each mark that waits for a person, question by question. Gives how many."""
    if path.exists():
        raise InputError(f"{path} already exists, and may hold marks. Give another name.")
    marks, rows = class_summary(session), []
    definition = marks.exam.definition
    for question in definition.counted:
        for case, result in zip(marks.cases, marks.results, strict=True):
            own = result.marks.get(question.id)
            on_paper = question.is_open and result.status in ("missing", "unknown")
            if on_paper or (own and score(own) is None):
                held = counting(case, result)
                if held and UNCHECKED in held.waiting.get(question.id, {}).values():
                    continue  # Confirming the scanned boxes gives it its mark.
                sheet = sheet_marked(case, result)
                if sheet and not definition.sheets_with(question, [sheet]):
                    continue
                who = [case.student.id, case.student.name, sheet.sitting if sheet else ""]
                version = answer_version(question.id, sheet, held)
                rows += [
                    [*who, *asked, "", "", version] for asked in _asked(question, own, held, sheet)
                ]
    write_whole(path, csv_text([HEADER, *rows]))
    return len(rows)


def _asked(
    question: Question, own: Marks | None, held: Attempt | None, sheet: Sheet | None
) -> list[list[str]]:
    """What to mark, its answer and its maximum. A written step has a row to itself."""
    if own and held and sheet and len(own.steps) > 1:
        waiting = [name for name, step in own.steps.items() if step.verdict == PENDING]
        if {*waiting} <= filed_rubrics(question.problem_on(sheet)).keys():
            return [
                [
                    f"{question.id}.{name}",
                    written(held, question.id, name),
                    printed(own.steps[name].out_of),
                ]
                for name in waiting
            ]
    return [[question.id, written(held, question.id), printed(question.points)]]


def read_marks(path: Path, definition: Definition, reason: str) -> list[Request]:
    """Either a row for each mark, or a row for each student with a column for each question."""
    ids = {question.id.lower() for question in definition.questions}

    def item_columns(header: list[str]) -> list[int]:
        return [at for at, title in enumerate(header) if title.partition(".")[0].lower() in ids]

    def is_long(header: list[str]) -> bool:
        return None not in (find_column(header, ["question"]), find_column(header, SCORE_HEADERS))

    def is_header(cells: list[str]) -> bool:
        has_id = find_column(cells, ID_HEADERS) is not None
        return has_id and (is_long(cells) or bool(item_columns(cells)))

    table = read_table(read_bytes(path, LARGEST_TABLE), str(path), is_header)
    if table is None:
        raise InputError(
            f"{path}: no row has the headers 'id', 'question' and 'score', "
            "or 'id' and a question's id."
        )
    header = table.header
    groups = (ID_HEADERS, ["question"], ["step"], SCORE_HEADERS, REASON_HEADERS, ["sitting"])
    columns = [find_column(header, names) for names in groups]

    def requests(line: int, cells: list[str]) -> Iterator[Request]:
        named = ("" if at is None else cells[at] for at in columns)
        student, question, step, mark, why, sitting = named
        if len(cells) > len(header):
            raise InputError(
                f"{path}, line {line}: there are more cells than headers. "
                "Put quotation marks around a cell that holds the separator."
            )
        if is_long(header):
            marks, seen = [(item_code(question, step), mark)], _seen(header, cells)
        else:
            marks, seen = [(header[at], cells[at]) for at in item_columns(header)], None
        for item, typed in marks:
            if typed not in ("", PENDING):
                place = f"{path}, line {line}"
                yield Request(student, item, typed, why or reason, place, sitting, seen)

    return [request for line, cells in table.rows for request in requests(line, cells)]


def _seen(header: list[str], cells: list[str]) -> Seen | None:
    """The answer that a row from `write_blank` was made for. None for an instructor's own row."""
    row = dict(zip(map(str.lower, header), cells, strict=False))
    if is_version(row.get("version", "")):
        return Seen(row["version"], row.get("answer", ""), row.get("out_of", ""))
    is_listed = {"sitting", "answer", "out_of"} <= row.keys() and row["sitting"]
    return Seen("", row["answer"], row["out_of"]) if is_listed else None
