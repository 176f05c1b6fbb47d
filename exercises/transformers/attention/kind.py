"""Scaled dot-product attention: one head, or one word in two sentences."""

from functools import cached_property
from random import Random
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Kind,
    Rows,
    Size,
    Task,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, symbol
from exercises.parsing.grammar import draw_sentence
from exercises.transformers import head
from exercises.transformers.attention import two_sentences
from exercises.transformers.attention.draws import draw_projections, draw_vectors
from exercises.transformers.attention.rules import Options, Rules
from exercises.transformers.head_draws import listed
from exercises.transformers.matrices import (
    Tokens,
    Vectors,
    are_whole,
    of_sentence,
    present,
    require_form,
    row_labels,
    side_by_side,
)


class Givens(Rules):
    Q: Annotated[Vectors | None, Size("queries", "d_k")] = None
    K: Annotated[Rows | None, Size("keys", "d_k")] = None
    X: Annotated[Rows | None, Size("keys", "d")] = None
    Wq: Annotated[Rows | None, Size("d", "d_k")] = None
    Wk: Annotated[Rows | None, Size("d", "d_k")] = None
    Wv: Annotated[Rows | None, Size("d", "d_v")] = None
    scores: Annotated[Vectors | None, Size("queries", "keys")] = None
    d_k: int | None = Field(None, ge=1, le=65536, strict=True)
    weights: Annotated[Vectors | None, Size("queries", "keys")] = None
    V: Annotated[Rows | None, Size("keys", "d_v")] = None
    tokens: Annotated[Tokens | None, Size("keys")] = None
    query_tokens: Annotated[Tokens | None, Size("queries")] = None

    @cached_property
    def matrices(self) -> dict[str, Rows]:
        return present(self, "Q", "K", "X", "Wq", "Wk", "Wv", "scores", "weights", "V")

    @cached_property
    def labels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those of the queries, and those of the keys."""
        keys = row_labels(self.tokens, len(self.X or self.V or (self.scores or [()])[0]))
        count = len(self.X or self.Q or self.scores or self.weights or ())
        is_every_token = count == len(keys) and not self.query_tokens
        return keys if is_every_token else row_labels(self.query_tokens, count), keys

    @property
    def key_size(self) -> int:
        """0 where the givens do not tell."""
        return self.d_k or len((self.Wk or self.K or [()])[0])

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        from_scores = "scores d_k [V]" if self.scale else "scores [d_k] [V]"
        forms = "Q K V", "X Wq Wk Wv", from_scores, "weights V"
        require_form([*self.matrices, *present(self, "d_k")], *forms)
        queries, keys = map(len, self.labels)
        if (self.causal or self.X) and queries != keys:
            raise ValueError(
                "with a mask or with `X`, the numbers of queries and of keys must be equal, "
                f"but they are {queries} and {keys}."
            )
        for number, row in enumerate(self.weights or (), 1):
            if min(row) < 0 or abs(sum(row) - 1) > 0.025:
                raise ValueError(
                    f"row {number} of `weights` must be shares that sum to 1; "
                    f"its sum is {printed(sum(row))} and its least is {printed(min(row))}."
                )
            if self.causal and any(row[number:]):
                raise ValueError(f"row {number} of `weights` is not causal: it sees a later token.")
        return self


def statement(given: Givens) -> list[Block]:
    start, rows = "Work out", "Vectors are rows, one for each token in order"
    if given.scores or given.weights:
        start = "Finish"
        rows = "The raw scores $S$" if given.scores else "The attention weights $A$"
        rows += " have a row for each query and a column for each key"
        rows += "; $V$ has a row for each key" if given.V else ""
    rows += ". Attend only from “%s”" if given.query_tokens else ""
    task = f"{start} one head of {'causal ' * given.causal}attention%s. {rows}."
    blocks: list[Block] = [
        say(task, of_sentence(given.tokens), "”, “".join(given.labels[0])),
        side_by_side(given.matrices, scores="S", weights="A"),
    ]
    if given.weights:
        return [*blocks, Formula(r"\mathrm{output} = A V")]
    weights = head.softmax_formula("S" if given.scores else r"Q K^\top", given.scale, given.causal)
    rules = head.scaling_rule(given.key_size, given.scale) + head.MASK_RULE * given.causal
    return [
        *blocks,
        Formula(rf"\mathrm{{output}} = {weights} V" if given.V or given.X else f"A = {weights}"),
        say(f"Softmax runs along each row. {rules}"),
    ]


def work(given: Givens, ask: Ask) -> None:
    ask = ask.section(main=head.MAIN + head.MAIN_WITH_MASK)
    if given.scores or given.weights:
        _finish(given, ask)
        return
    (queries, keys), whole = given.labels, are_whole(given.matrices.values())
    if given.X:
        X = symbol("X", given.X, keys, ())
        Q = head.ask_projection(ask, "Q", X.labelled(queries, ()), given.Wq, whole)
        K = head.ask_projection(ask, "K", X, given.Wk, whole)
        V = head.ask_projection(ask, "V", X, given.Wv, whole)
    else:
        Q = symbol("Q", given.Q, queries, ())
        K = symbol("K", given.K, keys, ())
        V = symbol("V", given.V)
    mask = head.later_keys(len(Q), len(K)) if given.causal else None
    scores = head.ask_scores(ask, Q, K, whole, mask)
    weights = _scale_and_softmax(given, ask, scores, mask)
    # Projected values may pass 3, and then one last digit of a weight counts for more.
    slack = 2 if whole and not given.X else 3
    head.ask_output(ask, weights, V, slack, lambda: head.mixing(weights, V, K, given.X))


def _scale_and_softmax(given: Givens, ask: Ask, scores: Expression, mask: object) -> Expression:
    role: head.Role = "working" if given.V or given.X else "final"
    if not given.scale:
        return head.ask_weights(ask, scores, given.key_size, mask, role=role)
    wrong_sizes = {head.DIVIDES_BY_D_MODEL: len(given.X[0])} if given.X else {}
    scaled = head.ask_scaled(ask, scores, given.key_size, mask, wrong_sizes)
    return head.ask_weights(ask, scaled, mask=mask, role=role)


def _finish(given: Givens, ask: Ask) -> None:
    """From given weights, or from given scores."""
    V = symbol("V", given.V or ())
    if given.weights:
        weights = symbol("A", given.weights, *given.labels)
        slack = head.product_slack(ask, weights, V)
        head.ask_output(ask, weights, V, slack, lambda: head.unweighted(weights, V))
        return
    scores = symbol("S", given.scores, *given.labels)
    mask = head.later_keys(*scores.value.shape) if given.causal else None
    weights = _scale_and_softmax(given, ask, scores, mask)
    if given.V:
        head.ask_output(ask, weights, V, 2 if are_whole(given.matrices.values()) else 3, dict)


# Tokens, queries and d_k. With a mask or with projections, every token is a query.
SIZES = {"easy": (3, 1, 2), "medium": (3, 2, 3), "hard": (4, 3, 3)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Rules | None:
    length, queries, d_k = SIZES[difficulty]
    if options.task == "two-sentences":
        return two_sentences.draw(random, length, d_k, options)
    numbers = np.random.default_rng(random.getrandbits(64))
    count = length if options.causal or options.projections else queries
    if options.projections:
        matrices = draw_projections(numbers, length, d_k, options.scale)
    else:
        matrices = draw_vectors(numbers, count, length, d_k, d_k, options.scale)
    if matrices is None:
        return None
    tokens = draw_sentence(random, length).words
    asking = [tokens[at] for at in sorted(random.sample(range(length), count))]
    query_tokens = asking if count < length else None
    return Givens.drawn(options, **listed(matrices), tokens=tokens, query_tokens=query_tokens)


KIND: Kind[Rules, Options] = Kind(
    name="attention",
    title="Attention",
    summary="Scores, scaling, softmax and output, for one head or for one word in two sentences",
    options=Options,
    draw=draw,
    tasks=[Task(Givens, statement, work, telltale="output"), two_sentences.TASK],
    keywords=("self-attention", "scaled dot-product", "queries, keys and values", "causal mask"),
    variations=(
        Variation("one word in two sentences", task="two-sentences"),
        Variation("starting from the projections", projections=True),
        Variation("with a causal mask", causal=True),
    ),
)
