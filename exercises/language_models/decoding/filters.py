"""Which words top-k and top-p keep."""

from collections.abc import Mapping
from itertools import accumulate, combinations

from exercises.authoring import Ask, Bars, Block, Frame, Mistake, Step, Table, printed, say

DROPS_CROSSING = Mistake(
    "drops-crossing-token",
    "You stopped before the running total got to p. The word that takes it there is kept.",
    main=True,
)
ONE_TOO_MANY = Mistake(
    "one-too-many", "You kept one word too many.", title="Keeps one word too many"
)

Shares = Mapping[str, float]


def ranked(shares: Shares) -> list[str]:
    return sorted(shares, key=lambda word: -shares[word])


def running_totals(shares: Shares) -> list[float]:
    """Rounded, so that 0.5 + 0.3 reaches 0.8 and does not exceed it."""
    return [round(mass, 9) for mass in accumulate(map(shares.__getitem__, ranked(shares)))]


def nucleus_size(shares: Shares, p: float, rule: str) -> int:
    totals = running_totals(shares)
    short = sum(mass < p or (mass == p and rule == "exceeds") for mass in totals)
    return min(short + 1, len(shares))


def ties_for_top(shares: Shares, size: int) -> list[list[str]]:
    """Every way to keep the `size` most probable words."""
    order = ranked(shares)
    cut = round(shares[order[size - 1]], 12)
    tied = [word for word in order if round(shares[word], 12) == cut]
    sure = [word for word in order[:size] if word not in tied]
    return [[*sure, *rest] for rest in combinations(tied, size - len(sure))]


def is_clear_cut(shares: Shares, size: int, p: float | None = None) -> bool:
    """Whether the cut is so clear that no rounding could change which words are kept."""
    *_, last, following = [shares[word] for word in ranked(shares)[: size + 1]]
    totals = running_totals(shares) if p else []
    return last - following > 0.0151 and all(abs(mass - (p or 0)) > 0.0151 for mass in totals)


def nucleus_rule(p: float, rule: str) -> str:
    bound = "at least" if rule == "reaches" else "more than"
    return f"the fewest most probable words whose total is {bound} $p = {printed(p)}$"


def ask_kept(
    ask: Ask, step: Step, shares: Shares, size: int, mistakes: Mapping[Mistake, list[str]]
) -> list[str]:
    order = ranked(shares)

    def working() -> list[Block]:
        rows = [
            [name, *(printed(round(each, 4)) for each in numbers)]
            for name, numbers in (
                ("probability", [shares[word] for word in order]),
                ("running total", running_totals(shares)),
            )
        ]
        return [Table(["", *order], rows, [(0, at + 1) for at in range(size)])]

    def pictures() -> list[Frame]:
        values = [shares[word] for word in order]
        kept = [*values[:size], *[0.0] * (len(order) - size)]
        return [
            Frame(say("Sort the words."), [Bars("probability", order, values, 3, 1)]),
            Frame(say("Keep the first %s.", size), [Bars("probability", order, kept, 3, 1)]),
        ]

    return ask(
        step,
        order[:size],
        {ONE_TOO_MANY: order[: size + 1], **mistakes},
        also=ties_for_top(shares, size)[1:],
        working=working,
        pictures=pictures,
    )


def ask_nucleus(ask: Ask, step: Step, shares: Shares, p: float, rule: str) -> list[str]:
    size = nucleus_size(shares, p, rule)
    mistakes = {DROPS_CROSSING: ranked(shares)[: size - 1]} if size > 1 else {}
    return ask_kept(ask, step, shares, size, mistakes)


NUCLEUS_HINTS = (
    "Sort the words from the most probable down, and keep a running total.",
    "Stop at the word that takes the total to $p$, and keep that word too.",
)
