"""What the tasks that fill a chart share: a sentence to parse, and the chart as a picture."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Self

from pydantic import model_validator

from exercises.authoring import Block, Conventions, Frame, Table, Text, Words, say
from exercises.errors import quoted
from exercises.parsing.cky.algorithm import Entry, Forest, Parser, Span, count_parses
from exercises.parsing.cky.notation import RuleList, RuleTable, rules_of

MOST_WORDS = 8
MOST_PARSES = 100

HOW_TO_WRITE_A_PARSE = (
    "Write a parse as all its phrases of two or more words, each with its span, "
    "as in “X 0-3, Y 1-3”."
)


class Parsing(Conventions):
    rules: RuleList | RuleTable
    sentence: Words
    start: str = "S"

    @cached_property
    def parser(self) -> Parser:
        return Parser(rules_of(self.rules), self.sentence)

    @cached_property
    def forest(self) -> Forest:
        return self.parser.forest()

    @property
    def top(self) -> Entry:
        return Entry(self.start, (0, len(self.sentence)))

    @cached_property
    def parses(self) -> int:
        return count_parses(self.forest).get(self.top, 0)

    @property
    def lengths(self) -> list[int]:
        """The span lengths at which the chart has entries. Only those get a step."""
        return sorted({end - start for _, (start, end) in self.forest})

    @model_validator(mode="after")
    def _can_be_parsed(self) -> Self:
        if not 2 <= len(self.sentence) <= MOST_WORDS:
            raise ValueError(f"the sentence must have 2 to {MOST_WORDS} words.")
        symbols = self.parser.symbols
        for rule in rules_of(self.rules):
            strays = [each for each in rule.right if each not in symbols]
            if len(rule.right) > 2 or (len(rule.right) == 2 and strays):
                why = "it is too long" if len(rule.right) > 2 else f"{strays[0]} has no rule"
                raise ValueError(
                    f"CKY cannot use {rule.shown}, since {why}. "
                    "A right side is two symbols, one symbol or one word."
                )
        if self.start not in symbols:
            raise ValueError(
                f"no rule is for {quoted(self.start)}. Name the top symbol in `start`."
            )
        known = [rule.right[0] for rule in self.parser.lexical]
        if unknown := [word for word in self.sentence if word not in known]:
            raise ValueError(f"no rule gives the word {quoted(unknown[0])}. Letter case matters.")
        if self.parses > MOST_PARSES:
            raise ValueError(f"the sentence has {self.parses} parses; the limit is {MOST_PARSES}.")
        return self


def sentence_blocks(given: Parsing) -> list[Block]:
    spans = [f"{at}-{at + 1}" for at in range(len(given.sentence))]
    unary = " Unary rules apply within a cell." * bool(given.parser.unary)
    return [
        say(
            "Spans are named by the gaps between words, counted from 0, so 0-2 is “%s”. "
            f"The start symbol is %s.{unary}",
            " ".join(given.sentence[:2]),
            given.start,
        ),
        Table(["word", *given.sentence], [["span", *spans]]),
    ]


def spans_in_words(length: int) -> str:
    return "Single words" if length == 1 else f"Spans of {length} words"


def chart_table(
    sentence: Sequence[str], text_at: Callable[[Span], str], lit: Collection[Span] = ()
) -> Table:
    """The upper triangle, with a row for each start and a column for each end."""
    ends = range(1, len(sentence) + 1)
    rows = [
        [f"from {start}", *(text_at((start, end)) if start < end else "" for end in ends)]
        for start in range(len(sentence))
    ]
    return Table(["", *(f"{word} ({end})" for end, word in enumerate(sentence, 1))], rows, lit)


def chart_frames(
    sentence: Sequence[str], texts: dict[Span, str], captions: Sequence[tuple[Text, Sequence[Span]]]
) -> list[Frame]:
    """Each caption has the spans to light, of which the first is the one being filled."""
    order = list(texts)

    def frame(caption: Text, lit: Sequence[Span]) -> Frame:
        filled = {span: texts[span] or "–" for span in order[: order.index(lit[0]) + 1]}
        return Frame(caption, [chart_table(sentence, lambda span: filled.get(span, ""), lit)])

    return [frame(*each) for each in captions]
