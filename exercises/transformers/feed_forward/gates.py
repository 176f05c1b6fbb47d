"""Activations that multiply by a gate: GELU, and Swish with the second branch of SwiGLU."""

import numpy as np

from exercises.authoring import Ask, Block, Mistake, Step, Table, printed, say
from exercises.engine.maths import Expression, normal_cdf, relu, sigmoid
from exercises.transformers.dense import USES_RELU, Activation, Layer, ask_sums
from exercises.transformers.head import Role

STOPS_AT_CDF = Mistake("stops-at-cdf", "You stopped at Φ(z). GELU multiplies it by z.", main=True)
USES_SWISH = Mistake("uses-swish", "You multiplied z by its sigmoid. GELU multiplies it by Φ(z).")
DROPS_SIGN = Mistake(
    "cdf-drops-sign", "You looked up Φ(z) without the minus sign. Φ(−z) is 1 − Φ(z).", main=True
)
STOPS_AT_SIGMOID = Mistake(
    "stops-at-sigmoid", "You stopped at σ(z). Swish multiplies it by z.", main=True
)
ADDS_BRANCHES = Mistake(
    "adds-branches", "You added the two branches. Multiply them, entry by entry.", main=True
)
GATE_ALONE = Mistake(
    "gate-alone",
    "You went on from the gate alone. Multiply it by the second branch.",
    main=True,
    title="Goes on from the gate alone",
)
ACTIVATES_BOTH = Mistake(
    "activates-both", "You applied Swish to both branches. The second one stays linear."
)
SWAPS_BRANCHES = Mistake(
    "swaps-branches", "You applied Swish to the second branch. It belongs to the first."
)

GELU = Activation(
    lambda z: z * normal_cdf(z),
    r"\mathrm{GELU}",
    r"z \, \Phi(z)",
    {
        USES_RELU: relu,
        STOPS_AT_CDF: normal_cdf,
        DROPS_SIGN: lambda z: z * normal_cdf(abs(z)),
        USES_SWISH: lambda z: z * sigmoid(z),
    },
    is_product=True,
)
SWISH = Activation(
    lambda z: z * sigmoid(z),
    r"\mathrm{Swish}",
    r"z \, \sigma(z) = \frac{z}{1 + e^{-z}}",
    {USES_RELU: relu, STOPS_AT_SIGMOID: sigmoid},
    is_product=True,
)


def about_cdf(z: Expression, decimals: int) -> list[Block]:
    """Few calculators have Φ, so it is printed as a table if that holds every `z`."""
    meaning = r"$\Phi$ is the standard normal distribution function, so $\Phi(-z) = 1 - \Phi(z)$."
    if z.places > 1 or abs(z.value).max() > 1.95:
        return [say(meaning)]
    tenths = np.arange(20).reshape(4, 5) / 10
    rows = [
        [printed(row[0], 1), *(printed(each, decimals + 2) for each in normal_cdf(row).value)]
        for row in tenths
    ]
    return [
        say(rf"{meaning} In this table of $\Phi(z)$, $z$ is the row's number plus the column's."),
        Table(["z", *(f"+{printed(each, 1)}" for each in tenths[0])], rows),
    ]


def ask_gated(
    ask: Ask, x: Expression, z: Expression, g: Expression, W3: Layer, role: Role
) -> Expression:
    """SwiGLU's hidden layer, from the gate `g` that Swish made of `z`."""
    u = ask_sums(ask.section("2", "Second branch.", share=2 / 3), x, W3).named("(x W_3)")
    hint = "The gate says how much of each entry of the second branch gets through."
    return ask(
        Step("hidden", "The hidden layer", weight=0.5, role=role, hints=[hint], symbol="h"),
        g * u,
        lambda: {
            ADDS_BRANCHES: g + u,
            GATE_ALONE: g,
            ACTIVATES_BOTH: g * SWISH.apply(u),
            SWAPS_BRANCHES: z * SWISH.apply(u),
        },
    )
