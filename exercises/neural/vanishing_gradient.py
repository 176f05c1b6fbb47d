"""By how much a gradient is multiplied on its way back through a one-unit RNN."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Choice,
    Conventions,
    Difficulty,
    Formula,
    Grid,
    Kind,
    Mistake,
    Real,
    Rows,
    Step,
    Table,
    Variation,
    printed,
    rounded,
    say,
)
from exercises.engine.maths import Expression, product, sigmoid, symbol, tanh

NETWORKS = "ABCDEF"
MOST_STATES = 8
FATES = Choice(("vanishes", "explodes", "neither"))
ACTIVATIONS = {"tanh": r"\tanh", "sigmoid": r"\sigma"}
SLOPES = {"tanh": "1 - h_t^2", "sigmoid": "h_t (1 - h_t)"}

MULTIPLIES_BY_K = Mistake(
    "times-for-power",
    "You multiplied w by k. Each step multiplies by w again: take w^k.",
    main=True,
)
ONE_TOO_FEW = Mistake(
    "off-by-one", "You used one term too few. Going back k steps takes k terms.", main=True
)
ONE_TOO_MANY = Mistake(
    "off-by-one", "You used one term too many. Going back k steps takes k terms."
)
ONE_STEP = Mistake(
    "one-step-only", "You went back one step only. Multiply the terms of all the steps.", main=True
)
DROPS_SIGN = Mistake(
    "drops-sign", "You lost the sign. An odd number of negative terms has a negative product."
)
ADDS = Mistake(
    "adds-terms", "You added the steps' terms. The chain rule multiplies them.", main=True
)
AVERAGES = Mistake(
    "averages-terms", "You averaged the steps' terms. The chain rule multiplies them."
)
WEIGHT_ONCE = Mistake(
    "weight-once",
    "You used the weight once. Every step has a w of its own.",
    title="Uses the weight only once",
)
NO_SLOPE = Mistake(
    "no-derivative",
    "You left out the activation's derivative. Each step multiplies by w and by that slope.",
    main=True,
)
ACTIVATES_AGAIN = Mistake(
    "activates-twice",
    "You applied the activation to h again. The state is its output already, so put h straight "
    "into the derivative.",
    main=True,
)
OTHER_SLOPE = Mistake(
    "other-derivative", "You used the wrong derivative: tanh has 1 − h², the sigmoid h(1 − h)."
)
QUARTER = Mistake(
    "uses-a-quarter",
    "You used 0.25, which is only the sigmoid's steepest slope. Work out the slope at each state.",
    title="Takes every slope for 0.25",
)
NEGATIVE_VANISHES = Mistake(
    "negative-vanishes",
    "You took a negative number for a small one. Only the size counts; the sign just flips.",
    title="Takes negative for small",
)
BY_WEIGHT_ALONE = Mistake(
    "judges-by-weight",
    "You judged by the weight alone. Judge by the whole factor, which the slopes make smaller.",
)


class Options(Conventions):
    activation: Literal["linear", "tanh", "sigmoid"] = Field(
        "linear",
        description="The RNN's activation; with tanh or sigmoid, the question prints the states "
        "and asks for the slopes too",
    )


class Givens(Options):
    weights: tuple[Real, ...] = Field(min_length=1, max_length=len(NETWORKS))
    steps: tuple[Annotated[int, Field(ge=1, le=100, strict=True)], ...] | None = Field(
        None, min_length=1, max_length=6
    )
    states: Rows | None = None

    @property
    def networks(self) -> tuple[str, ...]:
        return tuple(NETWORKS[: len(self.weights)])

    @property
    def spans(self) -> tuple[int, ...]:
        return (len(self.states[0]),) if self.states else self.steps or ()

    @model_validator(mode="after")
    def _has_factors(self) -> Self:
        if self.activation == "linear" and (self.states or not self.steps):
            raise ValueError("a linear network needs `steps`; `states` go with an `activation`.")
        if self.activation != "linear" and (self.steps or not self.states):
            raise ValueError(f"{self.activation} needs `states`, one for each step, not `steps`.")
        if list(self.spans) != sorted(set(self.spans)):
            raise ValueError("`steps` must rise, as in [5, 10, 20].")
        sizes = np.abs(self.weights)[:, None] + np.zeros(max(self.spans))
        if self.states:
            _check_states(self.states, len(self.weights), self.activation)
            sizes *= slope_at(np.array(self.states), self.activation)
        for network, row in zip(self.networks, sizes, strict=True):
            if row.all() and np.log10(row).sum() <= -self.decimals:
                raise ValueError(
                    f"the factor of network {network} is too small to show at {self.decimals} "
                    "decimals. Ask for more `decimals`, or go back fewer steps."
                )
        return self


def _check_states(states: Rows, networks: int, activation: str) -> None:
    if len(states) != networks:
        raise ValueError(f"`states` needs one row for each weight: {networks}, not {len(states)}.")
    if len(states[0]) > MOST_STATES:
        raise ValueError(f"a row of `states` has more than {MOST_STATES}, which is the limit.")
    least = -1 if activation == "tanh" else 0
    if outside := [state for row in states for state in row if not least <= state <= 1]:
        raise ValueError(
            f"{activation} cannot give the state {printed(outside[0])}: it runs from {least} to 1."
        )


def slope_at(states: Any, activation: str) -> Any:
    """The activation's slope at each of its outputs. `states` is an array or an expression."""
    return 1 - states**2 if activation == "tanh" else states * (1 - states)


