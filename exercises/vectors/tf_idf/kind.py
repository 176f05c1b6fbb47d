"""TF-IDF vectors for a tiny corpus, their cosines with a query, and the ranking."""

from functools import partial
from itertools import combinations
from random import Random
from typing import Any

import numpy as np

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Formula,
    Grid,
    InputError,
    Kind,
    Lines,
    Mistake,
    Names,
    Step,
    Table,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, norm, total, where
from exercises.vectors.tf_idf import mistakes as wrong
from exercises.vectors.tf_idf import tolerances
from exercises.vectors.tf_idf.corpus import MOST_DRIFT, Corpus, Scheme
from exercises.vectors.tf_idf.documents import THEMES, draw_counts
from exercises.vectors.tf_idf.tolerances import allowing
from exercises.vectors.tf_idf.weights import cosines_and_drift, idf_of, tf_of

# Drawn cosines are at least this far apart, so that no way of rounding changes the ranking.
LEAST_GAP = 0.02

# A lone hint is followed by the step's formula.
HINTS = {
    "tf": (
        "Take one row at a time, and count how often each term occurs in it.",
        "Put each count $c$ through the formula for tf. A term that is absent has 0.",
    ),
    "idf": (
        "A term that few documents hold says more about them, and so weighs more.",
        "Put $N$ and df into the formula for idf. A document adds at most 1 to df.",
    ),
    "vectors": (
        "A weight is high if the term is frequent in this row and rare in the collection.",
    ),
    "norms": (
        "The norm is the length of the whole vector, by Pythagoras.",
        r"$\sqrt{w_1^2 + w_2^2 + w_3^2}$ for a row with three weights that are not 0.",
    ),
    "unit": ("Keep each vector's direction, and make its length 1.",),
    "dots": ("Only the terms that a document shares with the query add anything.",),
    "cosines": (
        "A cosine compares directions, so the lengths of the two vectors must drop out.",
        "The dot product over the product of the two norms, which is 1 for unit vectors.",
    ),
}


def _count_table(given: Corpus) -> Table:
    header, cells = ["", *given.columns], given.table
    if given.tf == "relative":
        header, cells = [*header, "(length)"], np.c_[cells, given.row_lengths]
    pairs = zip(given.names, cells, strict=False)
    return Table(header, [[name, *map(printed, row)] for name, row in pairs])


def _collection(given: Corpus) -> list[Block]:
    opening = f"A collection has $N = {given.size}$ documents"
    blocks: list[Block] = []
    if given.documents:
        shown = "Here are some of them." if given.size > len(given.names) else ""
        pairs = zip(given.names, given.documents, strict=True)
        blocks += [say(f"{opening}. {shown}".strip()), Lines([say("%s:  %s", *p) for p in pairs])]
    else:
        blocks += [say(f"{opening}. The table gives counts of terms in those that it names.")]
        blocks += [_count_table(given)]
    if given.documents or given.query:
        rule = "The terms are: %s. Ignore capitals, punctuation and any other words."
        query = f"The query is “{given.query}”. " if given.query else ""
        blocks += [say(f"%s{rule}", query, ", ".join(given.columns))]
    if given.df:
        blocks += [Table(["", *given.columns], [["df", *map(str, given.df)]])]
    if given.lengths and given.documents:
        blocks += [Table(["", *given.names], [["length", *map(str, given.lengths)]])]
    return blocks


def _conventions(given: Corpus) -> str:
    rules = ["Here $c$ is the term's count in the document"]
    if given.tf == "relative":
        counts_terms = "the number of terms in it, counting repeats"
        rules += [f", $n$ is {'its given length' if given.lengths else counts_terms}"]
    rules += [", and df is the number of documents that hold the term."]
    if given.tf == "one-plus-log":
        rules += [" Where $c = 0$, tf is 0."]
    if given.query:
        rules += [" The query is weighted like a document, but does not count in $N$ or df."]
    if given.query and given.lengths:
        rules += [" Its length is the number of terms in it."]
    everywhere = (given.frequencies == given.size) & (given.idf != "smooth")
    if (given.query or given.normalise) and not (given.table * ~everywhere).any(axis=1).all():
        rules += [" Take any division by a norm of 0 to give 0."]
    return "".join(rules)


