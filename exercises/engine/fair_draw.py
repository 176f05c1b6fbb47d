"""Seeded draws, kept only if no main mistake can pass for the key or for another mistake."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from random import Random
from textwrap import shorten
from typing import Any

from exercises.engine.ask import Ask, Asked
from exercises.engine.difficulty import Difficulty
from exercises.engine.givens import Conventions, chosen
from exercises.engine.kind import AnyKind, draw_for
from exercises.engine.mistakes import Mistake
from exercises.engine.problem import Problem, key_steps, steps_met, telltale
from exercises.engine.shapes import Cells
from exercises.engine.step import near
from exercises.errors import InputError

ATTEMPTS = 2000
REJECTED = "the kind's own draw rejected the numbers"

# How many units of the last decimal must lie between two values, beyond the step's slack.
MARGIN = 4
# With no working shown, the marker allows for rounding that it cannot see.
TELLTALE_MARGIN = 10


def draw(kind: AnyKind, seed: str, difficulty: Difficulty, options: Conventions) -> Problem:
    # A text seed is hashed with SHA-512, so neighbouring seeds give unrelated streams.
    random, attempt = Random(f"{kind.name}/{difficulty}/{seed}"), draw_for(kind, options)
    conventions = {
        n: value for n, value in chosen(options).items() if n in Conventions.model_fields
    }
    reasons = Counter[str]()
    for _ in range(ATTEMPTS):
        if (givens := attempt(random, difficulty, options)) is None:
            reasons[REJECTED] += 1
            continue
        if any(getattr(givens, name) != value for name, value in conventions.items()):
            givens = givens.drawn(givens, **conventions)
        if (clash := _clash(problem := Problem(kind, givens))) is None:
            return problem
        reasons[clash] += 1
    raise InputError(_no_fair_problem(kind, difficulty, options, reasons))


def _no_fair_problem(
    kind: AnyKind, difficulty: Difficulty, options: Conventions, reasons: Counter[str]
) -> str:
    changed = options.model_dump(mode="json", exclude_defaults=True)
    shown = [f"{name} = {shorten(json.dumps(value), 60)}" for name, value in changed.items()]
    causes = "; ".join(f"in {count}, {reason}" for reason, count in reasons.most_common(3))
    advice = "Ask for more decimals, or for another difficulty."
    if reasons.most_common(1)[0][0] == REJECTED:
        advice = f"Try another difficulty{', or other options' if shown else ''}."
    return (
        f"No fair {difficulty} problem of kind {kind.name} turned up in {ATTEMPTS} attempts"
        f"{' with ' * bool(shown)}{', '.join(shown)}: {causes}. {advice}"
    )


def main_mistakes(problem: Problem) -> dict[Mistake, str]:
    """Each main mistake, with the step at which it first applies."""
    first: dict[Mistake, str] = {}
    for name, asked in key_steps(problem).items():
        for mistake in asked.mistakes:
            if mistake.main:
                first.setdefault(mistake, name)
    return first


def _clash(problem: Problem) -> str | None:
    """Why the problem is unfair, if it is."""
    steps, decimals = key_steps(problem), problem.givens.decimals
    mistakes = main_mistakes(problem)
    beginning: dict[str, dict[Mistake, Cells]] = {}
    for mistake, name in mistakes.items():
        asked = steps[name]
        beginning.setdefault(name, {})[mistake] = asked.step.shape.cells(asked.mistakes[mistake])
    for name, wrong in beginning.items():
        if clash := _alike(
            steps[name], wrong.items(), steps[name].step.tolerance(decimals, MARGIN)
        ):
            return clash
    if (ending := telltale(problem)) is not None:
        # Mistakes that begin at the ending come first, since they need no replay.
        in_turn = sorted(mistakes, key=lambda mistake: mistakes[mistake] != ending)
        endings = ((each, _ending(problem, each, mistakes[each], ending)) for each in in_turn)
        last = steps[ending]
        if clash := _alike(last, endings, last.step.tolerance(decimals, TELLTALE_MARGIN)):
            return clash
    return next(
        filter(None, (_like_rounding(steps[n], wrong) for n, wrong in beginning.items())), None
    )


def _like_rounding(asked: Asked, wrong: Mapping[Mistake, Cells]) -> str | None:
    """Names a mistake whose value the marker would accept as honest rounding, if there is one."""
    if not (asked.maths and asked.step.allows_rounding):
        return None
    gap = asked.step.tolerance(asked.maths.precision.digits)

    def is_within(cells: Cells, low: Cells, high: Cells) -> bool:
        keys = filter(asked.step.shape.counts, cells)
        return cells.keys() == low.keys() and all(
            near(cells[key], min(max(cells[key], low[key]), high[key]), gap) for key in keys
        )

    outer = asked.maths.outer_cells()
    if not (close := [mistake for mistake, cells in wrong.items() if is_within(cells, *outer)]):
        return None
    honest = asked.maths.honest_cells()
    for mistake in close:
        if is_within(wrong[mistake], *honest):
            return (
                f"the mistake '{mistake.name}' passes for rounding at the step '{asked.step.name}'"
            )
    return None


class _Misled(Ask):
    """Works with one misconception from the step `first` on, and otherwise without fault.

    It follows one `Mistake`, not every mistake of that name, and only in steps where the key lists
    it.
    """

    def __init__(self, key: Mapping[str, Asked], mistake: Mistake, first: str) -> None:
        super().__init__()
        self.key, self.mistake, self.first = key, mistake, first

    def answer(self, asked: Asked) -> Any:
        # The key tells where the mistake applies, which spares working out all the others.
        keyed = self.key.get(asked.step.name, asked)
        if self.mistake not in keyed.mistakes:
            return asked.value
        known = keyed if asked.step.name == self.first else asked
        return known.mistakes.get(self.mistake, asked.value)


def _ending(problem: Problem, mistake: Mistake, first: str, ending: str) -> Cells:
    misled = _Misled(key_steps(problem), mistake, first)
    last = misled.key[ending] if first == ending else steps_met(problem, misled)[ending]
    return last.step.shape.cells(misled.answer(last))


def _alike(asked: Asked, wrong: Iterable[tuple[Mistake, Cells]], gap: float) -> str | None:
    """The first mistake that comes close to a valid answer, or to another mistake."""

    counts = asked.step.shape.counts

    def alike(one: Cells, other: Cells) -> bool:
        for key in chain(one, other):
            if not near(one.get(key), other.get(key), gap) and counts(key):
                return False
        return True

    earlier = [("the right answer", cells) for cells in asked.valid_cells]
    for mistake, cells in wrong:
        named = f"the mistake '{mistake.name}'"
        for rival, other in earlier:
            if alike(cells, other):
                return f"{named} comes too close to {rival} at the step '{asked.step.name}'"
        earlier.append((named, cells))
    return None
