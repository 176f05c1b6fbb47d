"""Guesses at where a printed page lies in a picture, from its corner marks and its code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import cv2
import numpy as np

from stepmark.scan.counted_pages import Positions
from stepmark.scan.files import Grey
from stepmark.scan.frames import DARKEST
from stepmark.scan.landmarks import MOST_MARKS, Mark, Points, square
from stepmark.store.pages import ScannedBox

# How far the code may lie from where a guess puts it, in millimetres.
CODE_SLACK = 2.0
# The code alone gives the page's skew, in radians, and its scale, to within about this.
CODE_ERROR = 0.03
# The layout lists its marks row by row.
_CLOCKWISE = (0, 1, 3, 2)

Pairs = dict[int, Mark]


@dataclass(frozen=True)
class Placing:
    """`matrix` takes millimetres on the sheet to pixels in the picture."""

    matrix: Points
    marks: Points
    error: float


def moved(points: Any, matrix: Points) -> Points:
    flat = np.asarray(points, float).reshape(1, -1, 2)
    return np.asarray(cv2.perspectiveTransform(flat, matrix)[0], float)


def placings(positions: Positions, marks: Sequence[Mark], code: Points | None) -> list[Placing]:
    """The likeliest first: those with the most marks, and then those that agree best."""
    pairings = _by_shape(marks) if code is None else _by_code(positions, marks, code)
    found = [each for pairs in pairings for each in _placings_of(positions, pairs, code)]
    return sorted(found, key=lambda each: (-len(each.marks), each.error))


def by_frames(
    picture: Grey, positions: Positions, boxes: Sequence[ScannedBox], code: Points
) -> Placing:
    """A guess for a flat page whose corner marks the printer cut off.

    The layout is turned and scaled about the QR code until the frames of these boxes lie on the
    most ink.
    """
    # As complex numbers, one product both turns and scales.
    printed, seen = square(*positions["qr"]) @ (1, 1j), code @ (1, 1j)
    roughly = np.mean((seen - seen.mean()) / (printed - printed.mean()))
    errors = np.linspace(-CODE_ERROR, CODE_ERROR, 31)
    factors = roughly * (1 + errors[:, None] + 1j * errors).ravel()
    outlines = np.concatenate([_outline(box) for box in boxes])
    spots = seen.mean() + factors[:, None] * (outlines - printed.mean())
    reach = np.ones((round(0.7 * abs(roughly)) | 1,) * 2, np.uint8)
    ink = np.minimum(255 - cv2.erode(picture, reach), DARKEST)
    down, across = spots.imag.clip(0, len(ink) - 1), spots.real.clip(0, len(ink.T) - 1)
    best = factors[ink[down.astype(int), across.astype(int)].mean(axis=1).argmax()]
    origin = seen.mean() - best * printed.mean()
    matrix = [(best.real, -best.imag, origin.real), (best.imag, best.real, origin.imag), (0, 0, 1)]
    return Placing(np.array(matrix), np.empty((0, 2)), 0)


def _outline(box: ScannedBox) -> Points:
    """Some points along each side, as complex numbers."""
    along = np.linspace(0.1, 0.9, 5)
    top, left = along * box.width, along * box.height * 1j
    sides = [top, top + box.height * 1j, left, left + box.width]
    return np.asarray(np.concatenate(sides) + complex(box.x, box.y))


def _centres(positions: Positions) -> Points:
    return np.array([(x + side / 2, y + side / 2) for x, y, side in positions["corners"]])


def _by_code(positions: Positions, marks: Sequence[Mark], code: Points) -> Iterator[Pairs]:
    """Ways to pair marks with the page's corners. The small QR code places each only roughly."""
    printed = square(*positions["qr"])
    to_sheet = np.linalg.pinv(_affine(printed, code))
    seen = moved([(mark.x, mark.y) for mark in marks], to_sheet) if marks else np.empty((0, 2))
    least = 0.55 * positions["corners"][0][2] * _side(code) / _side(printed)
    options = []
    for centre in _centres(positions):
        reach = 3 + 0.4 * np.linalg.norm(centre - printed.mean(axis=0))
        away = np.linalg.norm(seen - centre, axis=1)
        near = [marks[at] for at in np.argsort(away) if away[at] < reach and marks[at].side > least]
        options.append([*near[:3], None])
    for chosen in product(*options):
        pairs = {corner: mark for corner, mark in enumerate(chosen) if mark}
        if len(set(pairs.values())) == len(pairs) >= 2:
            yield pairs


def _by_shape(marks: Sequence[Mark]) -> Iterator[Pairs]:
    """Ways to pair marks with corners when no code was read: any three or four, any way up."""
    for count in (4, 3):
        for some in combinations(marks[: MOST_MARKS - 2], count):
            x, y = np.mean([(mark.x, mark.y) for mark in some], axis=0)
            around = sorted(some, key=lambda mark: np.arctan2(mark.y - y, mark.x - x))
            for corners, turn in product(combinations(_CLOCKWISE, count), range(count)):
                yield dict(zip(corners, around[turn:] + around[:turn], strict=True))


def _placings_of(positions: Positions, pairs: Pairs, code: Points | None) -> Iterator[Placing]:
    printed = _centres(positions)[list(pairs)]
    seen = np.array([(mark.x, mark.y) for mark in pairs.values()])
    printed_code = square(*positions["qr"])
    if len(pairs) == 4:
        matrices = [cv2.findHomography(printed, seen)[0]]
    else:
        matrices = [_affine(printed, seen)]
    if len(pairs) == 3 and code is not None:
        # A photograph has perspective, for which the code must stand in for the lost mark.
        both = np.vstack([printed, printed_code]), np.vstack([seen, code])
        matrices.append(cv2.findHomography(*both)[0])
    for rank, matrix in enumerate(matrices):
        if matrix is None:
            continue
        sides = np.array([_sides(moved(square(*positions["corners"][at]), matrix)) for at in pairs])
        misfit = np.abs(sides / [[mark.side] for mark in pairs.values()] - 1).max()
        if code is None:
            if misfit < 0.25:
                yield Placing(matrix, printed, misfit)
            continue
        away = np.linalg.norm(moved(printed_code, matrix) - code, axis=1).mean()
        away *= _side(printed_code) / _side(code)
        if misfit < 0.35 and away < CODE_SLACK:
            yield Placing(matrix, printed, away + misfit + 0.2 * rank)


def _affine(printed: Points, seen: Points) -> Points:
    """The best-fitting affine map. From only two points, it just turns, scales and moves."""
    if len(printed) == 2:
        printed, seen = (
            np.vstack([two, two[0] + (two[1] - two[0])[::-1] * (-1, 1)]) for two in (printed, seen)
        )
    solved = np.linalg.lstsq(np.c_[printed, np.ones(len(printed))], seen, rcond=None)[0]
    return np.vstack([solved.T, (0, 0, 1)])


def _sides(corners: Points) -> Points:
    return np.asarray(np.linalg.norm(corners - corners[[1, 2, 3, 0]], axis=1))


def _side(corners: Points) -> float:
    return float(_sides(corners).mean())
