"""Learning merges from a corpus."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Frame,
    Grid,
    Lists,
    Mistake,
    Step,
    Table,
    Task,
    say,
)
from exercises.errors import counted
from exercises.text.bpe.encoding import NO_MARKER, ask_pieces, words_table
from exercises.text.bpe.givens import Options, PlainWord, PlainWords, Training, marker_rule
from exercises.text.bpe.merges import (
    MARK,
    Corpus,
    Pair,
    Symbols,
    after_merge,
    best_pair,
    encoded,
    learnt,
    longest_match,
    most_frequent,
    pair_counts,
    possible_pieces,
    symbols_of,
)
from exercises.text.bpe.word_stock import FAMILIES

NO_FREQUENCIES = Mistake(
    "ignores-frequencies",
    "You counted each word once. A pair counts as often as its word occurs.",
    main=True,
)
STALE_COUNTS = Mistake(
    "stale-counts",
    "You went on with the first round's counts. Count the pairs again after each merge.",
    main=True,
)
ACROSS_WORDS = Mistake(
    "across-words",
    "You paired the end of a word with the start of the next. Stay inside a word.",
    title="Pairs across words",
)
OTHER_TIE = Mistake("other-tie-rule", "That pair is as frequent, but the tie rule picks another.")

MOST_MERGES = 12
TIE_RULES = {
    "first-met": "the one met first, reading the words in the table's order",
    "alphabetical": "the alphabetically first, by left symbol and then right",
    "greatest": "the alphabetically last, by left symbol and then right",
}


class Learning(Training):
    task: Literal["learn"] = "learn"
    words: dict[PlainWord, Annotated[int, Field(ge=1, le=9999)]] = Field(
        min_length=1, max_length=12
    )
    merges: int | None = Field(None, ge=1, le=MOST_MERGES)
    vocabulary_size: int | None = None
    apply_to: PlainWords | None = None

    @model_validator(mode="after")
    def _has_enough_pairs(self) -> Self:
        if (self.merges is None) == (self.vocabulary_size is None):
            raise ValueError("give either the number of `merges` or a `vocabulary_size`.")
        if not 0 < self.rounds <= MOST_MERGES:
            raise ValueError(
                f"the vocabulary starts with {self.alphabet_size} symbols, and `vocabulary_size` "
                f"must be 1 to {MOST_MERGES} more."
            )
        if (possible := len(learnt(self.corpus, self.rounds, self.ties))) < self.rounds:
            raise ValueError(f"every word is one symbol after {counted(possible, 'merge')}.")
        return self

    @property
    def corpus(self) -> Corpus:
        return {symbols_of(word, self.marker): count for word, count in self.words.items()}

    @property
    def alphabet_size(self) -> int:
        return len({symbol for symbols in self.corpus for symbol in symbols})

    @property
    def rounds(self) -> int:
        return self.merges or (self.vocabulary_size or 0) - self.alphabet_size


def statement(given: Learning) -> list[Block]:
    aim = f"Learn {counted(given.rounds, 'merge')}."
    if given.vocabulary_size:
        aim = (
            "The vocabulary starts as the symbols that occur, and each merge adds one. Learn "
            f"merges until it has {given.vocabulary_size}."
        )
    rules = f"{aim} Of equally frequent pairs, merge {TIE_RULES[given.ties]}."
    if given.ties != "first-met" and given.marker != "none":
        rules += f" {MARK} comes before a."
    if any(letter * 3 in word for word in given.words for letter in word):
        rules += " Count overlapping pairs, and merge from the left."
    if given.apply_to:
        rules += f" Then tokenise: {', '.join(given.apply_to)}."
    return [
        say("Byte-pair encoding is trained on a corpus with these words."),
        Table(["word", *given.words], [["count", *map(str, given.words.values())]]),
        marker_rule(given.marker, next(iter(given.words))),
        say("%s", rules),
    ]


def _once_each(corpus: Corpus) -> Counter[Pair]:
    return pair_counts(dict.fromkeys(corpus, 1))


def _wrong_pairs(given: Learning, corpus: Corpus, merges: list[Pair]) -> dict[Mistake, Pair]:
    """The pair that each mistake would merge, if it is neither right nor another mistake's pair."""
    counts = pair_counts(corpus)
    right = best_pair(counts, given.ties)
    stale = {pair: n for pair, n in pair_counts(given.corpus).items() if pair not in merges}
    tallies: dict[Mistake, Mapping[Pair, int]] = {
        NO_FREQUENCIES: _once_each(corpus),
        STALE_COUNTS: stale,
    }
    if given.marker != "none":
        bare = {encoded(tuple(word), merges): count for word, count in given.words.items()}
        tallies[NO_MARKER] = pair_counts(bare)
    wrong = {
        mistake: best_pair(tally, given.ties)
        for mistake, tally in tallies.items()
        if tally and right not in most_frequent(tally)
    }
    if others := [pair for pair in most_frequent(counts) if pair != right]:
        wrong[OTHER_TIE] = others[0]
    joins = Counter((one[-1], other[0]) for one, other in pairwise(corpus))
    if outside := [pair for pair, _ in joins.most_common() if pair not in counts]:
        wrong[ACROSS_WORDS] = outside[0]
    uses = Counter(wrong.values())
    return {mistake: pair for mistake, pair in wrong.items() if uses[pair] == 1}


def _counts_table(corpus: Corpus, pair: Pair) -> Table:
    counts = pair_counts(corpus)
    leaders = list(dict.fromkeys([pair, *(each for each, _ in counts.most_common(6))]))
    header = ["pair", *(" + ".join(each) for each in leaders)]
    return Table(header, [["count", *(str(counts[each]) for each in leaders)]], [(0, 1)])


