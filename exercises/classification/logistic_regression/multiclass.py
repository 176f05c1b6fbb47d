"""Softmax regression: the loss on one example, and one step of gradient descent."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Conventions,
    Difficulty,
    Mistake,
    Row,
    Rows,
    Size,
    Step,
    Table,
    Task,
    printed,
    say,
)
from exercises.classification.class_names import ClassName, require_distinct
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
    MOST_FEATURES,
    ask_vectors,
    draw_examples,
    examples_blocks,
    with_ones,
)
from exercises.classification.logistic_regression.options import Options
from exercises.classification.reviews import CLASSES
from exercises.engine.maths import Expression, log, softmax, stage, symbol
from exercises.errors import quoted, suggestion
from exercises.log_base import LOG_SIGNS, LOGARITHMS, LogBase

SUMS_ALL_CLASSES = Mistake(
    "sums-all-classes", "You added a loss for every class. Only the label's probability counts."
)
GOLD_ROW_ONLY = Mistake(
    "gold-row-only",
    "You gave a gradient to the label's row alone. Each other class has the error p − 0.",
    main=True,
    title="Updates only the label's row",
)

EACH_CLASS = Size("c", most=8)


class Classes(Conventions):
    task: Literal["softmax"] = "softmax"
    classes: Annotated[tuple[ClassName, ...] | None, EACH_CLASS] = None

    def class_names(self, count: int) -> tuple[str, ...]:
        return self.classes or tuple(f"c{at + 1}" for at in range(count))

    def require_class(self, label: str | None, count: int) -> None:
        require_distinct(names := self.class_names(count))
        if label is not None and label not in names:
            raise ValueError(
                f"'y' is {quoted(label)}, which is no class. {suggestion(label, names)}"
            )


class Softmax(Descent, Classes):
    y: ClassName
    W: Annotated[Rows, Field(min_length=2), Size("c", "d", most=MOST_FEATURES)]
    b: Annotated[Row | None, EACH_CLASS] = None

    @property
    def parameters(self) -> Any:
        return np.array(self.W) if self.b is None else np.column_stack([self.W, self.b])

    @property
    def scores(self) -> Any:
        return self.W @ self.vectors[0] + (self.b or 0)

    @model_validator(mode="after")
    def _has_one_example(self) -> Self:
        if len(self.vectors) > 1:
            raise ValueError(f"the task softmax takes one example, not {len(self.vectors)}.")
        self.require_class(self.y, len(self.W))
        require_moderate(np.ptp(self.scores))
        return self


class Scores(Classes):
    """Softmax from given scores. There are no weights, so the work ends at the loss."""

    z: Annotated[Row, Field(min_length=2), EACH_CLASS]
    y: ClassName | None = None
    log_base: LogBase = "e"

    @model_validator(mode="after")
    def _has_a_known_label(self) -> Self:
        self.require_class(self.y, len(self.z))
        require_moderate(np.ptp(self.z))
        return self


def statement(given: Softmax) -> list[Block]:
    classes = given.class_names(len(given.W))
    rows = [[name, *map(printed, row)] for name, row in zip(classes, given.parameters, strict=True)]
    return [
        say(
            f"A softmax regression model has the scores $z = W x{' + b' * bool(given.b)}$ and the "
            r"probabilities $p = \mathrm{softmax}(z)$. Each class has one row of parameters:"
        ),
        Table(["", *given.parameter_names(given.b)], rows),
        say("It is trained on this example:"),
        *examples_blocks(given, [given.y]),
        descent_rule(given),
    ]


def scores_statement(given: Scores) -> list[Block]:
    label = f"The label is %s. Use {LOGARITHMS[given.log_base]}."
    return [
        say("A softmax classifier gives an example these scores:"),
        Table(["", *given.class_names(len(given.z))], [["z", *map(printed, given.z)]]),
        *([say(label, given.y)] if given.y else []),
    ]


def work(given: Softmax, ask: Ask) -> None:
    classes, x = given.class_names(len(given.W)), ask_vectors(given, ask)
    z = symbol("W", given.W, classes, given.feature_names) @ x[0]
    idea = "Each class multiplies the features by its own row of weights, and adds up."
    z = ask(
        Step("scores", "The score $z$ of each class.", hints=(idea,), symbol="z"),
        z if given.b is None else z + symbol("b", given.b),
        {NO_BIAS: z} if given.b and any(given.b) else {},
    )
    p = ask_probabilities(ask, z)
    ask_loss(ask, p, given.y, given.log_base, is_penalised=bool(given.l2))

    is_label = np.array(classes) == given.y
    errors = stage(p - symbol("y", is_label))
    gradient = (errors[:, None] * with_ones(x, given.b)).named(r"(p_c - [c = y]) x")
    mistakes = {REVERSES_ERROR: -gradient.value, GOLD_ROW_ONLY: gradient.value * is_label[:, None]}
    old = symbol(r"\theta", given.parameters, classes, given.parameter_names(given.b))
    ask_descent(given, ask, old, gradient, mistakes)


def scores_work(given: Scores, ask: Ask) -> None:
    z = symbol("z", given.z, given.class_names(len(given.z)))
    p = ask_probabilities(ask, z, is_last=given.y is None)
    if given.y is not None:
        ask_loss(ask, p, given.y, given.log_base, is_last=True)


def ask_probabilities(ask: Ask, z: Expression, is_last: bool = False) -> Expression:
    step = Step(
        "probabilities",
        "The probability $p$ of each class.",
        role="final" if is_last else "working",
        symbol="p",
        main=("stops-at-exp",),
    )
    return ask(step, softmax(z))


def ask_loss(ask: Ask, p: Expression, label: str, base: str, **place: bool) -> None:
    loss = (-log(p[label], base)).named(f"-{LOG_SIGNS[base]} p_y")
    step = loss_step("Only the probability of the example's own label counts.", **place)
    ask(step, loss, {SUMS_ALL_CLASSES: -log(p, base).value.sum()})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Softmax | None:
    count, width = {"easy": (2, 2), "medium": (3, 2), "hard": (3, 4)}[difficulty]
    classes = CLASSES[:count]
    label = random.choice(classes)
    examples = draw_examples(random, options, [label], width)
    # Halved, so that the scores seldom lie far apart.
    W = [[round(each / 2 + 0.01, 1) for each in draw_weights(random, width)] for _ in classes]
    b = draw_weights(random, count) if options.bias else None
    given = Softmax.drawn(
        options, **examples, classes=classes, y=label, W=W, b=b, rate=options.own_rate
    )
    gaps = np.diff(np.sort(given.scores)).round(9)
    shows_mistakes = gaps.min() >= 0.2 and round(gaps.sum(), 9) <= 1.6
    return given if shows_mistakes and np.count_nonzero(given.vectors) >= 2 else None


SOFTMAX = Task(Softmax, statement, work, draw)
SCORES = Task(Scores, scores_statement, scores_work)
