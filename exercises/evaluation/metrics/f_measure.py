"""Precision, recall and F1, as the tasks share them."""

from collections.abc import Callable, Mapping, Sequence

from exercises.authoring import Ask, Block, Mistake, Step
from exercises.engine.maths import Expression, stack, symbol, where

SWAPS = Mistake(
    "swaps-precision-recall",
    "You swapped precision and recall. Precision divides by the system's count, and recall by the "
    "gold count.",
    main=True,
)
ARITHMETIC_MEAN = Mistake(
    "arithmetic-mean", "You averaged precision and recall. F1 is their harmonic mean.", main=True
)
HALF_F1 = Mistake(
    "no-factor-two", "You left out the 2. F1 is 2PR / (P + R).", title="No factor of 2"
)

AS_SHARES = "Give scores as numbers from 0 to 1, not as percentages."
ZERO_RULE = "Take 0 / 0 as 0."
F1_IDEA = "F1 is the harmonic mean of precision and recall."

# How many the gold has, how many the system has, and how many of those are right.
Counts = tuple[int, int, int]


def share(part: Expression, whole: Expression) -> Expression:
    return where(whole.value != 0, part / whole, 0)


def ask_f1(ask: Ask, step: Step, precision: Expression, recall: Expression) -> Expression:
    f1 = harmonic_mean(precision, recall)
    mistakes = {ARITHMETIC_MEAN: (precision.value + recall.value) / 2, HALF_F1: f1.value / 2}
    return ask(step, f1, mistakes)


def harmonic_mean(precision: Expression, recall: Expression) -> Expression:
    return share(2 * precision * recall, precision + recall).named("2 P R / (P + R)")


def ask_matches(
    ask: Ask,
    things: str,
    counts: Counts,
    mistakes: Mapping[Mistake, Counts],
    hints: tuple[str, str],
    working: Callable[[], Sequence[Block]],
) -> None:
    """Asks for the counts of some `things`, such as spans, then precision and recall, then F1."""
    prompt = f"How many {things} are in the gold, how many in the system's output, and how many "
    step = Step("counts", prompt + "of the system's are right?", weight=2, hints=hints)
    labelled = symbol("", counts, ("gold", "system", "right"))
    gold, system, right = ask(step, labelled, mistakes, working=working)

    hints = (
        "Precision is the share of the system's that are right. Recall is the share of the "
        "gold's that were found.",
        "$P$ = right / system, and $R$ = right / gold.",
    )
    rates = stack({"precision": share(right, system), "recall": share(right, gold)})
    step = Step("rates", "Precision $P$ and recall $R$.", role="final", hints=hints)
    precision, recall = ask(step, rates, {SWAPS: rates.value[::-1]})
    step = Step("f1", "The F1 score.", role="final", hints=(F1_IDEA,), symbol="F_1")
    ask_f1(ask, step, precision, recall)
