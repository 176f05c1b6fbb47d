"""Entity spans in BIO tags, scored by exact match."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Size, Table, Task, Words, say
from exercises.errors import quoted
from exercises.evaluation.metrics.f_measure import AS_SHARES, ZERO_RULE, Counts, ask_matches
from exercises.evaluation.metrics.news import draw_news
from exercises.evaluation.metrics.options import Options, StrayTag
from exercises.numbering import numbered
from exercises.three_decimals import ThreeDecimals

SCORES_TAGS = Mistake(
    "scores-tags", "You counted tags. Count whole spans, however many words each has.", main=True
)
IGNORES_TYPE = Mistake(
    "ignores-type", "You credited a span of the wrong type. The type must match too.", main=True
)
CREDITS_OVERLAP = Mistake(
    "credits-overlap", "You credited a span that only overlaps. Both ends must match.", main=True
)
OTHER_STRAY_RULE = Mistake(
    "other-stray-rule",
    "You used another rule for an I tag that continues no span. The question says whether it "
    "starts a span.",
    main=True,
    title="Another rule for a stray I tag",
)

STRAY_RULES = {
    "ignored": "An I tag that does not continue a span of its type belongs to no span.",
    "starts": "An I tag that does not continue a span of its type starts a new span.",
}
WORDS_IN_A_ROW = 8


class Span(NamedTuple):
    type: str
    start: int
    end: int


def _in_bio(tags: tuple[str, ...]) -> tuple[str, ...]:
    for at, tag in enumerate(tags, 1):
        if not re.fullmatch(r"O|[BI]-\S+", tag):
            raise ValueError(f"tag {at} is {quoted(tag)}. Write tags as in B-PER, I-PER and O.")
    return tags


Tags = Annotated[Words, AfterValidator(_in_bio), Size("n")]


class Spans(ThreeDecimals):
    task: Literal["spans"] = "spans"
    words: Annotated[Words | None, Size("n")] = None
    gold: Tags
    system: Tags
    stray: StrayTag = "ignored"

    @property
    def tokens(self) -> Sequence[str]:
        return self.words or numbered(len(self.gold))


def spans_in(tags: Sequence[str], stray: str) -> list[Span]:
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        prefix, _, type = tag.partition("-")
        if prefix == "I" and spans and (spans[-1].type, spans[-1].end) == (type, at):
            spans[-1] = spans[-1]._replace(end=at + 1)
        elif prefix == "B" or (prefix == "I" and stray == "starts"):
            spans.append(Span(type, at, at + 1))
    return spans


def span_counts(given: Spans, stray: str) -> Counts:
    gold, system = spans_in(given.gold, stray), spans_in(given.system, stray)
    return len(gold), len(system), sum(span in gold for span in system)


def rows_of(tokens: Sequence[str]) -> Iterator[slice]:
    """A row ends with its sentence, or when it is full."""
    start = 0
    for end, token in enumerate(tokens, 1):
        if token == "." or end == len(tokens) or end - start == WORDS_IN_A_ROW:
            yield slice(start, end)
            start = end


def statement(given: Spans) -> list[Block]:
    rules = [
        "A span is right only if its type and both of its ends match a gold span.",
        STRAY_RULES[given.stray],
        AS_SHARES,
        *([] if all(span_counts(given, given.stray)) else [ZERO_RULE]),
    ]
    tables = [
        Table(["", *given.tokens[at]], [["gold", *given.gold[at]], ["system", *given.system[at]]])
        for at in rows_of(given.tokens)
    ]
    return [
        say("A system marked entities in one text with BIO tags."),
        *tables,
        say(" ".join(rules)),
    ]


def work(given: Spans, ask: Ask) -> None:
    gold, system = spans_in(given.gold, given.stray), spans_in(given.system, given.stray)
    counts = span_counts(given, given.stray)
    same_ends = sum(any(span[1:] == each[1:] for each in gold) for span in system)
    overlapping = sum(any(overlap(span, each) for each in gold) for span in system)
    same_tags = sum(
        one == other != "O" for one, other in zip(given.gold, given.system, strict=True)
    )
    gold_tags, system_tags = (len(tags) - tags.count("O") for tags in (given.gold, given.system))
    mistakes = {
        SCORES_TAGS: (gold_tags, system_tags, same_tags),
        IGNORES_TYPE: (len(gold), len(system), same_ends),
        CREDITS_OVERLAP: (len(gold), len(system), overlapping),
        OTHER_STRAY_RULE: span_counts(given, "starts" if given.stray == "ignored" else "ignored"),
    }

    def listed(title: str, spans: list[Span]) -> Block:
        names = [f"{' '.join(given.tokens[start:end])} ({type})" for type, start, end in spans]
        return say("%s (%s): %s.", title, len(spans), ", ".join(names) or "none")

    def working() -> list[Block]:
        right = [span for span in system if span in gold]
        return [listed("Gold", gold), listed("System", system), listed("Right", right)]

    hints = (
        "A span starts at a B tag, and goes on over the I tags of the same type.",
        "List both sets of spans, each with its type, and count those that are in both.",
    )
    ask_matches(ask, "spans", counts, mistakes, hints, working)


def overlap(one: Span, other: Span) -> bool:
    return one.type == other.type and one.start < other.end and other.start < one.end


def draw(random: Random, difficulty: Difficulty, options: Options) -> Spans | None:
    entities = random.randint(*{"easy": (5, 9), "medium": (8, 12), "hard": (12, 16)}[difficulty])
    if (news := draw_news(random, entities)) is None:
        return None
    words, gold, system = news
    counts = [len(spans_in(tags, options.stray)) for tags in (gold, system)]
    is_fit = counts[0] != counts[1] and len(words) <= 64
    return Spans.drawn(options, words=words, gold=gold, system=system) if is_fit else None


SPANS = Task(Spans, statement, work, draw)
