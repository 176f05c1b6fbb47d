"""Train naive Bayes on a few documents, and classify another."""

from random import Random
from typing import Any

import numpy as np

from exercises.authoring import (
    Ask,
    Block,
    Choice,
    Difficulty,
    Kind,
    Mistake,
    Step,
    Table,
    Variation,
    printed,
    say,
)
from exercises.classification.naive_bayes.corpus import draw_corpus
from exercises.classification.naive_bayes.givens import NaiveBayes, Options
from exercises.engine.maths import Expression, log, product, symbol, total, where
from exercises.log_base import BASE_VALUES, LOG_SIGNS, LOGARITHMS

UNIFORM_PRIOR = Mistake(
    "uniform-prior",
    "You gave every class the same prior. A class's prior is its share of the training data.",
)
OTHER_PRIOR = Mistake(
    "other-prior", "You mixed up shares of documents and of tokens. The question says which to use."
)
TOKENS_FOR_TYPES = Mistake(
    "tokens-for-types", "You counted every token. The vocabulary has each different word once."
)
ADDS_VOCABULARIES = Mistake(
    "adds-vocabularies", "You counted a word once for each class. The classes share one vocabulary."
)
TYPES_FOR_TOKENS = Mistake(
    "types-for-tokens", "You counted each class's different words. Add up over all its documents."
)
NO_CLIPPING = Mistake(
    "no-clipping",
    "You counted every occurrence. In this model a word counts once in each document.",
    main=True,
)
CLASS_VOCABULARY = Mistake(
    "class-vocabulary",
    "You smoothed with each class's own vocabulary. Use the vocabulary of all classes together.",
    main=True,
    title="Smooths with the class's own vocabulary",
)
SMOOTHS_TOP_ONLY = Mistake(
    "smooths-numerator-only",
    "You added k to the counts, but nothing to the denominator. Add k to it once for every "
    "possible outcome.",
    main=True,
)
DIVIDES_BY_DOCUMENTS = Mistake(
    "divides-by-documents",
    "You divided by the class's documents. This model divides by the class's tokens.",
    main=True,
)
ADDS_VOCABULARY = Mistake(
    "smooths-with-vocabulary",
    "You added k|V| to the denominator. A word is either present or absent, so add 2k.",
    main=True,
)
NO_SMOOTHING = Mistake("no-smoothing", "You used the raw counts. Smooth them first.")
NO_PRIOR = Mistake("no-prior", "You used the likelihoods alone. Include the prior.", main=True)
REPEAT_ONCE = Mistake(
    "repeat-once",
    "You scored a repeated word once. Use its likelihood each time that it occurs.",
    main=True,
    title="Scores a repeated word once",
)
SCORES_REPEATS = Mistake(
    "scores-repeats",
    "You scored a repeated word each time. In the test document too, a word counts only once.",
)
IGNORES_ABSENT = Mistake(
    "ignores-absent",
    "You scored only the words that are present. Each absent word gives 1 − P(w | c).",
    main=True,
    title="Ignores absent words",
)
NOT_NORMALISED = Mistake(
    "not-normalised", "You stopped at the joint probabilities. Divide each by their sum."
)

MODELS = {
    "multinomial": "Train a multinomial naive Bayes classifier on these documents.",
    "binary": "Train a binary multinomial naive Bayes classifier on these documents: a word "
    "counts at most once in each document, both in training and in testing.",
    "bernoulli": "Train a Bernoulli naive Bayes classifier on these documents: each word of the "
    "vocabulary is either present in a document or absent from it.",
}
UNKNOWN_WORDS = {
    "drop": "Drop any test word that is in no training document.",
    "unk": "Read any test word that is in no training document as UNK, and count UNK as one "
    "word of the vocabulary.",
}

# In a drawn problem, the best class is more than this many times as probable as the next.
CLEAR_LEAD = 1.25


def statement(given: NaiveBayes) -> list[Block]:
    rows = [(label, " ".join(words)) for words, label in given.train]
    smoothing = f"Use add-$k$ smoothing with $k = {printed(given.k)}$."
    rules = [
        smoothing if given.k else "Use no smoothing.",
        f"A class's prior is its share of the training {given.prior}"
        + (", repeats included." if given.prior == "tokens" else "."),
        UNKNOWN_WORDS[given.unknown],
    ]
    words = {*given.vocabulary, *given.test}
    if len({word.casefold() for word in words}) < len(words):
        rules.append("Words that differ in capitals are different words.")
    return [
        say(MODELS[given.task]),
        Table(["class", "document"], rows, wordy=True),
        say("Then classify the test document $d$: “%s”.", " ".join(given.test)),
        say(" ".join(rules)),
    ]


