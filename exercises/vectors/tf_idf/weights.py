"""The forms of tf and idf that courses use."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from exercises.engine.maths import Expression, log, symbol, where

TfForm = Literal["count", "relative", "log-one-plus", "one-plus-log"]
IdfForm = Literal["log10", "ln", "log2", "smooth"]
Form = Callable[[Expression, Expression], Expression]


def _one_plus_log(c: Expression, _: Expression) -> Expression:
    return where(c.value > 0, 1 + log(symbol("c", np.maximum(c.value, 1)), 10), 0)


# Each form of tf takes a term's count and its document's length.
TF: dict[TfForm, Form] = {
    "count": lambda c, n: c,
    "relative": lambda c, n: c / n,
    "log-one-plus": lambda c, n: log(1 + c, 10),
    "one-plus-log": _one_plus_log,
}
IDF: dict[IdfForm, Form] = {
    "log10": lambda df, N: log(N / df, 10),
    "ln": lambda df, N: log(N / df),
    "log2": lambda df, N: log(N / df, 2),
    "smooth": lambda df, N: log((1 + N) / (1 + df)) + 1,
}


def tf_of(form: TfForm, counts: Any, lengths: Any) -> Expression:
    return TF[form](symbol("c", counts), symbol("n", lengths[:, None]))


def idf_of(form: IdfForm, df: Any, size: int) -> Expression:
    return IDF[form](symbol(r"\mathrm{df}", df), symbol("N", size))


def cosines_and_drift(vectors: Any, decimals: int) -> tuple[Any, float]:
    """Each row's cosine with the last, and the most that rounding can move one.

    It assumes that the dot product and each norm are off by one unit of the last decimal.
    """
    norms = np.sqrt((vectors**2).sum(axis=1))
    products = norms[:-1] * norms[-1]
    products[products == 0] = np.inf
    cosines = (vectors[:-1] * vectors[-1]).sum(axis=1) / products
    moved = ((cosines != 0) + cosines * (norms[:-1] + norms[-1])) / products
    return cosines, float(moved.max()) / 10.0**decimals
