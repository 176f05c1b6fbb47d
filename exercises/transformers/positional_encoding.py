"""Position vectors added to token embeddings, so that two word orders give different inputs."""

from random import Random
from typing import Any, Literal, Self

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
    Mistake,
    Rows,
    Step,
    Variation,
    printed,
    say,
    word_names,
)
from exercises.engine.maths import Expression, concatenate, cos, sin, stage, symbol
from exercises.errors import counted
from exercises.transformers.embeddings import Embeddings, check_known, lookup_table
from exercises.transformers.head import Role, Wrong
from exercises.transformers.matrices import LARGEST, Tokens, boxes
from exercises.transformers.phrases import draw_reversible, ordinal

BASE_1000 = Mistake("base-1000", "You used the base 1000. The base is 10000.")
HALF_EXPONENT = Mistake(
    "half-exponent", "You used the exponent i/d. It is 2i/d.", title="Halves the exponent"
)
DEGREES = Mistake(
    "degrees",
    "Your calculator was set to degrees. The angles are in radians.",
    main=True,
    title="Degrees in place of radians",
)
SWAPS = Mistake(
    "swaps-sine-and-cosine", "You swapped sine and cosine. The sine comes first.", main=True
)
ENTRY_FOR_PAIR = Mistake(
    "entry-for-pair",
    "You took i to count the entries. It counts the angles, and each has a sine and a cosine.",
    main=True,
    title="Counts entries in place of pairs",
)
ODD_EXPONENT = Mistake(
    "odd-exponent",
    "You used the exponent (2i + 1)/d for the cosines. A cosine has the same angle as its sine.",
    title="Another exponent for the cosines",
)
SINES_FIRST = Mistake(
    "sines-first",
    "You wrote all the sines first. Here sines and cosines alternate.",
    main=True,
    title="Puts all sines first",
)
INTERLEAVES = Mistake(
    "interleaves",
    "You made sines and cosines alternate. Here all the sines come first.",
    main=True,
    title="Alternates sines and cosines",
)
COUNTS_FROM = {
    origin: Mistake(
        f"counts-from-{origin}",
        f"You counted the positions from {origin}. Here the first token has position {1 - origin}.",
        main=True,
    )
    for origin in (0, 1)
}
IGNORES_EARLIER = Mistake(
    "ignores-earlier-tokens",
    "You started counting at the phrase. Positions count from the start of the whole text.",
    main=True,
)
MULTIPLIES = Mistake(
    "multiplies",
    "You multiplied each embedding by its position vector. Add them.",
    main=True,
    title="Multiplies by the position vector",
)
NO_POSITION = Mistake(
    "embedding-alone",
    "You gave the embeddings alone. Add the position vectors to them, rather than appending them.",
    title="Leaves out the position vector",
)
ADDS_NUMBER = Mistake(
    "adds-position-number", "You added the position's number to each entry. Add its vector."
)
KEEPS_POSITION = Mistake(
    "keeps-old-position",
    "You let each word keep its old position vector. A word that moves gets that of its new place.",
    main=True,
)


class Rules(Conventions):
    origin: int = Field(0, ge=0, le=1, description="The position of the first token: 0 or 1")
    layout: Literal["interleaved", "sines-first"] = Field(
        "interleaved", description="Whether sines and cosines alternate, or the sines come first"
    )
    base: float = Field(10000.0, ge=2, le=1e9, description="The base in the angles p / base^(2i/d)")


class Options(Rules):
    encoding: Literal["sinusoidal", "learned"] = Field(
        "sinusoidal",
        description="Work the position vectors out from sinusoids, or look them up in a learned "
        "table",
    )


class Givens(Rules):
    tokens: Tokens
    reordered: Tokens | None = None
    preceding: int = Field(0, ge=0, le=1000)
    embeddings: Embeddings | None = None
    learned: Rows | None = None
    d: int | None = Field(None, ge=1, le=LARGEST)

    @property
    def width(self) -> int:
        return len(next(iter(self.embeddings.values()))) if self.embeddings else self.d or 0

    @model_validator(mode="after")
    def _has_a_vector_for_each_token(self) -> Self:
        if self.embeddings:
            check_known(self.tokens, self.embeddings)
        elif self.learned or self.reordered or not self.d:
            raise ValueError("give `embeddings`, or just `tokens` and `d` for the sinusoids alone.")
        if self.width > LARGEST:
            raise ValueError(f"an embedding has {self.width} numbers; the limit is {LARGEST}.")
        if self.d not in (None, self.width):
            raise ValueError(f"`d` is {self.d}, but the embeddings have {self.width} entries.")
        if self.reordered and sorted(self.reordered) != sorted(self.tokens):
            raise ValueError("`reordered` must hold the same words as `tokens`.")
        if self.learned:
            _check_learned(self.learned, self.width, self.preceding + len(self.tokens))
        elif self.width % 2:
            raise ValueError(
                f"sines and cosines come in pairs, so the vectors need an even number of entries, "
                f"not {self.width}."
            )
        return self


