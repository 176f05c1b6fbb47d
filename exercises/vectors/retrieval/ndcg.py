"""Normalised discounted cumulative gain."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Grid, Mistake, Step, Table, Task, say
from exercises.engine.maths import Expression, log, symbol, total
from exercises.numbering import numbered
from exercises.vectors.retrieval.options import Gains, Options

OTHER_GAIN = Mistake("other-gain", "You used another gain. Use the one in the question.", main=True)
BY_RANK = Mistake(
    "divides-by-rank", "You divided by the rank itself. Divide by the logarithm.", main=True
)
OTHER_DISCOUNT = Mistake(
    "other-discount",
    "You mixed up the discounts log2(i) and log2(i + 1). Use the one in the question.",
)
UNSORTED = Mistake(
    "unsorted-ideal", "You kept the engine's order. The ideal list has the best first.", main=True
)
OTHER_IDEAL = Mistake(
    "other-ideal",
    "You made the ideal list from the wrong documents. The question says whether it includes those "
    "that were not returned.",
    main=True,
)
INVERTS = Mistake(
    "inverts-ratio",
    "You divided the ideal DCG by the DCG. Divide the DCG by the ideal DCG.",
    main=True,
)

RANKS = {"easy": 4, "medium": 5, "hard": 7}
GAINS = {"linear": "g", "exponential": "2^g - 1"}
DISCOUNTS = {"rank-plus-1": r"$\log_2(i + 1)$", "rank": r"$\log_2 i$, or by 1 at rank 1"}

Grades = Annotated[tuple[Annotated[int, Field(ge=0, le=10)], ...], Field(max_length=12)]


class Givens(Gains):
    """`missed` has the grades of judged documents that were not returned."""

    task: Literal["ndcg"] = "ndcg"
    grades: Annotated[Grades, Field(min_length=1)]
    missed: Grades = ()

    @property
    def ranks(self) -> tuple[str, ...]:
        return tuple(f"rank {at}" for at in range(1, len(self.grades) + 1))

    def best(self, with_missed: bool) -> list[int]:
        return sorted(self.grades + self.missed * with_missed, reverse=True)[: len(self.grades)]

    @model_validator(mode="after")
    def _has_an_ideal(self) -> Self:
        if not any(self.best(self.ideal == "judged")):
            raise ValueError("the ideal list needs a grade above 0, or the nDCG divides by zero.")
        return self


def statement(given: Givens) -> list[Block]:
    count, missed = len(given.grades), ", ".join(map(str, given.missed))
    opening = f"The grades of the judged documents that it did not return: {missed}. " * bool(
        missed
    )
    whose = "all the judged documents" if given.ideal == "judged" else "only those returned"
    return [
        say(f"A search engine returns {count} documents. A judge grades them; higher is better."),
        Table(["rank", *numbered(count)], [["grade", *map(str, given.grades)]]),
        say(
            f"{opening}A document of grade $g$ gains ${GAINS[given.gain]}$, which at rank $i$ is "
            f"divided by {DISCOUNTS[given.discount]}. The ideal list is as long, and is made "
            f"from {whose}."
        ),
    ]


TERM_HINT = "Find the gain, and divide it by the rank's discount."
DCG = Step("dcg", "Their sum, the DCG.", symbol=r"\mathrm{DCG}", hints=("Add up every rank.",))
IDEAL_DCG = Step(
    "ideal_dcg",
    "The DCG of the ideal list.",
    weight=1.5,
    symbol=r"\mathrm{IDCG}",
    hints=("Discount its gains in the same way, and add them up.",),
)
NDCG = Step(
    "ndcg", "The nDCG.", role="final", hints=("What share of the best possible DCG is reached?",)
)


def _discounted(given: Givens, grades: Any) -> tuple[Expression, dict[Mistake, Any]]:
    """Each rank's term, and what the mistakes make of it."""
    g, ranks = symbol("g", grades, given.ranks), np.arange(1, len(grades) + 1)
    gain, other_gain = (g, 2**g - 1) if given.gain == "linear" else (2**g - 1, g)
    shifted, floored = symbol("i + 1", ranks + 1), symbol(r"\max(i, 2)", np.maximum(ranks, 2))
    inside, other = (floored, shifted) if given.discount == "rank" else (shifted, floored)
    return gain / log(inside, 2), {
        OTHER_GAIN: other_gain.value / np.log2(inside.value),
        BY_RANK: gain.value / ranks,
        OTHER_DISCOUNT: gain.value / np.log2(other.value),
    }


def work(given: Givens, ask: Ask) -> None:
    step = Step(
        "terms",
        "The discounted gain $t$ at each rank.",
        Grid(given.ranks, baseline=0),
        weight=2,
        symbol="t",
        hints=(TERM_HINT,),
        main=("natural-log",),
    )
    dcg = ask(DCG, total(ask(step, *_discounted(given, given.grades))))
    step = Step(
        "ideal",
        "The grades of the ideal list.",
        Grid(given.ranks, whole=True),
        weight=0.5,
        hints=("Which documents may it hold?", "Sort their grades, highest first."),
    )
    with_missed = given.ideal == "judged"
    wrong = {UNSORTED: given.grades, OTHER_IDEAL: given.best(not with_missed)}
    terms, wrong_terms = _discounted(given, ask(step, given.best(with_missed), wrong))
    ideal = ask(IDEAL_DCG, total(terms), {m: each.sum() for m, each in wrong_terms.items()})
    ask(NDCG, dcg / ideal, {INVERTS: ideal / dcg})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    """One returned document has the grade 0, and a good document is not returned."""
    grades = [0, *random.choices(range(1, 6), k=RANKS[difficulty] - 1)]
    missed = [random.randint(2, 5), random.randint(0, 3)]
    return Givens.drawn(options, grades=random.sample(grades, len(grades)), missed=missed)


TASK = Task(Givens, statement, work, draw)
