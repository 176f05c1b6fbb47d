"""A misconception that the marker can recognise."""

from dataclasses import dataclass, replace
from functools import lru_cache

_SPELLINGS = {"for": "in place of", "other": "another", "wo": "W_O", "v": "V", "f1": "F1"} | {
    each.lower(): each for each in ("ReLU", "GELU", "CDF", "Dice", "Jaccard")
}


@dataclass(frozen=True)
class Mistake:
    """`explanation` tells the student what they did and what to do.

    Every drawn problem keeps the `main` mistakes clearly apart from the key and from each
    other. The rest are named when they happen to show. Two forms of a mistake may share a name.
    Files know a mistake by its `name`. People see its `title`, or else the name in words.
    """

    name: str
    explanation: str
    main: bool = False
    title: str = ""

    @property
    def heading(self) -> str:
        return self.title or name_in_words(self.name)


def name_in_words(name: str) -> str:
    """`mean-for-sum` becomes "Mean in place of sum"."""
    words = " ".join(_SPELLINGS.get(word, word) for word in name.split("-"))
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=1024)
def as_main(mistake: Mistake, main: bool) -> Mistake:
    return replace(mistake, main=main)
