"""/staff/scans/pages: the instructor sorts out stray, differing and missing pages, and spares."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field

from stepmark.extras import require_extra
from stepmark.review.assignments import assign
from stepmark.scan import page_decisions
from stepmark.scan.crops import crop, turned
from stepmark.scan.loose_ends import loose_ends, named
from stepmark.scan.phone.photographs import not_handed_in
from stepmark.store.pages import scan_image, scanned_boxes, scans_on_record, with_images
from stepmark.web.access import Instructor, TheSite
from stepmark.web.pages import page
from stepmark.web.scans.pictures import jpeg_response

HERE = "/staff/scans/pages"
# Of each sort. The rest come up as these are dealt with.
MOST_SHOWN = 50

Number = Annotated[int, Path(ge=1, lt=2**31)]
Typed = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
PageNumber = Annotated[int, Field(ge=1, le=9999)]
Turns = Annotated[int, Field(ge=0, le=3)]

router = APIRouter()


class Placing(BaseModel):
    sheet: Typed
    page: PageNumber


class Assigning(Placing):
    anyway: bool = False
    turns: Turns = 0


class Waiving(Placing):
    is_blank: bool


class Tying(BaseModel):
    """With a `name`, a student who is not on the roster joins the class."""

    sheet: Typed
    student: Typed
    name: Typed = ""


@router.get(HERE)
def pages(site: TheSite, staff: Instructor) -> Response:
    exam = site.exam()
    ends = loose_ends(site.store, exam)
    return page(
        "scans/pages",
        staff=staff,
        here=HERE,
        ends=ends,
        pictured=with_images(site.store, [scan.number for scan in ends.strays[:MOST_SHOWN]]),
        scanned=sum(
            not s.made_from and s.found != "photographed" for s in scans_on_record(site.store)
        ),
        photographed=not_handed_in(site.store, exam),
        exam=exam,
        named=named,
        most=MOST_SHOWN,
    )


@router.get(HERE + "/{number}.jpg")
def whole_page(site: TheSite, _: Instructor, number: Number, turns: Turns = 0) -> Response:
    return jpeg_response(turned(scan_image(site.store, number), turns))


@router.get(HERE + "/{number}/id.jpg")
def id_box(site: TheSite, _: Instructor, number: Number) -> Response:
    """With the line above it, where the student wrote their name."""
    boxes = scanned_boxes(site.store, [number]).get(number, [])
    box = next((box for box in boxes if box.holds == "id"), None)
    image = scan_image(site.store, number)
    part = crop(image, box.x, box.y - 9, box.width, box.height + 9) if box and image else b""
    return jpeg_response(part)


@router.post(HERE + "/missing")
def waive(site: TheSite, staff: Instructor, asked: Waiving) -> dict[str, str]:
    stamp = site.stamp(staff.holder)
    return {
        "said": page_decisions.waive(site.session(), asked.sheet, asked.page, asked.is_blank, stamp)
    }


@router.post(HERE + "/spare")
def tie(site: TheSite, staff: Instructor, asked: Tying) -> dict[str, str]:
    name, stamp = asked.name.strip() or None, site.stamp(staff.holder)
    if not name:
        site.exam().student(asked.student)
    with site.store.writing():
        return {"said": assign(site.session(), asked.sheet, asked.student, name, stamp)}


@router.post(HERE + "/{number}/assign")
def place(site: TheSite, staff: Instructor, number: Number, asked: Assigning) -> dict[str, str]:
    require_extra("scan")
    session, stamp = site.session(), site.stamp(staff.holder)
    return {
        "said": page_decisions.place(
            session, site.exam(), number, asked.sheet, asked.page, stamp, asked.anyway, asked.turns
        )
    }


@router.post(HERE + "/{number}/{action}")
def decide(
    site: TheSite,
    staff: Instructor,
    number: Number,
    action: Literal["choose", "dismiss", "restore"],
) -> dict[str, str]:
    act = {
        "choose": page_decisions.choose,
        "dismiss": page_decisions.dismiss,
        "restore": page_decisions.restore,
    }
    return {"said": act[action](site.session(), number, site.stamp(staff.holder))}
