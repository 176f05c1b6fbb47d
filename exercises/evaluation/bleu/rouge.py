"""ROUGE-N and ROUGE-L, against one reference."""

from random import Random
from typing import Literal, Self

from pydantic import model_validator

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Step, Task, say
from exercises.engine.maths import symbol
from exercises.errors import counted
from exercises.evaluation.bleu import edits
from exercises.evaluation.bleu.f_scores import ARITHMETIC_MEAN, ask_precision, ask_recall, f_score
from exercises.evaluation.bleu.options import Options, Order, RougeRules
from exercises.evaluation.bleu.overlap import (
    NO_CLIPPING,
    clipped,
    common_subsequence,
    matches_line,
    ngrams,
    unclipped,
)
from exercises.evaluation.bleu.texts import Sentence, Texts

UNBROKEN_RUN = Mistake(
    "longest-common-run",
    "You took the longest unbroken run. A subsequence may skip words.",
    main=True,
)
ANY_ORDER = Mistake(
    "subsequence-in-any-order",
    "You counted every shared word. A subsequence has the same order in both texts.",
    main=True,
)

MATCHES = Step(
    "matches",
    "The matching n-grams for each ROUGE-N, and the length of the longest common subsequence.",
    weight=5,
    symbol="m",
    hints=(
        "Count each n-gram in both texts, and take the smaller count.",
        "A subsequence keeps the order of the words, but may skip some.",
    ),
)


class Rouge(Texts, RougeRules):
    task: Literal["rouge"] = "rouge"
    candidate: Sentence
    reference: Sentence
    order: Order = 2

    @model_validator(mode="after")
    def _are_long_enough(self) -> Self:
        if min(len(self.words(self.candidate)), len(self.words(self.reference))) < self.order:
            raise ValueError(f"each text needs {counted(self.order, 'word')}, as `order` says.")
        return self

    @property
    def names(self) -> list[str]:
        return [*(f"ROUGE-{n + 1}" for n in range(self.order)), "ROUGE-L"]


def statement(given: Rouge) -> list[Block]:
    names, measure = given.names, "$F_1$" if given.rouge == "f" else "recall"
    aim = f"Find {', '.join(names[:-1])} and {names[-1]}, each as {measure}. Do not stem."
    texts = [("Candidate", given.candidate), ("Reference", given.reference)]
    return [*given.blocks(texts), say(aim)]


def work(given: Rouge, ask: Ask) -> None:
    words, reference = given.words(given.candidate), given.words(given.reference)
    orders = range(1, given.order + 1)
    found = [clipped(words, [reference], n) for n in orders]
    counts, common = [each.total() for each in found], common_subsequence(reference, words)
    run = next((n - 1 for n in range(1, len(words) + 2) if not clipped(words, [reference], n)), 0)

    def working() -> list[Block]:
        lines = map(matches_line, given.names, found)
        return [Lines([*lines, say("ROUGE-L: %s", " ".join(common) or "none")])]

    matches = ask(
        MATCHES,
        symbol("m", [*counts, len(common)], given.names),
        {
            NO_CLIPPING: [*(unclipped(words, [reference], n) for n in orders), len(common)],
            UNBROKEN_RUN: [*counts, run],
            ANY_ORDER: [*counts, counts[0]],
        },
        working=working,
    )
    wanted, offered = (
        [*(ngrams(text, n).total() for n in orders), len(text)] for text in (reference, words)
    )
    R = ask_recall(ask, matches, wanted, offered, is_final=given.rouge == "recall")
    if given.rouge == "f":
        P = ask_precision(ask, matches, wanted, offered)
        idea = "$F_1$ is the harmonic mean of precision and recall."
        step = Step("f", "The scores", role="final", symbol="F_1", hints=(idea,))
        ask(step, f_score(P, R).named("2 P R / (P + R)"), {ARITHMETIC_MEAN: (P + R) / 2})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Rouge:
    """The candidate moves the reference's last words to the front, and repeats a word."""
    length = {"easy": 5, "medium": 7, "hard": 8}[difficulty] + random.randrange(5)
    sentence = edits.draw_reference(random, length)
    reference = edits.extended(random, sentence)
    words = edits.shortened(random, edits.reworded(random, sentence, 1), random.randint(2, 3))
    words = edits.stuttered(words, random.randrange(len(words)))
    order = options.order or (3 if difficulty == "hard" else 2)
    candidate = [*reference[length:], *words]
    return Rouge.drawn(options, candidate=candidate, reference=reference, order=order)


ROUGE = Task(Rouge, statement, work, draw)
