"""CSV, TSV and xlsx as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from exercises.errors import InputError
from stepmark.files.text import LARGEST_TABLE, MEGABYTE, decoded

MOST_ROWS = 100_000
MOST_COLUMNS = 5000
MOST_CELLS = 10_000_000
LARGEST_UNPACKED = 300 * MEGABYTE
HEADER_WITHIN = 50

Row = tuple[int, list[str]]

_GUARD = re.compile(r"""^\s*(?:="(.*)"\s*$|'(?=[-+=@\d]))""")


@dataclass(frozen=True)
class Table:
    """Each row comes with its line number. Empty rows are gone, and short ones are padded.

    `exact` has each line's cells with the spaces around them, and no padding.
    """

    header: list[str]
    rows: list[Row]
    exact: dict[int, list[str]]
    encoding: str


def read_table(
    data: bytes, place: str, is_header: Callable[[list[str]], bool], encoding: str | None = None
) -> Table | None:
    """The table under the first row that `is_header` accepts, or None if there is no such row."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{place}: this is an old or password-locked Excel file. Save it as CSV.")
    if data.startswith(b"PK\x03\x04"):
        candidates, encoding = _worksheets(data, place), "xlsx"
    else:
        text = decoded(data, place, encoding)
        candidates, encoding = _splittings(text, place), encoding or _encoding_used(data, text)
    for rows in candidates:
        opening = (_tidied(cells) for _, cells in islice(rows, HEADER_WITHIN))
        if header := next((row for row in opening if is_header(row[:MOST_COLUMNS])), None):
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
    return None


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
    """The rows under each separator. Only the right one will yield a known header."""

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

    # One student's enormous cell must not cost the other rows.
    csv.field_size_limit(LARGEST_TABLE)
    opening = text[:20_000]
    yield from map(rows, sorted(",;\t|", key=lambda each: -opening.count(each)))
    # Moodle offers the colon. Times and answers are full of them, so it comes last.
    yield rows(":")


def _worksheets(data: bytes, place: str) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    damaged = InputError(
        f"{place}: this is not an xlsx workbook, or it is damaged. Save it as CSV."
    )

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()
        try:
            for line, cells in enumerate(sheet.iter_rows(), 1):
                yield line, [_unguarded(_as_shown(cell)) for cell in cells[: MOST_COLUMNS + 1]]
        except Exception:
            raise damaged from None

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= LARGEST_UNPACKED:
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception:  # The library raises whatever its zip and XML readers do.
        raise damaged from None
    if unpacked > LARGEST_UNPACKED:
        raise InputError(
            f"{place}: the workbook unpacks to over {LARGEST_UNPACKED // MEGABYTE} MB."
        )
    yield from (rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible")


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and float(value).is_integer():
        # The number 7 under the format 000 is the id 007.
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)


def never_a_formula(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """No cell can be a formula. Excel needs a byte-order mark to read anything beyond ASCII."""
    out = io.StringIO()
    csv.writer(out).writerows(map(never_a_formula, row) for row in rows)
    return out.getvalue() if out.getvalue().isascii() else f"\ufeff{out.getvalue()}"
