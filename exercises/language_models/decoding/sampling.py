"""The distribution that is sampled from, after a temperature, top-k and top-p."""

from random import Random
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Grid,
    Lines,
    Mistake,
    Names,
    Row,
    Size,
    Step,
    Table,
    Task,
    Words,
    printed,
    say,
)
from exercises.engine.maths import Expression, softmax, stage, symbol, total, where
from exercises.language_models.decoding.filters import (
    NUCLEUS_HINTS,
    ask_kept,
    ask_nucleus,
    is_clear_cut,
    nucleus_rule,
    nucleus_size,
    ranked,
)
from exercises.language_models.decoding.next_words import require_plain_words
from exercises.language_models.decoding.options import Mass, Options, SamplingRules, Temperature
from exercises.language_models.probabilities import Probability, draw_distribution, require_total
from exercises.parsing import lexicon

MULTIPLIES = Mistake(
    "multiplies-by-temperature", "You multiplied by the temperature. Divide by it.", main=True
)
NO_TEMPERATURE = Mistake(
    "no-temperature", "You left out the temperature. Divide each logit by it.", main=True
)
LEAST_PROBABLE = Mistake(
    "keeps-least-probable", "You kept the least probable words. Keep the most probable."
)
NOT_RENORMALISED = Mistake(
    "not-renormalised",
    "You left the kept probabilities as they were. Divide each by their sum.",
    main=True,
)
UNIFORM = Mistake(
    "equal-shares",
    "You gave the kept words equal shares. They keep their proportions.",
    main=True,
    title="Gives equal shares",
)
SPREADS_EQUALLY = Mistake(
    "spreads-mass-equally",
    "You shared the dropped probability out equally. Divide each kept one by their sum.",
    main=True,
)
DIVIDES_BY_P = Mistake("divides-by-p", "You divided by p. Divide by the kept words' own sum.")


class Sampling(SamplingRules):
    task: Literal["sampling", "temperature", "top-k", "top-p"] = "sampling"
    words: Annotated[Words, Size("n", most=10)]
    logits: Annotated[Row | None, Size("n")] = None
    probabilities: Annotated[tuple[Probability, ...] | None, Size("n")] = None
    temperature: Temperature = 1
    top_k: int | None = Field(None, ge=1)
    top_p: Mass | None = None

    @model_validator(mode="after")
    def _has_work_to_do(self) -> Self:
        require_plain_words(self.words)
        if len(set(self.words)) < len(self.words):
            raise ValueError("`words` lists a word twice.")
        if (self.logits is None) == (self.probabilities is None):
            raise ValueError("give either `logits` or `probabilities`.")
        if self.probabilities:
            require_total(self.probabilities, "the probabilities")
            if self.temperature != 1:
                raise ValueError("a temperature needs `logits`, and not `probabilities`.")
            if not (self.top_k or self.top_p):
                raise ValueError("with `probabilities`, give `top_k` or `top_p`.")
        if (self.top_k or 0) > len(self.words):
            raise ValueError(f"top_k is {self.top_k}, but there are {len(self.words)} words.")
        return self

    @property
    def filters_first(self) -> bool:
        """Whether the temperature comes after a filter."""
        has_filter = bool(self.top_k or self.top_p)
        return has_filter and self.temperature != 1 and not self.temperature_first


def statement(given: Sampling) -> list[Block]:
    name, row = ("logit", given.logits) if given.logits else ("probability", given.probabilities)
    by_temperature = f"by the temperature $T = {printed(given.temperature)}$, and apply softmax."
    rules = []
    if given.logits:
        is_plain = given.temperature == 1 or given.filters_first
        rules.append(
            "Apply softmax to the logits." if is_plain else f"Divide the logits {by_temperature}"
        )
    if given.top_k:
        rules.append(f"Top-$k$: keep the $k = {given.top_k}$ most probable words.")
    if given.top_k and given.top_p:
        rules.append("Renormalise." if given.renormalise else "Do not renormalise yet.")
    if given.top_p:
        rules.append(f"Top-$p$: keep {nucleus_rule(given.top_p, given.nucleus)}.")
    if given.top_k or given.top_p:
        rules.append(
            f"Divide the kept logits {by_temperature}" if given.filters_first else "Renormalise."
        )
    return [
        say("A language model scores the next word as follows."),
        Table(["", *given.words], [[name, *map(printed, row or ())]]),
        say("Find the distribution that is sampled from, in this order."),
        Lines([say(f"{at}. {rule}") for at, rule in enumerate(rules, 1)]),
    ]


def _ask_scaled(given: Sampling, ask: Ask) -> Expression:
    z, T = symbol("z", given.logits, given.words), symbol("T", given.temperature)
    idea = "A temperature under 1 spreads the logits out, and one over 1 draws them together."
    step = Step("scaled", "Every word's scaled logit", symbol="s", hints=(idea,))
    return ask(step, z / T, {MULTIPLIES: z * T, NO_TEMPERATURE: z})


