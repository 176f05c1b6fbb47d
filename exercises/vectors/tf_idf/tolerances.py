"""What tf-idf allows for rounding, fixed so that stored exams keep their marks.

The engine's own allowance is a little narrower. A gain is how far a cell moves, in units of the
last decimal, if each of its inputs moves by one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises.engine.maths import Expression
from exercises.vectors.tf_idf.corpus import MOST_DRIFT


def allowing(
    decimals: int, right: Expression, gain: Callable[..., Any], *inputs: Any
) -> Callable[[Any], Any]:
    """A `nearest` function that accepts any written cell which rounding can explain.

    `gain(*inputs)` says how far the rounding of those inputs can move each cell.
    """

    def nearest(written: Any) -> Any:
        theirs, unit = np.atleast_2d(right.value).copy(), 10.0**-decimals
        for place, cell in written.items():
            theirs[place] = cell
        off, reach = np.abs(theirs - right.value), gain(*map(np.asarray, inputs)) * unit
        # Without the cap, writing a tiny norm would make any cosine right.
        allowed = np.minimum(reach, MOST_DRIFT * np.maximum(1, np.abs(right.value)))
        return np.where((off > unit) & (off <= unit + allowed), theirs, right.value)

    return nearest


def _over(top: Any, bottom: Any) -> Any:
    return np.where(bottom != 0, top / np.where(bottom != 0, bottom, 1), 0)


def of_idf(idf: Any, is_base_2: bool) -> Any:
    """The ratio may be rounded first, and log2 may be a quotient of two rounded logarithms."""
    return 1 + is_base_2 * (1 + idf) / (2 * np.log10(2))


def of_weights(tf: Any, idf: Any, tf_is_rounded: bool) -> Any:
    return (np.abs(tf) + tf_is_rounded * np.abs(idf)) * (tf * idf != 0)


def of_norms(vectors: Any) -> Any:
    """The squares may be rounded too, and the root of a small sum magnifies that."""
    weights = (vectors != 0).sum(axis=1)
    return np.sqrt(weights) + _over(weights, 2 * np.linalg.norm(vectors, axis=1))


def of_unit_vectors(unit: Any, norms: Any) -> Any:
    return _over((unit != 0) + np.abs(unit), np.abs(norms[:, None]))


def of_dots(vectors: Any) -> Any:
    """The 1 is for each product, which may be cut short before it is added."""
    shared = vectors[:-1] * vectors[-1] != 0
    return (shared * (1 + np.abs(vectors[:-1]) + np.abs(vectors[-1]))).sum(axis=1)


def of_cosines(cosines: Any, dots: Any, norms: Any) -> Any:
    documents, query = norms[:-1], norms[-1]
    return _over((dots != 0) + np.abs(cosines * (documents + query)), np.abs(documents * query))
