"""A dependency parser's unlabelled and labelled attachment scores."""

import unicodedata
from random import Random
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Size, Step, Table, Task, Words, say
from exercises.engine.maths import stack, symbol
from exercises.evaluation.metrics.f_measure import AS_SHARES, share
from exercises.evaluation.metrics.options import Options
from exercises.evaluation.metrics.relations import CONFUSED_WITH, relations_of
from exercises.parsing.grammar import draw_sentence
from exercises.three_decimals import ThreeDecimals

LABEL_ALONE = Mistake(
    "label-alone",
    "You credited a right label on a wrong head. LAS needs both the head and the label.",
    main=True,
    title="Credits a label on a wrong head",
)
OTHER_PUNCTUATION_RULE = Mistake(
    "other-punctuation-rule",
    "You used another rule for punctuation. The question says whether it is scored.",
    main=True,
)
SKIPS_ROOT = Mistake(
    "skips-root",
    "You left out the word whose head is ROOT. It is scored like any other.",
    main=True,
)
AMONG_RIGHT_HEADS = Mistake(
    "among-right-heads",
    "You divided LAS by the words with the right head. Divide by all the scored words.",
    main=True,
    title="Counts only words with the right head",
)

Label = Annotated[str, Field(min_length=1, max_length=24, pattern=r"^\S+$")]
Arcs = Annotated[tuple[tuple[int, Label], ...], Size("n")]


class Outcome(NamedTuple):
    """How the system did on one word."""

    word: str
    is_root: bool
    right_head: bool
    right_label: bool


class Attachment(ThreeDecimals):
    task: Literal["attachment"] = "attachment"
    words: Annotated[Words, Size("n")]
    gold: Arcs
    system: Arcs
    punctuation: bool = False

    def outcomes(self, punctuation: bool) -> list[Outcome]:
        return [
            Outcome(word, gold[0] == 0, gold[0] == system[0], gold[1] == system[1])
            for word, gold, system in zip(self.words, self.gold, self.system, strict=True)
            if punctuation or not is_punctuation(word)
        ]

    @model_validator(mode="after")
    def _heads_are_words(self) -> Self:
        for name, arcs in (("gold", self.gold), ("system", self.system)):
            for at, (head, _) in enumerate(arcs, 1):
                if head == at or not 0 <= head <= len(self.words):
                    raise ValueError(
                        f"in '{name}', word {at} has the head {head}. A head is another word, "
                        f"counted from 1 to {len(self.words)}, or 0 for ROOT."
                    )
        if not self.outcomes(self.punctuation):
            raise ValueError("every word is punctuation, so there is nothing to score.")
        return self


def is_punctuation(word: str) -> bool:
    """The Penn Treebank opens a quotation with backticks."""
    return all(unicodedata.category(sign)[0] == "P" or sign == "`" for sign in word)


def tally(outcomes: list[Outcome]) -> tuple[int, int, int]:
    heads = [each for each in outcomes if each.right_head]
    return len(outcomes), len(heads), sum(each.right_label for each in heads)


def statement(given: Attachment) -> list[Block]:
    rows = [
        [f"{at} {word}", *map(str, (*gold, *system))]
        for at, (word, gold, system) in enumerate(
            zip(given.words, given.gold, given.system, strict=True), 1
        )
    ]
    marks = ", ".join(f"“{word}”" for word in dict.fromkeys(filter(is_punctuation, given.words)))
    rule = f"Punctuation (%s) is {'scored like any word' if given.punctuation else 'not scored'}. "
    return [
        say("Score a parser's dependencies against the gold. The head 0 is ROOT."),
        Table(["word", "gold head", "gold label", "system head", "system label"], rows),
        say(f"{rule * bool(marks)}The arc from ROOT is scored. {AS_SHARES}", marks),
    ]


def work(given: Attachment, ask: Ask) -> None:
    outcomes = given.outcomes(given.punctuation)
    counts = tally(outcomes)
    mistakes = {
        LABEL_ALONE: (*counts[:2], sum(each.right_label for each in outcomes)),
        SKIPS_ROOT: tally([each for each in outcomes if not each.is_root]),
    }
    if any(map(is_punctuation, given.words)):
        mistakes[OTHER_PUNCTUATION_RULE] = tally(given.outcomes(not given.punctuation))

    def working() -> list[Block]:
        heads = [each.word for each in outcomes if not each.right_head]
        labels = [each.word for each in outcomes if each.right_head and not each.right_label]
        return [
            say("Wrong head: %s.", ", ".join(heads) or "none"),
            say("Right head but wrong label: %s.", ", ".join(labels) or "none"),
        ]

    step = Step(
        "counts",
        "How many words are scored, how many of them have the right head, and how many have both "
        "the right head and the right label?",
        hints=(
            "Compare the two parses word by word.",
            "Look at a label only if the head is right.",
        ),
    )
    labelled = symbol("", counts, ("scored", "head", "both"))
    scored, heads, both = ask(step, labelled, mistakes, working=working)

    hints = (
        "Both are shares of the scored words.",
        "UAS = head / scored, and LAS = both / scored.",
    )
    prompt = "The unlabelled and the labelled attachment score."
    scores = stack({"UAS": share(heads, scored), "LAS": share(both, scored)})
    wrong = (scores.value[0], share(both, heads).value)
    ask(Step("scores", prompt, role="final", hints=hints), scores, {AMONG_RIGHT_HEADS: wrong})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Attachment | None:
    length = random.randint(*{"easy": (5, 8), "medium": (8, 12), "hard": (12, 15)}[difficulty])
    sentence = draw_sentence(random, length)
    verb = sentence.heads.index(0)
    heads, labels = [*sentence.heads, verb + 1], [*relations_of(sentence), "punct"]
    gold = list(zip(heads, labels, strict=True))

    others = random.sample([at for at in range(length) if at != verb], length - 1)
    moved, relabelled = random.randint(1, length // 2), random.randint(1, length // 3)
    # The first word with a wrong head keeps its label. A later one may get a wrong label too.
    for at in others[:moved]:
        choices = [
            h
            for h in range(1, length + 1)
            if h != heads[at] and not is_in_subtree(heads, h, at + 1)
        ]
        if not choices:
            return None
        heads[at] = min(random.sample(choices, min(3, len(choices))), key=lambda h: abs(h - at - 1))
    for at in others[random.randint(1, moved) : moved + relabelled]:
        labels[at] = random.choice(CONFUSED_WITH[labels[at]].split())
    system = list(zip(heads, labels, strict=True))
    return Attachment.drawn(options, words=[*sentence.words, "."], gold=gold, system=system)


def is_in_subtree(heads: list[int], word: int, ancestor: int) -> bool:
    return word == ancestor or (word != 0 and is_in_subtree(heads, heads[word - 1], ancestor))


ATTACHMENT = Task(Attachment, statement, work, draw)
