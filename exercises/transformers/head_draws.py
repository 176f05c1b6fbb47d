"""Small whole matrices on which attention behaves well, and wrong methods show."""

from itertools import combinations
from math import sqrt
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises.engine.maths import softmax

BATCH = 256
# What a fair draw needs between the outputs of two methods, at two decimals.
OUTPUT_GAP = 0.125


def suitable_rows(scores: Any, d_k: int, scale: bool) -> Any:
    """Distinct scores, a softmax that is neither flat nor saturated, and a sum clear of zero."""
    # Unscaled scores are whole numbers, and need a little more room to stay distinct.
    unit = sqrt(d_k) if scale else 1.45
    # numpy is slow along a short last axis, so the keys go first.
    by_key = np.ascontiguousarray(np.moveaxis(scores, -1, 0))
    highest = by_key.max(axis=0)
    spread = highest - by_key.min(axis=0)
    fit = (spread >= 1.1 * unit) & (spread <= 3.5 * unit) & (highest >= unit)
    fit &= (highest <= 4.3 * unit) & (by_key.sum(axis=0) >= unit)
    for one, other in combinations(by_key, 2):
        fit &= one != other
    return fit


def distinct_weights(scores: Any) -> Any:
    """No two queries share their weights, which would spare a student a whole row of work."""
    shifted = scores - scores[..., :1]
    alike = (shifted[..., None, :, :] == shifted[..., None, :]).all(axis=-1)
    return alike.sum(axis=(-1, -2)) == scores.shape[-2]


def varied(matrices: Any) -> Any:
    """Whether no column is constant. A constant one gives the same output under any weights."""
    return (matrices != matrices[..., :1, :]).any(axis=-2).all(axis=-1)


def steady(values: Any) -> Any:
    """Whether each column's entries of one sign sum to at most 3 in size.

    Rounded weights then move the output only a little.
    """
    above, below = np.maximum(values, 0).sum(axis=-2), np.minimum(values, 0).sum(axis=-2)
    return ((above <= 3) & (below >= -3)).all(axis=-1)


def shares(rows: Any) -> Any:
    return rows / rows.sum(axis=-1, keepdims=True)


def rival_weights(scores: Any, d_k: int, scale: bool) -> Any:
    """The right weights, then those of each main mistake, along a new first axis."""
    divisors = (sqrt(d_k), 1, d_k) if scale else (1, sqrt(d_k))
    scaled = np.array([scores / divisor for divisor in divisors])
    return np.concatenate([softmax(scaled).value, [shares(scores), scaled[0]]])


def tell_apart(outputs: Any, gap: float = OUTPUT_GAP) -> Any:
    """For each candidate, whether all methods give different outputs.

    The axes of `outputs` are method, candidate, row and column.
    """
    gaps = np.abs(outputs[:, None] - outputs).max(axis=(-1, -2))
    return (gaps > gap).sum(axis=(0, 1)) == len(outputs) * (len(outputs) - 1)


def draw_queries(numbers: Generator, count: int, keys: Any, scale: bool) -> Any | None:
    """Distinct queries that suit the keys."""
    d_k = keys.shape[1]
    candidates = numbers.integers(-1, 3, (BATCH // 4, d_k))
    suitable = candidates[suitable_rows(candidates @ keys.T, d_k, scale)]
    queries = list(dict.fromkeys(map(tuple, suitable.tolist())))[:count]
    return np.array(queries) if len(queries) == count else None


def draw_inputs(numbers: Generator, tokens: int, width: int) -> Any | None:
    """Distinct rows, none of them all zero."""
    inputs = numbers.choice([0, 0, 1, 1, 2], (tokens, width))
    distinct = len(set(map(tuple, inputs.tolist()))) == tokens
    return inputs if distinct and inputs.any(axis=1).all() else None


def many_projections(numbers: Generator, width: int, d_k: int) -> Any:
    """A batch each of W_Q, W_K and W_V."""
    return numbers.choice([-1, 0, 0, 1, 1, 1], (3, BATCH, width, d_k))


def sparse_matrices(numbers: Generator, batch: tuple[int, ...], rows: int, columns: int) -> Any:
    """Each column has a 1, and a 1 or a -1 in another row."""
    first = numbers.integers(rows, size=(*batch, 1, columns))
    second = (first + numbers.integers(1, rows, first.shape)) % rows
    places = np.arange(rows)[:, None]
    return (places == first) + (places == second) * numbers.choice([-1, 1], first.shape)


def listed(matrices: dict[str, Any]) -> dict[str, Any]:
    return {name: matrix.tolist() for name, matrix in matrices.items()}
