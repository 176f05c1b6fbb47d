"""The class at a glance: who has started, who has submitted, and what they have earned."""

from collections import Counter
from typing import NamedTuple

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from stepmark.decisions.review_list import open_doubts
from stepmark.exam.class_marks import class_summary
from stepmark.exam.scripts import Case, Result
from stepmark.web.access import Staff, TheSite
from stepmark.web.pages import page

router = APIRouter()

STAGES = ("not started", "started", "submitted")


class Row(NamedTuple):
    case: Case
    result: Result
    stage: str
    to_review: int
    since: str = ""


@router.get("/staff")
def students(site: TheSite, staff: Staff) -> Response:
    """Everyone lands here on signing in, but it names students."""
    if staff.role != "instructor":
        return RedirectResponse("/staff/review", 303)
    marks = class_summary(site.office())
    found = open_doubts(marks, site.store.decisions())
    rows = [
        Row(case, result, "submitted" if case.handed_in else "not started", len(doubts))
        for (case, _, doubts), result in zip(found, marks.results, strict=True)
    ]
    counts = Counter(row.stage for row in rows)
    return page(
        "staff/students",
        staff=staff,
        definition=marks.exam.definition,
        rows=rows,
        stages={stage: counts[stage] for stage in STAGES},
        overtaken=set(marks.overtaken),
        unmatched=len(marks.unmatched),
    )
