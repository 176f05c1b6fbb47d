"""Absolute discounting and Kneser-Ney, each interpolated or with normalised backoff."""

from random import Random
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Grid,
    InputError,
    Mistake,
    Step,
    Task,
    printed,
    say,
)
from exercises.engine.maths import Expression, maximum, stack, symbol, total, where
from exercises.language_models.ngram.corpus import (
    Queries,
    corpus_blocks,
    draw_queries,
    followers_lines,
    nonzero_counts,
    unigram_rule,
    wanted,
)
from exercises.language_models.ngram.counts import ORDER_NAMES, Counts
from exercises.language_models.ngram.options import Options, Share

RAW_COUNTS = Mistake(
    "raw-unigram",
    "You counted how often the word occurs. Kneser-Ney counts the different tokens before it.",
    main=True,
)
FOLLOWERS = Mistake(
    "continuation-after",
    "You counted the different tokens after the word. Count those that come before it.",
    main=True,
    title="Counts continuations on the wrong side",
)
ONE_DISCOUNT = Mistake(
    "one-discount",
    "You counted the discount d only once. It is taken once for each different token that follows "
    "the history.",
    main=True,
    title="Frees the discount only once",
)
NO_DISCOUNT = Mistake(
    "no-discount", "You left the count whole. Take d from it before you divide.", main=True
)
NO_WEIGHT = Mistake(
    "no-lambda", "You used the shorter model's probability whole. Multiply it by λ.", main=True
)
NEGATIVE = Mistake("negative-count", "You discounted a count of 0. It stays at 0.")
NOT_NORMALISED = Mistake(
    "backoff-not-normalised",
    "You did not divide by U. Only the unseen tokens share what the discount freed.",
    main=True,
)

BIGRAMS_ONLY = "`backs_off` is for bigram models. Set order = 2, or interpolate."


class Discounting(Queries):
    task: Literal["kneser-ney", "absolute-discounting"] = "kneser-ney"
    order: int = Field(2, ge=2, le=3)
    discount: Share = 0.75
    backs_off: bool = False

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        if self.backs_off and self.order > 2:
            raise ValueError(BIGRAMS_ONLY)
        self.require_seen((gram[:-1] for gram in self.grams), "history")
        self.require_seen(self.endings(1), "word")
        if self.backs_off and not all(self.counts_for(1).of(self.endings(1))):
            raise ValueError("a queried word follows no token. Give the sentences a start marker.")
        return self

    @property
    def is_kneser_ney(self) -> bool:
        return self.task == "kneser-ney"

    def counts_for(self, size: int) -> Counts:
        is_continued = self.is_kneser_ney and size < self.order
        return self.counts.continuations() if is_continued else self.counts


def statement(given: Discounting) -> list[Block]:
    name = "Kneser-Ney smoothing" if given.is_kneser_ney else "absolute discounting"
    form = "with backoff" if given.backs_off else "interpolated"
    blocks = [
        *corpus_blocks(given),
        say(
            f"Use {name}, {form}, with $d = {printed(given.discount)}$. $F(h)$ is the number of "
            r"different tokens that follow $h$, and $\lambda(h) = d \, F(h) / C(h)$."
        ),
    ]
    if given.backs_off:
        blocks.append(
            say(
                r"A bigram that occurs has $P_2 = (C(h, w) - d) / C(h)$. Any other has "
                r"$P_2 = \lambda(h) P_1(w) / U(h)$, where $U(h)$ is the sum of $P_1$ over the "
                "tokens that never follow $h$."
            )
        )
    else:
        blocks += [
            Formula(r"P_n = \frac{\max(C(h, w) - d, 0)}{C(h)} + \lambda(h) P_{n-1}"),
            say("$P_{n-1}$ drops the earliest token of the history."),
        ]
    return [*blocks, *_shorter_models(given), wanted(given)]


def _shorter_models(given: Discounting) -> list[Block]:
    if not given.is_kneser_ney:
        return [say("$P_1$ is the unigram estimate, with no discount."), unigram_rule(given)]
    rule = "$P_1$ is the continuation probability, with no discount."
    if given.starts or given.end_markers:
        rule += " Bigrams with a marker count too"
        rule += ", but not <s> <s>." if given.starts > 1 and not given.counts_start else "."
    if given.order > 2:
        rule += (
            " In $P_2$, $C(h, w)$ is a continuation count: the number of different tokens that "
            "come before that bigram. $C(h)$ and $F(h)$ are then taken from those counts."
        )
    return [say(rule)]


