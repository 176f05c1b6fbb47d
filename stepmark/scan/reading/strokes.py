"""What the shape of the ink says, apart from any recogniser."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.frames import MM, Darkness


class Blot(NamedTuple):
    """One connected piece of ink."""

    x: int
    y: int
    width: int
    height: int
    area: int


@dataclass(frozen=True)
class Strokes:
    darkness: Darkness

    @cached_property
    def mask(self) -> NDArray[np.uint8]:
        return np.asarray(cv2.GaussianBlur(self.darkness, (0, 0), 0.6) > 0.38, np.uint8)

    @cached_property
    def blots(self) -> list[Blot]:
        stats = cv2.connectedComponentsWithStats(self.mask)[2][1:]
        return sorted(Blot(*map(int, row)) for row in stats if row[4] >= 3)

    @cached_property
    def extent(self) -> float:
        """Of the largest blot, in millimetres."""
        return max((max(blot.width, blot.height) for blot in self.blots), default=0) / MM
