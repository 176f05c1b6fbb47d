"""Examples as feature vectors or as documents to count, and the task of counting alone."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Conventions,
    Difficulty,
    Grid,
    Mistake,
    Size,
    Step,
    Table,
    Task,
    Words,
    printed,
    say,
)
from exercises.classification.logistic_regression.options import Features, Options
from exercises.classification.reviews import TOPICS, review
from exercises.engine.maths import Expression, concatenate, symbol
from exercises.errors import quoted
from exercises.transformers.matrices import Vectors

PRESENCE_FOR_COUNTS = Mistake(
    "presence-for-counts", "You wrote 1 for a repeated word. Count each time that it occurs."
)
COUNTS_FOR_PRESENCE = Mistake(
    "counts-for-presence", "You counted repeats. A feature is 1 if it occurs at all, and else 0."
)
DIVIDES_BY_LENGTH = Mistake(
    "divides-by-length", "You divided by the document's length. Leave the numbers as they are."
)
PAIRS_APART = Mistake(
    "pairs-apart",
    "You counted a pair whose words stand apart. They must be adjacent, in order.",
    title="Pairs words that stand apart",
)
COUNTING_MISTAKES = (PRESENCE_FOR_COUNTS.name, COUNTS_FOR_PRESENCE.name, DIVIDES_BY_LENGTH.name)

MOST_FEATURES = 12
MOST_EXAMPLES = 8


def as_list(value: object) -> object:
    """One label or one document may be given without a list round it."""
    return [value] if isinstance(value, int | float | str) else value


Documents = Annotated[tuple[Words, ...], Field(min_length=1), BeforeValidator(as_list)]
EACH_EXAMPLE, EACH_FEATURE = Size("n", most=MOST_EXAMPLES), Size("d", most=MOST_FEATURES)


class Examples(Conventions):
    x: Annotated[Vectors | None, Size("n", "d", most=MOST_FEATURES)] = None
    documents: Annotated[Documents | None, EACH_EXAMPLE] = None
    vocabulary: Annotated[Words | None, EACH_FEATURE] = None
    features: Features = "counts"

    @model_validator(mode="after")
    def _has_vectors_or_documents(self) -> Self:
        if (self.x is None) == (self.documents is None) or (self.documents and not self.vocabulary):
            raise ValueError("give either 'x', or 'documents' with a 'vocabulary'.")
        for at, word in enumerate(words := self.vocabulary or ()):
            if word in words[:at]:
                raise ValueError(f"'vocabulary' has {quoted(word)} twice.")
        if self.documents and not self.counts.any():
            raise ValueError("no document has a word of 'vocabulary'. Check spelling and capitals.")
        return self

    @cached_property
    def counts(self) -> Any:
        return counts_of(self.vocabulary or (), self.documents or ())

    @cached_property
    def vectors(self) -> Any:
        if self.x:
            return np.array(self.x)
        return self.counts if self.features == "counts" else np.minimum(self.counts, 1)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.vocabulary or tuple(f"x{at + 1}" for at in range(self.vectors.shape[1]))

    @property
    def example_names(self) -> tuple[str, ...]:
        return tuple(f"d{at + 1}" for at in range(len(self.vectors)))

    def parameter_names(self, bias: object) -> tuple[str, ...]:
        return self.feature_names + ("(bias)",) * (bias is not None)


def counts_of(features: Sequence[str], documents: Sequence[Sequence[str]]) -> Any:
    """A feature of several words, such as "not good", occurs where they are adjacent."""

    def count(phrase: list[str], words: Sequence[str]) -> int:
        return sum(list(words[at : at + len(phrase)]) == phrase for at in range(len(words)))

    return np.array([[count(each.split(), words) for each in features] for words in documents])


def with_ones(x: Expression, bias: object) -> Expression:
    """The bias is the weight of a feature that is always 1."""
    return x if bias is None else concatenate([x, np.ones((len(x), 1))]).named("x")


def examples_blocks(given: Examples, labels: Sequence[str] = ()) -> list[Block]:
    """The examples as a table, with any `labels` in its last column."""
    if given.documents:
        header, cells = ["document"], [[" ".join(words)] for words in given.documents]
    else:
        header, cells = list(given.feature_names), [[*map(printed, row)] for row in given.vectors]
    rows = [[name, *cells[at], *labels[at : at + 1]] for at, name in enumerate(given.example_names)]
    table = Table(["", *header, *["label y"] * bool(labels)], rows, wordy=bool(given.documents))
    if not given.documents:
        return [table]
    rule = {
        "counts": "Each is the number of times that it occurs in the document.",
        "presence": "Each is 1 if it occurs in the document, and 0 if it does not.",
    }[given.features]
    listed = ", ".join(f"“{each}”" for each in given.feature_names)
    return [table, say(f"The features are %s. {rule} Capitals matter.", listed)]


def ask_vectors(given: Examples, ask: Ask, is_whole_task: bool = False) -> Expression:
    """Asks for the documents' feature vectors. If the givens hold vectors, it returns those."""
    x = symbol("x", given.vectors, given.example_names, given.feature_names)
    if not given.documents:
        return x
    step = Step(
        "vectors",
        "The feature vector $x$ of each document.",
        Grid(given.feature_names, given.example_names, baseline=0, whole=True),
        weight=1 if is_whole_task else 0.5,
        role="final" if is_whole_task else "working",
        hints=(
            "Take one feature at a time, and look for it all through the document.",
            "A feature that does not occur is 0. A word that is not a feature is ignored.",
        ),
        symbol="x",
        main=COUNTING_MISTAKES if is_whole_task else (),
    )
    return ask(step, x, lambda: miscounted(given))


