"""The CKY algorithm: which symbols cover each span, and in which ways."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import NamedTuple

from exercises.authoring import Rule, Tree
from exercises.parsing.cky.notation import symbols_of

Span = tuple[int, int]
Symbols = Mapping[Span, Collection[str]]


class Entry(NamedTuple):
    symbol: str
    span: Span

    def __str__(self) -> str:
        return f"{self.symbol} {self.span[0]}-{self.span[1]}"


class Way(NamedTuple):
    """A back-pointer. A rule for a word has no children."""

    rule: Rule
    children: tuple[Entry, ...] = ()


# An entry always comes after those that it is made of.
Forest = dict[Entry, list[Way]]


def spans_of(length: int, sentence: Sequence[str]) -> list[Span]:
    return [(start, start + length) for start in range(len(sentence) - length + 1)]


def every_split(span: Span) -> Iterable[int]:
    return range(span[0] + 1, span[1])


class Parser:
    def __init__(self, rules: Sequence[Rule], sentence: Sequence[str]) -> None:
        self.sentence, self.symbols = sentence, symbols_of(rules)
        self.binary = [rule for rule in rules if len(rule.right) == 2]
        single = [rule for rule in rules if len(rule.right) == 1]
        self.lexical = [rule for rule in single if rule.right[0] not in self.symbols]
        self.unary = from_the_bottom([rule for rule in single if rule.right[0] in self.symbols])

    def cell(
        self, span: Span, chart: Symbols, splits: Callable[[Span], Iterable[int]] = every_split
    ) -> dict[str, list[Way]]:
        """Each symbol that covers the span, given what `chart` holds for the shorter ones."""
        start, end = span
        ways = [Way(rule) for rule in self.lexical if rule.right == tuple(self.sentence[start:end])]
        for split in splits(span):
            left, right = (start, split), (split, end)
            ways += [
                Way(rule, (Entry(rule.right[0], left), Entry(rule.right[1], right)))
                for rule in (self.binary if chart[left] and chart[right] else ())
                if rule.right[0] in chart[left] and rule.right[1] in chart[right]
            ]
        found: dict[str, list[Way]] = {}
        for way in ways:
            found.setdefault(way.rule.left, []).append(way)
        for rule in self.unary:
            if rule.right[0] in found:
                way = Way(rule, (Entry(rule.right[0], span),))
                found[rule.left] = [*found.pop(rule.left, []), way]
        return found

    def forest(self) -> Forest:
        chart: dict[Span, dict[str, list[Way]]] = {}
        for length in range(1, len(self.sentence) + 1):
            chart |= {span: self.cell(span, chart) for span in spans_of(length, self.sentence)}
        return {Entry(s, span): ways for span, cell in chart.items() for s, ways in cell.items()}


def from_the_bottom(unary: Sequence[Rule]) -> list[Rule]:
    """Sorts unary rules so that B -> C comes before A -> B."""
    below = {
        rule.left: [each.right[0] for each in unary if each.left == rule.left] for rule in unary
    }
    try:
        order = list(TopologicalSorter(below).static_order())
    except CycleError as error:
        first, second = error.args[1][:2]
        raise ValueError(
            f"the rule {Rule(second, (first,)).shown} is part of a cycle of unary rules, "
            "which would give endless parses."
        ) from None
    return sorted(unary, key=lambda rule: order.index(rule.left))


def count_parses(forest: Forest) -> dict[Entry, int]:
    counts: dict[Entry, int] = {}
    for entry, ways in forest.items():
        counts[entry] = sum(prod(counts[child] for child in way.children) for way in ways)
    return counts


def trees_of(entry: Entry, forest: Forest) -> list[Tree]:
    """Every tree that the back-pointers lead to."""
    return [
        Tree(entry.symbol, children or way.rule.right)
        for way in forest.get(entry, ())
        for children in product(*(trees_of(child, forest) for child in way.children))
    ]


def phrases_of(tree: Tree, start: int = 0) -> list[Entry]:
    """The tree's nodes that cover two words or more."""
    end = start + len(tree.words)
    phrases = [Entry(tree.label, (start, end))] if end - start > 1 else []
    for child in tree.children:
        if isinstance(child, Tree):
            phrases += phrases_of(child, start)
            start += len(child.words)
    return phrases
