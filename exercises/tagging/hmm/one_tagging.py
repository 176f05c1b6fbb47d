"""The joint probability of a sentence and one tagging of it."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import model_validator

from exercises.authoring import Ask, Block, Grid, Mistake, Step, Table, Words, say
from exercises.engine.maths import concatenate, product, symbol, total
from exercises.errors import quoted, suggestion
from exercises.language_models.probabilities import ADDS_PROBABILITIES
from exercises.tagging.hmm.model import (
    NO_START,
    NO_STOP,
    START,
    STOP,
    TRANSPOSES,
    Model,
    model_blocks,
    word_labels,
)

NO_EMISSIONS = Mistake(
    "omits-emissions", "You scored the tags alone. Each word's emission counts too.", main=True
)
NO_TRANSITIONS = Mistake(
    "omits-transitions", "You scored the words alone. Each transition counts too.", main=True
)

TRANSITION_HINTS = (
    "There is a transition into each word's tag.",
    "Look up each pair of neighbouring tags, from the earlier to the later. Begin at start.",
)
EMISSION_HINTS = ("Each tag emits its own word.", "Look in the tag's row and the word's column.")


class OneTagging(Model):
    task: Literal["tagging"] = "tagging"
    tagging: Words

    @model_validator(mode="after")
    def _tags_each_word(self) -> Self:
        if len(self.tagging) != len(self.sentence):
            raise ValueError("`tagging` needs one tag for each word of the sentence.")
        for tag in self.tagging:
            if tag not in self.tags:
                raise ValueError(f"{quoted(tag)} is not a tag. {suggestion(tag, self.tags)}")
        return self


def statement(given: OneTagging) -> list[Block]:
    return [
        say("Score this sentence together with its tags, under a hidden Markov model."),
        Table(["word", *given.sentence], [["tag", *given.tagging]]),
        *model_blocks(given),
    ]


def work(given: OneTagging, ask: Ask) -> None:
    path, table = [given.tags.index(tag) for tag in given.tagging], given.from_to
    first, last = given.start[path[0]], [given.stop[path[-1]]] if given.stop else []
    stations = pairwise([START, *given.tagging, *[STOP] * len(last)])
    moves = Grid(tuple(f"{at}. {a} to {b}" for at, (a, b) in enumerate(stations, 1)))
    prompt = "The transitions, as the table gives them."
    transitions = ask(
        Step("transitions", prompt, moves, hints=TRANSITION_HINTS, exact=True),
        symbol("a", [first, *(table[i, j] for i, j in pairwise(path)), *last]),
        {TRANSPOSES: [first, *(table[j, i] for i, j in pairwise(path)), *last]},
    )
    words, prompt = Grid(word_labels(given.sentence)), "The emissions, as the table gives them."
    emissions = ask(
        Step("emissions", prompt, words, hints=EMISSION_HINTS, exact=True),
        symbol("b", [given.emissions[w][j] for w, j in zip(given.sentence, path, strict=True)]),
    )

    factors, count = concatenate([transitions, emissions]), len(transitions)
    terms = given.as_score(factors)
    each = list(terms.value)
    wrong = {
        NO_EMISSIONS: given.along(*each[:count]),
        NO_TRANSITIONS: given.along(*each[count:]),
        NO_START: given.along(*each[1:]),
    }
    wrong |= {NO_STOP: given.along(*each[: count - 1], *each[count:])} if given.stop else {}
    wrong |= {ADDS_PROBABILITIES: sum(each)} if given.multiplies else {}
    ask(_score_step(given), product(terms) if given.multiplies else total(terms), wrong)


def _score_step(given: OneTagging) -> Step:
    if given.log_sign:
        prompt = f"${given.log_sign}$ of the joint probability of the words and tags."
        rule = "Add up their logarithms."
    elif given.multiplies:
        prompt, rule = "The joint probability of the words and tags.", "Multiply them all."
    else:
        prompt, rule = "The total weight of the words and tags.", "Add them all up."
    hints = ("Every transition and every emission on the path counts once.", rule)
    return Step("score", prompt, weight=2, role="final", hints=hints, figures=given.figures)