def miscounted(given: Examples) -> dict[Mistake, Any]:
    documents, phrases = given.documents or (), [each.split() for each in given.feature_names]
    lengths = np.array([[len(words)] for words in documents])
    wrong = {DIVIDES_BY_LENGTH: given.vectors / lengths}
    if given.features == "counts":
        wrong[PRESENCE_FOR_COUNTS] = np.minimum(given.counts, 1)
    else:
        wrong[COUNTS_FOR_PRESENCE] = given.counts
    if any(len(each) > 1 for each in phrases):
        together = [[set(each) <= set(words) for each in phrases] for words in documents]
        wrong[PAIRS_APART] = np.maximum(given.vectors, together)
    return wrong


def draw_examples(
    random: Random, options: Options, labels: list[str], width: int
) -> dict[str, Any]:
    """The fields of `Examples`, with one example for each label. No vector is all zeros."""
    topic = random.choice(TOPICS)
    classes = ["pos", "neg", *["mixed"] * ("mixed" in labels)]
    cues = {label: random.sample(topic.adjectives[label], 3) for label in classes}
    vocabulary = [cues[classes[at % len(classes)]][at // len(classes)] for at in range(width)]

    def document(label: str) -> list[str]:
        own = [word for word in vocabulary if word in cues[label]] or cues[label][:1]
        adjectives = random.choices(own, k=random.randint(1, 2))
        adjectives += random.choices(vocabulary, k=random.randint(1, 2))
        nouns = random.sample(topic.nouns, len(adjectives))
        return [word for pair in zip(adjectives, nouns, strict=True) for word in pair]

    documents = list(map(document, labels))
    if options.text:
        return {"documents": documents, "vocabulary": vocabulary}
    counts = counts_of(vocabulary, documents)
    return {"x": (counts if options.features == "counts" else np.minimum(counts, 1)).tolist()}


class Counts(Examples):
    task: Literal["counts"] = "counts"
    documents: Annotated[Documents, EACH_EXAMPLE]


def counts_statement(given: Counts) -> list[Block]:
    return [say("Turn these documents into feature vectors."), *examples_blocks(given)]


def counts_work(given: Counts, ask: Ask) -> None:
    ask_vectors(given, ask, is_whole_task=True)


def draw_counts(random: Random, difficulty: Difficulty, options: Options) -> Counts | None:
    count, width = {"easy": (2, 5), "medium": (3, 7), "hard": (4, 9)}[difficulty]
    topic = random.choice(TOPICS)
    adjectives = random.sample([word for each in topic.adjectives.values() for word in each], width)

    def document() -> list[str]:
        first, second = (random.choice(["A N A M", "A B N", "A N B M"]) for _ in range(2))
        nouns = random.sample(topic.nouns, 4)
        start = review(random, first, adjectives, nouns[:2])
        return [*start, "and", *review(random, second, adjectives, nouns[2:])]

    documents = [document() for _ in range(count)]
    vocabulary = random.sample(adjectives + topic.nouns, width)
    if options.bigrams:
        # One pair that occurs, and one whose words stand apart.
        words = random.choice(documents)
        vocabulary[-2:] = random.sample([" ".join(words[:2]), f"{words[0]} {words[-1]}"], 2)
    if len(set(vocabulary)) < width or not counts_of(vocabulary, documents).any(axis=1).all():
        return None
    return Counts.drawn(options, documents=documents, vocabulary=vocabulary)


COUNTS = Task(Counts, counts_statement, counts_work, draw_counts)
