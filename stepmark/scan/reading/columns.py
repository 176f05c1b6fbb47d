"""A network's output for a line of writing: each character's probability in each thin column."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

BEAM = 24
LEAST_CHANCE = 0.002
# The chance of a character that the network does not see at all.
UNSEEN = 1e-6

Key = TypeVar("Key")


@dataclass(frozen=True)
class Columns:
    """CTC output. Repeats of a character merge, unless the blank "" comes between them.

    So the columns 1, 1, "", 1 spell "11".
    """

    characters: Sequence[str]
    chances: NDArray[np.float32]

    def merged(self, alike: Callable[[str], str]) -> "Columns":
        """Add up the probabilities of characters that `alike` maps together, such as O and 0."""
        names = [alike(each) for each in self.characters]
        characters = list(dict.fromkeys(names))
        belongs = np.array(names)[:, None] == np.array(characters)
        return Columns(characters, self.chances @ belongs.astype(np.float32))

    def likely_texts(self) -> dict[str, float]:
        """The most probable texts, best first, by beam search."""
        beam = {("", ""): 1.0}
        for column in self.chances:
            likely = {int(at): float(column[at]) for at in np.flatnonzero(column > LEAST_CHANCE)}
            longer: dict[tuple[str, str], float] = defaultdict(float)
            for at, its_chance in likeliest(likely, 8).items():
                character = self.characters[at]
                for (text, last), chance in beam.items():
                    added = "" if character == last else character
                    longer[text + added, character] += chance * its_chance
            beam = likeliest(longer, 2 * BEAM) or beam
        texts: dict[str, float] = defaultdict(float)
        for (text, _), chance in beam.items():
            texts[text.strip()] += chance
        return likeliest(texts, BEAM)

    def chance_of(self, text: str) -> float:
        """The text's probability, summed over all its alignments by the CTC forward algorithm."""
        states = ["", *(each for character in text for each in (character, ""))]
        known = {character: at for at, character in enumerate(self.characters)}
        padded = np.pad(self.chances.astype(float), ((0, 0), (0, 1))) + UNSEEN
        # The gap between two characters may be left out, unless they are the same.
        may_skip = np.array([a != b for a, b in zip(states, states[2:], strict=False)])
        reached = np.eye(1, len(states))[0]
        for column in padded[:, [known.get(each, -1) for each in states]]:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[2:] += before[:-2] * may_skip
            reached *= column
        return float(reached[-2:].sum())


def likeliest(chances: Mapping[Key, float], count: int) -> dict[Key, float]:
    return dict(sorted(chances.items(), key=lambda each: -each[1])[:count])
