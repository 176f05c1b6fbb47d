"""A model's probabilities, counted from tagged sentences."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Conventions,
    Grid,
    Lines,
    Mistake,
    Step,
    Words,
    printed,
    say,
)
from exercises.engine.maths import symbol, where
from exercises.errors import quoted, suggestion
from exercises.tagging.hmm.model import STOP, TRANSPOSES, Tags

BY_TOKENS = Mistake(
    "start-over-tokens",
    "You took each tag's share of all the words. Count only the first word of each sentence.",
    main=True,
    title="Counts start tags over all words",
)
BY_NEXT_TAG = Mistake(
    "divides-by-next-tag",
    "You divided by the count of the later tag. Divide by that of the earlier one.",
    main=True,
)
OTHER_ENDINGS = Mistake(
    "miscounts-final-tags",
    "You used another rule for the last tag of each sentence. The question says whether it counts "
    "in a transition's divisor.",
    main=True,
)
TAG_GIVEN_WORD = Mistake(
    "tag-given-word",
    "You divided by the word's count, which gives P(tag | word). Divide by the tag's count.",
    main=True,
    title="Reverses the emission probability",
)
NO_EXTRA = Mistake(
    "k-only-above",
    "You added k to each count but not to the total. The total gains k for every outcome.",
    main=True,
    title="Smooths the numerator only",
)

COUNT_HINTS = ("Go through the text word by word.", "Count every word that has the tag.")
MOST_ASKED_WORDS = 8

AddK = Annotated[float, Field(ge=0, le=10)]


class TaggedText(Conventions):
    task: Literal["estimate"] = "estimate"
    corpus: Annotated[tuple[Words, ...], Field(min_length=1, max_length=12)]
    tags: Tags
    words: Annotated[Words, Field(max_length=MOST_ASKED_WORDS)]
    stop: bool = False
    count_final_tags: bool = False
    add_k: AddK = 0

    @cached_property
    def sentences(self) -> list[list[tuple[str, str]]]:
        """Each token as its word and its tag."""
        return [[token.rpartition("/")[::2] for token in line] for line in self.corpus]

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(dict.fromkeys(word for line in self.sentences for word, _ in line))

    def tally(self, tags: Sequence[str]) -> Any:
        return np.array([tags.count(tag) for tag in self.tags])

    @property
    def skips_final_tags(self) -> bool:
        return not (self.stop or self.count_final_tags)

    @model_validator(mode="after")
    def _can_be_counted(self) -> Self:
        for token in (token for line in self.corpus for token in line):
            word, _, tag = token.rpartition("/")
            if not word or tag not in self.tags:
                raise ValueError(f"{quoted(token)} must be a word, a slash and one of `tags`.")
        for word in self.words:
            if word not in self.vocabulary:
                hint = suggestion(word, self.vocabulary)
                raise ValueError(f"the corpus does not have {quoted(word)}. {hint}")
        end = -1 if self.skips_final_tags else None
        counted = [tag for line in self.sentences for _, tag in line[:end]]
        if not self.add_k and (unseen := [tag for tag in self.tags if tag not in counted]):
            raise ValueError(f"nothing follows the tag {unseen[0]}, so its transitions are 0 / 0.")
        return self


def statement(given: TaggedText) -> list[Block]:
    if given.stop:
        endings = "Each sentence ends with a transition to stop."
    else:
        counts = "still counts" if given.count_final_tags else "does not count"
        endings = f"There is no stop, and a sentence's last tag {counts} in a transition's divisor."
    smoothing = "Use no smoothing."
    if given.add_k:
        smoothing = (
            f"Smooth every distribution by adding $k = {printed(given.add_k)}$ to the count of "
            f"each outcome. The vocabulary has {len(given.vocabulary)} words."
        )
    return [
        say("Estimate a hidden Markov model from these tagged sentences."),
        Lines([say("%s", "  ".join(line)) for line in given.corpus]),
        say(f"{endings} {smoothing}"),
    ]


def work(given: TaggedText, ask: Ask) -> None:
    tags, k = given.tags, given.add_k
    paths = [[tag for _, tag in line] for line in given.sentences]
    tokens = [token for line in given.sentences for token in line]

    def shares(counts: Any, totals: Any, outcomes: int) -> Any:
        counts = symbol("C", counts)
        return (counts + k) / (totals + k * symbol("N", outcomes)) if k else counts / totals

    def step(name: str, prompt: str, formula: str, shape: Grid, weight: float) -> Step:
        idea = "Count how often it happens, and divide by how often it could have."
        hints = (idea, f"${formula}$" + (", with $k$ added for each outcome." if k else "."))
        return Step(name, prompt, shape, weight=weight, role="final", hints=hints)

    # A 0 takes no work, and so earns nothing.
    baseline = None if k else 0
    tallied = symbol("C", given.tally([tag for _, tag in tokens]), tags)
    counts = ask(Step("counts", "How many words have each tag?", hints=COUNT_HINTS), tallied)
    finals = given.tally([path[-1] for path in paths])
    # If a written count would make a divisor 0 or less, the right count takes its place.
    counts = where(counts.value > finals * given.skips_final_tags, counts, tallied)

    firsts = given.tally([path[0] for path in paths])
    prompt, formula = "Each tag's probability of starting a sentence.", r"C(start, j) / C(start)"
    ask(
        step("start", prompt, formula, Grid(tags, baseline=baseline), 1),
        shares(firsts, len(paths), len(tags)),
        {BY_TOKENS: shares(counts.value, counts.value.sum(), len(tags))}
        | ({NO_EXTRA: (firsts + k) / len(paths)} if k else {}),
    )

    targets = (*tags, STOP) if given.stop else tags
    pairs = [pair for path in paths for pair in pairwise(path)]
    inner = np.array([[pairs.count((i, j)) for j in tags] for i in tags])
    moves = np.column_stack([inner, finals]) if given.stop else inner
    leaving, other = (
        (counts - finals, counts) if given.skips_final_tags else (counts, counts - finals)
    )
    entering = np.append(counts.value, len(paths))[: len(targets)]
    backwards = np.column_stack([inner.T, finals])[:, : len(targets)]
    shape = Grid(
        tuple(f"to {j}" for j in targets), tuple(f"from {i}" for i in tags), baseline=baseline
    )
    wrong = {
        TRANSPOSES: shares(backwards, leaving[:, None], len(targets)),
        BY_NEXT_TAG: shares(moves, entering, len(targets)),
    }
    wrong |= {} if given.stop else {OTHER_ENDINGS: shares(moves, other[:, None], len(targets))}
    ask(
        step("transitions", "The transition probabilities.", "C(i, j) / C(i)", shape, 3),
        shares(moves, leaving[:, None], len(targets)),
        wrong,
    )

    emitted = np.array([[tokens.count((word, tag)) for word in given.words] for tag in tags])
    prompt = "Each tag's probability of emitting these words."
    shape = Grid(given.words, tags, baseline=baseline)
    ask(
        step("emissions", prompt, "C(j, word) / C(j)", shape, 2),
        shares(emitted, counts[:, None], len(given.vocabulary)),
        {TAG_GIVEN_WORD: shares(emitted, emitted.sum(axis=0), len(tags))},
    )
