"""Which of a student's submissions counts, and when a person must be asked.

Files, the browser and a student's own photographs form one series, from which the exam's
`submission` rule picks the last, the first or the best. A sheet that staff scanned, work on a spare
sheet, and changes that arrived too late each form a series of their own. If two series give
different answers they are rivals, and staff must choose between them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exercises.engine.cached import cached_property
from stepmark.exam.standing_decisions import Choice
from stepmark.store.records import LEFT_ONLINE, PHOTOGRAPHED, SENT_ONLINE, Attempt, Sheet


class Work(NamedTuple):
    attempt: Attempt
    sheet: Sheet


@dataclass(frozen=True)
class Contest:
    """`rule` is the exam's `submission`, and `worth` is what "best" compares."""

    handed_in: Sequence[Work]
    choice: Choice | None
    rule: str
    worth: Callable[[Work], float]

    @cached_property
    def counted(self) -> Work | None:
        """The one that staff chose. Until then, paper counts, or else the earliest series."""
        if self.is_chosen:
            return self._chosen
        return next((self._pick(s) for s in self._series if not s[0].attempt.is_late), None)

    @cached_property
    def rivals(self) -> list[Work]:
        """Those that compete with the one that counts, less any that says just the same."""
        # The usual case, and a quick one to see: a single submission, which came in time.
        if len(self.handed_in) == 1 and not (self.choice or self.handed_in[0].attempt.is_late):
            return []
        if len(self._series) < 2 and not self.is_chosen and not self._late:
            return []
        picks, counted = map(self._pick, self._series), self.counted
        return [each for each in picks if not (counted and _is_alike(each, counted))]

    @property
    def is_open(self) -> bool:
        """Whether staff must choose. A rival that came in after their choice asks them again."""
        seen = self.choice.among if self.choice and self.is_chosen else ()
        return any(each.attempt.number not in seen for each in self.rivals)

    @cached_property
    def is_chosen(self) -> bool:
        """A choice lapses if its submission is taken back, or a make-up is sat afterwards."""
        if self.choice is None:
            return False
        if self._chosen is None:
            return self.choice.submission is None and not self._in_time
        make_ups = [each.attempt.number for each in self._in_time if _is_make_up(each)]
        has_seen = not make_ups or any(number in self.choice.among for number in make_ups)
        return has_seen or _is_make_up(self._chosen)

    @cached_property
    def _chosen(self) -> Work | None:
        number = self.choice and self.choice.submission
        return next((each for each in self.handed_in if each.attempt.number == number), None)

    @cached_property
    def _in_time(self) -> list[Work]:
        """A make-up outranks the main sitting. An untouched answer file never outranks work."""
        held = [each for each in self.handed_in if not each.attempt.is_late]
        real = [each for each in held if each.attempt.answers or each.attempt.waiting] or held
        return list(filter(_is_make_up, real)) or real

    @cached_property
    def _late(self) -> list[Work]:
        has_make_up = any(map(_is_make_up, self._in_time))
        late = (each for each in self.handed_in if each.attempt.is_late)
        return [each for each in late if _is_make_up(each) or not has_make_up]

    @cached_property
    def _series(self) -> list[list[Work]]:
        """Scanned sheets first, then typed work, then changes that arrived too late."""
        paper, typed = dict[str, list[Work]](), defaultdict[str, list[Work]](list)
        for at, work in enumerate(self._in_time):
            if work.attempt.is_scanned:
                # Two copies of an exam may each have filed one sheet. Corrections go to the last.
                paper[work.sheet.code] = [work]
            elif not any(_mends(later, work) for later in self._in_time[at + 1 :]):
                typed[work.sheet.code if work.sheet.sitting == "spare" else ""].append(work)
        return [*paper.values(), *typed.values(), *([each] for each in self._late)]

    def _pick(self, series: Sequence[Work]) -> Work:
        if len(series) == 1 or self.rule == "last":
            return series[-1]
        if self.rule == "first":
            finished = [each for each in series if not _was_resumed(each.attempt, series)]
            return min(finished, key=lambda each: each.attempt.modified)
        # One that waits for a person may yet turn out to be the best.
        waiting = [each for each in series if any(each.attempt.waiting.values())]
        return waiting[-1] if waiting else max(reversed(series), key=self.worth)


def _is_make_up(work: Work) -> bool:
    return work.sheet.sitting == "make-up"


def _is_alike(one: Work, other: Work) -> bool:
    return (one.sheet.code, one.attempt.answers) == (other.sheet.code, other.attempt.answers)


def _mends(later: Work, work: Work) -> bool:
    """A file that named the wrong sheet is put right by grading it again with the right code."""
    is_moved = later.sheet.code != work.sheet.code
    return is_moved and later.attempt.answers == work.attempt.answers


def _was_resumed(attempt: Attempt, series: Sequence[Work]) -> bool:
    """Whether a draft was handed in by its deadline, and the student then went on in extra time."""
    return attempt.source.startswith(LEFT_ONLINE) and any(
        other.source.startswith((SENT_ONLINE, PHOTOGRAPHED, LEFT_ONLINE))
        and other.sheet == attempt.sheet
        and other.modified > attempt.modified
        for other, _ in series
    )
