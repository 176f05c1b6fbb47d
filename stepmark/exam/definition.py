"""An exam's settings and questions."""

import json
import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from exercises.catalogue import find_kind
from exercises.engine.difficulty import Difficulty
from exercises.engine.fair_draw import draw
from exercises.engine.givens import StepWeights
from exercises.engine.kind import AnyKind
from exercises.engine.markup import Markup, prose
from exercises.engine.open_question import OPEN
from exercises.engine.problem import Problem, from_stored, key_steps, kind_of, presented
from exercises.engine.rounding import fit_in
from exercises.engine.wording.fields import Wording
from exercises.errors import InputError, counted, quoted
from grader.marking.policy import USUAL_METHOD_COST, FollowThrough, Policy, Working
from stepmark.exam.late_rules import Late
from stepmark.exam.online.rules import Online
from stepmark.exam.sections import Section, best_total
from stepmark.options import read_options
from stepmark.own_kinds import OwnKind, loaded
from stepmark.store.records import Sheet


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _date_in_words(value: object) -> object:
    if not isinstance(value, date):
        return value
    return f"{value.day} {value:%B %Y}" + (
        f", {value:%H:%M}" if isinstance(value, datetime) else ""
    )


def _usable_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,19}", text):
        raise ValueError("an id is up to 20 letters, digits, hyphens and underscores.")
    if text.lower() in ("id", "name", "total", "status"):
        raise ValueError(f"{quoted(text)} is already a column of the gradebook.")
    return text


def _in_hundredths(points: float) -> float:
    if not fit_in([points], 2):
        raise ValueError("marks have at most 2 decimals.")
    return points


def _whole_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Id = Annotated[str, BeforeValidator(_whole_as_text)]
Lowered = BeforeValidator(_lowered)
Line = Annotated[str, Field(max_length=150)]
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Paragraphs = Annotated[str, Field(max_length=5000)]


# Every sheet shows the same few images.
_from_base_64 = lru_cache(maxsize=64)(b64decode)


def _decoded(images: Mapping[str, str]) -> dict[str, bytes]:
    return {file: _from_base_64(image) for file, image in images.items()}


def reweighted(problem: Problem, weights: Mapping[str, float] | None) -> Problem:
    """Refused if the weights do not fit the problem's steps."""
    givens = problem.givens.model_copy(update={"step_weights": weights})
    key_steps(weighted := Problem(kind_of(problem), givens))
    return weighted


class QuestionFields(BaseModel):
    """What every question may have. Its other fields are the options of its kind."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Annotated[Id, AfterValidator(_usable_id)]
    """Names the question in answers and in the gradebook. Up to 20 letters, digits, hyphens and
    underscores."""
    kind: str
    """The name of a kind, the file of your own question (`.toml`) or kind (`.py`), `own` for a
    question that is written in place, or `open` for one that a person marks."""
    points: Annotated[float, Field(gt=0, le=1000), AfterValidator(_in_hundredths)] = 1
    """The marks for the question, which its steps share."""
    difficulty: Annotated[Difficulty, Lowered] = "medium"
    """The size of the problem. It never changes the convention or the task."""
    title: Line = ""
    """Your own heading, in place of the kind's."""
    intro: Paragraphs = ""
    """Your own text, printed above the problem."""
    dropped: bool = False
    """Leaves the question out of everyone's marks."""
    bonus: bool = False
    """Adds to a student's total, but not to the maximum."""
    step_weights: StepWeights | None = None
    """The weights by which steps share the points, as in `{ output = 3 }`. A step that you leave
    out keeps its own weight."""
    mistake_costs: dict[str, Share] = Field(default_factory=dict, max_length=100)
    """The share of the question that a named mistake costs, as in `{ no-scaling = 0.5 }`. A cost of
    0 forgives it."""
    givens: dict[str, Any] | None = None
    """Your own numbers, the same for every student, in place of a draw."""
    wording: Wording | None = None
    """Your own words and symbols, in place of the kind's."""