def statement(given: Givens) -> list[Block]:
    rows = [[name, printed(w)] for name, w in zip(given.networks, given.weights, strict=True)]
    header, update, term, factor = ["network", "w"], "w h_{t-1} + u x_t", "$w$", "w^k"
    if given.activation != "linear" and given.states:
        header += [f"h{time}" for time in range(1, given.spans[0] + 1)]
        rows = [[*row, *map(printed, h)] for row, h in zip(rows, given.states, strict=True)]
        update = f"{ACTIVATIONS[given.activation]}({update})"
        term = "$w s_t$, where $s_t$ is the activation's slope"
        factor = rf"\prod_t w s_t, \qquad s_t = {SLOPES[given.activation]}"
    count = f"Here {', then '.join(f'$k = {k}$' for k in given.spans)}. "
    return [
        say(
            "Each RNN in the table has one hidden unit and the recurrent weight $w$. After the "
            f"input $x_t$, its state is $h_t = {update}$. On its way back from $h_t$ to "
            f"$h_{{t-1}}$, a gradient is multiplied by the term {term}."
        ),
        Table(header, rows),
        Formula(rf"F_k = \frac{{\partial h_k}}{{\partial h_0}} = {factor}"),
        say(
            f"The factor $F_k$ for $k$ steps has exactly $k$ terms. {count}Work out each "
            f"{'product' if given.states else 'power'} in one go, and round it only at the end. "
            "Then say what becomes of a gradient that meets the same factor again and again."
        ),
    ]


def work(given: Givens, ask: Ask) -> None:
    w = symbol("w", [[weight] for weight in given.weights])
    factors = _with_slopes(given, w, ask) if given.states else _linear(given, w, ask)
    for network, weight, row in zip(given.networks, given.weights, factors.value, strict=True):
        _fate(given, network, weight, row[-1], ask)


def _factors_step(given: Givens, weight: float, slack: float, formula: str) -> Step:
    shape = Grid(tuple(f"k = {span}" for span in given.spans), given.networks)
    hints = "The chain rule gives one term for each step back, and multiplies them all.", formula
    prompt = "The factor $F_k$ of each network."
    return Step("factors", prompt, shape, weight=weight, slack=slack, role="final", hints=hints)


def _rounded_as_it_goes(terms: list[float], decimals: int) -> float:
    """The product, rounded after each factor.

    The question advises against this, but every sheet allows going on from rounded values.
    """
    so_far, *rest = terms
    for term in rest:
        so_far *= term
        so_far = rounded(so_far, decimals) if abs(so_far) < 1e12 else so_far
    return so_far


def _linear(given: Givens, w: Expression, ask: Ask) -> Expression:
    k = symbol("k", given.spans)
    factors = w**k
    stepwise = [
        [_rounded_as_it_goes([weight] * span, given.decimals) for span in given.spans]
        for weight in given.weights
    ]
    return ask(
        _factors_step(given, 1.5 * len(w), 1, "$F_k = w^k$, with the sign of $w$ inside."),
        factors,
        lambda: {
            MULTIPLIES_BY_K: w * k,
            ONE_TOO_FEW: w ** (k - 1),
            ONE_TOO_MANY: factors * w,
            ONE_STEP: w * np.ones(len(k)),
            DROPS_SIGN: abs(factors),
        },
        also=[np.array(stepwise)],
    )


