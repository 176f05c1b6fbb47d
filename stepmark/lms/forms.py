"""The columns that Google Forms and Microsoft Forms put around the answers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stepmark.files.tables import Row, Table
from stepmark.lms.headers import (
    EMAIL_HEADERS,
    LOGIN_HEADERS,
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
    """A quiz repeats each title, as `Title [Score]` or `Points - Title`, in any language."""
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
    """The columns that say whose a row is: the id that was typed, and the account that sent it."""

    id: int | None
    accounts: tuple[int, ...]


def who_columns(header: Sequence[str], answers: set[int], first_is_counter: bool = False) -> Who:
    skipped = answers | bookkeeping(header) | ({0} if first_is_counter else set())
    titles = tuple("" if at in skipped else title for at, title in enumerate(header))
    columns = columns_of(titles)
    asked = [at for at, title in enumerate(titles) if _ID_QUESTION.search(title)]
    if columns.number:
        student: int | None = titles.index(columns.number)
    elif columns.system == "Canvas":
        student = None
    else:
        student = asked[0] if asked else find_column(titles, ("student", *NUMBER_HEADERS))
    accounts = (find_column(titles, names) for names in (EMAIL_HEADERS, LOGIN_HEADERS))
    return Who(student, tuple(at for at in accounts if at is not None))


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
    """`time` is as the sheet writes it, and `seconds` what that surely means."""

    row: Row
    time: str = ""
    seconds: float | None = None


def in_time_order(table: Table) -> tuple[list[Response], bool]:
    """The rows, oldest first, and whether their times failed to settle that order."""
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
