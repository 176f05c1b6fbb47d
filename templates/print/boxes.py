"""The boxes that a sheet offers for each shape of answer. Lengths are in millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, zip_longest
from math import ceil
from typing import Literal, NamedTuple, TypeVar, cast

from exercises.engine.cached import cached_property
from exercises.engine.shapes import Field, Form, Shape
from templates.print.figures import PAGE_WIDTH, Label, text_width

GUTTER = 1.2
BOX_HEIGHT = 9
HEADER_HEIGHT = 3.4
# Room for -ln 0.86 in a grid, and for a sum of several terms in a box on its own.
ARITHMETIC_WIDTH, LONE_ARITHMETIC_WIDTH = 28, 78

# A table is never split across pages, so a long one is made in pieces.
MOST_ROWS = 9
MOST_TRACE_ROWS = 4

Holds = Literal[
    "number", "word", "head", "dependent", "names", "list", "tick", "move", "writing", "id", "rough"
]
_STORED: dict[str, Holds] = {"words": "list", "prose": "writing"}
Item = TypeVar("Item")


class Box(NamedTuple):
    """`row` and `column` place the box within its step's answer."""

    row: int
    column: int
    holds: Holds
    width: float


class PlacedBox(NamedTuple):
    """`x` and `y` are from the top left of its table."""

    row: int
    column: int
    holds: Holds
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class BoxTable:
    """Rows of boxes and of the text that labels them. It lines up with the `whole` it is from."""

    rows: Sequence[Sequence[Box | str]]
    whole: "BoxTable | None" = None
    is_snug: bool = False

    def snug(self) -> "BoxTable":
        """With no more room for its labels than they need."""
        return BoxTable(self.rows, self.whole and self.whole.snug(), is_snug=True)

    @cached_property
    def widths(self) -> list[float]:
        if self.whole:
            return self.whole.widths
        return [
            max(
                cell.width if isinstance(cell, Box) else _label_width(cell, self.is_snug)
                for cell in column
            )
            for column in zip(*self.rows, strict=True)
        ]

    @cached_property
    def width(self) -> float:
        return sum(width + GUTTER for width in self.widths)

    @cached_property
    def _placed(self) -> tuple[tuple[PlacedBox, ...], tuple[Label, ...], float]:
        boxes, labels, top = [], [], 0.0
        lefts = list(accumulate((width + GUTTER for width in self.widths), initial=0.0))
        for row in self.rows:
            height = BOX_HEIGHT if any(isinstance(cell, Box) for cell in row) else HEADER_HEIGHT
            for cell, left, width in zip(row, lefts, self.widths, strict=False):
                if isinstance(cell, Box):
                    x = round(left + (width - cell.width) / 2, 2)
                    boxes.append(
                        PlacedBox(cell.row, cell.column, cell.holds, x, top, cell.width, height)
                    )
                elif cell.strip():
                    leads = not left and isinstance(self.rows[-1][0], str)
                    centre = (round(left + width / 2, 2), top + height / 2)
                    labels.append(Label(centre, width, cell, "row" if leads else "column"))
            top = round(top + height + GUTTER, 2)
        return tuple(boxes), tuple(labels), top - GUTTER

    @property
    def boxes(self) -> Sequence[PlacedBox]:
        return self._placed[0]

    @property
    def labels(self) -> Sequence[Label]:
        return self._placed[1]

    @property
    def height(self) -> float:
        return self._placed[2]


def _label_width(label: str, is_snug: bool = False) -> float:
    """In steps, so that most sheets have their boxes in the same places."""
    needed = text_width(label) + 1
    return needed if is_snug or len(label) < 3 else 8 * ceil(needed / 8)


