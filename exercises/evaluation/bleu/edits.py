"""Drawn references, and the ways in which a system's output departs from them."""

from collections.abc import Sequence
from random import Random

from exercises.parsing import lexicon
from exercises.parsing.grammar import draw_sentence

_TOPICS = [lexicon.PEOPLE, lexicon.PLACES, *(v.objects for v in lexicon.TRANSITIVE if v.objects)]
_GROUPS = [
    *(topic.nouns for topic in _TOPICS),
    *([f"{noun}s" for noun in topic.nouns] for topic in _TOPICS),
    *(topic.adjectives for topic in _TOPICS),
    *(lexicon.NAMES, lexicon.CITIES, lexicon.MEALS, lexicon.MANNERS, lexicon.AUXILIARIES),
    *(lexicon.SUBJECT_PRONOUNS, ["this", "that"], ["these", "those"], ["before", "after"]),
]
# For each word, those that could stand in its place.
RIVALS = {word.lower(): [each.lower() for each in group] for group in _GROUPS for word in group}

ENDINGS = ["today", "again", "once more", "as usual", "for a while"]


def draw_reference(random: Random, length: int) -> list[str]:
    return [word.lower() for word in draw_sentence(random, length).words]


def replaceable(words: Sequence[str]) -> list[int]:
    """The positions of words that can be replaced.

    A word after "a" or "an" is left alone, since its replacement might need the other article.
    """
    before = ["", *words]
    return [at for at, word in enumerate(words) if word in RIVALS and before[at] not in ("a", "an")]


def replaced(random: Random, words: Sequence[str], at: int) -> list[str]:
    fresh = [word for word in RIVALS[words[at]] if word not in words] or [words[at]]
    return [*words[:at], random.choice(fresh), *words[at + 1 :]]


def reworded(random: Random, words: Sequence[str], count: int) -> list[str]:
    places = replaceable(words)
    for at in random.sample(places, min(count, len(places))):
        words = replaced(random, words, at)
    return list(words)


def shortened(random: Random, words: Sequence[str], count: int) -> list[str]:
    """With a run of `count` words removed."""
    at = random.randint(0, len(words) - count)
    return [*words[:at], *words[at + count :]]


def stuttered(words: Sequence[str], at: int, count: int = 1) -> list[str]:
    """With a run of words said twice, as a decoder that loops does."""
    return [*words[: at + count], *words[at:]]


def extended(random: Random, words: Sequence[str]) -> list[str]:
    return [*words, *random.choice(ENDINGS).split()]
