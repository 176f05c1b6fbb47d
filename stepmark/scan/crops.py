"""Cropping and turning a stored scan, for a person to look at. Needs no OpenCV."""

import io

from PIL import Image

from stepmark.store.pages import PIXELS_PER_MM


def crop(image: bytes, x: float, y: float, width: float, height: float, margin: float = 3) -> bytes:
    """A JPEG of this part of the page, with a margin. All lengths are in millimetres."""
    edges = (x - margin, y - margin, x + width + margin, y + height + margin)
    left, top, right, bottom = (max(0, round(edge * PIXELS_PER_MM)) for edge in edges)
    with Image.open(io.BytesIO(image)) as page:
        part = page.crop((left, top, min(right, page.width), min(bottom, page.height)))
    part.save(out := io.BytesIO(), "JPEG", quality=85)
    return out.getvalue()


def turned(image: bytes, turns: int) -> bytes:
    """A JPEG of the page after so many quarter turns clockwise."""
    if not (image and turns):
        return image
    with Image.open(io.BytesIO(image)) as page:
        page.rotate(-90 * turns, expand=True).save(out := io.BytesIO(), "JPEG", quality=95)
    return out.getvalue()
