"""The cross-entropy loss of a decoder on one target sentence."""

from functools import cached_property, partial
from random import Random
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Bars,
    Block,
    Conventions,
    Difficulty,
    Formula,
    Frame,
    Grid,
    Kind,
    Mistake,
    Row,
    Rows,
    Step,
    Table,
    Variation,
    Words,
    printed,
    say,
)
from exercises.engine.maths import Expression, exp, log, symbol, total
from exercises.errors import quoted
from exercises.language_models.seq2seq_loss.change_of_base import (
    nearest_quotients,
    perplexity_through_ln,
)
from exercises.log_base import LOG_SIGNS, LogBase
from exercises.parsing.grammar import draw_sentence

END = "</s>"

TOP_WORD = Mistake(
    "top-word",
    "You took the highest probability at each step. Take the target token's, even when the "
    "decoder preferred another.",
    main=True,
    title="Takes the likeliest word",
)
WRONG_BASES = ("natural-log", "log-base-2", "log-base-10")
NO_MINUS = Mistake(
    "no-minus-sign",
    "You left out the minus sign. The log of a probability is negative, and the loss is positive.",
    main=True,
)
NEGATIVE_TOTAL = Mistake(NO_MINUS.name, NO_MINUS.explanation)
ENTROPY = Mistake(
    "weights-by-probability",
    "You multiplied each log by its probability, as for entropy. Each term is just −log p.",
)
WHOLE_VOCABULARY = Mistake(
    "whole-vocabulary",
    "You added a term for every word of the vocabulary. Only the target token has a term.",
    title="Sums over the whole vocabulary",
)
MEAN_FOR_SUM = Mistake(
    "mean-for-sum", "You averaged the terms. The total is their sum, undivided.", main=True
)
PRODUCT = Mistake(
    "multiplies-probabilities",
    "You multiplied the probabilities, which gives the sentence's probability. The loss is minus "
    "its log: the sum of the terms.",
)
DROPS_LAST = Mistake(
    "drops-last-token", "You left out the last token. Every listed token has a term, </s> too."
)
TOTAL_AS_EXPONENT = Mistake(
    "perplexity-from-total", "You raised the base to the total loss. Raise it to the mean loss."
)


class Options(Conventions):
    log_base: LogBase = Field("e", description="The base of the logarithm")
    mean: bool = Field(False, description="Go on to the mean loss per token")
    perplexity: bool = Field(False, description="Go on to the mean loss and the perplexity")


class Givens(Options):
    probabilities: Row | None = None
    target: Words | None = None
    vocabulary: Words | None = None
    distributions: Rows | None = None

    @cached_property
    def picked(self) -> tuple[float, ...]:
        """The probability of each target token."""
        if self.target and self.vocabulary and self.distributions:
            rows = zip(self.target, self.distributions, strict=True)
            return tuple(row[self.vocabulary.index(token)] for token, row in rows)
        return self.probabilities or ()

    @cached_property
    def places(self) -> float:
        return symbol("p", self.distributions or self.picked).places

    @property
    def in_bits(self) -> bool:
        """Few calculators have a key for base 2, so students divide one rounded log by another."""
        return self.log_base == "2"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        tokens = self.target or [f"token {at}" for at in range(1, len(self.picked) + 1)]
        if len(set(tokens)) == len(tokens):
            return tuple(tokens)
        return tuple(f"{at}. {token}" for at, token in enumerate(tokens, 1))

    @model_validator(mode="after")
    def _has_a_loss(self) -> Self:
        if self.probabilities and not (self.vocabulary or self.distributions):
            rows = len(self.probabilities)
        elif self.target and self.vocabulary and self.distributions and not self.probabilities:
            rows = len(self.distributions)
            _check_table(self.target, self.vocabulary, self.distributions)
        else:
            raise ValueError(
                "give either `probabilities`, or `target`, `vocabulary` and `distributions`."
            )
        if self.target and len(self.target) != rows:
            raise ValueError(
                f"the target has {len(self.target)} tokens, but there are {rows} steps."
            )
        for label, probability in zip(self.labels, self.picked, strict=True):
            if not 0 < probability <= 1:
                raise ValueError(
                    f"the probability of {quoted(label)} is {printed(probability)}. It must be at "
                    "most 1, and above 0, where the loss would be infinite."
                )
        return self


