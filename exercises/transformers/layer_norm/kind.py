"""A residual connection, followed by layer normalisation with a scale and a shift."""

from collections.abc import Callable
from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Block,
    Difficulty,
    Kind,
    Mistake,
    Row,
    Rows,
    Size,
    Step,
    Variation,
    say,
)
from exercises.engine.maths import Expression, symbol, total
from exercises.transformers import normalisation as norm
from exercises.transformers.head import Role, Wrong
from exercises.transformers.head_draws import listed, sparse_matrices
from exercises.transformers.layer_norm import rms
from exercises.transformers.matrices import (
    LARGEST,
    Tokens,
    Vectors,
    boxes,
    present,
    side_by_side,
    token_rows,
)
from exercises.transformers.normalisation import NormRules, beside
from exercises.transformers.phrases import draw_tokens

ACROSS_TOKENS = Mistake(
    "across-tokens",
    "You normalised each column, across the tokens. Layer norm treats each token's row by itself.",
    title="Normalises across tokens",
)
NO_SCALE_OR_SHIFT = Mistake(
    "no-scale-or-shift",
    "You stopped at the normalised vector. Multiply it by γ, entry by entry, and add β.",
    main=True,
)
SHIFTS_FIRST = Mistake("shifts-first", "You added β before multiplying by γ. Scale, then shift.")
ADDS_AFTER = Mistake(
    "adds-after-norm",
    "You normalised the block's output and then added the input. Add first, then normalise.",
)
NO_SCALE = Mistake(
    "no-scale", "You stopped at the normalised vector. Multiply it by γ, entry by entry.", main=True
)
ADDS_NORMALISED = Mistake(
    "adds-normalised",
    "You added the normalised vector. The residual connection adds x as it was before its norm.",
    main=True,
)
POST_NORM = Mistake(
    "normalises-after",
    "You normalised after the residual sum. In pre-norm, only the block's input is normalised.",
    main=True,
)
SKIPS_NORM = Mistake("skips-norm", "You gave the block x itself. It takes the normalised vector.")
MAIN = (
    "no-residual",
    "sample-variance",
    "population-variance",
    "divides-by-variance",
    "no-centring",
)


NO_SAMPLE = "`rms` takes a mean square and no variance, so leave out `variance`."


class Options(NormRules):
    norm: Literal["post", "pre"] = Field(
        "post", description="Normalise after the residual sum (post), or before the block (pre)"
    )
    rms: bool = Field(
        False,
        description="Use RMS normalisation, which divides by the root mean square and subtracts "
        "no mean",
    )

    @model_validator(mode="after")
    def _go_together(self) -> Self:
        if self.rms and self.variance == "sample":
            raise ValueError(NO_SAMPLE)
        return self


class Givens(NormRules):
    norm: Literal["post", "pre"] | None = None
    rms: bool | None = None
    x: Annotated[Vectors, Size("tokens", "d", most=LARGEST)]
    block: Annotated[Vectors | None, Size("tokens", "d")] = None
    W: Annotated[Rows | None, Size("d", "d")] = None
    scale: Annotated[Row | None, Size("d")] = None
    shift: Annotated[Row | None, Size("d")] = None
    tokens: Annotated[Tokens | None, Size("tokens")] = None

    @property
    def learned(self) -> dict[str, Row]:
        """The scale and the shift, by their symbols, if either is given."""
        if not (self.scale or self.shift):
            return {}
        width = len(self.x[0])
        scale = {r"\gamma": self.scale or (1.0,) * width}
        return scale if self.rms else scale | {r"\beta": self.shift or (0.0,) * width}

    @model_validator(mode="after")
    def _can_be_normalised(self) -> Self:
        if bool(self.W) != (self.norm == "pre") or (self.W and self.block):
            raise ValueError(
                "with `norm` set to 'pre', and only then, give `W` in place of `block`."
            )
        if self.rms and self.variance == "sample":
            raise ValueError(NO_SAMPLE)
        if self.rms and self.shift:
            raise ValueError("`rms` has a scale and no shift, so leave out `shift`.")
        if len(self.x[0]) < 2:
            raise ValueError("a vector needs at least 2 entries to be normalised.")
        rows = np.add(self.x, self.block or 0)
        spreads = abs(rows).max(axis=1) if self.rms else np.ptp(rows, axis=1)
        if not self.eps and spreads.min() < 1e-9:
            fault = "all 0, so its mean square" if self.rms else "constant, so its variance"
            raise ValueError(
                f"row {spreads.argmin() + 1} of {'x + block' if self.block else 'x'} is {fault} "
                "is 0 and cannot be divided by. Change an entry, or set `eps`."
            )
        return self


