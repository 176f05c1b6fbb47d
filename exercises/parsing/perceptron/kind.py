"""The structured perceptron: the feature sums of two trees, and the update of the weights."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Arc,
    Ask,
    Block,
    Conventions,
    Difficulty,
    Formula,
    Grid,
    Kind,
    Mistake,
    Parse,
    Real,
    Step,
    Table,
    Variation,
    printed,
    say,
)
from exercises.authoring import Heads as HeadsShape
from exercises.engine.maths import Expression, symbol
from exercises.parsing.arc_model import ArcModel, arc_scores, feature_blocks
from exercises.parsing.contraction import Heads, Scores
from exercises.parsing.perceptron.mispredictions import mispredicting_model
from exercises.parsing.perceptron.tree_sums import Sums, tree_sums
from exercises.parsing.sentence_givens import require_tree
from exercises.parsing.spanning_tree import (
    arcs_of,
    best_heads,
    best_tree,
    is_only_best,
    tree_working,
)
from exercises.parsing.supply import Need, Supply, pick_sentence, supply_notes
from exercises.parsing.word_names import naming_note, possible_arcs

SUM_HINTS = (
    "Go through the tree's arcs, the arc from ROOT too, and keep a tally for each feature.",
    r"$\mathbf{f}(T) = \sum_{a \in T} \mathbf{f}(a)$. A feature that holds on two arcs counts "
    "twice.",
)
TREE_HINTS = (
    "Score every arc, and give each word its best head. If that makes a cycle, contract it.",
    r"An arc scores $\mathbf{w} \cdot \mathbf{f}$. Enter a cycle by the arc that loses least "
    "against the cycle arc that it replaces.",
)
UPDATE_HINTS = (
    "Reward what the gold tree has more of, and punish what the predicted tree has more of.",
    r"$w_i + \eta (g_i - p_i)$, where $g_i$ is the gold tree's sum and $p_i$ the predicted tree's.",
)

GREEDY_GRAPH = Mistake(
    "greedy-prediction",
    "You took each word's best head as the prediction, but those arcs hold a cycle. The parser "
    "predicts the best tree, so contract the cycle.",
)
SIGN_REVERSED = Mistake(
    "sign-reversed",
    "You added the predicted tree's features and took away the gold tree's. Do the opposite.",
    main=True,
)
ONLY_ADDS = Mistake(
    "only-adds",
    "You added the gold tree's features and stopped. Take away the predicted tree's too.",
    main=True,
)
ONLY_SUBTRACTS = Mistake(
    "only-subtracts",
    "You took away the predicted tree's features and stopped. Add the gold tree's too.",
    main=True,
)
DIFFERENCE_ONLY = Mistake(
    "difference-only",
    "You gave the change in the weights. Add it to the old weights.",
    title="Gives only the change in the weights",
)
IGNORES_RATE = Mistake(
    "ignores-rate", "You added the whole difference. Multiply it by the learning rate first."
)


class Rules(Conventions):
    rate: Annotated[Real, Field(ge=0.01, le=100)] = Field(1, description="The learning rate")


class Options(Rules, Supply):
    pass


class Givens(ArcModel, Rules):
    gold: tuple[int, ...] = Field(max_length=12)
    predicted: tuple[int, ...] | None = Field(None, max_length=12)

    def tree(self, heads: Sequence[int]) -> Heads:
        return {self.names[word]: self.names[head] for word, head in enumerate(heads, 1)}

    @cached_property
    def scores(self) -> Scores:
        return arc_scores(self.vectors_of(possible_arcs(self.names[1:])), self.weights)

    @cached_property
    def prediction(self) -> Heads:
        if self.predicted is not None:
            return self.tree(self.predicted)
        found = best_tree(self.scores)
        return {word: found[word] for word in self.names[1:]}

    @cached_property
    def key_sums(self) -> dict[tuple[Arc, ...], Sums]:
        trees = (tuple(arcs_of(tree)) for tree in (self.tree(self.gold), self.prediction))
        return {arcs: tree_sums(self, arcs) for arcs in trees}

    @cached_property
    def is_exact(self) -> bool:
        worths = [feature.worth for feature in self.features]
        numbers = [*self.weights, *worths, *(self.rate * worth for worth in worths)]
        # Sums of short decimals need no rounding, and rounding could hide a small update.
        return self.are_exact(numbers, decimals=4)

    @model_validator(mode="after")
    def _has_two_trees(self) -> Self:
        for field, heads in (("gold", self.gold), ("predicted", self.predicted)):
            try:
                if heads is not None:
                    require_tree(self.names[1:], heads)
            except ValueError as error:
                raise ValueError(f"in `{field}`, {error}") from None
        if self.predicted is None and not is_only_best(self.scores, self.prediction):
            raise ValueError(
                "several trees tie for the best score under these weights, so the prediction is "
                "not defined. Give `predicted`, or change a weight."
            )
        return self


def statement(given: Givens) -> list[Block]:
    def drawn(tree: Heads) -> Parse:
        return Parse(given.names[1:], arcs_of(tree), given.tags)

    prediction: list[Block] = [say("The parser predicted this tree:"), drawn(given.prediction)]
    if given.predicted is None:
        prediction = [
            say(
                r"The parser scores each arc as $\mathbf{w} \cdot \mathbf{f}$, and predicts the "
                "tree with the highest total. ROOT may have several dependents."
            )
        ]
    return [
        say("A graph-based parser learns from this gold tree. Arcs point from head to dependent."),
        drawn(given.tree(given.gold)),
        *prediction,
        *naming_note(given.words),
        *feature_blocks(given),
        Formula(
            r"\mathbf{w}_{\text{new}} = \mathbf{w} + \eta \left( \mathbf{f}(\text{gold}) - "
            rf"\mathbf{{f}}(\text{{predicted}}) \right), \qquad \eta = {printed(given.rate)}"
        ),
        say(
            r"A tree's $\mathbf{f}$ is the sum of the feature vectors of all its arcs, those from "
            "ROOT too. Sums of 0 and unchanged weights earn no marks, but cost marks if wrong."
        ),
    ]


def work(given: Givens, ask: Ask) -> None:
    tree = given.prediction if given.predicted else _predict(given, ask)
    gold = _sum_features(given, "gold", given.tree(given.gold), ask)
    predicted = _sum_features(given, "predicted", tree, ask)
    w, rate = symbol("w", given.weights), given.rate
    old, up, down = w.value, gold.value, predicted.value
    prompt = r"The new weights, $\mathbf{w}_{\text{new}}$."
    shape = Grid(given.feature_names, baseline=given.weights)
    ask(
        Step(
            "weights",
            prompt,
            shape,
            slack=1,
            role="final",
            hints=UPDATE_HINTS,
            exact=given.is_exact,
        ),
        w + rate * (gold - predicted),
        {
            SIGN_REVERSED: old - rate * (up - down),
            ONLY_ADDS: old + rate * up,
            ONLY_SUBTRACTS: old - rate * down,
            DIFFERENCE_ONLY: rate * (up - down),
        }
        | ({IGNORES_RATE: old + up - down} if rate != 1 else {}),
    )


def _predict(given: Givens, ask: Ask) -> Heads:
    words, best = given.names[1:], given.prediction
    prompt, shape = "The predicted tree: each word's head.", HeadsShape(given.names, words)
    tree = ask(
        Step("tree", prompt, shape, weight=2, role="claim", hints=TREE_HINTS),
        best,
        {GREEDY_GRAPH: best_heads(given.scores)},
        working=lambda: tree_working(words, given.scores, best),
    )
    return {word: tree[word] if tree.get(word) in given.names else best[word] for word in words}


def _sum_features(given: Givens, name: str, tree: Heads, ask: Ask) -> Expression:
    def working() -> list[Block]:
        rows = [[arc.shown, *map(printed, each)] for arc, each in given.vectors_of(arcs).items()]
        return [Table(["arc", *given.feature_names], rows), say("Add up each column.")]

    arcs, latex = tuple(arcs_of(tree)), rf"\mathbf{{f}}(\text{{{name}}})"
    sums, mistaken = given.key_sums.get(arcs) or tree_sums(given, arcs)
    prompt = f"The {name} tree's feature sums, ${latex}$."
    shape = Grid(given.feature_names, baseline=0)
    step = Step(name, prompt, shape, weight=1.5, slack=1, hints=SUM_HINTS, exact=given.is_exact)
    return symbol(latex, ask(step, sums, mistaken, working=working))


NEEDS = {"easy": Need(3, tags=True), "medium": Need(4, tags=True), "hard": Need(5, tags=True)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    sentence = pick_sentence(random, options, NEEDS[difficulty])
    if not (sentence and (model := mispredicting_model(random, sentence))):
        return None
    return Givens.drawn(
        options, words=sentence.words, tags=sentence.tags, gold=sentence.heads, **model._asdict()
    )


KIND = Kind(
    name="perceptron",
    title="The structured perceptron",
    summary="Feature sums of the gold and the predicted tree, and the new weights",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    telltale="weights",
    keywords=("online learning", "weight update", "graph-based dependency parsing"),
    variations=(Variation("a learning rate of 0.5", rate=0.5),),
    notes=lambda difficulty, options: supply_notes(options, NEEDS[difficulty]),
)
