"""What the shape of the ink says, apart from any recogniser."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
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

    def shares_columns(self, other: "Blot") -> bool:
        shared = min(self.right, other.right) - max(self.left, other.left)
        return shared > 0.6 * min(self.width, other.width)


def loops_in(mask: Mask, least: int) -> list[Blot]:
    """Pieces of paper, of at `least` so many pixels, that the ink closes in."""
    stats = cv2.connectedComponentsWithStats(1 - np.pad(mask, 1), connectivity=4)[2]
    return [Blot._make([*row, 0]) for row in stats[2:].tolist() if row[4] >= least]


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

    def mask_of(self, blot: Blot) -> Mask:
        labels = self._labelled[0][blot.top : blot.bottom, blot.left : blot.right]
        return np.asarray(labels == blot.label, np.uint8)

    def core_of(self, blot: Blot) -> Mask:
        """Without the blurred edges of its strokes."""
        darkness = self._smooth[blot.top : blot.bottom, blot.left : blot.right]
        return np.asarray(darkness * self.mask_of(blot) > 0.6, np.uint8)

    @cached_property
    def extent(self) -> float:
        """Of the largest blot, in millimetres."""
        return max((max(blot.width, blot.height) for blot in self.blots), default=0) / MM

    @cached_property
    def height(self) -> int:
        """Of the tallest blot."""
        return max(blot.height for blot in self.blots)

    @cached_property
    def thickness(self) -> float:
        """Of the pen's line, in pixels."""
        outlines = cv2.findContours(self.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        return 2 * int(self.mask.sum()) / sum(cv2.arcLength(each, True) + 3 for each in outlines)

    @cached_property
    def loops(self) -> list[Blot]:
        """A line through a digit makes more of them."""
        return loops_in(self.mask, least=4)

    @cached_property
    def tall(self) -> list[Blot]:
        return [blot for blot in self.blots if blot.height >= 0.55 * self.height]

    @property
    def has_two_lines(self) -> bool:
        large = [blot for blot in self.tall if blot.height > 1.8 * MM]
        return any(
            max(one.top, other.top) > min(one.bottom, other.bottom) - 3
            for one, other in combinations(large, 2)
        )

    @property
    def character_count(self) -> int:
        """Of tall characters. Those that touch count as one."""
        pairs = zip(self.tall, self.tall[1:], strict=False)
        return len(self.tall) - sum(one.shares_columns(other) for one, other in pairs)

    @property
    def has_minus(self) -> bool:
        first, digit = self.blots[0], self.tall[0]
        is_dash = first.width >= 1.4 * first.height and first.width > 0.2 * self.height
        level = ((first.top + first.bottom) / 2 - digit.top) / digit.height
        return is_dash and first != digit and level < 0.8 and not first.shares_columns(digit)

    @cached_property
    def points(self) -> list[Blot]:
        """Points and commas, which are low down and before a digit."""

        def is_point(blot: Blot) -> bool:
            after = next((each for each in self.tall if each.middle > blot.middle), None)
            is_small = blot not in self.tall and blot.width < 0.4 * self.height and blot.area >= 6
            return is_small and after is not None and blot.top > after.top + 0.62 * after.height

        return list(filter(is_point, self.blots))

    def with_clear_point(self) -> Darkness:
        """A lone decimal point made round and given room, so that the recogniser sees it."""
        if len(self.points) != 1:
            return self.darkness
        (point,) = self.points
        room = round(0.3 * self.height)
        spaced = np.zeros((len(self.darkness), self.darkness.shape[1] + room), np.float32)
        for blot in self.blots:
            if blot != point:
                own = np.asarray(self._labelled[0] == blot.label, np.uint8)
                ink = self.darkness * cv2.dilate(own, np.ones((3, 3), np.uint8))
                part = spaced[:, room:] if blot.middle > point.middle else spaced[:, :-room]
                np.maximum(part, ink, out=part)
        radius = max(2, round(0.08 * self.height))
        after = next(each for each in self.tall if each.middle > point.middle)
        centre = (round(point.middle + room / 2), after.bottom - radius - 1)
        return np.asarray(cv2.circle(spaced, centre, radius, 1.0, cv2.FILLED), np.float32)

    def words(self) -> list[Darkness]:
        """The line, cut at each gap that is as wide as a space."""
        height, width = self.mask.shape
        usual = float(np.median([blot.height for blot in self.tall]))
        rows, columns = np.nonzero(self.mask)
        # Gaps show best when the writing is stood upright.
        lean = min((0, 0.15, 0.3), key=lambda by: len(np.unique(np.round(columns + by * rows))))
        used = np.unique(np.round(columns + lean * rows))
        widths = np.diff(used)
        # The gaps within a word are narrower than the widest between words, however wide that is.
        gaps = np.flatnonzero(widths > np.clip(0.6 * widths.max(initial=0), 0.45 * usual, usual))
        cuts = (used[gaps] + used[gaps + 1]) / 2
        word_at = np.searchsorted(cuts, np.arange(width) + lean * np.arange(height)[:, None])
        parts = []
        for word in range(len(cuts) + 1):
            own = np.flatnonzero((self.mask * (word_at == word)).any(axis=0))
            part = (self.darkness * (word_at == word)).astype(np.float32)
            parts.append(part[:, max(own[0] - 1, 0) : own[-1] + 2])
        return parts