def _ask_probabilities(given: Sampling, ask: Ask) -> Expression:
    if given.probabilities:
        return symbol("P", given.probabilities, given.words)
    is_plain = given.temperature == 1 or given.filters_first
    scores = symbol("z", given.logits, given.words) if is_plain else _ask_scaled(given, ask)
    step = Step(
        "probabilities",
        "The probabilities",
        weight=2,
        role="working" if given.top_k or given.top_p else "final",
        symbol="P",
        main=("skips-exp", "stops-at-exp"),
    )
    return ask(step, softmax(scores))


def _distribution(given: Sampling, name: str, prompt: str, hints: tuple[str, ...]) -> Step:
    return Step(
        name,
        f"{prompt} Write 0 for a word that is dropped.",
        Grid(given.words, baseline=0),
        weight=2,
        role="final" if name == "final" else "working",
        symbol="P'",
        hints=hints,
    )


def _ask_renormalised(
    given: Sampling, ask: Ask, name: str, prompt: str, P: Expression, kept: list[str]
) -> Expression:
    is_kept = np.isin(given.words, kept)
    left, equal = P.value * is_kept, is_kept / is_kept.sum()
    mistakes = {NOT_RENORMALISED: left, UNIFORM: equal}
    mistakes[SPREADS_EQUALLY] = left + (1 - left.sum()) * equal
    if given.top_p and name == "final":
        mistakes[DIVIDES_BY_P] = left / given.top_p
    hints = ("What is kept must sum to 1.", "Divide each kept probability by their sum.")
    shares = where(is_kept, P / stage(total(P, among=is_kept)), 0)
    return ask(_distribution(given, name, prompt, hints), shares, mistakes)


def _by_word(given: Sampling, P: Expression, kept: list[str]) -> dict[str, float]:
    shares = dict(zip(given.words, np.nan_to_num(P.value).tolist(), strict=True))
    return {word: shares[word] for word in kept or given.words}


def work(given: Sampling, ask: Ask) -> None:
    P, kept = _ask_probabilities(given, ask), list(given.words)
    if given.top_k:
        hints = ("Sort the words from the most probable down.", "Keep the first $k$.")
        step = Step("topK", "The words that top-$k$ keeps.", Names(given.words), hints=hints)
        shares = _by_word(given, P, kept)
        wrong_end = {LEAST_PROBABLE: ranked(shares)[-given.top_k :]}
        kept = ask_kept(ask, step, shares, given.top_k, wrong_end)
    if given.top_k and given.top_p and given.renormalise:
        P = _ask_renormalised(given, ask, "afterK", "The distribution after top-$k$.", P, kept)
    if given.top_p:
        prompt = "The words that top-$p$ keeps: the nucleus."
        step = Step("nucleus", prompt, Names(given.words), hints=NUCLEUS_HINTS)
        kept = ask_nucleus(ask, step, _by_word(given, P, kept), given.top_p, given.nucleus)

    prompt = "The distribution that is sampled from."
    if given.filters_first:
        shares_left = softmax(_ask_scaled(given, ask), hidden=~np.isin(given.words, kept))
        hints = ("Only the kept words take part.", "Apply softmax to their scaled logits.")
        ask(_distribution(given, "final", prompt, hints), shares_left)
    elif given.top_k or given.top_p:
        _ask_renormalised(given, ask, "final", prompt, P, kept)


def _draw_top_p(random: Random, shares: dict[str, float], rule: str) -> float | None:
    """A value of p that keeps at least two words, and drops at least one."""
    for p in random.sample((0.6, 0.7, 0.75, 0.8, 0.85, 0.9), 6):
        size = nucleus_size(shares, p, rule)
        if 1 < size < len(shares) and is_clear_cut(shares, size, p):
            return p
    return None


def draw(random: Random, difficulty: Difficulty, options: Options) -> Sampling | None:
    size = {"easy": 4, "medium": 5, "hard": 7}[difficulty] + (options.task != "temperature")
    words = random.sample(
        random.choice([lexicon.PEOPLE.nouns, lexicon.FOODS.nouns + lexicon.MEALS]), size
    )
    logits, probabilities, temperature = None, None, 1.0
    if options.task in ("top-k", "top-p"):
        P = probabilities = random.sample(draw_distribution(random, size), size)
    else:
        logits = [tenths / 10 for tenths in random.sample(range(-5, 22), size)]
        temperature = random.choice((0.5, 0.8, 1.25, 2))
        P = softmax(np.divide(logits, temperature if options.temperature_first else 1)).value

    shares, top_k, top_p = dict(zip(words, map(float, P), strict=True)), None, None
    if options.task in ("top-k", "sampling"):
        top_k = random.randint(3, size - 2)
        if not is_clear_cut(shares, top_k):
            return None
        shares = {word: shares[word] for word in ranked(shares)[:top_k]}
        mass = sum(shares.values()) if options.renormalise else 1
        shares = {word: share / mass for word, share in shares.items()}
    if options.task in ("top-p", "sampling"):
        top_p = _draw_top_p(random, shares, options.nucleus)
        if top_p is None:
            return None
    return Sampling.drawn(
        options,
        words=words,
        logits=logits,
        probabilities=probabilities,
        temperature=temperature,
        top_k=top_k,
        top_p=top_p,
    )


SAMPLING = Task(Sampling, statement, work, draw)
