"""One word's dot products and cosines with several others."""

from collections.abc import Mapping
from random import Random
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Row, Step, Task, Token, say
from exercises.engine.maths import Expression, cosine, dot, either, norm, symbol
from exercises.three_decimals import ThreeDecimals
from exercises.vectors.embeddings.options import Options
from exercises.vectors.ranking import are_apart, ask_ranking, best_first
from exercises.vectors.vocabulary import (
    THEMES,
    Vectors,
    drawn_vectors,
    require_directions,
    require_listed,
    table_of,
)

DOT_FOR_COSINE = Mistake(
    "dot-for-cosine",
    "You stopped at the dot product. Divide it by both norms.",
    main=True,
    title="Dot product in place of cosine",
)
TIMES_NORM = Mistake(
    "multiplies-by-norm",
    "You divided by one norm and multiplied by the other. Divide by their product.",
    main=True,
)
ADDS_NORMS = Mistake("adds-norms", "You added the two norms. Multiply them.", main=True)
ONE_NORM = Mistake(
    "one-norm",
    "You divided by one norm. Divide by the product of both.",
    title="Divides by one norm",
)
RANKS_BY_DOT = Mistake(
    "ranks-by-dot",
    "You went by the dot products, which favour long vectors. Use the cosines.",
    title="Ranks by dot product",
)

# The other words, and the entries of a vector.
SIZES = {"easy": (3, 2), "medium": (3, 4), "hard": (4, 5)}
# Drawn cosines lie further apart than this.
GAP = 0.03


class Givens(ThreeDecimals):
    task: Literal["cosine"] = "cosine"
    vectors: Vectors
    word: Token

    @model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        require_listed([self.word], self.vectors, "vectors")
        require_directions(self.vectors)
        return self


def statement(given: Givens) -> list[Block]:
    return [
        say("Compare the vector $t$ of “%s” with each other word's vector, $v$.", given.word),
        table_of(given.vectors),
    ]


DOTS = Step("dots", "The dot products", symbol="p")
TARGET_NORM = Step("norm", "The norm of $t$.", weight=0.5, main=("no-square-root",))
NORMS = Step("norms", "The norm of each $v$.")
COSINES = Step(
    "cosines",
    "The cosine of $t$ with each $v$.",
    weight=2,
    role="final",
    hints=("A cosine compares directions, so divide the dot product by both lengths.",),
)


def ask_cosines(
    ask: Ask, t: Expression, others: Mapping[str, Row]
) -> tuple[Expression, Expression]:
    """Asks for the steps up to the cosines, and returns the dot products and the cosines."""
    v = symbol("v", list(others.values()), list(others), ())
    dots = ask(DOTS, dot(t, v))
    length, lengths = ask(TARGET_NORM, norm(t)), ask(NORMS, norm(v))
    return dots, ask(
        COSINES,
        either(dots / (length * lengths), dots / length / lengths),
        {
            DOT_FOR_COSINE: dots,
            TIMES_NORM: dots / length * lengths,
            ADDS_NORMS: dots / (length + lengths),
            ONE_NORM: dots / lengths,
        },
    )


def work(given: Givens, ask: Ask) -> None:
    others = {word: vector for word, vector in given.vectors.items() if word != given.word}
    dots, cosines = ask_cosines(ask, symbol("t", given.vectors[given.word]), others)
    if len(others) > 1:
        prompt = "The words by their cosines, most similar first."
        ask_ranking(ask, prompt, list(others), cosines.value, {RANKS_BY_DOT: dots.value})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """The dot products give another order than the cosines."""
    count, size = SIZES[difficulty]
    word, *others = words = random.sample(random.choice(THEMES).words, count + 1)
    vectors = drawn_vectors(random, words, size, range(-2, 8))
    target, *rest = np.array(list(vectors.values()))
    dots, cosines = rest @ target, cosine(target, np.array(rest)).value
    orders_differ = best_first(others, dots) != best_first(others, cosines)
    if not (orders_differ and dots.all() and are_apart(cosines, GAP) and are_apart(dots, 0)):
        return None
    return Givens.drawn(options, vectors=vectors, word=word)


TASK = Task(Givens, statement, work, draw)
