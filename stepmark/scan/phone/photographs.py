"""Which of a student's photographs count, and what staff can do with them. Needs no OpenCV."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from exercises.errors import InputError, quoted
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.sheet_draws import digest
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.pages import Scan, keep_scan, scan_image, scanned_boxes, scans_on_record
from stepmark.store.records import Attempt, Sheet, Stamp
from stepmark.store.store import Store


@dataclass(frozen=True)
class Photographs:
    """`pages` has the latest photograph of each page.

    `missing` pages have boxes but no photograph.
    """

    sheet: str
    pages: list[Scan]
    missing: list[int]

    @property
    def numbers(self) -> list[int]:
        return [scan.number for scan in self.pages]


def every_photograph(store: Store, sheets: Collection[str] | None = None) -> list[Scan]:
    return [scan for scan in scans_on_record(store, sheets) if scan.found == "photographed"]


def photographs_of(store: Store, sheets: Collection[str]) -> Photographs | None:
    """The photographs of whichever of these sheets was photographed last.

    Those of an earlier printing are left out if it has its boxes in other places.
    """
    if not (taken := every_photograph(store, sheets)):
        return None
    sheet = taken[-1].sheet or ""
    own = [scan for scan in taken if scan.sheet == sheet]
    layouts = filter(None, (store.layout(sheet, code) for code in {scan.layout for scan in own}))
    boxes = {layout.code: layout.positions["boxes"] for layout in layouts}
    printed = boxes[own[-1].layout]
    latest = {scan.page: scan for scan in own if boxes[scan.layout] == printed}
    missing = {box["page"] for box in printed if box["question"]} - latest.keys()
    return Photographs(sheet, [latest[page] for page in sorted(latest)], sorted(missing))


def prose_on(scan: Scan) -> str:
    """The text that a submission holds in place of prose, such as "(on photograph BAFJ5VBI)".

    A new photograph changes the text, so a mark that was given to the old one comes up for review.
    """
    return f"(on photograph {digest(scan.file_hash, scan.page)[:8]})"


def with_prose(store: Store, attempt: Attempt, question: str, step: str) -> list[Scan]:
    """The photographs that hold this step's prose."""
    answer = str(attempt.answers.get(question, {}).get(step, ""))
    named = {prose_on(scan): scan for scan in every_photograph(store, [attempt.sheet])}
    return sorted((scan for name, scan in named.items() if name in answer), key=lambda s: s.page)


def not_handed_in(store: Store, exam: BuiltExam) -> list[Sheet]:
    """The sheets of students who have sent photographs, but have handed nothing in."""
    scans = scans_on_record(store)
    scanned = {scan.sheet for scan in scans if scan.found == "read" and scan.is_written}
    codes = {s.sheet: s for s in scans if s.found == "photographed" and s.is_written}
    sheets = [exam.by_code[code] for code in codes if code and code not in scanned]
    held = store.attempts([sheet.student.id for sheet in sheets]) if sheets else {}
    return [sheet for sheet in sheets if sheet.student.id and not held.get(sheet.student.id)]


def take_as_scans(session: ExamSession, code: str, stamp: Stamp) -> str:
    """Count photographs that were never handed in. Staff then check them as they check any scan."""
    store = session.store
    with store.writing():
        waiting = [sheet.code for sheet in not_handed_in(store, session.exam())]
        if code not in waiting or not (photographs := photographs_of(store, [code])):
            raise InputError(f"No photographs of sheet {quoted(code)} are waiting.")
        boxes = scanned_boxes(store, photographs.numbers)
        for scan in photographs.pages:
            read = replace(scan, found="read", made_from=scan.number)
            keep_scan(store, read, scan_image(store, scan.number), boxes[scan.number], stamp)
        file_scripts(session, [code], stamp)
    return f"The photographs of sheet {code} now count as its scans."
