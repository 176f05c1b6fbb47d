"""Cross-attention: decoder states' weights over the encoder states, and their context vectors."""

from functools import cached_property
from random import Random
from typing import Annotated, Any, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Conventions,
    Difficulty,
    Formula,
    Kind,
    Mistake,
    Rows,
    Size,
    Variation,
    say,
)
from exercises.engine.maths import Expression, softmax, symbol
from exercises.parsing.grammar import draw_sentence
from exercises.transformers import head
from exercises.transformers import head_draws as heads
from exercises.transformers.matrices import (
    Tokens,
    Vectors,
    are_whole,
    present,
    require_form,
    row_labels,
    side_by_side,
)

ENCODER_QUERIES = Mistake(
    "queries-from-encoder",
    "You took the queries from the encoder, which is self-attention. They come from the decoder.",
)
DECODER_VALUES = Mistake(
    "values-from-decoder",
    "You took the values from the decoder. They come from the encoder, as the keys do.",
    main=True,
)
MASKS_SOURCE = Mistake(
    "masks-the-source",
    "You hid the later source tokens. The whole source is known, so cross-attention has no mask.",
    main=True,
)
DIVIDES_BY_DV = Mistake(
    "divides-by-sqrt-dv",
    "You divided by the square root of a value's size. Use d_k, the number of entries in a key.",
    title="Divides by the root of d_v",
)
DIVIDES_BY_LENGTH = Mistake(
    "divides-by-sqrt-length",
    "You divided by the square root of the source's length. Use d_k, the number of entries in a "
    "key.",
    title="Divides by the root of the length",
)
LAST_STATE = Mistake(
    "last-state",
    "You took the last source token's vector, as a decoder without attention would. The context "
    "vector is a weighted sum over all of them.",
    main=True,
    title="Takes the last encoder state",
)
MAIN = ("skips-exp", "no-softmax", "no-scaling", "scales-anyway")


class Rules(Conventions):
    scale: bool = Field(False, description="Divide the scores by the square root of d_k")


class Options(Rules):
    projections: bool = Field(
        False,
        description="Make the queries, keys and values by multiplying the states by Wq, Wk and Wv",
    )


class Givens(Rules):
    encoder: Annotated[Rows | None, Size("source", "encoder")] = None
    decoder: Annotated[Vectors | None, Size("target", "decoder")] = None
    Wq: Annotated[Rows | None, Size("decoder", "d_k")] = None
    Wk: Annotated[Rows | None, Size("encoder", "d_k")] = None
    Wv: Annotated[Rows | None, Size("encoder", "d_v")] = None
    Q: Annotated[Vectors | None, Size("target", "d_k")] = None
    K: Annotated[Rows | None, Size("source", "d_k")] = None
    V: Annotated[Rows | None, Size("source", "d_v")] = None
    source: Annotated[Tokens | None, Size("source")] = None
    target: Annotated[Tokens | None, Size("target")] = None

    @cached_property
    def matrices(self) -> dict[str, Rows]:
        return present(self, "encoder", "decoder", "Wq", "Wk", "Wv", "Q", "K", "V")

    @cached_property
    def sides(self) -> tuple[Expression, Expression]:
        """The decoder's rows and the encoder's: their states, or else the queries and the keys."""
        decoder, encoder = self.decoder or self.Q or (), self.encoder or self.K or ()
        steps = row_labels(self.target, len(decoder))
        steps = steps if self.target else tuple(f"step {number}" for number in steps)
        return (
            symbol("Q" if self.Q else "Y", decoder, steps, ()),
            symbol("K" if self.Q else "X", encoder, row_labels(self.source, len(encoder)), ()),
        )

    @property
    def d_k(self) -> int:
        return len((self.Wk or self.K or self.encoder or [()])[0])

    @property
    def is_plain(self) -> bool:
        return not (self.Wq or self.Q)

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        require_form(self.matrices, "encoder decoder", "encoder decoder Wq Wk Wv", "Q K V")
        decoder, encoder = (side.value.shape[1] for side in self.sides)
        if self.is_plain and decoder != encoder:
            raise ValueError(
                "with no projections these sizes must be equal, but are not "
                f"(columns of encoder: {encoder}, columns of decoder: {decoder})."
            )
        return self


def statement(given: Givens) -> list[Block]:
    source = f"“{' '.join(given.source)}”" if given.source else "a source sentence"
    target = f"“{' '.join(given.target)}”" if given.target else "its translation"
    count = len(given.sides[0])
    steps = "its first step" if count == 1 else f"its first {count} steps"
    if given.Q:
        rows = (
            "The rows of $K$ and $V$ are the source tokens' keys and values, in order, and $Q$ "
            "holds the decoder's query at each step."
        )
    else:
        rows = (
            "The rows of $X$ are the encoder's states, one for each source token in order, and "
            "$Y$ holds the decoder's state at each step."
        )
    weights = head.softmax_formula(r"Y X^\top" if given.is_plain else r"Q K^\top", given.scale)
    formula = f"C = {weights} {'X' if given.is_plain else 'V'}"
    if given.Wq:
        formula = rf"Q = Y W_Q, \quad K = X W_K, \quad V = X W_V, \quad {formula}"
    rules = "Vectors are rows, and softmax runs along each row. "
    if given.is_plain:
        rules += "A decoder state is the query; the encoder states are the keys and the values. "
    rules += head.scaling_rule(given.d_k, given.scale)
    return [
        say(
            "An encoder has read %s, and a decoder is writing %s. Work out the decoder's context "
            f"vector at {'each of ' if count > 1 else ''}{steps}. {rows}",
            source,
            target,
        ),
        side_by_side(given.matrices, encoder="X", decoder="Y"),
        Formula(formula),
        say(rules),
    ]


