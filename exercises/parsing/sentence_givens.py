"""The sentence that a parsing problem is about, and the checks on a tree over it.

Words count from 1, and ROOT is 0. A tree is given as the head of each word.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from exercises.authoring import Arc, Conventions, Size, Token, Words
from exercises.engine.rounding import fit_in
from exercises.parsing.word_names import node_names

OnePerWord = Size("words", most=12)
LongSentence = Annotated[
    tuple[Token, ...],
    Field(min_length=1, max_length=80),
    BeforeValidator(lambda words: words.split() if isinstance(words, str) else words),
]


class SentenceGivens(Conventions):
    words: Annotated[Words, OnePerWord]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """ROOT, and then what each word is called in questions and answers."""
        return node_names(self.words)

    def are_exact(self, numbers: Iterable[float], decimals: int = 0) -> bool:
        """Whether their sums need no rounding, at the problem's decimals or at these."""
        return fit_in(numbers, max(self.decimals, decimals))


class TaggedGivens(SentenceGivens):
    tags: Annotated[Words, OnePerWord]


def arcs_between(names: Sequence[str], heads: Mapping[int, int]) -> list[Arc]:
    return [Arc(names[head], names[word]) for word, head in heads.items()]


def require_tree(words: Sequence[str], heads: Sequence[int]) -> None:
    if len(heads) != len(words):
        raise ValueError(f"there are {len(words)} words but {len(heads)} heads.")
    for word, head in zip(words, heads, strict=True):
        if not 0 <= head <= len(words):
            raise ValueError(f"the head of {word} is {head}, but heads run from 0 to {len(words)}.")
    for position, word in enumerate(words, 1):
        for _ in words:
            position = position and heads[position - 1]
        if position:
            raise ValueError(f"the heads form a cycle, so {word} cannot be reached from ROOT.")


def crossing_arcs(heads: Sequence[int]) -> tuple[int, int] | None:
    """The dependents of the first two arcs that cross. The arc from ROOT counts too."""
    spans = {word: sorted((head, word)) for word, head in enumerate(heads, 1)}
    for one, (left, right) in spans.items():
        for other, (other_left, other_right) in spans.items():
            if left < other_left < right < other_right:
                return one, other
    return None


def require_projective_tree(words: Sequence[str], heads: Sequence[int]) -> None:
    require_tree(words, heads)
    if crossing := crossing_arcs(heads):
        names = ("ROOT", *words)
        one, other = (f"{names[heads[word - 1]]}->{names[word]}" for word in crossing)
        raise ValueError(
            f"the tree is non-projective: {one} crosses {other}. "
            "These moves cannot build crossing arcs."
        )