def _check_learned(table: Rows, width: int, length: int) -> None:
    if len(table[0]) != width:
        raise ValueError(
            f"the embeddings have {width} entries, but the rows of `learned` have {len(table[0])}."
        )
    if len(table) < length:
        raise ValueError(
            f"`learned` has {counted(len(table), 'row')}, but the text has {length} tokens. "
            "Give a row for each position."
        )


def _order(width: int, layout: str) -> list[int]:
    """Where each entry comes from, among all the sines followed by all the cosines."""
    if layout == "sines-first":
        return list(range(width))
    return [at // 2 + at % 2 * width // 2 for at in range(width)]


def _pattern(given: Givens) -> str:
    entries = [rf"\{wave} a_{i}" for wave in ("sin", "cos") for i in range(given.width // 2)]
    return "[" + r",\;".join(entries[at] for at in _order(given.width, given.layout)) + "]"


def statement(given: Givens) -> list[Block]:
    task = "A text starts with “%s”."
    if given.preceding:
        task = f"In a text, “%s” comes after {counted(given.preceding, 'other token')}."
    task += f" The text's first token has position $p = {given.origin}$."
    phrases = [" ".join(words) for words in (given.tokens, given.reordered) if words]
    if given.reordered:
        task += " A second text has “%s” in the same place."
    tables = [lookup_table("embedding", given.embeddings)] if given.embeddings else []
    if tables:
        task += (
            " A word's input to the Transformer is its embedding plus its position's vector, $P_p$."
        )
    if given.learned:
        rows = {f"p = {p}": row for p, row in enumerate(given.learned, given.origin)}
        tables.append(lookup_table("position", rows))
        return [say(f"{task} The position vectors were learned.", *phrases), Beside(tables)]
    return [
        say(task, *phrases),
        *tables,
        say(
            f"The vector of position $p$ has $d = {given.width}$ entries: the sines and cosines "
            "of these angles, in radians."
        ),
        Formula(rf"a_i = p / {printed(given.base)}^{{2i / d}}, \qquad P_p = {_pattern(given)}"),
    ]


TABLE = "The position vector $P_p$ of each word."
# Rows are labelled "1st word" and so on. The words themselves move, and the positions are for the
# student to find.
ORDINALS = tuple(f"{ordinal(number)} word" for number in range(1, LARGEST + 1))


def work(given: Givens, ask: Ask) -> None:
    positions = np.arange(len(given.tokens)) + given.origin + given.preceding
    miscounts = {COUNTS_FROM[1 - given.origin]: positions + 1 - 2 * given.origin}
    if given.preceding:
        miscounts[IGNORES_EARLIER] = positions - given.preceding
    if given.learned:
        P = _look_up(given, ask, positions, miscounts)
    else:
        P = _sinusoids(given, ask, _angles(given, ask, positions, miscounts))
    if not (embeddings := given.embeddings):
        return

    def add(name: str, words: tuple[str, ...], idea: str, more: Wrong) -> Expression:
        E = symbol("E", [embeddings[word] for word in words], word_names(words), ())
        inputs, prompt = E + P, say("The input vectors for “%s”.", " ".join(words))
        hints = (
            idea,
            "Add each word's embedding and the vector $P_p$ of its position, entry by entry.",
        )
        exact = (
            inputs.places <= given.decimals
            and symbol("", list(embeddings.values())).places <= given.decimals
        )
        return ask(
            Step(name, prompt, boxes(inputs), slack=1, role="final", hints=hints, exact=exact),
            inputs,
            lambda: {
                MULTIPLIES: E * P,
                NO_POSITION: E,
                ADDS_NUMBER: E + positions[:, None],
                **more,
            },
        )

    idea = "Each word's input says both which word it is and where it stands."
    first = add("first", given.tokens, idea, {})
    if given.reordered:
        idea = "The embeddings move with the words. The position vectors stay where they are."
        moved = first.value[_old_places(given.tokens, given.reordered)]
        add("second", given.reordered, idea, {KEEPS_POSITION: moved})


def _angles(given: Givens, ask: Ask, positions: Any, miscounts: Wrong) -> Expression:
    pairs = range(given.width // 2)
    exponents = symbol("2i", [2 * i for i in pairs], [f"i = {i}" for i in pairs]) / given.width
    divisors = stage(ask.aside(given.base**exponents))
    p = symbol("p", positions[:, None], ORDINALS[: len(positions)], ())

    def wrong() -> Wrong:
        found = {mistake: each[:, None] / divisors.value for mistake, each in miscounts.items()}
        found[HALF_EXPONENT] = p.value / given.base ** (exponents.value / 2)
        if given.base == 10000:
            found[BASE_1000] = p.value / 1000**exponents.value
        return found

    hints = (
        "Find each word's position first. Each later angle divides it by a larger number.",
        f"$a_i = p / {printed(given.base)}^{{2i / d}}$, with $i$ counted from 0.",
    )
    prompt = "The angles $a_i$ at the position of each word."
    return ask(Step("angles", prompt, slack=1, hints=hints), p / divisors, wrong)


def _sinusoids(given: Givens, ask: Ask, angles: Expression) -> Expression:
    width, order = given.width, _order(given.width, given.layout)

    def table(sines: Any, cosines: Any, order: list[int] = order) -> Any:
        return np.concatenate([sines, cosines], axis=1)[:, order]

    def wrong() -> Wrong:
        a, sines, cosines = angles.value, np.sin(angles.value), np.cos(angles.value)
        by_entry = a[:, :1] / given.base ** (2 * np.arange(width) / width)
        is_interleaved = given.layout == "interleaved"
        other = _order(width, "sines-first" if is_interleaved else "interleaved")
        return {
            DEGREES: table(np.sin(np.radians(a)), np.cos(np.radians(a))),
            SWAPS: table(cosines, sines),
            ENTRY_FOR_PAIR: np.where(
                np.less(order, width // 2), np.sin(by_entry), np.cos(by_entry)
            ),
            ODD_EXPONENT: table(sines, np.cos(a / given.base ** (1 / width))),
            SINES_FIRST if is_interleaved else INTERLEAVES: table(sines, cosines, other),
        }

    hint = "Each angle gives two entries, its sine and its cosine. Set your calculator to radians."
    role: Role = "working" if given.embeddings else "final"
    P = concatenate([sin(angles), cos(angles)])[:, order].labelled(ORDINALS[: len(angles)], ())
    step = Step("table", TABLE, weight=2, slack=1.5, role=role, hints=[hint], symbol="P_p")
    return ask(step, P.named(_pattern(given)), wrong)


def _look_up(given: Givens, ask: Ask, positions: Any, miscounts: Wrong) -> Expression:
    learned = symbol("P", given.learned)
    P = learned[positions - given.origin].labelled(ORDINALS[: len(positions)], ())
    rows = {mistake: each - given.origin for mistake, each in miscounts.items()}
    hints = (
        "Count the earlier tokens too, from the number that the question gives to the first.",
        "A word's position is the first token's position, plus the number of tokens before it.",
    )
    first = f"{given.origin} + {given.preceding} = {positions[0]}"
    return ask(
        Step("table", TABLE, boxes(P), slack=1, hints=hints, exact=P.places <= given.decimals),
        P,
        {m: learned.value[at] for m, at in rows.items() if at[0] >= 0 and at[-1] < len(learned)},
        working=lambda: [say(f"The phrase runs from $p = {first}$ to $p = {positions[-1]}$.")],
    )


def _old_places(tokens: tuple[str, ...], reordered: tuple[str, ...]) -> list[int]:
    """For each word of `reordered`, its place in `tokens`. Copies of a word keep their order."""
    places = {word: [at for at, each in enumerate(tokens) if each == word] for word in tokens}
    return [places[word].pop(0) for word in reordered]


# Tokens and entries.
SIZES = {"easy": (2, 4), "medium": (3, 4), "hard": (3, 6)}
MOST_PRECEDING = {"sinusoidal": 60, "learned": 4}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    count, width = SIZES[difficulty]
    tokens, most = draw_reversible(random, count), MOST_PRECEDING[options.encoding]

    def tenths(largest: int) -> list[float]:
        return [
            random.choice((-1, 1)) * each / 10 for each in random.sample(range(1, largest), width)
        ]

    fields: dict[str, Any] = {"embeddings": {word: tenths(20) for word in sorted(tokens)}}
    if options.encoding == "learned":
        # With one row to spare, for those who count from 1.
        fields["learned"] = [tenths(10) for _ in range(most + count + 1)]
    # Starting further into the text keeps a remembered or copied table from earning marks.
    preceding = random.randint(2, most)
    return Givens.drawn(
        options, tokens=tokens, reordered=tokens[::-1], preceding=preceding, **fields
    )


KIND = Kind(
    name="positional-encoding",
    title="Positional encoding",
    summary="Sinusoidal or learned position vectors, added to the embeddings in two word orders",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("position embeddings", "sinusoids", "word order"),
    telltale="second",
    variations=(Variation("learned positions", encoding="learned"),),
)
