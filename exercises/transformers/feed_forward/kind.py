"""A feed-forward block of two layers, applied to each input by itself."""

from functools import cached_property, partial
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Conventions,
    Difficulty,
    Formula,
    Kind,
    Row,
    Rows,
    Size,
    Step,
    Variation,
    say,
)
from exercises.engine.maths import symbol
from exercises.transformers import dense
from exercises.transformers.dense import Layer
from exercises.transformers.feed_forward import gates
from exercises.transformers.head import Role
from exercises.transformers.head_draws import listed
from exercises.transformers.matrices import (
    LARGEST,
    Tokens,
    Vectors,
    boxes,
    present,
    side_by_side,
    token_rows,
)
from exercises.transformers.phrases import draw_tokens

MAIN = (
    *("loses-sign", "no-bias", "no-activation", "activates-output", "absolute-value", "on-or-off"),
    *("sigmoid-sign", "uses-relu", "uses-sigmoid", "uses-tanh"),
)
ACTIVATIONS = dense.ACTIVATIONS | {"gelu": gates.GELU, "swiglu": gates.SWISH}


class Options(Conventions):
    activation: Literal["relu", "sigmoid", "tanh", "gelu", "swiglu"] = Field(
        "relu", description="The hidden layer's activation"
    )


class Givens(Options):
    x: Annotated[Vectors, Size("tokens", "d", most=LARGEST)]
    W1: Annotated[Rows, Size("d", "units", most=LARGEST)]
    b1: Annotated[Row | None, Size("units")] = None
    W2: Annotated[Rows | None, Size("units", "outputs", most=LARGEST)] = None
    b2: Annotated[Row | None, Size("outputs")] = None
    W3: Annotated[Rows | None, Size("d", "units")] = None
    tokens: Annotated[Tokens | None, Size("tokens")] = None

    @cached_property
    def layers(self) -> tuple[Layer, Layer | None]:
        second = Layer.of(self.W2, self.b2, ("W_2", "b_2")) if self.W2 else None
        return Layer.of(self.W1, self.b1, ("W_1", "b_1")), second

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        if self.b2 and not self.W2:
            raise ValueError("`b2` is the second layer's bias, so give `W2` too, or leave it out.")
        if bool(self.W3) != (self.activation == "swiglu"):
            raise ValueError("`W3` is the second branch of the activation 'swiglu', so give both.")
        return self


def statement(given: Givens) -> list[Block]:
    (first, second), f = given.layers, ACTIVATIONS[given.activation]
    words = " ".join(given.tokens or ())
    if len(given.x) == 1:
        subject = f"the vector $x${' of the token “%s”' * bool(words)}. Vectors are rows."
    else:
        subject = f"each row of $x$ by itself.{' The rows are the tokens of “%s”.' * bool(words)}"
    hidden = f"{f.symbol}({first.formula('x')})"
    formulas = [f"g = {hidden}", r"h = g \odot (x W_3)"] if given.W3 else [f"h = {hidden}"]
    blocks: list[Block] = [
        say(f"Apply this feed-forward network to {subject}", words),
        side_by_side({"x": given.x} | first.matrices | present(given, "W3"), W3="W_3"),
    ]
    if second:
        formulas += [f"y = {second.formula('h')}"]
        blocks += [side_by_side(second.matrices)]
    blocks += [Formula(r", \qquad ".join([*formulas, f.definition]))]
    if given.W3:
        blocks += [say(r"This is SwiGLU. The sign $\odot$ multiplies entry by entry.")]
    if f is gates.GELU:
        blocks += gates.about_cdf(first.biased(np.array(given.x) @ first.W), given.decimals)
    return blocks


