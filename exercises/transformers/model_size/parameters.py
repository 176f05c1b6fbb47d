"""The parameters of a whole decoder-only transformer."""

from random import Random
from typing import Literal

from exercises.authoring import Ask, Block, Difficulty, Lines, Mistake, Task, say
from exercises.engine.maths import Expression, symbol
from exercises.transformers.model_size.architecture import (
    ONE_BLOCK,
    Count,
    Headed,
    count_step,
    drawn_sizes,
    sizes_table,
    symbols,
)
from exercises.transformers.model_size.options import Layout, Options

TIMES_HEADS = Mistake(
    "times-heads",
    "You multiplied by the number of heads. The heads share the width, so the matrices already "
    "hold them all.",
    main=True,
    title="Multiplies by the heads",
)
NO_OUTPUT = Mistake("no-output-matrix", "You left out attention's output matrix.")
FULL_KEYS = Mistake(
    "ignores-groups", "You gave each query head its own keys and values. There are fewer of those."
)
NO_BIASES = Mistake(
    "no-biases", "You left out the biases: one for each output of a matrix.", main=True
)
ONE_MATRIX = Mistake(
    "one-matrix",
    "You counted one feed-forward matrix. Count each that is listed.",
    main=True,
    title="Counts one matrix",
)
ONE_NORM = Mistake("one-norm", "You counted one norm. A block has two.", title="Counts one norm")
TIED_TWICE = Mistake(
    "tied-twice",
    "You counted the embeddings twice. A tied output layer adds nothing.",
    main=True,
    title="Counts tied embeddings twice",
)
NO_OUTPUT_LAYER = Mistake(
    "no-output-layer", "You left out the output layer, which has a matrix of its own.", main=True
)
NO_FINAL_NORM = Mistake("no-final-norm", "You left out the norm that follows the last block.")

BIASES = {
    "all": "Every matrix in a block has a bias.",
    "none": "There are no biases on any matrix.",
    "not-qkv": "The query, key and value matrices have no bias; a block's other matrices do.",
}
# How many vectors a norm has, and what they are.
NORMS = {"layer": (2, "a gain and a bias"), "rms": (1, "a gain alone"), "none": (0, "nothing")}


class Givens(Headed, Layout):
    task: Literal["parameters"] = "parameters"
    d_ff: Count
    vocabulary: Count
    positions: Count | None = None


def statement(given: Givens) -> list[Block]:
    keys = "$g$ key and $g$ value heads" if given.kv_heads else "as many key and value heads"
    positions = "each have a learned embedding" if given.positions else "add no parameters"
    output = "is tied to the token embeddings" if given.tied else "has a matrix of its own"
    rules = [
        f"Each token has an embedding of size $d$. Positions {positions}.",
        f"Attention has $h$ query heads and {keys}, each of size $d / h$, and an output matrix.",
        given.matrices_rule,
        BIASES[given.biases],
        f"Each block has two norms, and one follows the last. Each learns {NORMS[given.norm][1]}.",
        f"The output layer {output}, and has no bias.",
        *[given.unit_rule] * given.memory,
    ]
    return [
        say("Count the parameters of this decoder-only transformer."),
        sizes_table(given),
        Lines([say(rule) for rule in rules]),
    ]


EMBEDDINGS = count_step("embeddings", "The token embeddings", "E", "Each token has a vector.")
POSITIONS = count_step("positions", "The position embeddings", "E_P", "Each position has a vector.")
ATTENTION = count_step(
    "attention",
    "One block's attention, $A$.",
    "A",
    "There are four matrices: for the queries, keys, values and output.",
)
FEED_FORWARD = count_step(
    "feed_forward",
    "One block's feed-forward layer, $F$.",
    "F",
    "A matrix has rows times columns, and its bias has one number for each output.",
)
BLOCK = count_step(
    "block", "One whole block, $K$.", "K", "Add attention, feed-forward and the norms."
)
TOTAL = count_step(
    "total", "The whole model, $N$.", "N", "Add what lies outside the blocks.", role="final"
)


def _ask_attention(given: Givens, ask: Ask) -> Expression:
    d, h = symbols(given, "d", "heads")

    def with_biases(weights: Expression, all_biases: Expression) -> Expression:
        return {"all": weights + all_biases, "not-qkv": weights + d, "none": weights}[given.biases]

    weights, wrong = 4 * d**2, {}
    whole = with_biases(weights, 4 * d)
    if given.kv_heads:
        width = symbols(given, "kv_heads")[0] * (d // h)
        wrong[FULL_KEYS], weights = whole, 2 * d**2 + 2 * d * width
        whole = with_biases(weights, 2 * d + 2 * width)
    if given.biases != "none":
        wrong[NO_BIASES] = weights
    wrong |= {TIMES_HEADS: whole * h, NO_OUTPUT: whole - with_biases(d**2, d)}
    return ask(ATTENTION, whole, wrong)


def _ask_feed_forward(given: Givens, ask: Ask) -> Expression:
    d, f = symbols(given, "d", "d_ff")
    weights = given.matrices * d * f
    if given.biases == "none":
        return ask(FEED_FORWARD, weights, {ONE_MATRIX: d * f})
    biases = (2 * f if given.gated else f) + d
    return ask(FEED_FORWARD, weights + biases, {ONE_MATRIX: d * f + f, NO_BIASES: weights})


def work(given: Givens, ask: Ask) -> None:
    d, layers, vocabulary = symbols(given, "d", "layers", "vocabulary")
    outside = embeddings = ask(EMBEDDINGS, vocabulary * d)
    if given.positions:
        outside += ask(POSITIONS, symbols(given, "positions")[0] * d)
    if not given.tied:
        outside += embeddings
    sublayers = _ask_attention(given, ask) + _ask_feed_forward(given, ask)
    if vectors := NORMS[given.norm][0]:
        norm = vectors * d
        block = ask(BLOCK, sublayers + 2 * norm, {ONE_NORM: sublayers + norm})
        wrong = {NO_FINAL_NORM: outside + layers * block}
        outside += norm
    else:
        block, wrong = ask(BLOCK, sublayers), {}
    whole = outside + layers * block
    wrong |= (
        {TIED_TWICE: whole + embeddings} if given.tied else {NO_OUTPUT_LAYER: whole - embeddings}
    )
    total = ask(TOTAL, whole, wrong | {ONE_BLOCK: outside + block})
    if given.memory:
        prompt, hint = f"Its size in {given.unit}", "Find the bytes first."
        step = count_step("memory", prompt, "M", hint, role="final", figures=3)
        ask(step, *given.in_units(total * symbol("", given.bytes_per_value)))


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    sizes = drawn_sizes(random, difficulty, options.attention or "multi-head")
    lengths = [128, 256, 512] if difficulty == "easy" else [500, 1000, 2000, 4000]
    positions = random.choice([n for n in lengths if n not in sizes.values()])
    return Givens.drawn(
        options, **sizes, positions=positions if options.learned_positions else None
    )


TASK = Task(Givens, statement, work, draw)
