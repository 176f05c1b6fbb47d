"""The probability of one tree."""

from collections.abc import Sequence
from math import prod
from typing import Literal, Self

from pydantic import model_validator

from exercises.authoring import Ask, Block, Conventions, Mistake, Rule, Step, say
from exercises.engine.maths import Expression, product, symbol
from exercises.language_models.probabilities import ADDS_PROBABILITIES
from exercises.parsing.cky.notation import (
    Bracketed,
    RuleTable,
    grammar_table,
    is_lexical,
    nodes_of,
    read_tree,
    rule_at,
)

RULE_ONCE = Mistake(
    "repeated-rule-once",
    "You counted a repeated rule once. It is a factor each time that the tree uses it.",
    main=True,
)
WHOLE_GRAMMAR = Mistake(
    "uses-every-rule", "You multiplied all the grammar's rules. Take only those in the tree."
)
NO_LEXICAL = Mistake(
    "omits-lexical-rules", "You left out the rules for the words. They are factors too.", main=True
)
WITH_LEXICAL = Mistake(
    "counts-lexical-rules", "You included the rules for the words. Leave them out here.", main=True
)

IDEA = "Each node of the tree, with its children, is one use of a rule."
PHRASES = "The product of the probabilities of the rules that rewrite a symbol as symbols."
WORDS = "The product of the probabilities of the rules that rewrite a symbol as a word."
FIGURES = 3


class OneTree(Conventions):
    task: Literal["tree"] = "tree"
    rules: RuleTable
    tree: Bracketed
    lexical: bool = True

    def rules_used(self, for_words: bool) -> list[Rule]:
        nodes = nodes_of(read_tree(self.tree))
        return [rule_at(node) for node in nodes if is_lexical(node) == for_words]

    @model_validator(mode="after")
    def _fits_the_grammar(self) -> Self:
        if not self.rules_used(for_words=False):
            raise ValueError("the tree needs more than one node.")
        for rule in self.rules_used(False) + self.rules_used(True) * self.lexical:
            if str(rule) not in self.rules:
                raise ValueError(f"the tree uses {rule.shown}, which is not among the rules.")
        return self


def statement(given: OneTree) -> list[Block]:
    leave_out = " Leave out the rules for the words." * (not given.lexical)
    return [
        say(f"Find the probability of the tree, from this part of a grammar.{leave_out}"),
        grammar_table(given.rules, [rule.left for rule in given.rules_used(for_words=True)]),
        read_tree(given.tree),
    ]


def work(given: OneTree, ask: Ask) -> None:
    phrases, words = given.rules_used(for_words=False), given.rules_used(for_words=True)
    if not given.lexical:
        everything = prod(given.rules.get(str(rule), 1) for rule in phrases + words)
        _ask_product(given, "probability", "The tree's probability.", phrases, ask, everything)
        return
    above = _ask_product(given, "phrases", PHRASES, phrases, ask)
    below = _ask_product(given, "words", WORDS, words, ask)
    hints = ("Every rule that the tree uses is a factor.", "Multiply your two products.")
    ask(
        Step("probability", "The tree's probability.", role="final", hints=hints, figures=FIGURES),
        above * below,
        {NO_LEXICAL: above, ADDS_PROBABILITIES: above + below},
    )


def _ask_product(
    given: OneTree, name: str, prompt: str, used: Sequence[Rule], ask: Ask, with_words: float = 0
) -> Expression:
    factors = [given.rules[str(rule)] for rule in used]
    wrong = {ADDS_PROBABILITIES: sum(factors), WHOLE_GRAMMAR: prod(given.rules.values())}
    if len(set(used)) < len(used):
        wrong[RULE_ONCE] = prod(given.rules[str(rule)] for rule in dict.fromkeys(used))
    if with_words:
        wrong[WITH_LEXICAL] = with_words
    hints = (IDEA, "Multiply the rules' probabilities, with a factor for every use.")
    role: Literal["final", "working"] = "working" if given.lexical else "final"
    return ask(
        Step(name, prompt, weight=2, role=role, hints=hints, figures=FIGURES),
        product(symbol("P", factors)),
        wrong,
        remark=lambda: [say("The rules, in order: %s.", ";  ".join(rule.shown for rule in used))],
    )
