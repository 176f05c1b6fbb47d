"""A network's numbers as expressions, and the weighted sum that every layer starts with.

A draw works many networks at once, so the numbers may have further axes at the end.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from exercises.authoring import Beside, Conventions, Formula, Grid, Matrix, Mistake, Step
from exercises.engine.maths import Expression, symbol
from exercises.numbering import numbered

SWAPS_MATRICES = Mistake(
    "swaps-matrices",
    "You multiplied the input by U and the state by W. The input goes with W, the state with U.",
    main=True,
)
NO_RECURRENCE = Mistake(
    "drops-recurrent-term",
    "You left out the previous state. Multiply it by U, and add it in.",
    main=True,
)
TRANSPOSES = Mistake(
    "transposes-weights",
    "You multiplied by the transposed matrices. A row vector meets each column of a matrix, and a "
    "column vector meets each row.",
    main=True,
)
NO_BIAS = Mistake("no-bias", "You left out the bias. Add it before the activation.")
SIGMOID_FOR_TANH = Mistake(
    "sigmoid-for-tanh",
    "You applied the sigmoid where the formula has tanh, which runs from −1 to 1.",
    main=True,
)

# In terms of a, since z is a GRU's update gate.
SIGMOID = r"\sigma(a) = 1 / (1 + e^{-a})"
TANH = r"\tanh(a) = (e^{2a} - 1) / (e^{2a} + 1)"
SUM_IDEA = "Each entry mixes the whole input and the whole previous state, and adds its bias."
TANH_HINTS = (
    "Squash each entry of the pre-activation by itself, keeping its sign.",
    f"Apply ${TANH}$ to each entry.",
)


class Rules(Conventions):
    task: Literal["states", "bidirectional", "lstm", "gru", "decoder"] = Field(
        "states",
        description="The network: a simple RNN's states over time, a bidirectional RNN, or one "
        "step of an LSTM, a GRU or a decoder",
    )
    vectors: Literal["rows", "columns"] = Field(
        "rows", description="Whether vectors are rows, as in xW, or columns, as in Wx"
    )
    concatenation: Literal["backward-first", "forward-first"] = Field(
        "backward-first",
        description="Which half comes first when a bidirectional RNN joins a word's two states",
    )
    update: Literal["candidate", "previous"] = Field(
        "candidate",
        description="Whether a GRU's update gate z is the share of the candidate or of the "
        "previous state",
    )
    reset: Literal["before", "after"] = Field(
        "before",
        description="Whether a GRU's reset gate acts on the previous state before or after it is "
        "multiplied by U",
    )


def vector_first(vector: Any, matrix: Any) -> Any:
    return vector @ matrix


def matrix_first(vector: Any, matrix: Any) -> Any:
    return matrix @ vector


@cache
def minor(mistake: Mistake) -> Mistake:
    """The same mistake, no longer main. It is still named if it shows."""
    return replace(mistake, main=False)


@dataclass(frozen=True)
class Layer:
    """`times` multiplies a vector and a matrix, the way round that the question has them."""

    W: Expression
    U: Expression
    b: Expression
    times: Callable[[Any, Any], Any]

    @classmethod
    def of(cls, index: str, W: Any, U: Any, b: Any, times: Callable[[Any, Any], Any]) -> Self:
        return cls(symbol(f"W{index}", W), symbol(f"U{index}", U), symbol(f"b{index}", b), times)

    def total(self, x: Expression, h: Expression | None) -> Expression:
        """The weighted sum xW + hU + b. For a state of zeros, pass None to leave out its term."""
        products: Expression = self.times(x, self.W)
        return (products if h is None else products + self.times(h, self.U)) + self.b

    def formula(self, x: str, h: str) -> str:
        inputs = np.zeros(self.W.value.size // len(self.b))
        return self.total(symbol(x, inputs), self.b.named(h)).formula

    def plain_total(self, x: Any, h: Any) -> Any:
        """Like `total`, but on plain arrays, which is quicker where no working is shown."""
        return self.times(x, self.W.value) + self.times(h, self.U.value) + self.b.value

    def wrong_totals(self, x: Any, h: Any) -> dict[Mistake, Any]:
        W, U, b, times = self.W.value, self.U.value, self.b.value, self.times
        from_input, from_state = times(x, W), times(h, U)
        wrong = {NO_RECURRENCE: from_input + b, NO_BIAS: from_input + from_state}
        if len(x) == len(h):
            wrong[SWAPS_MATRICES] = times(x, U) + times(h, W) + b
            from_input = times(x, W.swapaxes(0, 1))
        if len(h) > 1:
            wrong[TRANSPOSES] = from_input + times(h, U.swapaxes(0, 1)) + b
        return wrong


@dataclass(frozen=True)
class Network:
    """The plain layer is `layers[""]`. `more` holds what only one task has, such as c0."""

    rules: Rules
    inputs: Sequence[Expression]
    h0: Expression
    layers: Mapping[str, Layer]
    more: Mapping[str, Expression]
    first_slack: float = 0
    state_role: Literal["working", "final"] = "final"

    @cached_property
    def units(self) -> Grid:
        return Grid(numbered(len(self.h0)))

    @cached_property
    def starts_at_zero(self) -> bool:
        return not self.h0.value.any()

    @cached_property
    def first_sums(self) -> dict[str, Expression]:
        """Each layer's weighted sum for the first input. It is the same in every replay."""
        return {name: each.total(self.inputs[0], self.h0) for name, each in self.layers.items()}

    @cached_property
    def wrong_first_sums(self) -> dict[str, dict[Mistake, Any]]:
        x, h = self.inputs[0].value, self.h0.value
        return {name: layer.wrong_totals(x, h) for name, layer in self.layers.items()}

    def step(
        self,
        name: str,
        words: str,
        latex: str,
        *hints: str,
        weight: float = 1,
        slack: float = 2,
    ) -> Step:
        """A step whose answer has one number for each unit."""
        role = self.state_role if name == "state" else "working"
        return _step(
            name,
            f"The {words} ${latex}$.",
            self.units,
            weight=weight,
            slack=slack,
            role=role,
            hints=hints,
            symbol=latex,
            exact=not slack,
        )

    def shown(self, *arrays: Expression) -> Beside:
        def rows(numbers: Any) -> Any:
            is_column = numbers.ndim == 1 and self.rules.vectors == "columns"
            return (numbers[:, None] if is_column else np.atleast_2d(numbers)).tolist()

        return Beside([Matrix(Formula(each.formula), rows(each.value)) for each in arrays])

    def weights(self, *names: str) -> list[Beside]:
        layers = [self.layers[name] for name in names]
        return [self.shown(layer.W, layer.U, layer.b) for layer in layers]


# Marking replays a problem many times, and its steps are the same each time.
_step = lru_cache(maxsize=512)(Step)
