"""Which box each piece of ink on a page belongs to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.frames import LINE, MM, Frame

# Half the gutter between two boxes, in pixels. Nothing is printed so close beside a box.
VERGE = 5
NOBODY = -1


@dataclass(frozen=True)
class Blots:
    """Connected pieces of ink, as OpenCV labels and measures them. Label 0 is the paper."""

    labels: NDArray[np.int32]
    stats: NDArray[np.int32]
    frames: Sequence[Frame]

    def _pixels_in(self, areas: Iterable[tuple[slice, slice]]) -> NDArray[np.intp]:
        """How many pixels of each blot lie in each area, indexed by area and then by blot."""
        count = len(self.stats)
        return np.array([np.bincount(self.labels[area].ravel(), minlength=count) for area in areas])

    @cached_property
    def _inside(self) -> NDArray[np.intp]:
        return self._pixels_in(frame.area(-LINE) for frame in self.frames)

    @cached_property
    def _with_verge(self) -> NDArray[np.intp]:
        """Pixels in each box or just beside it.

        Not above it, where a heading's letters hang down.
        """
        areas = ((frame.area()[0], frame.area(VERGE)[1]) for frame in self.frames)
        return self._pixels_in(areas)

    @cached_property
    def _is_on_frame(self) -> NDArray[np.bool_]:
        within = self._pixels_in(frame.area(LINE + 2) for frame in self.frames)
        on_frame = (within - self._pixels_in(each.area(-LINE - 2) for each in self.frames)).sum(0)
        return np.asarray(on_frame > self.stats[:, 4] - 4)

    @cached_property
    def _owners(self) -> NDArray[np.intp]:
        """Each blot's box. Printed text and remnants of a frame belong to NOBODY."""
        is_writing = (self._inside.sum(axis=0) >= 4) | (self._with_verge.sum(axis=0) >= 12)
        # A ragged frame leaves slivers along its sides. A 1 written on a side is more solid.
        _, _, _, height, area = self.stats.T
        is_writing &= ~self._is_on_frame | ((height > 2.5 * MM) & (area > 2.5 * height))
        is_writing[0] = False
        return np.where(is_writing, self._with_verge.argmax(axis=0), NOBODY)

    def owned_by(self, box: int) -> NDArray[np.intp]:
        return np.flatnonzero(self._owners == box)

    def is_disputed(self, box: int, is_signed: bool) -> bool:
        """Whether some ink may or may not be this box's, such as a minus just outside it."""
        if self._is_on_frame[self.owned_by(box)].any():
            return True
        frame, (x, y, width, height, area) = self.frames[box], self.stats.T
        is_level = (y + height / 2 > frame.top + MM) & (y + height / 2 < frame.bottom - MM)
        intrudes = (self._inside[box] >= 6) | (self._with_verge[box] > 0.15 * area)
        # A 1 written just outside a box that seems blank may have been meant for it.
        hugs = is_level & (x > frame.left - 2.5 * MM) & (x + width < frame.right + 2.5 * MM)
        hugs &= (height > 2 * MM) & (box not in self._owners)
        is_dash = (width >= MM) & (width < 4 * MM) & (height <= np.minimum(0.4 * width, MM))
        is_minus = is_dash & is_level & (x < frame.left) & (x + width > frame.left - 1.2 * MM)
        doubtful = ((intrudes | hugs) & (self._owners != NOBODY)) | (is_minus & is_signed)
        return bool((doubtful & (self._owners != box)).any())
