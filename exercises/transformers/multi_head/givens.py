"""The options of multi-head attention, and the givens of its heads."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import Conventions, Real, Record, Rows, Size
from exercises.transformers.matrices import (
    Tokens,
    Vectors,
    are_whole,
    present,
    require_form,
    row_labels,
)

Count = Annotated[int, Field(ge=1, le=1_000_000, strict=True)]


class Rules(Conventions):
    output_projection: bool = Field(True, description="Multiply the concatenated heads by W_O")


class Options(Rules):
    task: Literal["heads", "sizes"] = Field(
        "heads",
        description="Work the heads out with numbers, or give the matrices' sizes and parameter "
        "counts",
    )
    projections: bool = Field(
        False, description="Start from X and each head's Wq, Wk and Wv, and not from its Q, K and V"
    )
    causal: bool = Field(False, description="Hide later tokens from the query, in every head")
    biases: bool = Field(False, description="In the task sizes, each projection has a bias")

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        if self.projections and self.task == "sizes":
            raise ValueError("`projections` does not go with the task 'sizes', which prints none.")
        if self.causal and self.task == "sizes":
            raise ValueError("`causal` does not go with the task 'sizes': a mask changes no size.")
        return self


class Head(Record):
    Q: Annotated[Vectors | None, Size("queries", "d_k")] = None
    K: Annotated[Rows | None, Size("tokens", "d_k")] = None
    V: Annotated[Rows | None, Size("tokens", "d_v")] = None
    Wq: Annotated[Rows | None, Size("d", "d_k")] = None
    Wk: Annotated[Rows | None, Size("d", "d_k")] = None
    Wv: Annotated[Rows | None, Size("d", "d_v")] = None

    @property
    def matrices(self) -> dict[str, Rows]:
        return present(self, "Q", "K", "V", "Wq", "Wk", "Wv")

    @property
    def d_k(self) -> int:
        return len((self.Wk or self.K or [()])[0])


class Givens(Rules):
    X: Annotated[Rows | None, Size("tokens", "d")] = None
    heads: tuple[Head, ...] | None = Field(None, min_length=2, max_length=8)
    head_outputs: tuple[Vectors, ...] | None = Field(None, min_length=2, max_length=8)
    Wo: Rows | None = None
    divisor: Annotated[Real, Field(ge=0.001)] | None = None
    tokens: Annotated[Tokens | None, Size("tokens")] = None
    position: Count | None = None
    causal: bool | None = None

    @cached_property
    def key_labels(self) -> tuple[str, ...]:
        rows = (self.X or self.heads[0].K) if self.heads else (self.head_outputs or [()])[0]
        return row_labels(self.tokens, len(rows or ()))

    @cached_property
    def query_labels(self) -> tuple[str, ...]:
        if self.position:
            return (self.key_labels[self.position - 1],)
        count = len(self.heads[0].Q or self.key_labels) if self.heads else len(self.key_labels)
        return self.key_labels if count == len(self.key_labels) else row_labels(None, count)

    @cached_property
    def is_whole(self) -> bool:
        inner = (rows for head in self.heads or () for rows in head.matrices.values())
        return are_whole([self.X or (), *inner])

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        require_form(
            present(self, "X", "heads", "head_outputs", "Wo", "divisor", "tokens", "position"),
            "heads [X] [Wo] [divisor] [tokens] [position]",
            "head_outputs [Wo] [tokens]",
        )
        if self.output_projection != bool(self.Wo):
            raise ValueError("give `Wo`, or set `output_projection` to false, but not both.")
        for number, head in enumerate(self.heads or (), 1):
            if set(head.matrices) != set(needed := ["Wq", "Wk", "Wv"] if self.X else "QKV"):
                beside = "with" if self.X else "without"
                raise ValueError(f"in head {number}, {beside} `X`, give {', '.join(needed)}.")
        if self.position and self.position > len(self.key_labels):
            raise ValueError(
                f"`position` is {self.position}, but there are only {len(self.key_labels)} tokens."
            )
        if any(len(head.Q) != len(self.query_labels) for head in self.heads or () if head.Q):
            raise ValueError("with `position`, each head's `Q` is that token's one query.")
        if self.causal and not self.heads:
            raise ValueError("`causal` needs `heads`, since `head_outputs` are past the mask.")
        if self.causal and not self.position and self.query_labels != self.key_labels:
            raise ValueError(
                "with `causal`, give a query for each token, or one and its `position`."
            )
        return self

    @model_validator(mode="after")
    def _heads_can_be_joined(self) -> Self:
        outputs = self.head_outputs or ()
        if any(
            (len(rows), len(rows[0])) != (len(self.query_labels), len(outputs[0][0]))
            for rows in outputs
        ):
            raise ValueError(
                "the sizes of `head_outputs` must be equal, with a row for each token."
            )
        values = outputs or [head.Wv or head.V or [()] for head in self.heads or ()]
        width = sum(len(rows[0]) for rows in values)
        if self.Wo and len(self.Wo) != width:
            raise ValueError(
                "these sizes must be equal, but are not "
                f"(columns of the concatenation: {width}, rows of Wo: {len(self.Wo)})."
            )
        return self
