"""Drawn corpora. The test document repeats one word, and has one that is unknown."""

from random import Random
from typing import NamedTuple

from exercises.authoring import Difficulty
from exercises.classification.naive_bayes.givens import NaiveBayes, Options
from exercises.classification.reviews import CLASSES, TOPICS, review


class Sizes(NamedTuple):
    """Each choice in `documents` says how many documents each class has.

    `test` is a pattern for `review`, followed by ? for the unknown word.
    """

    documents: list[tuple[int, ...]]
    test: str
    bernoulli_nouns: int


SIZES = {
    "easy": Sizes([(2, 1), (3, 1), (3, 2)], "A N A ?", 2),
    "medium": Sizes([(3, 2), (4, 2), (4, 3)], "A B N A ?", 3),
    "hard": Sizes([(3, 2, 1), (4, 2, 1), (4, 3, 2)], "A N B M A ?", 3),
}
PATTERNS = ["A N", "A B N", "A N B M"]
REPEATING = "A N A M"


def draw_corpus(random: Random, difficulty: Difficulty, options: Options) -> NaiveBayes | None:
    sizes, topic = SIZES[difficulty], random.choice(TOPICS)
    documents = random.choice(sizes.documents)
    classes = CLASSES[: len(documents)]
    # The Bernoulli model has boxes for the whole vocabulary, so that is small and of a fixed size.
    is_small = options.task == "bernoulli"
    unknown, *nouns = random.sample(topic.nouns, 1 + (sizes.bernoulli_nouns if is_small else 4))
    cues = {each: random.sample(topic.adjectives[each], 1 if is_small else 3) for each in classes}
    adjectives = [word for each in classes for word in cues[each]]

    def document(label: str, pattern: str) -> list[str]:
        """Now and then it borrows a word from another class, but it never starts with one."""
        stray = random.choice([word for word in adjectives if word not in cues[label]])
        choices = cues[label] + [stray] * (is_small or random.random() < 0.5)
        words = review(random, pattern, choices, nouns)
        return words if words[0] != stray else document(label, pattern)

    shuffled = random.sample(documents, len(documents))
    labels = [label for label, count in zip(classes, shuffled, strict=True) for _ in range(count)]
    patterns = [REPEATING, *random.choices(PATTERNS, k=len(labels) - 1)]
    random.shuffle(patterns)
    train = [(document(*each), each[0]) for each in zip(labels, patterns, strict=True)]

    seen = {word for words, _ in train for word in words}
    seen_adjectives, seen_nouns = ([w for w in each if w in seen] for each in (adjectives, nouns))
    if is_small and len(seen) < len(adjectives + nouns):
        return None
    test = review(random, sizes.test.removesuffix("?"), seen_adjectives, seen_nouns)
    return NaiveBayes.drawn(options, train=train, test=[*test, unknown])
