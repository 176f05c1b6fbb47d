"""BLEU: clipped precisions, their geometric mean, and the brevity penalty."""

from collections import Counter
from random import Random
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Step, Task, say
from exercises.engine.maths import (
    Expression,
    either,
    exp,
    log,
    mean,
    minimum,
    product,
    symbol,
    where,
)
from exercises.evaluation.bleu import edits
from exercises.evaluation.bleu.options import BleuRules, Options, Order
from exercises.evaluation.bleu.overlap import (
    NO_CLIPPING,
    Tokens,
    clipped,
    matches_line,
    ngrams,
    unclipped,
)
from exercises.evaluation.bleu.texts import Sentence, Texts

SUMS_LIMITS = Mistake(
    "sums-clip-limits",
    "You added up an n-gram's counts over the references. Its limit is the most in any one.",
    main=True,
)
DISTINCT = Mistake(
    "counts-distinct-ngrams",
    "You counted a repeated n-gram once. Count it each time that it occurs.",
)
CHARACTERS = Mistake(
    "counts-characters", "You counted characters. BLEU's lengths are in words.", main=True
)
LONGEST = Mistake(
    "longest-reference",
    "You used the longest reference's length for r. The question says which reference to use.",
    title="Uses the longest reference",
)
INVERTED = Mistake("inverted-ratio", "You divided c by r. The penalty uses r / c.")
NO_PENALTY = Mistake(
    "no-brevity-penalty", "You left out the brevity penalty. Multiply by it.", main=True
)
ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean",
    "You added the precisions and divided. BLEU multiplies them and takes a root.",
    main=True,
)
NO_ROOT = Mistake("no-root", "You multiplied the precisions, and did not take the root.")

MATCHES = Step(
    "matches",
    "The candidate's clipped matches, for each order.",
    weight=6,
    symbol="m",
    hints=(
        "List the candidate's n-grams, and look for each in the references.",
        "An n-gram counts at most as often as it occurs in any one reference.",
    ),
)
LENGTHS = Step(
    "lengths",
    "The candidate's length $c$, and the reference length $r$.",
    hints=("Both are counted in words.", "The question says which reference gives $r$."),
)
PENALTY = Step(
    "penalty",
    "The brevity penalty, BP.",
    symbol=r"\mathrm{BP}",
    hints=(
        "Only a candidate that is too short is penalised.",
        "It is 1 if $c > r$, and otherwise $e^{1 - r / c}$.",
    ),
)


class Bleu(Texts, BleuRules):
    task: Literal["bleu"] = "bleu"
    candidate: Sentence
    references: tuple[Sentence, ...] = Field(min_length=1, max_length=4)
    order: Order = 4

    @model_validator(mode="after")
    def _have_words(self) -> Self:
        self.require_words(self.candidate, *self.references)
        return self


def statement(given: Bleu) -> list[Block]:
    several = len(given.references) > 1
    references = [
        ("Reference" + f" {at}" * several, each) for at, each in enumerate(given.references, 1)
    ]
    rules = [
        f"Find the candidate's BLEU score, from 0 to {100 if given.percent else 1}, with n-grams "
        f"up to $n = {given.order}$ and equal weights.",
        "Do not smooth."
        if given.smoothing == "none"
        else "For each $n > 1$, add 1 to both the matches and the total.",
    ]
    if given.smoothing == "none" and len(given.words(given.candidate)) < given.order:
        rules.append("An order with no n-grams has a precision of 0.")
    if several and given.reference_length == "closest":
        rules.append("The reference length is the closest to the candidate's; of two, the shorter.")
    elif several:
        rules.append("The reference length is that of the shortest reference.")
    return [*given.blocks([("Candidate", given.candidate), *references]), say(" ".join(rules))]


