"""From a picture to a page: find which sheet it belongs to, straighten it, and read its boxes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from exercises.engine.problem import form
from stepmark.exam.definition import Definition
from stepmark.scan.codes import PageCode, page_codes
from stepmark.scan.counted_pages import Positions
from stepmark.scan.files import LONG_SIDE_OF_PDF, Grey
from stepmark.scan.flat_page import Straightened, straightened, stretched
from stepmark.scan.frames import PIXELS_PER_MM
from stepmark.scan.landmarks import Mark, evenly_lit, is_blank, resized, solid_squares
from stepmark.scan.reading.boxes import BoxToRead, words_for
from stepmark.scan.reading.page import read_boxes
from stepmark.scan.spreads import fills_a_half, halves
from stepmark.store import pages
from stepmark.store.pages import NO_CODE, Found, Scan, ScannedBox, printed_sheet
from stepmark.store.records import Layout, Sheet
from stepmark.store.store import Store
from templates.print.boxes import Holds

# In pixels. On a shorter page, each square of the QR code is less than two pixels wide.
SHORTEST_PAGE = 800
DARKEST_PAPER = 45
JPEG_QUALITY = 60

ASKEW = "The page could not be straightened, so this box may have been cut out wrongly."
UNSEEN = "The box's frame does not show. It may be covered, folded or cut off."


@dataclass(frozen=True)
class SeenPage:
    scan: Scan
    image: bytes = b""
    boxes: Sequence[ScannedBox] = ()

    @property
    def is_askew(self) -> bool:
        return any(box.doubt == ASKEW for box in self.boxes)


@dataclass(frozen=True)
class _Survey:
    """What can be seen in a picture before we know which page it is. Each part is found once."""

    picture: Grey

    @cached_property
    def fault(self) -> str:
        if min(self.picture.shape) < SHORTEST_PAGE / 2 or max(self.picture.shape) < SHORTEST_PAGE:
            return "the picture is too small. Scan at 200 or 300 dpi"
        is_dark = np.quantile(self.picture[::8, ::8], 0.9) < DARKEST_PAPER
        return "the picture is too dark" if is_dark else ""

    @cached_property
    def lit(self) -> Grey:
        return self.picture if self.fault else evenly_lit(self.picture)

    @cached_property
    def is_blank(self) -> bool:
        return is_blank(self.lit)

    @cached_property
    def marks(self) -> list[Mark]:
        return solid_squares(self.lit)

    @cached_property
    def codes(self) -> list[PageCode]:
        return [] if self.fault or self.is_blank else page_codes(self.lit, self.marks)


def pages_in(store: Store, picture: Grey, origin: Scan) -> list[SeenPage]:
    """One page, or the two that lie side by side. `origin` says where the picture came from."""
    whole = _Survey(picture)
    is_spread = any(
        fills_a_half(picture, layout.positions, whole.marks, code.corners)
        for code in whole.codes
        if (layout := store.layout(code.sheet, code.layout))
    )
    surveys = map(_Survey, halves(picture)) if is_spread else [whole]
    return [_identified(store, survey, origin) for survey in surveys]


def _identified(store: Store, survey: _Survey, origin: Scan) -> SeenPage:
    """Only the QR code decides which sheet a page is from, never its place in the pile."""
    picture = survey.lit

    def stray(found: Found, why: str) -> SeenPage:
        kept = resized(picture, min(1, LONG_SIDE_OF_PDF / max(picture.shape)))
        return SeenPage(replace(origin, found=found, why=why), _jpeg(kept))

    if survey.fault:
        return stray("unreadable", survey.fault)
    if survey.is_blank:
        return SeenPage(replace(origin, found="blank"))
    marks, codes = survey.marks, survey.codes
    if not codes:
        if len(marks) >= 3:
            return stray("unreadable", "its code cannot be made out")
        return stray("foreign", NO_CODE)
    if len(codes) > 1:
        return stray("unreadable", f"it shows {len(codes)} pages' codes. Scan one page at a time")
    (code,), exam = codes, store.exam()
    if exam is None or code.exam != exam.code:
        whose = "a preview" if code.exam == "PREVIEW" else "another exam"
        return stray("foreign", f"it is a page of {whose}")
    sheet, layouts = printed_sheet(store, code.sheet)
    if not layouts:
        return stray("foreign", f"its sheet, {code.sheet}, was not built in this folder")
    origin = replace(origin, sheet=code.sheet, page=code.page)
    layout = next((each for each in layouts if each.code == code.layout), None)
    if layout is None or not 1 <= code.page <= layout.positions["pages"]:
        return stray("foreign", "this printing of its sheet was not built in this folder")
    origin, positions = replace(origin, layout=layout.code), layout.positions
    boxes = _boxes_on(positions, code.page)
    flat = straightened(picture, positions, boxes, marks, code.corners)
    if flat is None and boxes:
        return stray("unreadable", "its corner marks and boxes are not where they were printed")
    definition = Definition.model_validate(exam.definition)
    return _read(definition, sheet, origin, flat or _askew(picture, positions), boxes)


def taken_for(
    definition: Definition, sheet: Sheet, layouts: Sequence[Layout], image: bytes, origin: Scan
) -> SeenPage:
    """Read a stray's image as the page that a person says it is, in the first layout that fits.

    If no layout fits, a person must check every box.
    """
    picture = evenly_lit(from_jpeg(image))
    marks = solid_squares(picture)
    codes = page_codes(picture, marks)
    corners = codes[0].corners if len(codes) == 1 else None
    for layout in layouts:
        boxes = _boxes_on(layout.positions, origin.page)
        if flat := straightened(picture, layout.positions, boxes, marks, corners):
            return _read(definition, sheet, replace(origin, layout=layout.code), flat, boxes)
    positions = layouts[0].positions
    boxes = [replace(box, doubt=ASKEW) for box in _boxes_on(positions, origin.page)]
    scan = replace(origin, found="read", layout=layouts[0].code, is_written=bool(boxes))
    return SeenPage(scan, _kept(stretched(picture, positions)), boxes)


def from_jpeg(image: bytes) -> Grey:
    return np.asarray(cv2.imdecode(np.frombuffer(image, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)


def _askew(picture: Grey, positions: Positions) -> Straightened:
    return Straightened(stretched(picture, positions), frozenset())


def _boxes_on(positions: Positions, page: int) -> list[ScannedBox]:
    return [
        ScannedBox(**{name: value for name, value in box.items() if name != "page"})
        for box in positions["boxes"]
        if box["page"] == page
    ]


def _read(
    definition: Definition,
    sheet: Sheet,
    origin: Scan,
    flat: Straightened,
    boxes: Sequence[ScannedBox],
) -> SeenPage:
    words = {
        (question.id, step.name): words_for(step.shape)
        for question in definition.questions
        if any(box.question == question.id for box in boxes)
        for step in form(question.problem_on(sheet))
    }
    words = defaultdict(tuple, words)
    wanted = [
        BoxToRead(b.x, b.y, b.width, b.height, cast(Holds, b.holds), words[b.question, b.step])
        for b in boxes
    ]
    readings = read_boxes(flat.page, PIXELS_PER_MM, wanted) if boxes else []
    read = [
        replace(box, text=reading.text, doubt=UNSEEN if box in flat.unseen else reading.doubt)
        for box, reading in zip(boxes, readings, strict=True)
    ]
    is_written = any(box.text or box.doubt for box in read)
    return SeenPage(replace(origin, found="read", is_written=is_written), _kept(flat.page), read)


def _kept(page: Grey) -> bytes:
    """The page as a JPEG to store.

    Its paper is made white, since grain would fill most of the file.
    """
    smaller = resized(page, pages.PIXELS_PER_MM / PIXELS_PER_MM)
    return _jpeg(cv2.convertScaleAbs(smaller, alpha=1.06))


def _jpeg(page: Grey) -> bytes:
    settings = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", page, settings)[1].tobytes()
