"""Ranked lists of results, each of them relevant or not."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from exercises.authoring import Block, Mistake, Size, Table, say
from exercises.three_decimals import ThreeDecimals

SUM_FOR_MEAN = Mistake(
    "sum-for-mean",
    "You added the queries' scores and stopped. Divide by the number of queries.",
    main=True,
)

# A longer list is too wide for a row of a table.
WIDEST = 12

Rank = Annotated[int, Field(ge=1, le=1000)]
Ranks = Annotated[
    tuple[Rank, ...], Field(max_length=20), AfterValidator(lambda ranks: tuple(sorted(ranks)))
]


class Results(ThreeDecimals):
    """`hits` has, for each query, the ranks at which relevant documents came."""

    hits: Annotated[tuple[Ranks, ...], Field(min_length=1), Size("queries", most=12)]
    returned: Rank

    @property
    def queries(self) -> tuple[str, ...]:
        return tuple(f"Q{at}" for at in range(1, len(self.hits) + 1))

    @model_validator(mode="after")
    def _ranks_exist(self) -> Self:
        for query, ranks in zip(self.queries, self.hits, strict=True):
            if len(set(ranks)) < len(ranks):
                raise ValueError(f"{query} lists a rank twice. `hits` holds ranks, not 0s and 1s.")
            if ranks and ranks[-1] > self.returned:
                raise ValueError(f"{query} has rank {ranks[-1]}, but {self.returned} are returned.")
        return self


def results_blocks(given: Results) -> list[Block]:
    opening = f"A search engine returns {given.returned} documents for each query."
    rows = list(zip(given.queries, given.hits, strict=True))
    if given.returned > WIDEST:
        listed = [[query, ", ".join(map(str, hits)) or "none"] for query, hits in rows]
        return [say(opening), Table(["", "ranks of the relevant ones"], listed, wordy=True)]
    ranks: Sequence[int] = range(1, given.returned + 1)
    marked = [[query, *("R" if at in hits else "·" for at in ranks)] for query, hits in rows]
    return [say(f"{opening} R marks a relevant one."), Table(["rank", *map(str, ranks)], marked)]
