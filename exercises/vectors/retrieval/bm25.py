"""BM25 scores, from a table of counts."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Mistake,
    Real,
    Row,
    Rows,
    Size,
    Step,
    Table,
    Task,
    printed,
    say,
)
from exercises.engine.maths import Expression, dot, log, symbol
from exercises.log_base import LOG_SIGNS, likeliest_wrong_base
from exercises.vectors.ranking import are_apart, ask_ranking
from exercises.vectors.retrieval.options import Options, Weighting
from exercises.vectors.vocabulary import THEMES, DistinctWords

NO_LOG = Mistake("no-log", "You stopped at the ratio. The idf is its logarithm.", main=True)
OTHER_IDF = Mistake("other-idf", "You used another form of idf. Use the one in the question.")
IGNORES_LENGTH = Mistake(
    "ignores-length", "You treated every document as being of average length.", main=True
)
INVERTS_LENGTH = Mistake(
    "inverts-length",
    "You divided the average length by the document's. Divide the document's length by the "
    "average.",
    main=True,
)
OTHER_FACTOR = Mistake(
    "k1-plus-1",
    "Your weights are off by the factor k1 + 1. Check whether the question's formula has that "
    "factor.",
    main=True,
    title="Out by the factor k1 + 1",
)
NO_IDF = Mistake("no-idf", "You added the weights. Multiply each by its term's idf.", main=True)

# The documents, and the terms.
SIZES = {"easy": (2, 2), "medium": (3, 2), "hard": (3, 3)}
IDF_RATIOS = {
    "plain": "N / n",
    "okapi": "(N - n + 0.5) / (n + 0.5)",
    "lucene": "1 + (N - n + 0.5) / (n + 0.5)",
}


class Givens(Weighting):
    """Without `N`, `df` and `average_length`, the documents are the whole collection."""

    task: Literal["bm25"] = "bm25"
    terms: Annotated[DistinctWords, Size("terms", most=12)]
    counts: Annotated[Rows, Size("documents", "terms", most=12)]
    lengths: Annotated[Row, Size("documents")]
    df: Annotated[Row | None, Size("terms")] = None
    N: Annotated[int, Field(ge=1, le=10**12)] | None = None
    average_length: Annotated[Real, Field(ge=1)] | None = None

    @property
    def documents(self) -> tuple[str, ...]:
        return tuple(f"D{at}" for at in range(1, len(self.counts) + 1))

    @property
    def collection(self) -> tuple[int, Any, float]:
        """The collection's size, each term's document frequency, and the average length."""
        if self.N and self.df and self.average_length:
            return self.N, np.array(self.df), self.average_length
        average = round(float(np.mean(self.lengths)), 4)
        return len(self.counts), np.count_nonzero(self.counts, axis=0), average

    @model_validator(mode="after")
    def _is_a_collection(self) -> Self:
        if len({each is None for each in (self.N, self.df, self.average_length)}) > 1:
            raise ValueError("give all of `N`, `df` and `average_length`, or none of them.")
        if np.min(self.counts) < 0:
            raise ValueError("a count cannot be negative.")
        if (np.maximum(np.sum(self.counts, axis=1), 1) > self.lengths).any():
            raise ValueError("a length must be at least 1, and at least the sum of its counts.")
        N, df, _ = self.collection
        least = int(self.idf == "plain")
        if df.min() < least or df.max() > N:
            raise ValueError(f"each term must be in from {least} to {N} of the documents.")
        return self


def statement(given: Givens) -> list[Block]:
    N, df, average = given.collection
    rows = zip(given.documents, given.counts, given.lengths, strict=True)
    counts = [[name, *map(printed, row), printed(length)] for name, row, length in rows]
    top = "f (k_1 + 1)" if given.k1_plus_1 else "f"
    return [
        say(
            f"A collection has $N = {N}$ documents, whose average length is "
            f"$A = {printed(average)}$. For the query “%s”, the table gives each term's count $f$ "
            "in a document, the document's length $L$, and the number $n$ of documents that hold "
            "the term.",
            " ".join(given.terms),
        ),
        Table(["", *given.terms, "length"], [*counts, ["n", *map(printed, df), ""]]),
        say(
            rf"A document's BM25 score adds up $\mathrm{{idf}} \times w$ over the terms, where "
            rf"$\mathrm{{idf}} = {LOG_SIGNS[given.log_base]}({IDF_RATIOS[given.idf]})$, "
            f"$w = {top} / (f + K)$ and $K = k_1 (1 - b + b L / A)$. "
            f"Use $k_1 = {printed(given.k1)}$ and $b = {printed(given.b)}$."
        ),
    ]


DAMPING = Step(
    "K", "Each document's $K$.", symbol="K", hints=("A longer document needs more matches.",)
)
SCORES = Step(
    "scores",
    "Each document's score.",
    weight=1.5,
    role="final",
    hints=("Multiply each weight by its term's idf, and add up.",),
)


def _ask_idf(given: Givens, ask: Ask) -> Expression:
    size, df, _ = given.collection
    N, n = symbol("N", size), symbol("n", df, given.terms)
    odds = (N - n + 0.5) / (n + 0.5)
    ratios = {"plain": N / n, "okapi": odds, "lucene": 1 + odds}
    ratio, other = ratios[given.idf], ratios["okapi" if given.idf == "plain" else "plain"]
    step = Step(
        "idf",
        "Each term's idf.",
        symbol=r"\mathrm{idf}",
        hints=("The fewer documents hold a term, the more it counts.",),
        main=(likeliest_wrong_base(given.log_base),),
    )
    wrong = {NO_LOG: ratio, OTHER_IDF: log(other, given.log_base)}
    return ask(step, log(ratio, given.log_base), wrong)


def work(given: Givens, ask: Ask) -> None:
    idf = _ask_idf(given, ask)
    k1, b, A = symbol("k_1", given.k1), symbol("b", given.b), symbol("A", given.collection[2])
    L, f = symbol("L", given.lengths, given.documents), symbol("f", given.counts)
    wrong = {IGNORES_LENGTH: np.full(len(L), given.k1), INVERTS_LENGTH: k1 * (1 - b + b * A / L)}
    K = ask(DAMPING, k1 * (1 - b + b * L / A), wrong if given.b else {})
    bare, scaled = f / (f + K[:, None]), f * (k1 + 1) / (f + K[:, None])
    right, other = (scaled, bare) if given.k1_plus_1 else (bare, scaled)
    step = Step(
        "weights",
        "The weight $w$ of each term in each document.",
        Grid(given.terms, given.documents, baseline=0),
        weight=1.5,
        symbol="w",
        hints=("Each further match adds less than the one before.",),
    )
    w = ask(step, right.labelled(given.documents, given.terms), {OTHER_FACTOR: other})
    scores = ask(SCORES, dot(w, idf), {NO_IDF: w.value.sum(axis=1)})
    if len(scores) > 1:
        ask_ranking(ask, "The documents, best first.", given.documents, scores.value)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """Every term is in fewer than half of the documents, and one document lacks one term."""
    (height, width), theme = SIZES[difficulty], random.choice(THEMES)
    counts = [random.choices(range(1, 8), k=width) for _ in range(height)]
    counts[random.randrange(height)][random.randrange(width)] = 0
    N, average = random.choice([50, 80, 100, 200, 500]), random.choice([40, 50, 80, 100])
    given = Givens.drawn(
        options,
        terms=[*random.sample(theme.contexts, width - 1), random.choice(theme.words)],
        counts=counts,
        lengths=[average * n // 10 for n in random.sample([6, 7, 8, 12, 14, 15, 18, 20], height)],
        df=random.sample(range(height, min(N // 3, 40)), width),
        N=N,
        average_length=average,
    )
    solver = Ask()
    work(given, solver)
    return given if are_apart(solver.asked["scores"].value, 0.05) else None


TASK = Task(Givens, statement, work, draw)