def _check_table(target: tuple[str, ...], vocabulary: tuple[str, ...], rows: Rows) -> None:
    if len(set(vocabulary)) < len(vocabulary):
        raise ValueError("the vocabulary lists a word twice.")
    if missing := [token for token in target if token not in vocabulary]:
        raise ValueError(f"the target token {quoted(missing[0])} is not in the vocabulary.")
    if len(rows[0]) != len(vocabulary):
        raise ValueError(
            f"the vocabulary has {len(vocabulary)} words, but a distribution has {len(rows[0])}."
        )
    for number, row in enumerate(rows, 1):
        if min(row) < 0 or abs(sum(row) - 1) > 0.025:
            raise ValueError(
                f"distribution {number} must be probabilities that sum to 1; "
                f"its sum is {printed(sum(row))} and its least is {printed(min(row))}."
            )


def _table(given: Givens, stress_targets: bool = False) -> Table:
    if not (given.target and given.vocabulary and given.distributions):
        return Table(["target", *given.labels], [["probability", *map(printed, given.picked)]])
    places = 2 if given.places <= 2 else None
    targets = [(at, given.vocabulary.index(token) + 1) for at, token in enumerate(given.target)]
    return Table(
        ["", *given.vocabulary],
        [
            [f"step {number}", *(printed(each, places) for each in row)]
            for number, row in enumerate(given.distributions, 1)
        ],
        targets if stress_targets else (),
    )


def statement(given: Givens) -> list[Block]:
    target = f"the target “{' '.join(given.target)}”" if given.target else "a target sentence"
    shows = (
        "distribution over the vocabulary" if given.distributions else "probability of the target"
    )
    logarithm = (
        "the natural logarithm" if given.log_base == "e" else f"logarithms to base {given.log_base}"
    )
    return [
        say(
            f"A decoder is trained on %s, with teacher forcing. The table gives its {shows} "
            "at each step.",
            target,
        ),
        _table(given),
        Formula(rf"L = \sum_{{t=1}}^{{T}} -{LOG_SIGNS[given.log_base]} p_t"),
        say(
            f"Here $p_t$ is the probability of the target token at step $t$. Use {logarithm}, and "
            f"count all $T = {len(given.picked)}$ tokens."
        ),
    ]


def work(given: Givens, ask: Ask) -> None:
    picked = np.array(given.picked)
    if given.distributions:
        picked = _pick(given, given.distributions, ask)
    losses = _losses(given, symbol("p_t", picked, given.labels), ask)

    goes_on = given.mean or given.perplexity
    hints = "Every listed token adds its own loss.", r"$L = \sum_t -\log p_t$, undivided."
    step = Step(
        "total",
        "The total loss, $L$.",
        slack=1,
        role="claim" if goes_on else "final",
        hints=hints,
        symbol="L",
    )
    loss = ask(
        step,
        total(losses),
        lambda: {
            MEAN_FOR_SUM: losses.value.mean(),
            NEGATIVE_TOTAL: -losses.value.sum(),
            PRODUCT: picked.prod(),
            DROPS_LAST: losses.value[:-1].sum(),
        },
    )
    if goes_on:
        _per_token(given, loss, ask)


def _pick(given: Givens, table: Rows, ask: Ask) -> Any:
    step = Step(
        "probabilities",
        "The probability $p_t$ of each target token.",
        Grid(given.labels),
        slack=0 if given.places <= given.decimals else 1,
        hints=(
            "At each step, look up the word that the target has there, whichever the decoder "
            "prefers.",
            "$p_t$ is the entry in row $t$, under the target's token number $t$.",
        ),
    )
    return ask(
        step,
        np.array(given.picked),
        lambda: {TOP_WORD: np.max(table, axis=1)},
        working=lambda: [_table(given, stress_targets=True)],
    )


