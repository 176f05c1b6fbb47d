"""Features and weights under which a sentence's one best tree is not its gold tree."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exercises.authoring import ROOT, Arc
from exercises.parsing.features import WEIGHTS, Feature, draw_feature, ends
from exercises.parsing.grammar import Sentence
from exercises.parsing.spanning_tree import best_tree, has_one_root, is_only_best

WEIGHINGS = 12
FEWEST_CHANGES = 3


class Model(NamedTuple):
    features: list[Feature]
    weights: list[int]
    predicted: list[int]


def mispredicting_model(random: Random, sentence: Sentence) -> Model | None:
    """A model with three more features than the sentence has words, or None if this try fails."""
    nodes, gold = ends(sentence.words, sentence.tags), sentence.heads
    words = range(1, len(nodes))
    # A feature for an arc into each word keeps the word's heads from scoring alike.
    rival = _rerooted(gold, random.choice([word for word in words if gold[word - 1]]))
    arcs = [*zip(rival, words, strict=True), (0, gold.index(0) + 1)]
    features = [Feature(order="head-first"), Feature(adjacent=True)]
    features += [draw_feature(random, nodes[head], nodes[word]) for head, word in arcs]
    random.shuffle(features)
    holds = np.array(
        [[[h is not d and f.holds(h, d) for f in features] for d in nodes[1:]] for h in nodes], int
    )
    if len({holds[..., at].tobytes() for at in range(len(features))}) < len(features):
        return None
    for _ in range(WEIGHINGS):
        weights = random.sample(WEIGHTS, len(features))
        predicted = _only_best_tree(holds @ weights)
        if predicted and _teaches(
            holds[gold, range(len(gold))], holds[predicted, range(len(gold))]
        ):
            return Model(features, weights, predicted)
    return None


def _rerooted(heads: Sequence[int], word: int) -> list[int]:
    """The tree with `word` as its root, and the arcs above that word turned round."""
    turned, below = list(heads), 0
    while word:
        turned[word - 1] = below
        word, below = heads[word - 1], word
    return turned


def _only_best_tree(table: NDArray[np.int_]) -> list[int] | None:
    """`table` has a row for each head, ROOT's first, and a column for each word."""
    names = [ROOT, *map(str, range(1, len(table)))]
    scores = {
        Arc(head, word): score
        for head, row in zip(names, table.tolist(), strict=True)
        for word, score in zip(names[1:], row, strict=True)
        if head != word
    }
    tree = best_tree(scores)
    if has_one_root(tree) and is_only_best(scores, tree):
        return [names.index(tree[word]) for word in names[1:]]
    return None


def _teaches(gold: NDArray[np.int_], predicted: NDArray[np.int_]) -> bool:
    """Some weights rise, some fall and some stay, and it matters that a feature counts twice."""
    up, down = gold.sum(axis=0), predicted.sum(axis=0)
    change = up - down
    return bool(
        change.max() > 0 > change.min()
        and FEWEST_CHANGES <= np.count_nonzero(change) < len(change)
        and up.max() > 1
        and (change != np.sign(up) - np.sign(down)).any()
    )