class Question(QuestionFields):
    """A question as it is stored.

    `options` and `givens` leave out default values, so that a new option changes no old exam.
    `picture` is an open question's image, in base 64, and `images` are those that its Markdown
    names. `markup` is copied from the exam.
    """

    options: dict[str, Any] = Field(default_factory=dict)
    own_kind: OwnKind | None = None
    picture: str = ""
    # Each misconception whose cost was set in the report, with what the exam file then said of it.
    costs_in_file: dict[str, float | None] = Field(default_factory=dict)
    images: dict[str, str] = Field(default_factory=dict)
    markup: Markup = "plain"

    @property
    def shown_intro(self) -> str:
        return prose(self.intro, self.markup, _decoded(self.images)).strip()

    @property
    def is_open(self) -> bool:
        return self.kind == OPEN.name and not self.own_kind

    def find_kind(self) -> AnyKind:
        if self.is_open:
            return OPEN
        return loaded(self.own_kind) if self.own_kind else find_kind(self.kind)

    def drawn(self, seed: str, folder: Path) -> Problem:
        """`folder` is the exam file's, from which the options' files are found."""
        return self._presented(self._drawn(seed, folder))

    def problem_on(self, sheet: Sheet) -> Problem:
        """With the exam's present wording and step weights, which may have changed since."""
        return self.drawn("", Path()) if self.is_open else self._presented(self._issued_on(sheet))

    def _presented(self, problem: Problem) -> Problem:
        return presented(problem, self.markup, self.wording, _decoded(self.images))

    def _drawn(self, seed: str, folder: Path) -> Problem:
        kind, weights = self.find_kind(), {"step_weights": self.step_weights}
        if self.givens is not None:
            return from_stored(kind, self.givens | weights)
        try:
            options = read_options(kind, self.options | weights, folder)
            return draw(kind, seed, self.difficulty, options)
        except InputError as error:
            raise InputError(f"Question {self.id}: {error}") from None

    def _issued_on(self, sheet: Sheet) -> Problem:
        kind, givens = self.find_kind(), json.loads(sheet.problems[self.id].givens)
        issued = from_stored(kind, givens)
        if self.step_weights == issued.givens.step_weights:
            return issued
        # After a redraw, some of the weights may be for steps that this sheet lacks.
        steps = key_steps(issued)
        weights = {name: w for name, w in (self.step_weights or {}).items() if name in steps}
        try:
            return reweighted(issued, weights or None)
        except InputError:
            return issued

    def notes(self, folder: Path) -> Sequence[str]:
        """How much of the instructor's own material the draws can use."""
        kind = self.find_kind()
        if kind.notes is None or self.givens is not None:
            return []
        return kind.notes(self.difficulty, read_options(kind, self.options, folder))

    @property
    def recipe(self) -> dict[str, Any]:
        """All that decides which problems the question has."""
        if self.is_open:
            return {"kind": self.kind}
        drawn = {"difficulty": self.difficulty, "options": self.options}
        return {"kind": self.kind} | (drawn if self.givens is None else {"givens": self.givens})