def _ask_precisions(given: Bleu, ask: Ask, words: Tokens, references: list[Tokens]) -> Expression:
    orders = range(1, given.order + 1)
    names, found = [f"{n}-grams" for n in orders], [clipped(words, references, n) for n in orders]
    mistakes = {NO_CLIPPING: [unclipped(words, references, n) for n in orders]}
    if len(references) > 1:
        pooled = [sum((ngrams(each, n) for each in references), Counter()) for n in orders]
        mistakes[SUMS_LIMITS] = [(ngrams(words, n) & pooled[n - 1]).total() for n in orders]
    matches = ask(
        MATCHES,
        symbol("m", [each.total() for each in found], names),
        mistakes,
        working=lambda: [Lines(list(map(matches_line, names, found)))],
    )

    totals = symbol("t", [ngrams(words, n).total() for n in orders])
    distinct = np.array([len(ngrams(words, n)) for n in orders])
    added = np.array([n > 1 and given.smoothing == "add-one" for n in orders], float)
    shares = where(added, (matches + 1) / (totals + 1), matches / totals)
    hints = (
        "A precision is the share of the candidate's n-grams that match.",
        "A candidate of $c$ words has $c - n + 1$ n-grams of order $n$.",
    )
    return ask(
        Step("precisions", "The precision of each order.", weight=2, symbol="p", hints=hints),
        where(totals.value + added > 0, shares, 0).labelled(names),
        {DISTINCT: (matches.value + added) / (distinct + added)},
    )


def _ask_penalty(given: Bleu, ask: Ask, words: Tokens, references: list[Tokens]) -> Expression:
    aim = len(words) if given.reference_length == "closest" else 0
    reference = min(references, key=lambda each: (abs(len(each) - aim), len(each)))
    right = [len(words), len(reference)]
    c, r = ask(
        LENGTHS,
        symbol("", right, ("c", "r")),
        {
            CHARACTERS: [len("".join(words)), len("".join(reference))],
            LONGEST: [len(words), max(map(len, references))],
        },
    )
    c = where(c.value != 0, c, len(words))  # A written 0 cannot be divided by.
    return ask(PENALTY, minimum(1, exp(1 - r / c)), {INVERTED: exp(1 - c / r)})


def work(given: Bleu, ask: Ask) -> None:
    words = given.words(given.candidate)
    references: list[Tokens] = [given.words(each) for each in given.references]
    p = _ask_precisions(given, ask, words, references)
    p = where(p.value > 0, p, 0)  # A slip may make one negative, and then there is no root.
    penalty = _ask_penalty(given, ask, words, references)

    def scaled(score: Expression) -> Expression:
        return 100 * score if given.percent else score

    root = symbol("1", 1) / given.order
    geometric = either(product(p) ** root, exp(mean(log(p)))) if given.order > 1 else p[0]
    mistakes = {NO_PENALTY: scaled(geometric)}
    if given.order > 1:
        mistakes[ARITHMETIC_MEAN] = scaled(penalty * mean(p))
        mistakes[NO_ROOT] = scaled(penalty * product(p))
    hints = (
        "BLEU is the brevity penalty times the geometric mean of the precisions.",
        f"Multiply the precisions, raise the product to $1 / {given.order}$, and multiply by BP.",
    )
    step = Step(
        "bleu",
        "The BLEU score.",
        role="final",
        weight=2,
        hints=hints,
        figures=3 if given.percent else None,
    )
    ask(step, scaled(penalty * geometric), mistakes)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Bleu | None:
    """The candidate is too short and repeats two words, so the penalty and clipping both matter.

    Any second reference has only one of those two words.
    """
    order = options.order or {"easy": 2, "medium": 3, "hard": 4}[difficulty]
    reference = edits.draw_reference(random, random.randint(8, 12))
    words = edits.reworded(random, edits.shortened(random, reference, random.randint(3, 4)), 1)
    shared = [reference[at] for at in edits.replaceable(reference) if reference[at] in words[:-1]]
    if not shared:
        return None
    looped = random.choice(shared)
    candidate, references = edits.stuttered(words, words.index(looped), 2), [reference]
    if difficulty != "easy":
        other = edits.extended(random, edits.replaced(random, reference, reference.index(looped)))
        references.insert(random.randrange(2), other)
    if not clipped(candidate, references, order):
        return None
    return Bleu.drawn(options, candidate=candidate, references=references, order=order)


BLEU = Task(Bleu, statement, work, draw)