def _frames(given: Learning, corpus: Corpus, pair: Pair) -> list[Frame]:
    words, counts = dict(zip(given.words, corpus, strict=True)), _counts_table(corpus, pair)
    return [
        Frame(say("Count the pairs. These are the most frequent."), [words_table(words), counts]),
        Frame(say("Merge %s + %s in every word.", *pair), [words_table(words, pair), counts]),
    ]


def _ways_to_write(pair: Pair) -> list[Symbols]:
    """A student may write the merge of u and g as "u g", "u g ug" or "ug"."""
    return [pair, (*pair, "".join(pair)), ("".join(pair),)]


def _ask_merge(given: Learning, ask: Ask, shape: Lists, corpus: Corpus, merges: list[Pair]) -> Pair:
    counts, number = pair_counts(corpus), len(merges) + 1
    right = best_pair(counts, given.ties)
    step = Step(
        f"merge{number}",
        f"Merge {number}: the two symbols, with a space between.",
        shape,
        role="final",
        hints=(
            "Merge the most frequent pair of neighbours, as the words stand now.",
            "A pair's count is the sum of its words' counts, once for each place where it stands.",
        ),
    )

    def so_far() -> list[Block]:
        words = zip(corpus, given.words.values(), strict=True)
        return [say("The words: %s.", ", ".join(f"{'|'.join(each)} ({n})" for each, n in words))]

    written = ask(
        step,
        {"pair": right},
        lambda: {m: {"pair": pair} for m, pair in _wrong_pairs(given, corpus, merges).items()},
        also=[{"pair": way} for way in _ways_to_write(right)[1:]],
        scene=so_far if merges else None,
        working=lambda: [*so_far(), _counts_table(corpus, right)],
        pictures=partial(_frames, given, corpus, right),
    )
    # A pair that is nowhere in the corpus cannot be merged, so the right one takes its place.
    meant = [pair for pair in (right, *counts) if tuple(written["pair"]) in _ways_to_write(pair)]
    return meant[0] if meant else right


def work(given: Learning, ask: Ask) -> None:
    corpus, merges = given.corpus, list[Pair]()
    shape = Lists(("pair",), "symbols", spellings=possible_pieces(given.words, given.marker))
    corpora = []
    for _ in range(given.rounds):
        if not pair_counts(corpus):  # A student's own merges may use up the pairs.
            break
        corpora.append(corpus)
        merges.append(_ask_merge(given, ask, shape, corpus, merges.copy()))
        corpus = after_merge(corpus, merges[-1])

    def tallied(count: Callable[[Corpus], Counter[Pair]]) -> list[int]:
        found = [count(each)[pair] for each, pair in zip(corpora, merges, strict=True)]
        return found + [0] * (given.rounds - len(found))

    step = Step(
        "counts",
        "The count that each merge's pair had when it was merged.",
        Grid(tuple(f"merge {at + 1}" for at in range(given.rounds)), whole=True),
        weight=given.rounds / 2,
        hints=(
            "Use the words as they stood in that round.",
            "Add up the counts of the pair's words.",
        ),
    )
    ask(step, tallied(pair_counts), lambda: {NO_FREQUENCIES: tallied(_once_each)})
    if given.apply_to:
        ask_pieces(ask, given.apply_to, merges, given.marker, is_main=False)


def _untied_merges(corpus: Corpus, rounds: int) -> list[Pair] | None:
    """The merges, or None if they make a poor problem.

    They do if pairs tie, if the words' counts never matter, or if no merge builds on another.
    """
    merges, frequencies_matter = [], False
    for _ in range(rounds):
        tied = most_frequent(pair_counts(corpus))
        if len(tied) != 1:
            return None
        frequencies_matter = frequencies_matter or tied[0] not in most_frequent(_once_each(corpus))
        merges.append(tied[0])
        corpus = after_merge(corpus, tied[0])
    builds_on_a_merge = any(len("".join(pair).strip(MARK)) > 2 for pair in merges)
    return merges if frequencies_matter and builds_on_a_merge else None


def draw(random: Random, difficulty: Difficulty, options: Options) -> Learning | None:
    size, rounds, new = {"easy": (5, 3, 1), "medium": (6, 4, 2), "hard": (8, 6, 3)}[difficulty]
    family = random.choice(FAMILIES)
    family = random.sample(family, len(family))
    words = dict(zip(family[:size], random.sample(range(1, 16), size), strict=True))
    corpus = {symbols_of(word, options.marker): count for word, count in words.items()}
    if not (merges := _untied_merges(corpus, rounds)):
        return None

    def interest(word: str) -> tuple[bool, int]:
        """Best are words that longest match splits wrongly, and then those with many merges."""
        symbols = symbols_of(word, options.marker)
        pieces = encoded(symbols, merges)
        merges_used = len(symbols) - len(pieces) if len(pieces) > 1 else 0
        return longest_match(symbols, merges) != pieces, merges_used

    alphabet = {symbol for symbols in corpus for symbol in symbols}
    others = [w for w in family[size:] if alphabet.issuperset(symbols_of(w, options.marker))]
    apply_to = sorted(others, key=interest, reverse=True)[:new]
    if len(apply_to) < new:
        return None
    end = {"vocabulary_size": len(alphabet) + rounds} if options.by_size else {"merges": rounds}
    return Learning.drawn(options, words=words, apply_to=apply_to, **end)


LEARN = Task(Learning, statement, work, draw)
