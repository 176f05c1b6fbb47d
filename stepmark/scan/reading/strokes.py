"""What the ink's shape shows without a recogniser: its size, lines, words and fraction bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.frames import MM, Darkness

Mask = NDArray[np.uint8]


class Blot(NamedTuple):
    """One connected piece of ink, in pixels."""

    left: int
    top: int
    width: int
    height: int
    area: int
    label: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    @property
    def level(self) -> float:
        return self.top + self.height / 2

    @property
    def is_dash(self) -> bool:
        return self.width > 2 * self.height

    def is_above(self, other: "Blot") -> bool:
        return self.bottom - 3 < other.top and self.left < other.right and other.left < self.right


@dataclass(frozen=True)
class Strokes:
    darkness: Darkness

    @cached_property
    def _smooth(self) -> Darkness:
        return np.asarray(cv2.GaussianBlur(self.darkness, (0, 0), 0.6), np.float32)

    @cached_property
    def mask(self) -> Mask:
        return np.asarray(self._smooth > 0.38, np.uint8)

    @cached_property
    def _labelled(self) -> tuple[NDArray[np.int32], list[Blot]]:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.mask)
        blots = [Blot._make([*row, label]) for label, row in enumerate(stats.tolist())]
        return np.asarray(labels, np.int32), sorted(blot for blot in blots[1:] if blot.area >= 3)

    @property
    def blots(self) -> list[Blot]:
        """From left to right."""
        return self._labelled[1]

    @cached_property
    def extent(self) -> float:
        """The longer side of the largest blot, in millimetres."""
        return max((max(blot.width, blot.height) for blot in self.blots), default=0) / MM

    @cached_property
    def height(self) -> int:
        """The height of the tallest blot, in pixels."""
        return max(blot.height for blot in self.blots)

    @cached_property
    def thickness(self) -> float:
        """The width of the pen's line, in pixels."""
        outlines = cv2.findContours(self.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return 2 * int(self.mask.sum()) / sum(cv2.arcLength(each, True) + 3 for each in outlines)

    @cached_property
    def tall(self) -> list[Blot]:
        return [blot for blot in self.blots if blot.height >= 0.55 * self.height]

    @property
    def has_two_lines(self) -> bool:
        large = [blot for blot in self.tall if blot.height > 1.8 * MM]
        return any(one.is_above(other) for one, other in permutations(large, 2))

    def only(self, blots: Sequence[Blot]) -> "Strokes":
        """These blots alone, cropped close."""
        own = np.isin(self._labelled[0], [blot.label for blot in blots]).astype(np.uint8)
        soft = cv2.dilate(own, np.ones((3, 3), np.uint8))
        x, y, width, height = cv2.boundingRect(soft)
        return Strokes((self.darkness * soft)[y : y + height, x : x + width].astype(np.float32))

    def stacked(self) -> "tuple[str, Strokes, Strokes] | None":
        """If this is a fraction whose bar touches no digit: its sign, numerator and denominator."""
        bar = max(self.blots, key=lambda blot: blot.width * blot.is_dash)
        rest = [blot for blot in self.blots if blot != bar]
        sign = [blot for blot in rest if blot.is_dash and blot.right <= bar.left]
        sign = [blot for blot in sign if abs(blot.level - bar.level) < MM][:1]
        above = [blot for blot in rest if blot.level < bar.level and blot not in sign]
        below = [blot for blot in rest if blot.level >= bar.level and blot not in sign]
        is_spanned = all(
            abs(blot.middle - bar.middle) < bar.width / 2 + MM for blot in above + below
        )
        is_between = all(not blot.top < bar.level < blot.bottom for blot in above + below)
        has_both = all(any(blot.height > 1.2 * MM for blot in each) for each in (above, below))
        if not (bar.is_dash and is_spanned and is_between and has_both):
            return None
        return "-" * len(sign), self.only(above), self.only(below)

    def words(self) -> list[Darkness]:
        """The line, cut at each gap that is as wide as a space."""
        height, width = self.mask.shape
        usual = float(np.median([blot.height for blot in self.tall]))
        rows, columns = np.nonzero(self.mask)
        # Gaps show best when the writing is stood upright.
        lean = min((0, 0.15, 0.3), key=lambda by: len(np.unique(np.round(columns + by * rows))))
        used = np.unique(np.round(columns + lean * rows))
        widths = np.diff(used)
        # A space is a gap nearly as wide as the widest, within bounds set by the letters' height.
        gaps = np.flatnonzero(widths > np.clip(0.6 * widths.max(initial=0), 0.45 * usual, usual))
        cuts = (used[gaps] + used[gaps + 1]) / 2
        word_at = np.searchsorted(cuts, np.arange(width) + lean * np.arange(height)[:, None])
        parts = []
        for word in range(len(cuts) + 1):
            x, y, wide, high = cv2.boundingRect((self.mask * (word_at == word)).astype(np.uint8))
            part = (self.darkness * (word_at == word)).astype(np.float32)
            parts.append(part[max(y - 1, 0) : y + high + 1, max(x - 1, 0) : x + wide + 1])
        return parts
