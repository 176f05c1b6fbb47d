"""Telling what was crossed out. The recogniser reads straight through a line, and is sure."""

import cv2
import numpy as np

from stepmark.scan.reading.frames import MM
from stepmark.scan.reading.strokes import Blot, Mask, Strokes, loops_in

SLOPES = np.tan(np.radians(np.arange(-51, 52, 1.5)))
# Anything taller is a line through a whole table.
TALLEST_WRITING = 20 * MM


def is_crossed_out(strokes: Strokes) -> bool:
    wide = [blot for blot in strokes.tall if blot.width > 0.7 * blot.height]
    return any(_is_struck(strokes, blot) or _is_scribbled(strokes, blot) for blot in wide)


def _is_struck(strokes: Strokes, blot: Blot) -> bool:
    """A line that cancels is longer than any in a letter, or sticks out at both ends."""
    if blot.height > TALLEST_WRITING:
        return True
    mask = strokes.mask_of(blot)
    # A line may graze the edges of letters that touch, as in SH. Only a real one keeps to the core.
    reach, length = _longest_line(mask), _longest_line(strokes.core_of(blot)) / strokes.height
    if reach < 0.93 * blot.width:
        return length > 2.3
    # Among several characters there are more chances for an honest stroke to look like one.
    likely, certain = (0.85, 1.4) if len(strokes.tall) <= 2 else (1.1, 1.6)
    if blot.area > 3 * blot.width * strokes.thickness:
        certain = 1.15
    is_likely = reach > likely * strokes.height
    return length > certain or (is_likely and _sticks_out(mask, strokes.thickness))


def _is_scribbled(strokes: Strokes, blot: Blot) -> bool:
    """A scribble is dense, and closes in many scraps of paper."""
    is_dense = blot.area > 0.44 * blot.width * blot.height
    return is_dense and len(loops_in(strokes.mask_of(blot), least=2)) >= 4


def _sticks_out(mask: Mask, thickness: float) -> bool:
    """Whether each end is a lone stroke for a little way, and higher than the tail of a 2."""
    end = round(0.5 * thickness + 0.07 * len(mask))
    left, right = (np.flatnonzero(part.any(axis=1)) for part in (mask[:, :end], mask[:, -end:]))
    is_thin = max(np.ptp(left), np.ptp(right)) <= 1.3 * thickness + 1
    return bool(is_thin and left.mean() + right.mean() < 1.25 * len(mask))


def _longest_line(mask: Mask) -> int:
    """How far across the longest straight line through the middle reaches."""
    height, width = mask.shape
    # A pixel of slack on each side, since no hand rules a line.
    loose = np.pad(cv2.dilate(mask, np.ones((3, 1), np.uint8)), ((1, 1), (0, 0)))
    levels = np.arange(round(0.2 * height), round(0.8 * height) + 1)[:, None]
    columns = np.arange(width)
    slopes = SLOPES[np.abs(SLOPES) * width < 1.5 * height][:, None, None]
    rows = np.round(levels + slopes * (columns - width / 2)).astype(int).clip(-1, height) + 1
    last_gap = np.maximum.accumulate(np.where(loose[rows, columns], -1, columns), axis=-1)
    return int((columns - last_gap).max())


def is_plain_tick(strokes: Strokes) -> bool:
    """A tick or a cross is two thin, straight strokes. A third is there to cancel them."""
    points = np.argwhere(strokes.mask).astype(np.float32)
    size = float(np.hypot(*np.ptp(points, axis=0)))
    thickness = strokes.thickness
    if thickness > 0.22 * size:
        return False
    angles = np.radians(np.arange(0, 180, 3))
    normals = np.stack([np.cos(angles), np.sin(angles)])
    slack, left = thickness / 2 + 0.5 + 0.035 * size, points
    for _ in range(2):
        offsets = np.arange(-2 * size, 2 * size)
        distances = (left - points.mean(axis=0)) @ normals
        near = [
            np.searchsorted(each, offsets + slack) - np.searchsorted(each, offsets - slack)
            for each in np.sort(distances.T)
        ]
        angle, offset = np.unravel_index(np.argmax(near), (len(angles), len(offsets)))
        left = left[np.abs(distances[:, angle] - offsets[offset]) > slack]
    return len(left) < 0.06 * len(points)
