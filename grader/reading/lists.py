"""Labelled rows that each hold a list of any length, such as a word's pieces or their ids."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from exercises.engine.arcs import folded
from exercises.engine.shapes import Lists
from exercises.errors import counted, quoted, suggestion
from grader.reading.numbers import BLANKS, read_number
from grader.reading.outcome import Reading, UnreadableError
from grader.reading.typography import plain_text

_LEADS_TO = r"(?:[-=]{0,3}>|[:=→])"
_LABELLED = re.compile(rf"[-*{{\"'“ ]{{0,20}}([^\s:=→<>\"'“”]{{1,200}}?)[\"'”]? ?{_LEADS_TO} ?(.*)")
_ITEM = r"[^\s,;+|\"“”\[\](){}]+"
_THOUSANDS = re.compile(r"(?<![\d,])[1-9]\d{0,2},\d{3}(?!,?\d)")

Rows = list[tuple[Any, object]]


def read_lists(shape: Lists, raw: object) -> Reading:
    """A row is read whole or not at all, since a part of it would be another answer."""
    reading, entries = Reading(), []
    for typed, row in _rows(shape, raw, reading):
        with reading.noting_problems():
            if items := _items(shape, label := _label(shape, typed), row):
                entries.append((label, items))
    reading.fill(entries)
    return reading


def _rows(shape: Lists, raw: object, reading: Reading) -> Rows:
    if isinstance(raw, Mapping):
        return list(raw.items())
    if isinstance(raw, str):
        lines = _lines(shape, raw)
        if any(map(_LABELLED.fullmatch, lines)) or all(_led_by_label(shape, x) for x in lines):
            return _labelled(shape, lines, reading)
        if len(lines) == 1:
            lines = [row for row in re.split(r"(?<=\]) ?,? ?(?=\[)|;", lines[0]) if row.strip()]
        raw = lines
    rows = raw if isinstance(raw, list | tuple) else [raw]
    if len(shape.labels) == 1 and not any(isinstance(row, list | tuple) for row in rows):
        rows = [rows]
    if rows and len(rows) != len(shape.labels):
        raise UnreadableError(
            f"the answer needs {counted(len(shape.labels), 'row')}, one to a line, "
            f"as in '{shape.labels[0]}: ...'"
        )
    return list(zip(shape.labels, rows, strict=False))


def _lines(shape: Lists, raw: str) -> list[str]:
    """A label after a comma or a semicolon starts a new line."""
    labels = "|".join(re.escape(plain_text(label)) for label in shape.labels)
    parting = rf"\n|[,;] ?(?=[\"'“]?(?:{labels})[\"'”]? ?{_LEADS_TO})"
    lines = re.split(parting, plain_text(raw), flags=re.IGNORECASE)
    return [line.strip() for line in lines if line.strip(" {}")]


def _led_by_label(shape: Lists, line: str) -> tuple[str, str] | None:
    """The label and the rest of a row that lacks its colon, as in "hugs hug ##s"."""
    first, _, rest = line.partition(" ")
    return (first, rest) if rest and folded(first) in map(folded, shape.labels) else None


def _labelled(shape: Lists, lines: list[str], reading: Reading) -> Rows:
    rows: list[tuple[Any, Any]] = []
    for line in lines:
        match = _LABELLED.fullmatch(line)
        if row := (match[1], match[2]) if match else _led_by_label(shape, line):
            rows.append(row)
        elif rows and (not rows[-1][1] or line.startswith("#") or rows[-1][1][-1] in ",+["):
            rows[-1] = (rows[-1][0], f"{rows[-1][1]} {line}")
        elif rows and _holds_items(shape, rows[-1][0], line):
            label, _ = rows.pop()
            reading.problems.append(f"{quoted(line)} may or may not belong to {quoted(label)}")
        elif re.search(_ITEM, line):
            reading.problems.append(f"{quoted(line)} was left out")
    return rows


def _holds_items(shape: Lists, label: str, line: str) -> bool:
    with suppress(UnreadableError):
        return bool(_items(shape, label, line))
    return False


def _label(shape: Lists, typed: object) -> str:
    text = str(typed).strip()
    for label in shape.labels:
        if label == text or (text not in shape.labels and folded(label) == folded(text)):
            return label
    raise UnreadableError(f"{quoted(text)} is not a row. {suggestion(text, shape.labels)[:-1]}")


def _items(shape: Lists, label: str, row: object) -> tuple[Any, ...]:
    parts = row if isinstance(row, list | tuple) else [row]
    if all(part is None for part in parts):
        return ()
    if not all(isinstance(part, str | int | float) for part in parts):
        raise UnreadableError(f"a list of {shape.holds} with no gaps was expected")
    text = plain_text(" ".join(map(str, parts)))
    if text in BLANKS and text not in shape.spellings:
        return ()
    if again := _LABELLED.fullmatch(text):
        text = again[2] if folded(again[1]) == folded(label) else text
    if shape.numeric:
        return tuple(map(_number, re.findall(_ITEM, _without_thousands(shape, text))))
    # "hug ##s", "hug##s", "hug + ## s", "hug #s" and ["hug", "##s"] are all the same two pieces.
    words = re.findall(rf"\[[^\W\d]+\]|{_ITEM}", re.sub(r"#[# ]*", " ##", text))
    return tuple(each for word in words for each in _spelt(shape, label, word))


def _without_thousands(shape: Lists, text: str) -> str:
    """Whether 7,861 is one number or two is settled by the numbers that the problem has."""

    def settled(match: re.Match[str]) -> str:
        joined, known = match[0].replace(",", ""), set(shape.spellings)
        if (joined in known) == known.issuperset(match[0].split(",")):
            raise UnreadableError(f"{quoted(match[0])} could be one number or two; use spaces")
        return joined if joined in known else match[0]

    return _THOUSANDS.sub(settled, text)


def _number(word: str) -> float:
    if re.search("[/=≈~]", word) or (number := read_number(word)) is None:
        raise UnreadableError(f"{quoted(word)} is not a number")
    return number


def _spelt(shape: Lists, label: str, word: str) -> list[str]:
    """The pieces or words in `word`, spelt as the problem spells them.

    An unknown piece is read, and so marked wrong, if it starts with ## or is part of the row's
    label, as "hu" is of "hugs". Any other unknown word is unreadable.
    """
    if word in shape.spellings:
        return [word]
    if (special := "[" + word.strip("[]<>.'").upper() + "]") in shape.spellings:
        return [special]
    items = []
    for part in filter(None, (each.strip("'<>[].") for each in re.split("[-/*]", word))):
        alike = [each for each in shape.spellings if folded(each) == folded(part)]
        is_piece = re.fullmatch(r"##[^\s?=:→]+", part) or part.casefold() in label.casefold()
        if part in shape.spellings or len(alike) == 1:
            items.append(part if part in shape.spellings else alike[0])
        elif not alike and (is_piece or (not shape.spellings and part.isalnum())):
            items.append(part)
        else:
            raise UnreadableError(f"{quoted(part)} is not one of the {shape.holds}")
    return items