def _runs(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """As few runs as hold the items, of even length."""
    size = -(-len(items) // -(-len(items) // max(most, 1)))
    return [items[start : start + size] for start in range(0, len(items), size)]


def _side_by_side(rows: list[list[Box | str]], header: Sequence[str] = ()) -> BoxTable:
    """Short rows set in up to three columns, running down the first and then the next."""
    fitting = max(1, min(3, int(PAGE_WIDTH // (BoxTable(rows).width + 5))))
    columns = [[header] * bool(header) + list(run) for run in _runs(rows, -(-len(rows) // fitting))]
    lines = zip_longest(*columns, fillvalue=[""] * len(rows[0]))
    return BoxTable([[cell for row in line for cell in ("  ", *row)][1:] for line in lines])


class _Outline(NamedTuple):
    """All that decides where the boxes go. Most are the same from one sheet to the next."""

    arrangement: str
    header: tuple[str, ...]
    stub: tuple[str, ...]
    rows: tuple[tuple[Box | str, ...], ...]
    may_wrap: bool


def box_tables(shape: Shape, least_number_width: float = 0) -> list[BoxTable]:
    form = shape.form
    widths = {holds: _fitting_width(form, holds) for holds in form.holds}

    def printed(box: Field) -> list[Box | str]:
        holds = cast(Holds, box.role) or _STORED.get(box.holds) or cast(Holds, box.holds)
        width = box.width or widths[box.holds]
        if box.holds == "number" and (len(form.fields) == 1 or not box.width):
            width = max(width, least_number_width)
        return [*filter(None, [box.lead]), Box(*box.place, holds, width)]

    rows = tuple(tuple(part for box in row.fields for part in printed(box)) for row in form.rows)
    may_wrap = not any(box.width for box in form.fields.values())
    return _tables(_Outline(form.arrangement, (*form.header,), (*form.stub,), rows, may_wrap))


def _fitting_width(form: Form, holds: str) -> float:
    headings = [text_width(label) + 1 for label in form.header if form.arrangement == "table"]
    match holds:
        case "number":
            return max([17, *headings])
        case "word":
            box = next(box for box in form.fields.values() if box.holds == holds)
            # Symbols such as arrows need little room, and a grid has many of them.
            is_terse = not box.role and all(len(word) < 3 for word in box.words)
            return max([14 if is_terse else 24, *headings, *(text_width(w) + 6 for w in box.words)])
        case "words":
            # A chart is hard to follow once it is split, so its boxes shrink first.
            return max(20, min(28, (PAGE_WIDTH - 18) // max(len(headings), 1) - GUTTER))
        case "tick":
            return BOX_HEIGHT
        case "prose":
            return PAGE_WIDTH
    raise TypeError(f"No box holds {holds!r}.")


@lru_cache(maxsize=64)
def _tables(outline: _Outline) -> list[BoxTable]:
    arranged = {"table": _table, "list": _list, "across": _across, "log": _log}[outline.arrangement]
    is_log = outline.arrangement == "log"
    return [piece for table in arranged(outline) for piece in _pieces(table, is_log)]


def _pieces(table: BoxTable, is_log: bool) -> list[BoxTable]:
    header = [row for row in table.rows[:1] if all(isinstance(cell, str) for cell in row)]
    body = table.rows[len(header) :]
    first, *rest = _runs(body, MOST_TRACE_ROWS if is_log else MOST_ROWS)
    again = [] if is_log else header
    return [BoxTable([*header, *first], table), *(BoxTable([*again, *run], table) for run in rest)]


def _boxes(row: Sequence[Box | str]) -> list[Box]:
    return [cell for cell in row if isinstance(cell, Box)]


def _table(outline: _Outline) -> list[BoxTable]:
    """Each box at its place. Columns that do not fit across the page go on in another table."""
    boxes = {(box.row, box.column): box for row in outline.rows for box in _boxes(row)}
    height, width = (1 + max(each) for each in zip(*boxes, strict=True))
    first, header, stub = boxes[0, 0], outline.header, outline.stub
    if first.holds == "tick":
        across = PAGE_WIDTH // (max(first.width, *map(_label_width, header)) + GUTTER)
    else:
        across = (PAGE_WIDTH - max(map(text_width, stub), default=0) - 4) // (first.width + GUTTER)
    tables = []
    for columns in _runs(range(width), int(across) if outline.may_wrap else width):
        rows: list[list[Box | str]] = [["", *(header[at] for at in columns)]] if header else []
        for row in range(height):
            if any((row, at) in boxes for at in columns):
                rows.append(
                    [stub[row] if stub else "", *(boxes.get((row, at), "") for at in columns)]
                )
        tables.append(BoxTable([row if stub else row[1:] for row in rows]))
    return tables


def _list(outline: _Outline) -> list[BoxTable]:
    rows = [[*outline.stub[at : at + 1], *row] for at, row in enumerate(outline.rows)]
    return [_side_by_side(rows, outline.header)]


def _across(outline: _Outline) -> list[BoxTable]:
    """Each row's label, or its box for one, stands above its answer."""
    below = [_boxes(row)[0] for row in outline.rows]
    above: Sequence[Box | str] = outline.stub or [row[-1] for row in outline.rows]
    top, bottom = outline.header
    return [
        BoxTable([[top, *(above[at] for at in run)], [bottom, *(below[at] for at in run)]])
        for run in _runs(range(len(below)), int((PAGE_WIDTH - 16) // (below[0].width + GUTTER)))
    ]


def _log(outline: _Outline) -> list[BoxTable]:
    notes = range(1, len(outline.header))
    width = (PAGE_WIDTH - 32) / max(len(notes), 1)
    rows: list[list[Box | str]] = [["", *outline.header]]
    for at, row in enumerate(outline.rows):
        rows.append([str(at + 1), *(Box(at, column, "rough", width) for column in notes), *row])
    return [BoxTable(rows)]
