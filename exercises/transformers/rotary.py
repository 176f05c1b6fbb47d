"""Rotary positions: a query and a key are turned, pair by pair, and then scored."""

from random import Random
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Conventions,
    Difficulty,
    Formula,
    Kind,
    Matrix,
    Mistake,
    Real,
    Row,
    Size,
    Step,
    Variation,
    printed,
    say,
)
from exercises.engine.maths import Expression, concatenate, cos, dot, sin, sqrt, stack, symbol
from exercises.transformers.phrases import ordinal

ONE_FREQUENCY = Mistake(
    "one-frequency",
    "You turned every pair by the same angle. Each pair has its own frequency.",
    main=True,
)
OTHER_FIRST_PAIR = Mistake(
    "pair-off-by-one",
    "Your index i is off by one. The question says whether the pairs are numbered from 0 or from "
    "1.",
)
OTHER_FIRST_POSITION = Mistake(
    "position-off-by-one",
    "Your positions are off by one. The question says whether the first token has position 0 or 1.",
)
OTHER_PAIRING = Mistake(
    "other-pairing", "You paired the wrong entries. Use the pairs that are listed.", main=True
)
DEGREES = Mistake(
    "degrees",
    "Your calculator was set to degrees. The angles are in radians.",
    main=True,
    title="Degrees in place of radians",
)
CLOCKWISE = Mistake(
    "sine-sign",
    "You turned the pairs clockwise. The sine is subtracted in a pair's first entry, and added "
    "in its second.",
    main=True,
    title="Turns the wrong way",
)
ADDS = Mistake(
    "adds-positions",
    "You added sines and cosines to the vector. Rotary positions multiply by them.",
)
ONLY_QUERY = Mistake(
    "rotates-only-query", "You scored the key as it was given. Use the rotated key.", main=True
)
NO_SCALING = Mistake("no-scaling", "You stopped at the dot product. Divide it by the root of d.")

Pairing = Literal["adjacent", "halves"]
TokenNumber = Annotated[int, Field(ge=1, le=10**6)]
TURN = r"$(a, b)$ becomes $(a \cos \theta - b \sin \theta, \; a \sin \theta + b \cos \theta)$"
# The vectors' size, and their largest entry.
SIZES = {"easy": (4, 2), "medium": (4, 5), "hard": (6, 5)}


class Options(Conventions):
    decimals: int = Field(3, ge=3, le=6, description="Decimal places asked for")
    pairs: Pairing = Field(
        "adjacent",
        description="Whether each rotated pair is two adjacent entries, or entries i and i + d/2 "
        "from the two halves",
    )
    base: Annotated[Real, Field(ge=2)] = Field(
        100, description="The base in the frequencies base^(−2i/d)"
    )
    first_position: int = Field(
        0, ge=0, le=1, description="The position of the first token: 0 or 1"
    )
    first_pair: int = Field(0, ge=0, le=1, description="The index i of the first pair: 0 or 1")
    scale: bool = Field(False, description="Divide the score by the square root of d")


class Givens(Options):
    """Tokens are counted from 1, as in "the third token", whatever `first_position` is."""

    query: Annotated[Row, Size("d", most=16)]
    query_token: TokenNumber
    key: Annotated[Row | None, Size("d")] = None
    key_token: TokenNumber | None = None

    @model_validator(mode="after")
    def _can_be_paired(self) -> Self:
        if len(self.query) % 2:
            raise ValueError("the query needs an even number of entries, since they turn in pairs.")
        if (self.key is None) != (self.key_token is None):
            raise ValueError("give both `key` and `key_token`, or neither.")
        return self


