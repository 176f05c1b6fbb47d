"""Drawing a network. Few random ones suit, so we work a batch at once and keep the first that does.

In a batch, each array has two more axes at its end: the student who works it, and the network.
Sums of tenths often fall on a threshold, so nothing here uses `@`, whose last bit depends on the
processor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from random import Random
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from exercises.authoring import Ask, Difficulty, Mistake, Step
from exercises.engine.maths import Expression, softmax, symbol
from exercises.neural.rnn.givens import Givens, Options
from exercises.neural.rnn.network import Layer, Network
from exercises.parsing.grammar import draw_sentence

Array = NDArray[np.float64]
Working = Callable[[Network, Ask], Expression]


@dataclass(frozen=True)
class Size:
    words: int
    inputs: int
    units: int
    outputs: int = 3

    @property
    def batch(self) -> int:
        """Networks of one unit are cheap to work and seldom suit, so more of them are tried."""
        return 512 if self.units == 1 else 96


SIZES: dict[str, tuple[Size, Size, Size]] = {
    "states": (Size(2, 2, 2), Size(3, 2, 2), Size(3, 3, 3)),
    "bidirectional": (Size(2, 1, 2), Size(2, 2, 2), Size(3, 2, 2)),
    "lstm": (Size(1, 2, 1), Size(1, 2, 2), Size(1, 2, 3)),
    "gru": (Size(1, 2, 1), Size(1, 2, 2), Size(1, 2, 3)),
    "decoder": (Size(1, 1, 2), Size(1, 2, 2), Size(1, 3, 3, 4)),
}
POOL = 512
OUTPUT_MATRICES = 64
# The key, and one student for each of a task's main mistakes.
STUDENTS = 5
# Their last states must differ by the step's slack plus this many units of the last decimal.
LEAST_GAP = 10


class _Students(Ask):
    """Student 0 works without fault, and each of the others makes one main mistake."""

    def __init__(self) -> None:
        super().__init__()
        self.students: dict[Mistake, int] = {}
        self.written: dict[str, Array] = {}

    def __call__(self, step: Step, value: Any, mistakes: Any = None, **_: Any) -> Any:
        values = np.asarray(value)
        values = values.repeat(STUDENTS // values.shape[-2], axis=-2)
        for mistake, wrong in (mistakes() if callable(mistakes) else mistakes).items():
            if mistake.main:
                student = self.students.setdefault(mistake, len(self.students) + 1)
                theirs = np.asarray(wrong)
                values[..., student, :] = theirs[..., student % theirs.shape[-2], :]
        self.written[step.name], self.last = values.reshape(-1, *values.shape[-2:]), step
        return symbol("", values) if isinstance(value, Expression) else values


def draw(
    model: type[Givens], work: Working, random: Random, difficulty: Difficulty, options: Options
) -> Givens | None:
    size = SIZES[options.task][get_args(Difficulty).index(difficulty)]
    numbers = np.random.default_rng(random.getrandbits(64))
    vectors = [row for row in product((-1, 1, 2), repeat=size.inputs) if row.count(2) < 2]
    inputs = random.sample(vectors, size.words)
    batch, students = _batch(numbers, model, size, inputs, options), _Students()
    states = work(batch, students).value[:, 0]
    suitable = _has_moderate_values(students, options.output) & _tells_apart(
        students, options.decimals
    )
    for layer in batch.layers.values() if size.units > 1 else ():
        for matrix in (layer.W, layer.U) if size.inputs == size.units else (layer.U,):
            suitable &= (matrix.value != matrix.value.swapaxes(0, 1)).any(axis=(0, 1, 2))
    if not suitable.any():
        return None
    chosen = int(suitable.argmax())

    def listed(array: Array) -> Any:
        return (array.T if options.vectors == "columns" else array).tolist()

    def picked(**arrays: Expression) -> dict[str, Any]:
        return {name: listed(each.value[..., 0, chosen]) for name, each in arrays.items()}

    layers = {name: picked(Wx=each.W, Wh=each.U, b=each.b) for name, each in batch.layers.items()}
    fields = layers.pop("") | layers | picked(**batch.more)
    if not batch.starts_at_zero:
        fields["h0"] = batch.h0.value.ravel().tolist()
    if options.output or options.task == "decoder":
        if (output := _output_matrix(numbers, states[:, chosen], size.outputs)) is None:
            return None
        fields |= {"Wy": listed(output), "vocabulary": list("ABCD"[: size.outputs])}
    if options.task == "decoder":
        words = draw_sentence(random, size.outputs).words
        fields |= {"tokens": words[:1], "vocabulary": sorted(words, key=str.casefold)}
    elif size.words > 1:
        fields["tokens"] = draw_sentence(random, size.words).words
    return model.drawn(options, x=inputs, **fields)


def _tenths(numbers: np.random.Generator, least: int, most: int, *shape: int) -> Array:
    """Tenths of either sign. No entry is 0, so that every problem takes the same work."""
    choices = np.array([*range(-most, 1 - least), *range(least, most + 1)]) / 10
    picked: Array = choices[numbers.integers(len(choices), size=shape)]
    return picked


def _times(vector: Any, matrix: Any) -> Any:
    sums = (np.asarray(vector)[:, None] * np.asarray(matrix)).sum(axis=0)
    return symbol("", sums) if isinstance(vector, Expression) else sums


def _fused_sums(rows: Array, vector: Array) -> Array:
    """`rows @ vector`, with the same last bit on every processor.

    It imitates fused multiply-add: start from the second product, and add each of the others with
    a single rounding. Do not simplify it, since other rounding gives most seeds another problem.
    """

    def halves(number: Any) -> tuple[Any, Any]:
        """Veltkamp's split, into two parts whose products are exact."""
        scaled = number * (2**27 + 1)
        high = scaled - (scaled - number)
        return high, number - high

    products, (high, low), (upper, lower) = rows * vector, halves(rows), halves(vector)
    lost = high * upper - products + high * lower + low * upper + low * lower
    first, *others = [1, 0, *range(2, len(vector))] if len(vector) > 1 else [0]
    sums: Array = products[:, first]
    for at in others:
        added = sums + products[:, at]
        taken = added - sums
        sums = added + ((sums - (added - taken)) + (products[:, at] - taken) + lost[:, at])
    return sums


