"""Whether two scans of a page are one piece of paper, or two copies with different writing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from stepmark.scan.counted_pages import writing
from stepmark.scan.page_identity import SeenPage, from_jpeg
from stepmark.store.pages import (
    PIXELS_PER_MM,
    ScannedBox,
    keep_scan,
    scan_image,
    scanned_boxes,
    scans_on_record,
)
from stepmark.store.records import Stamp
from stepmark.store.store import Store

# A pixel is ink if it is this many grey levels darker than the paper.
INK = 30
# Two scans differ if one has this many square millimetres of ink that the other lacks. A dot may be
# dust, so it counts only in a box whose two readings also differ.
STROKE = 0.6
DOT = 0.1
# In millimetres: how far outside a box we look for its writing, and by how much two scans of one
# paper may fail to line up.
MARGIN = 2
SLACK = 0.5


def keep_page(store: Store, seen: SeenPage, stamp: Stamp) -> int:
    """Store the scan, and return its number. If it repeats an earlier scan, record which."""
    scan = seen.scan
    earlier = scans_on_record(store, [scan.sheet]) if scan.sheet and scan.found == "read" else []
    for other in earlier:
        if (other.found, other.page, other.copy_of) == ("read", scan.page, None):
            boxes = scanned_boxes(store, [other.number])[other.number]
            if same_writing(seen, SeenPage(other, scan_image(store, other.number), boxes)):
                scan = replace(scan, copy_of=writing(other))
                break
    return keep_scan(store, scan, seen.image, seen.boxes, stamp)


def same_writing(one: SeenPage, other: SeenPage) -> bool:
    if _blank(one.boxes) != _blank(other.boxes) or one.is_askew or other.is_askew:
        return False
    if not one.boxes:
        return True
    pairs = list(zip(one.boxes, other.boxes, strict=True))
    if any(bool(a.text) != bool(b.text) and not (a.doubt or b.doubt) for a, b in pairs):
        return False
    first, second = (
        cv2.GaussianBlur(255 - from_jpeg(each.image), (3, 3), 0) for each in (one, other)
    )
    if first.shape != second.shape:
        return False
    lacking = _only_on(first, second) | _only_on(second, first)
    for box in one.boxes:
        # Thin frames come and go with the scanner's settings.
        corners = (box.x, box.y), (box.x + box.width, box.y + box.height)
        start, end = ([round(each * PIXELS_PER_MM) for each in corner] for corner in corners)
        cv2.rectangle(lacking, start, end, 0, round(2 * SLACK * PIXELS_PER_MM))
    return all(
        _largest_blot(lacking, box) < (STROKE if box.text == twin.text else DOT)
        for box, twin in pairs
    )


def _blank(boxes: Sequence[ScannedBox]) -> list[ScannedBox]:
    return [replace(box, text="", doubt="") for box in boxes]


def _only_on(ink: Any, other: Any) -> Any:
    """The pixels that are inked on one scan, with no ink nearby on the other."""
    side = 2 * round(SLACK * PIXELS_PER_MM) + 1
    nearby = cv2.dilate(other, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    return ((ink > INK) & (nearby < ink // 3)).astype(np.uint8)


def _largest_blot(ink: Any, box: ScannedBox) -> float:
    edges = box.x - MARGIN, box.y - MARGIN, box.x + box.width + MARGIN, box.y + box.height + MARGIN
    left, top, right, bottom = (max(0, round(edge * PIXELS_PER_MM)) for edge in edges)
    areas = cv2.connectedComponentsWithStats(ink[top:bottom, left:right])[2][1:, cv2.CC_STAT_AREA]
    return float(areas.max(initial=0)) / PIXELS_PER_MM**2
