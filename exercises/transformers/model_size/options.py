"""The conventions on which courses differ, by task."""

from typing import Literal

from pydantic import Field

from exercises.authoring import Conventions
from exercises.transformers.model_size.architecture import Attention, FeedForward, Storage


class Layout(FeedForward, Storage):
    biases: Literal["all", "none", "not-qkv"] = Field(
        "all",
        description="In the task parameters, which of a block's matrices have biases; not-qkv is "
        "all but those for queries, keys and values",
    )
    tied: bool = Field(
        True, description="In the task parameters, the output layer reuses the token embeddings"
    )
    norm: Literal["layer", "rms", "none"] = Field(
        "layer",
        description="In the task parameters, each norm learns a gain and a bias (layer), a gain "
        "alone (rms), or nothing",
    )
    memory: bool = Field(
        False, description="In the task parameters, also ask how much memory the parameters take"
    )


class Adapters(FeedForward):
    adapted: Literal["all", "attention", "query-value"] = Field(
        "all", description="In the task lora, which of a block's matrices get adapters"
    )


class Operations(Conventions):
    multiply_add: int = Field(
        2,
        ge=1,
        le=2,
        description="In the tasks flops and training, whether a multiply-add counts as 1 "
        "operation or 2",
    )

    @property
    def operations_rule(self) -> str:
        counts = "two operations" if self.multiply_add == 2 else "one operation"
        return (
            f"A multiply-add counts as {counts} (FLOPs). "
            "The backward pass costs twice as much as the forward pass."
        )


class Options(Layout, Adapters, Operations):
    task: Literal["parameters", "cache", "lora", "flops", "training"] = Field(
        "parameters",
        description="What to count: a model's parameters, its KV cache, its LoRA adapters, the "
        "FLOPs of one pass, or the days of training",
    )
    attention: Attention | None = Field(
        None,
        description="The attention is multi-head, grouped or multi-query; unless set, it is "
        "grouped in the task cache and multi-head in the task parameters",
    )
    learned_positions: bool = Field(
        True, description="In the task parameters, each position has a learned embedding"
    )
