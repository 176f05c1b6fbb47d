"""The class list, as an instructor writes it or as an LMS exports it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from exercises.errors import InputError, counted, quoted, suggestion
from stepmark.command_lines import shell_word
from stepmark.files.tables import Table, first_table, read_table
from stepmark.files.text import LARGEST_TABLE, read_bytes
from stepmark.lms.forms import row_counters
from stepmark.lms.headers import (
    DOWNLOAD_TIME_HEADERS,
    ID_HEADERS,
    Columns,
    System,
    columns_of,
    find_column,
    id_key,
    points_header,
    spelt,
    without_zeros,
)
from stepmark.name_list import listed
from stepmark.store.records import Student

__all__ = ["ID_HEADERS", "find_column", "id_key", "without_zeros"]

MOST_STUDENTS = 20_000
MOST_OTHER_ROWS = 1000
LONGEST_ID = 64
LONGEST_NAME = 150
FOOTERS = ("total", "totals", "average", "mean")


@dataclass(frozen=True)
class Roster:
    """`notes` say how the file was read."""

    students: list[Student]
    system: System | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, title: str | None) -> str:
        return _clean(self.cells.get(title or "", ""))


def numbered_students(count: int) -> list[Student]:
    if count > MOST_STUDENTS:
        raise InputError(f"{count:,} variants is past the limit of {MOST_STUDENTS:,}.")
    return [Student(f"{number:03}") for number in range(1, count + 1)]


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    return read_class_list(path, encoding).students


def read_class_list(
    path: Path,
    encoding: str | None = None,
    id_column: str | None = None,
    name_columns: Sequence[str] = (),
) -> Roster:
    table = _table(path, encoding, id_column)
    if len(table.rows) > MOST_STUDENTS + MOST_OTHER_ROWS:
        raise InputError(f"{path}: a roster has at most {MOST_STUDENTS:,} students.")
    header = _distinct(table.header)
    columns = columns_of(header)
    chosen = id_column and _named(header, id_column, "--id-column", path)
    names = [_named(header, typed, "--name-column", path) for typed in name_columns]
    names = names or list(columns.names)
    rows, notes = _student_rows(list(_rows(table, header, chosen, path)), columns)
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(
            f"{path}: there are {len(rows):,} students; a roster has 1 to {MOST_STUDENTS:,}."
        )
    rows, id_columns, warnings = (rows, [chosen], []) if chosen else _ids_from(rows, columns)
    if not chosen and table.header.count(id_columns[0]) + _respelt(header, id_columns[0]) > 1:
        raise InputError(
            f"{path}: two columns are headed '{id_key(id_columns[0])}'. "
            "Remove or rename one, or choose with --id-column."
        )
    students, lines = [], dict[str, int]()
    for row in rows:
        student_id = next(filter(None, (row[title] for title in id_columns)), "")
        student_id = student_id.removeprefix("#") if columns.system == "D2L" else student_id
        student = Student(student_id, _name(row, names, columns), row[columns.email], row.cells)
        _check(student, f"{path}, line {row.line}")
        if (earlier := lines.setdefault(id_key(student.id), row.line)) != row.line:
            raise InputError(
                f"{path}, lines {earlier} and {row.line}: both have the id {student.id}. "
                "Each student needs their own id."
            )
        students.append(student)
    used = _columns_used(id_columns[0], names, columns.email)
    kind = f"a {columns.system} export" if columns.system else "a class list"
    how = f"Read {path} as {kind} ({table.encoding}): {used}."
    warnings += [] if encoding else _guessed_names(students, table, path)
    warnings += [] if chosen else _rival_id_column(table, id_columns[0])
    return Roster(students, columns.system, [how, *notes], warnings)


def _guessed_names(students: Sequence[Student], table: Table, path: Path) -> Iterator[str]:
    """Shows the names from a file whose encoding was guessed, for a person to check."""
    names = [student.name for student in students if not student.name.isascii()]
    if names and table.encoding == "Windows-1252":
        yield (
            f"{path} is not UTF-8. Read as Windows-1252, its names include {listed(names, 5)}. "
            "If any is misspelt, give the file's --encoding, such as cp1250 or cp1251."
        )


def _rival_id_column(table: Table, used: str) -> Iterator[str]:
    if any(table.header[at] == used for at in row_counters(table, set())):
        yield f"'{used}' seems only to count the rows. To use another column, give --id-column."


def _table(path: Path, encoding: str | None, id_column: str | None) -> Table:
    def is_header(cells: list[str]) -> bool:
        if id_column:
            return id_column in cells or spelt(id_column) in filter(None, map(spelt, cells))
        return bool(_id_columns(columns_of(tuple(cells))))

    data = read_bytes(path, LARGEST_TABLE)
    if table := read_table(data, str(path), is_header, encoding):
        return table
    widest = first_table(data, str(path), lambda cells: sum(map(bool, cells)) > 1, encoding)
    titles = [quoted(title) for title in widest.header if title] if widest else []
    found = f" The headers are {listed(titles)}." if titles else ""
    if id_column:
        raise InputError(f"--id-column: {path} has no column {quoted(id_column)}.{found}")
    raise InputError(
        f"{path}: no column is headed 'id', or as an LMS heads its student numbers.{found} "
        "Name the column of ids with --id-column."
    )


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    """The second column headed Room becomes `Room #2`."""
    seen, titles = Counter[str](), []
    for title in header:
        seen[title] += 1
        titles.append(f"{title} #{seen[title]}" if title and seen[title] > 1 else title)
    return tuple(titles)


def _respelt(header: Sequence[str], title: str) -> int:
    return sum(other != title and spelt(other) == spelt(title) for other in header)


def _named(header: Sequence[str], typed: str, option: str, path: Path) -> str:
    if typed in header:
        return typed
    if (at := find_column(header, [spelt(typed)])) is None:
        hint = suggestion(typed, filter(None, header))
        raise InputError(f"{option}: {path} has no column {quoted(typed)}. {hint}")
    return header[at]


def _rows(table: Table, header: tuple[str, ...], chosen: str | None, path: Path) -> Iterator[_Row]:
    """The cells that say who a student is stay as they were, since an upload must repeat them."""
    columns = columns_of(header)
    kept = {chosen, columns.number, columns.login, columns.email, columns.canvas_id, *columns.names}
    for line, cells in table.rows:
        if len(cells) > len(header):
            raise InputError(
                f"{path}, line {line}: there are {len(cells)} cells under {len(header)} headers. "
                "Put quotation marks around a name that holds the separator."
            )
        exact = table.exact[line]
        by_header = {
            title: exact[at] if title in kept and cells[at] else _clean(cells[at])
            for at, title in enumerate(header)
            if title
        }
        yield _Row(line, by_header)


def _student_rows(rows: list[_Row], columns: Columns) -> tuple[list[_Row], list[str]]:
    """The students' rows, and a note on the rows that were left out.

    Canvas's row of possible points is copied into each student's cells, for the upload of grades.
    """
    students, left_out, points = list[_Row](), list[str](), dict[str, str]()
    for row in rows:
        is_nobody = not any(row[title] for title in _id_columns(columns))
        first = row[next(iter(row.cells))]
        # Canvas translates these rows' words, but always puts them above the students.
        is_heading = columns.system == "Canvas" and not students and len(left_out) < 2
        if is_nobody and (is_heading or spelt(first) == "pointspossible"):
            left_out.append("the points row" if first else "the posting row")
            numbers = {t: cell for t, cell in row.cells.items() if re.fullmatch(r"[\d.,]+", cell)}
            points |= {points_header(title): cell for title, cell in numbers.items()}
        elif _is_footer(row, columns):
            left_out.append(f"line {row.line} ({quoted(first)})")
        elif _is_preview(row, columns):
            left_out.append("the preview student")
        else:
            students.append(_Row(row.line, row.cells | points))
    notes = [f"Left out {counted(len(left_out), 'row')}: {', '.join(left_out)}."]
    return students, notes if left_out else []


def _is_footer(row: _Row, columns: Columns) -> bool:
    """A row of totals, or a rule, has that word or line and nothing else to say who it is."""
    first, *others = row.cells
    is_anonymous = not any(row[t] for t in (*_id_columns(columns), *columns.names) if t != first)
    is_rule = row[first] and not spelt(row[first]) and not any(row[title] for title in others)
    return bool(is_anonymous and (is_rule or spelt(row[first]) in FOOTERS))


def _is_preview(row: _Row, columns: Columns) -> bool:
    if columns.system == "Blackboard":
        return row[columns.login].endswith("_previewuser")
    if columns.system != "Canvas" or row[columns.number]:
        return False
    # The name is translated, and the login is not.
    has_its_login = bool(re.fullmatch(r"[0-9a-f]{40}", row[columns.login]))
    has_its_name = _name(row, columns.names, columns).casefold() == "test student"
    return has_its_name or has_its_login


def _id_columns(columns: Columns) -> list[str]:
    """The columns that an id may come from, best first. Only an LMS's export has fallbacks."""
    others = (columns.login, columns.email, columns.canvas_id, columns.participant)
    return [title for title in (columns.number, *(others if columns.system else ())) if title]


