"""The labels of a step's boxes, and the words that may go in them."""

from collections.abc import Sequence

from exercises.engine.maths import Expression
from exercises.errors import quoted, suggestion
from exercises.numbering import numbered
from exercises.toml_questions.values import (
    FormulaError,
    Plain,
    Value,
    described,
)
from exercises.toml_questions.wording import as_text

MOST_BOXES = 20


def axis_labels(sizes: Sequence[int], labels: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    if not all(0 < size <= MOST_BOXES for size in sizes) or len(sizes) > 2:
        raise FormulaError(f"an answer has 1 to {MOST_BOXES} rows and columns.")
    for size, names in zip(sizes, labels, strict=True):
        if names and len(names) != size:
            raise FormulaError(f"there are {len(names)} labels for {size} entries.")
    return [names or numbered(size) for size, names in zip(sizes, labels, strict=True)]


def _as_word(value: Value) -> Value:
    """A comparison answers yes or no, and a number may name an option."""
    if isinstance(value, Expression) and not value.value.ndim:
        return as_text(float(value))
    return as_text(value) if isinstance(value, bool) else value


def among(value: Value, known: Sequence[str], field: str) -> str:
    if not isinstance(word := _as_word(value), str):
        raise FormulaError(f"it is {described(value)}, where one of the `{field}` is needed.")
    if word not in known:
        raise FormulaError(f"{quoted(word)} is not among the `{field}`. {suggestion(word, known)}")
    return str(word)


def texts_in(written: Plain) -> list[str]:
    if isinstance(written, tuple):
        return [text for each in written for text in texts_in(each)]
    return [as_text(written)]
