"""The options of every task."""

from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Conventions, Real
from exercises.log_base import LogBase

Features = Literal["counts", "presence"]
Batch = Literal["sum", "mean"]
ZeroScore = Literal["negative", "positive", "update"]
Rate = Annotated[Real, Field(gt=0, le=10)]
Penalty = Annotated[Real, Field(ge=0, le=10)]


class Options(Conventions):
    task: Literal["binary", "softmax", "perceptron", "counts"] = Field(
        "binary",
        description="One step of gradient descent for two classes or for softmax, one pass of the "
        "perceptron, or count vectors alone",
    )
    text: bool = Field(
        True,
        description="Print documents whose words must be counted, and not ready-made feature "
        "vectors",
    )
    features: Features = Field(
        "counts", description="Whether a feature is a word's count, or just 1 if the word occurs"
    )
    bigrams: bool = Field(
        False, description="In the task counts, two of the features are word pairs"
    )
    bias: bool = Field(True, description="The model has a bias")
    signed: bool = Field(
        False, description="In the task binary, print the labels as −1 and +1, and not as 0 and 1"
    )
    rate: Rate | None = Field(
        None, description="The learning rate: 0.5 unless set, or 1 for the perceptron"
    )
    batch: Batch = Field(
        "sum",
        description="In the task binary, whether the loss is the sum or the mean over the examples",
    )
    log_base: LogBase = Field(
        "e", description="The base of the logarithm in the loss; the gradient always uses base e"
    )
    l2: Penalty = Field(
        0,
        description="The strength λ of an L2 penalty on the weights, in the tasks binary and "
        "softmax",
    )
    zero_score: ZeroScore = Field(
        "negative",
        description="The class that the perceptron predicts at a score of 0; with update, a score "
        "of 0 is always an error",
    )

    @property
    def own_rate(self) -> float:
        return self.rate or (1 if self.task == "perceptron" else 0.5)
