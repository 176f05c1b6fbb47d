"""The givens that every network has, and the check that their sizes fit together."""

from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import Record, Row, Rows, Words
from exercises.engine.maths import symbol
from exercises.neural.rnn.network import Layer, Network, Rules, matrix_first, vector_first

MOST_INPUTS = 8
WIDEST = 6


class Options(Rules):
    output: bool = Field(
        False,
        description="Go on from the state to a softmax output layer; a decoder always has one",
    )


class Weights(Record):
    Wx: Rows
    Wh: Rows
    b: Row | None = None


class Givens(Rules):
    """`Wx`, `Wh` and `b` belong to the plain layer: the forward one, or a cell's candidate."""

    # Each layer's field, with the index of its symbols in LaTeX. The plain layer has no field.
    indices: ClassVar[dict[str, str]] = {"": ""}
    # The task's other fields, with their symbols.
    symbols: ClassVar[dict[str, str]] = {}
    is_one_step: ClassVar[bool] = False

    x: Rows
    Wx: Rows
    Wh: Rows
    b: Row | None = None
    h0: Row | None = None
    tokens: Words | None = None
    Wy: Rows | None = None
    vocabulary: Words | None = None

    @property
    def layers(self) -> "dict[str, Weights | Givens]":
        return {name: getattr(self, name) if name else self for name in self.indices}

    @property
    def sentence(self) -> str:
        return f"“{' '.join(self.tokens)}”" if self.tokens else ""

    @cached_property
    def network(self) -> Network:
        zeros = [0] * len(self.Wh)
        times = vector_first if self.vectors == "rows" else matrix_first
        return Network(
            Rules.drawn(self),
            [symbol("x" if self.is_one_step else f"x_{t}", x) for t, x in enumerate(self.x, 1)],
            symbol("h_0", self.h0 or zeros),
            {
                name: Layer.of(self.indices[name], each.Wx, each.Wh, each.b or zeros, times)
                for name, each in self.layers.items()
            },
            {name: symbol(latex, getattr(self, name)) for name, latex in self.symbols.items()},
            first_slack=0 if self._starts_exactly() else 2,
            state_role="working" if self.Wy else "final",
        )

    def first_products(self) -> list[tuple[Row, Rows]]:
        """Each given vector, with a matrix that it meets."""
        layers = self.layers.values()
        from_state = [(self.h0, layer.Wh) for layer in layers] if self.h0 else []
        return [(x, layer.Wx) for x in self.x for layer in layers] + from_state

    def _starts_exactly(self) -> bool:
        """Whether no term of the first sums needs rounding."""
        terms = [np.array(layer.b or ()) for layer in self.layers.values()]
        for vector, matrix in self.first_products():
            terms.append(
                (np.transpose(matrix) if self.vectors == "rows" else np.array(matrix)) * vector
            )
        scaled = np.concatenate(terms, axis=None) * 10**self.decimals
        return bool(np.abs(scaled - scaled.round()).max() < 1e-7)

    def side(self, name: str, matrix: Rows, reads: bool) -> dict[str, int]:
        """The matrix's input size if `reads`, or else its output size, as in {"rows of Wx": 2}."""
        if reads == (self.vectors == "rows"):
            return {f"rows of {name}": len(matrix)}
        return {f"columns of {name}": len(matrix[0])}

    def sizes(self) -> dict[str, dict[str, int]]:
        """For each vector, such as the state, the sizes that must all equal its length."""
        inputs, state = {"entries of an input": len(self.x[0])}, dict[str, int]()
        for name, layer in self.layers.items():
            of = f"{name}." if name else ""
            inputs |= self.side(f"{of}Wx", layer.Wx, True)
            state |= self.side(f"{of}Wh", layer.Wh, True) | self.side(f"{of}Wh", layer.Wh, False)
            state |= self.side(f"{of}Wx", layer.Wx, False) | entries(f"{of}b", layer.b)
        sizes = {"an input": inputs, "the state": state | entries("h0", self.h0)}
        if self.Wy:
            sizes["the output"] = self.side("Wy", self.Wy, False)
            sizes["the output"] |= entries("vocabulary", self.vocabulary)
        return sizes

    @model_validator(mode="after")
    def _is_one_network(self) -> Self:
        if self.is_one_step and len(self.x) > 1:
            raise ValueError(f"the task {self.task} is one step, so `x` must have one row.")
        if len(self.x) > MOST_INPUTS:
            raise ValueError(f"`x` has more than {MOST_INPUTS} rows, which is the limit.")
        if self.tokens and len(self.tokens) != len(self.x):
            raise ValueError(f"there are {len(self.tokens)} tokens, but {len(self.x)} inputs.")
        for what, sizes in self.sizes().items():
            (first, size), *_ = sizes.items()
            if size > WIDEST:
                raise ValueError(f"{what} has more than {WIDEST} entries, which is the limit.")
            for name, other in sizes.items():
                if other != size:
                    raise ValueError(
                        f"these sizes must be equal when vectors are {self.vectors}, but are not "
                        f"({first}: {size}, {name}: {other})."
                    )
        return self

    @model_validator(mode="after")
    def _has_a_fitting_output(self) -> Self:
        if self.vocabulary and not self.Wy:
            raise ValueError("`vocabulary` needs an output layer, `Wy`.")
        if self.vocabulary and len(set(self.vocabulary)) < len(self.vocabulary):
            raise ValueError("the vocabulary lists a word twice.")
        if self.Wy:
            width = len(self.Wh) * (2 if self.task == "bidirectional" else 1)
            sides = self.side("Wy", self.Wy, True) | self.side("Wy", self.Wy, False)
            (name, size), (other, outputs) = sides.items()
            if size != width:
                raise ValueError(f"there must be {width} {name}, as the state has {width} entries.")
            if outputs < 2:
                raise ValueError(f"a softmax needs at least 2 {other}.")
        return self


def entries(name: str, vector: tuple[object, ...] | None) -> dict[str, int]:
    return {f"entries of {name}": len(vector)} if vector else {}
