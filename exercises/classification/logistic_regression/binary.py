"""Binary logistic regression: the loss on a small batch, and one step of gradient descent."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Mistake,
    Real,
    Row,
    Step,
    Table,
    Task,
    printed,
    say,
)
from exercises.classification.logistic_regression.descent import (
    NO_BIAS,
    REVERSES_ERROR,
    Descent,
    ask_descent,
    descent_rule,
    draw_weights,
    loss_step,
    require_moderate,
)
from exercises.classification.logistic_regression.examples import (
    EACH_EXAMPLE,
    EACH_FEATURE,
    ask_vectors,
    draw_examples,
    examples_blocks,
    with_ones,
)
from exercises.classification.logistic_regression.labels import (
    BinaryLabels,
    printed_labels,
    review_classes,
)
from exercises.classification.logistic_regression.options import Batch, Options
from exercises.engine.maths import Expression, log, sigmoid, stage, symbol, total, where
from exercises.log_base import LOG_SIGNS

FLIPS_SIGMOID = Mistake(
    "flips-sigmoid", "You lost the minus sign in the sigmoid. It is 1 / (1 + exp(−z)).", main=True
)
IGNORES_LABEL = Mistake(
    "ignores-label",
    "You took the logarithm of p for a negative example. Its own label has probability 1 − p.",
    main=True,
)
OTHER_BATCH = Mistake(
    "sum-or-mean",
    "You mixed up the sum and the mean of the batch. The question says which to use.",
    title="Mixes up sum and mean",
)


class Binary(Descent):
    task: Literal["binary"] = "binary"
    y: Annotated[BinaryLabels, EACH_EXAMPLE]
    w: Annotated[Row, EACH_FEATURE]
    b: Real | None = None
    signed: bool = False
    batch: Batch = "sum"

    @property
    def parameters(self) -> tuple[float, ...]:
        return self.w if self.b is None else (*self.w, self.b)

    @property
    def has_signed_labels(self) -> bool:
        return self.signed or -1 in self.y

    @property
    def scores(self) -> Any:
        return self.vectors @ self.w + (self.b or 0)

    @model_validator(mode="after")
    def _is_not_saturated(self) -> Self:
        require_moderate(self.scores)
        return self


def statement(given: Binary) -> list[Block]:
    signed = given.has_signed_labels
    score = r"w \cdot x" + " + b" * (given.b is not None)
    batch = f"The loss is the {given.batch} of the losses of these examples:"
    return [
        say(
            rf"A logistic regression model has the score $z = {score}$, and gives the label "
            rf"{'+' * signed}1 the probability $p = \sigma(z)$. Its parameters are:"
        ),
        Table(["", *given.parameter_names(given.b)], [["weight", *map(printed, given.parameters)]]),
        say(batch if len(given.y) > 1 else "It is trained on this example:"),
        *examples_blocks(given, printed_labels(given.y, signed)),
        descent_rule(given),
    ]


def work(given: Binary, ask: Ask) -> None:
    x = ask_vectors(given, ask)
    z = (x @ symbol("w", given.w)).named(r"w \cdot x")
    idea = "Multiply each feature by its weight, and add up."
    z = ask(
        Step("scores", "The score $z$ of each example.", hints=(idea,), symbol="z"),
        z if given.b is None else z + symbol("b", given.b),
        {NO_BIAS: z} if given.b else {},
    )
    hints = ("The sigmoid turns a score into a probability.", "$p = 1 / (1 + e^{-z})$.")
    step = Step("probabilities", "The probability $p$ of each example.", hints=hints, symbol="p")
    p = ask(step, sigmoid(z), {FLIPS_SIGMOID: sigmoid(-z)})

    is_positive, count = np.array(given.y) == 1, len(given.y)
    is_mean = given.batch == "mean" and count > 1
    to_other_batch = count if is_mean else 1 / count

    def over_batch(summed: Expression) -> Expression:
        return summed / count if is_mean else summed

    def loss_of(probabilities: Expression) -> Expression:
        losses = -log(probabilities, given.log_base)
        return over_batch(total(losses).named(rf"\sum -{LOG_SIGNS[given.log_base]} P(y \mid x)"))

    loss = loss_of(where(is_positive, p, 1 - p))
    mistakes = {} if is_positive.all() else {IGNORES_LABEL: loss_of(p).value}
    mistakes |= {OTHER_BATCH: loss.value * to_other_batch} if count > 1 else {}
    idea = "An example's own label has probability $p$ if it is positive, and $1 - p$ if not."
    ask(loss_step(idea, bool(given.l2)), loss, mistakes)

    target = "[y = +1]" if given.has_signed_labels else "y"
    errors = stage(p - symbol(target, is_positive))
    gradient = over_batch((errors @ with_ones(x, given.b)).named(rf"\sum (p - {target}) x"))
    mistakes = {REVERSES_ERROR: -gradient.value}
    mistakes |= {OTHER_BATCH: gradient.value * to_other_batch} if count > 1 else {}
    old = symbol(r"\theta", given.parameters, given.parameter_names(given.b))
    ask_descent(given, ask, old, gradient, mistakes)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Binary | None:
    count, width = {"easy": (1, 2), "medium": (2, 3), "hard": (3, 4)}[difficulty]
    y = random.sample([0, 1, *random.choices((0, 1), k=max(count - 2, 0))], count)
    examples = draw_examples(random, options, review_classes(y), width)
    *w, b = draw_weights(random, width + 1)
    given = Binary.drawn(
        options, **examples, y=y, w=w, b=b if options.bias else None, rate=options.own_rate
    )
    sizes = np.abs(given.scores).round(9)
    shows_mistakes = sizes.min() >= 0.3 and sizes.max() <= 2 and len(set(sizes)) == count
    return given if shows_mistakes and given.vectors.any(axis=0).all() else None


BINARY = Task(Binary, statement, work, draw)
