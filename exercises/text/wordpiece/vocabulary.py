"""A real WordPiece vocabulary, and the small part of it that a question prints."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from exercises.authoring import Material
from exercises.errors import quoted
from exercises.text.wordpiece import splitting
from exercises.text.wordpiece.splitting import INSIDE, UNKNOWN

MOST_ENTRIES = 1_000_000


@dataclass(frozen=True, eq=False)
class Vocabulary(Material):
    """A vocab.txt. An entry's id is the number of its line, counted from 0."""

    ids: Mapping[str, int]

    @classmethod
    def parse(cls, text: str) -> Self:
        # Not `splitlines`: some vocabularies have a Unicode line separator as an entry.
        entries = [line.rstrip() for line in re.split(r"\r\n?|\n", text.rstrip())]
        if len(entries) > MOST_ENTRIES:
            raise ValueError(f"it has {len(entries):,} lines; the limit is {MOST_ENTRIES:,}.")
        for number, entry in enumerate(entries, 1):
            if " " in entry or "\t" in entry:
                raise ValueError(
                    f"line {number}, {quoted(entry)}, has a space or tab. A vocab.txt has one "
                    "entry on each line, and nothing else."
                )
        if UNKNOWN not in entries or not any(entry.startswith(INSIDE) for entry in entries):
            raise ValueError(
                f"this is not a WordPiece vocab.txt. It must have one entry on each line, "
                f"among them {UNKNOWN} and some that start with {INSIDE}."
            )
        return cls({entry: at for at, entry in enumerate(entries)})

    def part_for(self, random: Random, words: Sequence[str], size: int) -> dict[str, int]:
        """Entries under which `words` split as under the whole, with decoys up to `size`.

        Leaving out an entry that was not the longest match changes no split.
        """
        chosen = {UNKNOWN}.union(*(splitting.longest_first(word, self.ids)[0] for word in words))
        for decoys in self._decoys(random, words):
            if len(more := chosen.union(decoys)) <= size:
                chosen = more
        return {piece: self.ids[piece] for piece in sorted(chosen)}

    def _decoys(self, random: Random, words: Sequence[str]) -> list[list[str]]:
        """First the pieces of whole wrong splits, and then single entries that fit somewhere."""
        splits, singles = [], []
        for word in words:
            splits += [splitting.from_the_right(word, self.ids)]
            splits += [splitting.with_any_entry_inside(word, self.ids)]
            for start in range(len(word)):
                singles += splitting.matches(word, start, self.ids)
                singles += splitting.matches(word[start:], 0, self.ids)[1:]
        random.shuffle(splits)
        random.shuffle(singles)
        return splits + [[piece] for piece in singles]
