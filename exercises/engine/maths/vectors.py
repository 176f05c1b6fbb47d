"""Affine maps, norms and cosines, with the mistakes that each invites."""

from typing import Any

import numpy as np

from exercises.engine.maths.expression import (
    MATRIX_PRODUCT,
    Definition,
    Expression,
    Meaning,
    Operand,
)
from exercises.engine.maths.functions import dot, either, labels_of_rows, sqrt, stage, total
from exercises.engine.maths.notation import POWER, PRODUCT, SUM, Form
from exercises.engine.mistakes import Mistake

NO_BIAS = Mistake("no-bias", "You left out the bias. Add it to the weighted sums.")
TRANSPOSES = Mistake(
    "transposes-weights",
    "You multiplied by the rows of the weight matrix. Each unit's weights are one of its columns.",
)
NO_ROOT = Mistake("no-square-root", "You stopped at the sum of squares. Take its square root.")
ADDS_ENTRIES = Mistake(
    "adds-entries", "You added the entries. A norm is the square root of the sum of their squares."
)
DOT_FOR_COSINE = Mistake(
    "dot-for-cosine",
    "You stopped at the dot product. Divide it by the two vectors' norms.",
    title="Dot product in place of cosine",
)
ONE_NORM = Mistake(
    "one-norm",
    "You divided by one norm. Divide by the product of both.",
    title="Divides by one norm",
)
ADDS_NORMS = Mistake("adds-norms", "You added the two norms. Multiply them.")
SQUARED_NORMS = Mistake(
    "squared-norms", "You divided by the sums of squares. Take the square root of each first."
)


def _wrong_sums(inputs: Any, weights: Any, bias: Any) -> dict[Mistake, Any]:
    wrong = {NO_BIAS: inputs @ weights}
    if weights.ndim == 2 and len(weights) == weights.shape[1] > 1:
        wrong[TRANSPOSES] = inputs @ weights.T + bias
    return wrong


def _length(vectors: Any) -> Any:
    return np.sqrt((vectors**2).sum(axis=-1))


def _norm_spelt_out(vectors: Expression) -> Expression:
    """A square root cannot break across lines, so a long sum gets a line of its own first."""
    counts = vectors.value != 0
    squares = total(vectors**2, among=counts)
    return sqrt(stage(squares) if counts.sum(axis=-1).max() > 6 else squares)


def _cosine(first: Any, second: Any) -> Any:
    return (first * second).sum(axis=-1) / (_length(first) * _length(second))


def _cosine_spelt_out(first: Expression, second: Expression) -> Expression:
    dots, one, other = stage(dot(first, second)), stage(norm(first)), stage(norm(second))
    return either(dots / (one * other), dots / one / other)


def _wrong_cosines(first: Any, second: Any) -> dict[Mistake, Any]:
    dots, one, other = (first * second).sum(axis=-1), _length(first), _length(second)
    return {
        DOT_FOR_COSINE: dots,
        ONE_NORM: dots / one,
        ADDS_NORMS: dots / (one + other),
        SQUARED_NORMS: dots / (one * other) ** 2,
    }


_AFFINE = Meaning(
    Form("# # + #", SUM, (PRODUCT, POWER, SUM)),
    lambda inputs, weights, bias: inputs @ weights + bias,
    lambda inputs, weights, bias: inputs @ weights + bias,
    "Each unit multiplies the inputs by its own weights, adds them up, and adds its bias.",
    _wrong_sums,
    places=lambda places: max(places[0] + places[1], places[2]),
    labels=MATRIX_PRODUCT.labels,
)
_NORM = Meaning(
    Form(r"\left|#\right|"),
    _length,
    _norm_spelt_out,
    "The norm is the length of the whole vector, by Pythagoras.",
    lambda vectors: {NO_ROOT: _length(vectors) ** 2, ADDS_ENTRIES: np.abs(vectors).sum(axis=-1)},
    labels=labels_of_rows,
)
_COSINE = Meaning(
    Form(r"\cos(#, #)"),
    _cosine,
    _cosine_spelt_out,
    "A cosine compares directions, so divide the dot product by the lengths of both vectors.",
    _wrong_cosines,
    labels=labels_of_rows,
)


def affine(inputs: Operand, weights: Operand, bias: Operand) -> Expression:
    """xW + b, for row vectors. Its mistakes are no-bias and transposes-weights."""
    return Definition(_AFFINE, inputs, weights, bias)


def norm(vectors: Operand) -> Expression:
    """Of a vector, or of each row. Its mistakes are no-square-root and adds-entries."""
    return Definition(_NORM, vectors)


def cosine(first: Operand, second: Operand) -> Expression:
    """Paired as in `dot`. Its mistakes are dot-for-cosine, one-norm, adds-norms, squared-norms."""
    return Definition(_COSINE, first, second)
