"""N-grams, and how often each occurs."""

from collections import Counter
from collections.abc import Iterable, Sequence

START, END, UNKNOWN = "<s>", "</s>", "<UNK>"
ORDER_NAMES = {1: "unigram", 2: "bigram", 3: "trigram"}

# A history, and then the word that is predicted from it.
Gram = tuple[str, ...]


def padded(words: Sequence[str], starts: int, ends: int) -> Gram:
    return (*[START] * starts, *words, *[END] * ends)


def predictions(tokens: Gram, order: int) -> list[Gram]:
    """Each token but <s>, after as much of its history as the model sees."""
    return [tokens[max(at + 1 - order, 0) : at + 1] for at, t in enumerate(tokens) if t != START]


def label(gram: Gram) -> str:
    """As inside P(...): "cats | dogs chase"."""
    return f"{gram[-1]} | {' '.join(gram[:-1])}" if gram[:-1] else gram[-1]


class Counts:
    """What follows each history, and how often. The empty history holds the unigrams."""

    def __init__(self, grams: Iterable[Gram]) -> None:
        self.grams = Counter(grams)
        self._after: dict[Gram, dict[str, int]] = {}
        for gram, count in self.grams.items():
            self._after.setdefault(gram[:-1], {})[gram[-1]] = count

    @classmethod
    def in_sentences(cls, sentences: Iterable[Gram], order: int, counts_start: bool) -> "Counts":
        return cls(
            tokens[end - size : end]
            for tokens in sentences
            for end, token in enumerate(tokens, 1)
            if counts_start or token != START
            for size in range(1, min(order, end) + 1)
        )

    def continuations(self) -> "Counts":
        """Kneser-Ney's counts: how many different tokens come before each n-gram."""
        return Counts(gram[1:] for gram in self.grams if len(gram) > 1)

    def after(self, history: Gram) -> dict[str, int]:
        return self._after.get(history, {})

    def of(self, grams: Iterable[Gram]) -> list[int]:
        return [self.grams[gram] for gram in grams]

    def of_histories(self, grams: Iterable[Gram]) -> list[int]:
        return [sum(self.after(gram[:-1]).values()) for gram in grams]

    def of_words(self, grams: Iterable[Gram]) -> list[int]:
        return [self.grams[gram[-1:]] for gram in grams]

    def of_followers(self, grams: Iterable[Gram]) -> list[int]:
        """How many different tokens follow each history."""
        return [len(self.after(gram[:-1])) for gram in grams]

    def of_histories_less_ends(self, grams: Sequence[Gram]) -> list[int]:
        """Each history's count as it would be if the sentences had no end markers."""
        rows = [self.after(gram[:-1]) for gram in grams]
        return [sum(row.values()) - row.get(END, 0) for row in rows]

    def longest_seen(self, gram: Gram) -> int:
        """The length of the longest ending of the n-gram that occurs."""
        return max((n for n in range(1, len(gram) + 1) if self.grams[gram[-n:]]), default=0)
