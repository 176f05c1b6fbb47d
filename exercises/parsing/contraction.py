"""Shrinking a cycle to one node, and opening it again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from exercises.authoring import Arc

Scores = Mapping[Arc, float]
Heads = Mapping[str, str]
Form = Literal["additive", "subtractive", "rescaled"]


@dataclass(frozen=True, eq=False)
class Method:
    """How arcs are scored in the smaller graph.

    Each rule takes the arc's score, the score of the arc that its dependent chose, and the
    cycle's total. `merge` joins arcs that end up parallel.
    """

    entering: Callable[[float, float, float], float]
    leaving: Callable[[float, float, float], float] = lambda score, chosen, total: score
    merge: Callable[[Iterable[float]], float] = max
    rescales_the_rest: bool = False


def _relative(score: float, chosen: float, total: float) -> float:
    return score - chosen


FORMS: dict[Form, Method] = {
    "additive": Method(lambda score, chosen, total: score - chosen + total),
    "subtractive": Method(_relative),
    "rescaled": Method(_relative, _relative, rescales_the_rest=True),
}


@dataclass(frozen=True)
class Contraction:
    """`cycle`, found among the chosen `heads`, becoming the new `node`."""

    scores: Scores
    heads: Heads
    cycle: Sequence[str]
    node: str

    @cached_property
    def chosen(self) -> dict[str, float]:
        """The score of the arc that each node chose."""
        heads = self.heads
        return {word: s for (head, word), s in self.scores.items() if heads.get(word) == head}

    def renamed(self, word: str) -> str:
        return self.node if word in self.cycle else word

    @cached_property
    def total(self) -> float:
        return sum(self.chosen[word] for word in self.cycle)

    @cached_property
    def sources(self) -> dict[Arc, list[Arc]]:
        """Each arc into or out of the new node, with the old arcs that it may stand for."""
        sources: dict[Arc, list[Arc]] = {}
        for arc in self.scores:
            head, word = arc
            if (head in self.cycle) != (word in self.cycle):
                new = Arc(self.node, word) if head in self.cycle else Arc(head, self.node)
                sources.setdefault(new, []).append(arc)
        return dict(sorted(sources.items(), key=lambda item: item[0].head == self.node))

    def rescored(self, arc: Arc, method: Method) -> float:
        rule = method.entering if arc.dependent in self.cycle else method.leaving
        return rule(self.scores[arc], self.chosen[arc.dependent], self.total)

    def new_arcs(self, method: Method) -> dict[Arc, float]:
        arcs, scores, chosen, total = {}, self.scores, self.chosen, self.total
        for new, old in self.sources.items():
            rule = method.entering if new.dependent == self.node else method.leaving
            arcs[new] = method.merge(
                [rule(scores[arc], chosen[arc.dependent], total) for arc in old]
            )
        return arcs

    def untouched_arcs(self, method: Method) -> dict[Arc, float]:
        return {
            arc: score - self.chosen[arc.dependent] if method.rescales_the_rest else score
            for arc, score in self.scores.items()
            if arc.head not in self.cycle and arc.dependent not in self.cycle
        }

    def origins(self, method: Method, written: Scores | None = None) -> dict[Arc, Arc]:
        """The old arc behind each new one: the best, unless a `written` score is another's."""

        def origin(new: Arc) -> Arc:
            values = {arc: self.rescored(arc, method) for arc in self.sources[new]}
            meant = [arc for arc in values if written and abs(values[arc] - written[new]) < 1e-7]
            return max(meant or values, key=values.__getitem__)

        return {new: origin(new) for new in self.sources}

    def expand(self, tree: Heads, origins: Mapping[Arc, Arc]) -> dict[str, str]:
        """The arc that enters the cycle replaces one of the cycle's own; the others stay."""
        arcs = [Arc(head, word) for word, head in tree.items()]
        opened = [origins.get(arc, arc) for arc in arcs]
        return {**self.heads, **{arc.dependent: arc.head for arc in opened}}
