"""Telling a tick from a tick that was crossed out."""

import numpy as np

from stepmark.scan.reading.strokes import Strokes


def is_plain_tick(strokes: Strokes) -> bool:
    """Whether two thin, straight lines cover nearly all the ink, as in a tick or a cross.

    Ink that is left over suggests a crossing out.
    """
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
