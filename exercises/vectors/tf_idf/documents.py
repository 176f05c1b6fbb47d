"""Drawing term counts, and short documents that have those counts and make sense."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from exercises.authoring import Difficulty


@dataclass(frozen=True)
class Theme:
    """Any of `terms` suits any gap in any of `sentences`, which hold no term themselves."""

    terms: Sequence[str]
    sentences: Sequence[str]

    def document(self, random: Random, terms: Sequence[str]) -> str:
        """Holds each of `terms` as often as it is listed, which is at most five times."""
        left, unused = random.sample(terms, len(terms)), random.sample(self.sentences, k=10)
        written = []
        while left:
            gaps = [left.pop()]
            if other := next((term for term in left if term != gaps[0]), None):
                gaps.append(left.pop(left.index(other)))
            sentence = next(each for each in unused if each.count("{}") == len(gaps))
            unused.remove(sentence)
            written.append(sentence.format(*gaps) + ".")
        return " ".join(written)


def _theme(terms: str, sentences: str) -> Theme:
    return Theme(terms.split(), [each.strip() for each in sentences.split(".")[:-1]])


THEMES = [
    _theme(
        "beans bread cheese eggs fish noodles rice salad soup",
        """We ordered {} with {}. Anna bought {} and {}. The cafe serves {} and {}.
        Omar asked for {} or {}. Lena packed {} and {}. Everyone likes {}. Mei wanted more {}.
        We ran out of {}. Hugo brought {}. Sara had {} for lunch.""",
    ),
    _theme(
        "bears deer ducks eagles foxes frogs owls rabbits wolves",
        """The park has {} and {}. We saw {} and {}. Ravi draws {} and {}.
        The film shows {} and {}. Nina studies {} and {}. Rangers count the {}. Kofi looked for {}.
        Few {} live here. Ivan read about {}. Visitors love the {}.""",
    ),
    _theme(
        "chess cricket football golf hockey judo rugby squash tennis",
        """The club offers {} and {}. Aiko enjoys {} and {}. We watched {} and then {}.
        Pablo coaches {} and {}. The paper covers {} and {}. Lena took up {}. Omar teaches {}.
        Mei is good at {}. We talked about {}. Hugo gave up {}.""",
    ),
    _theme(
        "apples cherries figs grapes lemons melons olives pears plums",
        """The farm grows {} and {}. We picked {} and {}. The stall sells {} and {}.
        Sara washed the {} and {}. Ivan weighed {} and {}. The {} are ripe. Nina loves {}.
        Frost harmed the {}. Ravi bought {}. The price of {} fell.""",
    ),
    _theme(
        "art biology drama history law maths music physics poetry",
        """Kofi studies {} and {}. The school teaches {} and {}. We revised {} and then {}.
        Anna reads about {} and {}. The quiz covers {} and {}. Pablo chose {}. Aiko enjoys {}.
        The {} class is full. Lena passed {}. Mei finds {} hard.""",
    ),
]

# The number of documents, and the choices for the terms' dfs. Each choice takes similar work.
SIZES: dict[Difficulty, tuple[int, list[tuple[int, ...]]]] = {
    "easy": (4, [(1, 2, 2, 3), (1, 2, 3, 3), (1, 2, 2, 4)]),
    "medium": (4, [(1, 1, 2, 3, 4), (1, 2, 2, 3, 3), (1, 2, 2, 3, 4)]),
    "hard": (5, [(1, 2, 2, 3, 3, 5), (1, 1, 2, 3, 4, 5), (1, 2, 3, 3, 3, 4)]),
}
LONGEST_DOCUMENT = 6


def draw_counts(random: Random, difficulty: Difficulty) -> Any:
    """A row for each document, and a last one for a query of terms that are not in all of them."""
    size, profiles = SIZES[difficulty]
    df = random.sample(profile := random.choice(profiles), len(profile))
    held: list[list[int]] = [[] for _ in range(size)]
    for term, holders in enumerate(df):
        for terms in sorted(held, key=lambda terms: len(terms) + 2 * random.random())[:holders]:
            terms.append(term)
    counts = np.zeros((size + 1, len(df)))
    for row, terms in zip(counts, held, strict=False):
        room = LONGEST_DOCUMENT - len(terms)
        for term in terms + random.choices(terms, k=random.randint(min(1, room), min(3, room))):
            row[term] += 1
    telling = [term for term, holders in enumerate(df) if holders < size]
    counts[-1, random.sample(telling, 3 if difficulty == "hard" else 2)] = 1
    return counts
