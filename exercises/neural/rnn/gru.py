"""One step of a GRU."""

from decimal import ROUND_DOWN
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from exercises.authoring import Ask, Block, Formula, Lines, Mistake, rounded, say
from exercises.engine.maths import Expression, sigmoid, stage, tanh
from exercises.neural.rnn.gates import ask_gates, candidate_line, gate_line, opening
from exercises.neural.rnn.givens import Givens, Weights
from exercises.neural.rnn.network import SIGMOID_FOR_TANH, TANH_HINTS, Network

NO_RESET = Mistake(
    "no-reset",
    "You left out the reset gate. It scales what the previous state gives the candidate.",
    main=True,
)
RESET_ELSEWHERE = Mistake(
    "reset-misplaced",
    "You applied the reset gate on the other side of the product with U. Follow the brackets.",
)
UPDATE_AS_RESET = Mistake(
    "swaps-gates", "You swapped the gates. Use r in the candidate, and z to mix the new state."
)
MIXES_OTHER_WAY = Mistake(
    "mixes-other-way",
    "You swapped z and 1 − z. Books differ on this, so use the formula that the question gives.",
    main=True,
    title="Swaps z and 1 − z",
)

GATES = {"update_gate": "z", "reset_gate": "r"}


class Gru(Givens):
    indices: ClassVar = {"": "_g", "update_gate": "_z", "reset_gate": "_r"}
    is_one_step = True

    task: Literal["gru"] = "gru"
    update_gate: Weights
    reset_gate: Weights


def _candidate_sum(net: Network, r: Expression, resets_before: bool) -> Expression:
    layer, x = net.layers[""], net.inputs[0]
    if resets_before:
        return layer.total(x, stage(r * net.h0, r"(r \odot h_0)"))
    name = "(h_0 U_g)" if net.rules.vectors == "rows" else "(U_g h_0)"
    from_input: Expression = layer.times(x, layer.W)
    return from_input + r * stage(layer.times(net.h0, layer.U), name) + layer.b


def _by_truncating(net: Network, r: Any, right: Any, written: Any) -> Any:
    """Accepts the sums of a student who truncated every product on the way.

    That can err by more than the step's slack, so it is accepted only if most of the written
    entries match it exactly.
    """
    layer, decimals = net.layers[""], net.rules.decimals
    cut = np.vectorize(lambda number: rounded(number, decimals, ROUND_DOWN))
    W, U = (
        each.value if net.rules.vectors == "rows" else each.value.T for each in (layer.W, layer.U)
    )
    products = np.vstack([net.inputs[0].value[:, None] * W, cut(r * net.h0.value)[:, None] * U])
    route = cut(products).sum(axis=0) + layer.b.value
    theirs = [written.get((0, at), np.nan) for at in range(len(route))]
    fits, is_far = abs(route - theirs) < 1e-7, abs(route - right) > 2 / 10**decimals + 1e-7
    return np.where(fits & is_far & (2 * fits.sum() > len(written)), route, right)


def _new_state(net: Network, z: Expression, g: Expression) -> Expression:
    if net.rules.update == "candidate":
        return (1 - z) * net.h0 + z * g
    return z * net.h0 + (1 - z) * g


def statement(given: Gru) -> list[Block]:
    net = given.network
    z, r, g = map(net.h0.named, "zrg")  # Only their names matter here.
    gates = [gate_line(net, name, letter) for name, letter in GATES.items()]
    return [
        opening(given, "a GRU", "the previous state $h_0$"),
        Lines([*gates, candidate_line(_candidate_sum(net, r, given.reset == "before").formula)]),
        Formula(f"h_1 = {_new_state(net, z, g).formula}"),
        say(
            f"So the reset gate acts {given.reset} the product with $U_g$, and $z$ is the "
            f"share of the {'candidate' if given.update == 'candidate' else 'previous state'}."
        ),
        net.shown(*net.inputs, net.h0),
        *net.weights(*GATES, ""),
    ]


def work(net: Network, ask: Ask) -> Expression:
    z, r = ask_gates(net, GATES, ask)

    before = net.rules.reset == "before"
    total = _candidate_sum(net, r, before)
    hint = "The reset gate says how much of the old state counts."
    a = ask(
        net.step("ag", "candidate's pre-activation", "a_g", hint),
        total,
        lambda: {
            NO_RESET: net.first_sums[""],
            RESET_ELSEWHERE: _candidate_sum(net, r, not before),
            UPDATE_AS_RESET: _candidate_sum(net, z, before),
        },
        nearest=partial(_by_truncating, net, r.value, total.value) if before else None,
    )
    step = net.step("candidate", "candidate", "g", *TANH_HINTS, weight=0.5)
    g = ask(step, tanh(a), lambda: {SIGMOID_FOR_TANH: sigmoid(a)})

    hint = "The new state lies between the old one and the candidate."
    return ask(
        net.step("state", "new state", "h_1", hint),
        _new_state(net, z, g),
        lambda: {
            MIXES_OTHER_WAY: _new_state(net, 1 - z, g),
            UPDATE_AS_RESET: _new_state(net, r, g),
        },
    )
