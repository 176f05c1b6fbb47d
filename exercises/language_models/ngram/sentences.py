"""A sentence's probability and its perplexity, from a corpus or from a table."""

from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Step, Task, Words, say
from exercises.engine.maths import Expression, exp, log, product, stage, symbol, total
from exercises.errors import counted, quoted
from exercises.language_models.ngram.corpus import (
    DIVIDES_BY_WORD,
    NO_END_MARKER,
    Corpus,
    Topic,
    corpus_blocks,
    require_no_markers,
    unigram_rule,
)
from exercises.language_models.ngram.counts import END, ORDER_NAMES, Gram, padded, predictions
from exercises.language_models.ngram.estimates import NO_KV, ask_size, method_blocks
from exercises.language_models.ngram.options import Options, Pseudocount
from exercises.language_models.probabilities import ADDS_PROBABILITIES, Probability, next_word_table
from exercises.log_base import LOG_SIGNS, LogBase, likeliest_wrong_base
from exercises.parsing.grammar import draw_sentence

TRANSPOSED = Mistake(
    "transposed-table",
    "You read the table the other way round. The row is the history, and the column comes next.",
    main=True,
)
NO_FIRST_WORD = Mistake(
    "no-first-word", "You left out the first word. It has a probability too.", main=True
)
COUNTS_START = Mistake(
    "counts-start-marker", "You counted <s> in N. It is never predicted.", main=True
)
MISCOUNTS_END = Mistake(
    "miscounts-end-marker", "The question says whether N counts </s>. You did the opposite."
)
NO_AVERAGE = Mistake(
    "no-average", "You did not divide by N. Cross-entropy is per token.", main=True
)
NO_MINUS = Mistake("no-minus", "You lost the minus sign. Entropy is never negative.", main=True)
INVERTED = Mistake(
    "inverted-perplexity",
    "You found the geometric mean of the probabilities. Perplexity is 1 over that.",
)

MOST_COLUMNS = 12


class Sentence(Corpus):
    """The keys of `probabilities` are n-grams in reading order: "I am" holds P(am | I)."""

    task: Literal["sentence", "perplexity"] = "sentence"
    sentence: Annotated[Words, Field(max_length=10)]
    probabilities: Annotated[dict[str, Probability], Field(max_length=150)] | None = None
    k: Pseudocount = 0
    counts_end: bool = True
    log_base: LogBase = "2"

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        require_no_markers(self.sentence)
        self.require_in_vocabulary(self.sentence)
        if bool(self.corpus) == bool(self.probabilities):
            raise ValueError("give either a `corpus` or a table of `probabilities`.")
        if self.probabilities:
            self._require_usable_table()
        elif not self.k and self.task == "perplexity":
            self.require_seen(self.grams, "n-gram")
        elif not self.k:
            self.require_seen((gram[:-1] for gram in self.grams), "history")
        return self

    def _require_usable_table(self) -> None:
        if self.k or self.unknown or self.vocabulary:
            raise ValueError("`k`, `unknown` and `vocabulary` need a `corpus`, and not a table.")
        table = self.table
        for gram in table:
            if not 0 < len(gram) <= self.order:
                raise ValueError(
                    f"{quoted(' '.join(gram))} must be {counted(self.order, 'token')} in reading "
                    "order, as `order` says. For P(am | I), write 'I am'."
                )
        if len({gram[-1] for gram in table}) > MOST_COLUMNS:
            raise ValueError(f"the table predicts too many words; the limit is {MOST_COLUMNS}.")
        for gram in self.grams:
            if not table.get(gram):
                raise ValueError(f"the table needs a probability over 0 for '{' '.join(gram)}'.")

    @property
    def table(self) -> dict[Gram, float]:
        return {tuple(gram.split()): p for gram, p in (self.probabilities or {}).items()}

    @property
    def grams(self) -> list[Gram]:
        return predictions(self.tokens(self.sentence), self.order)


def _table_blocks(given: Sentence) -> list[Block]:
    rows: dict[str, dict[str, float]] = {}
    for (*history, word), probability in given.table.items():
        rows.setdefault(" ".join(history) or "anything", {})[word] = probability
    lead = "A %s model gives these probabilities for the next token."
    return [say(lead, ORDER_NAMES[given.order]), next_word_table(rows)]


def statement(given: Sentence) -> list[Block]:
    blocks = (
        [*corpus_blocks(given), *method_blocks(given, given.k)]
        if given.corpus
        else _table_blocks(given)
    )
    text = " ".join(padded(given.sentence, given.starts, given.end_markers))
    aim = "probability of" if given.task == "sentence" else "model's perplexity on"
    blocks.append(say("Find the %s this sentence: %s", aim, text))
    if given.starts < given.order - 1:
        blocks.append(say("Near the start, use as much history as there is."))
        blocks += [unigram_rule(given)] if given.corpus and not given.starts else []
    if given.task == "perplexity":
        rule = "$N$ is the number of words"
        if given.end_markers:
            rule += (
                f", with each {END}" if given.counts_end else f". {END} is scored, but not in $N$"
            )
        blocks.append(say(f"{rule}. Use ${LOG_SIGNS[given.log_base]}$."))
    return blocks