# All that `version = 2` changes. Each is also a field of its own.
VERSION_2_DEFAULTS: dict[str, Any] = {
    "markup": "markdown",
    "layout": "compact",
    "mark_unit": 0.5,
    "method_cost": USUAL_METHOD_COST,
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1, 2] = 1
    """2 chooses the newer defaults of other fields. `init` writes it."""
    title: Annotated[Line, Field(min_length=1)]
    """The exam's name, on the sheet and in the browser."""
    course: Line = ""
    """The course's name, for the cover."""
    date: Annotated[Line, BeforeValidator(_date_in_words)] = ""
    """A date or your own words, for the cover. If it is empty, the cover has a line to fill in."""
    duration: Annotated[
        Line, BeforeValidator(lambda v: counted(v, "minute") if type(v) is int else v)
    ] = ""
    """For the cover. A bare number is minutes. `build` warns if the paper seems to take longer."""
    instructions: Paragraphs = ""
    """Your text for the cover."""
    markup: Annotated[Markup, Lowered] = "plain"
    """How your text is read. Markdown may hold `$maths$`, lists, tables and images."""
    paper: Annotated[Literal["a4", "letter"], Lowered] = "a4"
    """The size of the paper."""
    layout: Annotated[Literal["roomy", "compact"], Lowered] = "roomy"
    """On a roomy sheet each question starts a page. On a compact one, questions share pages."""
    mark_unit: Annotated[float, Field(gt=0, le=10), AfterValidator(_in_hundredths)] = 0.01
    """The marks that are printed beside each step are multiples of this."""
    follow_through: Annotated[FollowThrough, Lowered] = "guarded"
    """Whether later steps are marked from the student's own wrong values. `guarded` does so unless
    those values look made up, as a row of zeros does."""
    working: Annotated[Working, Lowered] = "required"
    """With `optional`, a right final answer earns all the marks."""
    method_cost: Share = 0
    """The least share of a question that a main misconception costs."""
    arithmetic: bool = False
    """For an exam with no calculators: an answer may be left as arithmetic, such as `3 ln 2`."""
    submission: Annotated[Literal["last", "first", "best"], Lowered] = "last"
    """Which submission counts, if a student hands in several."""
    large_print: Annotated[tuple[Id, ...], BeforeValidator(_listed)] = ()
    """The ids of the students whose sheets are in large print."""
    templates: str | None = None
    """A folder of your own templates, found from the exam file."""
    logo: str = ""
    """A PNG, JPEG or SVG file of up to 2 MB, for the cover and the top of the online exam."""
    online: Online | None = None
    """The rules for sitting the exam in the browser. With `version = 2` and no such table, a
    student's link shows only feedback."""
    late: Late | None = None
    """A due time, and what late work costs."""

    @model_validator(mode="before")
    @classmethod
    def _with_one_time_zone(cls, fields: Any) -> Any:
        """[late] has the zone of [online], unless it names its own."""
        match fields:
            case {"online": {"time_zone": str(zone)}, "late": dict(late)}:
                return fields | {"late": late | {"time_zone": late.get("time_zone") or zone}}
        return fields

    @model_validator(mode="before")
    @classmethod
    def _with_the_versions_defaults(cls, fields: Any) -> Any:
        is_second = isinstance(fields, dict) and fields.get("version") == 2
        return VERSION_2_DEFAULTS | fields if is_second else fields

    def policy(self, question: Question) -> Policy:
        return Policy(
            follow_through=self.follow_through,
            working=self.working,
            method_cost=self.method_cost,
            mistake_costs=question.mistake_costs,
            mark_unit=self.mark_unit,
            arithmetic=self.arithmetic,
        )

    @property
    def links_open_the_exam(self) -> bool:
        """If not, links show only feedback, so that a paper exam cannot be read in advance."""
        return self.online is not None or self.version == 1


class Definition(Settings):
    """An exam as it is stored: everything but its seed.

    `earlier_orders` are the other orders of its questions, in which sheets may have been printed.
    `logo` is the picture itself, in base 64, as are the `images` that its instructions name.
    """

    questions: tuple[Question, ...]
    sections: tuple[Section, ...] = ()
    earlier_orders: tuple[tuple[str, ...], ...] = ()
    images: dict[str, str] = Field(default_factory=dict)
    folder: Path = Field(Path(), exclude=True)

    def shown(self, instructions: str) -> str:
        """The instructions of the exam or of a section, ready for a template."""
        return prose(instructions, self.markup, _decoded(self.images))

    @property
    def every_image(self) -> list[bytes]:
        owners = [self.images, *(question.images for question in self.questions)]
        return [image for images in owners for image in _decoded(images).values()]

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(question.id for question in self.questions)

    def number_of(self, question_id: str) -> int:
        """The number that sheets print. A dropped question keeps its place in the count."""
        return self.order.index(question_id) + 1

    @property
    def counted(self) -> list[Question]:
        return [question for question in self.questions if not question.dropped]

    @property
    def points(self) -> float:
        """The most that a student can earn, less any bonus. It is the same on every sheet."""
        return best_total(self.sections, {q.id: q.points for q in self.counted if not q.bonus})

    @property
    def pooled(self) -> set[str]:
        """The questions that only some sheets have."""
        return {name for section in self.sections if section.draw for name in section.questions}

    def questions_on(self, sheet: Sheet) -> list[Question]:
        undrawn = self.pooled - sheet.problems.keys()
        return [question for question in self.questions if question.id not in undrawn]

    def counted_on(self, sheet: Sheet) -> list[Question]:
        return [question for question in self.questions_on(sheet) if not question.dropped]

    def sheets_with(self, question: Question, sheets: Sequence[Sheet]) -> Sequence[Sheet]:
        is_pooled = question.id in self.pooled
        return [sheet for sheet in sheets if question.id in sheet.problems] if is_pooled else sheets

    def samples(self, question: Question, sheets: Sequence[Sheet]) -> list[Sheet]:
        """The oldest and the newest sheet that have the question. A redraw may make them differ."""
        having = self.sheets_with(question, sheets)
        return [*having[:1], *having[-1:]]

    def section_of(self, question: Question) -> Section | None:
        return next((each for each in self.sections if question.id in each.questions), None)
