"""One token through a transformer layer: attention, add and norm, feed-forward, add and norm."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Kind,
    Mistake,
    Row,
    Rows,
    Size,
    Step,
    say,
)
from exercises.engine.maths import Expression, mean, relu, softmax, stage, symbol
from exercises.parsing.grammar import draw_sentence
from exercises.transformers import dense, head
from exercises.transformers import normalisation as norm
from exercises.transformers.dense import RELU, Layer
from exercises.transformers.head import Role, Wrong
from exercises.transformers.head_draws import listed
from exercises.transformers.matrices import (
    LARGEST,
    Tokens,
    are_whole,
    boxes,
    of_sentence,
    present,
    row_labels,
    side_by_side,
)
from exercises.transformers.transformer_layer.draws import Sizes, draw_layer

ADDS_LAYER_INPUT = Mistake(
    "adds-layer-input",
    "You added x, the input of the whole layer. The second residual connection starts after the "
    "first one.",
    main=True,
)
ADDS_UNNORMALISED = Mistake(
    "adds-unnormalised",
    "You added the first sum as it was before its norm. In this layer, add the normalised vector.",
)
ADDS_NORMALISED = Mistake(
    "adds-normalised",
    "You added the normalised vector. In a pre-norm layer, add the first sum as it was before its "
    "norm.",
    main=True,
)
MAIN = ("no-scaling", "no-residual", "divides-by-variance", "no-centring", "no-activation")


class Options(norm.NormRules):
    norm: Literal["post", "pre"] = Field(
        "post", description="Normalise after each residual sum (post), or before each block (pre)"
    )


class Givens(Options):
    x: Annotated[Row, Size("d", most=LARGEST)]
    q: Annotated[Row, Size("d_k")]
    K: Annotated[Rows, Size("tokens", "d_k", most=LARGEST)]
    V: Annotated[Rows, Size("tokens", "d")]
    W1: Annotated[Rows, Size("d", "units", most=LARGEST)]
    b1: Annotated[Row | None, Size("units")] = None
    W2: Annotated[Rows, Size("units", "d")]
    b2: Annotated[Row | None, Size("d")] = None
    tokens: Annotated[Tokens | None, Size("tokens")] = None
    position: int | None = Field(None, ge=1, strict=True)

    @cached_property
    def key_labels(self) -> tuple[str, ...]:
        return row_labels(self.tokens, len(self.K))

    @property
    def label(self) -> str:
        return self.key_labels[self.position - 1] if self.position else "token"

    @cached_property
    def layers(self) -> tuple[Layer, Layer]:
        first = Layer.of(self.W1, self.b1, ("W_1", "b_1"))
        return first, Layer.of(self.W2, self.b2, ("W_2", "b_2"))

    def _normalised_sums(self) -> Iterator[tuple[str, Any]]:
        """The residual sums that a norm divides by their spread."""
        weights = softmax(np.dot(self.K, self.q) / len(self.q) ** 0.5).value
        yield "residual1", (row := self.x + weights @ self.V)
        if self.norm == "post":
            u = norm.normalised(self, row)
            hidden = relu(u @ self.W1 + (self.b1 or 0)).value
            yield "residual2", u + hidden @ self.W2 + (self.b2 or 0)

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        if self.position and self.position > len(self.K):
            raise ValueError(
                f"`position` is {self.position}, but there are only {len(self.K)} tokens."
            )
        for name, row in self._normalised_sums() if not self.eps else ():
            if row.max() - row.min() < 1e-6:
                raise ValueError(
                    f"the sum '{name}' is constant, so its variance is 0 and cannot be divided "
                    "by. Change an entry, or set `eps`."
                )
        return self


def statement(given: Givens) -> list[Block]:
    token = f"the token “{given.label}”" if given.position else "one token"
    made = " from the normalised inputs" if given.norm == "pre" else ""
    ending = r"r_2 = u + f, \qquad y = \mathrm{LN}(r_2)" if given.norm == "post" else "y = r_1 + f"
    first, second = given.layers
    return [
        say(
            f"Take %s%s through a {given.norm}-norm transformer layer with one head. Vectors are "
            f"rows. The token's input is $x$. Its query $q$ has already been made{made}, as have "
            "the keys $K$ and values $V$, which have one row for each token in order.",
            token,
            of_sentence(given.tokens, "of"),
        ),
        side_by_side(present(given, "x", "q", "K", "V")),
        side_by_side(first.matrices | second.matrices),
        Formula(
            r"a = \mathrm{softmax}\left(\frac{q K^\top}{\sqrt{d_k}}\right) V, \qquad "
            r"r_1 = x + a, \qquad u = \mathrm{LN}(r_1)"
        ),
        Formula(
            rf"h = {RELU.symbol}({first.formula('u')}), \qquad f = {second.formula('h')}, "
            rf"\qquad {ending}"
        ),
        say(
            rf"Here $d_k = {len(given.q)}$ and $\mathrm{{ReLU}}(z) = \max(0, z)$. There is no mask "
            r"and no output projection. The layer norm $\mathrm{LN}$ has no scale or shift. It "
            f"turns a row $r$ of $d = {len(given.x)}$ numbers into $n$, by the {given.variance} "
            f"variance{norm.with_eps(given)}:"
        ),
        norm.definitions(given),
    ]


def work(given: Givens, ask: Ask) -> None:
    a = _attend(given, ask.section(share=0.5, main=MAIN))
    ask, x = ask.section(main=MAIN), symbol("x", [given.x], [given.label], ())
    r1 = _add(ask, "residual1", "r_1", x, a, {})
    u = _normalise(given, ask, "norm1", "u", r1)
    f = _feed_forward(given, ask, u)
    if given.norm == "pre":
        _add(ask, "output", "y", r1, f, {ADDS_LAYER_INPUT: x, ADDS_NORMALISED: u})
    else:
        r2 = _add(ask, "residual2", "r_2", u, f, {ADDS_LAYER_INPUT: x, ADDS_UNNORMALISED: r1})
        _normalise(given, ask, "output", "y", r2)


def _attend(given: Givens, ask: Ask) -> Expression:
    q = symbol("q", [given.q], [given.label], ())
    K, V = symbol("K", given.K, given.key_labels, ()), symbol("V", given.V)
    whole = are_whole([[given.q], given.K, given.V])
    scaled = head.ask_scaled(ask, head.ask_scores(ask, q, K, whole), len(given.q))
    weights = head.ask_weights(ask, scaled)
    called, slack = ("attended", "Attention's output", "a"), 2 if whole else 3
    return head.ask_output(
        ask, weights, V, slack, lambda: head.mixing(weights, V, K), called, "working"
    )


def _add(
    ask: Ask, name: str, letter: str, skipping: Expression, block: Expression, rivals: Wrong
) -> Expression:
    """A residual sum. `rivals` are what a student might add in place of `skipping`."""
    prompt, slack = ("The output", 3) if name == "output" else ("The residual sum", 2)
    role: Role = "final" if name == "output" else "working"
    hint = "A block's output does not replace the vector that came before it: it is added to it."
    return ask(
        Step(name, prompt, weight=0.5, slack=slack, role=role, hints=[hint], symbol=letter),
        skipping + block,
        lambda: {norm.NO_RESIDUAL: block} | {m: x.value + block.value for m, x in rivals.items()},
    )


def _normalise(given: Givens, ask: Ask, name: str, letter: str, row: Expression) -> Expression:
    """The mean and the variance have no boxes, so their mistakes show in the normalised vector."""
    r = row[0]
    mu = stage(ask.aside(mean(r)), r"\mu")
    v = stage(ask.aside(norm.variance_of(given, ask, r, mu)), "v")

    def wrong() -> Wrong:
        centre = r.value.sum() / len(r)
        centred, variances = r.value - centre, norm.wrong_variances(given, r.value, centre)
        found = {m: centred / np.sqrt(each + given.eps) for m, each in variances.items()}
        variance = centred @ centred / norm.divisor_of(given, centred)
        return found | norm.wrong_divisions(given, r.value, centre, variance)

    role: Role = "final" if name == "output" else "working"
    called = "output" if name == "output" else "normalised vector"
    prompt = rf"The {called}, ${letter} = \mathrm{{LN}}({row.formula})$."
    step = Step(
        name,
        prompt,
        boxes(row),
        weight=1.5,
        slack=3,
        role=role,
        hints=[norm.NORMALISING],
        symbol=letter,
    )
    return norm.ask_divided(given, ask, step, r - mu, v, wrong)[None].labelled(*row.labels)


def _feed_forward(given: Givens, ask: Ask, u: Expression) -> Expression:
    """The sums have no boxes, so their mistakes show in the hidden layer."""
    first, second = given.layers
    sums = u @ first.W
    z = ask.aside(first.biased(ask.aside(sums))) if given.b1 else ask.aside(sums)

    def wrong() -> Wrong:
        found = {mistake: relu(each) for mistake, each in first.wrong_sums(u).items()}
        return found | first.wrong_activations(RELU, sums.value, first.biased(sums).value)

    h = dense.ask_hidden(ask, RELU, stage(z), wrong)
    return dense.ask_last_layer(ask, h, second, RELU, ("fed", "The feed-forward output", "f"))


SIZES = {"easy": Sizes(3, 2, 4, 4), "medium": Sizes(3, 3, 4, 5), "hard": Sizes(4, 3, 5, 6)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    size, numbers = SIZES[difficulty], np.random.default_rng(random.getrandbits(64))
    if (matrices := draw_layer(numbers, size, options, options.norm == "pre")) is None:
        return None
    return Givens.drawn(
        options,
        **listed(matrices),
        tokens=draw_sentence(random, size.tokens).words,
        position=random.randint(1, size.tokens),
    )


KIND = Kind(
    name="transformer-layer",
    title="Transformer layer",
    summary="One token through attention, add and norm, feed-forward, add and norm",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("transformer block", "encoder layer", "pre-norm", "post-norm"),
    telltale="output",
)
