"""A tagged sentence with features and weights, by which a graph-based parser scores its arcs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from operator import mul
from typing import Annotated

from pydantic import Field

from exercises.authoring import ROOT, Arc, Block, Mistake, Real, Size, Table, printed, say
from exercises.parsing.contraction import Scores
from exercises.parsing.features import End, Feature, ends
from exercises.parsing.sentence_givens import TaggedGivens

Vectors = Mapping[Arc, tuple[float, ...]]

# Whether a feature holds of a head and a dependent, as someone reads it.
Holds = Callable[[Feature, End, End], bool]

SWAPS_ENDS = Mistake(
    "swaps-head-and-dependent",
    "You read the arcs backwards. In head->dependent, the head is where the arrow starts.",
    main=True,
)
ROOT_NOT_FIRST = Mistake(
    "root-not-first",
    "You did not count ROOT as coming before its dependent. ROOT stands before every word.",
    main=True,
)
AND_AS_OR = Mistake(
    "and-as-or",
    "You let a feature hold when any one of its conditions did. All of them must hold.",
    main=True,
    title="Reads “and” as “or”",
)
ROOT_AS_VERB = Mistake(
    "root-has-a-tag", "You treated ROOT as a verb. It has no part of speech: its only tag is ROOT."
)
ROOT_AS_NOUN = replace(ROOT_AS_VERB, explanation=ROOT_AS_VERB.explanation.replace("verb", "noun"))


def _root_tagged(*tags: str) -> Holds:
    root = End(ROOT, (ROOT, *tags), 0)
    return lambda feature, head, dep: feature.holds(head if head.position else root, dep)


MISREADINGS: dict[Mistake, Holds] = {
    SWAPS_ENDS: lambda feature, head, dep: feature.holds(dep, head),
    ROOT_NOT_FIRST: lambda f, head, dep: f.holds(head, dep) and not (f.order and not head.position),
    AND_AS_OR: lambda feature, head, dep: any(feature.conditions(head, dep) or [True]),
    ROOT_AS_VERB: _root_tagged("VERB", "V"),
    ROOT_AS_NOUN: _root_tagged("NOUN", "N"),
}


class ArcModel(TaggedGivens):
    features: Annotated[tuple[Feature, ...], Field(min_length=1), Size("features", most=20)]
    weights: Annotated[tuple[Real, ...], Size("features")]

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(f"f{number}" for number in range(1, len(self.features) + 1))

    @cached_property
    def _ends(self) -> dict[str, End]:
        return dict(zip(self.names, ends(self.words, self.tags), strict=True))

    def vectors_of(self, arcs: Iterable[Arc], holds: Holds = Feature.holds) -> Vectors:
        features = self.features

        def vector(head: End, dep: End) -> tuple[float, ...]:
            return tuple([each.worth if holds(each, head, dep) else 0 for each in features])

        return {arc: vector(self._ends[arc.head], self._ends[arc.dependent]) for arc in arcs}


def arc_scores(vectors: Vectors, weights: Sequence[float]) -> Scores:
    return {arc: sum(map(mul, vector, weights)) for arc, vector in vectors.items()}


def feature_blocks(model: ArcModel) -> list[Block]:
    rows = zip(model.feature_names, model.features, model.weights, strict=True)
    unless = "" if all(f.worth == 1 for f in model.features) else " (or the worth shown)"
    return [
        Table(
            ["feature", "holds when", "weight"],
            [[name, feature.in_words(), printed(weight)] for name, feature, weight in rows],
            wordy=True,
        ),
        say(
            f"A feature is 1{unless} when all of its conditions hold, and 0 otherwise. "
            "ROOT stands just before the first word, and its only tag is ROOT."
        ),
    ]
