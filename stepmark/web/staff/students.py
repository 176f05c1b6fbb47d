"""The class at a glance: who has started, who has submitted, and what they have earned."""

from collections import Counter
from typing import NamedTuple

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from stepmark.course.late_days import settle
from stepmark.exam.class_marks import ClassMarks, class_summary
from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.exam.online.progress import Progress, class_progress
from stepmark.exam.online.timetable import rules_in_words
from stepmark.exam.scripts import Case, Result
from stepmark.review.conflicts import open_conflicts
from stepmark.review.review_list import open_doubts
from stepmark.web.access import Staff, TheSite
from stepmark.web.pages import page
from stepmark.web.site import Site

router = APIRouter()

# Each stage, with the states of work in the browser that it covers.
STAGES = {
    "not started": ("not started",),
    "started": ("started", "out of time"),
    "submitted": ("submitted", "handed in at the deadline"),
}


class Row(NamedTuple):
    case: Case
    result: Result
    progress: Progress
    to_review: int

    @property
    def state(self) -> str:
        """Their progress in the browser, or "submitted" if they handed in a file or a scan."""
        has_work = any(not attempt.is_late for attempt, _ in self.case.handed_in)
        is_from_elsewhere = has_work and self.progress.state == "not started"
        return "submitted" if is_from_elsewhere else self.progress.state

    @property
    def stage(self) -> str:
        return next(stage for stage, states in STAGES.items() if self.state in states)


def current_marks(site: Site) -> ClassMarks:
    """The class's marks, after handing in any draft whose deadline has just passed."""
    hand_in_expired(site.store, site.exam(), site.now())
    marks = class_summary(site.session())
    late = [each.student.id for each in marks.results if each.late and each.late.seconds]
    # Their free days may have gone to other assignments meanwhile.
    if late and site.within and settle(site.within.session(), late):
        return class_summary(site.session())
    return marks


def class_rows(site: Site, marks: ClassMarks) -> list[Row]:
    doubts = (len(own) for _, _, own in open_doubts(marks, site.store.decisions()))
    progress = class_progress(site.store, marks.exam, site.now())
    return list(map(Row, marks.cases, marks.results, progress, doubts))


@router.get("/staff")
def students(site: TheSite, staff: Staff) -> Response:
    """All staff land here on signing in.

    It names students, so an assistant is sent on to Review.
    """
    if staff.role != "instructor":
        return RedirectResponse("/staff/review", 303)
    marks = current_marks(site)
    rows, definition = class_rows(site, marks), marks.exam.definition
    counts = Counter(row.stage for row in rows)
    return page(
        "staff/students",
        staff=staff,
        definition=definition,
        rules=list(rules_in_words(definition.online)),
        rows=rows,
        stages={stage: counts[stage] for stage in STAGES},
        overtaken=set(marks.overtaken),
        conflicts=len(open_conflicts(marks)),
        unmatched=len(marks.unmatched),
    )
