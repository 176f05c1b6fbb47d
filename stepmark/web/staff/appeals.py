"""Students' appeals, which all staff may answer. Nothing here names a student to an assistant."""

from dataclasses import replace

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from stepmark.exam.definition import Question
from stepmark.exam.papers import numbered_title
from stepmark.exam.scripts import sheet_marked
from stepmark.review import appeal_replies, appeals
from stepmark.review.anonymity import unnamed
from stepmark.review.appeal_replies import Hearing, hearing_of
from stepmark.review.appeals import Appeal
from stepmark.review.dossier import OvertakenError
from stepmark.web.access import Instructor, Staff, TheSite
from stepmark.web.pages import page
from stepmark.web.site import Site
from stepmark.web.staff.answers import anonymous_answer, standing_rubric
from stepmark.web.staff.review import question_called

router = APIRouter()

APPEALS_TO_A_PAGE = 10


class Period(BaseModel):
    length: str


class NewReply(BaseModel):
    """`seen` is the version that the page showed."""

    handle: str
    seen: str
    score: str = ""
    reply: str


def _waiting(site: Site, question: Question) -> list[Appeal]:
    found = appeals.open_appeals(site.exam(), site.store.decisions_to("appeal", "reply"))
    return [each for each in found if each.question == question.id]


def _shown(site: Site, question: Question, hearing: Hearing) -> dict[str, object]:
    appeal, dossier = hearing.appeal, hearing.dossier
    sheet = sheet_marked(dossier.case, dossier.result)
    shown = {
        "appeal": replace(appeal, text=unnamed(appeal.text, dossier.case.student)),
        "seen": dossier.version(question.id),
        "label": site.label(sheet, question.id, appeal.step) if sheet else question.id,
        "mark": None,
    }
    if not hearing.can_change_mark:
        return shown
    return (shown | anonymous_answer(site, dossier, question, appeal.step)) | {
        "mark": hearing.mark,
        "is_whole": not hearing.step,
        "has_other_answer": hearing.has_other_answer,
        "items": standing_rubric(site, dossier, question, appeal.step),
    }


@router.get("/staff/review/{name}/appeals")
def listing(site: TheSite, staff: Staff, name: str) -> Response:
    question = question_called(site, name)
    waiting = _waiting(site, question)
    hearings = [hearing_of(site.session(), each) for each in waiting[:APPEALS_TO_A_PAGE]]
    return page(
        "staff/appeals",
        staff=staff,
        question=question,
        title=numbered_title(site.exam().definition, question),
        count=len(waiting),
        hearings=[_shown(site, question, each) for each in hearings],
    )


@router.post("/staff/review/{name}/appeals")
def reply(site: TheSite, staff: Staff, name: str, new: NewReply) -> dict[str, str]:
    question, session = question_called(site, name), site.session()
    with site.store.writing():
        appeal = next(
            (each for each in _waiting(site, question) if each.handle == new.handle), None
        )
        if appeal is None:
            raise HTTPException(409, "This appeal has a reply already. Yours was not recorded.")
        hearing = hearing_of(session, appeal)
        try:
            hearing.dossier.require_version(new.seen, name, "", staff.holder)
        except OvertakenError:
            message = "The answer or its mark has changed. Copy your reply, and reload the page."
            raise HTTPException(409, message) from None
        stamp = site.stamp(staff.holder)
        is_changed = appeal_replies.reply(session, hearing, new.score, new.reply, stamp)
    regrade = " The new mark takes effect when the instructor regrades." if is_changed else ""
    return {"said": f"The student can see your reply.{regrade}"}


@router.post("/staff/appeal-period")
def period(site: TheSite, staff: Instructor, new: Period) -> dict[str, str]:
    with site.store.writing():
        length = appeals.set_appeal_period(site.session(), new.length, site.stamp(staff.holder))
    if not length:
        return {"said": "Students cannot appeal. Appeals already made still wait for a reply."}
    return {"said": f"Students can appeal for {length} after their marks are released."}
