"""A tree's feature vector: the sum over its arcs, done rightly and wrongly."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from exercises.authoring import ROOT, Arc, Mistake
from exercises.parsing.arc_model import MISREADINGS, ArcModel, Vectors

CLIPS_COUNTS = Mistake(
    "clips-counts",
    "You counted each feature once at most. Count it once for every arc on which it holds.",
    main=True,
)
OMITS_ROOT = Mistake(
    "omits-root-arcs",
    "You left out the arc from ROOT. It belongs to the tree, and its features count too.",
    main=True,
)
RARER_MISREADINGS = {replace(mistake, main=False): holds for mistake, holds in MISREADINGS.items()}


class Sums(NamedTuple):
    right: list[float]
    mistaken: dict[Mistake, list[float]]


def tree_sums(model: ArcModel, arcs: Sequence[Arc]) -> Sums:
    def total(vectors: Vectors) -> list[float]:
        return [sum(each[at] for each in vectors.values()) for at in range(len(model.features))]

    vectors = model.vectors_of(arcs)
    right = total(vectors)
    mistaken = {
        CLIPS_COUNTS: [f.worth if s else 0 for f, s in zip(model.features, right, strict=True)],
        OMITS_ROOT: total({arc: each for arc, each in vectors.items() if arc.head != ROOT}),
    }
    misread = {m: total(model.vectors_of(arcs, holds)) for m, holds in RARER_MISREADINGS.items()}
    return Sums(right, mistaken | misread)
