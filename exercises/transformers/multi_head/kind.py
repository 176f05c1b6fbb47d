"""Multi-head attention: each head, the concatenation and the output projection, or their sizes."""

from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Kind,
    Mistake,
    Step,
    Task,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, concatenate, softmax, symbol
from exercises.numbering import numbered
from exercises.parsing.grammar import draw_sentence
from exercises.transformers import head
from exercises.transformers.matrices import of_sentence, present, side_by_side
from exercises.transformers.multi_head import draws, sizes
from exercises.transformers.multi_head.givens import Givens, Head, Options, Rules

MODEL_WIDTH = Mistake(
    "divides-by-sqrt-d-model",
    "You divided by √d_model, the width of all heads together. Each head divides by its own √d_k.",
    main=True,
    title="Divides by the root of d_model",
)
# Where d_model is the square of d_k, two wrong divisors are the same number.
MODEL_WIDTH_OR_DK = replace(
    MODEL_WIDTH, explanation="You divided by √d_model, or by d_k itself. Each head divides by √d_k."
)
ONE_SOFTMAX = Mistake(
    "one-softmax",
    "You took one softmax over the scores of all heads. Each head's weights sum to 1 on their own.",
    main=True,
)
SUMS_HEADS = Mistake(
    "sums-heads", "You added the heads' outputs. Write them side by side instead.", main=True
)
AVERAGES_HEADS = Mistake(
    "averages-heads", "You averaged the heads' outputs. Write them side by side instead."
)
WRONG_ORDER = Mistake(
    "wrong-head-order", "You joined the heads in reverse order. Head 1 comes first.", main=True
)
INTERLEAVES = Mistake(
    "interleaves-heads",
    "You took an entry from each head in turn. Write all of head 1, then all of head 2.",
)
OMITS_PROJECTION = Mistake(
    "omits-wo", "You stopped at the concatenation. Multiply it by W_O.", main=True
)
TRANSPOSES_PROJECTION = Mistake(
    "transposes-wo", "You multiplied by the rows of W_O. Each entry uses one of its columns."
)
MAIN = ("no-scaling", *head.MAIN_WITH_MASK)


def statement(given: Givens) -> list[Block]:
    count = len(given.heads or given.head_outputs or ())
    joined = f"[{', '.join(f'O_{number}' for number in numbered(count))}]"
    formula = rf"\mathrm{{output}} = {joined}{' W_O' if given.Wo else ''}"
    rules = "The brackets put the heads' outputs side by side, in order."
    rules += "" if given.Wo else " There is no output projection."
    sentence = of_sentence(given.tokens)
    if given.head_outputs:
        outputs = {f"O_{number}": rows for number, rows in enumerate(given.head_outputs, 1)}
        return [
            say(f"Join the outputs of {count} attention heads%s. Vectors are rows.", sentence),
            side_by_side(outputs | present(given, "Wo")),
            Formula(formula),
            say(rules),
        ]
    heads = given.heads or ()
    by = printed(given.divisor) if given.divisor else r"\sqrt{d_k}"
    scores = r"Q_i K_i^\top" if given.divisor == 1 else rf"\frac{{Q_i K_i^\top}}{{{by}}}"
    scores += " + M" if given.causal else ""
    if not given.divisor:
        rules += f" In each head, the keys have $d_k = {heads[0].d_k}$ entries."
    if given.X:
        row = " $x$ is the row of $X$ for “%s”." if given.position else ""
        rules += (
            f" Head $i$ makes $Q_i = {'x' if given.position else 'X'} W_Q$, $K_i = X W_K$ and "
            f"$V_i = X W_V$ with its own matrices.{row}"
        )
    rules += head.MASK_RULE if given.causal else ""
    asker = f", for the token “{given.query_labels[0]}” only" if given.position else ""
    blocks: list[Block] = [
        say(
            f"Work out {count} heads of {'causal ' if given.causal else ''}attention%s%s, and join "
            "them. Vectors are rows, one for each token in order.",
            sentence,
            asker,
        )
    ]
    for number, each in enumerate(heads, 1):
        symbols = {name: f"{name}_{number}" for name in "QKV"}
        symbols |= {f"W{name.lower()}": f"W_{name}^{{({number})}}" for name in "QKV"}
        blocks.append(side_by_side(each.matrices, **symbols))
    if shared := present(given, "X", "Wo"):
        blocks.insert(1 if given.X else len(blocks), side_by_side(shared))
    return [
        *blocks,
        Formula(rf"O_i = \mathrm{{softmax}}\left({scores}\right) V_i, \quad {formula}"),
        say(f"Softmax runs along each row. {rules}", given.query_labels[0]),
    ]


