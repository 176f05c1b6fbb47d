"""Releasing marks, and bringing released ones up to date. Each is shown before it is done."""

from collections import Counter

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from exercises.errors import counted
from stepmark.decisions import regrading
from stepmark.decisions.history import moves
from stepmark.decisions.overriding import checked_reason
from stepmark.decisions.review_list import open_doubts
from stepmark.exam.class_marks import ClassMarks, class_summary
from stepmark.exam.issuing import digest
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page

router = APIRouter()

CHANGED = "The marks have changed since this page was made, so nothing was done. Look at it again."


class Confirmation(BaseModel):
    """`seen` stands for what the page said would happen."""

    seen: str
    reason: str = ""


def _release_version(marks: ClassMarks) -> str:
    return digest([(each.student.id, each.total) for each in regrading.ready_for_release(marks)])


def _regrade_version(plan: regrading.Regrade) -> str:
    changes = [(each.student.id, each.before, each.after) for each in plan.changes]
    return digest(changes, list(plan.refrozen))


@router.get("/staff/release")
def before_release(site: TheSite, staff: Instructor) -> Response:
    marks = class_summary(site.office())
    ready = {result.student.id for result in regrading.ready_for_release(marks)}
    found = open_doubts(marks, site.store.decisions())
    return page(
        "staff/release",
        staff=staff,
        definition=marks.exam.definition,
        ready=len(ready),
        released=sum(result.is_released for result in marks.results),
        statuses=Counter(result.status for result in marks.results),
        in_doubt=sum(bool(doubts) for case, _, doubts in found if case.student.id in ready),
        overtaken=len(marks.overtaken),
        seen=_release_version(marks),
    )


@router.post("/staff/release")
def release(site: TheSite, staff: Instructor, confirmed: Confirmation) -> dict[str, str]:
    office = site.office()
    marks = class_summary(office)
    if confirmed.seen != _release_version(marks):
        raise HTTPException(409, CHANGED)
    ready = [result.student.id for result in regrading.ready_for_release(marks)]
    count = regrading.release(office, site.stamp(staff.holder), ready)
    return {"said": f"Released the marks of {counted(count, 'student')}."}


@router.get("/staff/regrade")
def before_regrade(site: TheSite, staff: Instructor) -> Response:
    plan = regrading.plan_regrade(site.office(), None)
    return page("staff/regrade", staff=staff, plan=plan, moves=moves, seen=_regrade_version(plan))


@router.post("/staff/regrade")
def regrade(site: TheSite, staff: Instructor, confirmed: Confirmation) -> dict[str, str]:
    office, reason = site.office(), checked_reason(confirmed.reason)
    plan = regrading.plan_regrade(office, None)
    with site.store.writing():
        is_as_seen = confirmed.seen == _regrade_version(plan) and plan.exam == site.store.exam()
        if not (is_as_seen and plan.does_anything):
            raise HTTPException(409, CHANGED)
        regrading.apply_regrade(office, plan, reason, site.stamp(staff.holder))
    return {"said": f"The regrade changed the marks of {counted(len(plan.changes), 'student')}."}