def _batch(
    numbers: np.random.Generator,
    model: type[Givens],
    size: Size,
    inputs: list[tuple[int, ...]],
    options: Options,
) -> Network:
    tenths, units = partial(_tenths, numbers), size.units
    h0 = np.zeros(units) if options.task == "bidirectional" else tenths(4, 9, units)
    # Weights shrink as the sums lengthen, which keeps tanh responsive and rounding from growing.
    largest = 9 if units < 3 else 6
    # A pool of units, each with its weights for the input and for the state, and its bias.
    W, U = tenths(1, largest - 1, POOL, size.inputs), tenths(2, largest, POOL, units)
    b = tenths(1, 5, POOL)
    sums = (W * inputs[0]).sum(axis=1) + _fused_sums(U, h0) + b

    def batched(array: Array) -> Array:
        return np.ascontiguousarray(np.moveaxis(array, 0, -1))[..., None, :]

    def layer(name: str) -> Layer:
        # Gates that are all half open would hide most mistakes, as would a shut output gate.
        strength = sums if name == "output_gate" and units == 1 else np.abs(sums)
        usable = np.flatnonzero((strength > (0.5 if "gate" in name else 0.1)) & (strength < 1.8))
        picks = usable[numbers.integers(len(usable), size=(size.batch, units))].T[:, None]
        return Layer.of("", W.T[:, picks], U.T[:, picks], b[picks], _times)

    more = {"c0": tenths(7, 17, size.batch, units)} if options.task == "lstm" else {}
    if options.task == "decoder":
        more["context"] = tenths(3, 9, size.batch, units)
        more["Wc"] = tenths(1, largest, size.batch, units, units)
    return Network(
        options,
        [symbol("", np.reshape(row, (-1, 1, 1))) for row in inputs],
        symbol("", h0[:, None, None]),
        {name: layer(name) for name in model.indices},
        {name: symbol("", batched(array)) for name, array in more.items()},
    )


def _has_moderate_values(students: _Students, has_output_layer: bool) -> Any:
    """Nothing saturates, and no answer is so near 0 that writing 0 would do."""
    suitable: Any = True
    for name, values in students.written.items():
        sizes = np.abs(values[:, 0])
        # A small slip must not turn a lone number into 0, from which no work is followed.
        least = 0.32 if len(sizes) == 1 and (has_output_layer or name != "state") else 0.07
        suitable &= ((sizes > least) & (sizes < 1.8)).all(axis=0)
        suitable &= (np.abs(sizes - 1) > 0.015).any(axis=0)
        if name == "cell":  # A small one is nearly its own tanh.
            suitable &= sizes.max(axis=0) > 0.8
    return suitable


def _tells_apart(students: _Students, decimals: int) -> Any:
    endings = students.written["state"]
    one, other = np.transpose([*combinations(range(len(students.students) + 1), 2)])
    gaps = np.abs(endings[:, one] - endings[:, other]).max(axis=0)
    return (gaps > students.last.tolerance(decimals, LEAST_GAP)).all(axis=0)


def _output_matrix(numbers: np.random.Generator, state: Array, outputs: int) -> Array | None:
    """One that makes the probabilities distinct, and none of them tiny."""
    matrices = numbers.choice([-1, -0.5, 0.5, 1, 1.5], (OUTPUT_MATRICES, len(state), outputs))
    scores = (state[:, None] * matrices).sum(axis=1)
    shares = np.sort(softmax(symbol("", scores)).value, axis=1)
    suitable = (shares[:, 0] > 0.07) & (np.diff(shares, axis=1) > 0.06).all(axis=1)
    suitable &= (np.abs(scores) > 0.07).all(axis=1) & (scores.max(axis=1) > 0)
    return matrices[suitable.argmax()] if suitable.any() else None