def work(given: Givens, ask: Ask) -> None:
    ask, (first, second), f = ask.section(main=MAIN), given.layers, ACTIVATIONS[given.activation]
    x = token_rows("x", given.x, given.tokens)
    z = sums = dense.ask_sums(ask, x, Layer(first.W))
    if given.b1:
        z, prompt = first.biased(sums), "The sums with their bias"
        hint = "Each unit adds its own bias to its weighted sum, before any activation."
        exact = z.places <= given.decimals
        step = Step(
            "biased", prompt, boxes(z), weight=0.5, slack=2, hints=[hint], symbol="z", exact=exact
        )
        z = ask(step, z, {dense.NO_BIAS: sums})
    role: Role = "working" if second else "final"
    wrong = partial(first.wrong_activations, f, sums.value, z.value)
    if given.W3:
        g = dense.ask_hidden(ask, f, z, wrong, called=("gate", "The gate", "g"))
        h = gates.ask_gated(ask, x, z, g, Layer(symbol("W_3", given.W3)), role)
    else:
        h = dense.ask_hidden(ask, f, z, wrong, role=role)
    if second:
        dense.ask_last_layer(ask, h, second, f, ("output", "The output", "y"), 1.5, "final")


# Tokens, their width, and hidden units.
SIZES = {"easy": (1, 2, 3), "medium": (2, 3, 4), "hard": (3, 3, 5)}
# SwiGLU has two more steps for each unit.
GATED_SIZES = {"easy": (1, 2, 3), "medium": (1, 3, 4), "hard": (2, 3, 4)}
BATCH = 64


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    is_gated = options.activation == "swiglu"
    count, width, units = (GATED_SIZES if is_gated else SIZES)[difficulty]
    numbers = np.random.default_rng(random.getrandbits(64))
    is_relu = options.activation == "relu"
    inputs = numbers.choice([-3, -2, -1, 1, 2, 3, 4], (count, width))
    if (inputs > 0).all() or len(set(map(tuple, inputs.tolist()))) < count:
        return None
    # Whole weights would saturate a sigmoid or tanh, so these get tenths.
    weights = numbers.choice([-3, -2, -1, 1, 2, 3], (BATCH, width, units))
    biases = numbers.choice([-3, -2, -1, 1, 2, 3], (BATCH, 1, units))
    suitable = _suitable(inputs @ weights, 0 if is_gated else biases)
    if not suitable.any():
        return None
    at, unit = suitable.argmax(), 1 if is_relu else 10
    fields = {
        "x": inputs,
        "W1": weights[at] / unit,
        "W2": numbers.choice([-2, -1, 1, 2], (units, width)),
    }
    if is_gated:  # As in the models that use it, SwiGLU has no biases.
        columns = numbers.integers(-2, 3, (BATCH, width))
        # Large sums would magnify the gate's rounding, and 0 or 1 would leave nothing to do.
        columns = np.unique(
            columns[np.isin(inputs @ columns.T, [-3, -2, -1, 2, 3]).all(axis=0)], axis=0
        )
        if len(columns) < units:
            return None
        fields["W3"] = numbers.permutation(columns)[:units].T
    else:
        fields |= {"b1": biases[at, 0] / unit, "b2": numbers.choice([-3, -2, -1, 1, 2, 3], width)}
    return Givens.drawn(options, **listed(fields), tokens=draw_tokens(random, count))


def _suitable(sums: Any, biases: Any) -> Any:
    """In each row the totals differ, at least two are positive, and at least one is negative."""
    totals = sums + biases
    distinct = (np.diff(np.sort(totals), axis=-1) > 0) & (np.diff(np.sort(sums), axis=-1) > 0)
    mixed = ((totals > 0).sum(axis=-1) >= 2) & (totals < 0).any(axis=-1)
    modest = (totals != 0) & (abs(totals) <= 15)
    return (distinct.all(axis=-1) & mixed & modest.all(axis=-1)).all(axis=-1)


KIND = Kind(
    name="feed-forward",
    title="Feed-forward network",
    summary="Weighted sums, bias, activation and the second layer",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("multilayer perceptron", "MLP", "FFN", "ReLU", "GELU", "SwiGLU", "activation"),
    telltale="output",
    variations=(
        Variation("with a sigmoid", activation="sigmoid"),
        Variation("with tanh", activation="tanh"),
        Variation("with GELU", activation="gelu"),
        Variation("with SwiGLU", activation="swiglu"),
    ),
)
