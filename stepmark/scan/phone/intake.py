"""Taking in one photograph from a student. Only pages of their own sheet are stored."""

from dataclasses import replace
from pathlib import Path

from exercises.errors import InputError
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.online.seats import seat_of
from stepmark.scan.files import pile_file
from stepmark.scan.page_identity import SeenPage
from stepmark.scan.phone.photographs import every_photograph, photographs_of
from stepmark.scan.pile import look_at
from stepmark.store.pages import NO_CODE, Scan, keep_scan
from stepmark.store.records import Sheet, Stamp, Student
from stepmark.store.store import Store

MOST_KEPT = 100

NOT_YOURS = "This is not a page of your sheet."
AGAIN = "Lay the page flat in good light, and photograph it with all four corner squares in view."


def take_photograph(
    store: Store, exam: BuiltExam, student: Student, now: float, path: Path, stamp: Stamp
) -> list[int]:
    """Returns the numbers of the pages that it shows: one, or two for an open booklet."""
    file = pile_file("This file", path)
    if file.is_pdf or file.pages > 1:
        raise InputError("Send one photograph of each page, as JPEG, PNG or HEIC.")
    seen = look_at(store, file, 1)
    own = {sheet.code: sheet for sheet in exam.sheets_of(student)}
    pages = [page for page in seen if page.scan.found == "read" and page.scan.sheet in own]
    if not pages:
        scans = sorted((page.scan for page in seen), key=lambda scan: scan.found == "blank")
        raise InputError(_why_not(scans[0], own))
    with store.writing(student.id):
        if len(every_photograph(store, own)) + len(pages) > MOST_KEPT:
            raise InputError(f"You have sent {MOST_KEPT} photographs, which is the limit.")
        for page in pages:
            seat = seat_of(store, exam, student, now, page.scan.sheet)
            seat.require_open("photos")
            _require_every_question(store, exam, seat.sheet, page.scan.layout)
            _keep(store, seat.sheet, page, stamp)
    return sorted(page.scan.page for page in pages)


def _why_not(scan: Scan, own: dict[str, Sheet]) -> str:
    """Why the photograph is refused. It never says whose page it is."""
    if scan.is_from_elsewhere or (scan.sheet and scan.sheet not in own):
        return NOT_YOURS
    if scan.found == "blank":
        return "This page is blank. Photograph only the pages that have answer boxes."
    what = f"Page {scan.page}" if scan.sheet else "This photograph"
    # The reason may end in advice that is meant for a scanner.
    why = "no code shows at its top" if scan.why == NO_CODE else scan.why.partition(". ")[0]
    return f"{what} cannot be read: {why}. {AGAIN}"


def _require_every_question(store: Store, exam: BuiltExam, sheet: Sheet, code: str) -> None:
    layout = store.layout(sheet.code, code)
    printed = {box["question"] for box in layout.positions["boxes"]} if layout else set()
    if any(question.id not in printed for question in exam.definition.counted_on(sheet)):
        raise InputError("This printing of your sheet lacks a question. Ask your instructor.")


def _keep(store: Store, sheet: Sheet, page: SeenPage, stamp: Stamp) -> None:
    # The prefix lets staff give the same file to `stepmark scan` without it being skipped.
    scan = replace(page.scan, found="photographed", file_hash=f"photo:{page.scan.file_hash}")
    scan = replace(scan, file=f"photographs of sheet {sheet.code}", file_page=scan.page)
    held = photographs_of(store, [sheet.code])
    counting = [(each.file_hash, each.page) for each in held.pages] if held else []
    if (scan.file_hash, scan.page) not in counting:
        keep_scan(store, scan, page.image, page.boxes, stamp)
