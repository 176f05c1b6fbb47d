"""The conventions on which courses differ, by task."""

from typing import Literal

from pydantic import Field

from exercises.log_base import LogBase
from exercises.three_decimals import ThreeDecimals


class Weighting(ThreeDecimals):
    log_base: LogBase = Field("2", description="In the task ppmi, the base of the logarithm")
    context_power: float = Field(
        1,
        ge=0.1,
        le=1,
        description="In the task ppmi, the power to which the contexts' totals are raised, often "
        "0.75",
    )
    add_k: float = Field(
        0,
        ge=0,
        le=100,
        description="In the task ppmi, the number that smoothing adds to each count",
    )


class Parallelogram(ThreeDecimals):
    normalise: bool = Field(
        False,
        description="In the task analogy, first scale the three given words' vectors to length 1",
    )
    exclude_inputs: bool = Field(
        True, description="In the task analogy, none of the three given words can be the answer"
    )


class Window(ThreeDecimals):
    window: int = Field(
        2, ge=1, le=5, description="In the task pairs, how many words on each side are the context"
    )


class Powers(ThreeDecimals):
    e: float | None = Field(
        None,
        ge=2,
        le=3,
        description="In the task softmax, a number such as 3 to use in place of e, for an exam "
        "without calculators",
    )


class Update(ThreeDecimals):
    update: Literal["all", "centre", "centre-first"] = Field(
        "all",
        description="In the task negative-sampling, update all the vectors from their old values, "
        "update only the centre, or update the centre first and the others from its new value",
    )


class Options(Weighting, Parallelogram, Window, Powers, Update):
    task: Literal[
        "cosine", "ppmi", "overlap", "analogy", "pairs", "softmax", "negative-sampling"
    ] = Field(
        "cosine",
        description="Cosine similarity, PPMI, the overlap of sets (Jaccard and Dice), an analogy, "
        "or skip-gram's training pairs, softmax or negative sampling",
    )
