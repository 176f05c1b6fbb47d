"""Words with a printed WordPiece vocabulary: the givens of wordpiece."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from exercises.authoring import Conventions, Real, Token
from exercises.errors import quoted, suggestion
from exercises.text.wordpiece.splitting import UNKNOWN, is_one_word, split, uncased

MOST_WORDS = 12
MOST_PRINTED = 200


def _spaced(words: Any) -> Any:
    """A sentence, or a list from a command line, comes as one text."""
    return words.replace(",", " ").split() if isinstance(words, str) else words


def _plain_words(words: tuple[str, ...]) -> tuple[str, ...]:
    """Each word labels a row of the answers, which are read without regard to case."""
    uses = Counter(map(str.casefold, words))
    for word in words:
        if not is_one_word(word):
            raise ValueError(
                f"{quoted(word)} is not one word of ordinary letters and digits. BERT cuts text "
                "at spaces, punctuation and Chinese characters first; list the parts as words."
            )
        if uses[word.casefold()] > 1:
            raise ValueError(
                f"{quoted(word)} is listed twice. Capitals do not make it another word."
            )
    return words


def _numbered(vocabulary: Any) -> Any:
    if isinstance(vocabulary, str):
        raise ValueError(
            "must be a list of entries, or a table of their ids. To use a vocab.txt, set the "
            "options `vocabulary` and `words`, with no givens."
        )
    if not isinstance(vocabulary, list | tuple):
        return vocabulary
    if not all(isinstance(piece, str) for piece in vocabulary):
        raise ValueError("each entry must be text, in quotes.")
    if twice := [piece for piece, uses in Counter(vocabulary).items() if uses > 1]:
        raise ValueError(f"the entry {quoted(twice[0])} is listed twice.")
    return {piece: at for at, piece in enumerate(vocabulary)}


def _with_unknown(ids: dict[str, int]) -> dict[str, int]:
    for piece in ids:
        if piece.split() != [piece] or not piece.isprintable() or len(piece) > 50:
            raise ValueError(f"{quoted(piece)} must be up to 50 visible characters, with no space.")
    if twice := [each for each, uses in Counter(ids.values()).items() if uses > 1]:
        raise ValueError(f"two entries have the id {twice[0]}.")
    return ids if UNKNOWN in ids else ids | {UNKNOWN: max(ids.values()) + 1}


Words = Annotated[
    tuple[Token, ...],
    Field(min_length=1, max_length=5000),
    BeforeValidator(_spaced),
    AfterValidator(_plain_words),
]
Embedding = Annotated[tuple[Real, ...], Field(min_length=1, max_length=8)]
Ids = Annotated[
    dict[str, Annotated[int, Field(ge=0, le=10_000_000)]],
    Field(min_length=1, max_length=MOST_PRINTED),
    BeforeValidator(_numbered),
    AfterValidator(_with_unknown),
]


class Casing(Conventions):
    lowercase: bool = Field(True, description="Lower-case each word and drop its accents first")

    def spelt(self, words: Sequence[str]) -> list[str]:
        return [uncased(word) if self.lowercase else word for word in words]


class WordList(Casing):
    words: Words
    vocabulary: Ids
    embeddings: dict[str, Embedding] | None = None

    @cached_property
    def pieces(self) -> dict[str, list[str]]:
        pairs = zip(self.words, self.spelt(self.words), strict=True)
        return {word: split(spelt, self.vocabulary) for word, spelt in pairs}

    @cached_property
    def rows(self) -> dict[float, tuple[float, ...]]:
        """The embedding table, by id."""
        return {self.vocabulary[piece]: row for piece, row in (self.embeddings or {}).items()}

    @model_validator(mode="after")
    def _can_be_looked_up(self) -> Self:
        if len(self.words) > MOST_WORDS:
            raise ValueError(f"there are {len(self.words)} words; the limit is {MOST_WORDS}.")
        if self.embeddings is None:
            return self
        if strays := [piece for piece in self.embeddings if piece not in self.vocabulary]:
            raise ValueError(
                f"`embeddings` has a row for {quoted(strays[0])}, which is not in the vocabulary. "
                + suggestion(strays[0], self.vocabulary)
            )
        if len(set(map(len, self.embeddings.values()))) > 1:
            raise ValueError("the rows of `embeddings` must all have the same length.")
        for word, pieces in self.pieces.items():
            if pieces[-1] not in self.embeddings:
                raise ValueError(
                    f"`embeddings` needs a row for {quoted(pieces[-1])}, the last piece of "
                    f"{quoted(word)}."
                )
        return self