def _losses(given: Givens, p: Expression, ask: Ask) -> Expression:
    losses = -log(p, given.log_base)
    if given.in_bits:
        losses = ask.aside(losses, lambda rough: -rough(np.log(p.value)) / rough(np.log(2)))

    def mistakes() -> dict[Mistake, Any]:
        wrong = {NO_MINUS: -losses.value, ENTROPY: p.value * losses.value}
        if table := given.distributions:
            wrong[WHOLE_VOCABULARY] = -log(np.array(table), given.log_base).value.sum(axis=1)
        return wrong

    def pictures() -> list[Frame]:
        before = Bars("probabilities", given.labels, p.value.tolist(), given.decimals, full=1)
        after = Bars("losses", given.labels, losses.value.tolist(), given.decimals)
        return [
            Frame(say("The model gave each target token this probability."), [before]),
            Frame(say("The less likely the token, the larger its loss."), [after]),
        ]

    step = Step(
        "losses",
        f"Each token's loss, $-{LOG_SIGNS[given.log_base]} p_t$.",
        weight=2,
        slack=1,
        main=WRONG_BASES,
        hints=(
            "A likely target costs little and an unlikely one much. No loss is negative.",
            r"$-\log p_t$, in the base that the question gives; $\log_2 p = \ln p / \ln 2$.",
        ),
    )
    nearest = partial(nearest_quotients, p.value, given.decimals) if given.in_bits else None
    return ask(step, losses, mistakes, nearest=nearest, pictures=pictures)


def _per_token(given: Givens, loss: Expression, ask: Ask) -> None:
    def raised(power: Expression) -> Expression:
        return exp(power) if given.log_base == "e" else int(given.log_base) ** power

    step = Step(
        "mean",
        "The mean loss per token",
        weight=0.5,
        slack=1,
        role="claim" if given.perplexity else "final",
        hints=("Share the total among all the tokens.",),
    )
    mean = ask(step, loss / symbol("T", len(given.picked)))
    if given.perplexity:
        step = Step(
            "perplexity",
            "The perplexity",
            weight=0.5,
            slack=1.5,
            role="final",
            hints=("Undo the logarithm of the mean loss.",),
        )
        perplexity = raised(mean)
        through_ln = partial(perplexity_through_ln, given.picked, given.decimals, perplexity.value)
        nearest = through_ln if given.log_base == "10" else None
        ask(step, perplexity, lambda: {TOTAL_AS_EXPONENT: raised(loss)}, nearest=nearest)


WORDS = {"easy": 3, "medium": 4, "hard": 6}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    target = [*draw_sentence(random, WORDS[difficulty]).words, END]
    vocabulary = [*sorted(target[:-1], key=str.casefold), END]
    # At some steps the decoder prefers another word, or the top word would pass for the target.
    doubtful = random.sample(range(len(target)), len(target) // 2 - (len(target) == 4))
    sure, unsure = (
        random.sample(range(51, 91), len(target)),
        random.sample(range(8, 31), len(target)),
    )
    distributions = []
    for at, token in enumerate(target):
        percent = {token: unsure[at] if at in doubtful else sure[at]}
        rivals = random.sample([word for word in vocabulary if word != token], len(target) - 1)
        if at in doubtful:
            percent[rivals.pop()] = random.randint(42, 60)
        cuts = sorted(random.sample(range(1, 100 - sum(percent.values())), len(rivals) - 1))
        edges = [0, *cuts, 100 - sum(percent.values())]
        percent |= {word: edges[at + 1] - edges[at] for at, word in enumerate(rivals)}
        distributions.append([percent[word] / 100 for word in vocabulary])
    return Givens.drawn(options, target=target, vocabulary=vocabulary, distributions=distributions)


KIND = Kind(
    name="seq2seq-loss",
    title="Sequence-to-sequence loss",
    summary="The target tokens' probabilities, their losses and the total",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    telltale="total",
    keywords=("cross-entropy", "teacher forcing", "negative log-likelihood", "perplexity"),
    variations=(
        Variation("with perplexity", perplexity=True),
        Variation("logarithms to base 2", log_base="2"),
    ),
)