def work(given: Givens, ask: Ask) -> None:
    ask, whole = ask.section(main=MAIN), are_whole(given.matrices.values())
    Y, X = given.sides
    steps, length = len(Y), len(X)
    swaps = X.value[:steps].shape == Y.value.shape  # The encoder's states could pass for queries.
    Q, K, V = Y, X, symbol("V", given.V) if given.V else X
    if given.Wq:
        swapped = {ENCODER_QUERIES: X.value[:steps] @ given.Wq} if swaps else {}
        Q = head.ask_projection(ask, "Q", Y, given.Wq, whole, swapped)
        K = head.ask_projection(ask, "K", X, given.Wk, whole)
        V = head.ask_projection(ask, "V", X, given.Wv, whole)

    swapped = {ENCODER_QUERIES: X.value[:steps] @ X.value.T} if swaps and given.is_plain else {}
    scores = head.ask_scores(ask, Q, K, whole, wrong=swapped)
    if given.scale:
        sizes = {DIVIDES_BY_LENGTH: length, DIVIDES_BY_DV: V.value.shape[1]}
        sizes |= {head.DIVIDES_BY_D_MODEL: len(given.Wk)} if given.Wk else {}
        scores = head.ask_scaled(ask, scores, given.d_k, wrong_sizes=sizes)
    weights = head.ask_weights(
        ask,
        scores,
        None if given.scale else given.d_k,
        wrong=lambda: {MASKS_SOURCE: softmax(scores, head.later_keys(steps, length))},
    )

    def wrong() -> head.Wrong:
        found = {} if given.is_plain else dict(head.mixing(weights, V, K, given.encoder))
        found |= {LAST_STATE: V.value[[-1] * steps], **head.unweighted(weights, V)}
        # Weights that sum to 1 give back the decoder's own vector, if they all multiply it.
        if given.decoder and Y.value.shape[1] == X.value.shape[1]:
            found[DECODER_VALUES] = Y.value @ given.Wv if given.Wv else Y
        return found

    called = "context", f"The context vector{'s' * (steps > 1)}", "C"
    head.ask_output(ask, weights, V, 2 if whole and not given.Wv else 3, wrong, called)


# Decoder steps and source tokens; a plain state's width; and with projections, d, d_k and d_v.
LENGTHS = {"easy": (1, 3), "medium": (2, 4), "hard": (3, 4)}
PLAIN_WIDTHS = {"easy": 3, "medium": 3, "hard": 4}
PROJECTED_WIDTHS = {"easy": (3, 2, 3), "medium": (3, 2, 3), "hard": (4, 3, 2)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    numbers = np.random.default_rng(random.getrandbits(64))
    draw_matrices = _draw_projected if options.projections else _draw_plain
    if (matrices := draw_matrices(numbers, difficulty, options.scale)) is None:
        return None
    source = draw_sentence(random, len(matrices["encoder"])).words
    return Givens.drawn(options, **heads.listed(matrices), source=source)


def _draw_plain(numbers: Generator, difficulty: Difficulty, scale: bool) -> dict[str, Any] | None:
    (steps, length), width = LENGTHS[difficulty], PLAIN_WIDTHS[difficulty]
    encoder = numbers.integers(-1, 4, (length, width))
    decoder = heads.draw_queries(numbers, steps, encoder, scale) if heads.varied(encoder) else None
    if decoder is None:
        return None
    contexts = heads.rival_weights(decoder @ encoder.T, width, scale) @ encoder
    ends = np.broadcast_to(encoder[[0, -1], None], (2, *decoder.shape))
    if not heads.tell_apart(np.concatenate([contexts, ends, decoder[None]])[:, None]).all():
        return None
    return {"encoder": encoder, "decoder": decoder}


def _draw_projected(
    numbers: Generator, difficulty: Difficulty, scale: bool
) -> dict[str, Any] | None:
    (steps, length), (width, d_k, d_v) = LENGTHS[difficulty], PROJECTED_WIDTHS[difficulty]
    if (states := heads.draw_inputs(numbers, length + steps, width)) is None:
        return None
    encoder, decoder = states[:length], states[length:]
    to_queries, to_keys, _ = heads.many_projections(numbers, width, d_k)
    to_values = heads.many_projections(numbers, width, d_v)[0]
    scores, values = decoder @ to_queries @ (encoder @ to_keys).swapaxes(1, 2), encoder @ to_values
    fit = np.flatnonzero(heads.suitable_rows(scores, d_k, scale).all(axis=1) & heads.varied(values))
    fit = fit[heads.distinct_weights(scores[fit])]
    fit = fit[heads.tell_apart(heads.rival_weights(scores[fit], d_k, scale) @ values[fit])]
    if not fit.size:
        return None
    projections = {"Wq": to_queries[fit[0]], "Wk": to_keys[fit[0]], "Wv": to_values[fit[0]]}
    return {"encoder": encoder, "decoder": decoder} | projections


KIND = Kind(
    name="cross-attention",
    title="Cross-attention",
    summary="A decoder state's weights over the encoder states, and the context vector",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("encoder-decoder attention", "context vector", "machine translation"),
    telltale="context",
    variations=(Variation("with projections and scaling", projections=True, scale=True),),
)
