"""Words as rows of symbols, and what a merge does to them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal

MARK = "_"

Marker = Literal["none", "separate", "fused", "leading"]
TieRule = Literal["first-met", "alphabetical", "greatest"]
Symbols = tuple[str, ...]
Pair = tuple[str, str]
# Each word's symbols, with how often the word occurs.
Corpus = Mapping[Symbols, int]


def symbols_of(word: str, marker: Marker) -> Symbols:
    return {
        "none": (*word,),
        "separate": (*word, MARK),
        "fused": (*word[:-1], word[-1] + MARK),
        "leading": (MARK, *word),
    }[marker]


def merged(symbols: Symbols, pair: Pair) -> Symbols:
    """Merges the pair from the left, so that a + a turns a a a into aa a."""
    if pair[0] not in symbols:
        return symbols
    result: list[str] = []
    for symbol in symbols:
        if symbol == pair[1] and result and result[-1] == pair[0]:
            result[-1] += symbol
        else:
            result.append(symbol)
    return tuple(result)


def encoded(symbols: Symbols, merges: Iterable[Pair]) -> Symbols:
    for pair in merges:
        symbols = merged(symbols, pair)
    return symbols


def after_merge(corpus: Corpus, pair: Pair) -> Corpus:
    return {merged(symbols, pair): count for symbols, count in corpus.items()}


def pair_counts(corpus: Corpus) -> Counter[Pair]:
    """How often each pair of neighbours occurs, in the order in which the pairs are first met."""
    counts = Counter[Pair]()
    for symbols, count in corpus.items():
        for pair in pairwise(symbols):
            counts[pair] += count
    return counts


def most_frequent(counts: Mapping[Pair, int]) -> list[Pair]:
    most = max(counts.values(), default=0)
    return [pair for pair, count in counts.items() if count == most]


def best_pair(counts: Mapping[Pair, int], ties: TieRule) -> Pair:
    tied = most_frequent(counts)
    return {"first-met": tied[0], "alphabetical": min(tied), "greatest": max(tied)}[ties]


def learnt(corpus: Corpus, limit: int, ties: TieRule) -> list[Pair]:
    """The first `limit` merges, or fewer if every word becomes one symbol before that."""
    merges: list[Pair] = []
    while len(merges) < limit and (counts := pair_counts(corpus)):
        merges.append(best_pair(counts, ties))
        corpus = after_merge(corpus, merges[-1])
    return merges


def longest_match(symbols: Symbols, merges: Sequence[Pair]) -> Symbols:
    """WordPiece's way to split, with BPE's vocabulary."""
    tokens, pieces = {left + right for left, right in merges}, []
    while symbols:
        starts = range(2, len(symbols) + 1)
        size = max((n for n in starts if "".join(symbols[:n]) in tokens), default=1)
        pieces.append("".join(symbols[:size]))
        symbols = symbols[size:]
    return tuple(pieces)


def possible_pieces(words: Iterable[str], marker: Marker) -> Symbols:
    """Every piece that a student might write, rightly or not: each substring of each word."""
    texts = ["".join(symbols_of(word, marker)) for word in words]
    pieces = {t[start:end] for t in texts for end in range(len(t) + 1) for start in range(end)}
    return tuple(sorted(pieces))
