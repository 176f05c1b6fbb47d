"""Two pages side by side in one picture: a booklet's leaf, or two pages to a side."""

from collections.abc import Sequence

import numpy as np

from stepmark.scan.counted_pages import Positions
from stepmark.scan.files import Grey
from stepmark.scan.landmarks import Mark, Points
from stepmark.scan.placement import moved, placings

# Each half reaches this share of the picture past its middle, since the fold may be askew.
OVERLAP = 0.02
# A page that spans less than this share of the picture's short side was just photographed from far
# away, and has no neighbour.
LEAST_SPAN = 0.65


def fills_a_half(picture: Grey, positions: Positions, marks: Sequence[Mark], code: Points) -> bool:
    """Whether the page with this code fills one half of the picture, leaving room for a second."""
    if not (guesses := placings(positions, marks, code)):
        return False
    corners = moved([(x, y) for x, y, _ in positions["corners"]], guesses[0].matrix)
    across, down = (corners / picture.shape[::-1]).T
    long, short = (down, across) if len(picture) > len(picture.T) else (across, down)
    is_aside = long.max() < 0.5 + OVERLAP or long.min() > 0.5 - OVERLAP
    return bool(is_aside and np.ptp(short) > LEAST_SPAN)


def halves(picture: Grey) -> list[Grey]:
    reach = round(max(picture.shape) * (0.5 + OVERLAP))
    if len(picture) > len(picture.T):
        return [picture[:reach], picture[-reach:]]
    return [np.ascontiguousarray(half) for half in (picture[:, :reach], picture[:, -reach:])]
