"""/staff/conflicts: the instructor sees competing submissions side by side, and chooses."""

from functools import partial

from fastapi import APIRouter, HTTPException, Response

from stepmark.exam.class_marks import class_summary, read_cases
from stepmark.exam.papers import numbered_title
from stepmark.exam.scripts import Case, contest_of
from stepmark.review import assignments, conflicts
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.site import Site
from stepmark.web.staff.questions import shown_question
from stepmark.web.staff.script import About, student_with_id
from stepmark.web.staff.students import current_marks

HERE = "/staff/conflicts"
CHANGED = (
    "This student's submissions, or the choice among them, have changed since this page was made. "
    "Nothing was done. Reload it."
)

router = APIRouter()


class Seen(About):
    """`seen` is the version that the page showed."""

    seen: str


class Choosing(Seen):
    place: int
    reason: str = ""


class Untying(Seen):
    sheet: str


def _case(site: Site, student: str) -> Case:
    exam = site.exam()
    return read_cases(site.session(), exam, [student_with_id(exam, student).id])[0]


def _case_as_seen(site: Site, asked: Seen) -> Case:
    if conflicts.version(case := _case(site, asked.student)) != asked.seen:
        raise HTTPException(409, CHANGED)
    return case


@router.get(HERE)
def listing(site: TheSite, staff: Instructor) -> Response:
    found = conflicts.contests(current_marks(site))
    return page("staff/conflicts", staff=staff, contests=found, described=conflicts.described)


@router.get(HERE + "/student")
def side_by_side(site: TheSite, staff: Instructor, student: str) -> Response:
    case, definition = _case(site, student), site.exam().definition
    sides, standing = conflicts.sides(definition, case), class_summary(site.session(), [student])
    # Two sheets may have drawn different questions from a pool.
    rows = [
        [
            shown_question(site, side.dossier, question)
            if side.work and definition.sheets_with(question, [side.work.sheet])
            else None
            for side in sides
        ]
        for question in definition.counted
    ]
    return page(
        "staff/conflict",
        staff=staff,
        student=case.student,
        contest=contest_of(definition, case),
        sides=sides,
        questions=list(filter(any, rows)),
        standing=standing.results[0],
        is_overtaken=bool(standing.overtaken),
        seen=conflicts.version(case),
        heading=partial(numbered_title, definition),
    )


@router.post(HERE + "/choose")
def choose(site: TheSite, staff: Instructor, asked: Choosing) -> dict[str, str]:
    with site.store.writing(asked.student):
        case, stamp = _case_as_seen(site, asked), site.stamp(staff.holder)
        return {"said": conflicts.choose(site.session(), case, asked.place, asked.reason, stamp)}


@router.post(HERE + "/untie")
def untie(site: TheSite, staff: Instructor, asked: Untying) -> dict[str, str]:
    with site.store.writing():
        case, stamp = _case_as_seen(site, asked), site.stamp(staff.holder)
        return {"said": assignments.untie(site.session(), asked.sheet, case.student.id, stamp)}
