"""Choosing the next kind, and then the problem of that kind."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from random import Random

from exercises.engine.difficulty import Difficulty
from exercises.engine.kind import AnyKind
from exercises.errors import InputError
from stepmark.options import as_typed
from stepmark.own_kinds import named_kind
from stepmark.practice.history import Attempt
from stepmark.practice.progress import Progress, is_passed
from stepmark.practice.recipe import SEEDS, Recipe
from stepmark.practice.tally import would_show

DAYS_TO_MEET_ALL = 7
MOST_DRAWS = 20
ONE_SITTING = timedelta(hours=1)


def next_kind(progress: Mapping[str, Progress], now: datetime, left: Collection[str] = ()) -> str:
    """`left` are the kinds that the student has just passed over."""
    latest = {kind: each.attempts[-1].time for kind, each in progress.items() if each.attempts}
    last = max(latest, key=latest.__getitem__, default="")
    just_done = {last} if last and now - latest[last] < ONE_SITTING else set()
    kinds = (
        [kind for kind in progress if kind not in {*left, *just_done}]
        or [kind for kind in progress if kind not in just_done]
        or list(progress)
    )
    unseen = [kind for kind in kinds if not progress[kind].finished]
    due = [kind for kind in kinds if kind not in unseen and progress[kind].due <= now]
    if unseen and (not due or _is_time_for_a_new_kind(list(progress.values()), now)):
        return min(unseen, key=lambda kind: len(progress[kind].attempts))
    if due:
        return min(due, key=lambda kind: progress[kind].mastery(now))
    return min(kinds, key=lambda kind: progress[kind].due)


def _day(time: datetime) -> date:
    return time.astimezone().date()


def _is_time_for_a_new_kind(kinds: Sequence[Progress], now: datetime) -> bool:
    """Whether to start a new kind although reviews are due.

    New kinds are spread over DAYS_TO_MEET_ALL days of practice. Each day starts with one review,
    unless the student is behind that pace.
    """
    today, pace = _day(now), len(kinds) / DAYS_TO_MEET_ALL
    days = [[_day(attempt.time) for attempt in kind.finished] for kind in kinds if kind.finished]
    days_done = len({day for own in days for day in own if day < today})
    in_arrears = sum(own[0] < today for own in days) < pace * days_done
    has_reviewed = any(today in own[1:] for own in days)
    return len(days) < pace * (days_done + 1) and (in_arrears or has_reviewed)


@dataclass(frozen=True)
class Pick:
    """`probes` names the recent mistake that would show on this problem."""

    recipe: Recipe
    probes: str | None = None


def next_problem(
    source: str,
    progress: Progress,
    random: Random,
    difficulty: Difficulty | None = None,
    options: Mapping[str, str] | None = None,
) -> Pick:
    """A problem that tests a recent mistake, if there is one.

    It keeps any `difficulty` or `options`.
    """
    kind, level = named_kind(source), difficulty or progress.difficulty
    chosen = options or _next_options(kind, progress)
    recipe = Recipe(kind, source, random.randrange(SEEDS), level, chosen)
    if not difficulty and recipe.difficulty == "hard" and not _passes(progress, chosen):
        recipe = replace(recipe, difficulty="medium")
    for mistake, made in progress.recent_mistakes[:2]:
        # Its options may name a file that has gone since.
        with suppress(InputError):
            like = replace(recipe, options=options or made.options)
            if found := _showing(mistake, like, made, random, difficulty):
                return Pick(found, mistake)
    return Pick(recipe)


def _passes(progress: Progress, options: Mapping[str, str]) -> int:
    return sum(is_passed(attempt) and attempt.options == options for attempt in progress.finished)


def _next_options(kind: AnyKind, progress: Progress) -> Mapping[str, str]:
    """The plain kind until it is passed twice, then each variation until it is passed."""
    sets = [{}, *map(as_typed, kind.variations)]
    if progress.finished:
        last = progress.finished[-1]
        if not is_passed(last) and last.options in sets:
            return last.options
    return min(sets, key=lambda options: _passes(progress, options) - (not options))


def _showing(
    mistake: str, like: Recipe, made: Attempt, random: Random, difficulty: Difficulty | None
) -> Recipe | None:
    """A fresh problem on which the mistake would show, or else the one on which it did."""
    for _ in range(MOST_DRAWS):
        fresh = replace(like, seed=random.randrange(SEEDS))
        if would_show(fresh.problem, mistake):
            return fresh
    again = replace(like, seed=made.seed, difficulty=difficulty or made.difficulty)
    return again if would_show(again.problem, mistake) else None
