"""Arc scores as the dot product of a feature vector and a weight vector."""

from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Arc,
    ArcRows,
    Ask,
    Block,
    Conventions,
    Difficulty,
    Heads,
    Kind,
    Lines,
    Mistake,
    Number,
    Parse,
    Step,
    Text,
    Variation,
    say,
)
from exercises.engine.maths import symbol, total, worked
from exercises.parsing import spanning_tree
from exercises.parsing.arc_model import MISREADINGS, ArcModel, Vectors, arc_scores, feature_blocks
from exercises.parsing.contraction import Scores
from exercises.parsing.features import WEIGHTS, Feature, draw_feature, ends
from exercises.parsing.spanning_tree import best_heads, best_tree, favouring
from exercises.parsing.supply import Need, Supply, pick_sentence, supply_notes
from exercises.parsing.word_names import named_arcs, naming_note, node_names, possible_arcs

FIRST_MATCH = Mistake(
    "first-match-only",
    "You used only the first feature that holds. Every feature that holds counts.",
    main=True,
)
FIRST_WEIGHT = replace(FIRST_MATCH, main=False)
COUNTS_FEATURES = Mistake(
    "counts-features",
    "You counted the features that hold. Multiply each by its weight, then add.",
    main=True,
)
GREEDY_TREE = Mistake(
    "keeps-cycle", "You took each word's best head, but those arcs hold a cycle. Contract it."
)

HINTS = {
    "features": (
        "Take one arc at a time. Note its head, its dependent and which of them comes first, and "
        "then go down the list of features.",
        "$f_i$ holds only if every condition in its row does. ROOT comes before every word, and "
        "has no tag but ROOT.",
    ),
    "scores": (
        "Each feature that holds brings its weight to the arc. The others bring nothing.",
        r"$\mathbf{w} \cdot \mathbf{f} = \sum_i w_i f_i$",
    ),
    "tree": (
        "Give each word its best incoming arc. If those arcs hold no cycle, they are the tree.",
        "Enter a cycle by the arc that loses least: the highest $s(u, v) - s(h(v), v)$, where "
        "$h(v)$ is the best head of $v$.",
    ),
    "total": (
        "A tree scores what its arcs score together, the arc from ROOT too.",
        r"$\sum_v s(h(v), v)$, where $h(v)$ is the head of $v$ in the tree.",
    ),
}


class Rules(Conventions):
    tree: bool = Field(False, description="Score every arc, then go on to the best tree")


class Options(Rules, Supply):
    pass


class Givens(ArcModel, Rules):
    arcs: tuple[str, ...] | None = Field(None, min_length=1, max_length=144)

    @cached_property
    def scored(self) -> tuple[Arc, ...]:
        if self.arcs is None:
            return tuple(possible_arcs(self.names[1:]))
        return tuple(dict.fromkeys(named_arcs(self.arcs, self.words)))

    @cached_property
    def is_exact(self) -> bool:
        return self.are_exact(f.worth * w for f, w in zip(self.features, self.weights, strict=True))

    @cached_property
    def vectors(self) -> Vectors:
        return self.vectors_of(self.scored)

    @cached_property
    def mistaken_vectors(self) -> dict[Mistake, Vectors]:
        misread = {m: self.vectors_of(self.scored, holds) for m, holds in MISREADINGS.items()}
        return misread | {FIRST_MATCH: _first_only(self.vectors)}

    @model_validator(mode="after")
    def _arcs_can_be_scored(self) -> Self:
        if self.scored and self.tree:
            spanning_tree.require_reachable(self.names[1:], self.scored)
        return self


def _first_only(vectors: Vectors) -> Vectors:
    return {
        arc: tuple([0 if any(vector[:at]) else value for at, value in enumerate(vector)])
        for arc, vector in vectors.items()
    }


def statement(given: Givens) -> list[Block]:
    return [
        say(
            "A graph-based parser scores an arc, head → dependent, as the dot product "
            r"$\mathbf{w} \cdot \mathbf{f}$ of its weights and the arc's features."
        ),
        Parse(given.names[1:], tags=given.tags),
        *naming_note(given.words),
        *feature_blocks(given),
        say(
            "Score %s. A feature vector earns its marks only as a whole, so write its 0s too.",
            ", ".join(arc.shown for arc in given.scored) if given.arcs else "every arc",
        ),
    ]


def work(given: Givens, ask: Ask) -> None:
    vectors = _read_features(given, ask)
    scores = _score_arcs(given, vectors, ask)
    if given.tree:
        _find_tree(given, scores, ask)


