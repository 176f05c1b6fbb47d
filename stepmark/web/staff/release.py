"""Releasing marks, and bringing released ones up to date. Each is shown before it is done."""

from collections import Counter

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from exercises.errors import counted
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.sheet_draws import digest
from stepmark.review import release
from stepmark.review.appeals import appeal_period
from stepmark.review.conflicts import open_conflicts
from stepmark.review.history import moves
from stepmark.review.overrides import checked_reason
from stepmark.review.ownerless_work import ownerless_work
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.staff.students import class_rows, current_marks

router = APIRouter()

CHANGED = "The marks have changed since this page was made, so nothing was done. Look at it again."


class Confirmation(BaseModel):
    """`seen` is a hash of what the page said would happen. If that has changed, nothing is done."""

    seen: str
    reason: str = ""


def _release_version(marks: ClassMarks) -> str:
    totals = [(each.student.id, each.total) for each in release.ready_for_release(marks)]
    return digest(totals, open_conflicts(marks))


def _regrade_version(plan: release.Regrade) -> str:
    changes = [(each.student.id, each.before, each.after) for each in plan.changes]
    return digest(changes, list(plan.refrozen))


@router.get("/staff/release")
def before_release(site: TheSite, staff: Instructor) -> Response:
    marks = current_marks(site)
    ready = {result.student.id for result in release.ready_for_release(marks)}
    rows = class_rows(site, marks)
    chosen = [row for row in rows if row.case.student.id in ready]
    return page(
        "staff/release",
        staff=staff,
        definition=marks.exam.definition,
        ready=len(ready),
        released=sum(result.is_released for result in marks.results),
        statuses=Counter(result.status for result in marks.results),
        in_doubt=sum(bool(row.to_review) for row in chosen),
        unsent=sum(row.progress.has_unsent_work for row in chosen),
        sitting=sum(row.state == "started" for row in rows),
        conflicts=len(open_conflicts(marks)),
        overtaken=len(marks.overtaken),
        ownerless=ownerless_work(site.session()),
        appeal_period=appeal_period(site.store.decisions_to("appeal-period")),
        seen=_release_version(marks),
    )


@router.post("/staff/release")
def release_marks(site: TheSite, staff: Instructor, confirmed: Confirmation) -> dict[str, str]:
    session, marks = site.session(), current_marks(site)
    if confirmed.seen != _release_version(marks):
        raise HTTPException(409, CHANGED)
    ready = [result.student.id for result in release.ready_for_release(marks)]
    count = release.release(session, site.stamp(staff.holder), ready)
    return {"said": f"Released the marks of {counted(count, 'student')}."}


@router.get("/staff/regrade")
def before_regrade(site: TheSite, staff: Instructor) -> Response:
    plan = release.plan_regrade(site.session(), None)
    return page("staff/regrade", staff=staff, plan=plan, moves=moves, seen=_regrade_version(plan))


@router.post("/staff/regrade")
def regrade(site: TheSite, staff: Instructor, confirmed: Confirmation) -> dict[str, str]:
    session, reason = site.session(), checked_reason(confirmed.reason)
    plan = release.plan_regrade(session, None)
    with site.store.writing():
        is_as_seen = confirmed.seen == _regrade_version(plan) and plan.exam == site.store.exam()
        if not (is_as_seen and plan.does_anything):
            raise HTTPException(409, CHANGED)
        release.apply_regrade(session, plan, reason, site.stamp(staff.holder))
    return {"said": f"The regrade changed the marks of {counted(len(plan.changes), 'student')}."}
