"""The fields of a question's file. docs/how-to/own-questions.md describes each."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from exercises.engine.givens import USUAL_DECIMALS, Record
from exercises.engine.rubric import Rubric
from exercises.errors import quoted
from exercises.toml_questions.values import checked

LETTERS = tuple("ABCDEFGHIJKL")
MOST_STEPS = 30
MOST_NAMES = 60


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _without_control_characters(text: str) -> str:
    # In double quotes, \times starts with a tab and \frac with a form feed.
    for at, letter in enumerate(text):
        is_indent = letter == "\t" and not text[:at].rpartition("\n")[2].strip()
        if letter < " " and letter != "\n" and not is_indent:
            raise ValueError(
                f"there is a control character before {quoted(text[at + 1 :], 12)}. "
                "Put text that has a backslash in 'single quotes'."
            )
    return text


Wording = Annotated[
    str,
    Field(max_length=5000),
    BeforeValidator(_as_text),
    AfterValidator(_without_control_characters),
]
Source = Annotated[str, BeforeValidator(_as_text)]
Sources = Annotated[tuple[Source, ...], BeforeValidator(_listed), Field(max_length=MOST_NAMES)]
Value = Annotated[Any, AfterValidator(checked)]
Values = Annotated[dict[str, Value], Field(max_length=MOST_NAMES)]


class MistakeFields(Record):
    name: Annotated[str, Field(pattern=r"^[\w -]{1,60}$")]
    answer: Value
    explanation: Wording = ""
    main: bool = True
    title: Annotated[str, Field(max_length=100)] = ""


class OptionFields(Record):
    """Written as a table, or as its text alone."""

    text: Annotated[Wording, Field(min_length=1)]
    why: Wording = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, written: Any) -> Any:
        return written if isinstance(written, dict) else {"text": written}


class StepFields(Record):
    name: str = ""
    prompt: Annotated[Wording, Field(min_length=1)]
    answer: Value = None
    points: Annotated[float, Field(gt=0, le=1000)] | None = None
    explanation: Wording = ""
    hints: Annotated[tuple[Wording, ...], BeforeValidator(_listed), Field(max_length=5)] = ()
    mistake: Annotated[
        tuple[MistakeFields, ...], BeforeValidator(_listed), Field(max_length=12)
    ] = ()
    # Numbers.
    figures: Annotated[int, Field(ge=2, le=8)] | None = None
    decimals: Annotated[int, Field(ge=0, le=8)] | None = None
    tolerance: Annotated[float, Field(ge=0, le=1e12)] | None = None
    show_formula: bool = False
    columns: Value = None
    rows: Value = None
    # Words and choices.
    words: Value = None
    options: Annotated[tuple[OptionFields, ...], Field(min_length=2, max_length=len(LETTERS))] = ()
    shuffle: bool = True
    # Prose.
    rubric: Rubric = ()
    lines: Annotated[int, Field(ge=1, le=120)] = 4

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        if self.answer is None:
            sort, fitting = "has no `answer`, and is marked by a person", {"rubric", "lines"}
        elif self.options:
            sort, fitting = "has `options`", {"options", "shuffle", "mistake"}
        elif self.words is not None:
            sort, fitting = "has `words`", {"words", "columns", "rows", "mistake"}
        else:
            sort = "has a formula as its `answer`"
            fitting = {"figures", "decimals", "tolerance", "show_formula", "columns", "rows"}
            fitting |= {"mistake"}
        common = {"name", "prompt", "answer", "points", "explanation", "hints"}
        if stray := sorted(self.model_fields_set - common - fitting):
            raise ValueError(f"this step {sort}, so it cannot have `{stray[0]}`.")
        if self.figures and (self.decimals is not None or self.tolerance is not None):
            raise ValueError("`figures` cannot go with `decimals` or `tolerance`.")
        texts = [option.text for option in self.options]
        if twice := [text for text in texts if texts.count(text) > 1]:
            raise ValueError(f"the option {quoted(twice[0])} is there twice.")
        return self


class QuestionFields(Record):
    title: Annotated[Source, Field(max_length=150)] = ""
    text: Wording = ""
    show: Sources = ()
    require: Sources = ()
    decimals: int = Field(USUAL_DECIMALS, ge=2, le=6)
    data: Values = Field(default_factory=dict)
    draw: Values = Field(default_factory=dict)
    let: Values = Field(default_factory=dict)
    symbols: dict[str, Annotated[Wording, Field(max_length=100)]] = Field(default_factory=dict)
    step: Annotated[
        tuple[dict[str, Any], ...],
        BeforeValidator(_listed),
        Field(min_length=1, max_length=MOST_STEPS),
    ]
