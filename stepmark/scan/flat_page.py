"""Straightening a picture of a page, so that each box lies where its layout says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from stepmark.scan.counted_pages import Positions
from stepmark.scan.files import Grey
from stepmark.scan.frames import PIXELS_PER_MM, Sighting, has_frame, sightings
from stepmark.scan.landmarks import Mark, Points
from stepmark.scan.placement import Placing, by_frames, moved, placings
from stepmark.store.pages import ScannedBox
from templates.print.boxes import BOX_HEIGHT, GUTTER

MOST_GUESSES = 8
# In millimetres. A frame within IN_PLACE of its position counts as found. If nearly all are within
# EXACT, the page needs no correction for bent paper.
IN_PLACE = 0.7
EXACT = 0.3
# The share of frames that must be in place, by how many corner marks were found. Fewer marks need
# more frames, since a table that has slipped by one whole row still lines up with most of them.
LEAST_IN_PLACE = {4: 0.75, 3: 0.92, 2: 0.98, 0: 0.98}
# Paper bends smoothly, over about this many millimetres.
BEND = 70


@dataclass(frozen=True)
class Straightened:
    """`unseen` are the boxes whose frames do not show: under a fold or a thumb, or cut off."""

    page: Grey
    unseen: frozenset[ScannedBox]


def straightened(
    picture: Grey,
    positions: Positions,
    boxes: Sequence[ScannedBox],
    marks: Sequence[Mark],
    code: Points | None,
) -> Straightened | None:
    """The page, flat and to scale, or None if no guess at its position fits its boxes.

    `code` has the corners of the QR code in the picture, if that was read.
    """
    for guess in _guesses(picture, positions, boxes, marks, code):
        page = _flat(picture, positions, guess.matrix)
        seen = sightings(page, boxes)
        shifts = [np.abs(each.shift).max() for each in seen if each.shift is not None]
        if len(shifts) > len(seen) / 2 and np.quantile(shifts, 0.95) > EXACT:
            page = _unbent(picture, positions, guess, seen)
        astray = _astray(page, boxes)
        if astray and any(len(_astray(page, each)) < len(astray) for each in _one_along(boxes)):
            continue
        if len(astray) <= (1 - LEAST_IN_PLACE[len(guess.marks)]) * len(seen):
            cut_off = [box for box in boxes if _is_cut_off(box, guess, picture)]
            return Straightened(page, frozenset(astray + cut_off))
    return None


def _guesses(
    picture: Grey,
    positions: Positions,
    boxes: Sequence[ScannedBox],
    marks: Sequence[Mark],
    code: Points | None,
) -> Iterator[Placing]:
    guesses = placings(positions, marks, code)[:MOST_GUESSES]
    if code is None:
        guesses.sort(key=lambda each: (-len(each.marks), _light_at_code(picture, positions, each)))
    framed = list(filter(has_frame, boxes))
    # Two marks cannot correct perspective. Use such a guess only if frames can check it, or if the
    # page has no boxes to cut out.
    yield from (each for each in guesses if len(each.marks) > 2 or framed or not boxes)
    if framed and code is not None:
        yield by_frames(picture, positions, framed, code)


def _astray(page: Grey, boxes: Sequence[ScannedBox]) -> list[ScannedBox]:
    return [each.box for each in sightings(page, boxes, IN_PLACE) if each.shift is None]


def _one_along(boxes: Sequence[ScannedBox]) -> Iterator[list[ScannedBox]]:
    """The boxes moved by one row or column. If those fit better, the page has slipped."""
    gutter = GUTTER * boxes[-1].height / BOX_HEIGHT
    for way in (-1, 1):
        yield [replace(box, y=box.y + way * (box.height + gutter)) for box in boxes]
        yield [replace(box, x=box.x + way * (box.width + gutter)) for box in boxes]


def stretched(picture: Grey, positions: Positions) -> Grey:
    """The whole picture, resized to the sheet. It is for a page that cannot be straightened."""
    width, height = _size(positions)
    turned = np.rot90(picture) if (width > height) != (len(picture.T) > len(picture)) else picture
    return np.asarray(cv2.resize(turned, (width, height)), np.uint8)


def _size(positions: Positions) -> tuple[int, int]:
    width, height = positions["size"]
    return round(width * PIXELS_PER_MM), round(height * PIXELS_PER_MM)


def _light_at_code(picture: Grey, positions: Positions, guess: Placing) -> float:
    """How light the picture is where this guess puts the QR code. The darkest guess is upright."""
    x, y, side = positions["qr"]
    spots = moved(np.mgrid[x : x + side, y : y + side].T, guess.matrix).round().astype(int)
    across, down = spots.clip(0, np.array(picture.shape[::-1]) - 1).T
    return float(picture[down, across].mean())


def _is_cut_off(box: ScannedBox, guess: Placing, picture: Grey) -> bool:
    ends = moved([(box.x, box.y), (box.x + box.width, box.y + box.height)], guess.matrix)
    return bool((ends < 0).any() or (ends > picture.shape[::-1]).any())


def _flat(picture: Grey, positions: Positions, matrix: Points) -> Grey:
    step = 1 / PIXELS_PER_MM
    from_pixels = matrix @ [[step, 0, step / 2], [0, step, step / 2], [0, 0, 1]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    page = cv2.warpPerspective(picture, from_pixels, _size(positions), None, flags, borderValue=255)
    return np.asarray(page, np.uint8)


def _unbent(picture: Grey, positions: Positions, guess: Placing, seen: Sequence[Sighting]) -> Grey:
    """Correct for bent paper, by spreading each found frame's shift smoothly over the page.

    The shift is held at zero at the corner marks.
    """
    found = [each for each in seen if each.shift is not None]
    places = np.array([*guess.marks, *(each.at for each in found)])
    shifts = np.vstack([np.zeros_like(guess.marks), *(np.asarray(each.shift) for each in found)])

    def nearness(points: Points) -> Points:
        return np.asarray(np.exp(-(((points[:, None] - places) / BEND) ** 2).sum(axis=2) / 2))

    among, doubt = nearness(places), np.full(len(places), 0.01)
    for _ in range(5):
        # A pen stroke that was taken for a frame disagrees with its neighbours, and loses weight.
        weights = np.linalg.solve(among + np.diag(doubt), shifts)
        doubt = 0.003 + 0.5 * ((among @ weights - shifts) ** 2).sum(axis=1)
    cells = 60
    across, down = ((np.arange(cells) + 0.5) * side / cells for side in positions["size"])
    grid = np.stack(np.meshgrid(across, down), axis=2).reshape(-1, 2)
    # The shifts are spread over the page, and only then put into the picture's pixels.
    coarse = (nearness(grid) @ weights * PIXELS_PER_MM).reshape(cells, cells, 2).astype(np.float32)
    width, height = _size(positions)
    sources: Points = cv2.resize(coarse, (width, height))
    sources[..., 0] += np.arange(width, dtype=np.float32) + 0.5
    sources[..., 1] += np.arange(height, dtype=np.float32)[:, None] + 0.5
    step = 1 / PIXELS_PER_MM
    sources = cv2.perspectiveTransform(sources, guess.matrix @ np.diag([step, step, 1]))
    page = cv2.remap(picture, sources, None, cv2.INTER_LINEAR, borderValue=255)
    return np.asarray(page, np.uint8)
