"""/staff/scans/photos: the instructor sees what a student photographed, and what they changed."""

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel

from stepmark.scan.phone.photographs import take_as_scans
from stepmark.store.corrections import corrections_on
from stepmark.store.pages import scanned_boxes
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.scans.pages import Typed

HERE = "/staff/scans/photos"

router = APIRouter(prefix=HERE)


class Taking(BaseModel):
    sheet: Typed


@router.get("/{code}/{submission}")
def handed_in(site: TheSite, staff: Instructor, code: str, submission: int) -> Response:
    sheet = site.exam().by_code.get(code)
    said = corrections_on(site.store, [code], "photographed") if sheet else []
    if not (said := [each for each in said if each.submission == submission]):
        raise HTTPException(404, "This submission did not come from photographs.")
    scans = list(dict.fromkeys(each.scan for each in said))
    indices = {
        (scan, box.question, box.step, box.row, box.column): index
        for scan, boxes in scanned_boxes(site.store, scans).items()
        for index, box in enumerate(boxes)
    }
    changed = [(each, indices[each.scan, *each.box]) for each in said if each.was != each.text]
    return page(
        "scans/photos",
        staff=staff,
        here=HERE,
        sheet=sheet,
        scans=scans,
        changed=changed,
        label=site.label,
    )


@router.post("/take")
def take(site: TheSite, staff: Instructor, asked: Taking) -> dict[str, str]:
    return {"said": take_as_scans(site.session(), asked.sheet, site.stamp(staff.holder))}
