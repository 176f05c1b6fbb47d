"""Answers that are left as arithmetic, such as 4*512*16 or 3 ln 2, in an exam with no calculators.

Each sum is replaced by its value, and the text is then read as any other. In a row it may be
unclear where one sum ends: "3 ln 2" is one number or two. So the row is split in each likely way,
and the split that fills it is taken.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from exercises.engine.shapes import Shape
from exercises.errors import InputError
from grader.reading.calculator import FUNCTIONS, UnclearError, calculate
from grader.reading.numbers import read_number
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.typography import plain_text

# `check` finds this sentence in an answer file, so it must stay as it is.
ARITHMETIC_RULE = "A number may be left as arithmetic, such as 4*512*16 or 3 ln 2."
UNCLEAR_ROW = "it is unclear where one number ends; put a comma and a space between numbers"

# Which spaces lie inside one number: those around a sign or after a function's name; also those
# after a factor, as in 3 ln 2; or all.
Spacing = Literal["signs", "factors", "all"]

_FUNCTION = f"(?:{'|'.join(FUNCTIONS)}|log_?(?:2|10)?|√)"
_INSIDE = re.compile(rf" (?:[-+x]|\*\*|[*/^]) | ?(?:\*\*|[*/^]) ?|{_FUNCTION} ", re.IGNORECASE)
_AFTER_FACTOR = re.compile(rf"((?:^|(?<=[ ]))-?[\d./]+) (?={_FUNCTION}|pi\b|π|e\b)", re.IGNORECASE)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")
# Stands for a space, comma or semicolon that parts nothing. Tidied text has no such characters.
_HIDDEN = {" ": "\t", ",": "\v", ";": "\f"}
_HIDE, _REVEAL = str.maketrans(_HIDDEN), str.maketrans({v: k for k, v in _HIDDEN.items()})


def read_with_arithmetic(shape: Shape, raw: object, read: Callable[[object], Reading]) -> Reading:
    """What `read` can read by itself keeps its meaning, so "5 -2" stays two numbers."""
    plain = read(raw)
    if not plain.problems or "number" not in (shape.form.holds or {"number"}):
        return plain
    spacings: tuple[Spacing, ...] = ("signs", "factors", "all")
    ways = [_Way(shape, *each) for each in product((False, True), spacings)]
    likeliest, *others = (way.worked(raw) for way in ways)
    texts = {repr(each): each for each in (likeliest, *(o for o in others if o != raw))}
    first, *rest = readings = list(map(read, texts.values()))
    for reading in readings:
        if not reading.problems and not (rest and _short_rows(shape, reading)):
            return reading
    # One unclear row must not cost the others.
    short = _short_rows(shape, first)
    cells = {
        key: cell
        for key, cell in first.cells.items()
        if shape.row_of(key) not in short
        or plain.cells.get(key) == cell
        or all(other.cells.get(key) == cell for other in rest)
    }
    reasons = list(dict.fromkeys(reason for way in ways for reason in way.reasons))
    is_unclear = any(not each.problems for each in readings)
    return Reading(cells, reasons or ([UNCLEAR_ROW] if is_unclear else first.problems))


def _short_rows(shape: Shape, reading: Reading) -> set[object]:
    """The rows that have some of their cells but not all."""
    boxes = shape.form.fields.values() if shape.form.is_fixed else ()
    empty = (box.key for box in boxes if shape.counts(box.key) and box.key not in reading.cells)
    return set(map(shape.row_of, empty)) & set(map(shape.row_of, reading.cells))


@dataclass
class _Way:
    """One way to split rows. With `at_commas`, 1+2,3 is two numbers, and not 1 + 2.3."""

    shape: Shape
    at_commas: bool
    spacing: Spacing
    reasons: list[str] = field(default_factory=list)

    def worked(self, raw: object, depth: int = 0, is_box: bool = False) -> object:
        rows = self.shape.form.rows
        if isinstance(raw, Mapping) and depth < 2:
            return {label: self.worked(each, depth + 1) for label, each in raw.items()}
        if isinstance(raw, list | tuple) and depth < 2:
            are_boxes = depth > 0 or len(raw) > len(rows)
            return [self.worked(each, depth + 1, are_boxes) for each in raw]
        if not isinstance(raw, str):
            return raw
        is_single = bool(rows) and all(len(row.value_fields) == 1 for row in rows)
        lines = plain_text(re.sub("(?<=[eπ])(?=[⁰¹²³⁴-⁹⁻])", "^", raw)).split("\n")
        worked = [self._line(line, is_box or is_single) for line in lines]
        return raw if worked == lines else "\n".join(worked)

    def _line(self, line: str, is_one_number: bool) -> str:
        text = re.sub(r"^[^:]*:|^[^:,;]*[=≈]", "", line)
        if is_one_number and (value := self._value(text)):
            return f"{line.removesuffix(text)} {value}".lstrip()
        return "".join(self._pieces(line))

    def _pieces(self, line: str) -> Iterator[str]:
        """The line again, with a value in place of each sum."""
        comma = "," if self.at_commas else r"(?<!\d),|,(?!\d)"
        parts = re.split(rf"((?:{comma}|[;|&\[\]]|[^,;]*?[:=]) ?)", _sheltered(line))
        for part, divider in zip(parts[::2], [*parts[1::2], ""], strict=True):
            if self.spacing == "all":
                part = part.replace(" ", _HIDDEN[" "])
            part = _INSIDE.sub(lambda match: match[0].translate(_HIDE), part)
            if self.spacing == "factors":
                part = _AFTER_FACTOR.sub(rf"\1{_HIDDEN[' ']}", part)
            for piece in re.split("( )", part):
                yield self._value(text := piece.translate(_REVEAL)) or text
            yield divider.translate(_REVEAL)

    def _value(self, text: str) -> str | None:
        """The value of a sum as text, or None if the text is no sum.

        It has 17 digits, so that a result of 1.250 cannot be read as 1250.
        """
        try:
            read_number(text)
            return None
        except UnreadableError:
            pass
        try:
            return f"{calculate(self._with_points(text.strip().rstrip('.'))):.16e}"
        except UnclearError as error:
            self.reasons.append(str(error).rstrip("."))
        except InputError:
            pass
        return None

    def _with_points(self, text: str) -> str:
        if self.shape.is_whole:
            text = _THOUSANDS.sub(lambda match: match[0].replace(",", ""), text)
        elif (found := _THOUSANDS.search(text)) and re.search(r"[-+*/^(]", text):
            raise UnclearError(f"the comma in {found[0]} could be a decimal mark. Leave it out.")
        return re.sub(r"(?<=\d),(?=\d)", ".", text)


def _sheltered(line: str) -> str:
    """Hides the spaces and commas inside brackets, so that (1 + 2) stays one number.

    Brackets around a whole row, as in (1, 2), are dropped.
    """
    depth, letters = 0, []
    for letter in re.sub(r"^\(([^()]*, [^()]*)\)$", r"\1", line):
        depth = max(0, depth + (letter == "(") - (letter == ")"))
        letters.append(letter.translate(_HIDE) if depth else letter)
    return "".join(letters)
