"""A feed-forward language model predicts the next word from a window of earlier ones."""

from functools import cached_property
from random import Random
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from exercises.authoring import (
    Ask,
    Beside,
    Block,
    Choice,
    Conventions,
    Difficulty,
    Formula,
    Kind,
    Mistake,
    Row,
    Rows,
    Size,
    Step,
    Variation,
    Words,
    printed,
    say,
)
from exercises.engine.maths import Expression, softmax, symbol
from exercises.errors import counted, quoted
from exercises.language_models.feed_forward_lm.draws import draw_window_model
from exercises.numbering import numbered
from exercises.transformers import dense
from exercises.transformers.dense import ACTIVATIONS, ActivationName, Layer
from exercises.transformers.embeddings import Embeddings, check_known, lookup_table
from exercises.transformers.matrices import LARGEST, boxes, side_by_side
from exercises.transformers.phrases import draw_opening

REVERSES_WINDOW = Mistake(
    "reverses-window", "You put the latest word first. Keep the words in their order.", main=True
)
SHIFTS_WINDOW = Mistake(
    "shifts-window", "Your window is one word too early. It ends with the last word of the text."
)
SUMS_EMBEDDINGS = Mistake(
    "sums-embeddings", "You added the embeddings, which loses their order. Write them end to end."
)
AVERAGES_EMBEDDINGS = Mistake(
    "averages-embeddings",
    "You averaged the embeddings, which loses their order. Write them end to end.",
)
NO_SOFTMAX = Mistake(
    "no-softmax", "You gave the scores as probabilities. Apply softmax, so that they sum to 1."
)
MAIN = ("loses-sign", "no-bias", "no-activation", "skips-exp")


class Options(Conventions):
    activation: ActivationName = Field("relu", description="The hidden layer's activation")


class Givens(Options):
    text: Annotated[Words | None, Size("text", most=32)] = None
    window: int | None = Field(None, ge=1)
    embeddings: Embeddings | None = None
    x: Row | None = None
    W: Annotated[Rows | None, Size("inputs", "units", most=LARGEST)] = None
    b: Annotated[Row | None, Size("units")] = None
    U: Annotated[Rows, Size("units", "words", most=LARGEST)]
    c: Annotated[Row | None, Size("words")] = None
    vocabulary: Annotated[Words | None, Size("words")] = None

    @property
    def seen(self) -> tuple[str, ...]:
        """The words in the window."""
        return (self.text or ())[-(self.window or 0) :]

    @property
    def choices(self) -> tuple[str, ...]:
        return self.vocabulary or tuple(f"w{number}" for number in numbered(len(self.U[0])))

    @cached_property
    def layers(self) -> tuple[Layer | None, Layer]:
        first = Layer.of(self.W, self.b, ("W", "b")) if self.W else None
        return first, Layer.of(self.U, self.c, ("U", "c"), self.choices)

    @model_validator(mode="after")
    def _makes_a_prediction(self) -> Self:
        if self.text and self.embeddings and not self.x:
            if (self.window or 0) > len(self.text):
                raise ValueError(
                    f"the window is {self.window}, but the text has only "
                    f"{counted(len(self.text), 'word')}."
                )
            check_known(self.seen, self.embeddings)
            inputs = len(self.seen) * len(self.embeddings[self.seen[0]])
        elif self.x and not (self.text or self.embeddings or self.window):
            inputs = len(self.x)
        else:
            raise ValueError(
                "give either `x`, or `text` and `embeddings` with an optional `window`."
            )
        if self.b and not self.W:
            raise ValueError(
                "`b` is the hidden layer's bias, so give `W` too. The output's is `c`."
            )
        if inputs != (rows := len(self.W or self.U)):
            raise ValueError(
                "these sizes must be equal, but are not "
                f"(entries of the input: {inputs}, rows of {'W' if self.W else 'U'}: {rows})."
            )
        _check_choices(self.choices)
        return self


def _check_choices(words: tuple[str, ...]) -> None:
    if len(words) < 2:
        raise ValueError("there is only one word to choose from. Give `U` a column for each word.")
    for word in words:
        if words.count(word) > 1:
            raise ValueError(f"the vocabulary lists {quoted(word)} twice.")
        if "|" in word:
            raise ValueError(f"the word {quoted(word)} holds a |, which separates choices.")


def statement(given: Givens) -> list[Block]:
    (first, last), f = given.layers, ACTIVATIONS[given.activation]
    matrices = (first.matrices if first else {}) | last.matrices
    if given.text and given.embeddings:
        shown = Beside(
            [lookup_table("embedding", given.embeddings), *side_by_side(matrices).blocks]
        )
        task = say(
            "A feed-forward language model predicts the word that follows “%s”. Its window is the "
            "last %s, and its input $x$ is their embeddings end to end, earliest first.",
            " ".join(given.text),
            counted(len(given.seen), "word"),
        )
    else:
        shown = side_by_side({"x": given.x} | matrices)
        task = say("A feed-forward language model predicts the next word from the input $x$.")
    formulas = [f"s = {last.formula('h' if first else 'x')}", r"p = \mathrm{softmax}(s)"]
    if first:
        formulas = [f"h = {f.symbol}({first.formula('x')})", *formulas, f.definition]
    notes = "Vectors are rows. The columns of $U$ score these words, in order: %s."
    return [task, shown, Formula(r", \qquad ".join(formulas)), say(notes, ", ".join(given.choices))]


