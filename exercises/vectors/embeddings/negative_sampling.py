"""One step of skip-gram with negative sampling."""

from random import Random
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Mistake,
    Real,
    Row,
    Rows,
    Size,
    Step,
    Task,
    printed,
    say,
)
from exercises.engine.maths import (
    Expression,
    dot,
    either,
    exp,
    log,
    sigmoid,
    symbol,
    total,
    where,
)
from exercises.numbering import numbered
from exercises.vectors.embeddings.options import Options, Update
from exercises.vectors.vocabulary import table_of

NEGATIVES_AS_POSITIVES = Mistake(
    "negative-sign",
    "You treated the negatives as true contexts. For a negative, take the log of 1 − p.",
    main=True,
    title="Treats negatives as true contexts",
)
NO_MINUS = Mistake("no-minus-sign", "You added up the logs. The loss is minus that.", main=True)
POSITIVE_ONLY = Mistake(
    "positive-only",
    "You used the true context alone. Each negative adds a term.",
    main=True,
    title="Leaves out the negatives",
)
ASCENDS = Mistake(
    "adds-gradient", "You added the gradient. Subtract it, to lower the loss.", main=True
)
NO_RATE = Mistake(
    "no-learning-rate", "You left out the learning rate. Multiply the gradient by it first."
)
NEW_CENTRE = Mistake(
    "uses-new-centre", "You used the updated centre vector. Every update uses the old values."
)
OLD_CENTRE = Mistake(
    "uses-old-centre", "You used the old centre vector. Here it is updated before the others."
)

# The negatives, and the entries of a vector.
SIZES = {"easy": (1, 2), "medium": (2, 2), "hard": (2, 3)}
UPDATES = {
    "all": "Update every vector, from the old values.",
    "centre": "Update only $v$.",
    "centre-first": "Update $v$ first, and then each $u$ from the new $v$ and the same errors.",
}


class Givens(Update):
    task: Literal["negative-sampling"] = "negative-sampling"
    centre: Annotated[Row, Size("d", most=12)]
    positive: Annotated[Row, Size("d")]
    negatives: Annotated[Rows | None, Size("negatives", "d", most=12)] = None
    rate: Annotated[Real, Field(gt=0)]

    @property
    def contexts(self) -> dict[str, Row]:
        negatives = {f"negative {at}": u for at, u in enumerate(self.negatives or (), 1)}
        return {"positive": self.positive} | negatives


def statement(given: Givens) -> list[Block]:
    return [
        say(
            "Skip-gram with negative sampling has a centre word's vector $v$, and a vector $u$ for "
            "each context. The true context is the positive, with the label $y = 1$. "
            "A sampled negative has $y = 0$."
        ),
        table_of({"centre": given.centre} | given.contexts),
        say(
            r"The model takes a context to be true with probability $p = \sigma(u \cdot v)$. "
            r"The loss adds up $-\ln p$ for the positive and $-\ln(1 - p)$ for each negative. "
            rf"Take one step of gradient descent at the rate $\eta = {printed(given.rate)}$. "
            + UPDATES[given.update]
        ),
    ]


SCORES = Step("scores", "The scores", weight=0.5, symbol="s")
PROBABILITIES = Step(
    "probabilities", "The probabilities", symbol="p", hints=("Apply the sigmoid to each score.",)
)
LOSS = Step(
    "loss",
    "The loss, $L$.",
    role="final",
    symbol="L",
    hints=(
        "Each context adds minus the log of the probability of its own label.",
        r"$L = -\ln p_{\mathrm{positive}} - \sum \ln(1 - p_{\mathrm{negative}})$.",
    ),
    main=("log-base-10",),
)
ERRORS = Step(
    "errors", "The errors", weight=0.5, symbol=r"\delta", hints=("Compare each with its label.",)
)
GRADIENT = Step(
    "gradient",
    "The gradient $g$ of the loss with respect to $v$.",
    symbol="g",
    hints=("Each context pulls or pushes $v$ along its own vector.", r"$g = \sum \delta u$."),
)


def _update(name: str, prompt: str, old: Expression, hint: str) -> Step:
    """The step for a vector's new value. An entry that stays as it was earns nothing."""
    rows = old.labels[0] if old.value.ndim == 2 else ()
    shape = Grid(numbered(old.value.shape[-1]), rows, baseline=tuple(old.value.ravel().tolist()))
    return Step(name, prompt, shape, role="final", symbol=f"{old.formula}'", hints=(hint,))


def work(given: Givens, ask: Ask) -> None:
    names = list(given.contexts)
    v, u = symbol("v", given.centre), symbol("u", list(given.contexts.values()), names, ())
    y, rate = symbol("y", np.eye(len(names))[0], names), symbol(r"\eta", given.rate)
    s = ask(SCORES, dot(u, v))
    p = ask(PROBABILITIES, either(1 / (1 + exp(-s)), sigmoid(s)).named(r"\sigma(s)"))
    loss = -total(log(where(y.value, p, 1 - p)))
    wrong = {NEGATIVES_AS_POSITIVES: -np.log(p.value).sum()} if given.negatives else {}
    ask(LOSS, loss, wrong | {NO_MINUS: -loss.value})
    errors = ask(ERRORS, p - y)
    wrong = {POSITIVE_ONLY: errors[0] * u[0]} if given.negatives else {}
    g = ask(GRADIENT, errors @ u, wrong)
    step = _update("centre", "The new centre vector", v, "Step against the gradient.")
    new_v = ask(step, v - rate * g, {ASCENDS: v + rate * g, NO_RATE: v - g})
    if given.update == "centre":
        return
    used, other, mistake = (
        (v, new_v, NEW_CENTRE) if given.update == "all" else (new_v, v, OLD_CENTRE)
    )
    moves = rate * errors[:, None]
    ask(
        _update("contexts", "The new context vectors", u, "Each moves along the centre vector."),
        u - moves * used,
        {
            ASCENDS: u + moves * used,
            NO_RATE: u - errors[:, None] * used,
            mistake: u - moves * other,
        },
    )


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    count, size = SIZES[difficulty]
    tenths = [each for each in range(-12, 13) if abs(each) > 1]
    centre, *contexts = np.array([random.sample(tenths, size) for _ in range(count + 2)])
    hundredths = (contexts @ centre).tolist()
    if len(set(hundredths)) <= count or not all(15 <= abs(each) <= 150 for each in hundredths):
        return None
    positive, *negatives = np.divide(contexts, 10).tolist()
    return Givens.drawn(
        options,
        centre=(centre / 10).tolist(),
        positive=positive,
        negatives=negatives,
        rate=random.choice([0.2, 0.4, 0.5]),
    )


TASK = Task(Givens, statement, work, draw)
