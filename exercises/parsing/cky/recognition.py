"""The chart of symbols, one length of span at a time, and every parse."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, Self

from pydantic import model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Chart,
    Frame,
    Lines,
    Mistake,
    Parses,
    Rule,
    Step,
    Text,
    say,
)
from exercises.parsing.cky.algorithm import (
    Entry,
    Parser,
    Span,
    Symbols,
    phrases_of,
    spans_of,
    trees_of,
)
from exercises.parsing.cky.notation import RuleList, grammar_table
from exercises.parsing.cky.sentence import (
    HOW_TO_WRITE_A_PARSE,
    Parsing,
    chart_frames,
    chart_table,
    sentence_blocks,
    spans_in_words,
)

ONE_TAG = Mistake(
    "one-symbol-per-word",
    "You kept one symbol for a word. Enter every symbol that has a rule for it.",
    main=True,
)
EITHER_ORDER = Mistake(
    "reverses-children",
    "You used a rule backwards. In A → B C, B must cover the left part and C the right.",
    main=True,
)
ONE_SPLIT = Mistake(
    "one-split",
    "You split each span in one place only. Try every gap inside it.",
    main=True,
    title="Tries only one split",
)
LAST_SPLIT = replace(ONE_SPLIT, main=False)
PARTIAL_PARSE = Mistake(
    "partial-parse",
    "You listed a tree that covers only some of the words. A parse covers the whole sentence.",
    main=True,
)

WORD_HINTS = ("Look up each word in the grammar.", "Enter every A that has a rule A → word.")
SPAN_HINTS = (
    "Cut the span in two at each gap, and look at the cells of the two parts.",
    "Enter A in $i$-$j$ if a rule is A → B C, B is in $i$-$k$ and C is in $k$-$j$, for any $k$.",
)
PARSE_HINTS = (
    "Begin at the start symbol in the cell of the whole sentence.",
    "Follow each way in which an entry was made. Two ways give two parses.",
)

MOST_LISTED = 8
FEWEST_ROWS = 4


class Recognition(Parsing):
    task: Literal["chart"] = "chart"
    rules: RuleList

    @model_validator(mode="after")
    def _parses_can_be_listed(self) -> Self:
        if self.parses > MOST_LISTED:
            raise ValueError(f"the sentence has {self.parses} parses; the limit is {MOST_LISTED}.")
        return self


def statement(given: Recognition) -> list[Block]:
    return [
        say("Parse the sentence “%s” by CKY, with this grammar.", " ".join(given.sentence)),
        grammar_table(given.rules),
        *sentence_blocks(given),
        say("Write every symbol that covers a span, even if no parse uses it. Write - for none."),
    ]


def work(given: Recognition, ask: Ask) -> None:
    parser, sentence = given.parser, given.sentence
    chart: dict[Span, list[str]] = {}
    for length in range(1, len(sentence) + 1):
        row = {span: list(parser.cell(span, chart)) for span in spans_of(length, sentence)}
        if length in given.lengths:
            step = Step(
                f"length{length}",
                f"{spans_in_words(length)}.",
                Chart(sentence, parser.symbols, length),
                weight=0.5 if length == len(sentence) else 1,
                hints=WORD_HINTS if length == 1 else SPAN_HINTS,
            )
            row = ask(
                step,
                row,
                partial(_wrong_rows, parser, chart, row),
                working=partial(_worked, parser, chart, row),
                pictures=partial(_frames, parser, chart, row),
            )
        chart = chart | row
    if given.parses:
        _ask_for_parses(given, chart, ask)


def _ask_for_parses(given: Recognition, chart: Symbols, ask: Ask) -> None:
    forest = {
        Entry(symbol, span): ways
        for span in chart
        for symbol, ways in given.parser.cell(span, chart).items()
    }
    # If the student's own chart has no parse, the right chart's parses are expected.
    trees = trees_of(given.top, forest)[:MOST_LISTED] or trees_of(given.top, given.forest)
    parses = list(map(phrases_of, trees))
    partial_parses = [
        phrases_of(tree, entry.span[0])
        for entry in given.forest
        if entry.symbol == given.start and entry != given.top and entry.span[1] - entry.span[0] > 1
        for tree in trees_of(entry, given.forest)
    ]
    rows = FEWEST_ROWS if given.parses < FEWEST_ROWS else MOST_LISTED
    prompt = f"Every parse, one to a row. Rows may be left over. {HOW_TO_WRITE_A_PARSE}"
    shape = Parses(given.sentence, given.parser.symbols, rows)
    ask(
        Step("parses", prompt, shape, weight=2, role="final", hints=PARSE_HINTS),
        parses,
        {PARTIAL_PARSE: [*parses, partial_parses[0]]} if partial_parses else {},
        working=lambda: [
            chart_table(given.sentence, lambda span: ", ".join(chart[span]) or "–"),
            Beside(trees),
        ],
    )


def _wrong_rows(parser: Parser, chart: Symbols, row: Symbols) -> dict[Mistake, Symbols]:
    """The mistakes that change this row, with the row that each gives."""
    wrong: dict[Mistake, Symbols]
    if not chart:
        wrong = {ONE_TAG: {span: list(symbols)[:1] for span, symbols in row.items()}}
    else:
        backwards = [Rule(left, right[::-1]) for left, right in parser.binary]
        lax = Parser([*parser.binary, *backwards, *parser.unary, *parser.lexical], parser.sentence)
        wrong = {
            EITHER_ORDER: {span: lax.cell(span, chart) for span in row},
            ONE_SPLIT: {span: parser.cell(span, chart, lambda at: [at[0] + 1]) for span in row},
            LAST_SPLIT: {span: parser.cell(span, chart, lambda at: [at[1] - 1]) for span in row},
        }
    return {
        mistake: cells
        for mistake, cells in wrong.items()
        if any(set(cells[span]) != set(row[span]) for span in row)
    }


def _reasons(parser: Parser, chart: Symbols, row: Symbols) -> Iterator[tuple[Text, list[Span]]]:
    """Each way to make an entry, with the spans that it involves."""
    for span in row:
        for symbol, ways in parser.cell(span, chart).items():
            for rule, children in ways:
                parts = f", from {' and '.join(map(str, children))}" if children else ""
                reason = say("%s: %s%s", str(Entry(symbol, span)), rule.shown, parts)
                yield reason, [span, *(child.span for child in children)]


def _worked(parser: Parser, chart: Symbols, row: Symbols) -> list[Block]:
    return [Lines([reason for reason, _ in _reasons(parser, chart, row)])] if chart else []


def _frames(parser: Parser, chart: Symbols, row: Symbols) -> list[Frame]:
    texts = {span: ", ".join(symbols) for span, symbols in {**chart, **row}.items()}
    return chart_frames(parser.sentence, texts, list(_reasons(parser, chart, row)))
