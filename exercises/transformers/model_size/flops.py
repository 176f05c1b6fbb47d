"""The operations of one pass through a model, counted matrix by matrix."""

from random import Random
from typing import Literal

from exercises.authoring import Ask, Block, Difficulty, Mistake, Step, Task, say
from exercises.engine.maths import Expression
from exercises.transformers.model_size.architecture import (
    ONE_BLOCK,
    Count,
    FeedForward,
    count_step,
    drawn_sizes,
    sizes_for,
    sizes_table,
    symbols,
)
from exercises.transformers.model_size.options import Operations, Options

OTHER_MULTIPLY_ADD = Mistake(
    "multiply-add",
    "Your count is off by a factor of 2. The question says whether a multiply-add is one operation "
    "or two.",
    main=True,
    title="Miscounts a multiply-add",
)
SCORES_ONLY = Mistake(
    "scores-only",
    "You counted the scores. Mixing the values costs as much again.",
    main=True,
    title="Counts only the scores",
)
BACKWARD_ONLY = Mistake(
    "backward-only", "You counted the backward pass alone. Add the forward pass.", main=True
)


class Givens(FeedForward, Operations):
    task: Literal["flops"] = "flops"
    d: Count
    d_ff: Count
    layers: Count
    vocabulary: Count
    tokens: Count


def statement(given: Givens) -> list[Block]:
    return [
        say("Count the operations that a transformer spends on one sequence of $n$ tokens."),
        sizes_table(given),
        say(
            r"Count only matrix products. Attention has four $d \times d$ matrices, and scores "
            f"every token against every token, masked or not. {given.matrices_rule} "
            f"The output layer scores the whole vocabulary at every token. {given.operations_rule}"
        ),
    ]


def _step(name: str, what: str, sign: str, hint: str, role: str = "working") -> Step:
    return count_step(name, f"The FLOPs of {what}, ${sign}$.", sign, hint, figures=3, role=role)


PER_WEIGHT = "Each weight takes one multiply-add for each token."
PER_PAIR = "Each pair of tokens takes $d$ multiply-adds to score, and $d$ to mix."
PROJECTIONS = _step("projections", "one block's four attention matrices", "P", PER_WEIGHT)
MIXING = _step("mixing", "one block's scores and weighted sums of values", "S", PER_PAIR)
FEED_FORWARD = _step("feed_forward", "one block's feed-forward layer", "F", PER_WEIGHT)
OUTPUT = _step("output", "the output layer", "O", PER_WEIGHT)
FORWARD = _step("forward", "the whole forward pass", "C", "Add the blocks and the output layer.")
TRAINING = _step("training", "a training step", "T", "It goes forward and backward.", "final")


def work(given: Givens, ask: Ask) -> None:
    d, f, layers, vocabulary, n = symbols(given, "d", "d_ff", "layers", "vocabulary", "tokens")

    def ask_flops(step: Step, multiply_adds: Expression) -> Expression:
        one, two = multiply_adds, 2 * multiply_adds
        right, other = (two, one) if given.multiply_add == 2 else (one, two)
        wrong = {SCORES_ONLY: right / 2} if step is MIXING else {}
        return ask(step, right, wrong | {OTHER_MULTIPLY_ADD: other})

    block = (
        ask_flops(PROJECTIONS, 4 * n * d**2)
        + ask_flops(MIXING, 2 * n**2 * d)
        + ask_flops(FEED_FORWARD, given.matrices * n * d * f)
    )
    output = ask_flops(OUTPUT, n * d * vocabulary)
    forward = ask(FORWARD, layers * block + output, {ONE_BLOCK: block + output})
    ask(TRAINING, 3 * forward, {BACKWARD_ONLY: 2 * forward})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    sizes = sizes_for(Givens, drawn_sizes(random, difficulty))
    tokens = random.randint(3, 20) * (50 if difficulty == "easy" else 200)
    return None if tokens in sizes.values() else Givens.drawn(options, **sizes, tokens=tokens)


TASK = Task(Givens, statement, work, draw)
