"""What students get wrong in Chu-Liu-Edmonds, and how the work goes on from what they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exercises.authoring import Arc, Mistake
from exercises.parsing.contraction import FORMS, Contraction, Heads, Method, Scores
from exercises.parsing.spanning_tree import best_heads, favouring, tree_score

BEST_OUTGOING = Mistake(
    "best-outgoing",
    "You took each word's best outgoing arc. Take its best incoming arc: read down its column.",
    main=True,
    title="Takes the best outgoing arc",
)
OUTGOING_ARCS = replace(BEST_OUTGOING, main=False)
TAIL_IN_CYCLE = Mistake(
    "tail-in-cycle",
    "You counted a word that only hangs off the cycle. A cycle holds just the words that you "
    "return to by following heads.",
    title="Counts a word outside the cycle",
)
NO_ADJUSTMENT = Mistake(
    "no-adjustment",
    "You kept the entering arcs' original scores. Entering at a word breaks the cycle arc into "
    "that word, so adjust each score for it before you take the best.",
    main=True,
    title="Leaves entering arcs unadjusted",
)
WHOLE_CYCLE = Mistake(
    "adds-whole-cycle",
    "You added the whole cycle to each entering arc. Take away the cycle arc that it replaces.",
    main=True,
)
ADDS_REPLACED = Mistake(
    "adds-replaced-arc",
    "You added the cycle arc into the entry word. That is the arc to drop; add the ones that stay.",
    main=True,
)
SUMS_PARALLEL = Mistake(
    "sums-parallel-arcs",
    "You added up the arcs that join the same two nodes. Only one can be used, so keep the best.",
    main=True,
)
SUMS_ADJUSTED = replace(SUMS_PARALLEL, main=False)
ADJUSTS_LEAVING = Mistake(
    "adjusts-leaving-arcs",
    "You added the cycle's score to the arcs that leave it. Leaving breaks no cycle arc.",
)
ALL_GREEDY_ARCS = Mistake(
    "all-greedy-arcs",
    "You added up every chosen arc for the cycle's total. Add only the arcs inside the cycle.",
    title="Adds arcs outside the cycle",
)
BREAKS_LIGHTEST = Mistake(
    "breaks-lightest-arc",
    "You broke the cycle at its lightest arc. Break the arc into the word where the tree enters.",
)
KEEPS_CYCLE = Mistake(
    "keeps-cycle",
    "Your tree still holds the cycle. The entering arc replaces the cycle arc into its dependent.",
)
CONTRACTED_TOTAL = Mistake(
    "total-from-contracted",
    "You added up adjusted scores. Score the final tree with the arcs of the original graph.",
    title="Totals the contracted scores",
)

UNADJUSTED = Method(lambda score, chosen, total: score)
WRONG_METHODS = {
    NO_ADJUSTMENT: UNADJUSTED,
    WHOLE_CYCLE: Method(lambda score, chosen, total: score + total),
    ADDS_REPLACED: Method(lambda score, chosen, total: score + chosen),
    SUMS_PARALLEL: replace(UNADJUSTED, merge=sum),
    SUMS_ADJUSTED: replace(FORMS["additive"], merge=sum),
    ADJUSTS_LEAVING: replace(FORMS["additive"], leaving=lambda score, chosen, total: score + total),
}


def wrong_heads(graph: Scores, best: Heads) -> dict[Mistake, Heads]:
    turned = best_heads({Arc(word, head): score for (head, word), score in graph.items()})
    return {
        BEST_OUTGOING: {word: turned.get(word, best[word]) for word in best},
        OUTGOING_ARCS: {word: head for head, word in turned.items()},
    }


def wrong_methods(contraction: Contraction) -> dict[Mistake, Method]:
    everything = tree_score(contraction.scores, contraction.heads)
    all_greedy = Method(lambda score, chosen, total: score - chosen + everything)
    return WRONG_METHODS | {ALL_GREEDY_ARCS: all_greedy}


def closest_method(contraction: Contraction, written: Scores) -> Method:
    """The method, right or wrong, that best explains the scores that a student wrote."""

    def misfit(method: Method) -> tuple[int, bool, float]:
        gaps = [abs(score - written[arc]) for arc, score in contraction.new_arcs(method).items()]
        return sum(gap > 1e-7 for gap in gaps), method not in FORMS.values(), sum(gaps)

    return min((*FORMS.values(), *wrong_methods(contraction).values()), key=misfit)


@dataclass(frozen=True)
class Round:
    """A contraction as it was written, by the method that fits the writing best."""

    contraction: Contraction
    method: Method
    written: Scores

    @property
    def graph(self) -> Scores:
        return self.contraction.untouched_arcs(self.method) | dict(self.written)

    @property
    def origins(self) -> dict[Arc, Arc]:
        return self.contraction.origins(self.method, self.written)

    @property
    def slipped_heads(self) -> Heads:
        """Heads that were wrongly chosen outside the cycle. Repeating one is not charged again."""
        old = self.contraction
        if old.heads == best_heads(old.scores):
            return {}
        best = best_heads(favouring(old.scores, old.heads))
        outside = [word for word in old.heads if word not in old.cycle]
        return {w: old.renamed(old.heads[w]) for w in outside if old.heads[w] != best[w]}


def wrong_trees(history: Sequence[Round], heads: Heads) -> dict[Mistake, Heads]:
    broken = heads
    for each in reversed(history):
        old = each.contraction
        weakest = min(old.cycle, key=old.chosen.__getitem__)
        at_weakest = {
            new: Arc(new.head, weakest)
            for new, sources in old.sources.items()
            if Arc(new.head, weakest) in sources
        }
        broken = old.expand(broken, each.origins | at_weakest)
    first_heads = history[0].contraction.heads if history else heads
    return {BREAKS_LIGHTEST: broken, KEEPS_CYCLE: first_heads}
