"""A training corpus and the n-grams that are asked about: their givens, wording and draws."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Block, Difficulty, Lines, Mistake, Text, Words, say
from exercises.engine.maths import Expression, where
from exercises.errors import counted, quoted
from exercises.language_models.ngram.counts import (
    END,
    ORDER_NAMES,
    START,
    UNKNOWN,
    Counts,
    Gram,
    label,
    padded,
)
from exercises.language_models.ngram.options import Counting, Options, Order
from exercises.parsing import lexicon

DIVIDES_BY_WORD = Mistake(
    "divides-by-word",
    "You used the count of the predicted word. The denominator is the count of its history.",
    main=True,
)
NO_END_MARKER = Mistake(
    "no-end-marker", "You left out the end marker. It is a token, like any word.", main=True
)

Sentences = Annotated[tuple[Words, ...], Field(max_length=20)]


class Corpus(Counting):
    corpus: Sentences = ()
    order: Order = 2
    vocabulary: Words | None = None

    @model_validator(mode="after")
    def _words_are_plain(self) -> Self:
        for sentence in self.corpus:
            require_no_markers(sentence)
            self.require_in_vocabulary(sentence)
        if self.vocabulary and len(set(self.vocabulary)) < len(self.vocabulary):
            raise ValueError("the vocabulary lists a token twice.")
        return self

    def require_in_vocabulary(self, words: Sequence[str]) -> None:
        for word, token in zip(words, self.known(words), strict=True):
            if self.vocabulary and token not in (START, END, *self.vocabulary):
                raise ValueError(f"{quoted(word)} is not in the vocabulary. Add it, or {UNKNOWN}.")

    @property
    def starts(self) -> int:
        return self.order - 1 if self.start_markers is None else self.start_markers

    @cached_property
    def types(self) -> Gram:
        """The vocabulary, whose size is V."""
        words = dict.fromkeys(word for sentence in self.corpus for word in sentence)
        return self.vocabulary or tuple(words | dict.fromkeys(self.special_types))

    @property
    def special_types(self) -> list[str]:
        is_included = {
            START: self.starts and self.v_includes == "markers",
            END: self.end_markers and self.v_includes != "words",
            UNKNOWN: self.unknown,
        }
        return [token for token, included in is_included.items() if included]

    def known(self, words: Sequence[str]) -> Gram:
        """With `vocabulary` or `unknown` set, <UNK> replaces each word outside the vocabulary."""
        if not (self.vocabulary or self.unknown):
            return tuple(words)
        return tuple(word if word in (START, END, *self.types) else UNKNOWN for word in words)

    def tokens(self, words: Sequence[str]) -> Gram:
        return padded(self.known(words), self.starts, self.end_markers)

    @cached_property
    def counts(self) -> Counts:
        return Counts.in_sentences(map(self.tokens, self.corpus), self.order, self.counts_start)

    def require_seen(self, grams: Iterable[Gram], what: str) -> None:
        for gram in grams:
            if not (self.counts.after(gram) if what == "history" else self.counts.grams[gram]):
                raise ValueError(
                    f"the {what} {quoted(' '.join(gram))} never occurs in the corpus, so this "
                    "model cannot score it. Change it, or use add-k smoothing."
                )


class Queries(Corpus):
    """Each query is an n-gram in reading order: "I am" asks for P(am | I)."""

    corpus: Annotated[Sentences, Field(min_length=1)]
    queries: Annotated[tuple[Words, ...], Field(min_length=1, max_length=8)]

    @model_validator(mode="after")
    def _queries_fit(self) -> Self:
        for query in self.queries:
            if len(query) != self.order or "|" in query:
                raise ValueError(
                    f"the query {quoted(' '.join(query))} must be {counted(self.order, 'token')} "
                    "in reading order, as `order` says. For P(am | I), write 'I am'."
                )
            if query[-1] == START:
                raise ValueError(f"a query cannot end with {START}, which is never predicted.")
            self.require_in_vocabulary(query)
        if len(set(self.queries)) < len(self.queries):
            raise ValueError("`queries` lists a query twice.")
        return self

    @property
    def grams(self) -> list[Gram]:
        return [self.known(query) for query in self.queries]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(map(label, self.queries))

    def endings(self, size: int) -> list[Gram]:
        return [gram[-size:] for gram in self.grams]


def require_no_markers(sentence: Sequence[str]) -> None:
    if START in sentence or END in sentence:
        raise ValueError(
            f"leave {START} and {END} out of {quoted(' '.join(sentence))}. They are added for "
            "you, as `start_markers` and `end_markers` say."
        )


def corpus_blocks(given: Corpus) -> list[Block]:
    lines = [padded(sentence, given.starts, given.end_markers) for sentence in given.corpus]
    blocks: list[Block] = [
        say("A %s model is trained on these sentences.", ORDER_NAMES[given.order]),
        Lines([say("%s", " ".join(line)) for line in lines]),
    ]
    if given.vocabulary:
        blocks.append(say("The vocabulary is: %s", " ".join(given.vocabulary)))
    if UNKNOWN in given.types:
        blocks.append(say("Any word outside the vocabulary is read as %s.", UNKNOWN))
    rule = "$C(h, w)$ counts the history $h$ followed by the token $w$, within a sentence. "
    return [*blocks, say(rule + "$C(h)$ counts $h$ followed by any token.")]


def unigram_rule(given: Corpus) -> Text:
    """Which markers are among the tokens of a unigram estimate."""
    rule = "A unigram estimate is a token's count over the number of tokens."
    if given.end_markers:
        rule += f" Each {END} is a token."
    if given.starts and given.counts_start:
        rule += f" Each {START} is counted like any other token."
    elif given.starts:
        rule += f" {START} is only a history: count no n-gram that ends with it."
    return say(rule)


def vocabulary_rule(given: Corpus) -> Text:
    if given.vocabulary:
        return say("$V$ is the size of the vocabulary.")
    if not given.special_types:
        return say("The vocabulary, of size $V$, holds only the corpus's words, and no marker.")
    return say(
        "The vocabulary, of size $V$, holds the corpus's words and %s, and nothing else.",
        " and ".join(given.special_types),
    )


def wanted(given: Queries, letter: str = "P") -> Text:
    return say("Find %s.", ", ".join(f"{letter}({each})" for each in given.labels))


def nonzero_counts(written: Expression, right: Sequence[int]) -> Expression:
    """The written counts, with the right one in place of any 0, which cannot be divided by."""
    return where(written.value != 0, written, np.array(right))


def followers_lines(counts: Counts, grams: Iterable[Gram]) -> list[Block]:
    """For a key: all that follows each history."""

    def line(history: Gram) -> Text:
        tally = ", ".join(f"{word} {count}" for word, count in counts.after(history).items())
        lead = f"After {' '.join(history)}" if history else "In all"
        return say("%s: %s", lead, tally or "nothing")

    return [Lines([line(history) for history in dict.fromkeys(gram[:-1] for gram in grams)])]


SENTENCES = {"easy": 5, "medium": 7, "hard": 8}
VERBS = "like follow watch see hear avoid".split()


class Topic:
    """A few words, so that n-grams repeat: "shy dogs follow cats"."""

    def __init__(self, random: Random) -> None:
        group = random.choice([lexicon.PEOPLE, lexicon.ANIMALS])
        self.random = random
        self.nouns = [f"{noun}s" for noun in random.sample(group.nouns, random.randint(3, 4))]
        self.adjectives = random.sample(group.adjectives, random.randint(1, 2))
        self.verbs = random.sample(VERBS, random.randint(2, 3))

    def sentence(self, length: int) -> Gram:
        """A sentence of 3 to 5 words."""
        described = self.random.sample(range(2), length - 3)
        subject, thing = (
            [*[self.random.choice(self.adjectives)] * (at in described), noun]
            for at, noun in enumerate(self.random.sample(self.nouns, 2))
        )
        return (*subject, self.random.choice(self.verbs), *thing)

    def corpus(self, difficulty: Difficulty) -> tuple[Gram, ...]:
        sentences: dict[Gram, None] = {}
        while len(sentences) < SENTENCES[difficulty]:
            sentences[self.sentence(self.random.choice((3, 3, 3, 4, 4, 5)))] = None
        return tuple(sentences)


Drawn = TypeVar("Drawn", bound=Queries)


def draw_queries(
    model: type[Drawn],
    random: Random,
    difficulty: Difficulty,
    options: Options,
    order: int,
    seen_lengths: Sequence[int],
    **fields: object,
) -> Drawn | None:
    """A corpus, and one query for each of `seen_lengths`.

    A seen length is that of the query's longest ending in the corpus. For example, 2 asks for a
    trigram that never occurs although its last two tokens do.
    """
    corpus = Corpus.drawn(options, corpus=Topic(random).corpus(difficulty), order=order)
    counts = corpus.counts
    histories = list(dict.fromkeys(gram[:-1] for gram in counts.grams if len(gram) == order))
    words = [word for word in counts.after(()) if word != START]
    grams = [(*h, word) for h in histories if END not in h for word in words if word != h[-1]]
    grams = [gram for gram in grams if gram[-2:] != (START, END)]
    # Frequent n-grams tend to come first, or most counts would be 1 on every sheet.
    grams.sort(key=lambda gram: random.random() / max(counts.grams[gram], 1) ** 3)
    queries: list[Gram] = []
    for length in seen_lengths:
        fitting = [g for g in grams if g not in queries and counts.longest_seen(g) == length]
        if not fitting:
            return None
        # Fresh histories and words come first, so that no count is asked for twice.
        queries.append(
            min(fitting, key=lambda g: sum((g[:-1] == q[:-1]) + (g[-1] == q[-1]) for q in queries))
        )
    random.shuffle(queries)
    return model.drawn(options, corpus=corpus.corpus, order=order, queries=queries, **fields)
