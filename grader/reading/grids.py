"""Rows and matrices of numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress

from exercises.engine.shapes import Cells, Grid
from exercises.errors import counted, quoted
from grader.reading.labelled_rows import read_labelled_row, rows_by_label
from grader.reading.numbers import BLANKS, joined_up, read_number
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.typography import plain_text


def split_row(text: str, count: int) -> list[str]:
    """The cells of a typed row that should hold `count`. A comma may be a decimal mark."""
    text = re.sub(r"[\[\](){}&|\"\n]", " ", joined_up(text)).strip(" ,;")
    at_commas = re.split(r" *[,;] *| +", text) if text else []
    at_gaps = re.split(r" *; *| *(?:(?<!\d),|,(?!\d)) *| +", text) if text else []
    if at_commas == at_gaps or "." in text or any(cell.count(",") > 1 for cell in at_gaps):
        if len(at_commas) > count and len(at_commas) != len(at_gaps) and "." not in text:
            raise _ambiguous(text)
        return at_commas if len(at_gaps) != count or "." not in text else at_gaps
    if len(at_gaps) == count or len(at_commas) > count:
        return at_gaps
    # In 6,-6,-2,0 nothing but commas parts the numbers. In -0,5,-1 there is no number -0.
    has_only_commas = not re.search("[ ;]", text) and not re.search(r"-0,\d|,0\d", text)
    if len(at_commas) == count and (len(at_gaps) == 1 or has_only_commas):
        return at_commas
    raise _ambiguous(text)


def _ambiguous(text: str) -> UnreadableError:
    return UnreadableError(
        f"in {quoted(text)} a comma could be a decimal mark or could part two numbers; "
        "put spaces between numbers"
    )


def holds_numbers(line: str) -> bool:
    """Whether a line is mostly numbers, and so no remark."""
    parts = [part for part in re.split(r"[ ,;\[\]()|]+", _unlabelled(line)) if part]
    numeric = [re.search(r"\d|inf|∞", part) or part.lower() in BLANKS for part in parts]
    return 2 * sum(map(bool, numeric)) > len(parts) or not parts


def _unlabelled(line: str) -> str:
    """Without a label such as `cat:` or `Q =`. A spreadsheet's date or time has none."""
    return re.sub(r"^[^:=;,\[(]{0,50}(?:=|:(?!\d\d:\d\d))", "", re.sub(r":$", ": _", line))


def read_grid(shape: Grid, raw: object, like: Cells) -> Reading:
    """By labels if the numbers have them, unless more can be read by position."""
    labelled = _read_by_labels(shape, raw, like) if isinstance(raw, str) else None
    if labelled is None:
        return _read_by_position(shape, raw, like)
    if labelled.problems:
        with suppress(UnreadableError):
            by_position = _read_by_position(shape, raw, like)
            return max(labelled, by_position, key=lambda each: len(each.cells))
    return labelled


def _read_by_labels(shape: Grid, typed: str, like: Cells) -> Reading | None:
    if not shape.rows:
        return read_labelled_row(shape, typed)
    reading, whole, width = Reading(), plain_text(typed), len(shape.columns)
    rows = rows_by_label(shape, whole)
    rows = rows or rows_by_label(shape, reading.without_prose(whole, holds_numbers))
    for index, text in sorted(rows.items()):
        if (labelled := read_labelled_row(shape, text, index)) and not labelled.problems:
            reading.cells |= labelled.cells
            continue
        with reading.noting_problems():
            keys = [key for key in shape.keys if key[0] == index]
            _place(shape, keys, _cells_of(text, width, width), like, reading)
    return reading if rows else None


