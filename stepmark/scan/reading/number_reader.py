"""Our own small network, which reads numbers and tells what is crossed out.

`python -m training.number_reader` makes it, and says from what.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stepmark.scan.reading.columns import Columns
from stepmark.scan.reading.frames import Darkness
from stepmark.scan.reading.networks import loaded

MODEL = Path(__file__).with_name("number_reader.onnx")
# The first is CTC's blank. An exponent is written after a ^.
CHARACTERS = ("", *"0123456789.,-+/ex^%")
SORTS = ("number", "other", "cancelled")
HEIGHT, INK_HEIGHT, WIDEST = 32, 28, 1200
# It looks at each line once narrow and once wide.
STRETCHES = (1.0, 1.25)
# If the probability of "other" is above this, the writing is taken not to be a number.
OTHER = 0.5


class Sight(NamedTuple):
    """The network's output: the characters at each stretch, and two probabilities.

    `other` is that the writing is not a number, and `cancelled` that some of it is crossed out.
    """

    looks: list[Columns]
    other: float
    cancelled: float


@cache
def _network() -> Any:
    return loaded(MODEL)


def sight_of(strokes: Darkness) -> Sight:
    pictures = [picture_of(strokes, each)[None, None] for each in STRETCHES]
    outputs = [_network().run(None, {"picture": each}) for each in pictures]
    _, other, cancelled = np.exp([sorts[0] for _, sorts in outputs]).mean(axis=0).tolist()
    return Sight([Columns(CHARACTERS, np.exp(each[0])) for each, _ in outputs], other, cancelled)


def picture_of(strokes: Darkness, stretch: float) -> NDArray[np.float32]:
    height, width = strokes.shape
    width = int(np.clip(width * stretch * INK_HEIGHT / height, 2, WIDEST))
    method = cv2.INTER_AREA if height > INK_HEIGHT else cv2.INTER_LINEAR
    ink = cv2.resize(strokes, (width, INK_HEIGHT), interpolation=method)
    edge = (HEIGHT - INK_HEIGHT) // 2
    return np.asarray(np.pad(ink, ((edge, edge), (4, 4 + -width % 8))), np.float32)