def _with_slopes(given: Givens, w: Expression, ask: Ask) -> Expression:
    h, activation, share = symbol("h_t", given.states), given.activation, len(w) / 2
    shape = Grid(tuple(f"t = {time}" for time in range(1, given.spans[0] + 1)), given.networks)
    squash, other = (tanh, "sigmoid") if activation == "tanh" else (sigmoid, "tanh")

    hints = ("The slope follows from the state itself.",)
    slopes = ask(
        Step(
            "slopes",
            "The slope at each state",
            shape,
            weight=share,
            slack=1,
            hints=hints,
            symbol="s_t",
        ),
        slope_at(h, activation).named(SLOPES[activation]),
        lambda: {
            ACTIVATES_AGAIN: slope_at(squash(h).value, activation),
            OTHER_SLOPE: slope_at(h.value, other),
            QUARTER: np.full_like(h.value, 0.25),
        },
    )
    hints = ("A step back passes through the activation and the weight.",)
    terms = ask(
        Step("terms", "Each step's term", shape, weight=share, slack=1, hints=hints),
        w * slopes,
        lambda: {NO_SLOPE: w.value * np.ones_like(slopes.value)},
    )
    factors, each = product(terms)[:, None], terms.value
    formula = "$F_k$ is the product of all $k$ terms, with their signs."
    return ask(
        _factors_step(given, 2 * share, 2, formula),
        factors,
        lambda: {
            ADDS: each.sum(axis=1),
            AVERAGES: each.mean(axis=1),
            ONE_TOO_FEW: each[:, 1:].prod(axis=1),
            ONE_STEP: each[:, -1],
            WEIGHT_ONCE: w.value[:, 0] * slopes.value.prod(axis=1),
            DROPS_SIGN: abs(factors),
        },
        also=[[_rounded_as_it_goes(row, given.decimals) for row in each.tolist()]],
    )


def _fate(given: Givens, network: str, weight: float, factor: float, ask: Ask) -> None:
    size = round(abs(factor), 9)
    fate, side = ("vanishes", "below") if size < 1 else ("explodes", "above")
    fate, side = ("neither", "exactly") if size == 1 else (fate, side)
    mistakes = {}
    if fate == "explodes" and weight < 0:
        mistakes[NEGATIVE_VANISHES] = "vanishes"
    if fate == "vanishes" and abs(weight) > 1 and given.states:
        mistakes[BY_WEIGHT_ALONE] = "explodes"
    hints = (
        "Think of the gradient's size after many such multiplications, whatever its sign.",
        "Drop the sign of $F_k$, and compare what is left with 1.",
    )
    relation = "=" if rounded(factor, given.decimals) == round(factor, 9) else r"\approx"
    worked = f"F_{{{given.spans[-1]}}} {relation} {printed(factor, given.decimals)}"
    prompt = f"What the gradient does in network {network}."
    ask(
        Step(f"verdict{network}", prompt, FATES, weight=0.5, role="final", hints=hints),
        fate,
        mistakes,
        working=lambda: [say(f"${worked}$, whose size is {side} 1.")],
    )


# How many networks there are, and the choices for each k.
LINEAR_SIZES: dict[Difficulty, tuple[int, list[tuple[int, ...]]]] = {
    "easy": (3, [(3, 5)]),
    "medium": (3, [(3, 4, 5), (7, 9)]),
    "hard": (4, [(3, 4, 5), (7, 8, 9), (11, 13, 15)]),
}
# How many networks and states there are.
SLOPED_SIZES = {"easy": (2, 3), "medium": (3, 3), "hard": (3, 5)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """The size of each factor is drawn first, so that it shows well at two decimals."""
    is_linear = options.activation == "linear"
    count = LINEAR_SIZES[difficulty][0] if is_linear else SLOPED_SIZES[difficulty][0]

    def both_and_more() -> list[bool]:
        return random.sample([True, False, *random.choices((True, False), k=count - 2)], count)

    most = 12 if is_linear else 5
    sizes = [random.uniform(*((1.6, most) if up else (0.1, 0.6))) for up in both_and_more()]
    signs = np.where(both_and_more(), 1, -1)
    if is_linear:
        steps = [random.choice(choices) for choices in LINEAR_SIZES[difficulty][1]]
        weights = (np.array(sizes) ** (1 / steps[-1])).round(2)
        if len(set(weights)) < count:
            return None
        return Givens.drawn(options, weights=(signs * weights).tolist(), steps=steps)
    length = SLOPED_SIZES[difficulty][1]
    tenths = [*range(-8, 0), *range(1, 9)] if options.activation == "tanh" else [*range(1, 10)]
    states = np.array([random.sample(tenths, length) for _ in sizes]) / 10
    weights = ((sizes / slope_at(states, options.activation).prod(axis=1)) ** (1 / length)).round(1)
    # A weight above 1 whose gradient still vanishes is the lesson here.
    if len(set(weights)) < count or not ((weights > 1) & (np.array(sizes) < 1)).any():
        return None
    return Givens.drawn(options, weights=(signs * weights).tolist(), states=states.tolist())


KIND = Kind(
    name="vanishing-gradient",
    title="Vanishing and exploding gradients",
    summary="A gradient's factor over k steps of an RNN, and whether it vanishes or explodes",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    telltale="factors",
    keywords=("backpropagation through time", "BPTT", "exploding gradient", "chain rule"),
    variations=(
        Variation("with tanh", activation="tanh"),
        Variation("with a sigmoid", activation="sigmoid"),
    ),
)
