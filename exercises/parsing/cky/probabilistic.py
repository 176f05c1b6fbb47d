"""Probabilistic CKY, which keeps the best way to make each entry, and the inside algorithm."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from itertools import compress
from math import isclose, prod
from operator import add, mul
from typing import Any, Literal, Self

from pydantic import model_validator

from exercises.authoring import (
    Ask,
    Block,
    Frame,
    Mistake,
    Parses,
    ScoredChart,
    Step,
    say,
)
from exercises.engine.maths import Expression, largest, log, stack, symbol, total
from exercises.language_models.probabilities import ADDS_PROBABILITIES
from exercises.log_base import BASE_OF_SCORES, LOG_SIGNS
from exercises.parsing.cky.algorithm import Entry, Forest, Span, Way, phrases_of, spans_of, trees_of
from exercises.parsing.cky.notation import RuleTable, grammar_table
from exercises.parsing.cky.sentence import (
    HOW_TO_WRITE_A_PARSE,
    Parsing,
    chart_frames,
    sentence_blocks,
    spans_in_words,
)

NO_LEXICAL = Mistake(
    "omits-lexical-rules",
    "You left out the rules for the words. A word's entry counts like any other child.",
    main=True,
)
NO_RULE = Mistake(
    "omits-rule", "You combined the two children and left out the rule that joins them.", main=True
)
MULTIPLIES = Mistake("multiplies-logs", "You multiplied the logarithms. Add them.", main=True)
SUMS = Mistake(
    "sums-for-max", "You added up the ways to make an entry. Keep only the best.", main=True
)
MAXIMISES = Mistake(
    "max-for-sum", "You kept only the best way to make an entry. Add up all the ways.", main=True
)
KEEPS_WORST = Mistake(
    "keeps-worse-way", "You kept a less probable way to make an entry. Compare all the ways."
)
WORSE_PARSE = Mistake(
    "less-probable-parse",
    "That is a parse, but not the most probable. At each entry, follow the way that won.",
    main=True,
)

WORD_HINTS = ("Look up each word in the grammar.", "A word's entry for A comes from A → word.")
TREE_HINTS = (
    "Begin at the start symbol in the cell of the whole sentence.",
    "At each entry, go on to the two children that gave it its number.",
)

INSIDE_IN_LOGS = "the task 'inside' adds probabilities, so it cannot use logarithms."
UNUSED = "Rules that the sentence cannot use may be left out."

Scores = Literal["probabilities", "log2", "ln"]
FIGURES = 3
# A chart's numbers, as expressions or plain.
Numbers = Mapping[Entry, Any]
Fold = Callable[[Iterable[float]], float]


class Scoring(Parsing):
    task: Literal["best", "inside"] = "best"
    rules: RuleTable
    scores: Scores = "probabilities"

    @property
    def in_logs(self) -> bool:
        return self.scores in BASE_OF_SCORES

    @property
    def log_sign(self) -> str:
        return LOG_SIGNS[BASE_OF_SCORES[self.scores]]

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        if self.task == "inside" and self.in_logs:
            raise ValueError(INSIDE_IN_LOGS)
        if not self.parses:
            raise ValueError(f"the grammar gives the sentence no parse as {self.start}.")
        return self


def _recurrence(given: Scoring) -> str:
    rule, parts = r"P(A \to B\,C)", ["p(B, i, k)", "p(C, k, j)"]
    if given.in_logs:
        terms = " + ".join([f"{given.log_sign} {rule}", *parts])
        return rf"p(A, i, j) = \max_{{B, C, k}} ({terms})"
    fold = r"\max" if given.task == "best" else r"\sum"
    return rf"p(A, i, j) = {fold}_{{B, C, k}} " + r" \times ".join([rule, *parts])


def statement(given: Scoring) -> list[Block]:
    aim, kept = {
        "best": ("most probable parse of “%s” by CKY", "the probability of its best tree"),
        "inside": ("probability of “%s” by the inside algorithm", "its inside probability"),
    }[given.task]
    kept = f"${given.log_sign}$ of {kept}" if given.in_logs else kept
    return [
        say(
            f"Find the {aim}. Each rule's probability is in brackets. {UNUSED}",
            " ".join(given.sentence),
        ),
        grammar_table(given.rules),
        *sentence_blocks(given),
        say(
            f"Write every symbol that covers a span, even if no parse uses it, with {kept}. "
            "Leave a span blank if nothing covers it."
        ),
    ]


def work(given: Scoring, ask: Ask) -> None:
    chart: dict[Entry, Expression] = {}
    fold = largest if given.task == "best" else total
    for length in given.lengths:
        entries = [entry for entry in given.forest if entry.span[1] - entry.span[0] == length]
        known = dict(chart)
        for entry in entries:
            ways = [_score(given, way, known) for way in given.forest[entry]]
            known[entry] = fold(stack(ways)) if len(ways) > 1 else ways[0]
        row = ask(
            _row_step(given, length, entries),
            _by_span(known, entries),
            partial(_wrong_rows, given, chart, entries),
            pictures=partial(_frames, given, known, length),
        )
        chart = chart | {entry: row[entry.span][entry.symbol] for entry in entries}
    if given.task == "best":
        _ask_for_best_parse(given, chart, ask)


def _rule_score(given: Scoring, way: Way) -> Expression:
    probability = symbol("P", given.rules[str(way.rule)])
    return log(probability, BASE_OF_SCORES[given.scores]) if given.in_logs else probability


def _terms(given: Scoring, way: Way, chart: Numbers) -> list[Any]:
    return [_rule_score(given, way), *(chart[child] for child in way.children)]


def _score(given: Scoring, way: Way, chart: Numbers) -> Any:
    return reduce(add if given.in_logs else mul, _terms(given, way, chart))


def _by_span(chart: Numbers, entries: Sequence[Entry]) -> dict[Span, dict[str, Any]]:
    row: dict[Span, dict[str, Any]] = {}
    for entry in entries:
        row.setdefault(entry.span, {})[entry.symbol] = chart[entry]
    return row


def _row_step(given: Scoring, length: int, entries: Sequence[Entry]) -> Step:
    spans = [entry.span for entry in entries]
    heading = "logarithm" if given.in_logs else "probability"
    depth = max(map(spans.count, spans))
    idea = "Cut the span in two at each gap, and work out every way to make each symbol."
    return Step(
        f"length{length}",
        f"{spans_in_words(length)}.",
        ScoredChart(given.sentence, given.parser.symbols, depth, heading, length),
        weight=0.5 if length == 1 else 1,
        role="final" if length == len(given.sentence) else "working",
        hints=WORD_HINTS if length == 1 else (idea, f"${_recurrence(given)}$."),
        figures=None if given.in_logs else FIGURES,
    )


def _wrong_rows(given: Scoring, chart: Numbers, entries: Sequence[Entry]) -> dict[Mistake, Any]:
    if not chart:
        return {}
    join: Fold = sum if given.in_logs else prod
    wrong_join: Fold = prod if given.in_logs else sum
    fold: Fold = max if given.task == "best" else sum
    shorter = {entry: float(number) for entry, number in chart.items()}
    ways = [way for entry in entries for way in given.forest[entry]]
    rules = {way: float(_rule_score(given, way)) for way in ways}

    def row(score: Callable[[Way, list[float]], float], fold: Fold = fold) -> Any:
        known = dict(shorter)
        for entry in entries:
            known[entry] = fold(
                score(way, [rules[way], *(known[child] for child in way.children)])
                for way in given.forest[entry]
            )
        return _by_span(known, entries)

    def rightly(_: Way, terms: list[float]) -> float:
        return join(terms)

    def without_words(way: Way, terms: list[float]) -> float:
        is_phrase = [end - start > 1 for _, (start, end) in way.children]
        return join(compress(terms, [True, *is_phrase]))

    wrong = {
        NO_LEXICAL: row(without_words),
        NO_RULE: row(lambda _, terms: join(terms[1:])),
        MULTIPLIES if given.in_logs else ADDS_PROBABILITIES: row(
            lambda _, terms: wrong_join(terms)
        ),
    }
    if all(len(given.forest[entry]) == 1 for entry in entries):
        return wrong
    choosing = {}
    if not given.in_logs:
        is_best = given.task == "best"
        choosing = {SUMS: row(rightly, sum)} if is_best else {MAXIMISES: row(rightly, max)}
    # The other mistakes have already shown in shorter spans. If one gives nearly the same row as
    # mixing up sum and maximum, it is left out here.
    distinct = {m: r for m, r in wrong.items() if not any(_alike(r, c) for c in choosing.values())}
    return choosing | distinct | {KEEPS_WORST: row(rightly, min)}


def _alike(one: Mapping[Span, Any], other: Mapping[Span, Any]) -> bool:
    pairs = ((one[span][name], other[span][name]) for span in one for name in one[span])
    return all(isclose(first, second, rel_tol=0.03) for first, second in pairs)


def _winners(given: Scoring, chart: Numbers) -> Forest:
    """For each entry, the way that scores highest, and any that tie with it."""
    winners = {}
    for entry, ways in given.forest.items():
        scores = [float(_score(given, way, chart)) for way in ways] if len(ways) > 1 else [0]
        pairs = zip(ways, scores, strict=True)
        winners[entry] = [way for way, score in pairs if isclose(score, max(scores))] or ways
    return winners


def _ask_for_best_parse(given: Scoring, chart: Numbers, ask: Ask) -> None:
    best = trees_of(given.top, _winners(given, chart))
    worse = [tree for tree in trees_of(given.top, given.forest) if tree not in best]
    first, *tied = ([phrases_of(tree)] for tree in best)
    prompt = f"The most probable parse. {HOW_TO_WRITE_A_PARSE}"
    shape = Parses(given.sentence, given.parser.symbols)
    ask(
        Step("parse", prompt, shape, role="final", hints=TREE_HINTS),
        first,
        {WORSE_PARSE: [phrases_of(worse[0])]} if worse else {},
        also=tied,
        working=lambda: best[:1],
    )


def _frames(given: Scoring, chart: Numbers, length: int) -> list[Frame]:
    def short(number: Any) -> str:
        return f"{float(number):.{given.decimals}f}" if given.in_logs else f"{float(number):.3g}"

    texts = {
        span: ", ".join(f"{at.symbol} {short(chart[at])}" for at in chart if at.span == span)
        for size in range(1, length + 1)
        for span in spans_of(size, given.sentence)
    }
    captions = []
    for entry in chart:
        for way in given.forest[entry] if entry.span[1] - entry.span[0] == length else ():
            terms = (" + " if given.in_logs else " × ").join(map(short, _terms(given, way, chart)))
            terms += f" gives {short(_score(given, way, chart))}" * bool(way.children)
            caption = say("%s by %s: %s.", str(entry), way.rule.shown, terms)
            captions.append((caption, [entry.span, *(child.span for child in way.children)]))
    return chart_frames(given.sentence, texts, captions)
