"""What binary and softmax regression share: the penalty, and one step against the gradient."""

from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np

from exercises.authoring import Ask, Grid, Mistake, Step, Text, printed, say
from exercises.classification.logistic_regression.examples import Examples
from exercises.classification.logistic_regression.options import Penalty, Rate
from exercises.engine.maths import Expression, symbol, where
from exercises.log_base import LOGARITHMS, LogBase

NO_BIAS = Mistake("no-bias", "You left out the bias. Add it to the weighted sum.", main=True)
REVERSES_ERROR = Mistake(
    "reverses-error",
    "You took the label minus the probability. The loss's gradient has the probability minus "
    "the label.",
    main=True,
)
NO_PENALTY = Mistake(
    "no-penalty", "You left out the penalty. It adds λ times each weight to that weight's gradient."
)
ADDS_GRADIENT = Mistake(
    "adds-gradient", "You added the gradient. Subtract it, so that the loss falls.", main=True
)
NO_RATE = Mistake("no-rate", "You subtracted the whole gradient. Multiply it by the rate first.")
KEEPS_BIAS = Mistake("keeps-bias", "You left the bias as it was. Update it like any other weight.")

# A larger score gives a probability too near 0 or 1 for its logarithm to be taken by hand.
LARGEST_SCORE = 15


class Descent(Examples):
    rate: Rate = 0.5
    log_base: LogBase = "e"
    l2: Penalty = 0


def require_moderate(scores: Any) -> None:
    if (largest := np.abs(scores).max()) > LARGEST_SCORE:
        raise ValueError(
            f"the model is saturated: its scores reach {largest:g} in size or spread, and the "
            f"limit is {LARGEST_SCORE}. Use smaller weights or features."
        )


def descent_rule(given: Descent) -> Text:
    rule = rf"Take one step of gradient descent with learning rate $\eta = {printed(given.rate)}$."
    if given.log_base == "e":
        rule += " Use natural logarithms."
    else:
        rule += f" Give the loss with {LOGARITHMS[given.log_base]}, but take the gradient of the"
        rule += " loss with natural logarithms."
    if not given.l2:
        return say(f"{rule} There is no regularisation.")
    return say(
        rf"{rule} The gradient also includes that of the penalty $\frac{{\lambda}}{{2}} \sum w^2$,"
        rf" with $\lambda = {printed(given.l2)}$. No bias is penalised."
    )


def loss_step(idea: str, is_penalised: bool = False, is_last: bool = False) -> Step:
    prompt = f"The cross-entropy loss $L${', without the penalty' * is_penalised}."
    return Step("loss", prompt, role="final" if is_last else "working", hints=(idea,), symbol="L")


def ask_descent(
    given: Descent,
    ask: Ask,
    old: Expression,
    gradient: Expression,
    mistakes: Mapping[Mistake, Any],
) -> None:
    """`old` holds the weights and then any bias. `gradient` and `mistakes` have no penalty yet."""
    is_weight = np.arange(old.value.shape[-1]) < len(given.feature_names)
    if given.l2:
        penalty = given.l2 * old.value * is_weight
        mistakes = {each: wrong + penalty for each, wrong in mistakes.items()}
        mistakes[NO_PENALTY] = gradient.value
        gradient = where(is_weight, gradient + symbol(r"\lambda", given.l2) * old, gradient)
    idea = "Multiply the error, which is the probability minus the label, by each feature."
    idea += "" if is_weight.all() else " A bias has the feature 1."
    prompt = "The gradient $g$, for each parameter."
    step = Step("gradient", prompt, weight=1.5, hints=(idea,), symbol="g")
    gradient = ask(step, gradient.labelled(*old.labels), mistakes)

    change = symbol(r"\eta", given.rate) * gradient
    wrong = {ADDS_GRADIENT: old.value + change.value, NO_RATE: old.value - gradient.value}
    if not is_weight.all():
        wrong[KEEPS_BIAS] = old.value - change.value * is_weight
    *rows, columns = old.labels
    step = Step(
        "updated",
        "The parameters after the step.",
        Grid(columns, rows[0] if rows else (), baseline=tuple(old.value.ravel().tolist())),
        role="final",
        hints=("Move each parameter against its gradient.",),
        symbol=r"\theta'",
    )
    ask(step, old - change, wrong)


def draw_weights(random: Random, count: int) -> list[float]:
    """No weight is 0, since a weight of 0 would hide mistakes."""
    return [random.choice((-1, 1)) * random.randint(2, 12) / 10 for _ in range(count)]
