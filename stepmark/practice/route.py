"""A student's way through a problem so far. The exam's marker judges each next answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from exercises.engine.ask import Asked
from exercises.engine.problem import Problem
from exercises.engine.shapes import Cells, Shape
from exercises.engine.step import near
from grader.marking.diagnosis import follow
from grader.marking.follower import Follower, Script
from grader.marking.judgement import Judgement
from grader.reading.outcome import Reading

NO_SHARE = "A masked cell gets no share, so its weight is 0."


@dataclass(frozen=True)
class Route:
    """`accepted` holds the cells that the work goes on from, for each step that is done."""

    problem: Problem
    accepted: Mapping[str, Cells] = field(default_factory=dict)

    @cached_property
    def follower(self) -> Follower:
        readings = {name: Reading(cells) for name, cells in self.accepted.items()}
        return follow(Script(self.problem, {}, readings), "guarded")

    @property
    def next_step(self) -> Asked | None:
        """Not always the key's next step, since another valid method may change the steps."""
        steps = self.follower.asked
        return next((asked for name, asked in steps.items() if name not in self.accepted), None)

    def after(self, name: str, cells: Cells) -> "Route":
        return Route(self.problem, {**self.accepted, name: cells})

    def judgement(self, name: str) -> Judgement:
        judged = self.follower.judgements[name]
        # The marker treats an empty list as blank, although it may be the right answer.
        if self.accepted[name] == judged.asked.cells:
            return replace(judged, share=1)
        if judged.wrong or not (shared := _masked_with_a_share(judged)):
            return judged
        share = judged.share * len(judged.right) / (len(judged.right) + len(shared))
        return replace(judged, share=share, wrong=shared, faults=(NO_SHARE,))


def _masked_with_a_share(judged: Judgement) -> tuple[Any, ...]:
    """The masked attention weights that the student did not set to 0.

    An exam accepts anything in a masked cell, but practice must not call such a weight right.
    """
    shape, right, written = judged.asked.step.shape, judged.asked.cells, judged.reading.cells
    masked = [key for key in right if not shape.counts(key)]
    if not masked or any(right[key] for key in masked):
        return ()
    # Masked scores may all be 0 by chance. Only weights also add up to 1 in each row.
    if not near(sum(right.values()), float(len(set(map(shape.row_of, right)))), 1e-6):
        return ()
    return tuple(key for key in masked if written.get(key))


def completed(judgement: Judgement) -> Cells:
    """What was written, with the cells that may be left out filled in."""
    written = judgement.reading.cells
    return {key: written.get(key, cell) for key, cell in judgement.expected.items()}


def with_prompts(asked: Asked) -> Shape:
    """The step's shape, with a labelled row for each word that needs a head.

    A sheet leaves the labels blank, so as not to reveal an earlier step. Practice has just shown
    that step.
    """
    shape = asked.step.shape
    return shape.prompted(asked.cells) if shape.form.holds == {"word"} else shape
