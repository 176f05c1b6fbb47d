"""Arcs, and the names by which questions and answers refer to words."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

ROOT = "ROOT"

# These separate the parts of a typed answer, so no name may hold one.
SEPARATORS = r"\s,;:=|()\[\]{}<>→←\"“”"


class Arc(NamedTuple):
    head: str
    dependent: str

    def __str__(self) -> str:
        return f"{self.head}->{self.dependent}"

    @property
    def shown(self) -> str:
        return f"{kept_in_place(self.head)} → {kept_in_place(self.dependent)}"


def kept_in_place(name: str) -> str:
    """Ends a right-to-left word with an invisible mark, so that "a → b" is not shown as "b → a"."""
    if name.isascii():
        return name
    is_reversed = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return name + "\N{LEFT-TO-RIGHT MARK}" * is_reversed


def folded(name: str) -> str:
    """What is left of a name once case, underscores and typography are ignored."""
    return unicodedata.normalize("NFKC", name).casefold().replace("_", "").replace("’", "'")


@lru_cache(maxsize=256)
def word_names(words: tuple[str, ...]) -> tuple[str, ...]:
    """Each word is its own name, unless that is ambiguous; then it gains its position: the_4."""
    lowered = {word.lower() for word in words if word.isascii() and word.isalpha()}
    if len(lowered - {ROOT.lower()}) == len(words):
        return words
    uses = Counter(folded(word) for word in (ROOT, *words))

    def name(word: str, position: int) -> str:
        if re.search(f"[{SEPARATORS}]", unicodedata.normalize("NFKC", word)):
            return f"word_{position}"
        ambiguous = uses[folded(word)] > 1 or re.fullmatch(r"(c\d+)?", folded(word))
        return f"{word}_{position}" if ambiguous else word

    names = tuple(name(word, position) for position, word in enumerate(words, 1))
    if len({folded(each) for each in names}) < len(names):
        return tuple(f"word_{position}" for position in range(1, len(words) + 1))
    return names