def statement(given: Givens) -> list[Block]:
    words, method = " ".join(given.tokens or ()), "RMS" if given.rms else "layer"
    task = f"Apply {method} normalisation to $x$."
    if given.block:
        task = (
            "A block of a Transformer layer turns $x$ into $f(x)$. Add the residual connection, "
            f"$r = x + f(x)$, and then apply {method} normalisation to $r$."
        )
    if given.W:
        u = "u" if given.learned else "n"
        task = (
            f"A pre-norm layer applies {method} normalisation to $x$, which gives ${u}$. Its block "
            f"multiplies that by $W$, and the residual connection makes the output $y = x + {u} W$."
        )
    if len(given.x) > 1:
        task += f" Each row is one token{' of “%s”' * bool(words)}, and is normalised by itself."
    elif words:
        task += " The token is “%s”."
    blocks: list[Block] = [
        say(task, words),
        side_by_side(present(given, "x", "block", "W"), block="f(x)"),
    ]
    spread = "$m$ is the mean square" if given.rms else f"$v$ is the {given.variance} variance"
    notes = f"Here $d = {len(given.x[0])}$, and {spread}{norm.with_eps(given)}."
    if given.learned:
        blocks += [side_by_side(given.learned)]
        notes += " The block's input is $u" if given.W else " The output is $y"
        notes += rf" = {_rescaling(given)}$, where $\odot$ multiplies entry by entry."
    definitions = rms.definitions if given.rms else norm.definitions
    return [*blocks, definitions(given, "r" if given.block else "x"), say(notes)]


def _rescaling(given: Givens) -> str:
    return r"\gamma \odot n" if given.rms else r"\gamma \odot n + \beta"


def work(given: Givens, ask: Ask) -> None:
    ask, x = ask.section(main=MAIN), token_rows("x", given.x, given.tokens)
    if given.W:
        _pre_norm(given, ask, x)
    elif given.block:
        _post_norm(given, ask, x, token_rows("f(x)", given.block, given.tokens))
    else:
        _norm(given, ask, x, "final", dict)


def _post_norm(given: Givens, ask: Ask, x: Expression, block: Expression) -> None:
    r, hint = x + block, "The block's output does not replace its input: it is added to it."
    exact = r.places <= given.decimals
    step = Step(
        "residual",
        "The residual sum",
        boxes(r),
        weight=0.5,
        slack=2,
        hints=[hint],
        symbol="r",
        exact=exact,
    )
    r = ask(step, r, {norm.NO_RESIDUAL: block})
    _norm(
        given,
        ask,
        r,
        "final",
        lambda: {ADDS_AFTER: x.value + _normalised_and_scaled(given, block.value)},
    )


def _pre_norm(given: Givens, ask: Ask, x: Expression) -> None:
    u, W = _norm(given, ask, x, "working", dict), symbol("W", given.W)
    hint = "The block sees the normalised vector, but the residual connection goes round the norm."
    ask(
        Step("output", "The output", weight=1.5, role="final", hints=[hint], symbol="y"),
        x + u @ W,
        lambda: {
            norm.NO_RESIDUAL: u @ W,
            ADDS_NORMALISED: u + u @ W,
            POST_NORM: _normalised_and_scaled(given, (x + x @ W).value),
            SKIPS_NORM: x + x @ W,
        },
    )


def _normalised_and_scaled(given: Givens, rows: Any) -> Any:
    n = (rms.normalised if given.rms else norm.normalised)(given, rows)
    return n * (given.scale or 1) + (given.shift or 0)


def _norm(
    given: Givens, ask: Ask, r: Expression, role: Role, more: Callable[[], Wrong]
) -> Expression:
    """Asks for the steps that normalise `r`.

    The last of them gets the `role` and `more` mistakes.
    """
    normalise = rms.ask_normalised if given.rms else _normalise
    if not given.learned:
        return normalise(given, ask, r, role, more)
    n = normalise(given, ask, r, "working", dict)
    gamma, *shift = (symbol(name, row) for name, row in given.learned.items())

    def wrong() -> Wrong:
        if given.rms:
            return {NO_SCALE: n, **more()}
        return {NO_SCALE_OR_SHIFT: n, SHIFTS_FIRST: (n + shift[0]) * gamma, **more()}

    name, letter = ("scaled", "u") if given.W else ("output", "y")
    prompt, own = (
        ("Scaled", "a scale") if given.rms else ("Scaled and shifted", "a scale and a shift")
    )
    hint = f"Each entry has {own} of its own, the same for every token."
    step = Step(name, prompt, slack=2, role=role, hints=[hint], symbol=letter)
    return ask(step, sum(shift, gamma * n).named(_rescaling(given)), wrong)


