"""The conventions on which courses differ, and the choice of a task."""

from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Real
from exercises.three_decimals import ThreeDecimals

Order = Annotated[int, Field(ge=1, le=4)]
Beta = Annotated[Real, Field(gt=0, le=10)]


class BleuRules(ThreeDecimals):
    reference_length: Literal["closest", "shortest"] = Field(
        "closest",
        description="With several references, the one whose length is used in BLEU's brevity "
        "penalty",
    )
    smoothing: Literal["none", "add-one"] = Field(
        "none",
        description="With add-one, BLEU adds 1 to the matches and the total of every order above "
        "unigrams",
    )
    percent: bool = Field(False, description="Give BLEU from 0 to 100, and not from 0 to 1")


class RougeRules(ThreeDecimals):
    rouge: Literal["f", "recall"] = Field(
        "f", description="Whether each ROUGE score is an F1 score or just the recall"
    )


class ChrfRules(ThreeDecimals):
    beta: Beta = Field(2, description="chrF's β, by which recall counts for more than precision")
    keeps_spaces: bool = Field(False, description="chrF counts a space as a character")


class Options(BleuRules, RougeRules, ChrfRules):
    task: Literal["bleu", "rouge", "chrf", "wer"] = Field(
        "bleu", description="The score to work out; wer is word error rate"
    )
    order: Order | None = Field(
        None,
        description="The length of the longest n-gram; the difficulty decides unless this is set",
    )
