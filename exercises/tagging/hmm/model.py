"""A hidden Markov model as it is given and printed, and the arithmetic of its scores."""

from collections.abc import Sequence
from functools import reduce
from operator import add, mul
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from exercises.authoring import (
    Beside,
    Block,
    Conventions,
    Mistake,
    Row,
    Rows,
    Size,
    Table,
    Words,
    printed,
    say,
)
from exercises.engine.maths import Expression, log
from exercises.errors import quoted, suggestion
from exercises.log_base import BASE_OF_SCORES, LOG_SIGNS

TRANSPOSES = Mistake(
    "transposes-transitions",
    "You read the transitions backwards. Each goes from the earlier tag to the later one.",
    main=True,
)
NO_START = Mistake("omits-start", "You left out the start. The first tag has a transition too.")
NO_STOP = Mistake(
    "omits-stop", "You left out the stop. The last tag has a transition to it.", main=True
)

Scores = Literal["probabilities", "log2", "ln", "weights"]
Direction = Literal["from", "to"]

START, STOP = "start", "stop"
MOST_TAGS = 8
MOST_WORDS = 8


def _usable_as_tags(tags: tuple[str, ...]) -> tuple[str, ...]:
    for tag in tags:
        if not tag[0].isalnum() or set(tag) & set(" ,;:|<>()[]#="):
            raise ValueError(f"{quoted(tag)} cannot be a tag. Use one word, such as NN or Fever.")
    if len({tag.casefold() for tag in tags}) < len(tags):
        raise ValueError("a tag is listed twice. Letter case does not tell two tags apart.")
    if not 2 <= len(tags) <= MOST_TAGS:
        raise ValueError(f"there must be 2 to {MOST_TAGS} tags.")
    return tags


Tags = Annotated[Words, AfterValidator(_usable_as_tags)]


class Model(Conventions):
    """`emissions` has a row for each word, with a number for each tag."""

    tags: Annotated[Tags, Size("tags")]
    sentence: Words
    start: Annotated[Row, Size("tags")]
    transitions: Annotated[Rows, Size("tags", "tags")]
    emissions: dict[str, Row]
    stop: Annotated[Row | None, Size("tags")] = None
    transition_rows: Direction = "from"
    scores: Scores = "probabilities"

    @property
    def from_to(self) -> Any:
        """The transitions, with a row for each earlier tag."""
        table = np.array(self.transitions)
        return table if self.transition_rows == "from" else table.T

    @property
    def multiplies(self) -> bool:
        return self.scores == "probabilities"

    @property
    def log_sign(self) -> str:
        """In LaTeX. It is empty unless the scores are logarithms."""
        return LOG_SIGNS[BASE_OF_SCORES[self.scores]] if self.scores in BASE_OF_SCORES else ""

    @property
    def figures(self) -> int | None:
        return 3 if self.multiplies else None

    def as_score(self, numbers: Expression) -> Expression:
        """Numbers from the tables, or their logarithms if the scores are logarithms."""
        return log(numbers, BASE_OF_SCORES[self.scores]) if self.log_sign else numbers

    def along(self, *scores: Any) -> Any:
        """Along a path, probabilities multiply, and logarithms and weights add."""
        return reduce(mul if self.multiplies else add, scores)

    @model_validator(mode="after")
    def _covers_the_sentence(self) -> Self:
        if not 2 <= len(self.sentence) <= MOST_WORDS:
            raise ValueError(f"the sentence must have 2 to {MOST_WORDS} words.")
        for word in self.sentence:
            if word not in self.emissions:
                hint = suggestion(word, self.emissions)
                raise ValueError(f"`emissions` has no row for {quoted(word)}. {hint}")
        for word, row in self.emissions.items():
            if len(row) != len(self.tags):
                raise ValueError(f"the emissions of {quoted(word)} need one number for each tag.")
        if self.scores != "weights":
            self._require_probabilities()
        return self

    def _require_probabilities(self) -> None:
        emitted = np.array([self.emissions[word] for word in dict.fromkeys(self.sentence)])
        leaving = np.column_stack([self.from_to, *filter(None, [self.stop])])
        least = min(*self.start, leaving.min(), emitted.min())
        if least < 0:
            raise ValueError('a probability is negative. For weights, set scores = "weights".')
        if least == 0 and self.log_sign:
            raise ValueError('a probability of 0 has no logarithm. Use scores = "probabilities".')
        totals = {"`start`": sum(self.start)}
        for tag, row, column in zip(self.tags, leaving, emitted.T, strict=True):
            totals[f"the transitions from {tag} (see `transition_rows`)"] = row.sum()
            totals[f"the emissions of {tag}"] = column.sum()
        for what, total in totals.items():
            if total > 1.025:  # Rounded shares may add up to a little over 1.
                raise ValueError(f"the total of {what} is {total:g}, which is more than 1.")


def model_blocks(given: Model) -> list[Block]:
    numbers = "weights, which add along a path" if given.scores == "weights" else "probabilities"
    ending = "ends with a transition to stop" if given.stop else "has no stop transition"
    words = dict.fromkeys(given.sentence)
    emitted = [
        [tag, *(printed(given.emissions[w][at]) for w in words)]
        for at, tag in enumerate(given.tags)
    ]
    in_logs = f" Work in logarithms, with ${given.log_sign}$." if given.log_sign else ""
    return [
        say(
            f"The tables hold {numbers}: the transitions between tags, and each tag's emissions "
            f"of these words. A path begins at start, and {ending}.{in_logs}"
        ),
        Beside([_transition_table(given), Table(["emits", *words], emitted)]),
    ]


def _transition_table(given: Model) -> Table:
    sources, targets = [START, *given.tags], [*given.tags, *[STOP] * bool(given.stop)]
    rows = [[*map(printed, row)] for row in [given.start, *given.from_to]]
    if given.stop:
        rows = [
            [*row, end] for row, end in zip(rows, ["–", *map(printed, given.stop)], strict=True)
        ]
    lines = [["", *(f"to {tag}" for tag in targets)]]
    lines += [[f"from {tag}", *row] for tag, row in zip(sources, rows, strict=True)]
    header, *body = (
        lines if given.transition_rows == "from" else map(list, zip(*lines, strict=True))
    )
    return Table(header, body)


def word_labels(sentence: Sequence[str]) -> tuple[str, ...]:
    """Labels such as "2. fish". They are numbered, since a word may come twice."""
    return tuple(f"{at}. {word}" for at, word in enumerate(sentence, 1))
