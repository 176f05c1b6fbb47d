"""The tables in printed feedback that set a student's cells beside the key's.

They are laid out here, in millimetres, since Typst's own tables took half of the PDF's time.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import NamedTuple

from grader.marking.cell_marks import MarkedCell
from templates.marked_script import MarkedStep
from templates.print.figures import PAGE_WIDTH, text_width

# These verdicts have a colour, and a sign after the text.
SHADED = ("right", "follows", "wrong")
PANELS = {"Your answer": "written", "Key": "key", "From your own values": "own"}

INDENT = 4
ROOM = PAGE_WIDTH - INDENT
PADDING, SIGN_WIDTH = 3, 3.5
LINE, ROW_GAP = 4.2, 0.8
# A table is never split across pages, so a longer one is made in pieces.
TALLEST = 100

_MINUS = re.compile(r"(?<![^ ])-(?=\d)")


class Entry(NamedTuple):
    """`look` is a verdict, "title", "heading" or "empty". A title may `span` several columns."""

    text: str
    look: str = ""
    span: int = 1


Row = Sequence[Entry]


class Grid(NamedTuple):
    """`rules` are the columns that have a line on their left."""

    header: Sequence[Row]
    body: Sequence[Row]
    rules: Sequence[int]

    @property
    def has_labels(self) -> bool:
        return self.header[0][0].look != "title"


class Comparison(NamedTuple):
    """The arguments of `comparison` in marks.typ.j2."""

    height: float
    rules: list[tuple[float, float, float, float]]
    shaded: list[tuple[str, float, float, float, float]]
    labels: list[tuple[str, str, bool, float, float]]


def comparisons(step: MarkedStep) -> list[Comparison]:
    """Columns that do not fit across the page go on in another table."""
    if not step.cells:
        return []
    rows = [step.cells[at : at + step.width] for at in range(0, len(step.cells), step.width)]
    is_vector = step.width > 1 and len(rows) == 1
    for count in range(1, step.width + 1):
        across = -(-step.width // count)
        runs = [[row[at : at + across] for row in rows] for at in range(0, step.width, across)]
        grids = [(_vector if is_vector else _matrix)(run, step.unread) for run in runs]
        widths = list(map(_widths, grids))
        if max(map(sum, widths)) <= ROOM:
            break
    return [each for pair in zip(grids, widths, strict=True) for each in _pieces(*pair)]


def _signed(text: str) -> str:
    return _MINUS.sub("−", text).replace("->", " → ") if "-" in text else text


def _entry(cell: MarkedCell, field: str, is_unread: bool) -> Entry:
    if field != "written":
        return Entry(_signed(getattr(cell, field)))
    if cell.verdict == "blank":
        return Entry("not read" if is_unread else "blank", "empty")
    return Entry(_signed(cell.written), cell.verdict)


def _panels(rows: Sequence[Sequence[MarkedCell]]) -> dict[str, str]:
    return {
        title: field
        for title, field in PANELS.items()
        if field == "written" or any(getattr(cell, field) for row in rows for cell in row)
    }


def _vector(rows: Sequence[Sequence[MarkedCell]], is_unread: bool) -> Grid:
    """The panels stand one under another."""
    (cells,) = rows
    body = [
        [Entry(title, "title"), *(_entry(cell, field, is_unread) for cell in cells)]
        for title, field in _panels(rows).items()
    ]
    header = [Entry(_signed(cells[0].row)), *(Entry(cell.column, "heading") for cell in cells)]
    return Grid([header], body, [1])


def _matrix(rows: Sequence[Sequence[MarkedCell]], is_unread: bool) -> Grid:
    """The panels stand side by side, after the rows' labels if there are any."""
    panels, width = _panels(rows), len(rows[0])
    lead = int(any(row[0].row for row in rows))
    header = [[Entry("")] * lead + [Entry(title, "title", width) for title in panels]]
    if any(cell.column for cell in rows[0]):
        headings = [Entry(cell.column, "heading") for cell in rows[0]]
        header.append([Entry("")] * lead + headings * len(panels))
    body = [
        [Entry(_signed(row[0].row))] * lead
        + [_entry(cell, field, is_unread) for field in panels.values() for cell in row]
        for row in rows
    ]
    return Grid(header, body, [at for at in range(lead, len(body[0]), width) if at])


def _needed(entry: Entry) -> float:
    size = 0.85 if entry.look == "title" else 1.05
    return text_width(entry.text) * size + PADDING + SIGN_WIDTH * (entry.look in SHADED)


def _widths(grid: Grid) -> list[float]:
    needs = (
        [_needed(entry) / entry.span for entry in row for _ in range(entry.span)]
        for row in (*grid.header, *grid.body)
    )
    return [round(max(column), 1) for column in zip(*needs, strict=True)]


def _narrowed(widths: Sequence[float]) -> list[float]:
    """The widest columns give way, and their text wraps."""
    most = float(ROOM)
    while sum(min(width, most) for width in widths) > ROOM:
        most -= 1
    return [min(width, most) for width in widths]


def _lines(entry: Entry, width: float) -> list[str]:
    letters = len(entry.text)
    lines = [entry.text]
    while letters > 1 and any(_needed(Entry(line, entry.look)) > width + 0.5 for line in lines):
        letters = letters * 9 // 10
        lines = wrap(entry.text, letters)
    return lines


def _pieces(grid: Grid, widths: Sequence[float]) -> Iterator[Comparison]:
    """Each has the header again."""
    edges = [round(edge, 1) for edge in accumulate(_narrowed(widths), initial=INDENT)]
    waiting = list(reversed(grid.body))
    while waiting:
        drawn = Comparison(0, [], [], [])
        for row in grid.header:
            drawn = _with_row(drawn, row, edges, grid)
        drawn.rules.append((edges[0], drawn.height, edges[-1], drawn.height))
        drawn = _with_row(drawn, waiting.pop(), edges, grid)
        while waiting and drawn.height < TALLEST:
            drawn = _with_row(drawn, waiting.pop(), edges, grid)
        drawn.rules.extend((edges[at], 0, edges[at], drawn.height) for at in grid.rules)
        yield drawn


def _with_row(drawn: Comparison, row: Row, edges: Sequence[float], grid: Grid) -> Comparison:
    starts = list(accumulate((entry.span for entry in row), initial=0))
    sides = [(edges[a], edges[b]) for a, b in pairwise(starts)]
    lines = [_lines(entry, right - left) for entry, (left, right) in zip(row, sides, strict=True)]
    top, height = drawn.height, LINE * max(map(len, lines)) + ROW_GAP
    for entry, (left, right), own in zip(row, sides, lines, strict=True):
        if entry.look in SHADED:
            drawn.shaded.append((entry.look, left, top, round(right - left, 1), height))
        is_centred = left > INDENT or not grid.has_labels
        x = round((left + right) / 2 if is_centred else left + PADDING / 2, 1)
        for at, line in enumerate(filter(None, own), 1):
            y = round(top + ROW_GAP / 2 + LINE * (at - 0.5), 1)
            look = "" if entry.look in SHADED and at < len(own) else entry.look
            drawn.labels.append((line, look, is_centred, x, y))
    return drawn._replace(height=round(top + height, 1))
