"""The operations and the days that training takes, by the rule 6ND."""

from random import Random
from typing import Annotated, Literal

from pydantic import Field

from exercises.authoring import Ask, Block, Difficulty, Mistake, Task, printed, say
from exercises.engine.maths import symbol
from exercises.transformers.model_size.architecture import Count, count_step
from exercises.transformers.model_size.options import Operations, Options

FORWARD_ONLY = Mistake(
    "forward-only", "You counted the forward pass alone. Add the backward pass.", main=True
)
PEAK_SPEED = Mistake(
    "peak-speed",
    "You used the peak speed. Multiply by the share that is reached.",
    main=True,
    title="Uses the peak speed",
)
ONE_GPU = Mistake(
    "one-gpu", "You counted one GPU. They all work at once.", main=True, title="Counts one GPU"
)
HOURS = Mistake("hours-for-days", "You gave hours. A day has 86,400 seconds.", main=True)

Large = Annotated[float, Field(ge=1, le=1e18)]
# The parameters to draw from, in hundreds of millions.
MODELS = {"easy": range(10, 100, 10), "medium": range(11, 140), "hard": range(141, 900)}


class Givens(Operations):
    task: Literal["training"] = "training"
    parameters: Large
    tokens: Large
    gpus: Count
    peak_flops: Large
    utilisation: Annotated[float, Field(ge=0.001, le=1)] = 1


def _scientific(number: float) -> str:
    digits, power = f"{number:.11e}".split("e")
    return rf"{printed(float(digits))} \times 10^{{{int(power)}}}"


def statement(given: Givens) -> list[Block]:
    return [
        say(
            f"A model with $N = {_scientific(given.parameters)}$ parameters is trained on "
            f"$D = {_scientific(given.tokens)}$ tokens, with $G = {given.gpus}$ GPUs. Each has a "
            f"peak speed of $S = {_scientific(given.peak_flops)}$ FLOPs a second, and reaches the "
            f"share $u = {printed(given.utilisation)}$ of it."
        ),
        say(
            "Take the forward pass to be one multiply-add for each parameter and token. "
            + given.operations_rule
        ),
    ]


FLOPS = count_step(
    "flops", "The FLOPs of training, $C$.", "C", "Add the forward and backward passes.", figures=3
)
SPEED = count_step(
    "speed",
    "The FLOPs that all the GPUs really do in a second, $R$.",
    "R",
    "Each GPU works at a share of its peak.",
    figures=3,
)
DAYS = count_step(
    "days", "The days that it takes, $t$.", "t", "Find the seconds first.", figures=3, role="final"
)


def work(given: Givens, ask: Ask) -> None:
    N, D = symbol("N", given.parameters), symbol("D", given.tokens)
    G, S, u = symbol("G", given.gpus), symbol("S", given.peak_flops), symbol("u", given.utilisation)
    forward = given.multiply_add
    flops = ask(FLOPS, 3 * forward * N * D, {FORWARD_ONLY: forward * N * D})
    speed = ask(SPEED, G * S * u, {PEAK_SPEED: G * S, ONE_GPU: S * u})
    ask(DAYS, flops / speed / 86400, {HOURS: flops / speed / 3600})


def draw(random: Random, difficulty: Difficulty, options: Options) -> Givens:
    size = random.choice(MODELS[difficulty])
    return Givens.drawn(
        options,
        parameters=size * 10**8,
        tokens=round(size * random.randint(15, 90), -1) * 10**8,
        gpus=8 * random.randint(2 + size // 10, 12 + size // 3),
        peak_flops=random.choice([125, 150, 200, 312, 400, 500, 990]) * 10**12,
        utilisation=random.randrange(30, 65, 5) / 100,
    )


TASK = Task(Givens, statement, work, draw)