def statement(given: Corpus) -> list[Block]:
    tf, idf = (each.formula for each in given.weights)
    weight = r"w = \mathrm{tf} \times \mathrm{idf}"
    blocks = [
        *_collection(given),
        Formula(rf"\mathrm{{tf}} = {tf}, \qquad \mathrm{{idf}} = {idf}, \qquad {weight}"),
        say(_conventions(given)),
    ]
    length, cosine = (
        r"\left|d\right| = \sqrt{\sum_t d_t^2}",
        r"\cos(d, q) = \frac{d \cdot q}{\left|d\right| \left|q\right|}",
    )
    if given.query or given.normalise:
        blocks += [Formula(rf"{length}, \qquad {cosine}" if given.query else length)]
    return [
        *blocks,
        say("Except for idf, a box that should hold 0 earns nothing, but costs if wrong."),
    ]


def _step(given: Corpus, name: str, prompt: str, shape: Grid, weight: float, **more: Any) -> Step:
    last = "cosines" if given.query else "unit" if given.normalise else "vectors"
    role: Any = "final" if name == last else "working"
    return Step(name, prompt, shape, weight=weight, slack=1, role=role, hints=HINTS[name], **more)


def _divided(top: Expression, bottom: Expression) -> Expression:
    """A vector of zeros stays one when normalised, and its cosine is 0, as in scikit-learn."""
    return where(bottom.value != 0, top / bottom, 0)


def _dots(vectors: Expression) -> Expression:
    """Each document's dot product with the query, summed over the terms that they share."""
    products = vectors[:-1] * vectors[-1]
    return total(products, among=products.value != 0).named(r"\sum_t d_t q_t")


def work(given: Corpus, ask: Ask) -> None:
    vectors = _weigh(given, ask)
    if not (given.query or given.normalise):
        return
    shape, prompt = Grid(given.rows, baseline=0), "The norm of each tf-idf vector."
    allow, lengths = partial(allowing, given.decimals), norm(vectors)
    norms = ask(
        _step(given, "norms", prompt, shape, 1.5, without=("adds-entries",)),
        lengths,
        lambda: wrong.norm_mistakes(given, vectors.value),
        nearest=allow(lengths, tolerances.of_norms, vectors),
    )
    unit = None
    if given.normalise:
        shape = Grid(given.columns, given.rows, baseline=0)
        step = _step(given, "unit", "Each vector divided by its norm.", shape, 1)
        unit = _divided(vectors, norms[:, None])
        nearest = allow(unit, tolerances.of_unit_vectors, unit, norms)
        unit = ask(step, unit, {wrong.NOT_NORMALISED: vectors}, nearest=nearest)
    if given.query:
        cosines = _cosines(given, vectors, norms, unit, ask)
        if len(given.names) > 1:
            _rank(given, cosines.value, vectors.value[:-1] @ vectors.value[-1], ask)


def _weigh(given: Corpus, ask: Ask) -> Expression:
    table, (tf, idf) = Grid(given.columns, given.rows, baseline=0), given.weights
    rows = "each document and the query" if given.query else "each document"
    is_count, prompt = given.tf == "count", f"The tf of each term, for {rows}."
    tf = ask(
        _step(given, "tf", prompt, table, 1, exact=is_count, without=wrong.WRONG_BASES),
        tf,
        lambda: wrong.tf_mistakes(given),
        remark=(lambda: [say("Each tf is how often the term occurs.")]) if is_count else None,
    )
    shape, unlikely = Grid(given.columns), ("log-base-2",) if given.idf == "smooth" else ()
    prompt = "The idf of each term."
    idf = ask(
        _step(given, "idf", prompt, shape, 1.5, main=wrong.WRONG_BASES, without=unlikely),
        idf,
        lambda: wrong.idf_mistakes(given),
        nearest=allowing(given.decimals, idf, tolerances.of_idf, idf, given.idf == "log2"),
    )
    vectors = (tf * idf).named(r"\mathrm{tf} \times \mathrm{idf}")

    def mistakes() -> dict[Mistake, Any]:
        return {wrong.QUERY_UNWEIGHTED: np.vstack([vectors.value[:-1], tf.value[-1]])}

    step = _step(given, "vectors", f"The tf-idf vector of {rows}.", table, 1.5, symbol="w")
    nearest = allowing(given.decimals, vectors, tolerances.of_weights, tf, idf, not is_count)
    return ask(step, vectors, mistakes if given.query else None, nearest=nearest)


