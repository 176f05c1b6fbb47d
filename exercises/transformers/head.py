"""The steps of one attention head: projections, scores, scaling, softmax and output."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from exercises.authoring import Ask, Block, Mistake, Step, printed
from exercises.engine.maths import Expression, softmax, sqrt, symbol
from exercises.transformers.matrices import boxes

Wrong = Mapping[Mistake, Any]
NONE: Wrong = {}
Role = Literal["working", "final"]

KEYS_TIMES_QUERIES = Mistake(
    "keys-times-queries",
    "You worked out K Qᵀ, so your scores are transposed. Each row belongs to one query.",
)
NO_SCALING = Mistake("no-scaling", "You did not scale the scores. Divide each of them by √d_k.")
DIVIDES_BY_DK = Mistake(
    "divides-by-dk",
    "You divided by d_k itself. Divide by its square root.",
    title="Divides by d_k, not its root",
)
DIVIDES_BY_D_MODEL = Mistake(
    "divides-by-sqrt-d-model",
    "You divided by the square root of X's width. Use d_k, the number of entries in a key.",
    title="Divides by the root of d_model",
)
COARSE_WEIGHTS = Mistake(
    "rounds-weights",
    "You rounded the weights to one decimal. Keep the decimals that are asked for.",
)
MIXES_KEYS = Mistake(
    "mixes-keys",
    "You took the weighted sum of the keys. The output mixes the values, V.",
    title="Averages keys in place of values",
)
MIXES_INPUTS = Mistake(
    "mixes-inputs",
    "You took the weighted sum of the rows of X. The output mixes the values, V.",
    title="Averages inputs in place of values",
)
MASKS_WITH_ZERO = Mistake(
    "masks-with-zero",
    "You set the masked scores to 0, which still gives them weight. Set them to −∞.",
)
NO_RENORMALISING = Mistake(
    "masks-after-softmax",
    "You zeroed the masked weights after softmax, so your rows do not sum to 1. Mask first.",
)
NO_MASK = Mistake("no-mask", "You left out the mask. A token must not attend to later tokens.")
MASKS_PAST = Mistake(
    "masks-the-past", "You masked the earlier tokens. A causal mask hides the later ones."
)
MASKS_DIAGONAL = Mistake(
    "masks-the-diagonal", "You masked each token from itself. Mask only the later tokens."
)
SCALES_ANYWAY = Mistake(
    "scales-anyway", "You divided the scores by √d_k. This question does not scale them."
)
TOP_VALUE = Mistake(
    "top-value",
    "You took only the token with the most weight. Add up all, each by its weight.",
    title="Takes only the top value",
)
PLAIN_MEAN = Mistake(
    "plain-mean",
    "You averaged the vectors evenly. Multiply each by its weight.",
    title="Averages without the weights",
)
# The main mistakes of a question that is only about attention.
MAIN = ("no-scaling", "divides-by-dk", "skips-exp", "no-softmax", "mixes-keys")
MAIN_WITH_MASK = ("masks-with-zero", "masks-after-softmax")

PROJECTED = {"Q": "queries", "K": "keys", "V": "values"}
MASK_RULE = (
    r" The mask $M$ is $-\infty$ where the key comes after the query, and 0 elsewhere. "
    "Masked cells carry no marks, so you may leave them empty."
)


def softmax_formula(scores: str, scale: bool, causal: bool | None = False) -> str:
    scaled = rf"\frac{{{scores}}}{{\sqrt{{d_k}}}}" if scale else scores
    return rf"\mathrm{{softmax}}\left({scaled}{' + M' if causal else ''}\right)"


def scaling_rule(d_k: int, scale: bool) -> str:
    return f"The keys have $d_k = {d_k}$ entries." if scale else "Do not scale."


def later_keys(queries: int, keys: int, first: int = 0) -> Any:
    """A causal mask: true where the key comes after the query. `first` is the first query's row."""
    return ~np.tri(queries, keys, first, dtype=bool)


def ask_projection(
    ask: Ask, called: str, X: Expression, W: Any, whole: bool, wrong: Wrong = NONE
) -> Expression:
    """`called` is Q, K or V, or q for one query. With `whole` givens, nothing needs rounding."""
    name = called.upper()
    projected = X @ symbol(f"W_{name}", W)
    hints = (
        f"All the {PROJECTED[name]} come from the same matrix.",
        f"Entry $j$ of a token's row is its input times column $j$ of $W_{name}$.",
    )
    prompt = "The query" if called == "q" else f"The {PROJECTED[name]}"
    step = Step(
        name, prompt, boxes(projected), weight=0.5, slack=3, hints=hints, symbol=called, exact=whole
    )
    return ask(step, projected, wrong)


def ask_scores(
    ask: Ask, Q: Expression, K: Expression, whole: bool, mask: Any = None, wrong: Wrong = NONE
) -> Expression:
    scores = Q @ K.T
    hints = (
        "A score is a dot product: it says how well one query matches one key.",
        "For column $j$, multiply the query by key $j$, entry by entry, and add up.",
    )
    shape = boxes(scores, mask)
    return ask(
        Step("scores", "The raw scores", shape, slack=3, hints=hints, symbol="S", exact=whole),
        scores,
        {KEYS_TIMES_QUERIES: scores.value.T, **wrong} if len(Q) == len(K) else wrong,
    )


