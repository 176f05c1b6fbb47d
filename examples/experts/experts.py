"""A mixture of experts: one token's route. docs/how-to/own-kinds.md explains this file."""

from typing import Annotated

from stepmark import Beside, Conventions, Formula, Kind, Matrix, Mistake, Row, Rows, Size, Step, say
from stepmark.maths import softmax, symbol

TOP_ONLY = Mistake("top-only", "You took one expert's output. Blend them all.", main=True)


class Givens(Conventions):
    x: Annotated[Row, Size("features")]
    W: Annotated[Rows, Size("features", "experts")]
    y: Annotated[Row, Size("experts")]


def statement(given):
    numbers = {"x": [given.x], "W": given.W, "y": [given.y]}
    text = say("A router sends the token $x$ to its experts, whose outputs are $y$.")
    return [text, Beside([Matrix(Formula(name), rows) for name, rows in numbers.items()])]


def work(given, ask):
    x, W, y = symbol("x", given.x), symbol("W", given.W), symbol("y", given.y)
    scores = ask(Step("scores", "The router's scores", symbol="s"), x @ W)
    gates = ask(Step("gates", "The gates", symbol="g", main=["skips-exp"]), softmax(scores))
    ask(Step("output", "The output", role="final"), gates @ y, {TOP_ONLY: y[gates.value.argmax()]})


def draw(random, difficulty, options):
    experts = {"easy": 3, "medium": 4, "hard": 5}[difficulty]
    x = [random.randint(1, 3) for _ in range(3)]
    W = [[random.randint(-2, 6) / 10 for _ in range(experts)] for _ in x]
    return Givens.drawn(options, x=x, W=W, y=random.sample(range(-3, 6), experts))


KIND = Kind(
    name="experts",
    title="Mixture of experts",
    summary="A router's scores, its gates and the blended output",
    givens=Givens,
    draw=draw,
    statement=statement,
    work=work,
)