def _normalise(
    given: Givens, ask: Ask, r: Expression, role: Role, more: Callable[[], Wrong]
) -> Expression:
    is_matrix = len(given.x) > 1
    of = f"of {'each row of ' * is_matrix}${r.formula}$."
    hint = "Layer norm averages over one token's own entries, never across tokens."
    step = Step("mean", rf"The mean $\mu$ {of}", weight=0.5, slack=1, hints=[hint], symbol=r"\mu")
    mu = ask(step, total(r) / symbol("d", len(given.x[0])))

    hint = "The variance measures how far the entries lie from their mean, in squares."
    v = norm.variance_of(given, ask, r, mu)
    v = ask(
        Step("variance", f"The variance $v$ {of}", slack=2, hints=[hint], symbol="v"),
        v,
        lambda: norm.wrong_variances(given, r.value, mu.value),
        also=_by_shortcut(given, r.value, mu.value, v.value),
    )

    def wrong() -> Wrong:
        found = norm.wrong_divisions(given, r.value, mu.value, v.value)
        if is_matrix:
            found[ACROSS_TOKENS] = norm.normalised(given, r.value.T).T
        return {**found, **more()}

    prompt = f"The normalised vector{'s' * is_matrix}"
    step = Step(
        "normalised", prompt, weight=1.5, slack=2, role=role, hints=[norm.NORMALISING], symbol="n"
    )
    return norm.ask_divided(given, ask, step, r - beside(mu), v, wrong)


def _by_shortcut(given: Givens, r: Any, mu: Any, variance: Any) -> list[Any]:
    """The variance by the shortcut: the mean square minus the squared mean.

    It is a second valid answer after a wrong mean, when it no longer agrees with the definition.
    """
    width = r.shape[-1]
    if abs(mu - r.sum(axis=-1) / width).max() < 1.5 / 10**given.decimals:
        return []
    shortcut = ((r**2).sum(axis=-1) - width * mu**2) / norm.divisor_of(given, r)
    return [np.where(shortcut > variance / 4, shortcut, variance)]


# Tokens and entries. A mean of 4 or 5 whole numbers needs no rounding.
SIZES = {"easy": (1, 4), "medium": (2, 4), "hard": (3, 5)}
BATCH = 32


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    (count, width), numbers = SIZES[difficulty], np.random.default_rng(random.getrandbits(64))
    inputs = numbers.integers(-3, 7, (BATCH, width))
    blocks = numbers.choice([-3, -2, -1, 1, 2, 3, 4], (BATCH, width))
    sums = inputs + blocks
    means, variances = sums.mean(axis=1), sums.var(axis=1)
    # A mean near 0 would hide the centring, and a small variance would magnify rounding.
    suitable = (abs(means) >= 1) & (sums.sum(axis=1) % width != 0) & (blocks.var(axis=1) >= 2)
    suitable &= (variances >= 4) & (variances <= 20) & (np.diff(np.sort(sums)) > 0).all(axis=1)
    _, firsts = np.unique(means[suitable], return_index=True)
    rows = np.flatnonzero(suitable)[np.sort(firsts)[:count]]
    if len(rows) < count:
        return None
    fields = {
        "x": inputs[rows],
        "block": blocks[rows],
        "scale": numbers.permutation([2, 0.5, 1.5, *numbers.choice([0.5, 1, 2], width - 3)]),
        "shift": numbers.choice([-2, -1, -0.5, 0.5, 1, 2], width),
    }
    if options.rms:
        del fields["shift"]
    if options.norm == "pre":
        fields |= {"x": sums[rows], "W": sparse_matrices(numbers, (), width, width)}
        del fields["block"]
    return Givens.drawn(
        options,
        **listed(fields),
        norm="pre" if options.norm == "pre" else None,
        rms=options.rms or None,
        tokens=draw_tokens(random, count),
    )


KIND = Kind(
    name="layer-norm",
    title="Residual connection and layer normalisation",
    summary="The residual sum, its mean and variance, the normalised vector, scale and shift",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=(
        "add and norm",
        "LayerNorm",
        "RMSNorm",
        "pre-norm",
        "residual connection",
        "skip connection",
    ),
    telltale="output",
    variations=(Variation("RMS normalisation", rms=True), Variation("pre-norm", norm="pre")),
)