def ask_scaled(
    ask: Ask,
    scores: Expression,
    d_k: int,
    mask: Any = None,
    wrong_sizes: Wrong = NONE,
    divisor: float | None = None,
) -> Expression:
    """Asks for the scores divided by the root of d_k, or by `divisor` if there is one.

    `wrong_sizes` has the size that each mistake takes for d_k.
    """
    hints = ["Large scores would give one key nearly all the weight, so they are shrunk first."]
    if divisor:
        hints += [f"Divide every score by ${printed(divisor)}$."]
    else:
        hints += [r"Divide every score by $\sqrt{d_k}$. A key has $d_k$ entries."]
    sizes = {NO_SCALING: 1} | ({} if divisor else {DIVIDES_BY_DK: d_k**2, **wrong_sizes})
    return ask(
        Step("scaled", "The scaled scores", boxes(scores, mask), weight=0.5, slack=2, hints=hints),
        scores / (divisor or ask.aside(sqrt(symbol("d_k", d_k)))),
        lambda: {mistake: scores.value / size**0.5 for mistake, size in sizes.items()},
    )


def ask_weights(
    ask: Ask,
    scores: Expression,
    unscaled_d_k: int | None = None,
    mask: Any = None,
    wrong: Callable[[], Wrong] = dict,
    role: Role = "working",
) -> Expression:
    """`unscaled_d_k` is d_k where the question does not scale, but a student might."""
    idea = "Softmax turns each query's scores into positive shares that sum to 1."
    rule = r"For the scores $s$ of one row, weight $j$ is $e^{s_j} / \sum_k e^{s_k}$."
    if mask is not None:
        scores = scores.named(f"{scores.formula} + M")
        idea += " Later tokens get no share."
        rule += " Leave the masked scores out of the sum."
    weights = softmax(scores, mask, ask.aside)

    def mistakes() -> Wrong:
        found = _wrong_masks(scores.value, mask) if mask is not None and mask.any() else {}
        found |= {COARSE_WEIGHTS: weights.value.round(1), **wrong()}
        if unscaled_d_k:
            found[SCALES_ANYWAY] = softmax(scores.value / unscaled_d_k**0.5, mask)
        return found

    prompt, shape, rare = "The attention weights", boxes(scores, mask), ["stops-at-exp"]
    step = Step(
        "weights",
        prompt,
        shape,
        weight=1.5,
        slack=2,
        role=role,
        hints=(idea, rule),
        symbol="A",
        without=rare,
    )
    return ask(step, weights, mistakes)


def _wrong_masks(scores: Any, later: Any) -> dict[Mistake, Any]:
    unmasked, keys = softmax(scores).value, np.arange(scores.shape[1])
    itself = (~later).sum(axis=1, keepdims=True) - 1
    return {
        MASKS_WITH_ZERO: softmax(np.where(later, 0, scores)),
        NO_RENORMALISING: np.where(later, 0, unmasked),
        NO_MASK: unmasked,
        MASKS_PAST: softmax(scores, keys < itself),
        MASKS_DIAGONAL: np.nan_to_num(softmax(scores, keys >= itself).value),
    }


def ask_output(
    ask: Ask,
    weights: Expression,
    V: Expression,
    slack: float,
    wrong: Callable[[], Wrong],
    called: tuple[str, str, str] = ("output", "The output", "O"),
    role: Role = "final",
    remark: Callable[[], Sequence[Block]] | None = None,
) -> Expression:
    """`called` holds the step's name, its prompt and its symbol."""
    name, prompt, letter = called
    hints = (
        "Each query takes a blend of the values, by its own weights.",
        "Multiply value $j$ by weight $j$, and add those rows up.",
    )
    step = Step(name, prompt, slack=slack, role=role, hints=hints, symbol=letter)
    return ask(step, weights @ V, wrong, remark=remark)


def mixing(weights: Expression, V: Expression, K: Expression, X: Any = ()) -> Wrong:
    """Outputs that blend the keys or the inputs, where those have the size of the values."""
    rivals = {MIXES_KEYS: K.value, MIXES_INPUTS: np.asarray(X)}
    return {m: weights.value @ rows for m, rows in rivals.items() if rows.shape == V.value.shape}


def unweighted(weights: Expression, V: Expression) -> Wrong:
    """Outputs that are no weighted sum."""
    mean = np.tile(V.value.mean(axis=0), (len(weights), 1))
    return {TOP_VALUE: V.value[weights.value.argmax(axis=1)], PLAIN_MEAN: mean}


def product_slack(ask: Ask, left: Expression, right: Expression) -> float:
    """The slack for a product of given matrices. It is wider if a student may round the terms."""
    terms = symbol("", left.value[:, :, None] * right.value)
    return 1 if terms.places <= ask.asked_decimals else 3
