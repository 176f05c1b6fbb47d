"""Weights for a small language model, chosen so that its usual mistakes end far apart."""

from typing import Any

import numpy as np
from numpy.random import Generator

from exercises.engine.maths import softmax
from exercises.transformers.dense import ACTIVATIONS, ActivationName
from exercises.transformers.head_draws import shares

BATCH = 128
# Any two methods, right or wrong, must differ by more than this in some probability.
GAP = 0.125


def draw_window_model(
    numbers: Generator, window: Any, units: int, words: int, activation: ActivationName
) -> dict[str, Any] | None:
    """`W`, `b` and `U` for these embeddings, or None if this attempt finds none."""
    if (first := _draw_hidden_layer(numbers, window, units)) is None:
        return None
    # Larger sums would saturate a sigmoid or a tanh.
    weights, bias = first if activation == "relu" else (first[0] / 2, first[1] / 2)
    inputs = window.ravel()
    sums = inputs @ weights + bias
    reversed_window = window[::-1].ravel() @ weights + bias
    lost_signs = sums - 2 * np.minimum(inputs, 0) @ np.minimum(weights, 0)
    totals = np.array([sums, reversed_window, lost_signs, sums - bias])
    hidden = np.vstack([ACTIVATIONS[activation].apply(totals).value, sums])
    # ReLU's outputs are larger than a sigmoid's or a tanh's, so they get smaller weights.
    steps = np.arange(-8, 10) / 10 if activation == "relu" else np.arange(-4, 6) / 2
    columns = numbers.choice(steps[steps != 0], (BATCH, units))
    columns = columns[(columns @ hidden[0] >= -1) & (columns @ hidden[0] <= 3.5)]
    if not len(columns):
        return None
    outputs = columns[numbers.integers(len(columns), size=(BATCH, words))].swapaxes(1, 2)
    outputs = outputs[_has_a_clear_winner(hidden[0] @ outputs)]
    outputs = outputs[_methods_differ(hidden @ outputs)]
    if not len(outputs):
        return None
    return {"W": weights.tolist(), "b": bias.tolist(), "U": outputs[0].tolist()}


def _draw_hidden_layer(numbers: Generator, window: Any, units: int) -> tuple[Any, Any] | None:
    """Pick each unit's total first, and then weights and a bias that give it."""
    if (window > 0).all():
        return None
    positive = numbers.choice([1, 2, 3, 4], units - 1, replace=False)
    totals = numbers.permutation([*positive, numbers.choice([-1, -2, -3])])
    weights = numbers.choice([-2, -1, -1, 0, 1, 1, 2], (BATCH, window.size))
    biases = numbers.choice([-3, -2, -1, 1, 2, 3], BATCH)
    fitting = weights @ window.ravel() + biases == totals[:, None]
    if not fitting.any(axis=1).all():
        return None
    chosen = fitting.argmax(axis=1)
    return weights[chosen].T, biases[chosen]


def _has_a_clear_winner(scores: Any) -> Any:
    """Distinct scores, a softmax that is neither flat nor saturated, and a sum clear of zero."""
    ordered = np.sort(scores)
    gaps = np.diff(ordered)
    distinct = (gaps >= 0.09).all(axis=1) & (gaps[:, -1] >= 0.39)
    return distinct & (gaps.sum(axis=1) <= 3.5) & (ordered[:, -1] >= 1) & (ordered.sum(axis=1) >= 1)


def _methods_differ(scores: Any) -> Any:
    """`scores` has a row for each method, the right one first."""
    endings = np.concatenate([softmax(scores).value, shares(scores[:, :1])], axis=1)
    one, other = np.triu_indices(endings.shape[1], 1)
    return (abs(endings[:, one] - endings[:, other]).max(axis=-1) > GAP).all(axis=-1)
