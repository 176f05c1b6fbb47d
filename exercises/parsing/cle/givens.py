"""The options of Chu-Liu-Edmonds, and the scored graph that it starts from."""

from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from exercises.authoring import Conventions, Real
from exercises.parsing.contraction import Form, Scores
from exercises.parsing.sentence_givens import SentenceGivens
from exercises.parsing.spanning_tree import require_reachable, rounds
from exercises.parsing.supply import Supply
from exercises.parsing.word_names import arcs_by_dependent, named_arcs


class Rules(Conventions):
    contraction: Form = Field(
        "additive", description="The form that the question prints and the key uses"
    )


class Options(Rules, Supply):
    pass


class Givens(SentenceGivens, Rules):
    scores: dict[str, Real] = Field(max_length=144)

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        """Every name that an answer may use."""
        return *self.names, *(f"C{number}" for number in range(1, len(self.words) + 1))

    @cached_property
    def graph(self) -> Scores:
        scores = dict(zip(named_arcs(self.scores, self.words), self.scores.values(), strict=True))
        if len(scores) < len(self.scores):
            raise ValueError("one arc is scored twice, in two spellings.")
        return {arc: scores[arc] for arc in arcs_by_dependent(self.names[1:]) if arc in scores}

    @cached_property
    def is_exact(self) -> bool:
        return self.are_exact(self.scores.values())

    @cached_property
    def graphs(self) -> list[Scores]:
        """The given one, and the smaller one that each round leaves."""
        return [self.graph, *(smaller for _, smaller in rounds(self.graph))]

    @property
    def contractions(self) -> int:
        return len(self.graphs) - 1

    @model_validator(mode="after")
    def _has_a_tree(self) -> Self:
        require_reachable(self.names[1:], list(self.graph))
        return self
