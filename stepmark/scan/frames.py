"""Finding the printed frames of the boxes on a page that is nearly straight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stepmark.scan.files import Grey
from stepmark.scan.landmarks import Points
from stepmark.store.pages import ScannedBox

PIXELS_PER_MM = 8
# In millimetres. Under half of a box, so that no box is taken for its neighbour.
REACH = 3.5
STRETCH = 12
# How much darker than the paper beside it a line must be, in grey levels.
FAINTEST_LINE = 14
# Handwriting is darker than a thin frame, and must not count for more.
DARKEST = 90


@dataclass(frozen=True)
class Sighting:
    """Where one end of a box should be, and how far from there it is, in millimetres."""

    box: ScannedBox
    at: Points
    shift: Points | None


def has_frame(box: ScannedBox) -> bool:
    """The rules under prose are too faint to survive every scanner."""
    return box.holds != "writing"


def sightings(page: Grey, boxes: Sequence[ScannedBox], reach: float = REACH) -> list[Sighting]:
    """A wide box is looked for at both ends."""
    found = []
    for box in filter(has_frame, boxes):
        stretch = min(box.width, STRETCH)
        right = box.x + box.width
        middle = box.y + box.height / 2
        if box.width <= 3 * STRETCH:
            ends = [(box.x + (box.width - stretch) / 2, [box.x, right])]
        else:
            ends = [(box.x, [box.x]), (right - stretch, [right])]
        for left, uprights in ends:
            down = _shift(page, [box.y, box.y + box.height], left + 1, stretch - 2, reach)
            across = None
            if down is not None:
                across = _shift(page.T, uprights, box.y + down + 0.7, box.height - 1.4, reach)
            shift = None if across is None else np.array([across, down])
            found.append(Sighting(box, np.array([left + stretch / 2, middle]), shift))
    return found


def _shift(
    page: Grey, lines: Sequence[float], start: float, length: float, reach: float
) -> float | None:
    """How far down all of these level lines have moved together, if they are there at all."""
    steps, beside = round(reach * PIXELS_PER_MM), PIXELS_PER_MM // 2 + 1
    columns = slice(round(start * PIXELS_PER_MM), round((start + length) * PIXELS_PER_MM))
    if not 0 <= columns.start < columns.stop <= page.shape[1]:
        return None
    strengths: list[Any] = []
    for line in lines:
        rows = round(line * PIXELS_PER_MM) + np.arange(-steps - beside, steps + beside + 1)
        strip = page[rows.clip(0, len(page) - 1), columns]
        dark = np.minimum(255 - strip, DARKEST).mean(axis=1)
        paper = np.minimum(dark[: -2 * beside], dark[2 * beside :])
        strengths.append(np.convolve(dark, (0.25, 0.5, 0.25), "same")[beside:-beside] - paper)
    together = np.min(strengths, axis=0)
    best = int(together.argmax())
    return (best - steps) / PIXELS_PER_MM if together[best] >= FAINTEST_LINE else None
