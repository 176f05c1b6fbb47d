"""Maximum-likelihood estimates, and add-k smoothing."""

from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Grid, Mistake, Step, Task, printed, say
from exercises.engine.maths import Expression, symbol
from exercises.language_models.ngram.corpus import (
    DIVIDES_BY_WORD,
    NO_END_MARKER,
    Corpus,
    Queries,
    corpus_blocks,
    draw_queries,
    followers_lines,
    nonzero_counts,
    unigram_rule,
    vocabulary_rule,
    wanted,
)
from exercises.language_models.ngram.counts import END, START
from exercises.language_models.ngram.options import Options, Pseudocount

REVERSED = Mistake(
    "reversed-ngram",
    "You counted the tokens in the order in which P(w | h) names them. In the text, h comes first.",
    main=True,
)
JOINT = Mistake(
    "divides-by-all-tokens",
    "You divided by the number of tokens in the corpus. Divide by the count of the history.",
    main=True,
)
V_OF_TOKENS = Mistake(
    "v-counts-tokens", "You counted every token. V counts each different token once.", main=True
)
V_OF_ONE_TEXT = Mistake(
    "v-from-one-sentence", "You took V from one sentence. It covers the whole corpus."
)
V_MARKERS = Mistake(
    "v-markers",
    "Your V counts the markers in another way. The question says which belong to it.",
    title="Miscounts the markers in V",
)
NO_KV = Mistake(
    "no-kv",
    "You added k to the numerator only. All V tokens gain k, so add kV to the denominator.",
    main=True,
    title="Smooths the numerator only",
)
K_FOR_KV = Mistake(
    "k-for-kv",
    "You added k to the denominator. All V tokens gain k, so add kV.",
    main=True,
    title="Adds k in place of kV",
)
V_FOR_KV = Mistake(
    "v-for-kv",
    "You added V to the denominator. Each token gains only k, so add kV.",
    title="Adds V in place of kV",
)
UNSMOOTHED = Mistake(
    "unsmoothed",
    "You did not smooth. Add k to the numerator, and kV to the denominator.",
    title="No smoothing",
)


class Mle(Queries):
    task: Literal["mle"] = "mle"

    @model_validator(mode="after")
    def _histories_occur(self) -> Self:
        self.require_seen((gram[:-1] for gram in self.grams), "history")
        return self


class AddK(Queries):
    task: Literal["add-k"] = "add-k"
    k: Annotated[Pseudocount, Field(gt=0)] = 1


def method_blocks(given: Corpus, k: float) -> list[Block]:
    blocks: list[Block] = [unigram_rule(given)] if given.order == 1 or given.counts_start else []
    if not k:
        return [*blocks, say("Use maximum-likelihood estimates, with no smoothing.")]
    return [
        *blocks,
        say(f"Use add-$k$ smoothing, with $k = {printed(k)}$."),
        vocabulary_rule(given),
    ]


def statement(given: Mle | AddK) -> list[Block]:
    k = given.k if isinstance(given, AddK) else 0
    return [*corpus_blocks(given), *method_blocks(given, k), wanted(given)]


def ask_counts(given: Mle | AddK, ask: Ask) -> tuple[Expression, Expression]:
    counts, grams = given.counts, given.grams
    together, histories = counts.of(grams), counts.of_histories(grams)
    mistakes = {
        REVERSED: np.transpose([counts.of(gram[::-1] for gram in grams), histories]),
        DIVIDES_BY_WORD: np.transpose([together, counts.of_words(grams)]),
    }
    if given.end_markers and isinstance(given, Mle):
        mistakes[NO_END_MARKER] = np.transpose([together, counts.of_histories_less_ends(grams)])
    step = Step(
        "counts",
        "The counts for each probability.",
        Grid(("C(h, w)", "C(h)"), given.labels, whole=True),
        weight=4,
        hints=(
            "The history stands after the bar, but comes first in the text.",
            "Find each place where $h$ is followed by a token, and see how often that is $w$.",
        ),
    )
    written = ask(
        step,
        symbol("C", np.transpose([together, histories]), given.labels, ()),
        mistakes,
        working=lambda: followers_lines(counts, grams),
    )
    return written[:, 0].named("C(h, w)"), written[:, 1].named("C(h)")


def ask_size(given: Corpus, ask: Ask) -> Expression:
    words = len(set(given.types) - {START, END})
    step = Step(
        "size",
        "The size of the vocabulary, $V$.",
        symbol="V",
        hints=("Count each different token once.", "Add the markers that the question names."),
    )
    return ask(
        step,
        symbol("V", len(given.types)),
        {
            V_OF_TOKENS: sum(given.counts.after(()).values()),
            V_MARKERS: words if words < len(given.types) else words + 1,
            V_OF_ONE_TEXT: len({*given.corpus[0], *given.special_types}),
        },
        working=lambda: [say("The vocabulary is: %s", " ".join(given.types))],
    )


def _probabilities(idea: str) -> Step:
    return Step("probabilities", "The probabilities", weight=2, role="final", hints=(idea,))


def work_mle(given: Mle, ask: Ask) -> None:
    together, histories = ask_counts(given, ask)
    histories = nonzero_counts(histories, given.counts.of_histories(given.grams))
    ask(
        _probabilities("Of the times that the history occurs, what share go on with this word?"),
        together / histories,
        {JOINT: together / sum(given.counts.after(()).values())},
    )


def work_add_k(given: AddK, ask: Ask) -> None:
    together, histories = ask_counts(given, ask)
    V, k = ask_size(given, ask), symbol("k", given.k)
    ask(
        _probabilities(
            "Pretend that every token of the vocabulary followed $h$ another $k$ times."
        ),
        (together + k) / (histories + k * V),
        {
            NO_KV: (together + k) / histories,
            K_FOR_KV: (together + k) / (histories + k),
            V_FOR_KV: (together + k) / (histories + V),
            UNSMOOTHED: together / histories,
        },
    )


QUERIES = {"easy": 3, "medium": 5, "hard": 6}


def _order(difficulty: Difficulty, options: Options) -> int:
    return options.order or (3 if difficulty == "hard" else 2)


def draw_mle(random: Random, difficulty: Difficulty, options: Options) -> Mle | None:
    order = _order(difficulty, options)
    return draw_queries(Mle, random, difficulty, options, order, [order] * QUERIES[difficulty])


def draw_add_k(random: Random, difficulty: Difficulty, options: Options) -> AddK | None:
    order = _order(difficulty, options)
    k = options.k or (1 if difficulty == "easy" else random.choice((0.1, 0.2, 0.5, 2)))
    one_unseen = [order] * (QUERIES[difficulty] - 1) + [order - 1]
    return draw_queries(AddK, random, difficulty, options, order, one_unseen, k=k)


MLE = Task(Mle, statement, work_mle, draw_mle)
ADD_K = Task(AddK, statement, work_add_k, draw_add_k)
