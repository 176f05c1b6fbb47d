"""A step with lettered options, which each sheet has in its own order."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from exercises.engine.blocks import Block, Text
from exercises.engine.markup import Prose
from exercises.engine.mistakes import Mistake
from exercises.engine.shapes import Choice
from exercises.errors import InputError, suggestion
from exercises.toml_questions.definitions import Definition
from exercises.toml_questions.evaluation import Scope
from exercises.toml_questions.question_file import LETTERS, StepFields
from exercises.toml_questions.steps.labels import among, texts_in
from exercises.toml_questions.steps.question_step import Context, Plan, QuestionStep
from exercises.toml_questions.values import (
    Plain,
    UnsuitableError,
    Value,
    words,
)
from exercises.toml_questions.wording import as_text

# As in "none of the above" or "A and B", which shuffling would spoil.
_BY_POSITION = re.compile(r"(?i:\b(above|below)\b)|\b[A-L] (and|or) [A-L]\b")


class ChoiceStep(QuestionStep):
    """A formula knows an option by its text in the file, and a student by its letter."""

    def __init__(self, fields: StepFields, context: Context) -> None:
        self.sources = [
            normalize("NFC", " ".join(option.text.split())) for option in fields.options
        ]
        super().__init__(fields, context)
        self.texts = [self._wording("options", option.text) for option in fields.options]
        self.whys = [self._wording("options", option.why) for option in fields.options]

    @property
    def shuffles(self) -> bool:
        return self.fields.shuffle and not any(map(_BY_POSITION.search, self.sources))

    def _is_literal(self, written: Plain) -> bool:
        return set(texts_in(written)) <= set(self.sources)

    def _definition(self, written: Plain, place: str) -> Definition:
        if self._is_literal(written):
            written = tuple(texts_in(written)) if isinstance(written, tuple) else as_text(written)
        try:
            return super()._definition(written, place)
        except InputError as error:
            hint = suggestion(texts_in(written)[0], self.sources)
            as_formula = str(error).removeprefix(f"{place}: ")
            raise InputError(
                f"{place}: it is no option. {hint} As a formula, {as_formula}"
            ) from None

    def _complete(self, plan: Plan, value: Value, scope: Scope) -> None:
        texts = tuple(self.texts[at].prose(scope.names) for at in plan.order)
        if len(set(texts)) < len(texts):
            raise UnsuitableError("two options come out the same.")
        multiple = isinstance(value, tuple)
        if multiple and not 0 < len(set(words(value))) < len(texts):
            raise UnsuitableError("at least one option must be right, and at least one wrong.")
        rule = " Choose all that apply." if multiple else " Choose one."
        shape = Choice(LETTERS[: len(texts)], texts, multiple)
        plan.step = replace(plan.step, shape=shape, prompt=Text((*plan.step.prompt.spans, rule)))

    def _as_answer(self, plan: Plan, value: Value) -> Any:
        def letter(option: Value) -> str:
            at = self.sources.index(among(option, self.sources, "options"))
            return LETTERS[plan.order.index(at)]

        if not (isinstance(plan.step.shape, Choice) and plan.step.shape.multiple):
            return letter(value)
        return sorted(set(map(letter, value if isinstance(value, tuple) else [value])))

    def _as_value(self, plan: Plan, written: Any) -> Value:
        if isinstance(written, str):
            return self.sources[plan.order[LETTERS.index(written)]]
        return tuple(self._as_value(plan, each) for each in written)

    def _mistakes(self, plan: Plan, scope: Scope) -> dict[Mistake, Any]:
        """A wrong option that says why it is wrong is a minor mistake."""
        found, right = super()._mistakes(plan, scope), plan.answer
        for letter, at in zip(LETTERS, plan.order, strict=False):
            if self.whys[at].source and letter not in right and self.answer.formula is None:
                text, why = self.texts[at].line(scope.names), self.whys[at].line(scope.names)
                said = Prose([Text(("“", *text.spans, "” is wrong. ", *why.spans))])
                own_words = re.findall(r"(?<!\\)\b\w+", self.sources[at].lower())
                name = "-".join(["chose", *own_words])[:60]
                chosen = letter if isinstance(right, str) else sorted([*right, letter])
                if chosen not in found.values():
                    found[Mistake(name, said, title="A wrong option")] = chosen
        return found

    def _remark(self, plan: Plan, key: Mapping[str, Value]) -> list[Block]:
        reasons = [
            Text((f"{letter} is right. ", *self.whys[at].line(key).spans))
            for letter, at in zip(LETTERS, plan.order, strict=False)
            if letter in plan.answer and self.whys[at].source
        ]
        return [*reasons, *super()._remark(plan, key)]