def work(given: NaiveBayes, ask: Ask) -> None:
    priors = ask_priors(given, ask)
    estimate = ask_bernoulli if given.task == "bernoulli" else ask_multinomial
    scores = ask_scores(given, ask, priors, estimate(given, ask))
    if given.score == "posterior":
        step = Step(
            "posteriors",
            r"The posterior $P(c \mid d)$ of each class.",
            role="final",
            hints=("The posteriors are in proportion to the joint probabilities, and sum to 1.",),
            symbol=r"P(c \mid d)",
            figures=3,
        )
        ask(step, scores / total(scores), {NOT_NORMALISED: scores})
    best, *tied = best_classes(given.classes, scores.value)
    hints = (
        "The classifier picks the most probable class.",
        r"Choose the class $c$ with the largest $P(c, d)$.",
    )
    prompt = "Which class does the classifier choose?"
    ask(
        Step("class", prompt, Choice(given.classes), weight=0.5, role="final", hints=hints),
        best,
        also=tied,
    )


def best_classes(classes: tuple[str, ...], scores: Any) -> list[str]:
    is_best = np.isclose(scores, scores.max(), rtol=1e-9, atol=0)
    return [label for label, wins in zip(classes, is_best, strict=True) if wins] or [classes[0]]


def ask_priors(given: NaiveBayes, ask: Ask) -> Expression:
    counts, others = given.documents, given.tokens(clipped=False)
    if given.prior == "tokens":
        counts, others = others, counts
    step = Step(
        "priors",
        "The prior $P(c)$ of each class.",
        weight=0.5,
        hints=(f"Count the training {given.prior} of each class, and of all classes together.",),
        symbol="P(c)",
        figures=3,
    )
    shares = symbol("n_c", counts, given.classes) / symbol("n", counts.sum())
    uniform = np.full(len(counts), 1 / len(counts))
    return ask(step, shares, {OTHER_PRIOR: others / others.sum(), UNIFORM_PRIOR: uniform})


def likelihood_step(idea: str) -> Step:
    prompt = r"The likelihood $P(w \mid c)$ of each of these words, in each class."
    return Step("likelihoods", prompt, weight=2, hints=(idea,), symbol=r"P(w \mid c)", figures=3)


def ask_multinomial(given: NaiveBayes, ask: Ask) -> Expression:
    class_types = np.array([len(bag) for bag in given.bags(given.clips)])
    all_tokens = given.tokens(clipped=False)
    hints = ("List the words of all the training documents.", "Count each different word once.")
    size = ask(
        Step(
            "vocabulary", "The size $|V|$ of the vocabulary.", weight=0.5, hints=hints, symbol="|V|"
        ),
        symbol("", len(given.vocabulary)),
        {TOKENS_FOR_TYPES: all_tokens.sum(), ADDS_VOCABULARIES: class_types.sum()},
        working=lambda: [say("The vocabulary is: %s.", ", ".join(given.vocabulary))],
    )
    repeats = "once" if given.clips else "each time"
    hints = ("Add up the class's documents.", f"A word that a document repeats counts {repeats}.")
    prompt = "The number of tokens $N_c$ that the model counts in each class."
    tokens = ask(
        Step("tokens", prompt, weight=0.5, hints=hints, symbol="N_c"),
        symbol("", given.tokens(given.clips), given.classes),
        ({NO_CLIPPING: all_tokens} if given.clips else {}) | {TYPES_FOR_TOKENS: class_types},
    )

    k, counts = symbol("k", given.k), word_counts(given)
    top, n = counts.value + given.k, tokens.value[:, None]
    mistakes = {DIVIDES_BY_DOCUMENTS: top / (given.documents[:, None] + given.k * size.value)}
    if given.k:
        mistakes[CLASS_VOCABULARY] = top / (n + given.k * class_types[:, None])
        mistakes |= {SMOOTHS_TOP_ONLY: top / n, NO_SMOOTHING: counts.value / n}
    if given.clips:
        mistakes[NO_CLIPPING] = (given.counts(False) + given.k) / (n + given.k * size.value)
    step = likelihood_step("Smoothing adds $k$ to the count of every word of the vocabulary.")
    return ask(step, (counts + k) / (tokens[:, None] + k * size), mistakes)


