"""What the templates are given: a paper, its questions, and their steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from string import ascii_lowercase
from typing import TypeVar

from exercises.engine.answer_blocks import answer_block
from exercises.engine.blocks import Block, Lines, Text, joined, say
from exercises.engine.cached import cached_property
from exercises.engine.markup import text_of
from exercises.engine.problem import Problem, form, key_steps, rounding_rule, statement
from exercises.engine.step import Step
from grader.marking.maxima import HUNDREDTH, step_maxima
from templates.print.boxes import ARITHMETIC_WIDTH, LONE_ARITHMETIC_WIDTH, BoxTable, box_tables
from templates.print.figures import PAGE_WIDTH


@dataclass(frozen=True)
class Field:
    """One step of the blank form. With `arithmetic`, its numbers may be left unworked."""

    step: Step
    arithmetic: bool = False

    @cached_property
    def tables(self) -> list[BoxTable]:
        return box_tables(self.step.shape, self._least_number_width)

    @property
    def _least_number_width(self) -> float:
        """A grid of exact numbers, such as counts, needs no room for arithmetic."""
        if self.arithmetic and len(self.step.shape.form.fields) == 1:
            return LONE_ARITHMETIC_WIDTH
        return ARITHMETIC_WIDTH if self.arithmetic and self.step.slack else 0

    @cached_property
    def options(self) -> list[Block]:
        return option_blocks(self.step)

    @cached_property
    def is_narrow(self) -> bool:
        return not self.options and max(table.width for table in self.tables) < PAGE_WIDTH / 2 - 3


@dataclass(frozen=True)
class Part:
    """One lettered part of a question: a step, or several with a joint mark."""

    letter: str
    prompt: Text
    marks: float
    fields: Sequence[Field]

    @property
    def is_narrow(self) -> bool:
        return len(self.fields) == 1 and self.fields[0].is_narrow

    @property
    def rows_of_fields(self) -> Iterator[list[Field]]:
        return _in_rows(self.fields)


Piece = TypeVar("Piece", Field, Part)


def _in_rows(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Two narrow ones share a row of the page."""
    for narrow, group in groupby(pieces, key=lambda piece: piece.is_narrow):
        run, across = list(group), 2 if narrow else 1
        yield from (run[start : start + across] for start in range(0, len(run), across))


@dataclass(frozen=True)
class WorkedStep:
    step: Step
    marks: float
    working: Sequence[Block]
    answer: Block


@dataclass(frozen=True)
class SectionView:
    """`rule` says how many of its questions to answer, unless that is all of them."""

    title: str
    instructions: str = ""
    rule: str = ""


@dataclass(frozen=True)
class QuestionView:
    """The first question of a section `opens` it."""

    id: str
    number: int
    title: str
    intro: str
    points: float
    problem: Problem
    picture: bytes = b""
    mark_unit: float = HUNDREDTH
    opens: SectionView | None = None
    is_bonus: bool = False
    arithmetic: bool = False

    @cached_property
    def statement(self) -> Sequence[Block]:
        return statement(self.problem)

    @cached_property
    def rounding(self) -> str:
        rule = rounding_rule(self.problem)
        is_unworked = self.arithmetic and any(step.slack for step in form(self.problem))
        return (
            rule.replace("Round", "Leave your arithmetic unworked, or round", 1)
            if is_unworked
            else rule
        )

    @cached_property
    def parts(self) -> list[Part]:
        maxima = step_maxima(self.problem, self.points, self.mark_unit)
        parts = []
        for letter, steps in _lettered(self.problem):
            prompt = say("%s", steps[0].part) if steps[0].part else steps[0].prompt
            marks = sum(maxima.get(step.name, 0) for step in steps)
            fields = [Field(step, self.arithmetic) for step in steps]
            parts.append(Part(letter, prompt, marks, fields))
        return parts

    @cached_property
    def letters(self) -> dict[str, str]:
        return {field.step.name: part.letter for part in self.parts for field in part.fields}

    def label(self, step: str) -> str:
        return step_labels(self.problem, self.number).get(step, "")

    @property
    def names(self) -> list[str]:
        """The words that answers may use."""
        shapes = [field.step.shape for part in self.parts for field in part.fields]
        return list(dict.fromkeys(n for shape in shapes for n in getattr(shape, "names", ())))

    @property
    def rows_of_parts(self) -> Iterator[list[Part]]:
        return _in_rows(self.parts)

    @property
    def has_rough_boxes(self) -> bool:
        return any(getattr(f.step.shape, "notes", ()) for part in self.parts for f in part.fields)

    @property
    def needs_rough_work(self) -> bool:
        return bool(self.rounding) and not self.has_rough_boxes

    @property
    def worked(self) -> list[WorkedStep]:
        return worked_steps(self.problem, self.points, self.mark_unit)


@dataclass(frozen=True)
class Paper:
    """One student's exam. `student` and `name` are as the roster gives them; a spare has none."""

    title: str
    course: str
    date: str
    duration: str
    instructions: str
    size: str
    marking_rules: Sequence[str]
    student: str
    name: str
    sheet_code: str
    questions: Sequence[QuestionView]
    points: float
    remark: str = ""
    is_large: bool = False
    is_compact: bool = False
    logo: bytes = b""
    images: Sequence[bytes] = ()


def _lettered(problem: Problem) -> Iterator[tuple[str, list[Step]]]:
    groups = groupby(form(problem), key=lambda step: step.part or step.name)
    for index, (_, group) in enumerate(groups):
        yield ascii_lowercase[index % 26] * (1 + index // 26), list(group)


def step_labels(problem: Problem, number: int) -> dict[str, str]:
    """Each step's place on the sheet, such as "4(b)". The steps of one part share it."""
    return {s.name: f"{number}({letter})" for letter, steps in _lettered(problem) for s in steps}


def option_blocks(step: Step) -> list[Block]:
    """The lettered options that go under a step's prompt, if it has any."""
    if not (options := step.shape.options_spelt_out.items()):
        return []
    return [Lines([joined(f"{letter}.  ", *text_of(text).spans) for letter, text in options])]


def worked_steps(
    problem: Problem, points: float | None = None, unit: float = HUNDREDTH
) -> list[WorkedStep]:
    maxima = step_maxima(problem, points, unit)
    return [
        WorkedStep(
            asked.step,
            maxima[name],
            [*option_blocks(asked.step), *(asked.working() if asked.working else ())],
            answer_block(asked.step, asked.cells, problem.givens.decimals),
        )
        for name, asked in key_steps(problem).items()
    ]
