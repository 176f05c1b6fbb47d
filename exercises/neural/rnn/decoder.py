"""One step of a decoder, which also reads the encoder's context vector."""

from functools import partial
from typing import Any, ClassVar, Literal

from exercises.authoring import Ask, Block, Formula, Mistake, Row, Rows, say
from exercises.engine.maths import Expression, tanh
from exercises.neural.rnn.givens import Givens, entries
from exercises.neural.rnn.network import NO_RECURRENCE, TANH_HINTS, Network, minor
from exercises.neural.rnn.simple import wrong_states

NO_CONTEXT = Mistake(
    "drops-context", "You left out the context vector. Multiply it by C, and add it in.", main=True
)
NO_WORD = Mistake(
    "drops-previous-word",
    "You left out the previous word. Multiply its embedding by W, and add it in.",
    main=True,
)
CONTEXT_AS_STATE = Mistake(
    "context-for-state",
    "You put the context vector in the place of the previous state. Each has a term of its own.",
)

FORMULAS = {"rows": "x W + h_0 U + c C + b", "columns": "W x + U h_0 + C c + b"}


class Decoder(Givens):
    symbols: ClassVar = {"context": "c", "Wc": "C"}
    is_one_step = True

    task: Literal["decoder"] = "decoder"
    context: Row
    Wc: Rows

    def first_products(self) -> list[tuple[Row, Rows]]:
        return [*super().first_products(), (self.context, self.Wc)]

    def sizes(self) -> dict[str, dict[str, int]]:
        sizes = super().sizes()
        sizes["the state"] |= self.side("Wc", self.Wc, False)
        sizes["the context"] = entries("context", self.context) | self.side("Wc", self.Wc, True)
        return sizes


def statement(given: Decoder) -> list[Block]:
    net, layer = given.network, given.network.layers[""]
    return [
        say(
            "A decoder has just written %s, whose embedding is $x$. Its previous state is $h_0$, "
            "and the encoder's context vector is $c$. Work out its next step.",
            given.sentence or "a word",
        ),
        Formula(rf"a_1 = {FORMULAS[given.vectors]}, \qquad h_1 = \tanh(a_1)"),
        net.shown(*net.inputs, net.h0, net.more["context"]),
        net.shown(layer.W, layer.U, net.more["Wc"], layer.b),
    ]


def work(net: Network, ask: Ask) -> Expression:
    layer, x, c = net.layers[""], net.inputs[0], net.more["context"]
    from_context = layer.times(c, net.more["Wc"])
    total = net.first_sums[""] + from_context

    def mistakes() -> dict[Mistake, Any]:
        usual = net.wrong_first_sums[""]
        wrong = {m if m == NO_RECURRENCE else minor(m): usual[m] + from_context for m in usual}
        wrong[NO_CONTEXT] = total - from_context
        wrong[NO_WORD] = total - layer.times(x.value, layer.W.value)
        if len(c) == len(net.h0):
            wrong[CONTEXT_AS_STATE] = layer.plain_total(x.value, c.value)
        return wrong

    hint = "Three things feed a decoder: the last word, its own last state and the context."
    step = net.step("a1", "pre-activation", "a_1", hint, weight=1.5, slack=net.first_slack)
    a = ask(step, total.named(FORMULAS[net.rules.vectors]), mistakes)

    step = net.step("state", "state", "h_1", *TANH_HINTS, weight=0.5)
    return ask(step, tanh(a), partial(wrong_states, layer, a, net.h0))
