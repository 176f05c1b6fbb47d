"""An analogy, solved by adding and subtracting vectors."""

from random import Random
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Row, Step, Task, Words, say
from exercises.engine.maths import cosine, norm, symbol
from exercises.vectors.embeddings.cosine import GAP, RANKS_BY_DOT, ask_cosines
from exercises.vectors.embeddings.options import Options, Parallelogram
from exercises.vectors.ranking import are_apart, ask_ranking
from exercises.vectors.vocabulary import (
    Vectors,
    drawn_vectors,
    require_directions,
    require_listed,
    table_of,
)

REVERSES = Mistake(
    "reverses-analogy",
    "You added the step from the second word to the first. It goes from the first to the second.",
    main=True,
)
ADDS_ALL = Mistake(
    "adds-all",
    "You added all three vectors. The first is subtracted.",
    main=True,
    title="Adds all three vectors",
)

# The three inputs, and then the words to choose from.
ANALOGIES = [
    line.split()
    for line in (
        "man king woman queen princess crown lady",
        "France Paris Italy Rome Milan Venice Turin",
        "dog puppy cat kitten lion mouse cub",
        "hand glove foot sock boot shoe toe",
        "big bigger small smaller tiny less smallest",
        "walk walked sing sang song sung singer",
    )
]
# The words to choose from, and the entries of a vector.
SIZES = {"easy": (3, 2), "medium": (3, 3), "hard": (4, 4)}


def _target(inputs: Any, normalise: bool) -> Any:
    a, b, c = inputs / np.linalg.norm(inputs, axis=1)[:, None] if normalise else inputs
    return b - a + c


class Givens(Parallelogram):
    task: Literal["analogy"] = "analogy"
    vectors: Vectors
    analogy: Words

    @property
    def candidates(self) -> dict[str, Row]:
        barred = self.analogy if self.exclude_inputs else ()
        return {word: vector for word, vector in self.vectors.items() if word not in barred}

    @model_validator(mode="after")
    def _can_be_solved(self) -> Self:
        if len(set(self.analogy)) != 3 or len(self.analogy) != 3:
            raise ValueError('`analogy` needs three different words, as in "man king woman".')
        require_listed(self.analogy, self.vectors, "vectors")
        require_directions(self.vectors if self.normalise else self.candidates)
        inputs = np.array([self.vectors[word] for word in self.analogy])
        if self.candidates and abs(_target(inputs, self.normalise)).max() < 1e-6:
            raise ValueError("the analogy points to a vector of zeros, which has no cosine.")
        return self


def statement(given: Givens) -> list[Block]:
    rules = ["Use the parallelogram method, with the vectors $a$, $b$ and $c$ of those words."]
    if given.normalise:
        rules.append("First scale these three to length 1.")
    if given.candidates:
        whose = "the other words" if given.exclude_inputs else "all the words, those three too"
        rules.append(
            f"The answer is the word whose vector $v$ has the highest cosine with the result, "
            f"among {whose}. These are toy vectors, so go by the numbers."
        )
    return [
        say("“%s” is to “%s” as “%s” is to what?", *given.analogy),
        table_of(given.vectors),
        say(" ".join(rules)),
    ]


UNITS = Step(
    "units", "The three vectors, scaled to length 1.", hints=("Divide each by its own norm.",)
)
TARGET_HINT = "Take the step that leads from the first word to the second, and start at the third."


def work(given: Givens, ask: Ask) -> None:
    inputs = symbol("x", [given.vectors[word] for word in given.analogy], given.analogy, ())
    if given.normalise:
        inputs = ask(UNITS, inputs / norm(inputs)[:, None])
    a, b, c = (vector.named(name) for vector, name in zip(inputs, "abc", strict=True))
    step = Step(
        "target",
        "The vector $t$ to which the analogy points.",
        weight=2,
        role="working" if given.candidates else "final",
        symbol="t",
        hints=(TARGET_HINT,),
    )
    t = ask(step, b - a + c, {REVERSES: a - b + c, ADDS_ALL: a + b + c})
    if given.candidates:
        dots, cosines = ask_cosines(ask, t, given.candidates)
        if len(names := list(given.candidates)) > 1:
            ask_ranking(ask, "The answer.", names, cosines.value, {RANKS_BY_DOT: dots.value}, top=1)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    (count, size), words = SIZES[difficulty], random.choice(ANALOGIES)
    vectors = drawn_vectors(random, words[:3] + random.sample(words[3:], count), size, range(-3, 7))
    rows = np.array(list(vectors.values()))
    target = _target(rows[:3], options.normalise)
    # Two entries are well clear of 0, so that no single slip can make the target all zeros.
    if np.sort(abs(target)).round(9)[-2] < 0.5:
        return None
    cosines = cosine(target, rows[3:] if options.exclude_inputs else rows).value
    if not are_apart(np.sort(cosines)[-2:], GAP):
        return None
    return Givens.drawn(options, vectors=vectors, analogy=words[:3])


TASK = Task(Givens, statement, work, draw)
