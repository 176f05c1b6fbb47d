"""The ways in which tf-idf and cosines go wrong."""

from typing import Any

import numpy as np

from exercises.authoring import Mistake
from exercises.vectors.tf_idf.corpus import Corpus
from exercises.vectors.tf_idf.weights import TF, idf_of, tf_of

# The names of the mistakes that `log` adds to a step.
WRONG_BASES = ("log-base-10", "natural-log", "log-base-2")

RAW_COUNTS = Mistake(
    "raw-counts", "You wrote the counts themselves. Put each through the formula for tf.", main=True
)
OTHER_TF = {
    form: Mistake("another-tf-form", f"You took tf as {words}. Use the question's formula.")
    for form, words in (
        ("relative", "the count over the length"),
        ("log-one-plus", "log10(1 + count)"),
        ("one-plus-log", "1 + log10(count)"),
    )
}
PRESENCE = Mistake(
    "presence-for-count", "You wrote 1 for any term that occurs. Count every occurrence."
)
SMOOTHS = Mistake(
    "another-idf-form", "You added 1s to the idf, as scikit-learn does. Use the question's formula."
)
DOES_NOT_SMOOTH = Mistake(
    SMOOTHS.name, "You used the plain ln(N / df). Add 1 to N, to df and to the result.", main=True
)
COLLECTION_FREQUENCY = Mistake(
    "collection-frequency",
    "You counted every occurrence of the term. Its df is the number of documents that hold it, "
    "however often.",
    main=True,
)
NO_LOG = Mistake("no-log", "You left out the logarithm. Take the log of the ratio.", main=True)
INVERTED = Mistake(
    "inverted-ratio",
    "You divided df by N. Divide N by df, so that a rare term weighs more.",
    main=True,
)
QUERY_IN_N = Mistake(
    "counts-the-query", "You counted the query in N. It is not a document of the collection."
)
QUERY_IN_DF = Mistake(
    QUERY_IN_N.name, "You counted the query in N and df. It is not a document of the collection."
)
QUERY_UNWEIGHTED = Mistake(
    "query-without-idf", "You left the query's tf unweighted. Multiply it by idf too."
)
SUMS_WEIGHTS = Mistake(
    "sum-for-norm", "You added the weights. Add their squares, and take the square root."
)
SHARED_TERMS = Mistake(
    "norm-over-shared-terms",
    "You used only the terms that the query has. A document's norm takes in all of its terms.",
    main=True,
)
NOT_NORMALISED = Mistake(
    "not-normalised", "You left the vectors as they were. Divide each by its own norm."
)
DOT_FOR_COSINE = Mistake(
    "dot-for-cosine",
    "You gave the dot product of the tf-idf vectors. A cosine divides it by both norms.",
    main=True,
    title="Dot product in place of cosine",
)
ONE_NORM = Mistake(
    "one-norm-only",
    "You divided by the document's norm alone. Divide by the query's too.",
    title="Divides by one norm",
)
ADDS_NORMS = Mistake("adds-norms", "You divided by the sum of the norms. Divide by their product.")
LOWEST_FIRST = Mistake(
    "lowest-first",
    "You put the lowest cosine first. The most similar document has the highest.",
    title="Ranks the lowest first",
)
RANKS_BY_DOT = Mistake(
    "ranks-by-dot",
    "You ranked by dot product, which favours long documents. Rank by cosine.",
    title="Ranks by dot product",
)


def tf_mistakes(given: Corpus) -> dict[Mistake, Any]:
    counts, lengths = given.table, given.row_lengths
    others = [form for form in TF if form != given.tf]
    wrong = {OTHER_TF.get(form, RAW_COUNTS): tf_of(form, counts, lengths) for form in others}
    return wrong | {PRESENCE: tf_of(given.tf, np.minimum(counts, 1), lengths)}


def idf_mistakes(given: Corpus) -> dict[Mistake, Any]:
    df, size, form = given.frequencies, given.size, given.idf
    if form == "smooth":
        ratio = (1 + size) / (1 + df)
        wrong = {DOES_NOT_SMOOTH: np.log(size / df), NO_LOG: ratio + 1, INVERTED: 1 - np.log(ratio)}
    else:
        wrong = {NO_LOG: size / df, INVERTED: -idf_of(form, df, size)}
        wrong[SMOOTHS] = idf_of("smooth", df, size)
    if not given.df:
        wrong[COLLECTION_FREQUENCY] = idf_of(form, given.table[: len(given.names)].sum(0), size)
    if given.query:
        wrong[QUERY_IN_N] = idf_of(form, df, size + 1)
        wrong[QUERY_IN_DF] = idf_of(form, df + (given.table[-1] > 0), size + 1)
    return wrong


def norm_mistakes(given: Corpus, vectors: Any) -> dict[Mistake, Any]:
    wrong = {SUMS_WEIGHTS: vectors.sum(axis=1)}
    if given.query:
        wrong[SHARED_TERMS] = np.sqrt((vectors**2).sum(axis=1, where=vectors[-1] != 0))
    return wrong
