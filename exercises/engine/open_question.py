"""An instructor's own written question. It is never drawn, and only a person can mark it."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from exercises.engine.ask import Ask
from exercises.engine.blocks import Block, Lines, Quote, joined, say
from exercises.engine.kind import AnyKind, Kind
from exercises.engine.markup import MarkedUp, Passage, as_blocks, as_text
from exercises.engine.rubric import Rubric
from exercises.engine.shapes import Writing
from exercises.engine.step import Step

Paragraphs = Annotated[str, Field(min_length=1, max_length=5000)]


class Givens(MarkedUp):
    prompt: Paragraphs
    """The question. An empty line starts a paragraph."""
    lines: int = Field(8, ge=1, le=120)
    """How many ruled lines there are to write on."""
    rubric: Rubric = ()
    """What the person who marks it looks for."""
    solution: Paragraphs | None = None
    """A model answer, for the key and for those who mark."""

    def passages(self) -> Iterator[Passage]:
        yield Passage("field 'prompt'", self.prompt)
        yield Passage("field 'solution'", self.solution or "")
        for number, item in enumerate(self.rubric, 1):
            yield Passage(f"field 'rubric', item {number}", item.text, is_one_paragraph=True)


def statement(given: Givens) -> list[Block]:
    return as_blocks(given.prompt, given.markup or "plain")


def _guidance(given: Givens) -> list[Block]:
    markup, blocks = given.markup or "plain", list[Block]()
    if given.solution:
        blocks += [say("Model answer"), Quote(as_blocks(given.solution, markup))]
    if given.rubric:
        items = [joined(*as_text(i.text.strip(), markup).spans, i.worth) for i in given.rubric]
        blocks += [say("Rubric"), Lines(items)]
    return blocks


def work(given: Givens, ask: Ask) -> None:
    step = Step("answer", say("Your answer."), Writing(given.lines, given.rubric), role="final")
    ask(step, "A person marks this question.", working=lambda: _guidance(given))


OPEN: AnyKind = Kind(
    name="open",
    title="Written question",
    summary="Your own question, marked by a person",
    givens=Givens,
    draw=lambda random, difficulty, options: None,
    statement=statement,
    work=work,
)
