"""Heads and an output projection on which rounding stays small."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from exercises.engine.maths import softmax
from exercises.transformers import head_draws as draws


@dataclass(frozen=True)
class Sizes:
    heads: int
    tokens: int
    d_k: int

    @property
    def d_model(self) -> int:
        return self.heads * self.d_k


def draw_heads(numbers: Generator, size: Sizes) -> dict[str, Any] | None:
    """One query, and the keys and values, for each head."""
    heads = []
    for keys in numbers.integers(-1, 4, (3 * size.heads, size.tokens, size.d_k)):
        if (query := draws.draw_queries(numbers, 1, keys, True)) is None:
            continue
        values = numbers.integers(-1, 3, (draws.BATCH // 4, size.tokens, size.d_k))
        fit = _shows_scaling(query @ keys.T, values, size)
        if fit.any():
            heads.append({"Q": query, "K": keys, "V": values[fit.argmax()]})
        if len(heads) == size.heads:
            return {"heads": list(map(draws.listed, heads))}
    return None


def draw_projected_heads(numbers: Generator, size: Sizes, asking: int) -> dict[str, Any] | None:
    """The tokens' vectors, and each head's projections. `asking` is the query's row."""
    if (inputs := draws.draw_inputs(numbers, size.tokens, size.d_model)) is None:
        return None
    to_queries, to_keys, to_values = draws.sparse_matrices(
        numbers, (3, draws.BATCH), size.d_model, size.d_k
    )
    scores = inputs[[asking]] @ to_queries @ (inputs @ to_keys).swapaxes(1, 2)
    scoring = np.flatnonzero(draws.suitable_rows(scores[:, 0], size.d_k, True))
    if len(scoring) < size.heads:
        return None
    heads = []
    for at, choices in zip(scoring, np.array_split(to_values, size.heads), strict=False):
        if not (fit := _shows_scaling(scores[at], inputs @ choices, size)).any():
            return None
        heads.append({"Wq": to_queries[at], "Wk": to_keys[at], "Wv": choices[fit.argmax()]})
    return {"X": inputs.tolist(), "heads": list(map(draws.listed, heads))}


def with_later_token(numbers: Generator, fields: dict[str, Any]) -> dict[str, Any] | None:
    """One more token after the query's, which would take a large share if it were not masked."""
    heads, inputs = fields["heads"], fields.get("X")

    def powers(head: dict[str, Any]) -> float:
        query = np.dot(inputs[-1], head["Wq"]) if inputs else head["Q"][0]
        keys = np.dot(inputs, head["Wk"]) if inputs else head["K"]
        return float(np.exp(np.dot(keys, query) / len(query) ** 0.5).sum())

    # Masking with 0 adds 1 to the sum of the powers, which shows only if that sum is small.
    heads = sorted(heads, key=powers)
    if powers(heads[0]) > 10:
        return None
    if inputs:
        later = numbers.integers(3, size=len(inputs[0])).tolist()
        return {"X": [*inputs, later], "heads": heads} if later not in inputs else None
    for head in heads:
        query = np.array(head["Q"][0])
        head["K"] += [(np.sign(query) + numbers.integers(2, size=len(query))).tolist()]
        head["V"] += [numbers.choice([-3, -2, 3, 4], len(query)).tolist()]
    return {"heads": heads}


def _shows_scaling(scores: Any, values: Any, size: Sizes) -> Any:
    """For each candidate V, whether dividing by √d_k, √d_model or 1 gives different outputs."""
    weights = softmax(scores / np.sqrt([size.d_k, 1, size.d_model])[:, None, None]).value
    return draws.varied(values) & draws.steady(values) & draws.tell_apart(weights[:, None] @ values)


def draw_output_projection(numbers: Generator, size: Sizes) -> Any:
    """Each column takes an entry from two different heads, and every entry is used."""
    width = size.d_model
    rows = numbers.permutation(width)
    next_head = (rows // size.d_k + 1) % size.heads
    partners = next_head * size.d_k + numbers.integers(size.d_k, size=width)
    projection = np.zeros((width, width), int)
    projection[rows, range(width)] = 1
    projection[partners, range(width)] = numbers.choice([-1, 1], width)
    return projection.tolist()
