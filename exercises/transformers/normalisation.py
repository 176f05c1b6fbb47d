"""Layer normalisation: the variance of a row about its mean, and the division by its root."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from pydantic import Field

from exercises.authoring import Ask, Conventions, Formula, Mistake, Step, rounded
from exercises.engine.maths import Expression, sqrt, stage, symbol, total
from exercises.transformers.head import Wrong

NO_RESIDUAL = Mistake(
    "no-residual",
    "You went on from the block's output alone. The residual connection adds the block's input.",
)
SAMPLE_VARIANCE = Mistake(
    "sample-variance", "You divided the squares by d − 1. Here the variance divides by d."
)
POPULATION_VARIANCE = Mistake(
    "population-variance", "You divided the squares by d. Here the variance divides by d − 1."
)
ROOT_FOR_VARIANCE = Mistake(
    "root-for-variance",
    "You took the standard deviation for the variance. The variance is its square.",
)
UNCENTRED_SQUARES = Mistake(
    "uncentred-variance", "You squared the entries themselves. Subtract the mean first."
)
DIVIDES_BY_VARIANCE = Mistake(
    "divides-by-variance", "You divided by the variance. Divide by its square root."
)
EPS_OUTSIDE = Mistake(
    "eps-outside-root",
    "You added ε to the square root. Add it to the variance, inside the root.",
    title="Adds ε outside the root",
)
NO_CENTRING = Mistake("no-centring", "You did not subtract the mean. Subtract it, and then divide.")

NORMALISING = "Move the entries so that their mean is 0, and then scale them to a spread of 1."


class NormRules(Conventions):
    variance: Literal["population", "sample"] = Field(
        "population",
        description="Whether the variance of d numbers divides by d (population) or by d − 1 "
        "(sample)",
    )
    eps: float = Field(
        0.0,
        ge=0,
        le=1,
        description="The small number ε that is added to the variance before its root is taken",
    )


def definitions(rules: NormRules, row: str = "r") -> Formula:
    """What a question prints, for a row of $d$ numbers."""
    divisor = "d - 1" if rules.variance == "sample" else "d"
    return Formula(
        rf"\mu = \frac{{\sum_i {row}_i}}{{d}}, \qquad "
        rf"v = \frac{{\sum_i ({row}_i - \mu)^2}}{{{divisor}}}, \qquad "
        rf"n_i = \frac{{{row}_i - \mu}}{{{root_of(rules, symbol('v', 1)).formula}}}"
    )


def with_eps(rules: NormRules) -> str:
    """Words such as ", with ε = 0.01" for the statement, or nothing if ε is 0."""
    digits, _, power = f"{rules.eps:.12g}".partition("e")
    if power:
        digits = ("" if digits == "1" else rf"{digits} \times ") + f"10^{{{int(power)}}}"
    return rf", with $\epsilon = {digits}$" if rules.eps else ""


def beside(per_row: Any) -> Any:
    """One number for each row, as a column that can be subtracted from the rows."""
    return per_row[:, None] if np.ndim(per_row) else per_row


def divisor_of(rules: NormRules, rows: Any) -> int:
    return int(rows.shape[-1]) - (rules.variance == "sample")


def normalised(rules: NormRules, rows: Any) -> Any:
    """Layer normalisation of plain arrays, with no steps."""
    centred = rows - rows.sum(axis=-1, keepdims=True) / rows.shape[-1]
    variance = (centred**2).sum(axis=-1, keepdims=True) / divisor_of(rules, rows)
    return centred / np.sqrt(variance + rules.eps)


def variance_of(rules: NormRules, ask: Ask, r: Expression, mu: Expression) -> Expression:
    divisor = symbol("d - 1" if rules.variance == "sample" else "d", divisor_of(rules, r.value))
    return total(ask.aside(stage(r - beside(mu)) ** 2)) / divisor


def wrong_variances(rules: NormRules, r: Any, mu: Any) -> Wrong:
    squares, divisor = ((r - beside(mu)) ** 2).sum(axis=-1), divisor_of(rules, r)
    other, off = (POPULATION_VARIANCE, 1) if rules.variance == "sample" else (SAMPLE_VARIANCE, -1)
    return {
        UNCENTRED_SQUARES: (r**2).sum(axis=-1) / divisor,
        other: squares / (divisor + off),
        ROOT_FOR_VARIANCE: np.sqrt(squares / divisor),
    }


def root_of(rules: NormRules, v: Expression) -> Expression:
    return sqrt(v + symbol(r"\epsilon", rules.eps) if rules.eps else v)


def ask_divided(
    rules: NormRules,
    ask: Ask,
    step: Step,
    centred: Expression,
    v: Expression,
    wrong: Callable[[], Wrong],
) -> Expression:
    """A student may divide by the rounded root, or multiply by its rounded reciprocal."""
    root: Expression = beside(stage(ask.aside(root_of(rules, v))))

    @np.errstate(all="ignore")  # A student's variance may be 0.
    def by_reciprocal(_: object) -> Any:
        factors = [rounded(each, rules.decimals) for each in np.ravel(1 / root.value).tolist()]
        return centred.value * np.reshape(factors, root.value.shape)

    return ask(step, centred / root, wrong, nearest=by_reciprocal)


def wrong_divisions(rules: NormRules, r: Any, mu: Any, v: Any) -> dict[Mistake, Any]:
    centred, v = r - beside(mu), beside(v)
    found = {DIVIDES_BY_VARIANCE: centred / (v + rules.eps)}
    if rules.eps:
        found[EPS_OUTSIDE] = centred / (np.sqrt(v) + rules.eps)
    return found | {NO_CENTRING: r / np.sqrt(v + rules.eps)}
