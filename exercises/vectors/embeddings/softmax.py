"""Skip-gram's full softmax over a tiny vocabulary."""

from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Matrix,
    Mistake,
    Row,
    Size,
    Step,
    Task,
    Token,
    printed,
    say,
)
from exercises.engine.maths import dot, exp, log, stage, symbol, total
from exercises.vectors.embeddings.options import Options, Powers
from exercises.vectors.vocabulary import (
    THEMES,
    Vectors,
    drawn_vectors,
    require_listed,
    table_of,
)

SKIPS_EXP = Mistake(
    "skips-exp", "You used the scores as they are. Softmax first raises e to each.", main=True
)
NOT_NORMALISED = Mistake(
    "stops-at-exp", "You stopped at the powers. Divide each by the sum of them all.", main=True
)
PROBABILITY_AS_LOSS = Mistake(
    "probability-as-loss", "You gave the probability. The loss is minus its log.", main=True
)
NO_MINUS = Mistake("no-minus-sign", "You gave the log. The loss is minus that.", main=True)

# The words of the vocabulary, and the entries of a vector.
SIZES = {"easy": (3, 2), "medium": (4, 3), "hard": (5, 4)}


class Givens(Powers):
    task: Literal["softmax"] = "softmax"
    centre: Annotated[Row, Size("d")]
    contexts: Annotated[Vectors, Size("words", "d")]
    seen: Token | None = None

    @model_validator(mode="after")
    def _knows_the_word(self) -> Self:
        require_listed([self.seen] if self.seen else [], self.contexts, "contexts")
        if self.seen and self.e:
            raise ValueError("give `e` or `seen`, not both: a loss needs the true e.")
        return self


def statement(given: Givens) -> list[Block]:
    rule = (
        "Skip-gram scores each word by its dot product with the centre word, and a softmax gives "
        "the probability that it is the context."
    )
    if given.e:
        rule += f" Take $e$ to be {printed(given.e)}."
    return [
        say("A centre word has the vector $v$. The table has each word's context vector, $u$."),
        Matrix(Formula("v"), [given.centre]),
        table_of(given.contexts),
        say(f"{rule} The context that is seen is “%s”.", given.seen) if given.seen else say(rule),
    ]


SCORES = Step("scores", "The scores", symbol="s")
POWERS = Step("powers", "Their powers", symbol="z", hints=("Raise $e$ to each score.",))
PROBABILITIES = Step(
    "probabilities",
    "The probabilities",
    role="final",
    symbol="p",
    hints=("Turn the powers into shares that sum to 1.",),
)
LOSS = Step(
    "loss",
    "The loss, with a natural logarithm, $L$.",
    role="final",
    symbol="L",
    hints=("Only the probability of the word that is seen counts.",),
    main=("log-base-10",),
)


def work(given: Givens, ask: Ask) -> None:
    u = symbol("u", list(given.contexts.values()), list(given.contexts), ())
    scores = ask(SCORES, dot(u, symbol("v", given.centre)))
    powers = ask(POWERS, given.e**scores if given.e else exp(scores), {SKIPS_EXP: scores})
    p = ask(PROBABILITIES, powers / stage(total(powers)), {NOT_NORMALISED: powers})
    if given.seen:
        seen = p[given.seen].named(r"p_{\mathrm{seen}}")
        ask(LOSS, -log(seen), {PROBABILITY_AS_LOSS: seen, NO_MINUS: log(seen)})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """Where there is no calculator, the scores are whole."""
    count, size = SIZES[difficulty]
    words = random.sample(random.choice(THEMES).contexts, count)
    entries = [-1, 0, 1, 2] if options.e else [each / 10 for each in range(-6, 10)]
    centre = random.choices([-1, 1, 2], k=size)
    contexts = drawn_vectors(random, words, size, entries)
    scores = {word: round(float(np.dot(u, centre)), 6) for word, u in contexts.items()}
    ordered = sorted(scores.values())
    if len(set(ordered)) < 3 or ordered[-1] < 0.5 or ordered[-1] > 4:
        return None
    likely = [word for word in words if ordered[-1] - scores[word] < 1.25]
    seen = None if options.e else random.choice(likely)
    return Givens.drawn(options, centre=centre, contexts=contexts, seen=seen)


TASK = Task(Givens, statement, work, draw)
