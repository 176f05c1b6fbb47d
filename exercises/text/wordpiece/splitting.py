"""WordPiece's split of a word, as BERT does it, and the wrong ways that students go about it."""

import unicodedata
from collections.abc import Callable, Container, Iterator
from functools import cache

UNKNOWN = "[UNK]"
INSIDE = "##"

Pieces = Container[str]

# BERT makes a word of each of these characters.
_IDEOGRAPHS = ((0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x2FA1F))


def is_one_word(word: str) -> bool:
    """Whether BERT would treat it as a single word, and a student could type its pieces."""
    kinds = [unicodedata.category(letter)[0] for letter in word]
    return (
        kinds[:1] in (["L"], ["N"])
        and set(kinds) <= set("LMN")
        # Tokenisers disagree on whether marks that Unicode added lately are accents.
        and all(
            unicodedata.ucd_3_2_0.category(letter) == unicodedata.category(letter)
            for letter, kind in zip(word, kinds, strict=True)
            if kind == "M"
        )
        and unicodedata.is_normalized("NFKC", word)
        and not any(low <= ord(letter) <= high for letter in word for low, high in _IDEOGRAPHS)
    )


def uncased(word: str) -> str:
    """Without accents, and lower-cased letter by letter, so that no sigma becomes a final one."""
    letters = unicodedata.normalize("NFD", word)
    return "".join(each.lower() for each in letters if unicodedata.category(each) != "Mn")


def piece_of(word: str, start: int, end: int) -> str:
    return INSIDE * (start > 0) + word[start:end]


def bare(piece: str) -> str:
    return piece.removeprefix(INSIDE)


def matches(word: str, start: int, known: Pieces) -> list[str]:
    """The entries that fit at `start`, from the shortest to the longest."""
    rest = piece_of(word, start, len(word))
    ends = range(len(rest) - len(word) + start + 1, len(rest) + 1)
    return [rest[:end] for end in ends if rest[:end] in known]


def _from_the_left(word: str, next_piece: Callable[[int], list[str]]) -> tuple[list[str], str]:
    pieces: list[str] = []
    start = 0
    while start < len(word) and (found := next_piece(start)):
        pieces += found
        start += len(bare(found[0]))
    return pieces, word[start:]


def _or_unknown(pieces: list[str], rest: str) -> list[str]:
    return [UNKNOWN] if rest else pieces


def longest_first(word: str, known: Pieces) -> tuple[list[str], str]:
    """The pieces taken, and the rest of the word if no entry fits it."""
    return _from_the_left(word, lambda start: matches(word, start, known)[-1:])


def split(word: str, known: Pieces) -> list[str]:
    return _or_unknown(*longest_first(word, known))


def shortest_first(word: str, known: Pieces) -> list[str]:
    return _or_unknown(*_from_the_left(word, lambda start: matches(word, start, known)[:1]))


def unknown_for_the_rest(word: str, known: Pieces) -> list[str]:
    pieces, rest = longest_first(word, known)
    return [*pieces, UNKNOWN] if rest else pieces


def with_any_entry_inside(word: str, known: Pieces) -> list[str]:
    def longest(start: int) -> list[str]:
        fitting = matches(word[start:], 0, known) + matches(word, start, known)
        return sorted(fitting, key=lambda piece: len(bare(piece)))[-1:]

    return _or_unknown(*_from_the_left(word, longest))


def from_the_right(word: str, known: Pieces) -> list[str]:
    pieces: list[str] = []
    while word:
        endings = (piece_of(word, start, len(word)) for start in range(len(word)))
        if not (piece := next((each for each in endings if each in known), None)):
            return [UNKNOWN]
        pieces, word = [piece, *pieces], word.removesuffix(bare(piece))
    return pieces


def _searched(word: str, known: Pieces, rank: Callable[[list[str]], int]) -> list[str]:
    """The full split of least `rank`. Among equals, longer pieces come earlier."""

    def splits(start: int) -> Iterator[list[str]]:
        for piece in reversed(matches(word, start, known)):
            if (rest := best(start + len(bare(piece)))) is not None:
                yield [piece, *rest]

    @cache
    def best(start: int) -> list[str] | None:
        return min(splits(start), key=rank, default=None) if start < len(word) else []

    return best(0) or [UNKNOWN]


def with_backtracking(word: str, known: Pieces) -> list[str]:
    return _searched(word, known, lambda _: 0)


def fewest_pieces(word: str, known: Pieces) -> list[str]:
    return _searched(word, known, len)