def _read_by_position(shape: Grid, raw: object, like: Cells) -> Reading:
    reading = Reading()
    rows = _typed_rows(shape, raw, reading) if isinstance(raw, str) else _listed_rows(shape, raw)
    height, width = shape.size
    if len(rows) > height:
        raise UnreadableError(f"there are {len(rows)} rows, where {height} were expected")
    whole = len(rows) == 1 and height > 1
    for index, row in enumerate(rows):
        with reading.noting_problems():
            keys = [key for key in shape.keys if whole or key[0] == index]
            cells = _cells_of(row, len(keys), width)
            keys = keys[:width] if len(cells) <= width else keys
            _place(shape, keys, cells, like, reading)
    return reading


def _cells_of(row: object, count: int, width: int) -> Sequence[object]:
    if not isinstance(row, str):
        return row if isinstance(row, list | tuple) else [] if row is None else [row]
    if count == 1:
        return [row]
    text = _unlabelled(plain_text(row))
    try:
        cells = split_row(text, count)
    except UnreadableError:
        # It may be just the first row of the matrix.
        if len(cells := split_row(text, width)) != width:
            raise
    return (
        split_row(re.sub(r"(?<!\S)- (?=[\d.])", "-", text), count) if len(cells) > count else cells
    )


def _listed_rows(shape: Grid, raw: object) -> Sequence[object]:
    if not isinstance(raw, list | tuple):
        return [raw]
    height, width = shape.size
    if any(isinstance(row, list | tuple) for row in raw):
        is_column = height == 1 and all(
            isinstance(row, list | tuple) and len(row) == 1 for row in raw
        )
        return [[row[0] for row in raw]] if is_column else raw
    typed_rows = any(isinstance(row, str) and re.search(r"\d[ ,;]+[-+.\d]", row) for row in raw)
    return raw if typed_rows and len(raw) <= height and width > 1 else [raw]


def _typed_rows(shape: Grid, typed: str, reading: Reading) -> Sequence[str]:
    height, width = shape.size
    text = plain_text(typed)
    if text.count("\n") >= height or not holds_numbers(text.rpartition("\n")[2]):
        text = reading.without_prose(text, holds_numbers)
    text = "\n".join(map(_unlabelled, text.split("\n")))
    text = re.sub(r"[\])] ?[,;]? ?[\[(]|\\\\", "\n", text)
    lines = [line for line in text.split("\n") if line.strip(" ,;[]()")]
    if height > 1 and len(lines) == 1:
        lines = re.split(r"[;|]", lines[0].strip(" ;|"))
    if height == 1 or len(lines) == height * width or (width > 1 and len(lines) > height * 2):
        return ["; ".join(line.strip(" ,;") for line in lines)]
    return lines


def _place(
    shape: Grid, keys: list[tuple[int, int]], cells: Sequence[object], like: Cells, reading: Reading
) -> None:
    if len(cells) > len(keys):
        raise UnreadableError(
            f"there are {len(cells)} entries in a row, where {counted(len(keys), 'number')} "
            f"{'was' if len(keys) == 1 else 'were'} expected"
        )
    numbers: list[float | None] = []
    errors = {}
    for index, cell in enumerate(cells):
        try:
            numbers.append(read_number(cell))
        except UnreadableError as error:
            numbers.append(None)
            errors[index] = str(error)
    keys = _keys_for(shape, keys, numbers, like)
    reading.cells |= {k: n for k, n in zip(keys, numbers, strict=False) if n is not None}
    reading.problems += [error for index, error in errors.items() if shape.counts(keys[index])]


def _keys_for(
    shape: Grid, keys: list[tuple[int, int]], numbers: list[float | None], like: Cells
) -> list[tuple[int, int]]:
    """Where the numbers go. A row that is one short has its gap where `like` makes it plainest."""
    unmasked = list(filter(shape.counts, keys))
    if len(numbers) == len(unmasked):
        return unmasked
    if len(numbers) != len(keys) - 1 or not like:
        return keys

    def distance(places: list[tuple[int, int]]) -> float:
        pairs = zip(places, numbers, strict=True)
        return sum(min(0.1, abs(like[key] - each)) for key, each in pairs if each is not None)

    return min((keys[:gap] + keys[gap + 1 :] for gap in reversed(range(len(keys)))), key=distance)