def _ids_from(rows: list[_Row], columns: Columns) -> tuple[list[_Row], list[str], list[str]]:
    """The students' rows, the columns that their ids come from, and what to warn of."""
    best, *others = _id_columns(columns)
    lacking = [row for row in rows if row[best] in ("", "#")]
    others = [title for title in others if any(row[title] for row in lacking)]
    if not others:
        return rows, [best], []
    who = listed([f"{_name(r, columns.names, columns)} (line {r.line})".strip() for r in lacking])
    # Moodle's list of participants has no column for their roles.
    has_staff = (
        columns.system == "Moodle"
        and not columns.participant
        and not any(
            spelt(title) in DOWNLOAD_TIME_HEADERS or title.endswith(")") for title in rows[0].cells
        )
    )
    if len(lacking) == len(rows) or (has_staff and len(lacking) > len(rows) / 2):
        how_many = "everyone" if len(lacking) == len(rows) else "most"
        warning = f"'{best}' is empty for {how_many}, so the ids come from '{others[0]}'."
        return rows, others, [warning + " Any staff on the list get a sheet too." * has_staff]
    if has_staff:
        warning = (
            f"Left out as staff, having no '{best}': {who}. If any is a student, use the "
            f"gradebook's export, or --id-column {shell_word(others[0])}."
        )
        return [row for row in rows if row[best]], [best], [warning]
    rows = [_Row(r.line, r.cells | {best: ""}) if r[best] == "#" else r for r in rows]
    warning = f"'{best}' is empty for {who}, so their id comes from '{others[0]}'."
    return rows, [best, *others], [warning]


