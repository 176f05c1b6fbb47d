"""The file of grades that each LMS imports: its identity columns, and how it is written."""

import csv
import io
from collections.abc import Mapping, Sequence
from itertools import takewhile

from stepmark.files.tables import never_a_formula
from stepmark.lms.directory import handles_of
from stepmark.lms.headers import (
    FIRST_NAME_HEADERS,
    LAST_NAME_HEADERS,
    System,
    columns_of,
    find_column,
    points_header,
    spelt,
)
from stepmark.store.records import Student

# A student's identity cells, by the header that they get in the upload.
Identity = dict[str, str]

D2L_ROW_END = "End-of-Line Indicator"

# In the order that each importer needs. Canvas wants the starred ones even when they are empty.
_IDENTITY_HEADERS: dict[System, tuple[str, ...]] = {
    "Canvas": (
        *("Student*", "ID*", "SIS User ID", "SIS Login ID*"),
        *("Integration ID", "Root Account", "Section*"),
    ),
    "Moodle": ("ID number", "Email address", "Username"),
    "Blackboard": ("Last Name", "First Name", "Username"),
    "D2L": ("OrgDefinedId", "Username"),
}
KEYS: dict[System, tuple[str, ...]] = {
    "Canvas": ("ID", "SIS User ID", "SIS Login ID"),
    "Moodle": ("ID number", "Email address", "Username"),
    "Blackboard": ("Username",),
    "D2L": ("OrgDefinedId", "Username"),
}


def is_from(system: System, student: Student) -> bool:
    return columns_of(tuple(student.cells)).system == system


def identity(system: System, student: Student) -> Identity:
    """The cells by which the LMS finds a student. Another system's roster gives its nearest."""
    cells, header, known = student.cells, tuple(student.cells), handles_of(student)
    columns, is_own = columns_of(header), is_from(system, student)

    def cell(*names: str) -> str:
        at = find_column(header, names)
        return "" if at is None else cells[header[at]]

    def copied(title: str | None, handle: str) -> str:
        if is_own and title:
            return cells[title]
        return f"#{handle}" if handle and system == "D2L" else handle

    number, login = copied(columns.number, known.number), copied(columns.login, known.login)
    first, last = cell(*FIRST_NAME_HEADERS), cell(*LAST_NAME_HEADERS)
    if system == "Moodle":
        email = copied(columns.email, known.email)
        return {"ID number": number, "Email address": email, "Username": login}
    if system == "Blackboard":
        return {"Last Name": last, "First Name": first, "Username": login}
    if system == "D2L":
        return {"OrgDefinedId": number, "Username": login}
    if not is_own:
        # If no id matches, Canvas takes the first student with the name. The id in brackets stops
        # it from matching the wrong one.
        name = f"{student.name} ({student.id})".strip()
        return {"Student": name, "SIS User ID": number, "SIS Login ID": login}
    own = {
        title: cell(spelt(title)) for title in (t.rstrip("*") for t in _IDENTITY_HEADERS[system])
    }
    return own | {"Student": own["Student"] or f"{last}, {first}"}


def finding_keys(system: System, identities: Sequence[Identity]) -> tuple[str, ...]:
    """Moodle is told one column to find students by. The others try each of theirs."""

    def filled(key: str) -> int:
        return sum(bool(each.get(key)) for each in identities)

    return (max(KEYS[system], key=filled),) if system == "Moodle" else KEYS[system]


def can_be_found(who: Identity, keys: Sequence[str]) -> bool:
    return any(who.get(key, "").strip("# ") for key in keys)


def upload_rows(
    system: System,
    headers: Sequence[str],
    points: Sequence[str],
    grades: Sequence[tuple[Identity, Sequence[str]]],
) -> list[list[str]]:
    """`points` and each student's grades have one entry for each of the `headers`."""
    titles = [
        title.rstrip("*")
        for title in _IDENTITY_HEADERS[system]
        if title.endswith("*") or any(who.get(title) for who, _ in grades)
    ]
    rows = [[*(who.get(title, "") for title in titles), *own] for who, own in grades]
    if system == "Canvas" and any(points):
        rows.insert(0, ["Points Possible", *[""] * (len(titles) - 1), *points])
    if system == "D2L":
        return [[*titles, *headers, D2L_ROW_END], *([*row, "#"] for row in rows)]
    return [[*titles, *headers], *rows]


def upload_text(system: System, rows: Sequence[Sequence[str]]) -> str:
    out, is_blackboard = io.StringIO(), system == "Blackboard"
    writer = csv.writer(
        out,
        quoting=csv.QUOTE_ALL if is_blackboard else csv.QUOTE_MINIMAL,
        lineterminator="\r\n" if system == "D2L" else "\n",
    )
    writer.writerows(map(never_a_formula, row) for row in rows)
    return "\ufeff" * is_blackboard + out.getvalue()


def is_upload_header(
    header: Sequence[str], roster_cells: Sequence[Mapping[str, str]], most_grades: int = 1
) -> bool:
    """Whether a file with this header is an earlier upload, and not one of these rosters."""
    known = {title.rstrip("*") for titles in _IDENTITY_HEADERS.values() for title in titles}
    cells = [title for title in header if title != D2L_ROW_END]
    identities = list(takewhile(known.__contains__, cells))
    grades = cells[len(identities) :]
    titles = {*header, *map(points_header, header)}
    is_a_roster = any({*header} <= cells.keys() <= titles for cells in roster_cells)
    fits = 0 < len(grades) <= most_grades and known.isdisjoint(grades)
    return bool(identities) and fits and not is_a_roster
