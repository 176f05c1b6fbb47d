"""The columns that Google Forms and Microsoft Forms put around the answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stepmark.files.tables import Row, Table
from stepmark.lms.headers import (
    EMAIL_HEADERS,
    LOGIN_HEADERS,
    NAME_HEADERS,
    NUMBER_HEADERS,
    columns_of,
    find_column,
    spelt,
)
from stepmark.lms.times import read_moment, readings, without_serial

TIME_HEADERS = (
    *("completiontime", "timestamp", "submissiontime", "submitted"),
    *("zeitstempel", "fertigstellungszeit", "horodateur", "marcatemporal"),
)
_ID_QUESTION = re.compile(
    r"\b(student|matriculation|university)[ _-]?(id|number|no)\b|\byour id\b|matrikelnummer", re.I
)


def bookkeeping(header: Sequence[str]) -> set[int]:
    """The columns that a quiz adds for each question: `Title [Score]` or `Points - Title`."""
    titles = set(header) - {""}
    return {
        at
        for at, title in enumerate(header)
        if re.search(r"\[(score|feedback)\]$|^(points|feedback) - ", title, re.IGNORECASE)
        or (title.endswith("]") and title.rpartition(" [")[0] in titles)
        or (re.match(r"\w+ [-–] ", title) and re.split(" [-–] ", title, maxsplit=1)[1] in titles)
    }


@dataclass(frozen=True)
class Who:
    """The columns that say whose a row is: ids, the likeliest first, a name, and its sender."""

    ids: tuple[int, ...]
    name: int | None
    accounts: tuple[int, ...]


def who_columns(header: Sequence[str], skipped: set[int]) -> Who:
    """`skipped` are the columns that are known to hold something else."""
    skipped = skipped | bookkeeping(header)
    titles = tuple("" if at in skipped else title for at, title in enumerate(header))

    def headed(*names: str) -> list[int]:
        return [at for name in names for at, title in enumerate(titles) if spelt(title) == name]

    if columns_of(titles).system == "Canvas":
        ids = headed("sisuserid")
    else:
        asked = [at for at, title in enumerate(titles) if _ID_QUESTION.search(title)]
        ids = [*headed(*NUMBER_HEADERS), *asked, *headed("id")] or headed("student")
    name = next((at for at in headed(*NAME_HEADERS) if at not in ids), None)
    return Who(tuple(dict.fromkeys(ids)), name, tuple(headed(*EMAIL_HEADERS, *LOGIN_HEADERS)))


def row_counters(table: Table, answers: set[int]) -> set[int]:
    """Columns headed `ID` that only number the rows, beside another for the student's id."""
    if counts_responses(table):
        return {0}
    ids = who_columns(table.header, answers).ids
    bare = [at for at in ids if spelt(table.header[at]) == "id"]
    if len(bare) == len(ids):
        return set()
    return {at for at in bare if _counts([row[at] for _, row in table.rows])}


def _counts(cells: Sequence[str]) -> bool:
    """Whether the cells number the rows, some of which may have been deleted or sorted."""
    cells = [cell for cell in cells if re.search(r"\d", cell)]
    if not cells or not all(re.fullmatch(r"[1-9]\d{0,5}(\.0+)?", cell) for cell in cells):
        return False
    numbers = [int(float(cell)) for cell in cells]
    is_rising = numbers[0] == 1 and numbers == sorted(set(numbers))
    return is_rising or sorted(numbers) == list(range(1, len(numbers) + 1))


def counts_responses(table: Table) -> bool:
    """Microsoft's first column, `ID`, counts the responses. Their start and end follow it."""
    header = list(map(spelt, table.header))
    has_times = "completiontime" in header or (_holds_times(table, 1) and _holds_times(table, 2))
    return header[0] == "id" and has_times


def _holds_times(table: Table, at: int) -> bool:
    cells = [row[at] for _, row in table.rows[:5] if at < len(row)]
    return bool(cells) and all(read_moment(cell).is_read for cell in cells)


@dataclass(frozen=True)
class Response:
    """`time` is as the spreadsheet writes it. `seconds` is its Unix time, if it is unambiguous."""

    row: Row
    time: str = ""
    seconds: float | None = None


def in_time_order(table: Table) -> tuple[list[Response], bool]:
    """The rows, oldest first, and whether the order is in doubt. If so, they stay as they were."""
    at = find_column(table.header, TIME_HEADERS)
    if at is None:
        at = 2 if counts_responses(table) else 0
        if not _holds_times(table, at):
            return list(map(Response, table.rows)), False
    edited = find_column(table.header, ("lastmodifiedtime",))
    times = [(edited is not None and cells[edited]) or cells[at] for _, cells in table.rows]
    times = list(map(without_serial, times))
    ways = readings(list(map(read_moment, times)))
    orders = [sorted(range(len(times)), key=way.__getitem__) for way in ways]
    is_in_doubt = not orders or orders[0] != orders[-1]
    order = range(len(times)) if is_in_doubt else orders[0]
    seconds = ways[0] if len(ways) == 1 else [None] * len(times)
    return [Response(table.rows[n], times[n], seconds[n]) for n in order], is_in_doubt
