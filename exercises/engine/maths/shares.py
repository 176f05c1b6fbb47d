"""Softmax, with its mistakes and its pictures."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from exercises.engine.maths.expression import (
    Alias,
    Definition,
    Expression,
    Labels,
    Meaning,
    Operand,
)
from exercises.engine.maths.functions import exp, stage, total, where
from exercises.engine.maths.notation import Form
from exercises.engine.maths.softmax_pictures import row_frames, table_frames
from exercises.engine.mistakes import Mistake
from exercises.engine.pictures import Frame
from exercises.engine.precision import Precision

SKIPS_EXP = Mistake(
    "skips-exp", "You divided each score by its row's sum. Softmax first raises e to each score."
)
NO_SOFTMAX = Mistake(
    "no-softmax",
    "You used the scores themselves as weights. Apply softmax, so that each row sums to 1.",
)
DOWN_COLUMNS = Mistake(
    "softmax-down-columns", "You applied softmax down the columns. Apply it along each row."
)
NOT_NORMALISED = Mistake(
    "stops-at-exp", "You raised e to each score, and stopped. Divide each power by their sum."
)

FORM = Form(r"\mathrm{softmax}(#)")
IDEA = "Softmax raises $e$ to each score, and then turns the powers into shares that sum to 1."


def _shifts(scores: Any) -> Any:
    """What to subtract from each row before raising e to it.

    As on a calculator, that is 0 unless the powers would overflow or round away to nothing.
    """
    tops = scores.max(axis=-1, keepdims=True)
    return tops * ((tops < -1) | (tops > 20))


def _visible(scores: Any, hidden: Any) -> Any:
    return scores if hidden is None else np.where(hidden, -np.inf, scores)


def _powers(scores: Any, hidden: Any) -> Any:
    visible = _visible(scores, hidden)
    return np.exp(visible - _shifts(visible))


def _shares(powers: Any) -> Any:
    return powers / powers.sum(axis=-1, keepdims=True)


def _value(hidden: Any, scores: Any) -> Any:
    return _shares(_powers(scores, hidden))


def _spelt_out(hidden: Any, scores: Expression) -> Expression:
    shifts, seen = _shifts(_visible(scores.value, hidden)), True if hidden is None else ~hidden
    shifted = where(shifts != 0, scores - shifts, scores)
    powers = stage(where(seen, exp(shifted), 0))
    sums = stage(total(powers, among=seen))
    return where(seen, powers / (sums[:, None] if sums.value.ndim else sums), 0)


def _mistakes(hidden: Any, scores: Any) -> dict[Mistake, Any]:
    zeroed = scores if hidden is None else np.where(hidden, 0, scores)
    wrong = {SKIPS_EXP: _shares(zeroed), NO_SOFTMAX: zeroed}
    if scores.ndim == 2:
        wrong[DOWN_COLUMNS] = _value(None, _visible(scores, hidden).T).T
        if hidden is not None:  # A column may be masked from top to bottom.
            wrong[DOWN_COLUMNS][hidden] = 0
    return wrong | {NOT_NORMALISED: _powers(scores, hidden)}


def _pictures(
    hidden: Any, node: Definition, labels: Labels, precision: Precision
) -> Sequence[Frame]:
    scores = _visible(node._parts[0].value, hidden)
    powers = _powers(scores, None)
    if scores.ndim == 1:
        return row_frames(scores, powers, labels[0], precision.digits)
    return table_frames(scores, powers, labels[0], labels[1], precision.digits)


def _meaning(hidden: Any) -> Meaning:
    return Meaning(
        FORM,
        partial(_value, hidden),
        partial(_spelt_out, hidden),
        IDEA,
        partial(_mistakes, hidden),
        partial(_pictures, hidden),
    )


_UNMASKED = _meaning(None)


def softmax(
    scores: Operand, hidden: Any = None, aside: Callable[[Any], Any] | None = None
) -> Expression:
    """Of a vector, or of each row. `hidden` is true where a mask leaves a score out.

    Its mistakes are skips-exp, no-softmax, softmax-down-columns and stops-at-exp. A step with a
    fixed `slack` passes `ask.aside`, so that students may round the powers.
    """
    shares = Definition(_UNMASKED if hidden is None else _meaning(hidden), scores)
    if aside is None:
        return shares
    powers = _powers(np.asarray(scores), hidden)
    short = aside(powers)
    return shares if short is powers else Alias(shares, value=_shares(short))
