"""Positive pointwise mutual information, from a table of counts."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Mistake,
    Rows,
    Size,
    Step,
    Task,
    printed,
    say,
)
from exercises.engine.maths import Expression, either, log, maximum, symbol, total
from exercises.log_base import LOG_SIGNS, likeliest_wrong_base
from exercises.vectors.embeddings.options import Options, Weighting
from exercises.vectors.vocabulary import THEMES, DistinctWords, table_of

NO_ADD_K = Mistake(
    "no-add-k", "You totalled the raw counts. Add k to each first.", main=True, title="No smoothing"
)
NO_POWER = Mistake(
    "no-power", "You used the totals as they are. Raise each to the power.", main=True
)
NO_GRAND_TOTAL = Mistake(
    "no-grand-total",
    "You used counts where the formula has probabilities. Divide each count by the grand total "
    "first.",
    main=True,
)
CONDITIONAL = Mistake(
    "conditional",
    "You gave the probability of the context given the word. Divide that by the context's own "
    "probability.",
    main=True,
    title="Stops at the conditional probability",
)
KEEPS_NEGATIVE = Mistake(
    "keeps-negative", "You kept the negative values. PPMI replaces them with 0.", main=True
)
NO_LOG = Mistake("no-log", "You stopped at the ratios. Take their logarithms.")

SIZES = {"easy": (2, 3), "medium": (3, 3), "hard": (3, 4)}


class Givens(Weighting):
    task: Literal["ppmi"] = "ppmi"
    words: Annotated[DistinctWords, Size("words", most=12)]
    contexts: Annotated[DistinctWords, Size("contexts", most=12)]
    counts: Annotated[Rows, Size("words", "contexts")]

    @model_validator(mode="after")
    def _has_counts(self) -> Self:
        if np.min(self.counts) < 0:
            raise ValueError("a count cannot be negative.")
        counts = np.add(self.counts, self.add_k)
        if not (counts.sum(axis=0).all() and counts.sum(axis=1).all()):
            raise ValueError("each word and each context needs a count above 0, or set `add_k`.")
        return self


def statement(given: Givens) -> list[Block]:
    rules = [
        "The positive pointwise mutual information (PPMI) of a word and a context is "
        rf"$\max(0, {LOG_SIGNS[given.log_base]} R)$, where $R = P(w, c) / (P(w) P(c))$.",
        "Estimate the probabilities from this table alone.",
    ]
    if given.add_k:
        rules.append(f"First add $k = {printed(given.add_k)}$ to every count.")
    if given.context_power != 1:
        power = printed(given.context_power)
        rules.append(f"For $P(c)$ alone, raise the contexts' totals to the power {power}.")
    return [
        say("The table counts how often each word $w$, in a row, is seen with each context $c$."),
        table_of(dict(zip(given.words, given.counts, strict=True)), given.contexts),
        say(" ".join(rules)),
    ]


WORD_TOTALS = Step(
    "word_totals", "Each word's total, $n_w$.", weight=0.5, symbol="n_w", hints=("Add up its row.",)
)
CONTEXT_TOTALS = Step(
    "context_totals",
    "Each context's total, $n_c$.",
    weight=0.5,
    symbol="n_c",
    hints=("Add up its column.",),
)
TOTAL = Step("total", "The grand total", weight=0.5, symbol="N", hints=("Count each cell once.",))
SHARES = Step(
    "context_probabilities",
    "Each context's probability",
    symbol="P(c)",
    figures=3,
    hints=("Raise each total to the power, and then turn the results into shares.",),
)
RATIOS = Step(
    "ratios",
    "The ratio $R$ for each word and context.",
    weight=2,
    symbol="R",
    hints=("How much more often is the pair seen than it would be by chance?",),
)


def _ask_ratios(given: Givens, ask: Ask) -> Expression:
    raw = symbol("n_{wc}", given.counts, given.words, given.contexts)
    counts = raw + symbol("k", given.add_k) if given.add_k else raw

    def ask_totals(step: Step, axis: int) -> Expression:
        return ask(step, total(counts, axis), {NO_ADD_K: total(raw, axis)} if given.add_k else {})

    rows, columns = ask_totals(WORD_TOTALS, 1), ask_totals(CONTEXT_TOTALS, 0)
    N, by_row = ask(TOTAL, total(rows)), rows[:, None]
    if given.context_power == 1:
        shares = columns / N
        direct = counts * N / (by_row * columns)
    else:
        raised = columns**given.context_power
        shares = ask(SHARES, raised / total(raised), {NO_POWER: columns / N})
        direct = counts / (by_row * shares)
    ratios = either(direct, counts / by_row / shares, (counts / N) / ((by_row / N) * shares))
    wrong: dict[Mistake, Any] = {
        NO_GRAND_TOTAL: direct.value / N.value,
        CONDITIONAL: counts.value / by_row.value,
    }
    return ask(RATIOS, ratios, wrong)


def work(given: Givens, ask: Ask) -> None:
    ratios = _ask_ratios(given, ask)
    pmi = log(ratios, given.log_base)
    step = Step(
        "ppmi",
        "The PPMI of each word and context",
        Grid(given.contexts, given.words, baseline=0),
        weight=2,
        role="final",
        hints=("Take the logarithm of each ratio above 1.",),
        main=(likeliest_wrong_base(given.log_base),),
    )
    ask(
        step,
        maximum(0, pmi),
        {KEEPS_NEGATIVE: np.where(ratios.value > 0, pmi.value, 0), NO_LOG: ratios},
        remark=lambda: [say("Wherever $R$ is at most 1, the PPMI is 0.")],
    )


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    """Each context has one word that is often seen with it."""
    (height, width), theme = SIZES[difficulty], random.choice(THEMES)
    counts = np.array([random.choices(range(1, 10), k=width) for _ in range(height)])
    for column, row in enumerate(random.sample(range(width), width)):
        counts[row % height, column] += random.randint(4, 16)
    chance = np.outer(counts.sum(axis=1), counts.sum(axis=0))
    if (20 * abs(counts * counts.sum() - chance) < chance).any():
        return None
    return Givens.drawn(
        options,
        words=random.sample(theme.words, height),
        contexts=random.sample(theme.contexts, width),
        counts=counts.tolist(),
    )


TASK = Task(Givens, statement, work, draw)
