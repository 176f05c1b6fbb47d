"""Separating a page's handwriting from the paper and the frames, and giving each box its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.boxes import BoxToRead
from stepmark.scan.reading.frames import MM, Darkness, Frame, find_frame, rub_out
from stepmark.scan.reading.owners import Blots

# Room for ink over the edge, and for judging the paper beside the outermost boxes.
MARGIN = 10 * MM
FAINTEST_INK = 0.05


@dataclass(frozen=True)
class Ink:
    """One box's strokes, closely cropped, and scaled so that the darkest is 1.

    `strength` is how dark they were before that. `overhang` is how many millimetres they run past
    the frame. `intruded` is true if some ink could belong either to this box or to a neighbour.
    """

    strokes: Darkness
    pieces: int
    strength: float
    overhang: float
    intruded: bool
    frame_seen: bool


def ink_of(page: NDArray[np.uint8], pixels_per_mm: float, boxes: Sequence[BoxToRead]) -> list[Ink]:
    grey, origin = _part_with(boxes, page, pixels_per_mm)
    dark = _darkness(grey)
    frames = [find_frame(dark, box, origin) for box in boxes]
    for box, frame in zip(boxes, frames, strict=True):
        rub_out(dark, frame, box.holds == "writing")
    _, labels, stats, _ = cv2.connectedComponentsWithStats(_inked(dark))
    blots = Blots(np.asarray(labels, np.int32), np.asarray(stats, np.int32), frames)
    return [_gathered(dark, blots, at, box) for at, box in enumerate(boxes)]


def _part_with(
    boxes: Sequence[BoxToRead], page: NDArray[np.uint8], pixels_per_mm: float
) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    """The part of the page around the boxes, at MM pixels to a millimetre, and its top left."""
    left = round(min(box.x for box in boxes) * MM) - MARGIN
    top = round(min(box.y for box in boxes) * MM) - MARGIN
    right = round(max(box.x + box.width for box in boxes) * MM) + MARGIN
    bottom = round(max(box.y + box.height for box in boxes) * MM) + MARGIN
    scale = pixels_per_mm / MM
    source = cv2.GaussianBlur(page, (0, 0), 0.35 * scale) if scale > 1.2 else page
    to_page = np.array(
        [[scale, 0, (left + 0.5) * scale - 0.5], [0, scale, (top + 0.5) * scale - 0.5]]
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (right - left, bottom - top)
    part = cv2.warpAffine(source, to_page, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(part, np.uint8), (left, top)


def _darkness(grey: NDArray[np.uint8]) -> Darkness:
    """Darkness relative to the paper nearby, so that shadows and tinted paper are ignored."""
    coarse = cv2.resize(grey, None, fx=1 / 4, fy=1 / 4, interpolation=cv2.INTER_AREA)
    # Wider than a box is high, so that a box filled in solid is not taken for a shadow.
    paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((31, 31), np.uint8))
    paper = cv2.resize(cv2.blur(paper.astype(np.float32), (3, 3)), grey.shape[::-1])
    dark = 1 - grey / np.maximum(paper, 1)
    # Closing follows the brightest of the noise, which leaves plain paper a little dark.
    return np.asarray(dark - np.median(dark[::5, ::5]), np.float32)


def _inked(dark: Darkness) -> NDArray[np.uint8]:
    """A mask of the pixels that are clearly darker than noise, without the blur around strokes."""
    smooth = cv2.GaussianBlur(dark, (0, 0), 0.8)
    # Measure the noise from the lighter pixels, since no ink can be among them.
    low, middle = np.percentile(smooth[::3, ::3], [8, 42])
    floor = middle + max(FAINTEST_INK, 4 * (middle - low))
    nearby = cv2.dilate(smooth, np.ones((7, 7), np.uint8))
    return np.asarray((smooth > floor) & (smooth > 0.4 * nearby), np.uint8)


def _gathered(dark: Darkness, blots: Blots, at: int, box: BoxToRead) -> Ink:
    frame, own = blots.frames[at], blots.owned_by(at)
    intruded = blots.is_disputed(at, is_signed=box.holds == "number")
    if not len(own):
        return Ink(np.zeros((0, 0), np.float32), 0, 0, 0, intruded, frame.seen)
    x, y, width, height = blots.stats[own, :4].T
    left, top, right, bottom = x.min(), y.min(), (x + width).max(), (y + height).max()
    area = Frame(left, top, right - 1, bottom - 1, True).area(1)
    mask = np.isin(blots.labels[area], own)
    strength = float(np.percentile(dark[area][mask], 85))
    soft = cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8))
    strokes = (dark[area] * soft / max(strength, FAINTEST_INK)).clip(0, 1).astype(np.float32)
    past = max(frame.left - left, frame.top - top, right - frame.right, bottom - frame.bottom, 0)
    return Ink(strokes, len(own), strength, float(past / MM), intruded, frame.seen)
