"""CSV, TSV and xlsx as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from exercises.errors import InputError, quoted
from stepmark.files.text import LARGEST_TABLE, decoded
from stepmark.files.workbooks import worksheets
from stepmark.name_list import listed

MOST_ROWS = 100_000
MOST_COLUMNS = 5000
MOST_CELLS = 10_000_000
HEADER_WITHIN = 50

Row = tuple[int, list[str]]

_GUARD = re.compile(r"""^\s*(?:="(.*)"\s*$|'(?=[-+=@\d]))""")


@dataclass(frozen=True)
class Table:
    """Each row comes with its line number. Empty rows are dropped, and short ones are padded.

    `exact` has each line's cells as they were, untrimmed and unpadded. `unread` has a warning for
    each part of a workbook that was not read, such as a second worksheet.
    """

    header: list[str]
    rows: list[Row]
    exact: dict[int, list[str]]
    encoding: str
    unread: Sequence[str] = ()


def read_table(
    data: bytes, place: str, is_header: Callable[[list[str]], bool], encoding: str | None = None
) -> Table | None:
    """As `first_table`, but it refuses a workbook that it can read only part of."""
    table = first_table(data, place, is_header, encoding)
    if table and table.unread:
        raise InputError(" ".join(table.unread))
    return table


def first_table(
    data: bytes, place: str, is_header: Callable[[list[str]], bool], encoding: str | None = None
) -> Table | None:
    """The table under the first row that `is_header` accepts, or None if there is no such row."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{place}: this is an old or password-locked Excel file. Save it as CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _in_workbook(data, place, is_header)
    text = decoded(data, place, encoding)
    encoding = encoding or _encoding_used(data, text)
    tables = (_table(rows, place, is_header, encoding) for rows in _splittings(text, place))
    return next(filter(None, tables), None)


def _in_workbook(data: bytes, place: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    found = [
        (sheet, table)
        for sheet in worksheets(data, place, MOST_COLUMNS + 1)
        if (table := _table(_unguarded_rows(sheet.rows()), place, is_header, "xlsx"))
    ]
    if not found:
        return None
    (first, table), *others = [each for each in found if each[1].rows] or found[:1]
    unread = [
        f"{place}: the worksheet {quoted(sheet.title)} has a table too, but only one worksheet "
        f"is read, {quoted(first.title)}. Move its rows there, or save it as a file of its own."
        for sheet, _ in others
    ]
    if first.uncalculated:
        unread.append(
            f"{place}: a formula has no value saved with it, in {listed(first.uncalculated)}. "
            "Open the workbook in a spreadsheet program, and save it again."
        )
    return replace(table, unread=unread)


def _table(
    rows: Iterator[Row], place: str, is_header: Callable[[list[str]], bool], encoding: str
) -> Table | None:
    opening = (_tidied(cells) for _, cells in islice(rows, HEADER_WITHIN))
    if not (header := next((row for row in opening if is_header(row[:MOST_COLUMNS])), None)):
        return None
    body = list(islice(rows, MOST_ROWS + 1))
    if len(body) > MOST_ROWS:
        raise InputError(f"{place}: the table has more than {MOST_ROWS:,} rows.")
    tidied = [(n, row) for n, cells in body if (row := _tidied(cells)) and row != header]
    if len(header) > MOST_COLUMNS or len(header) * len(tidied) > MOST_CELLS:
        raise InputError(
            f"{place}: the table is past the limit of {MOST_COLUMNS:,} columns or "
            f"{MOST_CELLS:,} cells. Delete the columns that are not needed."
        )
    padding = [""] * len(header)
    filled = [(n, row + padding[len(row) :]) for n, row in tidied]
    return Table(header, filled, dict(body), encoding)


def _unguarded_rows(rows: Iterable[list[str]]) -> Iterator[Row]:
    return ((line, list(map(_unguarded, cells))) for line, cells in enumerate(rows, 1))


def _encoding_used(data: bytes, text: str) -> str:
    fitting = (n for n in ("UTF-8", "Windows-1252") if data.decode(n, "replace").endswith(text))
    return next(fitting, "UTF-16")


def _unguarded(cell: str) -> str:
    """Spreadsheets keep a value as text by writing ="007" or '007."""
    return _GUARD.sub(r"\1", cell)


def _tidied(cells: Iterable[str]) -> list[str]:
    row = [cell.strip().strip("\u200b\ufeff") for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _splittings(text: str, place: str) -> Iterator[Iterator[Row]]:
    """The rows as each possible separator splits them. Only the right one gives a known header."""

    def rows(separator: str) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
        try:
            for cells in reader:
                if reader.line_num > line and lines.tell() == len(text) and text.count('"') % 2:
                    raise InputError(f"{place}, line {line}: a quotation mark is never closed.")
                yield line, list(map(_unguarded, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{place}, line {line}: {error}.") from None

    # By default, one student's enormous cell would stop the whole file from being read.
    csv.field_size_limit(LARGEST_TABLE)
    opening = text[:20_000]
    yield from map(rows, sorted(",;\t|", key=lambda each: -opening.count(each)))
    # Moodle offers the colon. Times and answers are full of them, so it comes last.
    yield rows(":")


def never_a_formula(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """No cell can be a formula. Excel needs a byte-order mark to read anything beyond ASCII."""
    out = io.StringIO()
    csv.writer(out).writerows(map(never_a_formula, row) for row in rows)
    return out.getvalue() if out.getvalue().isascii() else f"\ufeff{out.getvalue()}"
