"""A whole transformer layer, drawn so that rounding errors shrink while wrong methods show."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises.engine.maths import relu, softmax
from exercises.transformers.head_draws import BATCH, sparse_matrices, steady, suitable_rows, varied
from exercises.transformers.normalisation import NormRules, normalised

# A norm divides earlier rounding errors by its row's standard deviation, so that must be large.
LEAST_SPREAD = 2


@dataclass(frozen=True)
class Sizes:
    tokens: int
    d_k: int
    width: int
    units: int


def draw_layer(
    numbers: Generator, size: Sizes, norm: NormRules, is_pre_norm: bool
) -> dict[str, Any] | None:
    """Picks the attention, and then the feed-forward network, each from a batch of candidates.

    A student who forgets to scale the scores must still get a different output at the end.
    """
    keys = numbers.integers(-1, 4, (BATCH // 4, size.tokens, size.d_k))
    queries = numbers.integers(-1, 3, (BATCH // 4, 1, size.d_k))
    scores = queries @ keys.swapaxes(1, 2)
    # In each pair of rows, the first is worked rightly and the second without scaling.
    weights = softmax(scores / np.sqrt([[size.d_k], [1]])).value
    head = (suitable_rows(scores[:, 0], size.d_k, True) * _gap(weights)).argmax()
    if not suitable_rows(scores[head], size.d_k, True).all():
        return None
    columns = numbers.integers(-3, 4, (BATCH, size.tokens, 1))
    columns = columns[varied(columns) & steady(columns)][:, :, 0]
    values = numbers.choice(columns, (BATCH, size.width)).swapaxes(1, 2)
    inputs = numbers.integers(-4, 7, (BATCH, size.width))
    sums = inputs[:, None] + weights[head] @ values
    normed = _normalised(sums, norm)
    gaps = np.where(_normalises_well(sums[:, 0]), _gap(normed), 0)
    if gaps[at := gaps.argmax()] < 0.2:
        return None
    skipping = sums[at] if is_pre_norm else normed[at]
    network = _draw_network(numbers, size, normed[at], skipping, None if is_pre_norm else norm)
    return network and {
        "x": inputs[at],
        "q": queries[head, 0],
        "K": keys[head],
        "V": values[at],
        **network,
    }


def _draw_network(
    numbers: Generator, size: Sizes, inputs: Any, skipping: Any, last_norm: NormRules | None
) -> dict[str, Any] | None:
    batch = {
        "W1": sparse_matrices(numbers, (BATCH,), size.width, size.units),
        "b1": numbers.integers(-1, 3, (BATCH, size.units)),
        "W2": sparse_matrices(numbers, (BATCH,), size.units, size.width),
        "b2": numbers.integers(-3, 4, (BATCH, size.width)),
    }
    if last_norm is None:
        # No norm follows to shrink the rounding, so the weights must.
        batch["W2"] = batch["W2"] / 2
    totals = inputs @ batch["W1"] + batch["b1"][:, None]
    right = totals[:, 0]
    fit = ((right > 0).sum(axis=1) == size.units - size.units // 3) & (right.min(axis=1) < -0.8)
    fit &= (abs(right) > 0.15).all(axis=1)
    batch = {name: each[fit] for name, each in batch.items()}
    outputs = skipping + relu(totals[fit]).value @ batch["W2"] + batch["b2"][:, None]
    fit = batch["W2"].any(axis=2).all(axis=1)
    if last_norm:
        fit &= _normalises_well(outputs[:, 0])
        outputs = _normalised(outputs, last_norm)
    fit &= _gap(outputs) > 0.14
    return {name: each[fit.argmax()] for name, each in batch.items()} if fit.any() else None


def _normalised(rows: Any, norm: NormRules) -> Any:
    with np.errstate(all="ignore"):  # A constant candidate is rejected for its spread.
        return normalised(norm, rows)


def _normalises_well(rows: Any) -> Any:
    """A wide spread, and a mean so far from 0 that the centring shows."""
    return (rows.std(axis=1) >= LEAST_SPREAD) & (abs(rows.mean(axis=1)) >= 0.8)


def _gap(pairs: Any) -> Any:
    return abs(pairs[:, 0] - pairs[:, 1]).max(axis=1)
