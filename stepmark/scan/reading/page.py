"""Reading all the boxes of one page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.boxes import TICKED, WRITTEN, BoxReading, BoxToRead
from stepmark.scan.reading.crossings import is_crossed_out, is_plain_tick
from stepmark.scan.reading.ink import Ink, ink_of
from stepmark.scan.reading.lines import read_line
from stepmark.scan.reading.strokes import Strokes

# In millimetres: dust is smaller than a speck, and writing is larger than a stray mark.
SPECK = 0.9
STRAY_MARK = 1.6
MOST_OVERHANG = 0.7
FAINT = 0.11

CROSSED_OUT = "Something may be crossed out."


def read_boxes(
    page: NDArray[np.uint8], pixels_per_mm: float, boxes: Sequence[BoxToRead]
) -> list[BoxReading]:
    """`page` is grey and straight. Give it all its boxes, so that stray ink finds its owner."""
    marked = [box for box in boxes if box.holds != "rough"]
    inks = dict(zip(marked, ink_of(page, pixels_per_mm, marked), strict=True)) if marked else {}
    return [read_box(inks[box], box) if box in inks else BoxReading() for box in boxes]


def read_box(ink: Ink, box: BoxToRead) -> BoxReading:
    if not ink.frame_seen:
        return BoxReading("", "The box's frame is not where it was printed.")
    strokes = Strokes(ink.strokes)
    extent = strokes.extent if ink.strokes.size else 0
    if box.holds in ("writing", "id"):
        # A person reads these anyway.
        return BoxReading(WRITTEN if extent >= SPECK else "")
    if extent < SPECK:
        reading = BoxReading()
    elif extent < STRAY_MARK:
        reading = BoxReading("", "There is a small mark, which may be an answer.")
    else:
        reading = _written(strokes, box)
    return BoxReading(reading.text, reading.doubt or _doubt_of(ink, box, reading.text))


def _written(strokes: Strokes, box: BoxToRead) -> BoxReading:
    if box.holds == "tick":
        return BoxReading(TICKED, "" if is_plain_tick(strokes) else CROSSED_OUT)
    reading = read_line(strokes, box)
    if is_crossed_out(strokes):
        return BoxReading(reading.text, CROSSED_OUT)
    if strokes.has_two_lines:
        return BoxReading(reading.text, "There are two lines of writing.")
    return reading


def _doubt_of(ink: Ink, box: BoxToRead, text: str) -> str:
    if ink.intruded:
        return "Some ink may belong to this box or to its neighbour."
    # The tail of a tick often leaves its box, and means nothing by it.
    if text and ink.overhang > MOST_OVERHANG and box.holds != "tick":
        return "Ink runs over the edge of the box."
    if text and ink.strength < FAINT:
        return "It is very faint, and may have been rubbed out."
    return ""