def work(given: Givens, ask: Ask) -> None:
    printed_outputs = enumerate(given.head_outputs or (), 1)
    outputs = [symbol(f"O_{i}", rows, given.query_labels, ()) for i, rows in printed_outputs]
    outputs += [_attend(given, ask, i, each) for i, each in enumerate(given.heads or (), 1)]

    hint = "Nothing is added up. In each row, copy the entries of $O_1$, then of $O_2$, and so on."
    slack: float = 2 if given.heads else 1  # Given outputs were never rounded.
    role: head.Role = "working" if given.Wo else "final"
    C = ask(
        Step(
            "concat",
            "The concatenation",
            weight=0.5,
            slack=slack,
            role=role,
            hints=[hint],
            symbol="C",
        ),
        concatenate(outputs),
        lambda: _wrong_joins([each.value for each in outputs]),
    )
    if given.Wo:
        Wo = symbol("W_O", given.Wo)
        hint = "$W_O$ mixes what the heads found. Entry $j$ is the row of $C$ times its column $j$."
        slack = 3 if given.heads else head.product_slack(ask, concatenate(outputs), Wo)
        is_square = len(given.Wo) == len(given.Wo[0])
        ask(
            Step(
                "output",
                "The output",
                weight=1.5,
                slack=slack,
                role="final",
                hints=[hint],
                symbol="Z",
            ),
            C @ Wo,
            {OMITS_PROJECTION: C, TRANSPOSES_PROJECTION: C.value @ Wo.value.T} if is_square else {},
        )


def _attend(given: Givens, ask: Ask, number: int, own: Head) -> Expression:
    ask = ask.section(str(number), f"Head {number}.", share=0.5, main=MAIN)
    heads, whole, d_k = given.heads or (), given.is_whole, own.d_k
    if given.X:
        X = symbol("X", given.X, given.key_labels, ())
        x = symbol("x" if given.position else "X", _asking(given), given.query_labels, ())
        Q = head.ask_projection(ask, "Q", x, own.Wq, whole)
        K = head.ask_projection(ask, "K", X, own.Wk, whole)
        V = head.ask_projection(ask, "V", X, own.Wv, whole)
    else:
        Q = symbol(f"Q_{number}", own.Q, given.query_labels, ())
        K = symbol(f"K_{number}", own.K, given.key_labels, ())
        V = symbol(f"V_{number}", own.V)
    mask = head.later_keys(len(Q), len(K), (given.position or 1) - 1) if given.causal else None
    scores = head.ask_scores(ask, Q, K, whole, mask)
    if given.divisor != 1:
        d_model = len(given.X[0]) if given.X else len(heads) * d_k
        rival = MODEL_WIDTH_OR_DK if d_model == d_k**2 else MODEL_WIDTH
        scores = head.ask_scaled(ask, scores, d_k, mask, {rival: d_model}, given.divisor)

    def one_softmax() -> head.Wrong:
        others = (_scaled(given, each) for at, each in enumerate(heads, 1) if at != number)
        masks = None if mask is None else np.tile(mask, len(heads))
        return {ONE_SOFTMAX: softmax(np.hstack([scores.value, *others]), masks).value[:, : len(K)]}

    weights = head.ask_weights(ask, scores, d_k if given.divisor == 1 else None, mask, one_softmax)
    called, slack = ("head", "The output", "O"), 2 if whole else 3
    return head.ask_output(
        ask, weights, V, slack, lambda: head.mixing(weights, V, K), called, "working"
    )


def _asking(given: Givens) -> Any:
    """The rows of X that have a query."""
    return np.array(given.X)[[given.position - 1] if given.position else slice(None)]


def _scaled(given: Givens, other: Head) -> Any:
    Q, K = (
        (_asking(given) @ other.Wq, np.array(given.X) @ np.array(other.Wk))
        if given.X
        else (other.Q, other.K)
    )
    return Q @ np.array(K).T / (given.divisor or other.d_k**0.5)


def _wrong_joins(outputs: list[Any]) -> head.Wrong:
    # A sum of heads fills only the first boxes, or is written once for each head.
    summed = np.tile(sum(outputs), len(outputs))
    return {
        SUMS_HEADS: summed,
        AVERAGES_HEADS: summed / len(outputs),
        WRONG_ORDER: np.hstack(outputs[::-1]),
        INTERLEAVES: np.dstack(outputs).reshape(summed.shape),
    }


SIZES = {"easy": draws.Sizes(2, 3, 2), "medium": draws.Sizes(2, 3, 3), "hard": draws.Sizes(3, 4, 2)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Rules | None:
    if options.task == "sizes":
        return sizes.draw(random, difficulty, options)
    size, numbers = SIZES[difficulty], np.random.default_rng(random.getrandbits(64))
    # With a mask, the query is the last of these tokens, and a masked one is added after it.
    asking = size.tokens - 1 if options.causal else random.randrange(size.tokens)
    if options.projections:
        fields = draws.draw_projected_heads(numbers, size, asking)
    else:
        fields = draws.draw_heads(numbers, size)
    if fields and options.causal:
        fields = draws.with_later_token(numbers, fields)
    if fields is None:
        return None
    return Givens.drawn(
        options,
        **fields,
        Wo=draws.draw_output_projection(numbers, size) if options.output_projection else None,
        tokens=draw_sentence(random, size.tokens + options.causal).words,
        causal=options.causal or None,
        position=asking + 1,
    )


KIND: Kind[Rules, Options] = Kind(
    name="multi-head",
    title="Multi-head attention",
    summary="Each head, the concatenation and the output projection; or sizes and parameter counts",
    options=Options,
    draw=draw,
    tasks=[Task(Givens, statement, work, telltale="output"), sizes.TASK],
    keywords=("attention heads", "concatenation", "output projection", "parameter count"),
    variations=(
        Variation("with a causal mask", causal=True),
        Variation("counting parameters", task="sizes"),
        Variation("counting parameters and biases", task="sizes", biases=True),
    ),
)