def _ask_unigrams(given: Discounting, ask: Ask) -> Expression:
    counts, words = given.counts_for(1), given.endings(1)
    names = [word for *_, word in given.queries]
    shares = symbol("C(w)", counts.of(words), names) / symbol("N", counts.of_histories(words))
    if not given.is_kneser_ney:
        idea = "Divide the word's count by the number of tokens."
        step = Step("unigrams", "The unigram estimates", weight=2, symbol="P_1", hints=(idea,))
        return ask(step, shares)
    hints = (
        "A word is a likely continuation if it follows many different tokens.",
        "Divide the number of different tokens before $w$ by the number of different bigrams.",
    )
    prompt = "The continuation probability $P_1$ of each predicted word."
    raw = given.counts
    followers = [len(raw.after(word)) for word in words]
    return ask(
        Step("unigrams", prompt, weight=2, symbol="P_1", hints=hints),
        shares,
        {
            RAW_COUNTS: np.divide(raw.of(words), raw.of_histories(words)),
            FOLLOWERS: np.divide(followers, counts.of_histories(words)),
        },
        remark=lambda: [say("The different tokens before each:"), *followers_lines(counts, words)],
    )


def _ask_counts(given: Discounting, ask: Ask, size: int) -> list[Expression]:
    counts, grams = given.counts_for(size), given.endings(size)
    columns = ("C(h, w)", "C(h)", "F(h)")
    table = [counts.of(grams), counts.of_histories(grams), counts.of_followers(grams)]
    sort = "counts" if counts is given.counts else "continuation counts"
    step = Step(
        f"counts{size}",
        f"The {sort} for the {ORDER_NAMES[size]} at the end of each n-gram."
        if size < given.order
        else f"The {ORDER_NAMES[size]} counts.",
        Grid(columns, given.labels, whole=True),
        weight=3,
        hints=(
            f"List the tokens that follow the history, with their {sort}.",
            "$C(h)$ is the sum of that list, and $F(h)$ is its length.",
        ),
    )
    written = ask(
        step,
        symbol("C", np.transpose(table), given.labels, columns),
        working=lambda: followers_lines(counts, grams),
    )
    together, histories, followers = (written[:, at].named(name) for at, name in enumerate(columns))
    return [together, nonzero_counts(histories, table[1]), followers]


def _ask_unseen(given: Discounting, ask: Ask) -> Expression:
    unigrams = given.counts_for(1).after(())
    seen = [[unigrams[word] for word in given.counts.after(gram[:-1])] for gram in given.grams]
    left = [1 - total(symbol("C", each) / sum(unigrams.values())) for each in seen]
    hints = (
        "It is quicker to start from the tokens that do follow the history.",
        "Add up their $P_1$, and take the sum from 1.",
    )
    step = Step("unseen", "$U(h)$ for each history.", symbol="U", hints=hints)
    return ask(step, stack(left).labelled(given.labels))


def _ask_order(given: Discounting, ask: Ask, size: int, shorter: Expression) -> Expression:
    together, histories, followers = _ask_counts(given, ask, size)
    d, name = symbol("d", given.discount), ORDER_NAMES[size]
    idea = "The weight is the probability that the discount has freed."
    weights = ask(
        Step(f"weights{size}", f"The {name} weights", symbol=r"\lambda", hints=(idea,)),
        d * followers / histories,
        {ONE_DISCOUNT: d / histories},
    )

    kept, whole = maximum(together - d, 0) / histories, together / histories
    if given.backs_off:
        is_seen, unseen = together.value > 0, _ask_unseen(given, ask)
        prompt = "The bigram probabilities $P_2$."
        hints = [
            "Only a bigram that never occurs backs off.",
            r"Use $(C(h, w) - d) / C(h)$, or else $\lambda P_1 / U$.",
        ]
        probabilities = where(is_seen, kept, weights * shorter / unseen)
        mistakes = {
            NO_DISCOUNT: where(is_seen, whole, probabilities),
            NOT_NORMALISED: where(is_seen, kept, weights * shorter),
        }
    else:
        prompt = f"The {name} probabilities"
        hints = ["Add a share of the shorter model's probability to the discounted estimate."]
        probabilities = kept + (weights * shorter).named(rf"\lambda P_{size - 1}")
        mistakes = {
            NO_DISCOUNT: whole + weights * shorter,
            NO_WEIGHT: kept + shorter,
            NEGATIVE: (together - d) / histories + weights * shorter,
        }
    step = Step(
        f"probabilities{size}",
        prompt,
        weight=2,
        role="final" if size == given.order else "working",
        symbol=f"P_{size}",
        hints=hints,
    )
    return ask(step, probabilities, mistakes)


def work(given: Discounting, ask: Ask) -> None:
    probabilities = _ask_unigrams(given, ask)
    for size in range(2, given.order + 1):
        probabilities = _ask_order(given, ask, size, probabilities)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Discounting | None:
    order = options.order or (3 if difficulty == "hard" and not options.backs_off else 2)
    if options.backs_off and order > 2:
        raise InputError(BIGRAMS_ONLY)
    seen = [order, order - 1, order][: 2 if difficulty == "easy" else 3]
    return draw_queries(Discounting, random, difficulty, options, order, seen)


DISCOUNTING = Task(Discounting, statement, work, draw)
