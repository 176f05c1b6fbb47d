"""RMS normalisation, which divides a row by its root mean square and never centres it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from exercises.authoring import Ask, Formula, Mistake, Step
from exercises.engine.maths import Expression, symbol, total
from exercises.transformers import normalisation as norm
from exercises.transformers.head import Role, Wrong
from exercises.transformers.normalisation import NormRules, beside

CENTRES = Mistake(
    "subtracts-mean",
    "You subtracted the mean, as layer norm does. RMS norm leaves it in.",
    main=True,
)
NO_MEAN = Mistake(
    "sum-of-squares", "You stopped at the sum of the squares. Divide it by d.", main=True
)
SQUARES_MEAN = Mistake("squares-the-mean", "You squared the mean. Square first, and then average.")
EARLY_ROOT = Mistake("root-for-mean-square", "You gave the root of m. Here m is the mean square.")
NO_ROOT = Mistake(
    "divides-by-mean-square", "You divided by the mean square. Divide by its root.", main=True
)
EPS_OUTSIDE = replace(
    norm.EPS_OUTSIDE, explanation="You added ε to the square root. Add it to m, inside the root."
)


def definitions(rules: NormRules, row: str) -> Formula:
    root = norm.root_of(rules, symbol("m", 1)).formula
    return Formula(rf"m = \frac{{\sum_i {row}_i^2}}{{d}}, \qquad n_i = \frac{{{row}_i}}{{{root}}}")


def normalised(rules: NormRules, rows: Any) -> Any:
    """RMS normalisation of plain arrays, with no steps."""
    return rows / np.sqrt((rows**2).mean(axis=-1, keepdims=True) + rules.eps)


def ask_normalised(
    rules: NormRules, ask: Ask, r: Expression, role: Role, more: Callable[[], Wrong]
) -> Expression:
    is_matrix, squares = r.value.ndim > 1, total(r**2)
    prompt = f"The mean square $m$ of {'each row of ' * is_matrix}${r.formula}$."
    hint = "Square the entries as they are, with no mean taken off, and average the squares."
    mean_square = squares / symbol("d", r.value.shape[-1])
    m = ask(
        Step("mean_square", prompt, hints=[hint], symbol="m"),
        mean_square,
        lambda: {
            CENTRES: r.value.var(axis=-1),
            NO_MEAN: squares,
            SQUARES_MEAN: r.value.mean(axis=-1) ** 2,
            EARLY_ROOT: np.sqrt(mean_square.value),
        },
    )

    def wrong() -> Wrong:
        rows, under = r.value, beside(m.value)
        found = {
            CENTRES: (rows - rows.mean(axis=-1, keepdims=True)) / np.sqrt(under + rules.eps),
            NO_ROOT: rows / (under + rules.eps),
        }
        if rules.eps:
            found[EPS_OUTSIDE] = rows / (np.sqrt(under) + rules.eps)
        return {**found, **more()}

    prompt = f"The normalised vector{'s' * is_matrix}"
    hint = "Shrink the whole row by one factor, so that its mean square becomes 1."
    step = Step("normalised", prompt, weight=1.5, slack=2, role=role, hints=[hint], symbol="n")
    return norm.ask_divided(rules, ask, step, r, m, wrong)
