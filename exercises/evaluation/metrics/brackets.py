"""PARSEVAL: a parser's brackets against the gold tree's."""

from collections import Counter
from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Table, Task, say
from exercises.errors import quoted
from exercises.evaluation.metrics.bracketing import (
    Bracket,
    Tree,
    cross,
    outermost_first,
    phrases_of,
    read_tree,
)
from exercises.evaluation.metrics.f_measure import AS_SHARES, ZERO_RULE, Counts, ask_matches
from exercises.evaluation.metrics.options import Options
from exercises.parsing.grammar import draw_sentence
from exercises.three_decimals import ThreeDecimals

OTHER_LABEL_RULE = Mistake(
    "other-label-rule",
    "You mixed up labelled and unlabelled scoring. The question says whether labels must match.",
    main=True,
)
OTHER_ROOT_RULE = Mistake(
    "other-root-rule",
    "You used another rule for the outermost bracket. The question says whether it counts.",
    main=True,
)
COUNTS_TAGS = Mistake(
    "counts-tags", "You counted the part-of-speech tags. Only phrases count.", main=True
)

LABELS = ("NP", "VP", "PP", "ADJP", "ADVP")

TreeText = Annotated[str, Field(max_length=1000), AfterValidator(lambda text: str(read_tree(text)))]


class Brackets(ThreeDecimals):
    task: Literal["brackets"] = "brackets"
    gold: TreeText
    system: TreeText
    labelled: bool = True
    root: bool = True
    tagged: bool = False

    @cached_property
    def trees(self) -> tuple[Tree, Tree]:
        return read_tree(self.gold), read_tree(self.system)

    @model_validator(mode="after")
    def _have_the_same_words(self) -> Self:
        gold, system = (tree.words for tree in self.trees)
        for at, (one, other) in enumerate(zip([*gold, ""], [*system, ""], strict=False), 1):
            if one != other:
                raise ValueError(
                    f"the trees differ at word {at}: 'gold' has {quoted(one)}, and 'system' has "
                    f"{quoted(other)}."
                )
        return self


def scored(tree: Tree, labelled: bool, root: bool, tagged: bool) -> Counter[Bracket]:
    """The brackets that count. Two may be alike, and each then needs a match of its own."""
    brackets = list(tree.brackets)
    for at in range(len(tree.words)) if tagged else ():
        round_word = [each for each in brackets if each[1:] == (at, at + 1)]
        if round_word:
            brackets.remove(round_word[-1])
    kept = brackets if root else brackets[1:]
    return Counter(each if labelled else each._replace(label="") for each in kept)


def bracket_counts(given: Brackets, labelled: bool, root: bool, tagged: bool) -> Counts:
    gold, system = (scored(tree, labelled, root, tagged) for tree in given.trees)
    return gold.total(), system.total(), (gold & system).total()


def statement(given: Brackets) -> list[Block]:
    counts = bracket_counts(given, given.labelled, given.root, given.tagged)
    rules = [
        "A bracket is right if a gold bracket covers the same words"
        + (" and has the same label." if given.labelled else ", whatever its label."),
        "Each gold bracket can be matched once.",
        f"The outermost bracket {'counts' if given.root else 'does not count'}.",
        "The innermost bracket round a single word is its part-of-speech tag, and does not count."
        if given.tagged
        else "A bracket round a single word counts.",
        AS_SHARES,
        *([] if all(counts) else [ZERO_RULE]),
    ]
    return [
        say("Score a parser's tree against the gold tree."),
        Table(["", "tree"], [["gold", given.gold], ["system", given.system]], wordy=True),
        say(" ".join(rules)),
    ]


def work(given: Brackets, ask: Ask) -> None:
    labelled, root, tagged = given.labelled, given.root, given.tagged
    mistakes = {
        OTHER_LABEL_RULE: bracket_counts(given, not labelled, root, tagged),
        OTHER_ROOT_RULE: bracket_counts(given, labelled, not root, tagged),
    }
    if tagged:
        mistakes[COUNTS_TAGS] = bracket_counts(given, labelled, root, tagged=False)

    def listed(title: str, brackets: Counter[Bracket]) -> Block:
        words = given.trees[0].words
        names = [" ".join([label, *words[a:b]]).strip() for label, a, b in brackets.elements()]
        return say("%s (%s): %s.", title, len(names), "; ".join(names) or "none")

    def working() -> list[Block]:
        gold, system = (scored(tree, labelled, root, tagged) for tree in given.trees)
        return [listed("Gold", gold), listed("System", system), listed("Right", gold & system)]

    hints = (
        "Write down each bracket with the first and the last word that it covers.",
        "Count each list, and then the brackets that are in both.",
    )
    counts = bracket_counts(given, labelled, root, tagged)
    ask_matches(ask, "brackets", counts, mistakes, hints, working)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Brackets | None:
    length = random.randint(*{"easy": (6, 9), "medium": (9, 12), "hard": (12, 15)}[difficulty])
    gold = phrases_of(draw_sentence(random, length))
    root, *phrases = gold.brackets
    if len(phrases) < 3:
        return None
    relabelled, *others = random.sample(phrases, len(phrases))
    label = random.choice([each for each in LABELS if each != relabelled.label])
    kept = others[random.randint(0, len(others) - 1) :]
    brackets = [root, relabelled._replace(label=label), *kept]
    for _ in range(random.randint(1, length)):
        start, end = sorted(random.sample(range(length + 1), 2))
        extra = Bracket(random.choice(LABELS[:3]), start, end)
        is_new = all(each[1:] != extra[1:] for each in [*brackets, *phrases])
        if is_new and end - start > 1 and not any(cross(extra, each) for each in brackets):
            brackets.append(extra)
    # Equal counts would make precision and recall equal. An imperative is skipped too, since its S
    # and VP cover the same words.
    if len(brackets) == len(gold.brackets) or any(each[1:] == root[1:] for each in phrases):
        return None
    system = Tree(gold.words, outermost_first(brackets))
    return Brackets.drawn(options, gold=str(gold), system=str(system))


BRACKETS = Task(Brackets, statement, work, draw)
