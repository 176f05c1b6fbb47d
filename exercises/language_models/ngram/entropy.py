"""Entropy, cross-entropy and KL divergence."""

from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Mistake,
    Size,
    Step,
    Table,
    Task,
    Words,
    printed,
    say,
)
from exercises.engine.maths import Expression, either, log, symbol, total
from exercises.language_models.ngram.options import Options
from exercises.language_models.ngram.sentences import NO_MINUS
from exercises.language_models.probabilities import Probability, draw_distribution, require_total
from exercises.log_base import LOG_SIGNS, LogBase, likeliest_wrong_base
from exercises.parsing import lexicon
from exercises.three_decimals import ThreeDecimals

UNWEIGHTED = Mistake(
    "unweighted-logs",
    "You took the plain mean of the logarithms. Weight each by its probability.",
    main=True,
)
SWAPPED = Mistake(
    "swaps-distributions",
    "You swapped the distributions. The weights come from p, and the logarithms from q.",
    main=True,
)
MODEL_ENTROPY = Mistake("entropy-of-q", "You weighted by q, which gives q's entropy. Weight by p.")
NEGATED = Mistake(
    "negative-divergence", "You subtracted the wrong way round. KL is never negative.", main=True
)

Distribution = tuple[Annotated[Probability, Field(gt=0)], ...]


class Entropy(ThreeDecimals):
    task: Literal["entropy"] = "entropy"
    words: Annotated[Words, Size("n", most=10)]
    p: Annotated[Distribution, Size("n")]
    q: Annotated[Distribution | None, Size("n")] = None
    log_base: LogBase = "2"

    @model_validator(mode="after")
    def _are_distributions(self) -> Self:
        require_total(self.p, "the entries of p")
        require_total(self.q or (), "the entries of q", is_whole=False)
        return self


def statement(given: Entropy) -> list[Block]:
    rows = [[name, *map(printed, row)] for name, row in (("p", given.p), ("q", given.q)) if row]
    lead, aim = "The next word has the true distribution $p$.", "the entropy of $p$"
    if given.q:
        lead += " A model predicts $q$."
        aim += ", the cross-entropy $H(p, q)$, and the KL divergence $D(p, q)$ of $q$ from $p$"
    table = Table(["", *given.words], rows)
    return [say(lead), table, say(f"Find {aim}. Use ${LOG_SIGNS[given.log_base]}$.")]


def _ask_logs(given: Entropy, ask: Ask, name: str, of: Expression) -> Expression:
    step = Step(
        f"logs{name}",
        "The logarithms",
        weight=2,
        symbol=f"{LOG_SIGNS[given.log_base]}({of.formula})",
        main=(likeliest_wrong_base(given.log_base),),
    )
    return ask(step, log(of, given.log_base))


def work(given: Entropy, ask: Ask) -> None:
    p = symbol("p", given.p, given.words)
    logs_p = _ask_logs(given, ask, "P", p)
    idea = "Entropy is the surprise that you expect, on average."
    entropy = ask(
        Step("entropy", "The entropy", weight=2, role="final", symbol="H(p)", hints=(idea,)),
        -total(p * logs_p).named(f"\\sum p {logs_p.formula}"),
        {NO_MINUS: total(p * logs_p), UNWEIGHTED: -logs_p.value.mean()},
    )
    if not given.q:
        return

    q = symbol("q", given.q, given.words)
    logs_q = _ask_logs(given, ask, "Q", q)
    idea = "The words come from $p$, but the surprise is the model's."
    step = Step(
        "crossEntropy", "The cross-entropy", weight=2, role="final", symbol="H(p, q)", hints=(idea,)
    )
    cross_entropy = ask(
        step,
        -total(p * logs_q).named(f"\\sum p {logs_q.formula}"),
        {SWAPPED: -total(q * logs_p), MODEL_ENTROPY: -total(q * logs_q)},
    )
    idea = "The divergence is the extra surprise that comes from using $q$."
    ask(
        Step("divergence", "The KL divergence", role="final", symbol="D(p, q)", hints=(idea,)),
        either(cross_entropy - entropy, total(p * (logs_p - logs_q))),
        {NEGATED: entropy - cross_entropy},
    )


def draw(random: Random, difficulty: Difficulty, options: Options) -> Entropy:
    size = {"easy": 3, "medium": 4, "hard": 6}[difficulty]
    words = random.sample(random.choice([lexicon.PEOPLE, lexicon.ANIMALS]).nouns, size)
    p, q = (random.sample(draw_distribution(random, size, least=4), size) for _ in "pq")
    return Entropy.drawn(options, words=words, p=p, q=q)


ENTROPY = Task(Entropy, statement, work, draw)
