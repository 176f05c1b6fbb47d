"""The grade columns of an LMS's export, and which of them an upload should fill."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from exercises.errors import InputError, quoted
from stepmark.lms.headers import (
    EMAIL_HEADERS,
    FIRST_NAME_HEADERS,
    ID_HEADERS,
    LAST_NAME_HEADERS,
    LOGIN_HEADERS,
    NAME_HEADERS,
    System,
    id_key,
    points_header,
    spelt,
)

# Canvas drops any column whose header holds one of these, without a word.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
# What Canvas or Blackboard takes for an existing column's id.
_ITEM_ID = {"Canvas": re.compile(r" ?\((\d+)\)$"), "Blackboard": re.compile(r" ?\|(\d+)$")}
_IDENTITY = {
    *(*ID_HEADERS, *LOGIN_HEADERS, *EMAIL_HEADERS),
    *(*NAME_HEADERS, *FIRST_NAME_HEADERS, *LAST_NAME_HEADERS),
    *("section", "integrationid", "rootaccount", "endoflineindicator"),
}


@dataclass(frozen=True)
class GradeItem:
    """`maximum` is None where the export does not say. A total `is_calculated` by the LMS."""

    header: str
    title: str
    maximum: float | None = None
    is_calculated: bool = False
    is_new: bool = False
    shows_points: bool = True


def _number(text: str) -> float | None:
    """1,000 and 1.000,00 are a thousand, and 20,5 is twenty and a half."""
    ungrouped = re.sub(r"[., ](?=\d{3}(?!\d))", "", text.strip()).replace(",", ".")
    return float(ungrouped) if re.fullmatch(r"\d+(\.\d+)?", ungrouped) else None


def _canvas(header: str, cells: Mapping[str, str]) -> GradeItem | None:
    if _CANVAS_TOTAL.search(header) or not (parts := re.fullmatch(r"(.*) \(\d+\)", header)):
        return None
    return GradeItem(header, parts[1], _number(cells.get(points_header(header), "")))


def _moodle(header: str, _: Mapping[str, str]) -> GradeItem | None:
    parts = re.fullmatch(r"(?:([^:]+): )?(.+) \((?:Real|Punkte|Percentage|Prozent\w*)\)", header)
    if not parts:
        return None
    is_total = not parts[1] and bool(re.search(r" (total|gesamt)$", parts[2]))
    return GradeItem(header, parts[2], is_calculated=is_total)


def _blackboard(header: str, _: Mapping[str, str]) -> GradeItem | None:
    if not (parts := re.fullmatch(r"(.+?)(?: \[([^\[\]]*:[^\[\]]*)\])? ?\|\d+", header)):
        return None
    told = re.search(r":\s*(\D*)(\d[\d.,]*)\s*(.*)", parts[2] or "")
    if not told:
        return GradeItem(header, parts[1])
    # Words before the number, such as "up to", mark a calculated column.
    shows_points = told[3] not in ("Percentage", "Letter", "Complete/Incomplete")
    return GradeItem(header, parts[1], _number(told[2]), bool(told[1]), shows_points=shows_points)


def _d2l(header: str, _: Mapping[str, str]) -> GradeItem | None:
    if not (parts := re.fullmatch(r"(.+) Points Grade(?: <(.*)>)?", header, re.I)):
        return None
    most = re.search(r"Max ?Points:([\d.,]+)", parts[2] or "", re.I)
    return GradeItem(header, parts[1], _number(most[1]) if most else None)


_READERS: dict[System, Callable[[str, Mapping[str, str]], GradeItem | None]] = {
    "Canvas": _canvas,
    "Moodle": _moodle,
    "Blackboard": _blackboard,
    "D2L": _d2l,
}


def grade_items(system: System, cells: Mapping[str, str]) -> list[GradeItem]:
    """`cells` is any one student's row of the export."""
    return [item for header in cells if (item := _READERS[system](header, cells))]


def chosen_item(
    system: System, items: Sequence[GradeItem], typed: str | None, exam_title: str
) -> GradeItem:
    """Unless one is named, only a column with the exam's own title is ever filled."""
    wanted = " ".join((exam_title if typed is None else typed).split())
    if typed is None:
        wanted = wanted if _titled(items, wanted) else _safe_title(system, wanted)
        found = [item for item in _titled(items, wanted) if not item.is_calculated]
    else:
        found = [i for i in items if id_key(i.header) == id_key(wanted)] or _titled(items, wanted)
    if len(found) > 1:
        choices = " or ".join(f"'{item.header}'" for item in found)
        raise InputError(f"Several columns are called {quoted(wanted)}. Give --column {choices}.")
    if found and found[0].is_calculated:
        raise InputError(f"--column: {system} works out '{found[0].header}' itself. Name another.")
    return found[0] if found else _unlisted(system, wanted)


def _titled(items: Sequence[GradeItem], title: str) -> list[GradeItem]:
    return [item for item in items if id_key(item.title) == id_key(title)]


def _safe_title(system: System, title: str) -> str:
    """The exam's title, in a form that the LMS will take for a new column's name."""
    if system in _ITEM_ID:
        title = _ITEM_ID[system].sub(r" \1", title)
    if system == "Canvas":
        title = _CANVAS_TOTAL.sub(r"\1-\2", title)
    title = title.lstrip("=+-@ ")
    return f"{title} exam".strip() if not title or spelt(title) in _IDENTITY else title


def _unlisted(system: System, title: str) -> GradeItem:
    """A new column, or one that is newer than the export and is named by its whole header."""
    if not title or title[0] in "=+-@" or spelt(title) in _IDENTITY:
        raise InputError(f"--column: {quoted(title)} cannot head a column of grades. Name another.")
    if system == "Canvas" and (total := _CANVAS_TOTAL.search(title)):
        raise InputError(
            f"--column: Canvas drops a column whose title holds '{total[0]}'. Name another."
        )
    item = _READERS[system](title, {})
    if item and system != "Moodle":
        return item
    return GradeItem(f"{title} Points Grade" if system == "D2L" else title, title, is_new=True)
