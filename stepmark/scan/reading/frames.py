"""Finding the printed frame of a box, and rubbing it out from under the handwriting."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.boxes import BoxToRead

# Pixels to the millimetre. Every page is brought to this scale.
MM = 8
REACH = 10
LINE = 3
# A line's blur, or "skirt", reaches this many pixels beyond it on each side, and has at most this
# share of its darkness.
SKIRT, DARKEST_SKIRT = 2, 0.25
PIECE = 12 * MM
FAINTEST_LINE = 0.06

# 0 is the paper and 1 is black.
Darkness = NDArray[np.float32]


class Frame(NamedTuple):
    """The centre line of each side, in pixels. `seen` is false if the lines were not found."""

    left: int
    top: int
    right: int
    bottom: int
    seen: bool

    def area(self, grown: int = 0) -> tuple[slice, slice]:
        return (
            slice(max(self.top - grown, 0), self.bottom + grown + 1),
            slice(max(self.left - grown, 0), self.right + grown + 1),
        )


def find_frame(dark: Darkness, box: BoxToRead, origin: tuple[int, int]) -> Frame:
    """`origin` is the page's pixel at the top left of `dark`."""
    left, right = (round(x * MM - 0.5) - origin[0] for x in (box.x, box.x + box.width))
    top, bottom = (round(y * MM - 0.5) - origin[1] for y in (box.y, box.y + box.height))
    # A long side may be bowed, so it is found by its middle.
    inset = max(0, (right - left) // 2 - PIECE)
    middle = dark[:, left + inset : right - inset]
    if box.holds == "writing":
        (rule,), _ = _lines(middle, [bottom])
        return Frame(left, top + rule - bottom, right, rule, True)
    (top, bottom), across = _lines(middle, [top, bottom])
    (left, right), down = _lines(dark[top:bottom].T, [left, right])
    return Frame(left, top, right, bottom, min(across, down) > FAINTEST_LINE)


def _lines(dark: Darkness, expected: list[int]) -> tuple[list[int], float]:
    """The rows at which these lines are found, and the darkness of the faintest.

    Opposite sides are looked for as a pair, since a neighbour's side may be nearer than the box's
    own.
    """
    ridges = []
    for row in expected:
        profile = np.median(dark[row - REACH - LINE : row + REACH + LINE + 1], axis=1)
        beside = np.minimum(profile[: -2 * LINE], profile[2 * LINE :])
        ridges.append(profile[LINE:-LINE] - beside)
    shift = int(np.argmax(np.min(ridges, axis=0) + 0.1 * np.sum(ridges, axis=0)))
    start = max(shift - 1, 0)
    shifts = [start + int(np.argmax(ridge[start : shift + 2])) for ridge in ridges]
    rows = [row + each - REACH for row, each in zip(expected, shifts, strict=True)]
    return rows, min(float(ridge[each]) for ridge, each in zip(ridges, shifts, strict=True))


def rub_out(dark: Darkness, frame: Frame, is_ruled: bool) -> None:
    """Erase the frame from `dark`, in place. A ruled box has only a line along the bottom."""
    start, end = frame.left - LINE, frame.right + LINE + 1
    bottom = _rub_out_along(dark, frame.bottom, start, end)
    if not is_ruled:
        top = _rub_out_along(dark, frame.top, start, end)
        for column, at in ((frame.left, 0), (frame.right, -1)):
            _rub_out_along(dark.T, column, top[at] - LINE, bottom[at] + LINE + 1)


def _rub_out_along(dark: Darkness, row: int, start: int, end: int) -> list[int]:
    """Erase a line piece by piece, following its bends. Returns the row of each piece."""
    count = max(1, round((end - start) / PIECE))
    edges = np.linspace(start, end, count + 1).astype(int)
    rows = {count // 2: row}
    for at in sorted(range(count), key=lambda each: abs(each - count // 2)):
        piece = dark[:, edges[at] : edges[at + 1]]
        near = rows.get(at - 1, rows.get(at + 1, row))
        rows[at] = found = near - 2 + int(np.median(piece[near - 2 : near + 3], axis=1).argmax())
        _rub_out_skirt(piece[found - LINE - SKIRT : found + LINE + SKIRT + 1])
        _rub_out_line(piece[found - LINE - 1 : found + LINE + 2])
    return [rows[at] for at in range(count)]


def _rub_out_skirt(strip: Darkness) -> None:
    """Erase the blur beside a line. Ink that runs only part of the way, such as a 1, stays."""
    steady = np.sort(strip, axis=1)[:, [strip.shape[1] // 4]]
    skirt = steady.clip(0, DARKEST_SKIRT * max(steady.max(), 0))
    strip[:SKIRT] -= skirt[:SKIRT]
    strip[-SKIRT:] -= skirt[-SKIRT:]


def _rub_out_line(strip: Darkness) -> None:
    """Erase the line along the strip's middle, but keep ink that crosses it or thickens it."""
    band = strip[1:-1]
    line = np.median(band, axis=1, keepdims=True)
    extra = band - line
    # A sum across the line does not change when the line wanders by part of a pixel.
    # Where it takes a whole step aside, the medians miss some of it, and the sums do not.
    sums = band.sum(axis=0, keepdims=True)
    weight = max(float(line.sum()), float(np.sort(sums[0])[sums.size // 4]))
    gain = cv2.blur(sums - weight, (3, 1))
    ink = np.where(gain > 0.12 + 0.2 * weight, extra / np.maximum(1 - line, 0.4), 0)
    above, below = (cv2.dilate(strip[[row]], np.ones((1, 5), np.uint8)) for row in (0, -1))
    crossing = np.minimum(np.minimum(above, below), band)
    band[:] = np.maximum(ink, crossing).clip(0, 1)
