"""Conversion to Chomsky normal form. Any way of splitting the long rules is right."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice, repeat
from typing import Literal, Self

from pydantic import model_validator

from exercises.authoring import Ask, Block, Conventions, Mistake, Rule, Rules, Step, say
from exercises.parsing.cky.algorithm import from_the_bottom
from exercises.parsing.cky.notation import RuleList, grammar_table, rules_of, symbols_of

WORD_ON_THE_LEFT = Mistake(
    "word-on-the-left",
    "You put the word on the left of its rule. The new symbol is rewritten as the word.",
    title="Puts the word on the left of its rule",
)
KEEPS_WORD = Mistake(
    "keeps-word",
    "You made the new symbol but left the word in the old rule. Put the symbol in its place.",
    main=True,
    title="Leaves the word in the old rule",
)
ONE_LINK = Mistake(
    "stops-at-unit-rule",
    "You replaced a unit rule with another. Follow the chain until the rules are not unit rules.",
    main=True,
)
WRONG_WAY = Mistake(
    "copies-wrong-way",
    "For A → B you gave B the rules of A. It is A that gains the right sides of B.",
    main=True,
)
ONE_SYMBOL = Mistake(
    "reuses-new-symbol",
    "You gave one new symbol two different rules, which lets the grammar make new sentences.",
    main=True,
)
SPLITS_ONCE = Mistake(
    "splits-once", "A right side still has more than two symbols. Split it again.", main=True
)

WORD_HINTS = (
    "A word may stand only alone on a right side.",
    "A → to B becomes A → W_to B and W_to → to.",
)
UNIT_HINTS = (
    "A unit rule has one symbol on its right, and that is not a word.",
    "If A → B and B → C D, write A → C D. If B → C, go on to the rules of C.",
)
LONG_HINTS = (
    "Let a new symbol stand for two neighbours, until only two are left.",
    "A → B C D becomes A → X1 D and X1 → B C.",
)
MOST_ROWS = 24
# Blank rows, which are more than any drawn problem needs.
WORD_ROWS, UNIT_ROWS, LONG_ROWS = 5, 6, 8


class Conversion(Conventions):
    task: Literal["cnf"] = "cnf"
    rules: RuleList

    @cached_property
    def stages(self) -> "Stages":
        return Stages(rules_of(self.rules))

    @model_validator(mode="after")
    def _needs_converting(self) -> Self:
        stages = self.stages
        most = max(len(stages.for_words), len(stages.for_units), len(stages.for_long))
        if not most:
            raise ValueError("the grammar has nothing to convert.")
        if most > MOST_ROWS:
            raise ValueError(f"one step would have {most} rules; the limit is {MOST_ROWS}.")
        return self


class Stages:
    """The rules that each stage writes. Each works on the grammar that the one before leaves."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        symbols = symbols_of(rules)
        self.mixed = [r for r in rules if len(r.right) > 1 and not set(r.right) <= set(symbols)]
        words = [each for rule in self.mixed for each in rule.right if each not in symbols]
        stand_in = {word: f"W_{word}" for word in words}
        old_names = {name for rule in rules for name in (rule.left, *rule.right)}
        if taken := sorted(old_names.intersection(stand_in.values())):
            raise ValueError(f"the conversion needs the name {taken[0]}. Rename that symbol.")
        changed = {r: Rule(r.left, tuple(stand_in.get(n, n) for n in r.right)) for r in self.mixed}
        self.word_rules = [Rule(name, (word,)) for word, name in stand_in.items()]
        self.for_words = [*changed.values(), *self.word_rules]

        rules = [changed.get(rule, rule) for rule in rules]
        self.units = [rule for rule in rules if len(rule.right) == 1 and rule.right[0] in symbols]
        self.kept = [rule for rule in rules if rule not in self.units]
        grammar = dict.fromkeys(self.kept)
        for unit in from_the_bottom(self.units):
            grammar |= dict.fromkeys(inherited(unit, grammar))
        self.for_units = [rule for rule in grammar if rule not in self.kept]

        self.long = [rule for rule in grammar if len(rule.right) > 2]
        unused = (f"X{number}" for number in count(1) if f"X{number}" not in old_names)
        most_needed = sum(len(rule.right) - 2 for rule in self.long)
        self.new_symbols = list(islice(unused, max(most_needed + 1, LONG_ROWS)))
        self.for_long = split(self.long, iter(self.new_symbols))
        # Every word has a stand-in on offer, so that the form does not say which need one.
        stand_ins = {f"W_{name}" for name in old_names if name not in symbols}
        self.names = (*sorted(old_names | stand_ins), *self.new_symbols)


def inherited(unit: Rule, rules: Iterable[Rule]) -> list[Rule]:
    return [Rule(unit.left, rule.right) for rule in rules if rule.left == unit.right[0]]


