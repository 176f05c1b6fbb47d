"""Rules and trees as an instructor writes them, and as a sheet prints them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from exercises.authoring import Block, Real, Rule, Table, Tree, printed
from exercises.errors import quoted

MOST_RULES = 60
MOST_LEAVES = 12
MOST_NODES = 60
RULES_ACROSS = 3

_ARROW = re.compile(r"[-=]+>|→|::=")
# What an answer box can hold without being taken for punctuation or for a span.
_NAME = re.compile(r"(?!\d+-\d+$)\w[^\s()\[\]{}|,;:#<>=\"“”]{0,19}")


def _name(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip("'\"‘’“”"))
    if not (_NAME.fullmatch(name) and name.isprintable()):
        raise ValueError(
            f"{quoted(text)} cannot be a symbol or a word. One starts with a letter or a digit, "
            "has at most 20 characters, and holds no bracket, comma or colon."
        )
    return name


@lru_cache(maxsize=1024)
def read_rules(line: str) -> tuple[Rule, ...]:
    """The rules of a line such as "NP -> Det N | we"."""
    left, *rest = _ARROW.split(line)
    if len(rest) != 1 or len(left.split()) != 1:
        raise ValueError(f"{quoted(line)} is not a rule. Write it as 'S -> NP VP'.")
    sides = [side.split() for side in rest[0].split("|")]
    if not all(sides) or any(side in (["ε"], ["ϵ"]) for side in sides):
        raise ValueError(
            f"{quoted(line)} has an empty right side. Empty rules (ε) are not supported."
        )
    return tuple(Rule(_name(left.strip()), tuple(map(_name, side))) for side in sides)


def _as_lines(rules: object) -> object:
    """Rules may come as one text or, where their probabilities are not needed, as a table."""
    if isinstance(rules, str):
        return [line for line in rules.splitlines() if line.strip()]
    return list(rules) if isinstance(rules, Mapping) else rules


def _one_to_a_line(lines: tuple[str, ...]) -> tuple[str, ...]:
    rules = tuple(dict.fromkeys(str(rule) for line in lines for rule in read_rules(line)))
    if len(rules) > MOST_RULES:
        raise ValueError(f"there are {len(rules)} rules; the limit is {MOST_RULES}.")
    return rules


def _as_probabilities(table: dict[str, float]) -> dict[str, float]:
    found: dict[Rule, float] = {}
    totals: dict[str, float] = {}
    for line, probability in table.items():
        rule, *others = read_rules(line)
        if others or rule in found:
            raise ValueError(f"{quoted(line)}: list each rule once, with its own probability.")
        if not 1e-6 <= probability <= 1:
            raise ValueError(f"the probability of {quoted(line)} must be from 0.000001 to 1.")
        found[rule], totals[rule.left] = probability, totals.get(rule.left, 0) + probability
    for left, total in totals.items():
        if total > 1.025:  # Rounded shares may add up to a little over 1.
            raise ValueError(f"the rules for {left} add up to {total:g}, which is more than 1.")
    return {str(rule): probability for rule, probability in found.items()}


def read_tree(text: str) -> Tree:
    """From round or square brackets. A treebank's outer pair, which has no label, is dropped."""
    tokens = re.findall(r"[()]|[^\s()]+", text.replace("[", "(").replace("]", ")"))
    if tokens[:2] == ["(", "("] and tokens[-1] == ")":
        tokens = tokens[1:-1]
    if tokens.count("(") > MOST_NODES:
        raise ValueError(f"a tree has {tokens.count('(')} nodes; the limit is {MOST_NODES}.")
    fault = ValueError(
        f"{quoted(text)} is not one tree in matching brackets, as in '(S (NP we) (VP swim))'."
    )
    unfinished: list[list[Tree | str]] = [[]]
    for token in tokens:
        if token == "(":
            unfinished.append([])
        elif token != ")":
            unfinished[-1].append(_name(token))
        else:
            match unfinished.pop():
                case [str(label), *children] if children and unfinished:
                    unfinished[-1].append(Tree(label, tuple(children)))
                case _:
                    raise fault
    match unfinished:
        case [[Tree() as tree]]:
            return tree
    raise fault


def _tidy_tree(text: str) -> str:
    tree = read_tree(text)
    if len(tree.words) > MOST_LEAVES:
        raise ValueError(f"a tree has {len(tree.words)} words; the limit is {MOST_LEAVES}.")
    return str(tree)


RuleList = Annotated[
    tuple[str, ...], Field(min_length=1), BeforeValidator(_as_lines), AfterValidator(_one_to_a_line)
]
RuleTable = Annotated[
    dict[str, Real], Field(min_length=1, max_length=MOST_RULES), AfterValidator(_as_probabilities)
]
Bracketed = Annotated[str, AfterValidator(_tidy_tree)]


def rules_of(lines: Iterable[str]) -> list[Rule]:
    return [rule for line in lines for rule in read_rules(line)]


def symbols_of(rules: Iterable[Rule]) -> tuple[str, ...]:
    """Whatever has a rule is a symbol. Anything else is a word."""
    return tuple(sorted({rule.left for rule in rules}))


def nodes_of(tree: Tree) -> Iterator[Tree]:
    yield tree
    for child in tree.children:
        if isinstance(child, Tree):
            yield from nodes_of(child)


def rule_at(node: Tree) -> Rule:
    return Rule(node.label, tuple(c if isinstance(c, str) else c.label for c in node.children))


def is_lexical(node: Tree) -> bool:
    return all(isinstance(child, str) for child in node.children)


def grammar_table(lines: Iterable[str], other_symbols: Iterable[str] = ()) -> Block:
    """The rules run down each column in turn, with their probabilities if `lines` is a table."""
    rules = rules_of(lines)
    symbols = (*symbols_of(rules), *other_symbols)
    texts = [
        Rule(left, tuple(each if each in symbols else f"“{each}”" for each in right)).shown
        for left, right in rules
    ]
    if isinstance(lines, Mapping):
        texts = [f"{text}  [{printed(p)}]" for text, p in zip(texts, lines.values(), strict=True)]
    height = -(-len(texts) // RULES_ACROSS)
    texts += [""] * (height * RULES_ACROSS - len(texts))
    rows = [["", *texts[row::height]] for row in range(height)]
    return Table(["", "rules", *[""] * (RULES_ACROSS - 1)], rows, wordy=True)