def _cosines(
    given: Corpus, vectors: Expression, norms: Expression, unit: Expression | None, ask: Ask
) -> Expression:
    shape, allow = Grid(given.names, baseline=0), partial(allowing, given.decimals)
    step = _step(given, "cosines", "Each document's cosine with the query.", shape, 1.5)
    if unit is not None:
        nearest = allow(cosines := _dots(unit), tolerances.of_dots, unit)
        return ask(step, cosines, lambda: {wrong.DOT_FOR_COSINE: _dots(vectors)}, nearest=nearest)
    prompt = "Each document's dot product with the query."
    nearest = allow(dots := _dots(vectors), tolerances.of_dots, vectors)
    dots = ask(_step(given, "dots", prompt, shape, 1, symbol=r"d \cdot q"), dots, nearest=nearest)
    d, q = norms[:-1], norms[-1]
    cosines = _divided(dots, d * q)
    return ask(
        step,
        cosines,
        lambda: {
            wrong.DOT_FOR_COSINE: dots,
            wrong.ONE_NORM: _divided(dots, d),
            wrong.ADDS_NORMS: _divided(dots, d + q),
        },
        nearest=allow(cosines, tolerances.of_cosines, cosines, dots, norms),
    )


def _rank(given: Corpus, cosines: Any, dots: Any, ask: Ask) -> None:
    def ranked(scores: Any) -> list[str]:
        return [given.names[at] for at in (-scores.round(9)).argsort(kind="stable")]

    def among_ties(written: Any) -> list[str]:
        """Cosines that could be written alike count as tied."""
        order = list(written[()])
        if sorted(order) != sorted(given.names):
            return ranked(cosines)
        scores = [cosines[given.names.index(name)] * 10.0**given.decimals for name in order]
        return order if all(b - a < 0.999 for a, b in combinations(scores, 2)) else ranked(cosines)

    prompt = "All the documents, the most similar to the query first. Ties may be in any order."
    hints = (
        "The closer two directions are, the nearer their cosine is to 1.",
        "Sort the documents by cosine, from the highest to the lowest.",
    )
    values = (printed(each, given.decimals) for each in sorted(cosines, reverse=True))
    ask(
        Step(
            "ranking",
            prompt,
            Names(given.names, ordered=True),
            weight=0.5,
            role="final",
            hints=hints,
        ),
        ranked(cosines),
        lambda: {wrong.LOWEST_FIRST: ranked(cosines)[::-1], wrong.RANKS_BY_DOT: ranked(dots)},
        nearest=among_ties,
        working=lambda: [Formula(r" \geq ".join(values))],
    )


def draw(random: Random, difficulty: Difficulty, options: Scheme) -> Corpus | None:
    if options.decimals == 2 and (
        options.idf == "log10" or options.tf in ("relative", "log-one-plus")
    ):
        raise InputError(
            "These tf-idf weights are too small for 2 decimals, which would spoil the cosines. "
            'Ask for more, or use tf = "count" with idf = "log2".'
        )
    counts = draw_counts(random, difficulty)
    df, size = (counts[:-1] > 0).sum(axis=0), len(counts) - 1
    vectors = (
        tf_of(options.tf, counts, counts.sum(axis=1)).value * idf_of(options.idf, df, size).value
    )
    cosines, drift = cosines_and_drift(vectors, options.decimals)
    if (gap := np.diff(np.sort(cosines)).min()) < LEAST_GAP or cosines.max() > 1 - LEAST_GAP:
        return None
    if drift > min(MOST_DRIFT, gap / 3):
        return None
    theme = random.choice(THEMES)
    terms = sorted(random.sample(theme.terms, len(df)))
    *bags, query = (np.repeat(terms, row.astype(int)).tolist() for row in counts)
    documents = [theme.document(random, bag) for bag in bags]
    return Corpus.drawn(options, documents=documents, terms=terms, query=query)


KIND = Kind(
    name="tf-idf",
    title="TF-IDF and cosine similarity",
    summary="Term weights, sparse vectors, their cosines with a query, and the ranking",
    keywords=("term frequency", "inverse document frequency", "vector space model", "cosine"),
    givens=Corpus,
    options=Scheme,
    draw=draw,
    statement=statement,
    work=work,
    variations=(
        Variation("logarithmic counts", tf="log-one-plus"),
        Variation("smoothed idf and unit vectors", idf="smooth", normalise=True),
    ),
)
