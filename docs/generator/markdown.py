"""Markdown from plain text."""

import re
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column that is empty in every row is left out."""
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    cells = ([cell.replace("|", r"\|") for cell in row] for row in zip(*columns, strict=True))
    head, *body = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([head, "|---" * len(columns) + "|", *body])


def escaped(text: str) -> str:
    """On one line, and with `<s>` or `2*3*4` shown as written. Text in backticks stays code."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    pieces[::2] = (re.sub(r"([\\*<$])", r"\\\1", piece) for piece in pieces[::2])
    return "".join(pieces)


def in_code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def one_of(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))
