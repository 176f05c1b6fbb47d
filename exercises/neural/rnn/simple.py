"""The simple RNN: its states over time, in one direction or in both."""

from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from exercises.authoring import Ask, Block, Formula, Grid, Mistake, Step, say
from exercises.engine.maths import Expression, sigmoid, symbol, tanh
from exercises.neural.rnn.givens import Givens, Weights
from exercises.neural.rnn.network import (
    NO_RECURRENCE,
    SIGMOID_FOR_TANH,
    SUM_IDEA,
    SWAPS_MATRICES,
    TANH_HINTS,
    TRANSPOSES,
    Layer,
    Network,
    minor,
)
from exercises.numbering import numbered

REUSES_START = Mistake(
    "reuses-first-state", "You used h_0 again. Each step uses the state of the step before it."
)
CARRIES_SUM = Mistake(
    "carries-pre-activation",
    "You passed the previous pre-activation on. Pass on the state, which is its tanh.",
)
SEPARATE_TANH = Mistake(
    "separate-tanh",
    "You applied tanh to each term and then added. Add first, and apply it once.",
    title="Applies tanh to each term",
)
SAME_DIRECTION = Mistake(
    "backward-reads-forward",
    "You ran the backward layer from the first word to the last. It starts at the last word.",
    main=True,
)
SHARED_WEIGHTS = Mistake(
    "shares-weights", "You used the forward weights in the backward layer, which has its own."
)
WRONG_ORDER = Mistake(
    "concatenation-order",
    "You joined the two states the other way round. Use the order that the question gives.",
    main=True,
)
MISALIGNED = Mistake(
    "pairs-by-step",
    "You joined the states in the order in which you worked them out. Join the two that belong "
    "to the same word.",
    title="Joins states of different words",
)

DIRECTIONS = {"": "", "f": "forward ", "b": "backward "}
JOINED = {"backward-first": "[h^b_t ; h^f_t]", "forward-first": "[h^f_t ; h^b_t]"}


class States(Givens):
    task: Literal["states"] = "states"


class Bidirectional(Givens):
    indices: ClassVar = {"": "^f", "backward": "^b"}

    task: Literal["bidirectional"] = "bidirectional"
    backward: Weights


def states_statement(given: States) -> list[Block]:
    net = given.network
    return [
        say(
            "A simple RNN reads %s, one input $x_t$ at a time, starting from $h_0$.",
            given.sentence or "a sequence",
        ),
        _recurrence(net.layers[""], "", "t-1"),
        net.shown(*net.inputs, net.h0),
        *net.weights(""),
    ]


def bidirectional_statement(given: Bidirectional) -> list[Block]:
    net, first = given.network, given.concatenation.removesuffix("-first")
    return [
        say(
            "A bidirectional RNN reads %s. Its forward layer ($f$) starts at the first input, "
            "and its backward layer ($b$) at the last. Each word's two states are then joined, "
            f"the {first} one first: $h_t = {JOINED[given.concatenation]}$.",
            given.sentence or "a sequence",
        ),
        _recurrence(net.layers[""], "^f", "t-1"),
        _recurrence(net.layers["backward"], "^b", "t+1"),
        net.shown(*net.inputs, net.h0.named("h^f_0"), net.h0.named(f"h^b_{{{len(given.x) + 1}}}")),
        *net.weights("", "backward"),
    ]


def _recurrence(layer: Layer, index: str, before: str) -> Formula:
    total = layer.formula("x_t", f"h{index}_{{{before}}}")
    return Formula(rf"a{index}_t = {total}, \qquad h{index}_t = \tanh(a{index}_t)")


def over_time(net: Network, ask: Ask) -> Expression:
    return _run(net, "", ask)[-1]


