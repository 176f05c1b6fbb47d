"""Pictures of scanned answers for all staff. Neither they nor their addresses name the student."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response

from stepmark.scan.phone.photographs import with_prose
from stepmark.scan.trust.paper import read_paper
from stepmark.scan.trust.pictures import box_crop, masked_page, prose_crop
from stepmark.store.records import Attempt
from stepmark.store.store import Store
from stepmark.web.access import Staff, TheSite

HERE = "/staff/scans/boxes"

Number = Annotated[int, Path(ge=0, lt=2**31)]

router = APIRouter(prefix=HERE)


def open_answer_pictures(
    store: Store, attempt: Attempt | None, question: str, step: str = "answer"
) -> dict[str, str]:
    """For each page of a written step: the address of its question's crop, and of the page."""
    paper = read_paper(store, attempt.sheet) if attempt and attempt.is_scanned else None
    boxes = paper.boxes.items() if paper else ()
    scans = [box.scan for key, box in boxes if (key.question, key.step) == (question, step)]
    if attempt and attempt.is_online:
        scans = [scan.number for scan in with_prose(store, attempt, question, step)]
    return {f"{HERE}/{n}/answers/{question}.jpg": f"{HERE}/{n}/page.jpg" for n in scans}


def jpeg_response(image: bytes) -> Response:
    if not image:
        raise HTTPException(404, "There is no such picture.")
    return Response(image, media_type="image/jpeg")


@router.get("/{scan}/page.jpg")
def whole_page(site: TheSite, _: Staff, scan: Number, box: int | None = None) -> Response:
    return jpeg_response(masked_page(site.store, scan, box))


@router.get("/{scan}/answers/{question}.jpg")
def open_answer(site: TheSite, _: Staff, scan: Number, question: str) -> Response:
    return jpeg_response(prose_crop(site.store, scan, question))


@router.get("/{scan}/{box}.jpg")
def one_box(site: TheSite, _: Staff, scan: Number, box: Number) -> Response:
    return jpeg_response(box_crop(site.store, scan, box))
