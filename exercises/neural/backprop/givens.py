"""A computation graph with its inputs, and the graphs that are drawn."""

from functools import cached_property
from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Conventions, Difficulty, Real, Words
from exercises.engine.maths import Expression, symbol
from exercises.errors import quoted, suggestion
from exercises.neural.backprop.chain_rule import side_of_zero
from exercises.neural.backprop.formulas import (
    Apply,
    Term,
    evaluate,
    latex,
    names_in,
    operations_in,
    read_line,
    terms_in,
)
from exercises.three_decimals import ThreeDecimals

Rate = Annotated[Real, Field(gt=0, le=10)]
Slope = Annotated[Real, Field(ge=0, le=1)]
Line = Annotated[str, Field(max_length=80)]


class Options(Conventions):
    activation: Literal["relu", "sigmoid", "tanh"] = Field(
        "relu",
        description="The activation function in a medium or hard graph; an easy graph has none",
    )
    half: bool = Field(
        False, description="The loss is half the squared error, and not the whole of it"
    )
    relu_at_zero: Slope = Field(0, description="The slope of ReLU at 0")
    rate: Rate | None = Field(
        None, description="Also ask for one step of gradient descent, at this learning rate"
    )


class Backprop(ThreeDecimals):
    graph: tuple[Line, ...] = Field(min_length=1, max_length=12)
    inputs: dict[str, Real] = Field(min_length=1, max_length=12)
    parameters: Words | None = None
    relu_at_zero: Slope = 0
    rate: Rate | None = None

    @cached_property
    def nodes(self) -> dict[str, Term]:
        """Each node's formula, in the order of the graph. The last node is the output."""
        return dict(map(read_line, self.graph))

    @property
    def output(self) -> str:
        return next(reversed(self.nodes))

    @property
    def wanted(self) -> tuple[str, ...]:
        """The inputs whose gradients are asked for."""
        return tuple(dict.fromkeys(self.parameters or self.inputs))

    @cached_property
    def values(self) -> dict[str, Expression]:
        """The value of each input and each node, by its name."""
        values = {name: symbol(latex(name), number) for name, number in self.inputs.items()}
        with np.errstate(all="ignore"):
            for name, term in self.nodes.items():
                values[name] = symbol(latex(name), evaluate(term, values).value)
        return values

    @model_validator(mode="after")
    def _is_one_graph(self) -> Self:
        known, used = list(self.inputs), set[str]()
        for line in self.graph:
            name, term = read_line(line)
            for each in names_in(term):
                if each not in known:
                    raise ValueError(
                        f"{quoted(line)} uses {quoted(each)}, which is not defined before it. "
                        + suggestion(each, known)
                    )
            if name in known:
                raise ValueError(f"{quoted(name)} is defined twice.")
            known.append(name)
            used.update(names_in(term))
        for name in known[:-1]:
            if name not in used:
                raise ValueError(f"{quoted(name)} is never used. The last line is the output.")
        for name in self.wanted:
            if name not in self.inputs:
                cause = f"the parameter {quoted(name)} is not an input."
                raise ValueError(f"{cause} {suggestion(name, self.inputs)}")
        return self

    @model_validator(mode="after")
    def _has_a_gradient(self) -> Self:
        for name, term in self.nodes.items():
            for part in terms_in(term):
                with np.errstate(all="ignore"):
                    self._require_slope(name, part)
        return self

    def _require_slope(self, node: str, part: Term) -> None:
        if not np.isfinite(evaluate(part, self.values).value):
            raise ValueError(
                f"{quoted(node)} has no value here. It divides by 0, overflows, or takes the "
                "logarithm of a number that is not positive."
            )
        if isinstance(part, Apply) and part.operation == "max":
            first, second = (evaluate(each, self.values).value for each in part.operands)
            if not side_of_zero(first - second):
                raise ValueError(f"the max in {quoted(node)} is tied, so it has no gradient.")


# Each ± becomes a sign, and each # a small factor. In each graph, something feeds two nodes.
GRAPHS = {
    "easy": "p = a ± # b; r = c * p ± # a",
    "medium": "p = a * b; q = {f}(c ± a); r = d * q ± # b; s = c * r ± # p",
    "hard": "p = a * b; q = {f}(c ± a); r = max(p, d); s = d * q ± # r; t = c * s ± # b * q",
}
BLANKS = {"±": "+-", "#": "2345"}
# Drawn nodes and errors are at least this far from 0, so that no factor is 0 or 1, even after a
# small slip.
SMALLEST = 4


def draw_graph(random: Random, difficulty: Difficulty, options: Options) -> Backprop | None:
    template = GRAPHS[difficulty].format(f=options.activation)
    graph = "".join(random.choice(BLANKS.get(sign, sign)) for sign in template).split("; ")
    names = "abc" if difficulty == "easy" else "abcd"
    sizes = random.sample(range(2, 7), len(names))
    inputs = {
        name: random.choice((-1.0, 1.0)) * size for name, size in zip(names, sizes, strict=True)
    }
    network = Backprop.model_construct(graph=tuple(graph), inputs=inputs)
    if not is_instructive(network, options.activation):
        return None
    error = random.choice((-1, 1)) * random.randint(SMALLEST, 9)
    inputs["y"] = round(float(network.values[network.output])) - error
    loss = f"L = {'0.5 ' * options.half}({network.output} - y)^2"
    return Backprop.drawn(options, graph=[*graph, loss], inputs=inputs, parameters=list(names))


def is_instructive(network: Backprop, activation: str) -> bool:
    """The unit q is not saturated, no max is tied, and at most one branch gets no gradient."""
    values = {name: float(value) for name, value in network.values.items()}
    if any(abs(values[name]) < SMALLEST for name in network.nodes if name != "q"):
        return False
    if not isinstance(unit := network.nodes.get("q"), Apply):
        return True
    is_tied, is_blocked = values["p"] == values["d"], values["p"] < values["d"] and not values["q"]
    if "max" in operations_in(network.nodes.values()) and (is_tied or is_blocked):
        return False
    size = abs(float(evaluate(unit.operands[0], network.values)))
    return size >= SMALLEST if activation == "relu" else size <= 2
