"""Probabilities, as the kinds on language models take, print and draw them."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from random import Random
from typing import Annotated

from pydantic import Field

from exercises.authoring import Mistake, Real, Table, printed

Probability = Annotated[Real, Field(ge=0, le=1)]

ADDS_PROBABILITIES = Mistake(
    "adds-probabilities", "You added the probabilities. Multiply them.", main=True
)

# Printed probabilities, such as three of 0.33, may miss a total of 1 by this much.
ROUNDED_AWAY = 0.02


def require_total(probabilities: Iterable[float], what: str, is_whole: bool = True) -> None:
    """They must sum to 1. Unless `is_whole`, outcomes may be left out, so less than 1 will do."""
    mass = round(sum(probabilities), 9)
    if mass > 1 + ROUNDED_AWAY or (is_whole and mass < 1 - ROUNDED_AWAY):
        raise ValueError(f"{what} sum to {mass:g}, but must sum to {'at most ' * (not is_whole)}1.")


def next_word_table(rows: Mapping[str, Mapping[str, float]]) -> Table:
    """A row for each history, and a column for each word that may come next."""
    words = list(dict.fromkeys(word for row in rows.values() for word in row))
    return Table(
        ["after", *words],
        [
            [history, *(printed(row[word]) if word in row else "" for word in words)]
            for history, row in rows.items()
        ],
    )


def draw_distribution(random: Random, size: int, least: int = 2) -> list[float]:
    """Different probabilities in hundredths that sum to 1, largest first.

    None is under `least` hundredths.
    """
    floors = range(least, least + size)
    spare = 100 - sum(floors)
    cuts = sorted(random.choices(range(spare + 1), k=size - 1))
    extras = sorted(end - start for start, end in pairwise([0, *cuts, spare]))
    return [(floor + extra) / 100 for floor, extra in zip(floors, extras, strict=True)][::-1]
