"""The fields of a question's file."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from exercises.engine.givens import ONE_OR_MORE, USUAL_DECIMALS, Record
from exercises.engine.rubric import Rubric
from exercises.errors import quoted
from exercises.toml_questions.values import checked

LETTERS = tuple("ABCDEFGHIJKL")
MOST_STEPS = 30
MOST_NAMES = 60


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
Sources = Annotated[tuple[Source, ...], ONE_OR_MORE, Field(max_length=MOST_NAMES)]
Value = Annotated[Any, AfterValidator(checked)]
Values = Annotated[dict[str, Value], Field(max_length=MOST_NAMES)]


class MistakeFields(Record):
    name: Annotated[str, Field(pattern=r"^[\w -]{1,60}$")]
    """Names the mistake in reports and in `mistake_costs`."""
    answer: Value
    """What a student who makes the mistake would write, in the form of the step's `answer`."""
    explanation: Wording = ""
    """What the student is told. A later step with the same mistake may leave it out."""
    main: bool = True
    """Each draw keeps a main mistake clearly apart from the answer and from other main mistakes.
    With `false`, it is named only when it happens to show."""
    title: Annotated[str, Field(max_length=100)] = ""
    """Heads the mistake in feedback, in place of its name."""


class OptionFields(Record):
    """Written as a table, or as its text alone."""

    text: Annotated[Wording, Field(min_length=1)]
    """The option, as the student reads it."""
    why: Wording = ""
    """Why the option is right or wrong."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, written: Any) -> Any:
        return written if isinstance(written, dict) else {"text": written}


class StepFields(Record):
    name: str = ""
    """Names the step in answers. In a later step's formula, it stands for what the student wrote
    here."""
    prompt: Annotated[Wording, Field(min_length=1)]
    """What the student is asked."""
    answer: Value = None
    """A formula, or the right word or option. Left out, the step is prose that a person marks."""
    points: Annotated[float, Field(gt=0, le=1000)] | None = None
    """The steps share the question's marks in proportion to their points. Left out, it is 1, or the
    sum of the rubric's points."""
    explanation: Wording = ""
    """Your text for the worked key."""
    hints: Annotated[tuple[Wording, ...], ONE_OR_MORE, Field(max_length=5)] = ()
    """Hints for a student who is practising."""
    mistake: Annotated[tuple[MistakeFields, ...], ONE_OR_MORE, Field(max_length=12)] = ()
    """Wrong methods to recognise and explain. Not for prose."""
    # Numbers.
    figures: Annotated[int, Field(ge=2, le=8)] | None = None
    """Asks for a number to this many significant figures. It cannot go with `decimals` or
    `tolerance`."""
    decimals: Annotated[int, Field(ge=0, le=8)] | None = None
    """Asks for a number to this many decimal places, in place of the question's."""
    tolerance: Annotated[float, Field(ge=0, le=1e12)] | None = None
    """How far a number may be off. Left out, the allowance is worked out from the formula."""
    show_formula: bool = False
    """Ends the prompt with the answer's formula."""
    columns: Value = None
    """The labels of a grid's columns: a list, or a formula that gives one."""
    rows: Value = None
    """The labels of a grid's rows: a list, or a formula that gives one."""
    # Words and choices.
    words: Value = None
    """The words that the student picks from: a list, or a formula that gives one. If the answer is
    a list, they give a set of words, or with `columns` a word in each box."""
    options: Annotated[tuple[OptionFields, ...], Field(min_length=2, max_length=len(LETTERS))] = ()
    """The options to tick. If the answer is a list, several are right."""
    shuffle: bool = True
    """Shuffles the options for each sheet, unless one says "above", "below" or "A and B"."""
    # Prose.
    rubric: Rubric = ()
    """For prose: what the person who marks it looks for."""
    lines: Annotated[int, Field(ge=1, le=120)] = 4
    """For prose: how many ruled lines there are to write on."""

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
    """The heading. Left out, it comes from the file's name."""
    text: Wording = ""
    """The statement, in Markdown with `$maths$`. `{{ d }}` puts in the value of `d`."""
    show: Sources = ()
    """The names of values to print under the statement, such as a matrix or a table."""
    require: Sources = ()
    """A condition that each draw must meet, such as `"d != k"`, or a list of them. An exam's own
    `givens` need not meet it."""
    decimals: int = Field(USUAL_DECIMALS, ge=2, le=6)
    """The decimal places asked for in every step."""
    data: Values = Field(default_factory=dict)
    """Values that are the same for everyone: numbers, text, lists, rows such as
    `{ word = "cat", count = 3 }`, and tables, which are lists of rows."""
    draw: Values = Field(default_factory=dict)
    """Each student's values. From a list, one entry is drawn. Text is a formula, which may use the
    names above it and `difficulty`."""
    let: Values = Field(default_factory=dict)
    """Formulas over those values, to show in the text or to use in several steps."""
    symbols: dict[str, Annotated[Wording, Field(max_length=100)]] = Field(default_factory=dict)
    """The LaTeX for a name in the key, as in `prior = 'P(s)'`. Names such as `d_k` and `alpha` need
    none."""
    step: Annotated[
        tuple[dict[str, Any], ...],
        ONE_OR_MORE,
        Field(min_length=1, max_length=MOST_STEPS),
    ]
    """The steps, each under its own `[[step]]`."""
