"""The keys and values that a decoder keeps while it generates."""

from random import Random
from typing import Literal

from exercises.authoring import Ask, Block, Difficulty, Mistake, Task, say
from exercises.engine.maths import symbol
from exercises.transformers.model_size.architecture import (
    ONE_BLOCK,
    Count,
    Headed,
    Storage,
    count_step,
    drawn_sizes,
    sizes_for,
    sizes_table,
    symbols,
)
from exercises.transformers.model_size.options import Options

KEYS_ONLY = Mistake(
    "keys-only",
    "You counted one vector for each head. It keeps a key and a value.",
    main=True,
    title="Counts keys but not values",
)
QUERY_HEADS = Mistake(
    "query-heads",
    "You counted the query heads. Only the key-value heads have anything to keep.",
    main=True,
    title="Counts query heads",
)
KEEPS_QUERIES = Mistake("keeps-queries", "You counted queries too. They are never used again.")
NO_BYTES = Mistake(
    "numbers-for-bytes",
    "You counted the stored numbers, not their bytes. Multiply by the bytes that each takes.",
    main=True,
)
ONE_SEQUENCE = Mistake(
    "one-sequence",
    "You counted one sequence. Each has a cache of its own.",
    main=True,
    title="Counts one sequence",
)


class Givens(Headed, Storage):
    task: Literal["cache"] = "cache"
    tokens: Count
    batch: Count = 1


def statement(given: Givens) -> list[Block]:
    heads = "The query heads share $g$ key-value heads. " if given.kv_heads else ""
    return [
        say("A decoder keeps a key-value (KV) cache for $B$ sequences of $n$ tokens each."),
        sizes_table(given),
        say(
            f"{heads}All heads have one size, and $h$ of them fill the width. {given.unit_rule} "
            "Give counts exactly."
        ),
    ]


HEAD_SIZE = count_step(
    "head_size", "The size of one head, $d_h$.", "d_h", "Divide the width equally."
)
PER_BLOCK = count_step(
    "per_block",
    "The numbers that one block keeps for one token, $c$.",
    "c",
    "Which vectors will later tokens need, and how many heads make them?",
)
PER_TOKEN = count_step(
    "per_token",
    "The bytes that the whole model keeps for one token, $t$.",
    "t",
    "Every block has a cache of its own.",
)


def work(given: Givens, ask: Ask) -> None:
    d, layers, h, n, batch = symbols(given, "d", "layers", "heads", "tokens", "batch")
    g = symbols(given, "kv_heads")[0] if given.kv_heads else h
    size = ask(HEAD_SIZE, d // h)
    wrong = {KEYS_ONLY: g * size, KEEPS_QUERIES: (2 * g + h) * size}
    if given.kv_heads:
        wrong[QUERY_HEADS] = 2 * h * size
    numbers = ask(PER_BLOCK, 2 * g * size, wrong)
    each = symbol("", given.bytes_per_value)
    wrong = {ONE_BLOCK: numbers * each}
    if given.bytes_per_value != 1:
        wrong[NO_BYTES] = numbers * layers
    per_token = ask(PER_TOKEN, numbers * layers * each, wrong)
    prompt, hint = f"The whole cache in {given.unit}, $M$.", "Count every token of every sequence."
    memory, wrong = given.in_units(per_token * n * batch)
    step = count_step("memory", prompt, "M", hint, role="final", figures=3)
    ask(step, memory, wrong | {ONE_SEQUENCE: memory / batch})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    sizes = sizes_for(Givens, drawn_sizes(random, difficulty, options.attention or "grouped"))
    tokens = random.randint(3, 16) * (100 if difficulty == "easy" else 500)
    return Givens.drawn(options, **sizes, tokens=tokens, batch=random.randint(2, 12))


TASK = Task(Givens, statement, work, draw)
