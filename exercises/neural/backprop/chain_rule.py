"""How each operation passes a gradient back to its operands, rightly or by some mistake."""

from collections.abc import Iterator, Mapping
from functools import cache, partial

from exercises.authoring import Mistake
from exercises.engine.maths import Expression, sigmoid, symbol
from exercises.neural.backprop.formulas import Apply, Term, evaluate, names_in

OWN_VALUE = Mistake(
    "own-value",
    "At a product you multiplied by the input's own value. Multiply by the other factor.",
    main=True,
    title="Multiplies by the input's own value",
)
DROPS_POWER = Mistake(
    "drops-power", "You did not multiply by the exponent. The derivative of u² is 2u.", main=True
)
IGNORES_RELU = Mistake(
    "ignores-relu",
    "You passed the gradient through an inactive ReLU. Its slope there is 0.",
    main=True,
)
SIGMOID_TWICE = Mistake(
    "sigmoid-twice",
    "You applied the sigmoid to its own output. If that output is s, the slope is s(1 − s).",
    main=True,
    title="Applies the sigmoid twice",
)
DROPS_MINUS = Mistake(
    "drops-minus", "You lost a minus sign. What is subtracted gets the negative of the gradient."
)
MAX_TO_BOTH = Mistake(
    "max-to-both",
    "You passed the gradient to both inputs of a max. Only the larger gets it.",
    title="Passes the gradient to both inputs of a max",
)

MISTAKE_AT = {
    "*": OWN_VALUE,
    "^": DROPS_POWER,
    "relu": IGNORES_RELU,
    "sigmoid": SIGMOID_TWICE,
    "-": DROPS_MINUS,
    "max": MAX_TO_BOTH,
}

ONE = symbol("", 1)


def times(gradient: Expression, slope: Expression | float) -> Expression:
    """The gradient times the slope. The output's own gradient is 1, so the key leaves it out."""
    return slope if gradient is ONE and isinstance(slope, Expression) else gradient * slope


def side_of_zero(number: float) -> int:
    """-1, 0 or 1. Floating-point noise, as in 0.1 + 0.2 - 0.3, counts as 0."""
    return 0 if abs(number) < 1e-9 else 1 if number > 0 else -1


class ChainRule:
    """Passes gradients back through the `nodes`, whose `values` are those of the forward pass."""

    def __init__(
        self, nodes: Mapping[str, Term], values: Mapping[str, Expression], relu_at_zero: float
    ) -> None:
        self.nodes, self.values, self.relu_at_zero = nodes, values, relu_at_zero
        self._value_of = cache(partial(evaluate, values=values))

    def users(self, name: str) -> list[str]:
        """The nodes whose formulas use this name."""
        return [user for user, term in self.nodes.items() if name in names_in(term)]

    def branches(
        self, name: str, gradients: Mapping[str, Expression], mistake: Mistake | None = None
    ) -> list[Expression]:
        """The gradient at each use of `name`, given those of the nodes that use it."""
        return [
            flow
            for user in self.users(name)
            for flow in self._flows(
                name, self.nodes[user], self.values[user], gradients[user], mistake
            )
        ]

    def _flows(
        self, to: str, term: Term, output: Expression, gradient: Expression, mistake: Mistake | None
    ) -> Iterator[Expression]:
        """What reaches each use of the name `to` in a term, whose value is `output`."""
        if not isinstance(term, Apply):
            yield gradient
            return
        errs = mistake is not None and MISTAKE_AT.get(term.operation) == mistake
        for at, operand in enumerate(term.operands):
            if to in names_in(operand):
                passed = self._passed(term, at, gradient, output, errs)
                yield from self._flows(to, operand, self._value_of(operand), passed, mistake)

    def _passed(
        self, term: Apply, at: int, gradient: Expression, output: Expression, errs: bool
    ) -> Expression:
        """The gradient of the term's operand `at`. If `errs`, with the operation's mistake."""
        own, other = self._value_of(term.operands[at]), self._value_of(term.operands[at - 1])
        match term.operation:
            case "+":
                return gradient
            case "-":
                return gradient if at == 0 or errs else -gradient
            case "negate":
                return -gradient
            case "*":
                return times(gradient, own if errs and names_in(term.operands[at - 1]) else other)
            case "/":
                return gradient / other if at == 0 else -times(gradient, other) / own**2
            case "^":
                power = int(other.value)
                lowered = own if power == 2 else own ** (power - 1)
                return times(gradient, lowered if errs else power * lowered)
            case "relu":
                slope = {-1: 0, 0: self.relu_at_zero, 1: 1}[side_of_zero(own.value)]
                return times(gradient, 1 if errs else slope)
            case "max":
                return times(gradient, int(errs or own.value > other.value))
            case "sigmoid":
                squashed = sigmoid(output) if errs else output
                return times(gradient, squashed * (1 - squashed))
            case "tanh":
                return times(gradient, 1 - output**2)
            case "exp":
                return times(gradient, output)
            case _:  # The natural logarithm.
                return gradient / own