def _ask_factors(given: Sentence, ask: Ask) -> Expression:
    grams = given.grams
    names = [f"{at}. {gram[-1]}" for at, gram in enumerate(grams, 1)]
    prompt = "The probability $p$ of each token, after its history."
    idea = "By the chain rule, each token is predicted from those just before it."
    if table := given.table:
        hints = (idea, "Find the history's row, and then the token's column.")
        reverse = [table.get(gram[::-1], table[gram]) for gram in grams]
        return ask(
            Step("factors", prompt, weight=3, symbol="p", figures=3, hints=hints),
            symbol("p", [table[gram] for gram in grams], names),
            {TRANSPOSED: reverse} if given.order == 2 else {},
        )
    together = symbol("C(h, w)", given.counts.of(grams), names)
    histories = symbol("C(h)", given.counts.of_histories(grams))
    if given.k:
        V, k = ask_size(given, ask), symbol("k", given.k)
        factors = (together + k) / (histories + k * V)
        mistakes = {NO_KV: (together + k) / histories}
    else:
        words = np.array(given.counts.of_words(grams))
        factors, mistakes = together / histories, {DIVIDES_BY_WORD: together / words}
    step = Step("factors", prompt, weight=4, symbol="p", figures=3, hints=(idea,))
    return ask(step, factors, mistakes)


def _ask_probability(given: Sentence, ask: Ask, factors: Expression) -> None:
    each = factors.value
    mistakes = {ADDS_PROBABILITIES: each.sum()}
    if given.end_markers:
        mistakes[NO_END_MARKER] = each[: -given.end_markers].prod()
    step = Step(
        "probability",
        "The sentence's probability",
        weight=2,
        role="final",
        symbol="P",
        figures=3,
        hints=("Multiply the probabilities of all the tokens.",),
    )
    ask(step, product(factors), mistakes | {NO_FIRST_WORD: each[1:].prod()})


def _ask_perplexity(given: Sentence, ask: Ask, factors: Expression) -> None:
    base, words = given.log_base, len(given.sentence)
    length = words + given.end_markers * given.counts_end
    miscounts = {MISCOUNTS_END: words + given.end_markers * (not given.counts_end)}
    hints = ("Count the tokens over which the average is taken.", "A start marker never counts.")
    N = ask(
        Step("length", "The number of tokens, $N$.", weight=0.5, symbol="N", hints=hints),
        symbol("N", length),
        miscounts | ({COUNTS_START: length + given.starts} if given.starts else {}),
    )
    step = Step(
        "logProbability",
        "The sentence's log probability",
        weight=3,
        symbol="L",
        hints=("The logarithm of a product is the sum of the logarithms.",),
        main=(likeliest_wrong_base(base),),
    )
    L = ask(step, total(stage(log(factors, base))))
    idea = "Average over the tokens, and change the sign."
    H = ask(
        Step("entropy", "The cross-entropy per token", weight=0.5, symbol="H", hints=(idea,)),
        -(L / N),
        {NO_AVERAGE: -L, NO_MINUS: L / N},
    )
    perplexity = exp(H) if base == "e" else int(base) ** H
    idea = "Undo the logarithm, in the same base."
    step = Step("perplexity", "The perplexity", role="final", figures=3, hints=(idea,))
    ask(step, perplexity, {INVERTED: 1 / perplexity})


def work(given: Sentence, ask: Ask) -> None:
    finish = _ask_probability if given.task == "sentence" else _ask_perplexity
    finish(given, ask, _ask_factors(given, ask))


def _draw_from_table(random: Random, difficulty: Difficulty, options: Options) -> Sentence:
    words = draw_sentence(random, {"easy": 3, "medium": 5, "hard": 7}[difficulty]).words
    order = options.order or 2
    tokens = Corpus.drawn(options, order=order, unknown=False).tokens(words)
    grams = predictions(tokens, order)
    columns = sorted({gram[-1] for gram in grams}, key=lambda word: (word.lower(), word))
    table = {(*gram[:-1], word): random.randint(1, 5) for gram in grams for word in columns}
    table |= {gram: random.randint(8, 60) for gram in grams}
    probabilities = {" ".join(gram): hundredths / 100 for gram, hundredths in table.items()}
    return Sentence.drawn(
        options, sentence=words, probabilities=probabilities, order=order, k=0, unknown=False
    )


def draw(random: Random, difficulty: Difficulty, options: Options) -> Sentence | None:
    if options.source == "table":
        return _draw_from_table(random, difficulty, options)
    topic, order = Topic(random), options.order or 2
    k = int(difficulty == "hard") if options.k is None else options.k
    corpus = Corpus.drawn(options, corpus=topic.corpus(difficulty), order=order)
    for _ in range(10):
        sentence = topic.sentence({"easy": 3, "medium": 5, "hard": 5}[difficulty])
        grams = predictions(corpus.tokens(sentence), order)
        if all(corpus.counts.of_words(grams) if k else corpus.counts.of(grams)):
            return Sentence.drawn(
                options, corpus=corpus.corpus, sentence=sentence, order=order, k=k
            )
    return None


SENTENCE = Task(Sentence, statement, work, draw)