def ask_bernoulli(given: NaiveBayes, ask: Ask) -> Expression:
    k, counts = symbol("k", given.k), word_counts(given)
    documents = symbol("D_c", given.documents)[:, None]
    top, n = counts.value + given.k, documents.value
    mistakes = {NO_CLIPPING: (given.counts(clipped=False) + given.k) / (n + 2 * given.k)}
    if given.k:
        mistakes[ADDS_VOCABULARY] = top / (n + given.k * len(given.vocabulary))
        mistakes |= {SMOOTHS_TOP_ONLY: top / n, NO_SMOOTHING: counts.value / n}
    step = likelihood_step(
        "Of the class's $D_c$ documents, count those that have the word. Smoothing adds $k$ "
        "documents with it, and $k$ without."
    )
    return ask(step, (counts + k) / (documents + 2 * k), mistakes)


def word_counts(given: NaiveBayes) -> Expression:
    return symbol(r"\mathrm{count}(w, c)", given.counts(given.clips), given.classes, given.words)


def ask_scores(
    given: NaiveBayes, ask: Ask, priors: Expression, likelihoods: Expression
) -> Expression:
    every_token = likelihoods[:, given.known_tokens]
    if given.task == "bernoulli":
        present = np.isin(given.words, given.known_tokens)
        factors = where(present, likelihoods, 1 - likelihoods)
        wrong_factors = {IGNORES_ABSENT: likelihoods.value[:, present]}
        idea = r"A word gives $P(w \mid c)$ if it is present, and $1 - P(w \mid c)$ if it is not."
    elif given.task == "binary":
        factors, wrong_factors = likelihoods, {SCORES_REPEATS: every_token.value}
        idea = "The prior and each different word of the test document give one factor each."
    else:
        factors, wrong_factors = every_token, {REPEAT_ONCE: likelihoods.value}
        idea = "The prior and each token of the test document give one factor each."
    mistakes = {each: priors.value * rows.prod(axis=1) for each, rows in wrong_factors.items()}
    mistakes[NO_PRIOR] = factors.value.prod(axis=1)

    factor = r"P(x_w \mid c)" if given.task == "bernoulli" else r"P(w \mid c)"
    common: dict[str, Any] = {"weight": 2, "role": "final", "hints": (idea,)}
    if given.score != "log":
        prompt = "The joint probability $P(c, d)$ of each class and the test document."
        step = Step("scores", prompt, symbol="P(c, d)", figures=3, **common)
        return ask(step, (priors * product(factors)).named(rf"P(c) \prod_w {factor}"), mistakes)
    base, sign = given.log_base, LOG_SIGNS[given.log_base]
    prompt = f"The score ${sign} P(c, d)$ of each class, with {LOGARITHMS[base]}."
    scores = log(priors, base) + total(log(factors, base))
    return ask(
        Step("scores", prompt, symbol=f"{sign} P(c, d)", **common),
        scores.named(rf"{sign} P(c) + \sum_w {sign} {factor}"),
        {each: log(joint, base) for each, joint in mistakes.items()},
    )


def draw(random: Random, difficulty: Difficulty, options: Options) -> NaiveBayes | None:
    given = draw_corpus(random, difficulty, options)
    if given is None or not is_instructive(given):
        return None
    solver = Ask()
    work(given, solver)
    *_, second, best = np.sort(solver.asked["scores"].value)
    lead = BASE_VALUES[given.log_base] ** (best - second) if given.score == "log" else best / second
    return given if round(lead, 9) > CLEAR_LEAD else None


def is_instructive(given: NaiveBayes) -> bool:
    """Whether the classes' token counts all differ, and some test word needs smoothing."""
    sizes = given.tokens(given.clips).tolist()
    in_test = np.isin(given.words, given.test)
    return len(set(sizes)) == len(sizes) and not given.counts(given.clips)[:, in_test].all()


KIND = Kind(
    name="naive-bayes",
    title="Naive Bayes",
    summary="Estimate priors and smoothed likelihoods, and classify a document",
    givens=NaiveBayes,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=[
        Variation("Binary counts", task="binary"),
        Variation("The Bernoulli model", task="bernoulli"),
        Variation("Log scores", score="log"),
        Variation("Posteriors, with UNK", score="posterior", unknown="unk"),
        Variation("Add-0.5 smoothing", k=0.5),
    ],
    keywords=[
        "text classification",
        "sentiment",
        "multinomial",
        "Laplace smoothing",
        "add-one",
        "bag of words",
        "prior",
        "likelihood",
    ],
)
