"""The training pairs that skip-gram takes from a sentence."""

from collections.abc import Mapping
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Lines,
    Lists,
    Mistake,
    Step,
    Task,
    Words,
    say,
)
from exercises.engine.maths import symbol, total
from exercises.errors import counted
from exercises.vectors.embeddings.options import Options, Window
from exercises.vectors.vocabulary import CAN_BE_WRITTEN

ONE_SIDE = Mistake(
    "one-side",
    "You looked to one side only. The window reaches both ways.",
    main=True,
    title="Looks to one side only",
)
NARROW = Mistake(
    "narrow-window", "Your window is too narrow. Its size counts on each side.", main=True
)
WITH_CENTRE = Mistake(
    "includes-centre", "You included the centre word. A word is not its own context.", main=True
)
IGNORES_EDGES = Mistake(
    "ignores-edges",
    "You gave every word a full window. Words near an end of the sentence have fewer contexts.",
    main=True,
)
UNORDERED = Mistake(
    "unordered-pairs",
    "You counted (a, b) and (b, a) as one pair. They are two, since each word is the centre in "
    "turn.",
    main=True,
)
ONLY_NEGATIVES = Mistake(
    "only-negatives",
    "You counted the negatives. Add the true pairs.",
    title="Counts only the negatives",
)

# A sentence takes one phrase from each line, and no word comes twice.
PHRASES = [
    line.split(", ")
    for line in (
        "the baker, my tired neighbour, our teacher, a very young pilot, her old uncle",
        "carried, quietly sold, painted, never found, has just bought",
        "two boxes, some heavy wooden chairs, three small boats, those baskets",
        "last week, before lunch, on Monday morning, in early spring",
        "without help, for his sister, near that busy station",
    )
]
# The phrases, and the words whose contexts are listed.
SIZES = {"easy": (3, 2), "medium": (4, 3), "hard": (5, 4)}


class Givens(Window):
    """`centres` are places in the sentence, counted from 1. With none, every word is one."""

    task: Literal["pairs"] = "pairs"
    sentence: Annotated[Words, CAN_BE_WRITTEN]
    centres: Annotated[tuple[int, ...], Field(min_length=1, max_length=64)] | None = None
    negatives: Annotated[int, Field(ge=1, le=100)] | None = None

    @property
    def labelled_centres(self) -> dict[str, int]:
        places = sorted(set(self.centres or range(1, len(self.sentence) + 1)))
        are_distinct = len({word.casefold() for word in self.sentence}) == len(self.sentence)
        return {self.sentence[at - 1] + f"-{at}" * (not are_distinct): at - 1 for at in places}

    @model_validator(mode="after")
    def _has_pairs(self) -> Self:
        if len(self.sentence) < 2:
            raise ValueError("the sentence needs at least two words.")
        if any(not 1 <= at <= len(self.sentence) for at in self.centres or ()):
            raise ValueError(f"each centre must be a place from 1 to {len(self.sentence)}.")
        return self


def statement(given: Givens) -> list[Block]:
    rules = (
        "Each word is the centre in turn, and makes a (centre, context) pair with each word up to "
        f"{counted(given.window, 'place')} away on either side. There is no padding."
    )
    if given.negatives:
        rules += f" Each pair brings $k = {given.negatives}$ negative examples."
    return [say("Skip-gram is trained on the sentence “%s”.", " ".join(given.sentence)), say(rules)]


PAIRS = Step(
    "pairs",
    "The number of pairs, $n$, in the whole sentence.",
    role="final",
    symbol="n",
    hints=("Words near an end have fewer contexts.", "Add up the contexts of every word."),
)
EXAMPLES = Step(
    "examples",
    "The number of training examples, true and negative.",
    weight=0.5,
    role="final",
    hints=("Each true pair is an example too.",),
)


def _around(words: Words, at: int, left: int, right: int) -> list[str]:
    return [*words[max(at - left, 0) : at], *words[at + 1 : at + 1 + right]]


def _ask_contexts(given: Givens, ask: Ask) -> None:
    words, window, centres = given.sentence, given.window, given.labelled_centres

    def contexts(left: int, right: int) -> dict[str, list[str]]:
        return {label: _around(words, at, left, right) for label, at in centres.items()}

    def in_their_order(written: Mapping[str, Any]) -> dict[str, list[str]]:
        return right | {at: row for at, row in written.items() if sorted(row) == sorted(right[at])}

    right = contexts(window, window)
    with_centre = {
        label: list(words[max(at - window, 0) : at + window + 1]) for label, at in centres.items()
    }
    wrong = {ONE_SIDE: contexts(0, window), WITH_CENTRE: with_centre}
    if window > 1:
        wrong[NARROW] = contexts(window // 2, window // 2)
    step = Step(
        "contexts",
        "The context words of each of these centres.",
        Lists(tuple(centres), spellings=tuple(dict.fromkeys(words))),
        weight=3,
        role="final",
        hints=("Look both ways, and stop at an end.", f"Take up to {window} on each side."),
    )

    def working() -> list[Block]:
        pairs = [[f"({words[centres[at]]}, {word})" for word in right[at]] for at in right]
        return [Lines([say("%s", "  ".join(row)) for row in pairs])]

    ask(step, right, wrong, nearest=in_their_order, working=working)


def work(given: Givens, ask: Ask) -> None:
    _ask_contexts(given, ask)
    words, window = given.sentence, given.window
    each = total(symbol("", [len(_around(words, at, window, window)) for at in range(len(words))]))
    n = ask(PAIRS, each, {IGNORES_EDGES: 2.0 * window * len(words), UNORDERED: each / 2})
    if given.negatives:
        k = symbol("k", given.negatives)
        ask(EXAMPLES, n * (1 + k), {ONLY_NEGATIVES: n * k})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    """The first centre's window is cut short by the start of the sentence."""
    phrases, count = SIZES[difficulty]
    words = " ".join(random.choice(line) for line in PHRASES[:phrases]).split()
    centres = [random.randint(1, 2), *random.sample(range(3, len(words)), count - 1)]
    return Givens.drawn(
        options, sentence=words, centres=sorted(centres), negatives=random.randint(2, 15)
    )


TASK = Task(Givens, statement, work, draw)
