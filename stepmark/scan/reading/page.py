"""Reading all the boxes of one page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.boxes import TICKED, WRITTEN, BoxReading, BoxToRead
from stepmark.scan.reading.ink import Ink, ink_of
from stepmark.scan.reading.meanings import meaning
from stepmark.scan.reading.recogniser import recognise
from stepmark.scan.reading.strokes import Strokes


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
    if not ink.strokes.size or Strokes(ink.strokes).extent < 0.9:
        return BoxReading()
    if box.holds in ("writing", "id", "tick"):
        return BoxReading(TICKED if box.holds == "tick" else WRITTEN)
    text = next(iter(recognise(ink.strokes, 0.75, 1)))
    if not (meant := meaning(text, box)):
        return BoxReading(text, "This is not something that the box may hold.")
    return BoxReading(meant, "Ink runs over the edge." if ink.overhang > 0.6 else "")
