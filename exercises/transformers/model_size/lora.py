"""The parameters that low-rank adaptation trains."""

from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Difficulty, Mistake, Task, say
from exercises.engine.maths import Expression, symbol
from exercises.transformers.model_size.architecture import (
    ONE_BLOCK,
    Count,
    count_step,
    drawn_sizes,
    sizes_for,
    sizes_table,
    symbols,
)
from exercises.transformers.model_size.options import Adapters, Options

ONE_FACTOR = Mistake(
    "one-factor",
    "You counted one of the adapter's two thin matrices. Count both.",
    main=True,
    title="Counts one of the two factors",
)
FULL_MATRIX = Mistake(
    "full-matrix",
    "You counted the frozen matrix. Only its two thin factors train.",
    main=True,
    title="Counts the frozen matrix",
)
ONE_ADAPTER = Mistake(
    "one-adapter",
    "You counted each shape once. Every adapted matrix has its own adapter.",
    main=True,
    title="Counts one adapter",
)
FRACTION = Mistake("fraction-for-percent", "You gave a fraction. Multiply it by 100.")

# How many of attention's matrices are adapted, and which.
ADAPTED = {
    "query-value": (2, "the query and value matrices"),
    "attention": (4, "the query, key, value and output matrices"),
    "all": (4, "the query, key, value and output matrices, and to each feed-forward matrix"),
}


class Givens(Adapters):
    task: Literal["lora"] = "lora"
    d: Count
    layers: Count
    rank: Count
    d_ff: Count | None = None
    classes: Count | None = None
    parameters: Annotated[int, Field(ge=1, le=10**14)] | None = None

    @model_validator(mode="after")
    def _has_its_sizes(self) -> Self:
        if self.adapted == "all" and not self.d_ff:
            raise ValueError('give `d_ff`, or set `adapted` to "attention" or "query-value".')
        return self


def statement(given: Givens) -> list[Block]:
    rules = [
        f"In every block, an adapter is added to {ADAPTED[given.adapted][1]}.",
        r"Each of attention's matrices is $d \times d$.",
        *[given.matrices_rule] * (given.adapted == "all"),
        *[r"The $d \times C$ classifier on top has an adapter too."] * bool(given.classes),
        "Adapters have no biases, and nothing else is trained. Give counts exactly.",
    ]
    if given.parameters:
        rules.append(f"The frozen model has $N$ = {given.parameters:,} parameters.")
    return [
        say("A transformer is fine-tuned by low-rank adaptation (LoRA) at rank $r$."),
        sizes_table(given),
        say(" ".join(rules)),
    ]


BLOCK = count_step("block", "All of one block's adapters, $K$.", "K", "Count the adapted matrices.")
TRAINABLE = count_step(
    "trainable", "All that is trained, $T$.", "T", "Each block has its own adapters.", role="final"
)
SHARE = count_step(
    "share",
    "That as a percentage of the frozen model, $s$.",
    "s",
    "Divide what is trained by what is frozen.",
    role="final",
    figures=3,
)


def work(given: Givens, ask: Ask) -> None:
    d, layers, r = symbols(given, "d", "layers", "rank")

    def ask_adapter(name: str, matrix: str, sign: str, outputs: Expression) -> Expression:
        prompt = f"The parameters of the adapter on {matrix}, ${sign}$."
        step = count_step(
            name, prompt, sign, "One thin matrix goes down to the rank, and one back up."
        )
        return ask(step, r * (d + outputs), {ONE_FACTOR: r * d, FULL_MATRIX: d * outputs})

    once = ask_adapter("attention", "one attention matrix", "A", d)
    adapters = ADAPTED[given.adapted][0] * once
    if given.adapted == "all":
        wide = ask_adapter("feed_forward", "one feed-forward matrix", "F", *symbols(given, "d_ff"))
        adapters, once = adapters + given.matrices * wide, once + wide
    once = ask(BLOCK, adapters, {ONE_ADAPTER: once})
    adapters = layers * once
    if given.classes:
        head = ask_adapter("classifier", "the classifier", "H", *symbols(given, "classes"))
        adapters, once = adapters + head, once + head
    trainable = ask(TRAINABLE, adapters, {ONE_BLOCK: once})
    if given.parameters:
        frozen = symbol("N", given.parameters)
        ask(SHARE, 100 * trainable / frozen, {FRACTION: trainable / frozen})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    sizes = drawn_sizes(random, difficulty)
    d, d_ff = sizes["d"], sizes["d_ff"]
    frozen = sizes["layers"] * d * (4 * d + options.matrices * d_ff) + sizes["vocabulary"] * d
    if options.adapted != "all":
        del sizes["d_ff"]
    return Givens.drawn(
        options,
        **sizes_for(Givens, sizes),
        rank=random.choice([r for r in (4, 6, 8, 12, 16) if r != sizes["layers"]]),
        classes=random.choice([3, 5, 7, 10]) if difficulty == "hard" else None,
        parameters=round(frozen, -5),
    )


TASK = Task(Givens, statement, work, draw)
