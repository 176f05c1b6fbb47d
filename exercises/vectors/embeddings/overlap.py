"""Jaccard and Dice: how far two sets of words overlap."""

from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Lines,
    Mistake,
    Step,
    Table,
    Task,
    Token,
    Words,
    say,
)
from exercises.engine.maths import symbol
from exercises.three_decimals import ThreeDecimals
from exercises.vectors.embeddings.options import Options
from exercises.vectors.vocabulary import ALL_DIFFER, THEMES, require_listed

COUNTS_REPEATS = Mistake(
    "counts-repeats", "You counted a repeated word again. A set holds each word once.", main=True
)
SUM_FOR_UNION = Mistake(
    "sum-for-union",
    "You divided by the sum of the sizes. The union holds each shared word only once.",
    main=True,
)
DICE_FOR_JACCARD = Mistake(
    "dice-for-jaccard", "You gave Dice. Jaccard divides the shared words by the union.", main=True
)
NO_DOUBLING = Mistake("no-doubling", "You left out Dice's factor of 2.", main=True)
OVER_UNION = Mistake(
    "dice-over-union", "You divided by the union. Dice divides by the sum of the sizes.", main=True
)

OTHERS = {"easy": 2, "medium": 3, "hard": 4}


class Givens(ThreeDecimals):
    task: Literal["overlap"] = "overlap"
    seen: Annotated[dict[Token, Words], Field(min_length=2, max_length=12), ALL_DIFFER]
    word: Token

    @model_validator(mode="after")
    def _can_be_compared(self) -> Self:
        require_listed([self.word], self.seen, "seen")
        return self


def statement(given: Givens) -> list[Block]:
    rows = [[word, ", ".join(seen)] for word, seen in given.seen.items()]
    return [
        Table(["", "seen with"], rows, wordy=True),
        say(
            "Treat each row as a set. Compare the set $A$ of “%s” with each other set, $B$.",
            given.word,
        ),
    ]


JACCARD = Step(
    "jaccard",
    "Each Jaccard coefficient, $J$.",
    weight=2,
    role="final",
    symbol="J",
    hints=("What share of the words in either set is in both?",),
)
DICE = Step(
    "dice",
    "Each Dice coefficient, $D$.",
    weight=2,
    role="final",
    symbol="D",
    hints=("Compare the shared words with the mean size of the two sets.",),
)


def work(given: Givens, ask: Ask) -> None:
    sets = {word: list(dict.fromkeys(seen)) for word, seen in given.seen.items()}
    others = [word for word in sets if word != given.word]
    both = {word: [each for each in sets[word] if each in sets[given.word]] for word in others}

    def listing(lists: dict[str, list[str]]) -> list[Block]:
        counted = [(name, len(words), ", ".join(words) or "none") for name, words in lists.items()]
        return [Lines([say("%s: %s (%s)", *each) for each in counted])]

    hints = ("A set holds each word once.", "Cross out the repeats, and count what is left.")
    sizes = ask(
        Step("sizes", "The size of each set.", Grid(tuple(sets), whole=True), hints=hints),
        np.array([len(words) for words in sets.values()]),
        {COUNTS_REPEATS: [len(seen) for seen in given.seen.values()]},
        working=lambda: listing(sets),
    )
    hints = ("Look for each word of $B$ in $A$.", r"Count $A \cap B$.")
    prompt = "The number of words, $s$, that each set shares with $A$."
    shared = ask(
        Step("shared", prompt, Grid(tuple(others), whole=True), hints=hints),
        np.array([len(words) for words in both.values()]),
        working=lambda: listing(both),
    )
    s, at = symbol("s", shared, others), list(sets).index(given.word)
    summed = symbol("|A|", sizes[at]) + symbol("|B|", np.delete(sizes, at), others)
    union = summed - s
    ask(JACCARD, s / union, {SUM_FOR_UNION: s / summed, DICE_FOR_JACCARD: 2 * s / summed})
    ask(DICE, 2 * s / summed, {NO_DOUBLING: s / summed, OVER_UNION: 2 * s / union})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    theme = random.choice(THEMES)
    word, *others = words = random.sample(theme.words, OTHERS[difficulty] + 1)
    sets = {each: random.sample(theme.contexts, random.randint(3, 8)) for each in words}
    if any(set(sets[each]).isdisjoint(sets[word]) for each in others):
        return None
    repeated = {each: [*seen, random.choice(seen)] for each, seen in sets.items()}
    seen = {each: random.sample(row, len(row)) for each, row in repeated.items()}
    return Givens.drawn(options, seen=seen, word=word)


TASK = Task(Givens, statement, work, draw)
