"""Reading the QR code that says which page a scan is, even if it is blurred or damaged."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import cv2
import numpy as np
import zxingcpp

from stepmark.scan.files import Grey
from stepmark.scan.landmarks import MOST_MARKS, Mark, Points, resized, square

# A QR code has this many squares along a side. It is printed as wide as four corner marks.
MODULES = 25
# If a code's darkest pixel is lighter than this, it is showing through from the back of the paper.
SHOWS_THROUGH = 160

_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_PAGE_CODE = re.compile(r"SM1:([^:]{1,20}):([A-Z0-9]{1,20}):([A-Za-z0-9]{1,20}):([0-9]{1,4})")


@dataclass(frozen=True)
class PageCode:
    """`corners` are in pixels, clockwise from the code's own top left."""

    exam: str
    sheet: str
    layout: str
    page: int
    corners: Points


def page_codes(page: Grey, marks: Sequence[Mark]) -> list[PageCode]:
    """All of our QR codes on the page. A code's error correction rules out a misreading."""
    return [code for code in _codes(page, marks) if _darkest(page, code) < SHOWS_THROUGH]


def _darkest(page: Grey, code: PageCode) -> int:
    left, top, width, height = cv2.boundingRect(code.corners.clip(0).astype(np.int32))
    return int(page[top : top + height, left : left + width].min(initial=255))


def _codes(page: Grey, marks: Sequence[Mark]) -> list[PageCode]:
    """Try the page as it is, then retouched crops beside each corner mark, then a repair."""
    if codes := _decoded(page):
        return codes
    for mark in marks[:MOST_MARKS]:
        reach = round(10 * mark.side)
        left, top = max(0, round(mark.x) - reach), max(0, round(mark.y) - reach)
        # Scale so that a corner mark is 40 pixels wide, which gives 6 to each square of the code.
        ratio = 40 / mark.side
        near = resized(page[top : top + 2 * reach, left : left + 2 * reach], ratio)
        for attempt in _retouched(near):
            if codes := _decoded(attempt, ratio, (left, top)):
                return codes
    return _decoded(cv2.GaussianBlur(page, (0, 0), 1.2)) or _mended(page, marks)


def _retouched(part: Any) -> Iterator[Any]:
    """The crop smoothed, then sharpened, then in black and white at three thresholds.

    Those help with noise, with blur, and with toner that has spread or thinned.
    """
    smooth = cv2.GaussianBlur(part, (0, 0), 1.2)
    yield smooth
    sharp = cv2.addWeighted(smooth, 3, cv2.GaussianBlur(smooth, (0, 0), 3.5), -2, 0)
    yield sharp
    for level in (128, 80, 180):
        yield cv2.threshold(sharp, level, 255, cv2.THRESH_BINARY)[1]


def _decoded(part: Any, ratio: float = 1, origin: tuple[int, int] = (0, 0)) -> list[PageCode]:
    codes = {}
    for found in zxingcpp.read_barcodes(part, _QR, try_invert=False):
        if named := _PAGE_CODE.fullmatch(found.text):
            at = found.position
            corners = [
                (p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            ]
            placed = np.array(corners) / ratio + origin - 0.5
            codes[found.text] = PageCode(named[1], named[2], named[3], int(named[4]), placed)
    return list(codes.values())


def _mended(page: Grey, marks: Sequence[Mark]) -> list[PageCode]:
    """Redraw the three large squares ("eyes") that a QR reader looks for, and read again.

    A fold or a pen stroke through one of them hides a code whose data is still readable.
    """
    eye = np.pad(
        np.pad(np.pad(np.zeros((3, 3)), 1, constant_values=255), 1), 1, constant_values=255
    )
    for outline, turn in product(_code_like(page, marks), range(4)):
        corners = np.roll(outline, turn, axis=0)
        matrix = cv2.findHomography(corners, square(-0.5, -0.5, 5 * MODULES))[0]
        if matrix is None:
            continue
        fine = cv2.warpPerspective(page, matrix, (5 * MODULES, 5 * MODULES))
        squares = np.pad(cv2.blur(fine, (3, 3))[2::5, 2::5], 1, constant_values=255)
        squares[:9, :9] = squares[:9, -9:] = squares[-9:, :9] = eye
        redrawn = np.pad(squares, 3, constant_values=255).repeat(4, axis=0).repeat(4, axis=1)
        for code in _decoded(cv2.threshold(redrawn, 0, 255, cv2.THRESH_OTSU)[1]):
            # We may have guessed the rotation wrongly, so take the top left from the reader.
            is_right, is_down = code.corners[0] > len(redrawn) / 2
            first = [[0, 1], [3, 2]][int(is_down)][int(is_right)]
            return [replace(code, corners=np.roll(corners, -first, axis=0))]
    return []


def _code_like(page: Grey, marks: Sequence[Mark]) -> Iterator[Points]:
    """The corners, clockwise, of each dark patch that is about as large as a QR code."""
    if len(marks) < 2:
        return
    side = marks[1].side
    closing, opening = (np.ones((round(side * each) | 1,) * 2, np.uint8) for each in (0.4, 0.9))
    dark = (page < 140).astype(np.uint8)
    solid = cv2.morphologyEx(dark, cv2.MORPH_CLOSE, closing)
    outlines = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    for outline in outlines:
        if 9 * side**2 < cv2.contourArea(outline) < 30 * side**2:
            patch = cv2.drawContours(np.zeros_like(dark), [outline], 0, 1, cv2.FILLED)
            hull = cv2.findNonZero(cv2.morphologyEx(patch, cv2.MORPH_OPEN, opening))
            if hull is not None and len(hull := cv2.convexHull(hull)) >= 4:
                yield from _quadrangles(hull, side)


def _quadrangles(hull: Any, mark_side: float) -> Iterator[Points]:
    """Two guesses at a patch's corners.

    The first is its smallest rectangle. The second, for a photograph taken at an angle, is where
    its longest edges in the four directions meet.
    """
    rectangle = cv2.minAreaRect(hull)
    yield cv2.boxPoints(rectangle).astype(float)
    points = cv2.approxPolyDP(hull, mark_side / 25, True).reshape(-1, 2).astype(float)
    steps = np.roll(points, -1, axis=0) - points
    ways = np.round((np.degrees(np.arctan2(*steps.T[::-1])) - rectangle[2]) / 90) % 4
    edges = [np.argmax(np.hypot(*steps.T) * (ways == way)) for way in range(4)]
    lines = np.cross(np.c_[points[edges], np.ones(4)], np.c_[steps[edges], np.zeros(4)])
    meetings = np.cross(lines, np.roll(lines, -1, axis=0))
    if meetings[:, 2].all():
        yield meetings[:, :2] / meetings[:, 2:]
