"""What a misconception costs, beyond the cells in which it is made.

With follow-through alone, a wrong method costs no more than a slip. So it is also charged to the
later steps whose values it changes, and never to any other: showing wrong working can then never
earn less than leaving those steps blank.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from exercises.engine.ask import Ask, Asked
from exercises.engine.problem import Problem, key_steps, steps_met
from exercises.engine.step import Step, near
from grader.marking.follower import Follower
from grader.marking.judgement import Judgement, matches
from grader.marking.policy import Policy

# Where one slip costs more than `method_cost`, a wrong method costs this much more than the slip.
BEYOND_A_SLIP = 1.05

# By step: the marks to add or take away, each with the misconception that they are for.
Changes = dict[str, list[tuple[str, float]]]


def method_changes(
    follower: Follower, policy: Policy, scores: Mapping[str, float], maxima: Mapping[str, float]
) -> Changes:
    """`scores` are what the cells alone have earned. Each misconception is charged once."""
    problem, scores, changes = follower.script.problem, dict(scores), Changes()
    for name, shown in _shown(follower, maxima).items():
        is_firm = _is_firm([follower.judgements[step] for step in shown], follower.decimals)
        is_charged = policy.method_cost and is_firm and _is_main(problem, name)
        if name not in policy.mistake_costs and not is_charged:
            continue
        losses = {step: _loss(follower, step, maxima[step] - scores[step]) for step in shown}
        reached = [step for step in {*shown, *steps_reached(problem, name)} if step in scores]
        reached.sort(key=list(scores).index)
        if name in policy.mistake_costs:
            due = policy.mistake_costs[name] * sum(maxima.values()) - sum(losses.values())
        else:
            slip = BEYOND_A_SLIP * usual_slip(problem, reached, maxima)
            due = max(policy.method_cost * sum(maxima.values()), slip) - sum(losses.values())
        if due < 0 and name in policy.mistake_costs:
            amounts = _spread(-due, losses)
        elif due > 0 and is_firm:
            taken = _spread(due, {step: scores[step] for step in reached})
            amounts = {step: -amount for step, amount in taken.items()}
        else:
            continue
        for step, amount in amounts.items():
            scores[step] += amount
            changes.setdefault(step, []).append((name, amount))
    return changes


def _is_main(problem: Problem, name: str) -> bool:
    """Stops at the first find, where `main_mistakes` would work out every step's mistakes."""
    steps = key_steps(problem).values()
    return any(each.main and each.name == name for asked in steps for each in asked.mistakes)


def _shown(follower: Follower, marked: Iterable[str]) -> dict[str, list[str]]:
    """The steps in which each misconception was found."""
    shown: dict[str, list[str]] = {}
    for step in marked:
        if (judgement := follower.judgements.get(step)) and judgement.mistake:
            shown.setdefault(judgement.mistake.name, []).append(step)
    return shown


def _spread(amount: float, room: Mapping[str, float]) -> dict[str, float]:
    """As much as fits in each step, in order."""
    spread = {}
    for step, most in room.items():
        if (part := min(amount, most)) > 1e-9:
            spread[step], amount = part, amount - part
    return spread


def _explained(judgement: Judgement, decimals: int) -> Sequence[Any]:
    """The wrong cells that the misconception accounts for. A slip may lie on top of it."""
    if judgement.mistaken is None:
        return judgement.wrong
    written, step = judgement.reading.cells, judgement.asked.step
    tolerance = 2 * step.tolerance(decimals)
    return [k for k in judgement.wrong if near(written[k], judgement.mistaken.get(k), tolerance)]


def _loss(follower: Follower, step: str, lost: float) -> float:
    """The part of a step's lost marks that is down to its misconception."""
    judgement = follower.judgements[step]
    earning = judgement.asked.step.shape.earning(judgement.expected)
    blanks = sum(key not in judgement.reading.cells for key in earning)
    if not judgement.wrong or judgement.asked.step.shape.scoring != "cells":
        return lost
    return lost * len(_explained(judgement, follower.decimals)) / (len(judgement.wrong) + blanks)


def _is_firm(judgements: Sequence[Judgement], decimals: int) -> bool:
    """Whether there is enough evidence to charge for a wrong method and not for a slip.

    Two cells that fit the mistake are enough. One cell is enough only if the rest of the step is
    right, and no ordinary slip, such as one wrong digit, would give it.
    """
    if any(each.asked.step.shape.scoring == "moves" for each in judgements):
        return True  # It is named only if the whole trace bears it out.
    cells = [(each, key) for each in judgements for key in _explained(each, decimals)]
    if len(cells) != 1:
        return len(cells) > 1
    ((judgement, key),) = cells
    written, right = judgement.reading.cells[key], judgement.expected.get(key)
    if len(judgement.right) < len(judgement.asked.step.shape.counted(judgement.expected)) - 1:
        return False
    if isinstance(written, tuple) and isinstance(right, tuple):
        return len({*enumerate(written)} ^ {*enumerate(right)}) > 2
    if not (isinstance(written, float) and isinstance(right, float)):
        return False
    # A negative number among shares, or after a ReLU, is no miscount.
    numbers = [cell for cell in judgement.expected.values() if isinstance(cell, float)]
    is_out_of_range = len(numbers) > 1 and written < 0 <= min(numbers)
    return is_out_of_range or not _is_like_a_slip(judgement.asked.step, written, right, decimals)


def _is_like_a_slip(step: Step, written: float, right: float, decimals: int) -> bool:
    """One wrong digit, or a miscount or a lost carry, as in 19 for 21 or 0.94 for 1.04."""
    if not math.isfinite(
        right
    ):  # As with the logarithm of a negative number that the student wrote.
        return False
    one, other = (step.print_cell(each, decimals) for each in (written, right))
    if len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1:
        return True
    gaps = () if step.figures else (1, 2, 3) if right.is_integer() else (0.1, 0.2, 0.3)
    return any(near(abs(float(one) - float(other)), float(gap), 0) for gap in gaps)


def usual_slip(problem: Problem, steps: Sequence[str], maxima: Mapping[str, float]) -> float:
    """What one wrong cell costs in these steps, on average."""
    key = key_steps(problem)
    cells = {
        name: len(key[name].step.shape.earning(key[name].cells)) for name in steps if name in key
    }
    return fmean([maxima[name] / max(count, 1) for name, count in cells.items()] or [0])


class _Holding(Ask):
    """Works with a misconception wherever it applies, and otherwise without fault.

    It follows every mistake of that name, since marks know a misconception by its name.
    """

    def __init__(self, key: Mapping[str, Asked], name: str) -> None:
        super().__init__()
        self.key, self.name, self.written = key, name, dict[str, Any]()
        self.has_erred = False

    def answer(self, asked: Asked) -> Any:
        # Up to the first error the steps are the key's, whose mistakes are already worked out.
        known = asked if self.has_erred else self.key.get(asked.step.name, asked)
        wrong = [value for each, value in known.mistakes.items() if each.name == self.name]
        self.has_erred |= bool(wrong)
        cells = asked.step.shape.cells(wrong[0]) if wrong else asked.cells
        self.written[asked.step.name] = cells
        return asked.step.shape.value(asked.step.shape.fitted(cells, asked.cells))


def steps_reached(problem: Problem, mistake: str) -> list[str]:
    """The key's steps in which a student who holds this misconception writes something else."""
    steps_met(problem, holding := _Holding(key_steps(problem), mistake))
    return [
        name
        for name, asked in key_steps(problem).items()
        if not matches(
            asked.cells,
            holding.written.get(name, {}),
            asked.step.tolerance(problem.givens.decimals),
        )
    ]
