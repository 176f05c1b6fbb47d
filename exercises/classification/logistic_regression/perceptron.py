"""One pass of the binary perceptron."""

from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal

import numpy as np

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Mistake,
    Number,
    Real,
    Row,
    Step,
    Table,
    Task,
    printed,
    say,
)
from exercises.classification.logistic_regression.descent import KEEPS_BIAS, NO_BIAS
from exercises.classification.logistic_regression.examples import (
    EACH_EXAMPLE,
    EACH_FEATURE,
    Examples,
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
from exercises.classification.logistic_regression.options import Options, Rate, ZeroScore
from exercises.engine.maths import Expression, dot, symbol

MINOR_NO_BIAS = replace(NO_BIAS, main=False)
STALE_WEIGHTS = Mistake(
    "stale-weights",
    "You scored with the starting weights. Use the weights as the last example left them.",
    main=True,
)
UPDATES_WHEN_RIGHT = Mistake(
    "updates-when-right",
    "You updated after a right prediction. The perceptron learns only from its errors.",
    main=True,
)
OTHER_ZERO_RULE = Mistake(
    "other-zero-rule",
    "You used another rule for a score of 0. The question says what the perceptron does then.",
    main=True,
    title="Another rule for a score of 0",
)
WRONG_DIRECTION = Mistake(
    "wrong-direction",
    "You moved the weights away from the label. Add a positive example; subtract a negative one.",
    main=True,
    title="Updates in the wrong direction",
)

ZERO_RULES = {
    "negative": "It predicts +1 if the score is above 0, and −1 otherwise.",
    "positive": "It predicts +1 if the score is 0 or above, and −1 otherwise.",
    "update": "It predicts the sign of the score, and a score of 0 is always an error.",
}
STARTING_WEIGHTS = [*range(-6, 0), *range(1, 7)]
# A drawn score is 0 or else this far from it, so that a small slip changes no prediction.
CLEAR_SCORE = 4


class Perceptron(Examples):
    task: Literal["perceptron"] = "perceptron"
    y: Annotated[BinaryLabels, EACH_EXAMPLE]
    w: Annotated[Row | None, EACH_FEATURE] = None
    b: Real | None = None
    rate: Rate = 1
    zero_score: ZeroScore = "negative"

    @property
    def parameters(self) -> tuple[float, ...]:
        weights = self.w or (0,) * len(self.feature_names)
        return weights if self.b is None else (*weights, self.b)


def is_error(score: float, sign: int, zero_score: ZeroScore) -> bool:
    if round(score, 9) == 0:
        return zero_score != ("positive" if sign == 1 else "negative")
    return sign * score < 0


def statement(given: Perceptron) -> list[Block]:
    has_bias = given.b is not None
    for_bias = r" for the weights, and $\eta$ for the bias" * has_bias
    return [
        say(
            rf"A perceptron has the score $z = w \cdot x{' + b' * has_bias}$. "
            f"{ZERO_RULES[given.zero_score]} It starts with these parameters:"
        ),
        Table(["", *given.parameter_names(given.b)], [["weight", *map(printed, given.parameters)]]),
        say(
            "Train it for one pass over these examples, in order, with learning rate "
            rf"$\eta = {printed(given.rate)}$.{' The bias is learnt too.' * has_bias}"
        ),
        *examples_blocks(given, printed_labels(given.y, signed=True)),
        # Some books update by η (y − ŷ) x, which is twice as much with the labels −1 and +1.
        say(rf"An update adds or subtracts $\eta x${for_bias}."),
    ]


def work(given: Perceptron, ask: Ask) -> None:
    examples = with_ones(ask_vectors(given, ask), given.b)
    weights = symbol("w", given.parameters, given.parameter_names(given.b))
    for at, name in enumerate(given.example_names):
        in_turn = ask.section(str(at + 1), f"Example {name}.")
        score = ask_score(given, in_turn, weights, examples[at])
        weights = ask_update(given, in_turn, weights, examples[at], score, at)


def ask_score(given: Perceptron, ask: Ask, weights: Expression, x: Expression) -> float:
    score = dot(weights, x)
    mistakes = {STALE_WEIGHTS: x.value @ given.parameters}
    if given.b is not None:
        mistakes[MINOR_NO_BIAS] = score.value - weights.value[-1]
    hints = ("Use the latest weights.", rf"$z = w \cdot x{' + b' * (given.b is not None)}$.")
    step = Step("score", "Its score.", Number(), weight=0.5, hints=hints, symbol="z", exact=True)
    return float(ask(step, score, visible_mistakes(mistakes, score)))


def ask_update(
    given: Perceptron, ask: Ask, old: Expression, x: Expression, score: float, at: int
) -> Expression:
    sign = 1 if given.y[at] == 1 else -1
    change = x if given.rate == 1 else symbol(r"\eta", given.rate) * x
    moved = old + change if sign == 1 else old - change
    errs = is_error(score, sign, given.zero_score)
    mistakes: dict[Mistake, Any] = {}
    if round(score, 9) == 0:
        mistakes[OTHER_ZERO_RULE] = (old if errs else moved).value
    elif not errs:
        mistakes[UPDATES_WHEN_RIGHT] = moved.value
    if errs:
        mistakes[WRONG_DIRECTION] = old.value - sign * change.value
        if given.b is not None:
            mistakes[KEEPS_BIAS] = np.append(moved.value[:-1], old.value[-1])
    step = Step(
        "weights",
        "The parameters after it.",
        Grid(given.parameter_names(given.b)),
        role="final" if at == len(given.y) - 1 else "working",
        hints=(
            "Compare the prediction with the label. If they agree, nothing changes.",
            r"After an error, add $\eta y x$ to the weights, and $\eta y$ to any bias.",
        ),
        symbol="w",
        exact=True,
    )
    verdict = "That is an error, so the parameters move." if errs else "That is right: no update."
    new = moved if errs else old
    return ask(step, new, visible_mistakes(mistakes, new), remark=lambda: [say(verdict)])


def visible_mistakes(mistakes: dict[Mistake, Any], right: Expression) -> dict[Mistake, Any]:
    """Those that change the answer. Before the first update, for example, stale weights do not."""
    return {m: wrong for m, wrong in mistakes.items() if np.abs(wrong - right.value).max() > 1e-9}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Perceptron | None:
    count, width = {"easy": (3, 2), "medium": (4, 3), "hard": (5, 4)}[difficulty]
    y = random.sample([-1, 1, *random.choices((-1, 1), k=count - 2)], count)
    examples = draw_examples(random, options, review_classes(y), width)
    vectors = Perceptron.drawn(options, **examples, y=y, rate=1).vectors.tolist()
    rows = [row + [1] * options.bias for row in vectors]
    if len(set(map(tuple, rows))) < count:
        return None
    for _ in range(100):
        # The weights are whole multiples of the rate, so that a score can be exactly 0.
        start = random.choices(STARTING_WEIGHTS, k=len(rows[0]))
        if meets_every_case(start, rows, y, options.zero_score):
            w = [round(each * options.own_rate, 9) for each in start]
            b = w.pop() if options.bias else None
            return Perceptron.drawn(options, **examples, y=y, w=w, b=b, rate=options.own_rate)
    return None


def meets_every_case(
    weights: list[int], rows: list[list[int]], signs: list[int], zero_score: ZeroScore
) -> bool:
    """The pass has one score of 0, a right prediction, and an error before the last example."""
    margins = []
    for row, sign in zip(rows, signs, strict=True):
        score = sum(w * x for w, x in zip(weights, row, strict=True))
        if 0 < abs(score) < CLEAR_SCORE:
            return False
        margins.append(sign * score)
        if is_error(score, sign, zero_score):
            weights = [w + sign * x for w, x in zip(weights, row, strict=True)]
    return margins.count(0) == 1 and max(margins) > 0 > min(margins[:-1])


PERCEPTRON = Task(Perceptron, statement, work, draw)