def both_ways(net: Network, ask: Ask) -> Expression:
    """Gives the middle word's state, which is the one that an output layer reads."""
    forward, backward = (np.array([h.value for h in _run(net, way, ask)]) for way in "fb")
    order = 1 if net.rules.concatenation == "backward-first" else -1

    def joined(*halves: Any) -> Any:
        return np.concatenate(halves[::order], axis=1)

    rule = f"Row $t$ is ${JOINED[net.rules.concatenation]}$"
    hints = (
        "Each word gets what both layers made of that same word, side by side.",
        f"{rule}; nothing is added or multiplied.",
    )
    shape = Grid(numbered(2 * len(net.h0)), tuple(f"h{t}" for t in numbered(len(net.inputs))))
    states = ask(
        Step(
            "state",
            "Each word's joined state $h_t$.",
            shape,
            slack=2,
            role=net.state_role,
            hints=hints,
        ),
        joined(backward, forward),
        lambda: {
            WRONG_ORDER: joined(forward, backward),
            MISALIGNED: joined(backward[::-1], forward),
        },
        working=lambda: [say(f"{rule}.")],
    )
    middle = (len(net.inputs) + 1) // 2
    return symbol(f"h_{middle}", states[middle - 1])


def _run(net: Network, way: str, ask: Ask) -> list[Expression]:
    """One layer's states, in the order of the words. `way` is one of DIRECTIONS."""
    layer, index = net.layers["backward" if way == "b" else ""], way and f"^{way}"
    count, onward = len(net.inputs), -1 if way == "b" else 1
    times = range(1, count + 1)[::onward]
    h, a, states = net.h0.named(f"h{index}_{{{times[0] - onward}}}"), None, []
    for t in times:
        step = net.step(
            f"a{way}{t}",
            f"{DIRECTIONS[way]}pre-activation",
            f"a{index}_{{{t}}}",
            SUM_IDEA,
            slack=net.first_slack if a is None else 2,
        )
        total = layer.total(net.inputs[t - 1], None if a is None and net.starts_at_zero else h)
        a = ask(step, total, partial(_wrong_sums, net, way, layer, t, h, a))

        name = "state" if t == count and not way else f"h{way}{t}"
        words = f"{DIRECTIONS[way]}state"
        step = net.step(name, words, f"h{index}_{{{t}}}", *TANH_HINTS, weight=0.5)
        h = ask(step, tanh(a), partial(wrong_states, layer, a, h))
        states.append(h)
    return states[::onward]


def _wrong_sums(
    net: Network, way: str, layer: Layer, t: int, h: Expression, last_sum: Expression | None
) -> dict[Mistake, Any]:
    x = net.inputs[t - 1].value
    wrong = layer.wrong_totals(x, h.value)
    if way:
        lesser = [m for m in (SWAPS_MATRICES, TRANSPOSES) if m in wrong]
        wrong |= {minor(m): wrong.pop(m) for m in lesser}
    if last_sum is not None:
        wrong[CARRIES_SUM] = layer.plain_total(x, last_sum.value)
        if not net.starts_at_zero:
            wrong[REUSES_START] = layer.plain_total(x, net.h0.value)
    elif net.starts_at_zero:
        del wrong[NO_RECURRENCE]
    if way == "b":
        wrong[SHARED_WEIGHTS] = net.layers[""].plain_total(x, h.value)
        wrong[SAME_DIRECTION] = _read_forward(net, layer, t)
        # At the first word this equals dropping the state, and the one listed first is named.
        # The second word's sum tells which of the two the student did.
        if t == 1 and last_sum is not None:
            gap = np.abs(_read_forward(net, layer, 2) - last_sum.value).max()
            if gap < 0.04:
                wrong[NO_RECURRENCE] = wrong.pop(NO_RECURRENCE)
    return wrong


def _read_forward(net: Network, layer: Layer, t: int) -> Any:
    """A layer's pre-activation at this word, if it runs from the first word on."""
    state = net.h0.value
    for x in net.inputs[: t - 1]:
        state = np.tanh(layer.plain_total(x.value, state))
    return layer.plain_total(net.inputs[t - 1].value, state)


def wrong_states(layer: Layer, a: Expression, before: Expression) -> dict[Mistake, Any]:
    from_state = layer.times(before.value, layer.U.value)
    apart = np.tanh(a.value - from_state) + np.tanh(from_state)
    return {SIGMOID_FOR_TANH: sigmoid(a), SEPARATE_TANH: apart}
