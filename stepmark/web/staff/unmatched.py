"""Giving a submission that matched nobody to its student, as `stepmark assign` does."""

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from exercises.errors import InputError
from stepmark.exam.matcher import unmatched_code
from stepmark.review.assignments import ForeignSheetError, assign
from stepmark.store.records import Attempt
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.site import Site

router = APIRouter()


class Giving(BaseModel):
    code: str
    student: str
    anyway: bool = False


def _by_code(site: Site) -> dict[str, Attempt]:
    return {unmatched_code(each.number): each for each in site.store.unmatched()}


@router.get("/staff/unmatched")
def unmatched(site: TheSite, staff: Instructor) -> Response:
    students = site.exam().students
    return page("staff/unmatched", staff=staff, unmatched=_by_code(site), students=students)


@router.post("/staff/unmatched")
def give(site: TheSite, staff: Instructor, asked: Giving) -> dict[str, str]:
    stamp = site.stamp(staff.holder)
    with site.store.writing():
        if asked.code not in _by_code(site):
            raise HTTPException(409, "This submission has already been given to a student.")
        try:
            said = assign(site.session(), asked.code, asked.student, None, stamp, asked.anyway)
        except ForeignSheetError as error:
            raise InputError(f"{error} If they are the same, tick “Give it anyway”.") from None
    return {"said": said}
