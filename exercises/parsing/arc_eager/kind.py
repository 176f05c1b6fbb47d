"""Arc-eager parsing: derive the transitions for a tree, or run given transitions."""

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from random import Random

from exercises.authoring import Block, Difficulty, Kind, Variation
from exercises.parsing.arc_eager.beliefs import WRONG_ARC_RULES, EagerDerivations
from exercises.parsing.eager_system import EagerOracle, eager_rules
from exercises.parsing.supply import Need, pick_sentence
from exercises.parsing.transition_tasks import (
    Start,
    TaskGivens,
    TaskOptions,
    task_notes,
    task_statement,
    work_task,
)

HINTS = {
    "transitions": (
        "Look only at the top of the stack and the front of the buffer. A word may leave the "
        "stack only once it has its head and all of its dependents.",
        r"If the tree has $b \to s$, use LA. If it has $s \to b$, use RA. If $b$ has an arc to or "
        "from a word deeper in the stack, use RE. Otherwise use SH.",
    ),
    "stack": (
        "Make the moves one at a time, and write down the stack after each.",
        "SH and RA push $b$. LA and RE pop $s$.",
    ),
    "buffer": (
        "Words leave the buffer from the front, in order, and never return.",
        "Each SH and each RA takes one word from the buffer. LA and RE take none.",
    ),
    "arcs": (
        "Only LA and RA build arcs. Both join the top of the stack and the front of the buffer.",
        r"LA adds $b \to s$, and RA adds $s \to b$.",
    ),
}


class Givens(TaskGivens):
    wrong_arc_rules = WRONG_ARC_RULES

    def machine(self, heads: tuple[int, ...]) -> EagerDerivations:
        return EagerDerivations(EagerOracle(heads, self.root_on_stack), self.names)


def statement(given: Givens) -> list[Block]:
    end = "Stop when the buffer is empty; further legal REs do no harm."
    return task_statement(given, "arc-eager", eager_rules(given.root_on_stack), end)


# Words in the sentence, and the range of the key's length, so that variants take like work.
SIZES = {"easy": (6, range(9, 11)), "medium": (7, range(11, 13)), "hard": (9, range(14, 17))}


def _question(
    words: Sequence[str], heads: tuple[int, ...], moves: range, rules: Start, task: str
) -> Givens:
    if task == "derive":
        return Givens.drawn(rules, words=words, heads=heads)
    key = EagerOracle(heads, rules.root_on_stack).derivation()
    return Givens.drawn(rules, words=words, transitions=key[: moves.start - 2])


@cache
def _need(difficulty: Difficulty, root_on_stack: bool, task: str) -> Need:
    length, moves = SIZES[difficulty]
    rules = Start(root_on_stack=root_on_stack)

    @lru_cache(maxsize=4096)
    def objection(heads: tuple[int, ...]) -> str:
        if len(EagerOracle(heads, root_on_stack).derivation()) not in moves:
            return "taking too few or too many moves"
        shown = _question(["word"] * length, heads, moves, rules, task).shows_mistakes()
        return "" if shown else "hiding a common mistake"

    # Variants differ in nothing but their sentence, so a class needs many.
    return Need(length, projective=True, objection=objection, enough=200)


def draw(random: Random, difficulty: Difficulty, options: TaskOptions) -> Givens | None:
    need = _need(difficulty, options.root_on_stack, options.task)
    if not (sentence := pick_sentence(random, options, need)):
        return None
    return _question(sentence.words, sentence.heads, SIZES[difficulty][1], options, options.task)


KIND = Kind(
    name="arc-eager",
    title="Arc-eager parsing",
    summary="Derive the transitions for a tree, or run given transitions",
    givens=Givens,
    options=TaskOptions,
    draw=draw,
    statement=statement,
    work=partial(work_task, hints=HINTS),
    keywords=("transition-based dependency parsing", "shift-reduce", "Nivre", "oracle"),
    variations=(
        Variation("running given moves", task="run"),
        Variation("starting with an empty stack", root_on_stack=False),
    ),
    notes=lambda difficulty, options: task_notes(
        options, _need(difficulty, options.root_on_stack, options.task)
    ),
)
