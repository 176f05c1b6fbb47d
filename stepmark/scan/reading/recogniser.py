"""The text recogniser that comes with rapidocr, run directly to get every likely reading."""

import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from exercises.errors import InputError
from stepmark.scan.reading.columns import UNSEEN, Columns
from stepmark.scan.reading.frames import Darkness
from stepmark.scan.reading.networks import loaded

MODEL = "PP-OCRv6_rec_small.onnx"
HEIGHT = 48
WIDEST = 1600

# The model also knows Chinese, and takes some plain strokes for its characters.
_SAME = str.maketrans("一—–−‐ー_。、·•〇○", "------_.,..00")


@cache
def _model() -> tuple[Any, list[str]]:
    """The session, and the character of each output. The first stands for no character."""
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / "models" / MODEL if package and package.origin else None
    if not path or not path.is_file():
        raise InputError(
            f"Handwriting is read by {MODEL}, which comes with rapidocr 3.10 and is not here. "
            'In your clone of stepmark, run `pipx install --force ".[scan]"`.'
        )
    session = loaded(path)
    characters = session.get_modelmeta().custom_metadata_map["character"].split("\n")
    plain = [unicodedata.normalize("NFKC", each).translate(_SAME) for each in characters if each]
    return session, ["", *plain, " "]


def is_east_asian(text: str) -> bool:
    return any(unicodedata.east_asian_width(each) == "W" for each in text)


@cache
def _alphabetic() -> NDArray[np.bool_]:
    return np.array([not is_east_asian(each) for each in _model()[1]])


def recognise(strokes: Darkness, fill: float, stretch: float, in_letters: bool) -> Columns:
    """Run the recogniser, with the strokes scaled to `fill` of the picture's height.

    `in_letters` rules out East Asian characters, for which it often mistakes cramped letters.
    """
    session, characters = _model()
    (chances,) = session.run(None, {"x": _picture(strokes, fill, stretch)})[0]
    if in_letters:
        chances = (chances + 1e-30) * _alphabetic()
        chances /= chances.sum(axis=1, keepdims=True)
    seen = np.flatnonzero(chances.max(axis=0) > 10 * UNSEEN)
    return Columns([characters[at] for at in seen], chances[:, seen])


def _picture(strokes: Darkness, fill: float, stretch: float) -> NDArray[np.float32]:
    height = round(HEIGHT * fill)
    width = int(np.clip(strokes.shape[1] * stretch * height / strokes.shape[0], 2, WIDEST))
    method = cv2.INTER_AREA if height < strokes.shape[0] else cv2.INTER_LINEAR
    picture = np.zeros((HEIGHT, max(HEIGHT, -(-(width + 16) // 8) * 8)), np.float32)
    top, left = (HEIGHT - height) // 2, (picture.shape[1] - width) // 2
    resized = cv2.resize(strokes, (width, height), interpolation=method)
    picture[top : top + height, left : left + width] = resized
    return np.repeat(1 - 2 * picture[None, None], 3, axis=1)
