"""A question's rubrics, which all staff may add to."""

from functools import partial

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from exercises.errors import counted
from stepmark.exam.papers import numbered_title
from stepmark.review import rubric_edits
from stepmark.review.rubric_edits import LONGEST_ITEM, OpenRubric, open_rubrics, times_ticked
from stepmark.web.access import Instructor, Staff, TheSite
from stepmark.web.pages import page
from stepmark.web.site import Site
from stepmark.web.staff.review import label_on_newest_sheet, question_called

router = APIRouter()

AFTER_RELEASE = "Released marks change only with a regrade."


class NewItem(BaseModel):
    step: str
    text: str
    points: str = ""


class ChangedItem(NewItem):
    """`seen` is the version that the page showed."""

    item: str
    seen: str


class Hiding(BaseModel):
    step: str
    is_hidden: bool


def _rubric(site: Site, name: str, step: str) -> OpenRubric:
    if rubric := open_rubrics(site.session(), question_called(site, name)).get(step):
        return rubric
    raise HTTPException(404, "This question has no such written step.")


@router.get("/staff/review/{name}/rubric")
def rubrics(site: TheSite, staff: Staff, name: str) -> Response:
    question, session = question_called(site, name), site.session()
    return page(
        "staff/rubric",
        staff=staff,
        question=question,
        title=numbered_title(site.exam().definition, question),
        rubrics=list(open_rubrics(session, question).values()),
        ticked=times_ticked(session, name),
        longest=LONGEST_ITEM,
        label_of=partial(label_on_newest_sheet, site, question),
    )


@router.post("/staff/review/{name}/rubric/add")
def add(site: TheSite, staff: Staff, name: str, new: NewItem) -> dict[str, str]:
    with site.store.writing():
        rubric, stamp = _rubric(site, name, new.step), site.stamp(staff.holder)
        item = rubric_edits.add_item(site.session(), rubric, new.text, new.points, stamp)
    return {"said": "The item is added.", "item": item}


@router.post("/staff/review/{name}/rubric/change")
def change(site: TheSite, staff: Staff, name: str, new: ChangedItem) -> dict[str, str]:
    session = site.session()
    with site.store.writing():
        of = _rubric(site, name, new.step)
        item = next((each for each in of.rubric.items if each.id == new.item), None)
        if item is None or of.version(item) != new.seen:
            raise HTTPException(409, "This item has changed since you saw it. Reload the page.")
        if staff.role != "instructor" and of.author(item) != staff.holder:
            raise HTTPException(403, "Only the instructor can change someone else's item.")
        rubric_edits.change_item(session, of, item, new.text, new.points, site.stamp(staff.holder))
    having = counted(times_ticked(session, name)[new.step, item.id], "answer")
    return {"said": f"The item is changed, on {having}. {AFTER_RELEASE}"}


@router.post("/staff/rubrics/{name}/hide")
def hide(site: TheSite, staff: Instructor, name: str, new: Hiding) -> dict[str, str]:
    with site.store.writing():
        of, stamp = _rubric(site, name, new.step), site.stamp(staff.holder)
        rubric_edits.set_hidden(site.session(), of, new.is_hidden, stamp)
    seen = "only their mark and the comments" if new.is_hidden else "the items that apply to them"
    return {"said": f"Students see {seen}. Released feedback changes only with a regrade."}
