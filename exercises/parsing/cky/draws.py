"""Ambiguous English sentences, and small grammars around them."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import prod
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Conventions, Difficulty, Rule, Tree
from exercises.parsing.cky.algorithm import Entry, Parser, count_parses, trees_of
from exercises.parsing.cky.estimation import Treebank
from exercises.parsing.cky.normal_form import LONG_ROWS, UNIT_ROWS, Conversion
from exercises.parsing.cky.notation import nodes_of, rule_at, rules_of, symbols_of
from exercises.parsing.cky.probabilistic import INSIDE_IN_LOGS, Scores, Scoring
from exercises.parsing.cky.recognition import FEWEST_ROWS as PARSE_ROWS
from exercises.parsing.cky.recognition import Recognition
from exercises.parsing.cky.tree_probability import OneTree


class Options(Conventions):
    task: Literal["chart", "best", "inside", "tree", "estimate", "cnf"] = Field(
        "chart",
        description="The chart with every parse, the best parse, a sentence's inside probability, "
        "one tree's probability, rule probabilities estimated from trees, or conversion to "
        "Chomsky normal form (cnf)",
    )
    scores: Scores = Field(
        "probabilities",
        description="In the task best, whether the chart holds probabilities or their logarithms",
    )
    lexical: bool = Field(
        True,
        description="In the task tree, the probability includes the rules for words, such as N → "
        "dog",
    )

    @model_validator(mode="after")
    def _sums_need_probabilities(self) -> Self:
        if self.task == "inside" and self.scores != "probabilities":
            raise ValueError(INSIDE_IN_LOGS)
        return self


# Each of these nouns is a verb too, and each verb a noun.
PEOPLE = "guards judges cooks coaches nurses pilots guides scouts spies doctors".split()
ANIMALS = "ducks bears seals flies fish dogs hounds bugs".split()
VERBS = "watch spot film sketch chase paint track photograph".split()
PLACES = "boats tents parks camps docks farms ships fences".split()
PREPOSITIONS = ["near", "behind", "beside"]
DETERMINERS = ["the", "some", "those"]
ADJECTIVES = "old small quiet large".split()
ADVERBS = "often rarely sometimes".split()
MODALS = "can may will".split()

NOUNS = {"people": PEOPLE, "animals": ANIMALS, "places": PLACES}
# What may fill each slot of a pattern: the symbols that the word has, and the words.
SLOTS = {
    "verb": ("V", VERBS),
    "near": ("P", PREPOSITIONS),
    "old": ("Adj", ADJECTIVES),
    "and": ("Conj", ["and", "or"]),
    "often": ("Adv", ADVERBS),
    "can": ("Aux", MODALS),
    "daily": ("Adv", ["daily", "outside", "today"]),
    "know": ("V", ["know", "say", "think"]),
    "wait": ("VP", ["wait", "rest", "sleep"]),
    "saw": ("V", ["saw", "heard", "watched"]),
    "her": ("Det NP", ["her"]),
    "duck": ("N VP", ["duck", "cook", "dance"]),
    "are": ("V Aux", ["are", "were"]),
    "visiting": ("Adj V", ["visiting", "entertaining", "annoying"]),
    "fish": ("NP", ["fish", "duck", "seal"]),
    "farms": ("NP", ["farms", "ponds", "pens"]),
}
ATTACHMENT = "people verb animals near places"
# Sentences with two meanings, and the rules that they need beside S -> NP VP and VP -> V NP.
PATTERNS = {
    ATTACHMENT: ["VP -> VP PP", "NP -> NP PP", "PP -> P NP"],
    "people saw her duck": ["VP -> V S", "NP -> Det N"],
    "people are visiting people": ["VP -> Aux VP", "NP -> Adj NP"],
    "people know animals wait daily": ["VP -> V S", "VP -> VP Adv"],
    "people often verb animals daily": ["VP -> Adv VP", "VP -> VP Adv"],
    "old people and people wait": ["NP -> Adj NP", "NP -> NP CP", "CP -> Conj NP"],
    "people verb old animals and animals": ["NP -> Adj NP", "NP -> NP CP", "CP -> Conj NP"],
    "people verb old fish farms": ["NP -> Adj NP", "NP -> NP NP"],
    "old fish farms verb animals": ["NP -> Adj NP", "NP -> NP NP"],
}
RULE_FOR = {
    "Det": "NP -> Det N",
    "Adj": "NP -> Adj NP",
    "Aux": "VP -> Aux VP",
    "Adv": "VP -> Adv VP",
}
LENGTHS = {"easy": 5, "medium": 6, "hard": 7}


def _sentence(random: Random, pattern: str, length: int) -> tuple[list[str], list[Rule]]:
    """A sentence and its grammar. Some slots gain a word, such as "old", to reach the `length`."""
    slots = pattern.split()
    growing = [at for at, slot in enumerate(slots) if slot in (*NOUNS, "verb")]
    grown = random.sample(growing, min(length - len(slots), len(growing)))
    lines, parts = ["S -> NP VP", "VP -> V NP", *PATTERNS[pattern]], []
    for at, slot in enumerate(slots):
        tags, words = ("NP", NOUNS[slot]) if slot in NOUNS else SLOTS[slot]
        if at in grown:
            before_noun = [SLOTS["old"], ("Det", DETERMINERS)]
            extra = random.choice(before_noun if slot in NOUNS else [SLOTS["often"], SLOTS["can"]])
            parts.append(extra)
            lines.append(RULE_FOR[extra[0]])
            tags = "N" if extra[0] == "Det" else tags
        parts.append((tags, words))
    sentence: list[str] = []
    for tags, words in parts:
        sentence.append(random.choice([word for word in words if word not in sentence] or words))
        lines += [f"{tag} -> {sentence[-1]}" for tag in tags.split()]
    rules = rules_of(lines)
    symbols = {*symbols_of(rules), *sentence}
    return sentence, _in_order([rule for rule in rules if symbols.issuperset(rule.right)])


def _in_order(rules: Sequence[Rule]) -> list[Rule]:
    """The rules without repeats: phrase rules first, and each symbol's rules together."""
    lefts = [rule.left for rule in rules]
    return sorted(dict.fromkeys(rules), key=lambda r: (-len(r.right), lefts.index(r.left)))