def work(given: Givens, ask: Ask) -> None:
    ask, (first, last), f = ask.section(main=MAIN), given.layers, ACTIVATIONS[given.activation]
    h = x = _look_up(given, ask, given.embeddings) if given.embeddings else symbol("x", given.x)
    if first:
        z = dense.ask_sums(ask, x, first)
        h = dense.ask_hidden(
            ask, f, z, lambda: first.wrong_activations(f, x.value @ first.W.value, z.value), 0.5
        )
    called = "scores", "Each word's score", "s"
    s = dense.ask_last_layer(ask, h, last, f if first else None, called)

    hints = (
        "Softmax makes every score positive, and then makes them sum to 1.",
        r"$p_j = e^{s_j} / \sum_k e^{s_k}$.",
    )
    prompt, rare = "The probabilities", ["stops-at-exp"]
    step = Step(
        "probabilities",
        prompt,
        weight=1.5,
        slack=2,
        role="final",
        hints=hints,
        symbol="p",
        without=rare,
    )
    p = ask(step, softmax(s, aside=ask.aside), {NO_SOFTMAX: s}).value

    hints = (
        "The model's scores decide, whichever word sounds best to you.",
        "Take the word with the largest $p_j$.",
    )
    words, top = given.choices, p.argmax()
    ask(
        Step(
            "next",
            "The most probable next word.",
            Choice(words),
            weight=0.5,
            role="final",
            hints=hints,
        ),
        words[top],
        also=[word for word, each in zip(words, p, strict=True) if each > p[top] - 1e-9],
        working=lambda: [say("The largest probability is %s.", printed(p[top], given.decimals))],
    )


def _look_up(given: Givens, ask: Ask, table: Embeddings) -> Expression:
    rows = np.array([table[word] for word in given.seen])
    x, earlier = symbol("x", rows.ravel()), (given.text or ())[-len(rows) - 1 : -1]

    def merged(row: Any) -> Any:
        """A sum or mean of embeddings, as it is written: in the first boxes, then zeros."""
        return np.concatenate([row.round(given.decimals), np.zeros(rows.size - len(row))])

    def mistakes() -> dict[Mistake, Any]:
        found = {}
        if len(rows) > 1:
            found[REVERSES_WINDOW] = rows[::-1].ravel()
            found[SUMS_EMBEDDINGS] = merged(rows.sum(axis=0))
            found[AVERAGES_EMBEDDINGS] = merged(rows.mean(axis=0))
        if len(earlier) == len(rows) and all(word in table for word in earlier):
            found[SHIFTS_WINDOW] = np.ravel([table[word] for word in earlier])
        return found

    hints = (
        "The model sees only the last few words. It keeps their embeddings apart, and in order.",
        "Copy the rows of the window's words one after another, from the earliest to the latest.",
    )
    prompt = "The input, $x$: the window's embeddings, end to end."
    return ask(
        Step("input", prompt, boxes(x), slack=1, hints=hints, exact=x.places <= given.decimals),
        x,
        mistakes,
        working=lambda: [
            say("The window is “%s”.", " ".join(given.seen)),
            lookup_table("embedding", {word: table[word] for word in given.seen}),
        ],
    )


# Words in the window, their width, hidden units, and words to choose from.
SIZES = {"easy": (2, 2, 3, 3), "medium": (3, 2, 3, 4), "hard": (3, 3, 4, 5)}


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens | None:
    window, width, units, choices = SIZES[difficulty]
    numbers = np.random.default_rng(random.getrandbits(64))
    table = numbers.choice([-2, -1, 1, 2, 3], (window + 1, width))
    if len(set(map(tuple, table.tolist()))) < len(table):
        return None
    if (model := draw_window_model(numbers, table[1:], units, choices, options.activation)) is None:
        return None
    text, words = draw_opening(random, window + 1, choices)
    rows = sorted(zip(text, table.tolist(), strict=True), key=lambda row: row[0].casefold())
    return Givens.drawn(
        options, text=text, window=window, embeddings=dict(rows), vocabulary=words, **model
    )


KIND = Kind(
    name="feed-forward-lm",
    title="Feed-forward language model",
    summary="A window's embeddings, the hidden layer, softmax and the next word",
    givens=Givens,
    options=Options,
    draw=draw,
    statement=statement,
    work=work,
    keywords=("neural language model", "Bengio", "next-word prediction", "fixed window"),
    telltale="probabilities",
    variations=(Variation("with tanh", activation="tanh"),),
)
