"""A labelled corpus and a test document, with what each model counts in them."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from exercises.authoring import Conventions, Real, Words
from exercises.classification.class_names import ClassName, require_distinct
from exercises.errors import quoted
from exercises.log_base import LogBase

UNK = "UNK"
MOST_CLASSES = 6
MOST_WORDS = 24


class Options(Conventions):
    task: Literal["multinomial", "binary", "bernoulli"] = Field(
        "multinomial",
        description="The model: multinomial counts every token, binary counts a word once in each "
        "document, and bernoulli also scores the words that are absent",
    )
    k: Real = Field(
        1, ge=0.001, le=10, description="The number that add-k smoothing adds to each count"
    )
    unknown: Literal["drop", "unk"] = Field(
        "drop",
        description="Drop a test word that is in no training document, or read it as UNK, which "
        "adds one word to the vocabulary",
    )
    prior: Literal["documents", "tokens"] = Field(
        "documents",
        description="Whether a class's prior is its share of the training documents or of the "
        "tokens",
    )
    score: Literal["joint", "log", "posterior"] = Field(
        "joint",
        description="Ask for the joint probability P(c, d), for its logarithm, or for the "
        "posterior P(c | d) as well",
    )
    log_base: LogBase = Field("e", description="The base of the logarithm, when score is log")


def _none_or_noticeable(k: float) -> float:
    if 0 < k < 0.001:
        raise ValueError("must be 0, or at least 0.001.")
    return k


class NaiveBayes(Options):
    train: tuple[tuple[Words, ClassName], ...] = Field(min_length=2, max_length=40)
    test: Words
    k: Annotated[Real, AfterValidator(_none_or_noticeable)] = Field(1, ge=0, le=10)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for _, label in self.train))

    @cached_property
    def vocabulary(self) -> tuple[str, ...]:
        seen = [word for words, _ in self.train for word in words]
        return tuple(dict.fromkeys(seen + [UNK] * (self.unknown == "unk")))

    @cached_property
    def known_tokens(self) -> list[str]:
        """The test document, with each unknown word dropped or replaced by UNK."""
        if self.unknown == "unk":
            return [word if word in self.vocabulary else UNK for word in self.test]
        return [word for word in self.test if word in self.vocabulary]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words whose likelihoods are needed to classify the test document."""
        if self.task == "bernoulli":
            return self.vocabulary
        return tuple(dict.fromkeys(self.known_tokens))

    @cached_property
    def documents(self) -> Any:
        """How many training documents each class has."""
        labels = [label for _, label in self.train]
        return np.array([labels.count(each) for each in self.classes])

    @property
    def clips(self) -> bool:
        """Whether a word counts once in a document, however often it is there."""
        return self.task != "multinomial"

    def bags(self, clipped: bool) -> list[Counter[str]]:
        """The words of each class."""
        bags = {label: Counter[str]() for label in self.classes}
        for words, label in self.train:
            bags[label].update(list(dict.fromkeys(words)) if clipped else words)
        return list(bags.values())

    def tokens(self, clipped: bool) -> Any:
        return np.array([bag.total() for bag in self.bags(clipped)])

    def counts(self, clipped: bool) -> Any:
        """A row for each class, and a column for each of `words`."""
        return np.array([[bag[word] for word in self.words] for bag in self.bags(clipped)])

    @model_validator(mode="after")
    def _can_be_classified(self) -> Self:
        if not 2 <= len(self.classes) <= MOST_CLASSES:
            raise ValueError(f"'train' needs 2 to {MOST_CLASSES} classes, not {len(self.classes)}.")
        require_distinct(self.classes)
        if not self.words:
            raise ValueError("no word of 'test' is in 'train'. Check the spelling and capitals.")
        if len(self.test) > MOST_WORDS:
            raise ValueError(f"'test' has {len(self.test)} words; the limit is {MOST_WORDS}.")
        if len(self.words) > MOST_WORDS:
            raise ValueError(
                f"the vocabulary has {len(self.words)} words. The Bernoulli model asks about "
                f"each, so the limit is {MOST_WORDS}."
            )
        if self.k == 0:
            self._require_usable_zeros()
        return self

    def _require_usable_zeros(self) -> None:
        counts = self.counts(self.clips)
        present = np.isin(self.words, self.known_tokens)
        is_zero = np.where(present, counts == 0, counts == self.documents[:, None]).any(axis=1)
        if is_zero.all():
            raise ValueError("with k = 0, every class has probability 0. Use a k above 0.")
        if is_zero.any() and self.score == "log":
            raise ValueError(
                f"with k = 0, the class {quoted(self.classes[is_zero.argmax()])} has probability "
                "0, which has no logarithm. Use a k above 0, or another score."
            )
