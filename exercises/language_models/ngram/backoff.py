"""Stupid backoff. Normalised backoff is in discounting.py."""

from random import Random
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Step, Task, printed, say
from exercises.engine.maths import symbol
from exercises.language_models.ngram.corpus import (
    DIVIDES_BY_WORD,
    NO_END_MARKER,
    Queries,
    corpus_blocks,
    draw_queries,
    unigram_rule,
    wanted,
)
from exercises.language_models.ngram.options import Options, Share

NO_FACTOR = Mistake(
    "no-factor",
    "You backed off without the factor. Multiply by it each time that you back off.",
    main=True,
    title="No backoff factor",
)
FACTOR_ALWAYS = Mistake(
    "factor-always",
    "You used the factor once too often. An n-gram that occurs in full needs none.",
    main=True,
    title="Uses the backoff factor too often",
)
FACTOR_ONCE = Mistake(
    "factor-once",
    "You backed off twice, and used the factor once. Use it each time.",
    main=True,
    title="Uses the backoff factor only once",
)

ORDERS = Step(
    "orders",
    "The length $m$ of the n-gram that each score comes from: 1 for a unigram, and so on.",
    weight=2,
    symbol="m",
    hints=(
        "Use the longest n-gram that occurs in the corpus.",
        "While the count is 0, drop the earliest token of the history.",
    ),
)
FREQUENCIES = Step(
    "frequencies",
    "The relative frequency of each of those n-grams",
    weight=3,
    symbol="f",
    hints=("Use the shortened history in both the numerator and the denominator.",),
)
SCORES = Step(
    "scores",
    "The scores",
    weight=2,
    role="final",
    symbol="S",
    hints=("Multiply by the factor once for each token that you dropped.",),
)


class Backoff(Queries):
    task: Literal["backoff"] = "backoff"
    factor: Share = 0.4

    @model_validator(mode="after")
    def _words_occur(self) -> Self:
        self.require_seen(self.endings(1), "word")
        return self


def statement(given: Backoff) -> list[Block]:
    method = say(
        "Use stupid backoff. The score $S$ of an n-gram that occurs is its relative frequency. "
        rf"Otherwise it is $\alpha = {printed(given.factor)}$ times the score with the earliest "
        "token of the history dropped."
    )
    return [*corpus_blocks(given), unigram_rule(given), method, wanted(given, "S")]


def work(given: Backoff, ask: Ask) -> None:
    counts, grams = given.counts, given.grams
    longest = [counts.longest_seen(gram) for gram in grams]

    def found() -> list[Block]:
        rows = zip(given.labels, grams, longest, strict=True)
        wording = "%s: the longest ending that occurs is “%s”."
        return [Lines([say(wording, name, " ".join(gram[-m:])) for name, gram, m in rows])]

    orders = ask(ORDERS, symbol("m", longest, given.labels), working=found)

    # If the student wrote an impossible length, or one whose history never occurs, there is no
    # frequency to follow, so the right length is used.
    used = [
        gram[-int(m) :]
        if m in range(1, given.order + 1) and counts.after(gram[-int(m) : -1])
        else gram[-right:]
        for gram, m, right in zip(grams, orders.value, longest, strict=True)
    ]
    together = symbol("C(h, w)", counts.of(used), given.labels)
    histories = symbol("C(h)", counts.of_histories(used))
    is_unigram = [len(gram) == 1 for gram in used]
    below = {DIVIDES_BY_WORD: np.where(is_unigram, histories.value, counts.of_words(used))}
    if given.end_markers:
        less_ends = counts.of_histories_less_ends(used)
        below[NO_END_MARKER] = np.where(is_unigram, less_ends, histories.value)
    frequencies = ask(
        FREQUENCIES, together / histories, {each: together / wrong for each, wrong in below.items()}
    )

    factor = symbol(r"\alpha", given.factor)
    dropped = symbol("", [given.order - len(gram) for gram in used])
    mistakes = {NO_FACTOR: frequencies, FACTOR_ALWAYS: factor ** (dropped + 1) * frequencies}
    if given.order > 2:
        mistakes[FACTOR_ONCE] = factor ** np.minimum(dropped.value, 1) * frequencies
    scores = (factor**dropped * frequencies).named(rf"\alpha^{{{given.order} - m}} f")
    ask(SCORES, scores, mistakes)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Backoff | None:
    order = options.order or (2 if difficulty == "easy" else 3)
    size = {"easy": 4, "medium": 5, "hard": 6}[difficulty]
    seen = [*range(1, order + 1), *random.choices(range(1, order + 1), k=size - order)]
    return draw_queries(Backoff, random, difficulty, options, order, seen)


BACKOFF = Task(Backoff, statement, work, draw)
