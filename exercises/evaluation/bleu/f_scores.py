"""Recall, precision and their harmonic mean, as ROUGE and chrF share them."""

from collections.abc import Sequence

import numpy as np

from exercises.authoring import Ask, Mistake, Step
from exercises.engine.maths import Expression, symbol, where

SWAPPED = Mistake(
    "swaps-precision-and-recall",
    "You divided by the other text's total. Recall is out of the reference's, and precision is "
    "out of the candidate's.",
    main=True,
)
ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean",
    "You took the plain mean of precision and recall. An F-score is their harmonic mean.",
    main=True,
)


def ask_recall(
    ask: Ask, matches: Expression, wanted: Sequence[int], offered: Sequence[int], is_final: bool
) -> Expression:
    """`wanted` holds the reference's totals, and `offered` the candidate's."""
    hints = (
        "Recall is the share of the reference that is matched.",
        "Divide the matches by the reference's totals.",
    )
    step = Step(
        "recall",
        "The recall of each.",
        symbol="R",
        role="final" if is_final else "working",
        hints=hints,
    )
    return ask(step, matches / symbol("t", wanted), {SWAPPED: matches / np.array(offered)})


def ask_precision(
    ask: Ask, matches: Expression, wanted: Sequence[int], offered: Sequence[int]
) -> Expression:
    hints = (
        "Precision is the share of the candidate that is matched.",
        "Divide the matches by the candidate's totals.",
    )
    step = Step("precision", "The precision of each.", symbol="P", hints=hints)
    return ask(step, matches / symbol("t", offered), {SWAPPED: matches / np.array(wanted)})


def f_score(P: Expression, R: Expression, beta: float = 1) -> Expression:
    """The weighted harmonic mean of P and R, or 0 where nothing matches."""
    below = P + R if beta == 1 else beta**2 * P + R
    return where(below.value != 0, (1 + beta**2) * P * R / below, 0)
