"""A tiny corpus with its weighting scheme: the givens of tf-idf."""

import unicodedata
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from exercises.authoring import Conventions, Token
from exercises.engine.maths import Expression
from exercises.errors import counted, quoted
from exercises.vectors.tf_idf.weights import IdfForm, TfForm, cosines_and_drift, idf_of, tf_of

MOST_TERMS = 16
MOST_DOCUMENTS = 10
QUERY = "query"

# How far the rounding of a dot product and two norms may move a cosine.
MOST_DRIFT = 0.03


def words_of(text: str) -> list[str]:
    """The lower-cased words, split at spaces and at any punctuation but hyphens and apostrophes."""
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    marks = [each for each in set(text) - set("-'") if unicodedata.category(each)[0] == "P"]
    words = text.translate(dict.fromkeys(map(ord, marks), " ")).split()
    return list(filter(None, (word.strip("-'") for word in words)))


def _joined(document: Any) -> Any:
    if not isinstance(document, list | tuple) or not all(isinstance(w, str) for w in document):
        return document
    if split := [word for word in document if len(words_of(word)) > 1]:
        raise ValueError(f"{quoted(split[0])} is more than one word. Join its parts with hyphens.")
    return " ".join(document)


def _one_line(text: str) -> str:
    if not words_of(text) or not (line := " ".join(text.split())).isprintable():
        raise ValueError("must be visible text with at least one word.")
    return line


Document = Annotated[
    str, Field(max_length=400), BeforeValidator(_joined), AfterValidator(_one_line)
]
Count = Annotated[int, Field(ge=0, le=1_000_000)]
Total = Annotated[int, Field(ge=1, le=10**12)]


class Scheme(Conventions):
    decimals: int = Field(4, ge=2, le=6, description="Decimal places asked for")
    tf: TfForm = Field(
        "count",
        description="The tf of a count c, in the order of the choices: c, c / length, log10(1 + "
        "c), or 1 + log10(c)",
    )
    idf: IdfForm = Field(
        "log10",
        description="The logarithm in idf = log(N / df), or scikit-learn's smooth form, ln((1 + "
        "N) / (1 + df)) + 1",
    )
    normalise: bool = Field(False, description="Scale each vector to an L2 norm of 1")


class Corpus(Scheme):
    documents: tuple[Document, ...] | None = Field(None, min_length=1, max_length=MOST_DOCUMENTS)
    terms: tuple[Token, ...] | None = Field(None, min_length=1, max_length=MOST_TERMS)
    counts: tuple[tuple[Count, ...], ...] | None = Field(
        None, min_length=1, max_length=MOST_DOCUMENTS
    )
    lengths: tuple[Total, ...] | None = None
    df: tuple[Total, ...] | None = None
    N: Total | None = None
    query: Document | None = None

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.terms or tuple(sorted(set(words_of(" ".join(self.documents or ())))))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(f"D{at + 1}" for at in range(len(self.documents or self.counts or ())))

    @property
    def rows(self) -> tuple[str, ...]:
        return (*self.names, QUERY) if self.query else self.names

    @property
    def size(self) -> int:
        return self.N or len(self.names)

    @cached_property
    def _counted(self) -> tuple[tuple[int, ...], ...]:
        terms = [" ".join(words_of(term)) for term in self.columns]
        texts = filter(None, [*(self.documents or ()), self.query])
        return (*(self.counts or ()), *(tuple(map(words_of(t).count, terms)) for t in texts))

    @property
    def table(self) -> Any:
        """The counts, with the query's as the last row."""
        return np.array(self._counted, float)

    @property
    def row_lengths(self) -> Any:
        lengths: Any = self.table.sum(axis=1)
        lengths[: len(self.lengths or ())] = self.lengths or ()
        return lengths

    @property
    def frequencies(self) -> Any:
        return np.array(self.df or (self.table[: len(self.names)] > 0).sum(axis=0), float)

    @cached_property
    def weights(self) -> tuple[Expression, Expression]:
        """The tf and the idf."""
        tf = tf_of(self.tf, self.table, self.row_lengths)
        return tf, idf_of(self.idf, self.frequencies, self.size)

    @model_validator(mode="after")
    def _can_be_weighted(self) -> Self:
        if bool(self.documents) == bool(self.counts) or (self.counts and not self.terms):
            raise ValueError("give either `documents`, or `terms` and `counts`.")
        self._check_terms()
        self._check_sizes()
        self._check_frequencies()
        vectors = np.multiply(*(each.value for each in self.weights))
        if not vectors.any():
            raise ValueError("every weight is 0, since every term is in every document.")
        if self.query:
            self._check_cosines(vectors)
        return self

    def _check_terms(self) -> None:
        if len(self.columns) > MOST_TERMS:
            raise ValueError(
                f"the documents have {len(self.columns)} different words, and the limit is "
                f"{MOST_TERMS}. List those that count in `terms`."
            )
        spelt = [words_of(term) for term in self.columns]
        for term, words in zip(self.columns, spelt, strict=True):
            if len(words) != 1 and (self.documents or self.query):
                raise ValueError(f"the term {quoted(term)} must be one word, to be found in text.")
            if spelt.count(words) > 1:
                raise ValueError(f"the term {quoted(term)} is listed twice.")

    def _check_sizes(self) -> None:
        terms = counted(len(self.columns), "term")
        if any(len(row) != len(self.columns) for row in self.counts or ()):
            raise ValueError(
                f"`counts` needs a row for each document, with a count of its {terms}."
            )
        if (self.df is None) != (self.N is None):
            raise ValueError("give both `df` and `N`, or neither.")
        if self.df is not None and len(self.df) != len(self.columns):
            raise ValueError(f"`df` needs a number for each of the {terms}.")
        if self.lengths is not None and self.tf != "relative":
            raise ValueError('`lengths` is used only with tf = "relative".')
        if self.lengths is not None and len(self.lengths) != len(self.names):
            raise ValueError("`lengths` needs a number for each document.")
        for name, row, length in zip(self.rows, self.table, self.row_lengths, strict=True):
            if not length:
                raise ValueError(f"{name} has none of the terms.")
            if length < row.sum():
                raise ValueError(f"{name} has {row.sum():.0f} terms, more than its length.")

    def _check_frequencies(self) -> None:
        if self.size < len(self.names):
            raise ValueError(f"`N` is {self.size}, but {len(self.names)} documents are shown.")
        shown = (self.table[: len(self.names)] > 0).sum(axis=0)
        for term, df, least in zip(self.columns, self.frequencies, shown, strict=True):
            if not df:
                raise ValueError(f"no document has the term {quoted(term)}, so it has no idf.")
            if not least <= df <= self.size:
                raise ValueError(
                    f"the df of {quoted(term)} is {df:.0f}, not from {least} to {self.size}."
                )

    def _check_cosines(self, vectors: Any) -> None:
        if not vectors[-1].any():
            raise ValueError("the query has no cosines: each of its terms has an idf of 0.")
        cosines, moved = cosines_and_drift(vectors, self.decimals)
        if not cosines.any():
            raise ValueError("every cosine is 0. Give the query a rare term from a document.")
        if moved > MOST_DRIFT:
            raise ValueError(
                f"the weights are so small that rounding to {self.decimals} decimals could move a "
                f"cosine by {moved:.2f}. Ask for more `decimals`, or use a tf that is larger."
            )
