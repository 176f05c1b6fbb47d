"""Mean reciprocal rank."""

from random import Random
from typing import Literal

import numpy as np

from exercises.authoring import Ask, Block, Difficulty, Grid, Mistake, Step, Task, say
from exercises.engine.maths import mean, stack, symbol, total
from exercises.vectors.retrieval.options import Options
from exercises.vectors.retrieval.results import SUM_FOR_MEAN, Results, results_blocks

EVERY_HIT = Mistake(
    "every-hit",
    "You added a term for every relevant document. Only the first counts.",
    main=True,
    title="Counts every relevant document",
)
LAST_HIT = Mistake(
    "last-hit",
    "You used the last relevant document. Use the first.",
    main=True,
    title="Uses the last relevant document",
)
DROPS_MISSES = Mistake(
    "drops-misses", "You left out a query that found nothing. It counts, as 0.", main=True
)
INVERTS_MEAN = Mistake(
    "inverts-mean-rank",
    "You took 1 over the mean rank. Take the mean of the reciprocals.",
    main=True,
)

QUERIES = {"easy": 4, "medium": 5, "hard": 7}
RETURNED = 10


class Givens(Results):
    task: Literal["mrr"] = "mrr"


def statement(given: Givens) -> list[Block]:
    return [
        *results_blocks(given),
        say("A query with no relevant result has a reciprocal rank of 0."),
    ]


MRR = Step(
    "mrr",
    "The mean reciprocal rank (MRR).",
    role="final",
    hints=("Each query counts equally, whether or not it found anything.",),
)


def work(given: Givens, ask: Ask) -> None:
    step = Step(
        "reciprocals",
        "Each query's reciprocal rank.",
        Grid(given.queries, baseline=0),
        weight=2,
        symbol=r"\mathrm{RR}",
        hints=("Only the first relevant document counts.", "Take 1 over its rank."),
    )
    reciprocals = ask(
        step,
        stack([1 / symbol("", ranks[0]) if ranks else 0 for ranks in given.hits]),
        {
            EVERY_HIT: np.array([sum(1 / at for at in ranks) for ranks in given.hits]),
            LAST_HIT: np.array([1 / ranks[-1] if ranks else 0 for ranks in given.hits]),
        },
    )
    wrong = {SUM_FOR_MEAN: total(reciprocals).value}
    if firsts := [ranks[0] for ranks in given.hits if ranks]:
        wrong[INVERTS_MEAN] = 1 / np.mean(firsts)
        wrong[DROPS_MISSES] = total(reciprocals).value / len(firsts)
    ask(MRR, mean(reciprocals), wrong)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    """One query finds nothing, and the others find two documents each."""
    firsts = random.sample(range(1, RETURNED - 1), QUERIES[difficulty] - 1)
    hits = [[], *([first, random.randint(first + 1, RETURNED)] for first in firsts)]
    return Givens.drawn(options, hits=random.sample(hits, len(hits)), returned=RETURNED)


TASK = Task(Givens, statement, work, draw)
