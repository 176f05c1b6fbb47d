"""Numbers that are placed by their labels, as in `LAS = 0.286, UAS = 0.571` or `cat: 1 2`."""

import re
from collections import defaultdict
from collections.abc import Sequence

from exercises.engine.shapes import Grid
from exercises.errors import quoted
from grader.reading.numbers import joined_up, read_number
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.typography import plain_text

# A second number, or a number and then a strange label, as in `a = 1 2` and `a = 1 z = 2`.
_SEVERAL = re.compile(r"[\d%] [-+.]?\d|[\d%](?: [^\W\d]\w*){1,3} ?[=≈:]")
_LABELLED = re.compile(r"([^=≈:]+?) ?([=≈:]) ?(.*)")
# A second row on the line, under a strange label, as in `cat: 1 2 | dog: 3 4`.
_ANOTHER_ROW = re.compile(r"\|[^|=≈:]*[=≈:]")


def read_labelled_row(shape: Grid, typed: str, row: int = 0) -> Reading | None:
    """None if the text is not written as labelled numbers."""
    columns = [plain_text(column) for column in shape.columns]
    items = _items(plain_text(typed), columns)
    labels = [found[1] for item in items if (found := _labelled(item))]
    # One label may name the whole row instead, as in `1: 3,5`, or `v = 3,5` for the tags N and V.
    if len(labels) < 2 and not any(each in columns and not each.isdigit() for each in labels):
        return None
    # A sentence may repeat a word. Its labels are clear only if they are all there, in order.
    is_in_order = labels == columns and len(items) == len(columns)
    reading, written = Reading(), defaultdict[int, set[float]](set)
    for index, item in enumerate(items):
        with reading.noting_problems():
            places, value = _parted(item, columns, index if is_in_order else None)
            for place in places:
                if shape.counts((row, place)) and (number := _one_number(value)) is not None:
                    written[place].add(number)
    for place, numbers in sorted(written.items()):
        if len(numbers) > 1:
            reading.problems.append(f"there are two different answers for {columns[place]}")
        else:
            reading.cells[row, place] = numbers.pop()
    return reading


def rows_by_label(shape: Grid, text: str) -> dict[int, str]:
    """What follows each row's label in a matrix. Empty unless every line names a row of its own."""
    labels = [plain_text(row.label) for row in shape.form.rows]
    if len(shape.columns) == 1:
        lines = _items(text, labels)
    else:
        gap = rf"\n|[;|] ?(?={_any_label(labels)})"
        lines = [line.strip() for line in re.split(gap, text, flags=re.IGNORECASE)]
    rows: dict[int, str] = {}
    for line in filter(None, lines):
        found = _labelled(line)
        places = _places(found[1], labels) if found else []
        if not found or len(places) != 1 or places[0] in rows or _ANOTHER_ROW.search(found[3]):
            return {}
        rows[places[0]] = found[3]
    return rows


def _spellings(column: str) -> set[str]:
    """The label "(bias)" may be typed as bias, and "2. cats" as cats."""
    return {column.lower(), re.sub(r"^\d+\. |[()]", "", column.lower())} - {""}


def _places(label: str, columns: Sequence[str]) -> list[int]:
    return [at for at, column in enumerate(columns) if label.lower() in _spellings(column)]


def _any_label(labels: Sequence[str]) -> str:
    """A pattern for one of the labels, with the sign after it."""
    spellings = "|".join(re.escape(each) for label in labels for each in _spellings(label))
    return f"(?:{spellings}) ?[=≈:]"


def _items(text: str, columns: Sequence[str]) -> list[str]:
    """A space, or a comma between digits, parts two items only if a column's label follows."""
    gap = rf"[\n;]|,(?!\d)|(?<=[\d%_])[ ,](?={_any_label(columns)})"
    bare = re.sub(r'[\[\]{}"]', "", re.sub(r"^\(([^()]*)\)$", r"\1", text))
    return [item.strip() for item in re.split(gap, bare, flags=re.IGNORECASE) if item.strip()]


def _labelled(item: str) -> re.Match[str] | None:
    """A number is a label only before a colon: `2 = 2.00` is a value and its rounding."""
    found = _LABELLED.fullmatch(item)
    return (
        found if found and (found[2] == ":" or re.search(r"[^-+*/^().,%\d ]", found[1])) else None
    )


def _parted(item: str, columns: Sequence[str], known_place: int | None) -> tuple[list[int], str]:
    """The columns that an item names, and its value. `a = b = 0` names two."""
    if not (found := _labelled(item)):
        raise UnreadableError(f"{quoted(item)} has no label; label every number, or none")
    label, value = found[1], found[3]
    places = _places(label, columns) if known_place is None else [known_place]
    if not places:
        raise UnreadableError(f"{quoted(label)} is not one of the labels {', '.join(columns)}")
    if len(places) > 1:
        raise UnreadableError(
            f"{quoted(label)} labels more than one box; type the numbers in order, with no labels"
        )
    while (more := _labelled(value)) and len(also := _places(more[1], columns)) == 1:
        places, value = places + also, more[3]
    return places, value


def _one_number(value: str) -> float | None:
    """Working may stand before it, as in `4/7 = 0.571`."""
    if _SEVERAL.search(joined_up(value)):
        raise UnreadableError(f"{quoted(value)} is not one number")
    return read_number(value)
