"""One step of an LSTM."""

from typing import ClassVar, Literal

from exercises.authoring import Ask, Block, Formula, Lines, Mistake, Row
from exercises.engine.maths import Expression, tanh
from exercises.neural.rnn.gates import ask_gates, candidate_line, gate_line, opening
from exercises.neural.rnn.givens import Givens, Weights, entries
from exercises.neural.rnn.network import Network, minor

SWAPS_FORGET_AND_INPUT = Mistake(
    "swaps-forget-and-input",
    "You swapped two gates. The forget gate scales the old cell, the input gate the candidate.",
    main=True,
)
INVERTS_FORGET = Mistake(
    "inverts-forget-gate", "You kept 1 − f of the old cell. The forget gate is the share to keep."
)
STATE_FOR_CELL = Mistake(
    "state-for-cell", "You applied the forget gate to h_0. It scales the old cell state, c_0."
)
NO_CELL_TANH = Mistake(
    "no-tanh-on-cell",
    "You multiplied the output gate by the cell state itself. Take its tanh first.",
    main=True,
)
OLD_CELL = Mistake("outputs-old-cell", "You made the state from c_0. Use the new cell state, c_1.")

GATES = {"forget_gate": "f", "input_gate": "i", "output_gate": "o"}


class Lstm(Givens):
    indices: ClassVar = {"": "_g", "forget_gate": "_f", "input_gate": "_i", "output_gate": "_o"}
    symbols: ClassVar = {"c0": "c_0"}
    is_one_step = True

    task: Literal["lstm"] = "lstm"
    forget_gate: Weights
    input_gate: Weights
    output_gate: Weights
    c0: Row

    def sizes(self) -> dict[str, dict[str, int]]:
        sizes = super().sizes()
        sizes["the state"] |= entries("c0", self.c0)
        return sizes


def statement(given: Lstm) -> list[Block]:
    net = given.network
    gates = [gate_line(net, name, letter) for name, letter in GATES.items()]
    return [
        opening(given, "an LSTM", "the previous state $h_0$ and cell state $c_0$"),
        Lines([*gates, candidate_line(net.layers[""].formula("x", "h_0"))]),
        Formula(r"c_1 = f \odot c_0 + i \odot g, \qquad h_1 = o \odot \tanh(c_1)"),
        net.shown(*net.inputs, net.h0, net.more["c0"]),
        *net.weights(*GATES, ""),
    ]


def work(net: Network, ask: Ask) -> Expression:
    h0, c0 = net.h0, net.more["c0"]
    f, i, o, g = ask_gates(net, GATES | {"": "g"}, ask)

    hint = "Keep a share of the old cell, and add a share of the candidate."
    c1 = ask(
        net.step("cell", "new cell state", "c_1", hint),
        f * c0 + i * g,
        lambda: {
            SWAPS_FORGET_AND_INPUT: i * c0 + f * g,
            INVERTS_FORGET: (1 - f) * c0 + i * g,
            STATE_FOR_CELL: f * h0 + i * g,
        },
    )

    # With one unit, the state is a single number, which cannot keep four main mistakes apart.
    no_tanh = NO_CELL_TANH if len(h0) > 1 else minor(NO_CELL_TANH)
    hint = "The output gate lets out a share of the squashed new cell."
    return ask(
        net.step("state", "new state", "h_1", hint),
        o * ask.aside(tanh(c1)),
        lambda: {no_tanh: o * c1, OLD_CELL: o * tanh(c0)},
    )
