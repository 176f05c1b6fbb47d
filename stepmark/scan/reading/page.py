"""Reading all the boxes of one page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from exercises.engine.shapes import TICK
from stepmark.scan.reading.boxes import WRITTEN, BoxReading, BoxToRead
from stepmark.scan.reading.doubts import CROSSED_OUT
from stepmark.scan.reading.ink import Ink, ink_of
from stepmark.scan.reading.numbers import read_number
from stepmark.scan.reading.strokes import Strokes
from stepmark.scan.reading.ticks import is_plain_tick
from stepmark.scan.reading.words import read_words

# In millimetres. Ink smaller than SPECK is dust, and ink as large as STRAY_MARK is writing.
# Anything between is shown to a person.
SPECK = 0.9
STRAY_MARK = 1.6
MOST_OVERHANG, MOST_OVERHANG_OF_A_WORD = 0.7, 2.5
# Darkness, where the paper is 0 and black is 1.
FAINT = 0.11
DARKEST_NOISE = 0.2

SPECKLED = "There are specks, which may be faint writing."


def read_boxes(
    page: NDArray[np.uint8], pixels_per_mm: float, boxes: Sequence[BoxToRead]
) -> list[BoxReading]:
    """Read a grey, straightened page.

    Pass all its boxes, so that stray ink goes to the right one.
    """
    marked = [box for box in boxes if box.holds != "rough"]
    inks = dict(zip(marked, ink_of(page, pixels_per_mm, marked), strict=True)) if marked else {}
    readings = {box: _read_box(ink, box) for box, ink in inks.items()}
    # If two boxes show only specks, a box that looks blank may have lost its writing too.
    is_fading = sum(reading.doubt == SPECKLED for reading in readings.values()) > 1
    unsure = BoxReading("", "The scan has lost faint writing on this page.")
    readings |= {box: unsure for box in marked if is_fading and readings[box] == BoxReading()}
    return [readings.get(box, BoxReading()) for box in boxes]


def _read_box(ink: Ink, box: BoxToRead) -> BoxReading:
    if not ink.frame_seen:
        return BoxReading("", "The box's frame is not where it was printed.")
    strokes = Strokes(ink.strokes)
    extent = strokes.extent if ink.pieces else 0
    # A scan in black and white breaks light pencil into specks.
    is_speckled = ink.pieces > 1 and ink.strength > DARKEST_NOISE
    is_marked = extent >= SPECK and ink.strength > FAINT
    if box.holds in ("writing", "id"):
        # A person reads these anyway.
        return BoxReading(WRITTEN if extent >= STRAY_MARK or is_marked or is_speckled else "")
    if extent >= STRAY_MARK:
        reading = _written(strokes, box)
    elif is_speckled:
        reading = BoxReading("", SPECKLED)
    else:
        reading = BoxReading("", "There is a small mark in the box." if is_marked else "")
    return BoxReading(reading.text, reading.doubt or _doubt_of(ink, box, reading.text))


def _written(strokes: Strokes, box: BoxToRead) -> BoxReading:
    if box.holds == "tick":
        return BoxReading(TICK, "" if is_plain_tick(strokes) else CROSSED_OUT)
    return read_number(strokes, box) if box.holds == "number" else read_words(strokes, box)


def _doubt_of(ink: Ink, box: BoxToRead, text: str) -> str:
    if ink.intruded:
        return "Some ink may belong to this box or to its neighbour."
    # The tail of a tick often leaves its box, which does no harm.
    if text and ink.overhang > _most_overhang(text, box) and box.holds != "tick":
        return "Ink runs over the edge of the box."
    if text and ink.strength < FAINT:
        return "It is very faint, and may have been rubbed out."
    return ""


def _most_overhang(text: str, box: BoxToRead) -> float:
    """How far ink may cross the frame before a person is asked.

    Erasing the frame may erase a sign, a point or a 1 with it. A word of several letters is still
    recognisable, so it may cross further.
    """
    is_lone_word = (
        box.holds in ("word", "head", "dependent", "move") and text.isalpha() and len(text) > 1
    )
    return MOST_OVERHANG_OF_A_WORD if is_lone_word else MOST_OVERHANG
