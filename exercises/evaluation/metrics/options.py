"""The options of every task."""

from typing import Literal

from pydantic import Field

from exercises.authoring import Conventions

GoldIn = Literal["rows", "columns"]
MacroF1 = Literal["mean", "harmonic"]
StrayTag = Literal["ignored", "starts"]
Marginals = Literal["separate", "pooled"]


class Options(Conventions):
    task: Literal["classes", "spans", "brackets", "attachment", "kappa"] = Field(
        "classes",
        description="What is scored: classes in a confusion matrix, spans in BIO tags, a parse's "
        "brackets (PARSEVAL), attachment (UAS and LAS), or two annotators' agreement (kappa)",
    )
    gold_in: GoldIn = Field(
        "rows",
        description="Whether the gold classes are the rows or the columns of a confusion matrix",
    )
    macro_f1: MacroF1 = Field(
        "mean",
        description="Whether macro F1 is the mean of the classes' F1 scores, or the harmonic mean "
        "of macro precision and macro recall",
    )
    stray: StrayTag = Field(
        "ignored",
        description="In the task spans, whether an I tag that continues no span is ignored or "
        "starts a new one",
    )
    labelled: bool = Field(
        True, description="In the task brackets, a bracket is right only if its label matches too"
    )
    root: bool = Field(True, description="In the task brackets, the outermost bracket is scored")
    punctuation: bool = Field(
        False, description="In the task attachment, punctuation is scored like any word"
    )
    marginals: Marginals = Field(
        "separate",
        description="In the task kappa, estimate chance agreement from each annotator's separate "
        "shares of the classes (Cohen), or from their pooled shares",
    )