def _name(row: _Row, titles: Sequence[str], columns: Columns) -> str:
    name = " ".join(filter(None, (row[title] for title in titles)))
    if columns.system != "Canvas" or list(map(spelt, titles)) != ["student"]:
        return name
    parts = re.fullmatch(r"(.+?), ([^,]+)(, (?:[JS]r\.?|II|III|IV))?", name)
    return f"{parts[2]} {parts[1]}{parts[3] or ''}" if parts else name


def _columns_used(ids: str, names: Sequence[str], emails: str | None) -> str:
    joined = " and ".join(f"'{title}'" for title in names)
    used = [f"ids from '{ids}'", f"names from {joined}" if names else "no names (--name-column)"]
    return ", ".join([*used, *([f"emails from '{emails}'"] if emails else [])])


def _clean(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        visible = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in cell)
        cell = unicodedata.normalize("NFC", visible).strip().strip("\u200b\ufeff")
    return " ".join(cell.split())


def _check(student: Student, place: str) -> None:
    if not student.id:
        raise InputError(f"{place}: this row has no id. Give it one, or delete the row.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id, re.IGNORECASE):
        raise InputError(
            f"{place}: a spreadsheet has shortened the id to {student.id}. "
            "Format the column as text, and save the original again."
        )
    for text, limit in ((student.id, LONGEST_ID), (student.name, LONGEST_NAME)):
        if len(text) > limit:
            raise InputError(f"{place}: {quoted(text)} is past the limit of {limit} characters.")