def _paired(d: int, pairing: Pairing) -> tuple[list[int], list[int]]:
    """The first entry of each pair, and the second."""
    if pairing == "adjacent":
        return list(range(0, d, 2)), list(range(1, d, 2))
    return list(range(d // 2)), list(range(d // 2, d))


def statement(given: Givens) -> list[Block]:
    d, vectors = len(given.query), [Matrix(Formula("q"), [given.query])]
    whose = f"The query $q$ belongs to the {ordinal(given.query_token)} token"
    if given.key and given.key_token:
        vectors.append(Matrix(Formula("k"), [given.key]))
        whose += f", and the key $k$ to the {ordinal(given.key_token)}"
    pairs = [f"$(x_{{{a + 1}}}, x_{{{b + 1}}})$" for a, b in np.transpose(_paired(d, given.pairs))]
    return [
        say(
            f"An attention head of size $d = {d}$ uses rotary positions (RoPE). {whose}. "
            f"The first token has position {given.first_position}."
        ),
        Beside(vectors),
        say(
            f"A vector $x$ is split into the pairs {', '.join(pairs)}, which are numbered from "
            f"$i = {given.first_pair}$. At position $m$, pair $i$ turns anticlockwise by "
            rf"$\theta = m \times {printed(given.base)}^{{-2i/d}}$ radians, so that {TURN}. "
            "Do not round the power before you multiply it by $m$."
        ),
    ]


def _rotated(x: Any, cosines: Any, sines: Any, pairing: Pairing, join: Any = np.concatenate) -> Any:
    """Turns each pair of entries. For expressions, pass their own `concatenate` as `join`."""
    firsts, seconds = _paired(len(x), pairing)
    a, b = x[firsts], x[seconds]
    turned = join([a * cosines - b * sines, a * sines + b * cosines])
    return turned[np.argsort(firsts + seconds).tolist()]


def _wrong_turns(x: Any, angles: Any, pairing: Pairing) -> dict[Mistake, Any]:
    cosines, sines, small = np.cos(angles), np.sin(angles), np.radians(angles)
    added, (firsts, seconds) = x.copy(), _paired(len(x), pairing)
    added[firsts] += sines
    added[seconds] += cosines
    other: Pairing = "halves" if pairing == "adjacent" else "adjacent"
    return {
        OTHER_PAIRING: _rotated(x, cosines, sines, other),
        DEGREES: _rotated(x, np.cos(small), np.sin(small), pairing),
        CLOCKWISE: _rotated(x, cosines, -sines, pairing),
        ADDS: added,
    }


def _ask_angles(given: Givens, ask: Ask) -> Expression:
    d, first = len(given.query), given.first_pair
    indices = np.arange(d // 2) + first
    tokens = {"query": given.query_token, "key": given.key_token}
    m = stack({name: at - 1 + given.first_position for name, at in tokens.items() if at})[:, None]
    frequencies = symbol("", given.base) ** symbol("", -2 * indices / d)
    angles = (m * frequencies).labelled(m.labels[0], [f"i = {i}" for i in indices])
    step = Step(
        "angles",
        "The angle by which each pair turns",
        symbol=r"\theta",
        hints=("Find each token's position. Later pairs turn more slowly.",),
    )
    return ask(
        step,
        angles.named(rf"m \times {printed(given.base)}^{{-2i/d}}"),
        {
            ONE_FREQUENCY: m.value * np.full(d // 2, frequencies.value[0]),
            OTHER_FIRST_PAIR: angles.value * given.base ** ((2 if first else -2) / d),
            OTHER_FIRST_POSITION: (m.value + 1 - 2 * given.first_position) * frequencies.value,
        },
        # A student may reduce the angles modulo 2π.
        also=[angles.value % (2 * np.pi)],
    )


def _ask_rotated(given: Givens, ask: Ask, name: str, vector: Row, angles: Expression) -> Expression:
    x = symbol(name[0], vector)
    step = Step(
        name,
        f"The rotated {name}, ${name[0]}'$, with each entry back in its own place.",
        weight=2,
        role="working" if given.key else "final",
        symbol=f"{name[0]}'",
        hints=(
            "Set your calculator to radians, and turn each pair by its own angle.",
            f"{TURN}.",
        ),
    )
    turned: Expression = _rotated(x, cos(angles), sin(angles), given.pairs, concatenate)
    return ask(step, turned.labelled(()), lambda: _wrong_turns(x.value, angles.value, given.pairs))


SCORE = Step(
    "score",
    "The attention score",
    symbol="s",
    role="final",
    hints=("Both vectors are rotated before they are compared.",),
)


def work(given: Givens, ask: Ask) -> None:
    angles = _ask_angles(given, ask)
    q = _ask_rotated(given, ask, "query", given.query, angles[0])
    if given.key is None:
        return
    k = _ask_rotated(given, ask, "key", given.key, angles[1])
    score, unturned = dot(q, k), q.value @ given.key
    if given.scale:
        root = sqrt(symbol("d", len(q)))
        ask(SCORE, score / root, {ONLY_QUERY: unturned / root.value, NO_SCALING: score})
    else:
        ask(SCORE, score, {ONLY_QUERY: unturned})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    d, largest = SIZES[difficulty]
    entries = [each for each in range(-largest, largest + 1) if each]
    key_token, query_token = sorted(random.sample(range(2, 11), 2))
    return Givens.drawn(
        options,
        query=random.choices(entries, k=d),
        query_token=query_token,
        key=random.choices(entries, k=d),
        key_token=key_token,
    )


KIND = Kind(
    name="rotary",
    title="Rotary positions",
    summary="Rotate a query and a key by their positions, and score them",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    variations=[
        Variation("Pairs taken from the two halves", pairs="halves"),
        Variation("Positions from 1, and a scaled score", first_position=1, scale=True),
    ],
    keywords=["RoPE", "RoFormer", "rotary position embedding", "relative position", "rotate half"],
)
