"""A step whose answer is a number, a vector or a matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from exercises.engine.maths import Expression
from exercises.toml_questions.evaluation import Scope, require_writable
from exercises.toml_questions.steps.labels import axis_labels
from exercises.toml_questions.steps.question_step import Plan, QuestionStep
from exercises.toml_questions.values import (
    FormulaError,
    UnsuitableError,
    Value,
    described,
    numbers,
)

USUAL_HINTS = ("Find the values that this step needs.", "Work one part out at a time.")


class NumberStep(QuestionStep):
    def _complete(self, plan: Plan, value: Value, scope: Scope) -> None:
        if isinstance(value, str):
            raise FormulaError(f"it is {described(value)}, so the step needs `words` or `options`.")
        fields, right = self.fields, numbers(value)
        require_writable(right)
        if not np.isfinite(right.value).all():
            raise UnsuitableError("it is undefined, as after dividing by 0.")
        own = (self._labels("rows", scope), self._labels("columns", scope))[2 - right.value.ndim :]
        labels = [mine or found for mine, found in zip(own, right.labels, strict=True)]
        plan.answer = right.labelled(*axis_labels(right.value.shape, labels))
        is_maths = self.answer.formula and self.answer.formula.reads_as_maths
        decimals = fields.decimals
        if fields.tolerance and decimals is None:
            decimals = next((at for at in range(2, 8) if 10**-at <= 2 * fields.tolerance), 8)
        plan.step = replace(
            plan.step,
            symbol=self.context.symbol,
            figures=fields.figures,
            decimals=decimals,
            exact=fields.tolerance == 0,
            slack=(fields.tolerance or 0) * 10 ** (decimals or 0),
            hints=plan.step.hints if is_maths else _two_hints(plan.step.hints),
        )

    def _as_answer(self, plan: Plan, value: Value) -> Expression:
        found, like = numbers(value), plan.answer
        if found.value.shape != like.value.shape:
            raise FormulaError(f"it is {described(found)}, and the answer is {described(like)}.")
        return found.labelled(*like.labels) if like.labels else found

    def _ties(self, plan: Plan, scope: Scope) -> list[Any]:
        return []


def _two_hints(hints: tuple[str, ...]) -> tuple[str, ...]:
    """Pads the hints to two. With fewer, the engine adds the formula, here just the answer."""
    return hints + USUAL_HINTS[len(hints) :]