def split(long: Iterable[Rule], names: Iterator[str], most_splits: int = 99) -> list[Rule]:
    """From the left: A -> B C D becomes A -> X1 D and X1 -> B C."""
    rules = []
    for left, right in long:
        pairs = []
        for name in islice(names, min(len(right) - 2, most_splits)):
            pairs.append(Rule(name, right[:2]))
            right = (name, *right[2:])
        rules += [Rule(left, right), *reversed(pairs)]
    return rules


def split_like(stages: Stages, written: Sequence[Rule]) -> list[Rule]:
    """A valid split of the long rules, which keeps the student's own wherever that is valid."""
    binary = [rule for rule in written if len(rule.right) == 2]
    meaning = {rule.left: rule for rule in reversed(binary) if rule.left in stages.new_symbols}

    def unfolded(rule: Rule, room: int) -> tuple[tuple[str, ...], list[Rule]]:
        """The right side with no new symbols, and the rules used. `room` ends any cycle."""
        right, used = list(rule.right), [rule]
        while len(right) <= room and (new := [name for name in right if name in meaning]):
            at = right.index(new[0])
            right[at : at + 1] = meaning[new[0]].right
            used.append(meaning[new[0]])
        return tuple(right), used

    found: list[Rule] = []
    missing = []
    for long in stages.long:
        tries = (unfolded(rule, len(long.right)) for rule in binary if rule.left == long.left)
        used = next((used for right, used in tries if right == long.right), [])
        found += used
        missing += [] if used else [long]
    taken = {rule.left for rule in found}
    return found + split(missing, (name for name in stages.new_symbols if name not in taken))


def statement(given: Conversion) -> list[Block]:
    return [
        say(
            "Convert this grammar to Chomsky normal form, by the steps below and in their order. "
            "In each step, write only the rules that are new or changed. Rows may be left over."
        ),
        grammar_table(given.rules),
    ]


def work(given: Conversion, ask: Ask) -> None:
    stages = given.stages

    def rows(rules: Sequence[Rule], fewest: int) -> Rules:
        return Rules(stages.names, max(fewest, len(rules) + 1))

    def replacing(old: Sequence[Rule]) -> list[Block]:
        return [say("These rules go: %s.", ";  ".join(rule.shown for rule in old))]

    if rules := stages.for_words:
        prompt = (
            "Replace each word that is not alone on a right side with a new symbol, "
            "and give that symbol its rule. Name it W_ and the word, as in W_to."
        )
        backwards = [Rule(r.right[0], (r.left,)) if r in stages.word_rules else r for r in rules]
        ask(
            Step("words", prompt, rows(rules, WORD_ROWS), role="final", hints=WORD_HINTS),
            rules,
            {KEEPS_WORD: stages.mixed + stages.word_rules, WORD_ON_THE_LEFT: backwards},
            working=lambda: replacing(stages.mixed),
        )
    if rules := stages.for_units:
        prompt = (
            "Remove every unit rule, such as A → B, even if nothing leads to A any more. "
            "Write the rules that take their place."
        )
        ask(
            Step("units", prompt, rows(rules, UNIT_ROWS), role="final", hints=UNIT_HINTS),
            rules,
            lambda: _wrong_units(stages),
            working=lambda: replacing(stages.units),
        )
    if rules := stages.for_long:
        prompt = (
            "Split each rule with more than two symbols on its right, in any valid way. "
            f"Name the new symbols {', '.join(stages.new_symbols[:2])} and so on."
        )
        shape = rows(rules, LONG_ROWS)
        ask(
            Step("long", prompt, shape, weight=1.5, role="final", hints=LONG_HINTS),
            rules,
            lambda: _wrong_splits(stages),
            nearest=lambda written: split_like(stages, shape.value(written)),
            working=lambda: [*replacing(stages.long), say("This is one of the valid answers.")],
        )


def _wrong_units(stages: Stages) -> dict[Mistake, list[Rule]]:
    units, rules = stages.units, stages.kept + stages.units
    upward = [Rule(unit.right[0], (unit.left,)) for unit in units]
    wrong = {WRONG_WAY: [rule for unit in upward for rule in inherited(unit, stages.kept)]}
    if any(inherited(unit, units) for unit in units):
        wrong[ONE_LINK] = [rule for unit in units for rule in inherited(unit, rules)]
    return wrong


def _wrong_splits(stages: Stages) -> dict[Mistake, list[Rule]]:
    names, wrong = stages.new_symbols, {}
    if len({rule.right[:2] for rule in stages.long}) > 1:
        wrong[ONE_SYMBOL] = split(stages.long, repeat(names[0]))
    if any(len(rule.right) > 3 for rule in stages.long):
        wrong[SPLITS_ONCE] = split(stages.long, iter(names), most_splits=1)
    return wrong
