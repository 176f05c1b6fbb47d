"""What a person looks for in prose. The step's `Writing` shape carries it."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_serializer, model_validator

from exercises.engine.givens import Record
from exercises.errors import counted


class RubricItem(Record):
    """Written as a table, or as its text alone. `points` are shares of the step's marks."""

    text: Annotated[str, Field(min_length=1, max_length=5000)]
    """What an answer must say or do."""
    points: Annotated[float, Field(gt=0, le=1000)] | None = None
    """The items share the marks in proportion to their points. An item without points is a comment
    to tick."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, written: Any) -> Any:
        return {"text": written} if isinstance(written, str) else written

    @model_serializer
    def _without_absent_fields(self) -> Any:  # type: ignore[override]
        return self.text if self.points is None else {"text": self.text, "points": self.points}

    @property
    def worth(self) -> str:
        """What follows its text on a key."""
        return f" ({counted(self.points, 'point')})" if self.points else ""


Rubric = Annotated[
    tuple[RubricItem, ...],
    BeforeValidator(lambda r: [*filter(None, r.splitlines())] if isinstance(r, str) else r),
    Field(max_length=40),
]


def rubric_points(rubric: Sequence[RubricItem]) -> float:
    return sum(item.points or 0 for item in rubric)
