"""The forward and Viterbi algorithms, one word's column at a time."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from exercises.authoring import Ask, Block, Frame, Labels, Mistake, Step, Table, printed, say
from exercises.engine.maths import Expression, largest, symbol, total
from exercises.tagging.hmm.model import (
    NO_START,
    NO_STOP,
    TRANSPOSES,
    Model,
    model_blocks,
    word_labels,
)

NO_FIRST_EMISSION = Mistake(
    "omits-first-emission",
    "You copied the start row. The first word's emission counts too.",
    main=True,
)
NO_EMISSION = Mistake("omits-emission", "You left out this word's emission.", main=True)
SUMS = Mistake(
    "sums-for-max", "You added over the earlier tags. Viterbi keeps only the best.", main=True
)
MAXIMISES = Mistake(
    "max-for-sum", "You kept only the best earlier tag. The forward algorithm adds all.", main=True
)
GREEDY = Mistake(
    "extends-best-cell",
    "You went on from the best cell of the column before. Try every cell with its transition.",
)
COLUMN_MAXIMA = Mistake(
    "column-maxima",
    "You took the best cell of each column. Follow the back-pointers from the end.",
    main=True,
    title="Takes the best cell of each column",
)

FIRST_HINTS = (
    "A path begins with a transition from start, and then its tag emits the first word.",
    "For each tag, combine its number in the start row with its emission of the word.",
)
POINTER_HINTS = (
    "A back-pointer records which earlier tag gave a cell its value.",
    "Compare each earlier cell combined with its transition to this tag. The emission is the same.",
)
PATH_HINTS = (
    "Work backwards, from the tag that gave the best path its score.",
    "Each tag's back-pointer is the tag of the word before it.",
)


class Trellis(Model):
    task: Literal["viterbi", "forward"] = "viterbi"

    @property
    def letter(self) -> str:
        return "v" if self.task == "viterbi" else r"\alpha"

    @property
    def reachable(self) -> list[Any]:
        """For each word, whether any path reaches each tag."""
        if not self.multiplies:
            return [np.full(len(self.tags), True)] * len(self.sentence)
        columns: list[Any] = []
        for word in self.sentence:
            arrives = columns[-1] @ self.from_to if columns else np.array(self.start)
            columns.append(arrives * self.emissions[word] > 0)
        return columns

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        if self.task == "forward" and not self.multiplies:
            raise ValueError(
                'the task "forward" adds probabilities, so it takes no other `scores`.'
            )
        ending = self.stop if self.stop and self.multiplies else 1
        if not (self.reachable[-1] * ending).any():
            raise ValueError("every path has probability 0, so the model cannot tag the sentence.")
        return self


def statement(given: Trellis) -> list[Block]:
    aim, cell = {
        "viterbi": ("Tag “%s” by the Viterbi algorithm", "the score of the best path"),
        "forward": (
            "Find the probability of “%s” by the forward algorithm",
            "the total over every path",
        ),
    }[given.task]
    blocks = [
        say(f"{aim}, with this hidden Markov model.", " ".join(given.sentence)),
        *model_blocks(given),
        say(f"${given.letter}_t(j)$ is {cell} that emits words 1 to $t$ and ends in the tag $j$."),
    ]
    if given.scores == "weights":  # Weights could be taken for costs, of which the least is best.
        blocks.append(say("The best path is the one with the highest total weight."))
    return blocks


def work(given: Trellis, ask: Ask) -> None:
    fold = largest if given.task == "viterbi" else total
    start = given.as_score(symbol(r"\pi", given.start, given.tags))
    transitions = given.as_score(symbol("a", given.from_to, given.tags, given.tags))
    columns: list[Expression] = []
    for at, word in enumerate(given.sentence, 1):
        emitted = given.as_score(symbol("b", given.emissions[word], given.tags))
        if columns:
            column = given.along(fold(given.along(columns[-1][:, None], transitions), 0), emitted)
            wrong = _wrong_columns(given, columns[-1].value, transitions.value, emitted.value)
        else:
            column = given.along(start, emitted)
            wrong = {NO_FIRST_EMISSION: start, NO_START: emitted}
        pictures = partial(_column_frames, given, [*columns, column], transitions.value)
        columns.append(ask(_column_step(given, at), column, wrong, pictures=pictures))

    endings = last = columns[-1]
    if given.stop:
        endings = given.along(last, given.as_score(symbol("s", given.stop, given.tags)))
    wrong = {NO_STOP: fold(last)} if given.stop else {}
    if given.task == "forward":
        ask(_total_step(given), total(endings), wrong | {MAXIMISES: largest(endings)})
        return
    values = np.array([column.value for column in columns])
    winners = _best(given.along(values[:-1, None, :], transitions.value.T))
    pointers = _ask_for_pointers(given, values, winners, ask)
    wrong |= {SUMS: total(endings)} if given.multiplies else {}
    ask(_total_step(given), largest(endings), wrong)
    _ask_for_path(given, values, winners, pointers, _best(endings.value), ask)


def _column_step(given: Trellis, at: int) -> Step:
    letter, fold = given.letter, r"\max_i" if given.task == "viterbi" else r"\sum_i"
    join = r" \times " if given.multiplies else " + "
    arriving = f"{letter}_{{t-1}}(i){join}{given.log_sign} a_{{ij}}"
    hints = (
        "Reach each tag from every tag of the word before, and then emit this word.",
        f"${letter}_t(j) = {fold} ({arriving}){join}{given.log_sign} b_j$, "
        "where $a$ is a transition and $b$ an emission.",
    )
    return Step(
        f"word{at}",
        say(f"${letter}_{at}$, for “%s”.", given.sentence[at - 1]),
        weight=1 if at == 1 else 2,
        hints=FIRST_HINTS if at == 1 else hints,
        figures=given.figures,
    )


def _total_step(given: Trellis) -> Step:
    name, prompt, rule = {
        "viterbi": ("score", "The score of the best path", "Take the best"),
        "forward": ("probability", "The probability of the sentence", "Add up all"),
    }[given.task]
    with_stop = ", each with its transition to stop" * bool(given.stop)
    hints = ("A path may end in any tag.", f"{rule} of the last column's cells{with_stop}.")
    ending = ", including the stop." if given.stop else "."
    return Step(name, prompt + ending, role="final", hints=hints, figures=given.figures)


def _wrong_columns(
    given: Trellis, before: Any, transitions: Any, emitted: Any
) -> dict[Mistake, Any]:
    fold = np.max if given.task == "viterbi" else np.sum
    arriving = given.along(before[:, None], transitions)
    wrong = {
        TRANSPOSES: given.along(fold(given.along(before[:, None], transitions.T), 0), emitted),
        NO_EMISSION: fold(arriving, 0),
    }
    if given.task == "forward":
        return wrong | {MAXIMISES: arriving.max(0) * emitted}
    wrong[GREEDY] = given.along(arriving[before.argmax()], emitted)
    return wrong | ({SUMS: arriving.sum(0) * emitted} if given.multiplies else {})


def _best(scores: Any) -> Any:
    """True, along the last axis, for the highest score and any that tie with it."""
    return np.isclose(scores, scores.max(axis=-1, keepdims=True), rtol=1e-9, atol=0)


def _ask_for_pointers(given: Trellis, values: Any, winners: Any, ask: Ask) -> list[list[str]]:
    """`winners[t, j, i]` says whether tag i of word t is a best way to tag j of the next word."""
    tags, gaps = given.tags, range(len(winners))

    def nearest(written: Mapping[tuple[int, int], str]) -> list[list[str]]:
        return [
            [_preferring(written.get((j, t)), tags, winners[t, j]) for t in gaps]
            for j in range(len(tags))
        ]

    unreached = frozenset((j, t) for t, j in np.argwhere(~np.array(given.reachable[1:])).tolist())
    shape = Labels(tags, word_labels(given.sentence)[1:], tags, unreached)
    prompt = "The back-pointers: for each cell, the best tag of the word before."
    prompt += " A cell that is 0 needs none." * bool(unreached)
    return ask(
        Step("pointers", prompt, shape, weight=1.5, hints=POINTER_HINTS),
        nearest({}),
        {GREEDY: [[tags[values[t].argmax()] for t in gaps]] * len(tags)},
        nearest=nearest,
        working=lambda: [say("Each names the term that won the maximum in its cell's line above.")],
    )


def _preferring(written: str | None, tags: Sequence[str], is_best: Any) -> str:
    """The tag that was written if it is among the best, or else the first of the best."""
    if written and written in tags and is_best[tags.index(written)]:
        return written
    return tags[int(is_best.argmax())]


def _ask_for_path(
    given: Trellis, values: Any, winners: Any, pointers: list[list[str]], ends: Any, ask: Ask
) -> None:
    tags, length = given.tags, len(given.sentence)

    def nearest(written: Mapping[tuple[int, int], str]) -> list[str]:
        """The path back along the pointers. Where tags tie, it takes the one that was written."""
        path = [_preferring(written.get((0, length - 1)), tags, ends)]
        for t in reversed(range(length - 1)):
            j, wanted = tags.index(path[0]), written.get((0, t))
            ties = winners[t, j] & winners[t, j, tags.index(pointers[j][t])]
            path.insert(
                0, wanted if wanted in tags and ties[tags.index(wanted)] else pointers[j][t]
            )
        return path

    path = nearest({})
    shape = Labels(tags, word_labels(given.sentence))
    cells = [(tags.index(tag), t + 1) for t, tag in enumerate(path)]
    ask(
        Step("path", "The best tagging.", shape, weight=1.5, role="final", hints=PATH_HINTS),
        path,
        {COLUMN_MAXIMA: [tags[at] for at in values.argmax(axis=1)]},
        nearest=nearest,
        working=lambda: [_trellis(given, values, cells, pointers)],
        pictures=lambda: [
            Frame(
                say("“%s” is %s.", given.sentence[t], path[t]),
                [_trellis(given, values, cells[t:], pointers)],
            )
            for t in reversed(range(length))
        ],
    )


def _short(given: Trellis, number: float) -> str:
    if given.multiplies:
        return f"{number:.3g}"
    return printed(number, given.decimals if given.log_sign else None)


def _trellis(
    given: Trellis,
    columns: Sequence[Sequence[float]],
    lit: Sequence[tuple[int, int]],
    pointers: Sequence[Sequence[str]] = (),
) -> Table:
    """The last of `columns` may be unfinished."""

    def cell(j: int, t: int) -> str:
        if t >= len(columns) or j >= len(columns[t]):
            return ""
        has_pointer = pointers and t and given.reachable[t][j]
        return _short(given, columns[t][j]) + (f" from {pointers[j][t - 1]}" if has_pointer else "")

    words = range(len(given.sentence))
    rows = [[tag, *(cell(j, t) for t in words)] for j, tag in enumerate(given.tags)]
    return Table(["", *given.sentence], rows, lit)


def _column_frames(given: Trellis, columns: Sequence[Expression], transitions: Any) -> list[Frame]:
    """A frame for each cell of the last column, which lights the cells that it comes from."""
    *before, last = (column.value for column in columns)
    t, frames = len(before), []
    for j, tag in enumerate(given.tags):
        sources: list[int] = []
        if before:
            is_best = _best(given.along(before[-1], transitions[:, j]))
            sources = [i for i, wins in enumerate(is_best) if wins or given.task == "forward"]
        origin = " and ".join(given.tags[i] for i in sources) or "start"
        value = _short(given, last[j])
        caption = say(
            "%s is reached from %s, and emits “%s”: %s.", tag, origin, given.sentence[t], value
        )
        lit = [(j, t + 1), *((i, t) for i in sources)]
        frames.append(Frame(caption, [_trellis(given, [*before, last[: j + 1]], lit)]))
    return frames