def draw_chart(random: Random, difficulty: Difficulty, options: Options) -> Recognition | None:
    length = LENGTHS[difficulty]
    pattern = random.choice([each for each in PATTERNS if len(each.split()) <= length])
    words, rules = _sentence(random, pattern, length)
    # Second readings of some words lead to entries that no parse uses.
    unclear = [word for word in words if word in (*PEOPLE, *ANIMALS, *PLACES, *VERBS)]
    for word in random.sample(unclear, min(2, len(unclear))):
        rules.append(Rule(random.choice(["NP", "VP"] if word in VERBS else ["V", "VP"]), (word,)))
    forest = Parser(rules, words).forest()
    parses = count_parses(forest).get(Entry("S", (0, length)), 0)
    if not (2 <= parses < PARSE_ROWS and 2.3 * length < len(forest) < 3.6 * length):
        return None
    given = Recognition.drawn(options, rules=[*map(str, _in_order(rules))], sentence=words)
    return given if len(given.lengths) == length else None


def _with_probabilities(random: Random, rules: Sequence[Rule]) -> dict[str, float]:
    """Tenths or twentieths. Symbols other than NP and VP leave a share for unseen rules."""
    table: dict[str, float] = {}
    for left, size in Counter(rule.left for rule in rules).items():
        parts = 10 if size < 4 else 20
        cuts = sorted(random.sample(range(1, parts), size))
        ends = [0, *cuts] if size == 1 or left not in ("NP", "VP") else [0, *cuts[1:], parts]
        own = [rule for rule in rules if rule.left == left]
        table |= {str(r): (b - a) / parts for r, (a, b) in zip(own, pairwise(ends), strict=True)}
    return table


def _ambiguous(random: Random, length: int) -> tuple[list[str], dict[str, float], list[Tree]]:
    words, rules = _sentence(random, ATTACHMENT, length)
    parses = trees_of(Entry("S", (0, length)), Parser(rules, words).forest())
    return words, _with_probabilities(random, rules), parses


def draw_scoring(random: Random, difficulty: Difficulty, options: Options) -> Scoring | None:
    words, table, parses = _ambiguous(random, LENGTHS[difficulty])
    # Whole twentieths keep floating-point noise out of the draw. Their products can be compared,
    # since every parse has the same number of rules.
    *_, second, best = sorted(
        prod(round(20 * table[str(rule_at(node))]) for node in nodes_of(tree)) for tree in parses
    )
    # The winner is clear, and the loser is large enough to show in a sum.
    if not 5 * second <= 4 * best <= 16 * second:
        return None
    given = Scoring.drawn(options, rules=table, sentence=words)
    return given if len(given.lengths) == len(words) else None


