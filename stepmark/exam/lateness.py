"""How late a submission is, and what that costs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from math import ceil

from exercises.engine.rounding import printed, rounded
from exercises.errors import counted
from stepmark.exam.late_rules import Late
from stepmark.exam.online.durations import SECONDS, length_in_words
from stepmark.lms.origins import is_flagged_late, origin_of
from stepmark.lms.times import read_moment
from stepmark.store.records import Attempt, Decision

DAY = SECONDS["day"]


@dataclass(frozen=True)
class Leeway:
    """One student's free days and waiver. `ids` has their id and any from before a rename."""

    ids: tuple[str, ...] = ()
    free_days: int = 0
    is_waived: bool = False


@dataclass(frozen=True)
class Lateness:
    """`seconds` is None where the time is not known. `percent` is of the maximum.

    `is_flagged` means that an LMS marked it late. Released marks are stored in this form.
    """

    seconds: int | None
    percent: float = 0
    free_days: int = 0
    is_waived: bool = False
    is_flagged: bool = False

    def cost(self, earned: float, out_of: float) -> float:
        """The points to take off, which are never more than were earned."""
        return min(earned, rounded(out_of * self.percent / 100, 2))

    @property
    def in_brief(self) -> str:
        if self.seconds is None:
            return "flagged late by the LMS, time unknown" if self.is_flagged else "time unknown"
        parts = [f"{length_in_words(ceil(self.seconds / 60) * 60)} late"]
        parts += ["waived"] * self.is_waived
        parts += [f"{counted(self.free_days, 'free day')} used"] * bool(self.free_days)
        parts += [f"{printed(self.percent)}% off"] * bool(self.percent)
        return ", ".join(parts)

    def in_words(self, cost: float | None) -> str:
        """For the student. There is no `cost` while their marks are pending."""
        if self.seconds is None:
            flag = "The LMS flagged this as late, but the" if self.is_flagged else "The"
            return f"{flag} time of handing in is not known, so nothing is taken off."
        if not self.percent:
            return f"Handed in {self.in_brief}. Nothing is taken off."
        taken = "" if cost is None else f" That has taken {printed(cost)} off the total."
        return f"Handed in {self.in_brief} the maximum.{taken}"


def handed_in_at(attempt: Attempt, zone: tzinfo) -> float | None:
    """By the server's clock or the LMS's. A file's date is not used, since copying changes it."""
    if attempt.is_online:
        return attempt.modified
    origin = origin_of(attempt.source)
    return None if origin.system == "Canvas" else read_moment(origin.receipt, zone).sure


def lateness_of(
    rules: Late | None, attempt: Attempt, others: Iterable[Attempt], leeway: Leeway
) -> Lateness | None:
    """None if it is in time. Handing in the very same answers again makes them no later."""
    if rules is None:
        return None
    same = [
        each for each in others if (each.sheet, each.answers) == (attempt.sheet, attempt.answers)
    ]
    times = [handed_in_at(each, rules.zone) for each in (attempt, *same)]
    due = rules.due_for(leeway.ids)
    seconds = min((int(time - due) for time in times if time is not None), default=None)
    if seconds is not None and seconds <= rules.grace_seconds:
        return None
    if seconds is None or None in times:
        return Lateness(None, is_flagged=is_flagged_late(attempt.source))
    if leeway.is_waived:
        return Lateness(seconds, is_waived=True)
    # A free day is not spent where lateness costs nothing.
    free = min(leeway.free_days, ceil(seconds / DAY)) if rules.percent_for(seconds) else 0
    return Lateness(seconds, rules.percent_for(seconds - free * DAY), free)


def standing_leeway(decisions: Sequence[Decision]) -> dict[str | None, Leeway]:
    """Each student's leeway, by id. The one under None holds for everyone else."""
    days: dict[str | None, int] = {}
    for each in (each for each in decisions if each.action == "late-days"):
        if each.student is None:
            days.clear()
        days[each.student] = each.details["days"]
    waived = {d.student: d.details["waived"] for d in decisions if d.action == "waive"}
    usual = Leeway(free_days=days.get(None, 0))
    return {
        who: replace(
            usual, free_days=days.get(who, usual.free_days), is_waived=bool(waived.get(who))
        )
        for who in (None, *days, *waived)
    }
