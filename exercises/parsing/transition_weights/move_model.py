"""A linear model that picks a transition parser's next move from conditions on its state."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from exercises.authoring import ROOT, Block, Lines, Record, Row, Rows, say
from exercises.parsing.features import Tags
from exercises.parsing.transitions import PREFERENCE, Configuration

Array = NDArray[np.float64]
Argmax = Literal["all", "legal"]

# A configuration, with the oracle's move from it, and then the next, and so on.
Route = Sequence[tuple[Configuration, str]]

MOST_OUTCOMES = 500

# The order of the weights' rows, and of the scores.
BLOCKS = PREFERENCE


class Weights(Record):
    LA: Row
    RA: Row
    SH: Row
    RE: Row

    @property
    def rows(self) -> Rows:
        return tuple(getattr(self, move) for move in BLOCKS)


class Condition(Record):
    """Tests on the top of the stack and the front of the buffer, which must all hold."""

    stack_empty: bool | None = None
    top: Tags | None = None
    top_has_head: bool | None = None
    front: Tags | None = None
    adjacent: bool | None = None

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.stack_empty and (self.top, self.top_has_head, self.adjacent) != (None,) * 3:
            raise ValueError("an empty stack has no top, so this condition could not hold.")
        return self

    def tests(self, state: Configuration, tags: Sequence[str]) -> list[bool]:
        def is_tagged(word: int, wanted: Tags) -> bool:
            return (tags[word - 1] if word else ROOT).upper() in map(str.upper, wanted)

        top, front = state.stack[-1] if state.stack else None, state.buffer[0]
        tests = []
        if self.stack_empty is not None:
            tests.append((top is None) == self.stack_empty)
        if self.top:
            tests.append(top is not None and is_tagged(top, self.top))
        if self.top_has_head is not None:
            tests.append(top is not None and (top in state.heads) == self.top_has_head)
        if self.front:
            tests.append(is_tagged(front, self.front))
        if self.adjacent is not None:
            tests.append(top is not None and (front - top == 1) == self.adjacent)
        return tests

    def in_words(self) -> str:
        clauses = [
            self.stack_empty is not None and f"the stack is {'not ' * (not self.stack_empty)}empty",
            self.top and f"s is {' or '.join(self.top)}",
            self.top_has_head is not None
            and f"s has {'a' if self.top_has_head else 'no'} head so far",
            self.front and f"b is {' or '.join(self.front)}",
            self.adjacent is not None
            and f"s and b are {'not ' * (not self.adjacent)}adjacent in the sentence",
        ]
        return ", and ".join(str(clause) for clause in clauses if clause) or "always"


def condition_vector(
    conditions: Sequence[Condition], state: Configuration, tags: Sequence[str]
) -> Array:
    return np.array([all(condition.tests(state, tags)) for condition in conditions], float)


def candidates(state: Configuration, argmax: Argmax) -> list[str]:
    return [move for move in BLOCKS if argmax == "all" or state.is_legal(move)]


def best_moves(scores: Sequence[float], among: Sequence[str]) -> list[str]:
    """The best-scoring moves, which are several in a tie. If every score is NaN, all of them."""
    score = dict(zip(BLOCKS, scores, strict=True))
    best = max(score[move] for move in among)
    return [move for move in among if score[move] >= best - 1e-9] or list(among)


def in_block(move: str, vector: Array) -> Array:
    """A table of the weights' size, which is 0 outside the move's row."""
    table = np.zeros((len(BLOCKS), len(vector)))
    table[BLOCKS.index(move)] = vector
    return table


def updated(weights: Array, vector: Array, chosen: str, oracle: str) -> Array:
    if chosen == oracle:
        return weights
    return weights + in_block(oracle, vector) - in_block(chosen, vector)


def training_blocks(argmax: Argmax) -> list[Block]:
    """The rule, as a question prints it."""
    among = "of all four, legal or not" if argmax == "all" else "legal move"
    rules = [
        r"1. $c_i$ is 1 if its condition holds, or else 0. No test of $s$ holds on an empty stack.",
        rf"2. A move $m$ scores $\mathbf{{w}}_m \cdot \mathbf{{c}}$. Choose the best {among} "
        "(in a tie, any of the best).",
        r"3. If it is not the oracle's move, add $\mathbf{c}$ to the oracle's row, and take "
        r"$\mathbf{c}$ from the chosen row.",
        f"4. Make the oracle's move: the first of {', '.join(PREFERENCE)} that is legal and loses "
        "no gold arc.",
    ]
    return [say("In each configuration:"), Lines([say(rule) for rule in rules])]


def outcomes(start: Rows, run: Route, vectors: Sequence[Array], argmax: Argmax) -> list[list[Rows]]:
    """The weights at the start and after each configuration, however ties are broken."""
    tables = [[start]]
    for (state, oracle), vector in zip(run, vectors, strict=True):
        after = [
            updated(weights, vector, move, oracle).round(9).tolist()
            for weights in map(np.array, tables[-1])
            for move in best_moves((weights @ vector).tolist(), candidates(state, argmax))
        ]
        tables.append(list(dict.fromkeys(tuple(map(tuple, table)) for table in after)))
        if len(tables[-1]) > MOST_OUTCOMES:
            raise ValueError(
                f"tied scores allow more than {MOST_OUTCOMES} different results. Start from "
                "weights that differ, or ask for fewer `configurations`."
            )
    return tables
