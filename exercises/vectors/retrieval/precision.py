"""Precision at k, average precision, and its mean over the queries."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Size, Step, Task, say
from exercises.engine.maths import Expression, mean, stack, symbol, total
from exercises.vectors.retrieval.options import Averaging, Options
from exercises.vectors.retrieval.results import SUM_FOR_MEAN, Rank, Results, results_blocks

RECALL = Mistake(
    "recall-for-precision", "You divided by the relevant documents. Divide by k.", main=True
)
RECIPROCALS = Mistake(
    "one-over-rank",
    "You took 1 over each rank. Count all the relevant documents down to that rank.",
    main=True,
    title="Takes 1 over the rank",
)
OTHER_DIVISOR = Mistake(
    "other-divisor",
    "You divided by the wrong count. The question says whether it includes relevant documents that "
    "were not retrieved.",
    main=True,
)
EVERY_RANK = Mistake(
    "every-rank",
    "You averaged the precision at every rank. Use only the ranks of relevant documents.",
    main=True,
    title="Averages over every rank",
)

# The relevant documents that each query retrieves, and the length of a list.
SIZES = {"easy": ((2, 3), 8), "medium": ((3, 4, 3), 10), "hard": ((4, 5, 3, 4), 12)}


class Givens(Results, Averaging):
    task: Literal["precision"] = "precision"
    relevant: Annotated[tuple[Annotated[int, Field(ge=1, le=10**6)], ...], Size("queries")]
    k: Rank

    @model_validator(mode="after")
    def _counts_agree(self) -> Self:
        if self.k > self.returned:
            raise ValueError(f"k is {self.k}, but only {self.returned} documents are returned.")
        for query, hits, relevant in zip(self.queries, self.hits, self.relevant, strict=True):
            if len(hits) > relevant:
                raise ValueError(f"{query} has {len(hits)} hits, but `relevant` says {relevant}.")
        return self


def statement(given: Givens) -> list[Block]:
    counts = ", ".join(f"{n} for {q}" for q, n in zip(given.queries, given.relevant, strict=True))
    whose = "in the collection" if given.divisor == "relevant" else "that were retrieved"
    no_hits = "" if all(given.hits) else " A query that retrieves none has an AP of 0."
    return [
        *results_blocks(given),
        say(
            f"The relevant documents in the whole collection number {counts}. Average precision "
            f"(AP) divides by the number of relevant documents {whose}.{no_hits}"
        ),
    ]


MEAN = Step(
    "map",
    "The mean average precision (MAP).",
    role="final",
    hints=("Each query counts equally.",),
)


def _ask_precisions(ask: Ask, number: int, ranks: tuple[int, ...]) -> Expression:
    step = Step(
        f"precisions{number}",
        f"For Q{number}, the precision at the rank of each relevant document, from the top.",
        hints=(
            "Cut the list off at that document.",
            "Divide the relevant documents so far by the rank.",
        ),
    )
    found = symbol("", range(1, len(ranks) + 1), [f"hit {at + 1}" for at in range(len(ranks))])
    wrong = {RECIPROCALS: 1 / np.array(ranks)} if len(ranks) > 1 else {}
    return ask(step, found / symbol("", ranks), wrong)


def _at_every_rank(ranks: tuple[int, ...], returned: int) -> Any:
    cuts = np.arange(1, returned + 1)
    return (np.isin(cuts, ranks).cumsum() / cuts).mean()


def work(given: Givens, ask: Ask) -> None:
    in_top = symbol("", [sum(at <= given.k for at in ranks) for ranks in given.hits], given.queries)
    hints = (f"Look only at the first {given.k}.", f"Divide the relevant ones by {given.k}.")
    step = Step("at_k", f"Each query's precision at {given.k}.", role="final", hints=hints)
    ask(step, in_top / given.k, {RECALL: in_top.value / given.relevant})

    sums = [
        total(_ask_precisions(ask, number, ranks)) if ranks else 0
        for number, ranks in enumerate(given.hits, 1)
    ]
    divisors = {"relevant": given.relevant, "retrieved": [len(ranks) or 1 for ranks in given.hits]}
    right = symbol("", divisors[given.divisor])
    other = divisors["retrieved" if given.divisor == "relevant" else "relevant"]
    summed = stack(sums).labelled(given.queries)
    step = Step(
        "ap",
        "Each query's average precision.",
        weight=2,
        role="final" if len(sums) == 1 else "working",
        symbol=r"\mathrm{AP}",
        hints=("Add up the query's precisions.", "Divide their sum as the question says."),
    )
    every_rank = [_at_every_rank(ranks, given.returned) for ranks in given.hits]
    ap = ask(
        step,
        summed / right,
        {OTHER_DIVISOR: summed.value / other, EVERY_RANK: np.array(every_rank)},
    )
    if len(ap) > 1:
        ask(MEAN, mean(ap), {SUM_FOR_MEAN: total(ap)})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """Each query leaves a relevant document unretrieved."""
    counts, returned = SIZES[difficulty]
    hits = [sorted(random.sample(range(1, returned + 1), count)) for count in counts]
    k = random.randint(3, returned - 2)
    if any(ranks[0] > k or ranks[1] == 2 for ranks in hits):
        return None
    relevant = [count + random.randint(1, 3) for count in counts]
    return Givens.drawn(options, hits=hits, returned=returned, relevant=relevant, k=k)


TASK = Task(Givens, statement, work, draw)
