"""What a student's attempts at one kind add up to. The clock is always a parameter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from statistics import fmean

from fsrs import Card, Rating, Scheduler

from exercises.engine.difficulty import DIFFICULTIES, Difficulty
from stepmark.practice.history import Attempt

FAILED, PASSED = 0.6, 0.9
RECENT = 3

# A review that is days away falls due this much early, since nobody practises at the same minute
# each day.
EARLY = timedelta(hours=6)

_SOON = (timedelta(minutes=10),)
SCHEDULER = Scheduler(
    learning_steps=_SOON, relearning_steps=_SOON, maximum_interval=60, enable_fuzzing=False
)


def is_passed(attempt: Attempt) -> bool:
    return (attempt.score or 0) >= PASSED and not attempt.hints


def _rating(attempt: Attempt) -> Rating:
    if (attempt.score or 0) < FAILED:
        return Rating.Again
    if not is_passed(attempt):
        return Rating.Hard
    return Rating.Easy if attempt.score == 1 and attempt.difficulty == "hard" else Rating.Good


@dataclass(frozen=True)
class Progress:
    attempts: Sequence[Attempt]

    @cached_property
    def finished(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.score is not None]

    @cached_property
    def _card(self) -> Card:
        card = Card(card_id=0)
        for attempt in self.finished:
            card, _ = SCHEDULER.review_card(card, _rating(attempt), attempt.time.astimezone(UTC))
        return card

    @property
    def due(self) -> datetime:
        """Only for a kind with a finished attempt."""
        is_days_off = self._card.due - self.finished[-1].time >= timedelta(days=1)
        return self._card.due - EARLY * is_days_off

    def mastery(self, now: datetime) -> float:
        """The recent scores, faded by how much FSRS expects to have been forgotten."""
        if not self.finished:
            return 0
        scores = [attempt.score or 0 for attempt in self.finished[-RECENT:]]
        return fmean(scores) * SCHEDULER.get_card_retrievability(self._card, now)

    @property
    def difficulty(self) -> Difficulty:
        if not self.finished:
            return DIFFICULTIES[0]
        last = self.finished[-1]
        level = (
            DIFFICULTIES.index(last.difficulty) + is_passed(last) - (_rating(last) == Rating.Again)
        )
        return DIFFICULTIES[max(0, min(level, len(DIFFICULTIES) - 1))]

    @cached_property
    def uncleared(self) -> dict[str, Attempt]:
        """Each mistake that has not been avoided since, with its latest attempt.

        The oldest is first.
        """
        made: dict[str, Attempt] = {}
        for attempt in self.attempts:
            for name in (*attempt.avoided, *attempt.mistakes):
                made.pop(name, None)
            made |= dict.fromkeys(attempt.mistakes, attempt)
        return made

    @property
    def recent_mistakes(self) -> list[tuple[str, Attempt]]:
        """The latest first."""
        recent = self.attempts[-RECENT:]
        return [(name, made) for name, made in reversed(self.uncleared.items()) if made in recent]


def progress_by_kind(attempts: Iterable[Attempt], kinds: Iterable[str]) -> dict[str, Progress]:
    grouped: dict[str, list[Attempt]] = {kind: [] for kind in kinds}
    for attempt in attempts:
        grouped.get(attempt.kind, []).append(attempt)
    return {kind: Progress(own) for kind, own in grouped.items()}