def draw_tree(random: Random, difficulty: Difficulty, options: Options) -> OneTree | None:
    _, table, parses = _ambiguous(random, LENGTHS[difficulty] + 2)
    tree = random.choice(parses)
    used = [rule_at(node) for node in nodes_of(tree) if len(node.children) == 2]
    if len(set(used)) == len(used):
        return None
    return OneTree.drawn(options, rules=table, tree=str(tree))


def _treebank_tree(random: Random) -> str:
    def leaf(tag: str, words: Sequence[str]) -> str:
        return f"({tag} {random.choice(words)})"

    def noun_phrase(nouns: Sequence[str]) -> str:
        article, adjective = leaf("Det", DETERMINERS), leaf("Adj", ADJECTIVES)
        before = random.choice(["", "", article, article, adjective, f"{article} {adjective}"])
        return f"(NP {before} {leaf('N', nouns)})"

    verb, thing = leaf("V", VERBS), noun_phrase(ANIMALS)
    place = f"(PP {leaf('P', PREPOSITIONS)} {noun_phrase(PLACES)})"
    alone = leaf("V", ["wait", "rest", "work"])
    endings = [alone, f"{alone} {place}", f"{verb} {thing}", f"{verb} {thing} {place}"]
    ending = random.choice([*endings, f"{verb} (NP {thing} {place})"])
    before = random.choice(["", "", leaf("Aux", MODALS), leaf("Adv", ADVERBS)])
    ending = f"{before} (VP {ending})" if before else ending
    return f"(S {noun_phrase(PEOPLE)} (VP {ending}))"


def draw_treebank(random: Random, difficulty: Difficulty, options: Options) -> Treebank | None:
    size, fewest_rules = {"easy": (2, 5), "medium": (3, 6), "hard": (4, 8)}[difficulty]
    trees = [_treebank_tree(random) for _ in range(size)]
    given = Treebank.drawn(options, trees=trees, left_sides=random.sample(["NP", "VP"], 2))
    is_even = fewest_rules <= len(given.counts) <= fewest_rules + 1
    return given if is_even and max(len(tree[0].words) for tree in given.nodes) <= 9 else None


MIXED_PAIRS = ["NP -> the N", "PP -> of NP", "VP -> to VP", "S -> please VP", "VP -> not VP"]
TRIPLES = ["VP -> V NP PP", "VP -> V NP NP", "NP -> Det Adj N", "S -> Aux NP VP", "NP -> Det N PP"]
FOURS = ["NP -> Det Adj N PP", "VP -> V NP PP PP", "S -> Aux NP Adv VP", "VP -> Adv V NP PP"]
# Each has a unit rule that leads to another.
CHAINS = [
    ["NP -> Nom", "Nom -> N | Adj Nom"],
    ["NP -> Nom", "Nom -> N | Nom PP"],
    ["VP -> Verbal", "Verbal -> V | Aux Verbal"],
    ["VP -> Verbal", "Verbal -> V | Adv Verbal"],
    ["NP -> Group", "Group -> N | Adj Group"],
]
CLASSES = {"N": PEOPLE, "V": VERBS, "P": PREPOSITIONS, "Det": DETERMINERS}
CLASSES |= {"Adj": ADJECTIVES, "Adv": ADVERBS, "Aux": MODALS}


def draw_conversion(random: Random, difficulty: Difficulty, options: Options) -> Conversion | None:
    pairs, triples, fours = {"easy": (1, 2, 0), "medium": (1, 1, 1), "hard": (2, 2, 1)}[difficulty]
    lines = ["S -> NP VP", "NP -> Det N", "VP -> V NP", "PP -> P NP", *random.choice(CHAINS)]
    lines += random.sample(MIXED_PAIRS, pairs)
    lines += random.sample(TRIPLES, triples) + random.sample(FOURS, fours)
    rules = rules_of(lines)
    used = [name for rule in rules for name in rule.right]
    for tag, words in CLASSES.items():
        fresh = [word for word in words if word not in used]
        rules += [Rule(tag, (random.choice(fresh),))] * (tag in used)
    order = [rule.left for rule in rules]
    rules.sort(key=lambda rule: order.index(rule.left))
    given = Conversion.drawn(options, rules=[*map(str, rules)])
    fits = len(given.stages.for_units) < UNIT_ROWS and len(given.stages.for_long) < LONG_ROWS
    return given if fits else None
