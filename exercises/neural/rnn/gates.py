"""What an LSTM and a GRU share: gates, which are layers that end in a sigmoid."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from exercises.authoring import Ask, Grid, Mistake, Step, Text, say
from exercises.engine.maths import Expression, sigmoid, stack, tanh
from exercises.neural.rnn.givens import Givens
from exercises.neural.rnn.network import SIGMOID, SIGMOID_FOR_TANH, SUM_IDEA, Network, minor

TANH_FOR_GATES = Mistake(
    "tanh-for-gates",
    "You applied tanh to the gates. A gate takes the sigmoid, which runs from 0 to 1.",
    main=True,
)

SUMS = {"rows": "x W_{0} + h_0 U_{0} + b_{0}", "columns": "W_{0} x + U_{0} h_0 + b_{0}"}


def opening(given: Givens, cell: str, start: str) -> Text:
    return say(
        f"Work out one step of {cell}%s from the input $x$, given {start}. Here "
        rf"$\odot$ multiplies entry by entry, and ${SIGMOID}$.",
        given.sentence and f", for the word {given.sentence},",
    )


def gate_line(net: Network, name: str, letter: str) -> Text:
    title, total = name.replace("_", " ").capitalize(), net.layers[name].formula("x", "h_0")
    return say(rf"{title}: ${letter} = \sigma(a_{letter})$, where $a_{letter} = {total}$")


def candidate_line(total: str) -> Text:
    return say(rf"Candidate: $g = \tanh(a_g)$, where $a_g = {total}$")


def ask_gates(net: Network, letters: Mapping[str, str], ask: Ask) -> list[Expression]:
    """Each layer's sum, and then its activation. An LSTM's candidate, g, is among them."""
    totals = {letter: net.first_sums[name] for name, letter in letters.items()}
    shape, first = Grid(net.units.columns, tuple(totals)), next(iter(totals))

    def wrong_sums() -> dict[Mistake, Any]:
        each = [net.wrong_first_sums[name] for name in letters]
        return {minor(m): np.array([wrong[m] for wrong in each]) for m in each[0]}

    step = Step(
        "sums",
        f"The pre-activations ${', '.join(f'a_{letter}' for letter in totals)}$.",
        shape,
        weight=len(totals) / 2,
        slack=net.first_slack,
        hints=(SUM_IDEA, f"$a_{first} = {SUMS[net.rules.vectors].format(first)}$, and so on."),
        exact=not net.first_slack,
    )
    a = ask(step, stack(totals), wrong_sums)

    shares, squashed = sigmoid(a), tanh(a)
    prompt, rule, values = "The gates.", f"A gate is ${SIGMOID}$.", shares
    mistakes = {TANH_FOR_GATES: squashed}
    if "g" in totals:
        prompt, rule = "The gates and the candidate.", rf"{rule} The candidate is $\tanh(a_g)$."
        values = stack([shares[0], shares[1], shares[2], squashed[3]])
        mistakes[SIGMOID_FOR_TANH] = shares
    hints = "A gate is a number between 0 and 1, which says how much it lets through.", rule
    gates = ask(
        Step("gates", prompt, shape, weight=len(totals) / 4, slack=1.5, hints=hints),
        values,
        mistakes,
    )
    return [gates[row].named(letter) for row, letter in enumerate(totals)]
