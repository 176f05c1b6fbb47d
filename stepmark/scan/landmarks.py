"""What can be found on a page before it is straightened: its corner marks, and any ink."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.files import Grey

Points = NDArray[Any]

# The page is shrunk to this many pixels in length, about 4 to a millimetre, before the search.
SEARCH_SIDE = 1300
MOST_MARKS = 10
# In pixels at that size: about as much ink as two handwritten digits.
LEAST_INK = 120


@dataclass(frozen=True)
class Mark:
    """A solid square that may be a corner mark, in pixels."""

    x: float
    y: float
    side: float


def square(x: float, y: float, side: float) -> Points:
    """Its corners, clockwise from the top left."""
    return np.array([(x, y), (x + side, y), (x + side, y + side), (x, y + side)], float)


def resized(page: Any, ratio: float) -> Any:
    size = [max(1, round(side * ratio)) for side in page.shape[1::-1]]
    return cv2.resize(page, size, interpolation=cv2.INTER_AREA if ratio < 0.6 else cv2.INTER_LINEAR)


def evenly_lit(page: Grey) -> Grey:
    """Divides by the brightness of the paper nearby, so that shadows go and faint ink stays."""
    small = resized(page, 1 / max(1, max(page.shape) // 300))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    paper = cv2.resize(np.maximum(cv2.blur(paper, (3, 3)), 40), page.shape[::-1])
    return np.asarray(cv2.divide(page, paper, scale=255), np.uint8)


def solid_squares(page: Grey) -> list[Mark]:
    """The largest come first."""
    ratio = min(1, SEARCH_SIDE / max(page.shape))
    dark = (resized(page, ratio) < 140).astype(np.uint8)
    # This parts a mark from a staple or a pen stroke that touches it, and wipes out the text.
    dark = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    marks = []
    for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        short, long = sorted(cv2.minAreaRect(outline)[1])
        moments = cv2.moments(outline)
        area = moments["m00"]
        if short >= 6 and long <= min(45, 1.5 * short) and area > 0.78 * short * long:
            x, y = ((moments[name] / area + 0.5) / ratio - 0.5 for name in ("m10", "m01"))
            marks.append(Mark(x, y, (area**0.5 + 1) / ratio))
    return sorted(marks, key=lambda mark: -mark.side)


def is_blank(page: Grey) -> bool:
    """Whether the page has no ink.

    Dust, show-through, and holes or shadows at its edge are ignored.
    """
    small = resized(page, SEARCH_SIDE / max(page.shape))
    edge = SEARCH_SIDE // 18
    if min(small.shape) <= 2 * edge:
        return False
    ink = (small[edge:-edge, edge:-edge] < 190).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
    return bool(areas[areas > 12].sum() < LEAST_INK)
