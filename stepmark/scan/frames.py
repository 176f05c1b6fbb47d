"""Finding the printed frames of the boxes on a page that is nearly straight."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stepmark.scan.files import Grey
from stepmark.scan.landmarks import Points
from stepmark.store.pages import ScannedBox

PIXELS_PER_MM = 8
# In millimetres: how far from its position we look for a frame, and how much of each side we look
# at. The reach is under half a box, so that no box is mistaken for its neighbour.
REACH = 3.5
STRETCH = 12
# How much darker than the paper beside it a line must be, in grey levels.
FAINTEST_LINE = 14
# Darkness is capped at this, so that dark handwriting cannot outweigh a thin frame.
DARKEST = 90


@dataclass(frozen=True)
class Sighting:
    """`at` is where one end of a box should be, and `shift` how far from there it was found.

    Both are in millimetres. `shift` is None if the frame was not found.
    """

    box: ScannedBox
    at: Points
    shift: Points | None


def has_frame(box: ScannedBox) -> bool:
    """A box for prose has only ruled lines, which are too faint to survive every scanner."""
    return box.holds != "writing"


def sightings(page: Grey, boxes: Sequence[ScannedBox], reach: float = REACH) -> list[Sighting]:
    """Look for each box's frame near its position. A wide box is looked for at both ends."""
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
    """How far these horizontal lines have all moved down, or None if they are not found."""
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
