"""The conventions on which courses differ, and the choice of a task."""

from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Conventions, Real
from exercises.log_base import LogBase
from exercises.three_decimals import ThreeDecimals

Temperature = Annotated[Real, Field(ge=0.05, le=100)]
Mass = Annotated[Real, Field(gt=0, le=1)]
Exponent = Annotated[Real, Field(ge=0, le=2)]


class NucleusRule(Conventions):
    nucleus: Literal["reaches", "exceeds"] = Field(
        "reaches",
        description="Whether top-p stops when the kept probability reaches p, or only when it "
        "exceeds p",
    )


class SamplingRules(ThreeDecimals, NucleusRule):
    temperature_first: bool = Field(
        True,
        description="In the task sampling, apply the temperature before top-k and top-p, and not "
        "after",
    )
    renormalise: bool = Field(
        True, description="In the task sampling, renormalise between top-k and top-p"
    )


class BeamRules(ThreeDecimals):
    finished: Literal["shrinks", "competes"] = Field(
        "shrinks",
        description="In beam search, a finished hypothesis is set aside and the beam shrinks, or "
        "it competes for a place in later rounds",
    )
    scores: Literal["probabilities", "logs"] = Field(
        "probabilities",
        description="Whether beam search scores a hypothesis by its probability or by the "
        "logarithm of that",
    )
    counts_end: bool = Field(
        True,
        description="When beam search normalises for length, the length includes the end token",
    )
    log_base: LogBase = Field("e", description="The base of the logarithms in beam search")


class Options(SamplingRules, BeamRules):
    task: Literal["beam", "sampling", "temperature", "top-k", "top-p", "outputs"] = Field(
        "beam",
        description="Greedy and beam search; sampling with a temperature, top-k and top-p "
        "together; one of those three alone; or the number of outputs that top-p allows",
    )
    alpha: Exponent | None = Field(
        None,
        description="Beam search divides each final log probability by the length to this power, "
        "and 0 turns that off; unless set, it is 0, 1 or 0.7 by difficulty",
    )
