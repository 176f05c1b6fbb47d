"""Applying merges to new words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Frame,
    Lines,
    Lists,
    Mistake,
    Step,
    Table,
    Task,
    Text,
    say,
)
from exercises.errors import quoted
from exercises.text.bpe.givens import Marking, Options, PlainWords, marker_rule
from exercises.text.bpe.merges import (
    MARK,
    Marker,
    Pair,
    Symbols,
    encoded,
    longest_match,
    merged,
    possible_pieces,
    symbols_of,
)
from exercises.text.bpe.word_stock import LONG_WORDS

LONGEST_MATCH = Mistake(
    "longest-match",
    "You took the longest token from the left, as WordPiece does. BPE replays its merges in order.",
    main=True,
)
LAST_MERGE_FIRST = Mistake(
    "last-merge-first", "You began with the last merge. Begin with the first.", main=True
)
LETTERS_ONLY = Mistake(
    "merges-letters-only",
    "You never merged a merged symbol again. It takes part in later merges, like any letter.",
    main=True,
)
NO_MARKER = Mistake(
    "no-marker", f"You left out the marker {MARK}. It is merged like any letter.", main=True
)


def _as_pair(merge: object) -> object:
    parts = merge.replace("+", " ").split() if isinstance(merge, str) else merge
    if isinstance(parts, list | tuple) and len(parts) != 2:
        raise ValueError(f"{quoted(merge)} is not a merge. Write two symbols, as in 'u g'.")
    return parts


class Encoding(Marking):
    task: Literal["apply"] = "apply"
    merges: tuple[Annotated[Pair, BeforeValidator(_as_pair)], ...] = Field(
        min_length=1, max_length=24
    )
    apply_to: PlainWords

    @model_validator(mode="after")
    def _symbols_exist(self) -> Self:
        made: set[str] = set()
        for pair in self.merges:
            for symbol in pair:
                letter = symbol.strip(MARK)[:1]
                at_first = symbols_of(letter * 2, self.marker) if letter.isalpha() else ()
                is_mark = symbol == MARK and self.marker in ("separate", "leading")
                if not (symbol in made or symbol in at_first or is_mark):
                    raise ValueError(
                        f"the merge {quoted(' '.join(pair))} uses {quoted(symbol)}, which is "
                        "neither a letter nor made by an earlier merge, with "
                        f"marker = '{self.marker}'."
                    )
            made.add("".join(pair))
        return self


def statement(given: Encoding) -> list[Block]:
    merges = [[str(at), f"{left} + {right}"] for at, (left, right) in enumerate(given.merges, 1)]
    return [
        say("Byte-pair encoding has learnt these merges, in this order."),
        Table(["", "merge"], merges),
        marker_rule(given.marker, given.apply_to[0]),
        say("Tokenise these words: %s.", ", ".join(given.apply_to)),
    ]


def _history(symbols: Symbols, merges: Sequence[Pair]) -> Text:
    stages = dict.fromkeys(encoded(symbols, merges[:at]) for at in range(len(merges) + 1))
    return say("%s", "  →  ".join("|".join(stage) for stage in stages))


def words_table(before: dict[str, Symbols], pair: Pair | None = None) -> Table:
    """The words after a merge, with those that it changed lit."""
    after = {word: merged(each, pair) if pair else each for word, each in before.items()}
    changed = [(row, 1) for row, word in enumerate(before) if after[word] != before[word]]
    return Table(
        ["word", "symbols"], [[word, " | ".join(each)] for word, each in after.items()], changed
    )


def _frames(words: dict[str, Symbols], merges: Sequence[Pair]) -> list[Frame]:
    frames = [Frame(say("Start from the letters."), [words_table(words)])]
    for at, pair in enumerate(merges, 1):
        frames.append(Frame(say("Merge %s: %s + %s.", at, *pair), [words_table(words, pair)]))
        words = {word: merged(each, pair) for word, each in words.items()}
    return frames


def _last_merge_first(symbols: Symbols, merges: Sequence[Pair]) -> Symbols:
    while fitting := [pair for pair in merges if pair in pairwise(symbols)]:
        symbols = merged(symbols, fitting[-1])
    return symbols


def wrong_splits(word: str, merges: Sequence[Pair], marker: Marker) -> dict[Mistake, Symbols]:
    symbols = symbols_of(word, marker)
    splits = {
        LONGEST_MATCH: longest_match(symbols, merges),
        LAST_MERGE_FIRST: _last_merge_first(symbols, merges),
        LETTERS_ONLY: encoded(symbols, [pair for pair in merges if set(pair) <= set(symbols)]),
    }
    return splits | ({NO_MARKER: encoded(tuple(word), merges)} if marker != "none" else {})


def ask_pieces(
    ask: Ask, words: tuple[str, ...], merges: Sequence[Pair], marker: Marker, is_main: bool = True
) -> None:
    """Asks for each word's tokens.

    Pass `is_main=False` if the words were not drawn to tell the mistakes apart.
    """
    start = {word: symbols_of(word, marker) for word in words}

    def mistakes() -> dict[Mistake, dict[str, Symbols]]:
        splits = {word: wrong_splits(word, merges, marker) for word in words}
        return {
            replace(each, main=is_main): {w: splits[w][each] for w in words}
            for each in splits[words[0]]
        }

    step = Step(
        "pieces",
        "Each word's tokens, with spaces between.",
        Lists(words, "tokens", spellings=possible_pieces(words, marker)),
        weight=len(words),
        role="final",
        hints=(
            "Replay the merges in the order in which they were learnt.",
            "Start from the letters. For each merge in turn, join that pair wherever it stands.",
        ),
    )
    ask(
        step,
        {word: encoded(symbols, merges) for word, symbols in start.items()},
        mistakes,
        working=lambda: [Lines([_history(symbols, merges) for symbols in start.values()])],
        pictures=lambda: _frames(start, merges),
    )


def work(given: Encoding, ask: Ask) -> None:
    ask_pieces(ask, given.apply_to, given.merges, given.marker)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Encoding:
    """Each word gets a merge, and a later merge that the first one blocks.

    In "planet", for example, a + n blocks l + a. Some words also get a merge that builds on an
    earlier one.
    """
    words = random.sample(LONG_WORDS, {"easy": 3, "medium": 5, "hard": 7}[difficulty])
    first, blocked, last = list[Pair](), list[Pair](), list[Pair]()
    for word in words:
        symbols = encoded(symbols_of(word, options.marker), first)
        at = random.randrange(1, max(len(symbols) - 1, 2))
        first.append((symbols[at], symbols[at + 1]))
        blocked.append((symbols[at - 1], symbols[at]))
    for word in words:
        symbols = encoded(symbols_of(word, options.marker), first + blocked)
        last += [pair for pair in pairwise(symbols) if len("".join(pair)) > 2][-1:]
    random.shuffle(blocked)
    merges = list(dict.fromkeys(first + blocked + last[: len(words) // 2 + 1]))
    return Encoding.drawn(options, merges=merges, apply_to=random.sample(words, len(words)))


APPLY = Task(Encoding, statement, work, draw)