def _read_features(given: Givens, ask: Ask) -> Vectors:
    def met(arc: Arc) -> Text:
        named = zip(given.feature_names, given.vectors[arc], strict=True)
        holding = ", ".join(name for name, value in named if value)
        return say("%s meets %s.", arc.shown, holding or "no feature")

    shape = ArcRows(given.names, given.scored, columns=given.feature_names)
    slack = 0 if given.are_exact(feature.worth for feature in given.features) else 1
    return ask(
        Step("features", "Each arc's feature vector.", shape, 2, slack, hints=HINTS["features"]),
        given.vectors,
        lambda: given.mistaken_vectors,
        working=lambda: [Lines([met(arc) for arc in given.scored])],
    )


def _score_arcs(given: Givens, vectors: Vectors, ask: Ask) -> Scores:
    def products() -> list[Block]:
        f = symbol("f", list(vectors.values()), [arc.shown for arc in vectors], ())
        return worked(total(symbol("w", given.weights) * f, among=f.value != 0))

    step = Step(
        "scores",
        r"Each arc's score, $\mathbf{w} \cdot \mathbf{f}$.",
        ArcRows(given.names, given.scored),
        weight=2,
        slack=3,
        exact=given.is_exact,
        role="working" if given.tree else "final",
        hints=HINTS["scores"],
    )
    return ask(
        step,
        arc_scores(vectors, given.weights),
        lambda: {
            COUNTS_FEATURES: {arc: sum(map(bool, vector)) for arc, vector in vectors.items()},
            FIRST_WEIGHT: arc_scores(_first_only(vectors), given.weights),
        },
        working=products,
    )


def _find_tree(given: Givens, scores: Scores, ask: Ask) -> None:
    words, found = given.names[1:], best_tree(scores)
    best = {word: found[word] for word in words}
    prompt = "The highest-scoring tree under these scores: each word's head."
    tree = ask(
        Step("tree", prompt, Heads(given.names, words), 1.5, role="claim", hints=HINTS["tree"]),
        best,
        lambda: {GREEDY_TREE: best_heads(scores)},
        nearest=lambda written: best_tree(favouring(scores, written)),
        working=lambda: spanning_tree.tree_working(words, scores, best),
    )
    prompt, slack = "The tree's total score.", 0 if given.is_exact else 3
    ask(
        Step("total", prompt, Number(), 0.5, slack, "final", hints=HINTS["total"]),
        spanning_tree.tree_score(scores, tree),
        working=lambda: spanning_tree.tree_sum(scores, tree),
    )


# Words, features and arcs to score. Going on to the tree scores every arc, so it has fewer words.
SIZES = {"easy": (3, 5, 4), "medium": (4, 6, 5), "hard": (5, 7, 7)}
TREE_WORDS = {"easy": 3, "medium": 3, "hard": 4}


def _need(difficulty: Difficulty, options: Options) -> Need:
    return Need(TREE_WORDS[difficulty] if options.tree else SIZES[difficulty][0], tags=True)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    length, feature_count, arc_count = SIZES[difficulty]
    if not (sentence := pick_sentence(random, options, _need(difficulty, options))):
        return None
    names = node_names(sentence.words)
    arcs = possible_arcs(names[1:])
    if not options.tree:
        from_root = random.choice(arcs[:length])
        chosen = [from_root, *random.sample(arcs[length:], arc_count - 1)]
        arcs = [arc for arc in arcs if arc in chosen]
    end = dict(zip(names, ends(sentence.words, sentence.tags), strict=True))
    models = random.sample(arcs, len(arcs)) * 2
    features = [Feature(order="head-first")]
    features += [draw_feature(random, end[h], end[d]) for h, d in models[: feature_count - 1]]
    if len(set(features)) < feature_count:
        return None
    given = Givens.drawn(
        options,
        words=sentence.words,
        tags=sentence.tags,
        features=random.sample(features, feature_count),
        weights=random.sample(WEIGHTS, feature_count),
        arcs=None if options.tree else [str(arc) for arc in arcs],
    )
    vectors = list(given.vectors.values())
    if sum(not any(vector) for vector in vectors) > len(vectors) // 6:
        return None
    is_fair = not options.tree or _has_one_best_tree(arc_scores(given.vectors, given.weights))
    return given if is_fair else None


def _has_one_best_tree(scores: Scores) -> bool:
    tree = best_tree(scores)
    return spanning_tree.has_one_root(tree) and spanning_tree.is_only_best(scores, tree)


KIND = Kind(
    name="edge-weights",
    title="Edge weights from features",
    summary="Each arc's feature vector and its dot product with the weights",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    telltale="scores",
    keywords=("arc-factored", "edge-factored", "feature vector", "graph-based dependency parsing"),
    variations=(Variation("on to the best tree", tree=True),),
    notes=lambda difficulty, options: supply_notes(options, _need(difficulty, options)),
)
