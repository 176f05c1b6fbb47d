"""The conventions on which courses differ, and the choice of a task."""

from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Real
from exercises.log_base import LogBase
from exercises.three_decimals import ThreeDecimals

Order = Annotated[int, Field(ge=1, le=3)]
Pseudocount = Annotated[Real, Field(ge=0, le=10)]
Share = Annotated[Real, Field(gt=0, lt=1)]
FirstWeight = Literal["longest", "unigram"]


class Counting(ThreeDecimals):
    """How sentences are padded, and what is counted."""

    start_markers: int | None = Field(
        None,
        ge=0,
        le=2,
        description="How many <s> start each sentence; unless set, 1 for bigrams and 2 for "
        "trigrams",
    )
    end_markers: int = Field(1, ge=0, le=2, description="How many </s> end each sentence")
    counts_start: bool = Field(False, description="Count <s> like any other token, as NLTK does")
    v_includes: Literal["end", "markers", "words"] = Field(
        "end",
        description="What the vocabulary size V counts besides the words: the end marker, both "
        "markers, or nothing",
    )
    unknown: bool = Field(
        False, description="The vocabulary also has <UNK>, which stands for any unknown word"
    )


class Options(Counting):
    task: Literal[
        "add-k",
        "mle",
        "interpolation",
        "backoff",
        "absolute-discounting",
        "kneser-ney",
        "sentence",
        "perplexity",
        "entropy",
    ] = Field(
        "add-k",
        description="The way to estimate some n-grams' probabilities; or a whole sentence's "
        "probability or perplexity; or entropy and KL divergence",
    )
    order: int | None = Field(
        None,
        ge=2,
        le=3,
        description="2 for bigrams, or 3 for trigrams; the task and the difficulty decide unless "
        "this is set",
    )
    k: Pseudocount | None = Field(
        None,
        description="The number that add-k smoothing adds to each count, in the tasks add-k, "
        "sentence and perplexity; the difficulty decides unless this is set",
    )
    first_weight: FirstWeight = Field(
        "longest",
        description="In the task interpolation, whether the first weight belongs to the longest "
        "n-gram or to the unigram",
    )
    factor: Share = Field(
        0.4,
        description="In the task backoff, the factor that each step back multiplies the score by",
    )
    discount: Share = Field(
        0.75, description="The amount that absolute discounting and Kneser-Ney take from each count"
    )
    backs_off: bool = Field(
        False,
        description="Absolute discounting and Kneser-Ney use normalised backoff in place of "
        "interpolation; for bigrams only",
    )
    source: Literal["corpus", "table"] = Field(
        "corpus",
        description="In the tasks sentence and perplexity, count the probabilities from a corpus, "
        "or read them from a table",
    )
    counts_end: bool = Field(
        True, description="In the task perplexity, the number of tokens N includes </s>"
    )
    log_base: LogBase = Field(
        "2", description="The base of the logarithms in the tasks perplexity and entropy"
    )
