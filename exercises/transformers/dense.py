"""The steps of a feed-forward network: weighted sums, an activation and a last layer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from exercises.authoring import Ask, Mistake, Row, Rows, Step
from exercises.engine.maths import Expression, relu, sigmoid, symbol, tanh
from exercises.transformers.head import Role, Wrong
from exercises.transformers.matrices import boxes

LOSES_SIGN = Mistake(
    "loses-sign",
    "You took a negative number times a negative number as negative. That product is positive.",
)
TRANSPOSES = Mistake(
    "transposes-weights",
    "You multiplied by the rows of the weight matrix. Each unit's weights are one of its columns.",
)
NO_BIAS = Mistake("no-bias", "You left out the bias. Add it to the weighted sums.")
BIAS_AFTER = Mistake(
    "bias-after-activation",
    "You added the bias after the activation. Add it first, and apply the activation to the total.",
)
NO_ACTIVATION = Mistake(
    "no-activation",
    "You passed the sums on unchanged. Apply the activation function to each of them.",
)
ABSOLUTE = Mistake(
    "absolute-value", "You dropped the minus signs. ReLU turns a negative number into 0."
)
ON_OR_OFF = Mistake(
    "on-or-off",
    "You wrote 1 for each positive number. ReLU keeps a positive number as it is.",
    title="Takes ReLU for on or off",
)
SIGMOID_SIGN = Mistake(
    "sigmoid-sign",
    "You used e to the z in the sigmoid, which gives 1 minus the right value. Use e to the −z.",
    title="Wrong sign in the sigmoid",
)
USES_RELU, USES_SIGMOID, USES_TANH = (
    Mistake(f"uses-{name.lower()}", f"You applied {name}. Use the question's activation.")
    for name in ("ReLU", "sigmoid", "tanh")
)
ACTIVATES_OUTPUT = Mistake(
    "activates-output",
    "You applied the activation to the last layer too. Only the hidden layer has one.",
)

ActivationName = Literal["relu", "sigmoid", "tanh"]


class Activation(NamedTuple):
    """`symbol` and `meaning` are LaTeX. `rivals` are what a student might apply in its place.

    `is_product` marks one such as GELU, z Φ(z), where rounding Φ(z) moves the result further.
    """

    apply: Callable[[Any], Expression]
    symbol: str
    meaning: str
    rivals: dict[Mistake, Callable[[Any], Any]]
    is_product: bool = False

    @property
    def definition(self) -> str:
        return f"{self.symbol}(z) = {self.meaning}"


RELU = Activation(
    relu, r"\mathrm{ReLU}", r"\max(0, z)", {ABSOLUTE: abs, ON_OR_OFF: lambda z: 1.0 * (z > 0)}
)
SIGMOID = Activation(
    sigmoid,
    r"\sigma",
    r"\frac{1}{1 + e^{-z}}",
    {USES_TANH: tanh, SIGMOID_SIGN: lambda z: sigmoid(-z), USES_RELU: relu},
)
TANH = Activation(
    tanh, r"\tanh", r"\frac{e^z - e^{-z}}{e^z + e^{-z}}", {USES_SIGMOID: sigmoid, USES_RELU: relu}
)
ACTIVATIONS = {"relu": RELU, "sigmoid": SIGMOID, "tanh": TANH}


@dataclass(frozen=True)
class Layer:
    """`W` has a column for each unit."""

    W: Expression
    b: Expression | None = None

    @classmethod
    def of(
        cls, W: Rows, b: Row | None, names: tuple[str, str], units: tuple[str, ...] = ()
    ) -> "Layer":
        return cls(symbol(names[0], W, (), units), symbol(names[1], b) if b else None)

    @property
    def matrices(self) -> dict[str, Any]:
        return {each.formula: each.value for each in (self.W, self.b) if each is not None}

    def formula(self, inputs: str) -> str:
        return f"{inputs} {' + '.join(self.matrices)}"

    @cached_property
    def rule(self) -> str:
        bias = "" if self.b is None else f", plus entry $j$ of ${self.b.formula}$"
        return f"Entry $j$ is the inputs' dot product with column $j$ of ${self.W.formula}${bias}."

    def biased(self, sums: Expression) -> Expression:
        return sums if self.b is None else sums + self.b

    def wrong_sums(self, x: Expression, signed: bool = True) -> dict[Mistake, Any]:
        """`signed` says whether the inputs can be negative."""
        W, b = self.W.value, 0 if self.b is None else self.b.value
        sums, found = x.value @ W, {}
        if signed:
            found[LOSES_SIGN] = sums - 2 * np.minimum(x.value, 0) @ np.minimum(W, 0) + b
        if W.shape[0] == W.shape[1]:
            found[TRANSPOSES] = x.value @ W.T + b
        return found if self.b is None else found | {NO_BIAS: sums}

    def wrong_activations(self, f: Activation, sums: Any, z: Any) -> dict[Mistake, Any]:
        """What each mistake gives for the hidden layer. `z` is the `sums` plus their bias."""
        found = {NO_ACTIVATION: z} | {mistake: rival(z) for mistake, rival in f.rivals.items()}
        return found if self.b is None else found | {BIAS_AFTER: f.apply(sums) + self.b}


def ask_sums(ask: Ask, x: Expression, layer: Layer) -> Expression:
    sums = x @ layer.W
    if layer.b is not None:
        sums = layer.biased(sums if sums.places <= ask.asked_decimals else ask.aside(sums))
    prompt, z = ("The weighted sums", "") if layer.b is None else ("The sums with their bias", "z")
    idea = "Each unit has one column of weights. Multiply each input by its weight, and add."
    hints, exact = (idea, layer.rule), sums.places <= ask.asked_decimals
    step = Step(
        "sums", prompt, boxes(sums), weight=1.5, slack=2, hints=hints, symbol=z, exact=exact
    )
    return ask(step, sums, lambda: layer.wrong_sums(x))


def ask_hidden(
    ask: Ask,
    f: Activation,
    z: Expression,
    wrong: Callable[[], Wrong],
    weight: float = 1,
    role: Role = "working",
    called: tuple[str, str, str] = ("hidden", "The hidden layer", "h"),
) -> Expression:
    """`called` holds the step's name, its prompt and its symbol."""
    name, prompt, letter = called
    hints = (
        "The activation acts on each unit's total by itself.",
        f"Apply ${f.definition}$ to each entry.",
    )
    slack = 2 if z.places > ask.asked_decimals else 0 if f is RELU else 1.5
    step = Step(
        name,
        prompt,
        boxes(z),
        weight=weight,
        slack=slack,
        role=role,
        hints=hints,
        symbol=letter,
        allows_rounding=f.is_product,
    )
    return ask(step, f.apply(z), wrong)


def ask_last_layer(
    ask: Ask,
    h: Expression,
    layer: Layer,
    f: Activation | None,
    called: tuple[str, str, str],
    weight: float = 1,
    role: Role = "working",
) -> Expression:
    """`f` is the activation that made `h`, or None if there is no hidden layer."""
    (name, prompt, letter), y = called, layer.biased(h @ layer.W)

    def wrong() -> Wrong:
        found = layer.wrong_sums(h, signed=f is not RELU and f is not SIGMOID)
        return found | {ACTIVATES_OUTPUT: f.apply(y.value)} if f else found

    hints = ("The last layer takes weighted sums, and applies no activation.", layer.rule)
    step = Step(
        name,
        prompt,
        boxes(y),
        weight=weight,
        slack=2,
        role=role,
        hints=hints,
        symbol=letter,
        exact=y.places <= ask.asked_decimals,
        allows_rounding=bool(f and f.is_product),
    )
    return ask(step, y, wrong)
