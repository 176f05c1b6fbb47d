"""Arc-standard parsing: derive the transitions for a tree, or run given transitions."""

from functools import cache, lru_cache
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Ask, Block, Conventions, Difficulty, Kind, Lines, Variation, say
from exercises.parsing import transition_tasks as tasks
from exercises.parsing.arc_standard.beliefs import WRONG_ARC_RULES, StandardDerivations
from exercises.parsing.standard_systems import TopAndFrontOracle, TopTwoOracle
from exercises.parsing.supply import Need, pick_sentence

System = Literal["top-two", "top-and-front"]

ORACLES = {"top-two": TopTwoOracle, "top-and-front": TopAndFrontOracle}
NOTATION = {
    "top-two": "Arcs join the top of the stack, $s_1$, and the word under it, $s_2$.",
    "top-and-front": "Arcs join the top of the stack, $s$, and the front of the buffer, $b$.",
}
ARC_MOVES = {
    "top-two": (
        r"LA (left-arc): add $s_1 \to s_2$ and remove $s_2$, which must be a word.",
        r"RA (right-arc): add $s_2 \to s_1$ and remove $s_1$.",
    ),
    "top-and-front": (
        r"LA (left-arc): add $b \to s$ and pop $s$, which must be a word.",
        r"RA (right-arc): add $s \to b$, remove $b$, and move $s$ back to the front of the buffer.",
    ),
}


class Rules(Conventions):
    system: System = Field(
        "top-two",
        description="Whether an arc joins the top two words of the stack, or the top of the stack "
        "and the front of the buffer",
    )


class Options(tasks.TaskOptions, Rules):
    pass


class Givens(tasks.TaskGivens, Rules):
    wrong_arc_rules = WRONG_ARC_RULES

    def machine(self, heads: tuple[int, ...]) -> StandardDerivations:
        return StandardDerivations(ORACLES[self.system](heads, self.root_on_stack), self.names)

    @model_validator(mode="after")
    def _ends_with_one_word(self) -> Self:
        if (
            self.heads
            and not self.root_on_stack
            and (self.heads.count(0) > 1 or not any(self.heads))
        ):
            raise ValueError("with no ROOT on the stack, the tree needs one root word and an arc.")
        return self


def statement(given: Givens) -> list[Block]:
    stack = "as [ROOT]" if given.root_on_stack else "empty"
    start = f"The stack starts {stack}, and the buffer holds the whole sentence."
    moves = ["SH (shift): move the front of the buffer on to the stack.", *ARC_MOVES[given.system]]
    rules: list[Block] = [say(f"{start} {NOTATION[given.system]}"), Lines(list(map(say, moves)))]
    last_shift = "; a last SH does no harm" * (given.system == "top-and-front")
    end = f"Stop when every arc is built{last_shift}."
    return tasks.task_statement(given, "arc-standard", rules, end)


def work(given: Givens, ask: Ask) -> None:
    arcs = " ".join(ARC_MOVES[given.system])
    hints = {
        "transitions": (
            "An arc takes its dependent away for good, so a word must collect all of its own "
            "dependents before it gets its head.",
            f"{NOTATION[given.system]} Use LA or RA if the tree has that arc and its dependent "
            "lacks none of its own. Otherwise use SH.",
        ),
        "stack": ("Make the moves one at a time, and write down the stack after each.", arcs),
        "buffer": ("Keep track of the buffer too. Each SH takes one word from its front.", arcs),
        "arcs": (f"Only LA and RA build arcs. {NOTATION[given.system]}", arcs),
    }
    tasks.work_task(given, ask, hints)


WORDS = {"easy": 6, "medium": 7, "hard": 9}
# By the number of words. With other counts, neighbours' stacks and arcs too often look alike.
MOVES_TO_RUN = {6: 7, 7: 9, 9: 11}


def _question(words: tuple[str, ...], heads: tuple[int, ...], options: Options) -> Givens:
    if options.task == "derive":
        return Givens.drawn(options, words=words, heads=heads)
    key = ORACLES[options.system](heads, options.root_on_stack).derivation()
    return Givens.drawn(options, words=words, transitions=key[: MOVES_TO_RUN[len(words)]])


def _must_wait(heads: tuple[int, ...]) -> bool:
    """Whether some right dependent, which may be ROOT's, has a right dependent of its own."""
    rightward = {word: head for word, head in enumerate(heads, 1) if head < word}
    return any(head in rightward for head in rightward.values())


@cache
def _need(difficulty: Difficulty, system: System, root_on_stack: bool, task: str) -> Need:
    length = WORDS[difficulty]
    options = Options(system=system, root_on_stack=root_on_stack, task=task)

    @lru_cache(maxsize=4096)
    def objection(heads: tuple[int, ...]) -> str:
        if not _must_wait(heads):
            return "with no word that must wait for its dependent"
        shown = _question(("word",) * length, heads, options).shows_mistakes()
        return "" if shown else "hiding a common mistake"

    return Need(length, projective=True, objection=objection, enough=200)


def need(difficulty: Difficulty, options: Options) -> Need:
    return _need(difficulty, options.system, options.root_on_stack, options.task)


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    sentence = pick_sentence(random, options, need(difficulty, options))
    return _question(sentence.words, sentence.heads, options) if sentence else None


KIND = Kind(
    name="arc-standard",
    title="Arc-standard parsing",
    summary="Derive the transitions for a tree, or run given transitions",
    keywords=("transition-based dependency parsing", "shift-reduce", "left-arc", "oracle"),
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=(
        Variation("running given moves", task="run"),
        Variation("arcs between the stack and the buffer", system="top-and-front"),
        Variation("starting with an empty stack", root_on_stack=False),
    ),
    notes=lambda difficulty, options: tasks.task_notes(options, need(difficulty, options)),
)
