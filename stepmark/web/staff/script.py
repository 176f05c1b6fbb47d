"""One student's script and history, where the instructor can set any mark or replace their link."""

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from exercises.errors import quoted
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.class_marks import class_summary
from stepmark.exam.scripts import applying_overrides, contest_of, sheet_marked
from stepmark.review.dossier import read_dossier, set_mark
from stepmark.review.history import history
from stepmark.review.waivers import waive
from stepmark.store.records import Student
from stepmark.web.access import Instructor, TheSite
from stepmark.web.links import address_of, replace_students_link
from stepmark.web.pages import page
from stepmark.web.staff.questions import shown_question
from templates.marked_script import as_typed

router = APIRouter()


class About(BaseModel):
    student: str


class Waiver(About):
    waived: bool
    reason: str = ""


class NewMark(About):
    """No `score` clears the override. `seen` is the version that the page showed."""

    question: str
    step: str = ""
    score: str | None = None
    reason: str = ""
    seen: str


def student_with_id(exam: BuiltExam, student: str) -> Student:
    for found in exam.having_ids([student]):
        return found
    raise HTTPException(404, f"No student of this exam has the id {quoted(student)}.")


@router.get("/staff/script")
def script(site: TheSite, staff: Instructor, student: str) -> Response:
    session, exam = site.session(), site.exam()
    dossier = read_dossier(session, exam, student_with_id(exam, student).id)
    case, standing = dossier.case, class_summary(session, [student])
    result, sheet = dossier.result, sheet_marked(case, dossier.result)
    return page(
        "staff/script",
        staff=staff,
        dossier=dossier,
        result=result,
        standing=standing.results[0],
        sheet=sheet,
        questions=[
            shown_question(site, dossier, question)
            for question in (exam.definition.counted_on(sheet) if sheet else ())
        ],
        overrides=case.overrides,
        applying=applying_overrides(case, sheet),
        has_conflict=contest_of(exam.definition, case).is_open,
        is_overtaken=bool(standing.overtaken),
        events=history(site.store, case, result),
        is_scanned=bool(dossier.attempt and dossier.attempt.is_scanned),
        as_typed=as_typed,
        label=site.label,
    )


@router.post("/staff/script/mark")
def mark(site: TheSite, staff: Instructor, new: NewMark) -> dict[str, str]:
    session, exam = site.session(), site.exam()
    student = student_with_id(exam, new.student).id
    with site.store.writing(student):
        dossier = read_dossier(session, site.exam(), student)
        dossier.require_version(new.seen, new.question, "", staff.holder)
        stamp = site.stamp(staff.holder)
        set_mark(session, dossier, new.question, new.step, new.score, new.reason, stamp)
    return {"said": "The override is cleared." if new.score is None else "The mark is set."}


@router.post("/staff/script/waive")
def waive_lateness(site: TheSite, staff: Instructor, new: Waiver) -> dict[str, str]:
    student = student_with_id(site.exam(), new.student).id
    waive(site.session(), [student], new.waived, new.reason, site.stamp(staff.holder))
    return {"said": "Their lateness is waived." if new.waived else "Their lateness counts again."}


@router.post("/staff/script/link")
def replace_link(site: TheSite, staff: Instructor, about: About) -> dict[str, str]:
    student = student_with_id(site.exam(), about.student)
    link = replace_students_link(site, student.id, site.stamp(staff.holder))
    said = "The old link no longer works. Send the student this one:"
    return {"said": said, "link": address_of(site, link)}
