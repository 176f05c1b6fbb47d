"""Setting a misconception's cost from the report. The class is regraded along with it."""

import re
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel

from exercises.errors import InputError, counted, quoted
from stepmark.exam.copies import record_change
from stepmark.exam.mistake_costs import NewCost, cost_in_words
from stepmark.exam.sheet_draws import digest
from stepmark.review.history import moves
from stepmark.review.overrides import checked_reason
from stepmark.review.release import Regrade, apply_regrade, plan_regrade
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.staff.release import CHANGED, Confirmation

router = APIRouter()


class CostForm(BaseModel):
    """`cost` is a percentage, and empty for the usual cost."""

    question: str
    mistake: str
    cost: str = ""

    def read(self) -> NewCost:
        if not (typed := self.cost.strip().removesuffix("%").strip().replace(",", ".")):
            return NewCost(self.question, self.mistake, None)
        if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,2})?", typed) or float(typed) > 100:
            raise InputError(f"A cost is a percentage from 0 to 100, unlike {quoted(self.cost)}.")
        return NewCost(self.question, self.mistake, round(float(typed) / 100, 4))


class ConfirmedCost(CostForm, Confirmation):
    pass


def _version(plan: Regrade) -> str:
    changes = [(each.student.id, each.before, each.after) for each in plan.changes]
    return digest(plan.rules, changes, list(plan.refrozen))


@router.get("/staff/cost")
def before_cost(site: TheSite, staff: Instructor, form: Annotated[CostForm, Query()]) -> Response:
    plan = plan_regrade(site.session(), None, cost := form.read())
    return page(
        "staff/cost",
        staff=staff,
        plan=plan,
        form=form,
        number=site.exam().definition.number_of(cost.question),
        cost=cost_in_words(cost.share),
        moves=moves,
        seen=_version(plan),
    )


@router.post("/staff/cost")
def set_cost(site: TheSite, staff: Instructor, confirmed: ConfirmedCost) -> dict[str, str]:
    session, reason, stored = site.session(), checked_reason(confirmed.reason), site.store.exam()
    plan, stamp = plan_regrade(session, None, confirmed.read()), site.stamp(staff.holder)
    with site.store.writing():
        if not (plan.rules and confirmed.seen == _version(plan) and stored == site.store.exam()):
            raise HTTPException(409, CHANGED)
        record_change(site.store, "questions", stamp)
        apply_regrade(session, plan, reason, stamp)
    return {"said": f"The cost is set, and {counted(len(plan.changes), 'total')} changed."}
