"""Row vectors and matrices: as givens, as a question prints them, and as boxes to fill."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from exercises.authoring import Beside, Formula, Grid, Matrix, Rows, Words, word_names
from exercises.engine.maths import Expression, symbol
from exercises.numbering import numbered

LARGEST = 16
SYMBOLS = {"Wq": "W_Q", "Wk": "W_K", "Wv": "W_V", "Wo": "W_O"}


def _as_rows(numbers: object) -> object:
    is_flat = isinstance(numbers, list | tuple) and numbers and not isinstance(numbers[0], Sequence)
    return [numbers] if is_flat else numbers


# One vector, or a list of them.
Vectors = Annotated[Rows, BeforeValidator(_as_rows)]
Tokens = Annotated[Words, Field(max_length=LARGEST)]


def present(record: object, *names: str) -> dict[str, Any]:
    """Those of the fields that were given."""
    return {name: value for name in names if (value := getattr(record, name)) is not None}


def require_form(found: Iterable[str], *forms: str) -> None:
    """Each form lists fields that go together; those in brackets may be left out."""
    names = list(found)
    for form in forms:
        fields = form.split()
        needed = {field for field in fields if not field.startswith("[")}
        if needed <= set(names) <= {field.strip("[]") for field in fields}:
            return
    offered = "; or ".join(", ".join(form.split()) for form in forms)
    optional = " (brackets mark what may be left out)" if "[" in offered else ""
    either = "either " if len(forms) > 1 else ""
    raise ValueError(
        f"give {either}{offered}{optional}. Found {', '.join(names) or 'none of them'}."
    )


def are_whole(matrices: Iterable[Iterable[Sequence[float]]]) -> bool:
    return all(number % 1 == 0 for rows in matrices for row in rows for number in row)


def row_labels(tokens: tuple[str, ...] | None, count: int) -> tuple[str, ...]:
    if count > LARGEST:
        raise ValueError(f"there are more than {LARGEST} queries or keys, which is the limit.")
    return word_names(tokens) if tokens else numbered(count)


def token_rows(name: str, rows: Rows, tokens: tuple[str, ...] | None) -> Expression:
    """A single row is a plain vector, which needs no label."""
    if len(rows) == 1:
        return symbol(name, rows[0])
    return symbol(name, rows, row_labels(tokens, len(rows)), ())


def of_sentence(tokens: Sequence[str] | None, link: str = "over") -> str:
    return f" {link} “{' '.join(tokens)}”" if tokens else ""


def side_by_side(matrices: Mapping[str, Any], **symbols: str) -> Beside:
    """Each is printed under its own name, unless `symbols` has another."""
    names = SYMBOLS | symbols
    shown = {name: np.atleast_2d(rows).tolist() for name, rows in matrices.items()}
    return Beside([Matrix(Formula(names.get(name, name)), rows) for name, rows in shown.items()])


def boxes(value: Expression, mask: Any = None) -> Grid:
    """A box for each entry, which takes any number. Those under a `mask` carry no marks."""
    masked = () if mask is None else tuple(map(tuple, np.argwhere(mask).tolist()))
    return _grid(value.labels, value.value.shape, masked)


@lru_cache(maxsize=256)
def _grid(labels: Any, sizes: tuple[int, ...], masked: Any) -> Grid:
    *rows, columns = (names or numbered(size) for names, size in zip(labels, sizes, strict=True))
    return Grid(columns, rows[0] if rows else (), frozenset(masked))
