"""A step that a person marks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exercises.engine.blocks import Block, Lines, Text, say
from exercises.engine.shapes import Writing
from exercises.toml_questions.definitions import Definition
from exercises.toml_questions.evaluation import Scope
from exercises.toml_questions.question_file import StepFields
from exercises.toml_questions.steps.question_step import Context, Plan, QuestionStep
from exercises.toml_questions.values import Value


class ProseStep(QuestionStep):
    def __init__(self, fields: StepFields, context: Context) -> None:
        super().__init__(fields, context)
        self.rubric = [self._wording("rubric", item.text, context.known) for item in fields.rubric]

    def _complete(self, plan: Plan, value: Value, scope: Scope) -> None:
        rubric = tuple(
            item.model_copy(update={"text": wording.prose(scope.names)})
            for item, wording in zip(self.fields.rubric, self.rubric, strict=True)
        )
        plan.step = replace(plan.step, shape=Writing(self.fields.lines, rubric))

    def _as_answer(self, plan: Plan, value: Value) -> str:
        return "A person marks this step."

    def _followed(self, plan: Plan, definition: Definition, scope: Scope) -> Any:
        return None

    def _ties(self, plan: Plan, scope: Scope) -> list[Any]:
        return []

    def _remark(self, plan: Plan, key: Mapping[str, Value]) -> list[Block]:
        items = [
            Text((*wording.line(key).spans, item.worth))
            for item, wording in zip(self.fields.rubric, self.rubric, strict=True)
        ]
        rubric: list[Block] = [say("Rubric"), Lines(items)] if items else []
        return [*super()._remark(plan, key), *rubric]
