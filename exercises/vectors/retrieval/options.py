"""The conventions on which courses differ, by task."""

from typing import Literal

from pydantic import Field

from exercises.log_base import LogBase
from exercises.three_decimals import ThreeDecimals


class Weighting(ThreeDecimals):
    idf: Literal["plain", "okapi", "lucene"] = Field(
        "plain",
        description="In the task bm25, idf is the logarithm of N / n (plain), of (N − n + 0.5) / "
        "(n + 0.5) (okapi), or of 1 plus that (lucene)",
    )
    log_base: LogBase = Field("e", description="In the task bm25, the base of the logarithm in idf")
    k1: float = Field(
        1.2,
        ge=0.1,
        le=10,
        description="In the task bm25, the constant k1: the larger it is, the more a repeated "
        "term counts",
    )
    b: float = Field(
        0.75,
        ge=0,
        le=1,
        description="In the task bm25, the constant b: how much a document's length matters, from "
        "0 to 1",
    )
    k1_plus_1: bool = Field(
        True, description="In the task bm25, each term's weight has the factor k1 + 1"
    )


class Averaging(ThreeDecimals):
    divisor: Literal["relevant", "retrieved"] = Field(
        "relevant",
        description="In the task precision, average precision divides by the number of all "
        "relevant documents, or of those that were retrieved",
    )


class Gains(ThreeDecimals):
    gain: Literal["linear", "exponential"] = Field(
        "linear",
        description="In the task ndcg, a grade g gains g (linear) or 2^g − 1 (exponential)",
    )
    discount: Literal["rank-plus-1", "rank"] = Field(
        "rank-plus-1",
        description="In the task ndcg, the gain at rank i is divided by log2(i + 1), or by "
        "log2(i) from rank 2 on",
    )
    ideal: Literal["judged", "returned"] = Field(
        "judged",
        description="In the task ndcg, the ideal list is made from all judged documents, or only "
        "from those returned",
    )


class Options(Weighting, Averaging, Gains):
    task: Literal["bm25", "precision", "mrr", "ndcg"] = Field(
        "bm25",
        description="BM25 scores, precision at k with mean average precision, mean reciprocal "
        "rank, or nDCG",
    )
