"""The rules that some trees use, and their maximum-likelihood probabilities."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Conventions,
    Grid,
    Mistake,
    Rule,
    Rules,
    Step,
    Tree,
    Words,
    say,
)
from exercises.engine.maths import symbol, where
from exercises.errors import quoted, suggestion
from exercises.parsing.cky.notation import Bracketed, is_lexical, nodes_of, read_tree, rule_at

DISTINCT_RULES = Mistake(
    "counts-distinct-rules",
    "You counted a symbol's different rules. Count every node that has the symbol.",
    main=True,
)
ALL_RULES = Mistake(
    "divides-by-all-rules",
    "You divided by the uses of all the rules. Divide by the count of the rule's own left side.",
    main=True,
)
EVERY_NODE = replace(ALL_RULES, main=False)
BY_TREES = Mistake(
    "divides-by-trees",
    "You divided by the number of trees. Divide by the count of the rule's left side.",
    main=True,
)
UNIFORM = Mistake(
    "equal-shares",
    "You gave a symbol's rules equal shares. A rule's share grows with its count.",
    main=True,
    title="Gives equal shares",
)
ONCE_A_TREE = Mistake(
    "once-per-tree",
    "You counted a rule once for each tree that has it. Count every use.",
    title="Counts a rule once for each tree",
)

TOTAL_HINTS = ("Go through the trees node by node.", "Count each node that has the symbol.")
RULE_HINTS = (
    "Each node, with its children, is one use of a rule.",
    r"$P(A \to \beta) = C(A \to \beta) / C(A)$.",
)
FEWEST_ROWS = 10
MOST_ROWS = 24


class Treebank(Conventions):
    task: Literal["estimate"] = "estimate"
    trees: Annotated[tuple[Bracketed, ...], Field(min_length=1, max_length=8)]
    left_sides: Words | None = None

    @cached_property
    def nodes(self) -> list[list[Tree]]:
        return [list(nodes_of(read_tree(tree))) for tree in self.trees]

    @cached_property
    def asked(self) -> tuple[str, ...]:
        """The symbols whose rules are asked for: `left_sides`, or else all but the words' tags."""
        above = [node.label for tree in self.nodes for node in tree if not is_lexical(node)]
        return tuple(dict.fromkeys(self.left_sides or above))

    @cached_property
    def counts(self) -> Counter[Rule]:
        used = [rule_at(node) for tree in self.nodes for node in tree]
        return Counter(rule for left in self.asked for rule in used if rule.left == left)

    @model_validator(mode="after")
    def _has_rules_to_ask_for(self) -> Self:
        labels = [node.label for tree in self.nodes for node in tree]
        for left in self.asked:
            if left not in labels:
                raise ValueError(f"no tree has {quoted(left)}. {suggestion(left, labels)}")
        if not 0 < len(self.counts) <= MOST_ROWS:
            raise ValueError(
                f"there are {len(self.counts)} rules to write, and there must be 1 to {MOST_ROWS}. "
                "Choose their symbols with `left_sides`."
            )
        return self


def statement(given: Treebank) -> list[Block]:
    return [
        say(
            "Estimate a probabilistic grammar from this treebank, by maximum likelihood and with "
            "no smoothing. Only the rules for these left sides are asked: %s.",
            ", ".join(given.asked),
        ),
        Beside([tree[0] for tree in given.nodes]),
    ]


def work(given: Treebank, ask: Ask) -> None:
    counts, lefts = given.counts, given.asked
    distinct_rules = Counter(rule.left for rule in counts)
    uses_of = Counter(rule.left for rule in counts.elements())
    shape = Grid(lefts, whole=True)
    counted = symbol("C", [uses_of[left] for left in lefts], lefts)
    totals = ask(
        Step("totals", "How many nodes have each symbol?", shape, hints=TOTAL_HINTS),
        counted,
        {DISTINCT_RULES: [distinct_rules[left] for left in lefts]},
    )
    # A written total of 0 cannot be divided by, so the right one takes its place.
    totals = where(totals.value > 0, totals, counted)

    in_trees = Counter(rule for tree in given.nodes for rule in set(map(rule_at, tree)))
    every_use = sum(map(len, given.nodes))
    names = {name for tree in given.nodes for node in tree for name in (node.label, *tree[0].words)}
    rows = Rules(tuple(sorted(names)), max(FEWEST_ROWS, len(counts) + 1), "probability")
    prompt = "Each rule that the trees use, with its probability. Rows may be left over."
    ask(
        Step("rules", prompt, rows, weight=4, role="final", hints=RULE_HINTS),
        {rule: count / totals[rule.left] for rule, count in counts.items()},
        lambda: {
            ALL_RULES: {rule: count / counts.total() for rule, count in counts.items()},
            EVERY_NODE: {rule: count / every_use for rule, count in counts.items()},
            BY_TREES: {rule: count / len(given.trees) for rule, count in counts.items()},
            UNIFORM: {rule: 1 / distinct_rules[rule.left] for rule in counts},
            ONCE_A_TREE: {rule: in_trees[rule] / totals[rule.left] for rule in counts},
        },
    )
