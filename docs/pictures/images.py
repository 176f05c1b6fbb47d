"""Cropping, joining and saving pictures."""

from pathlib import Path

import pypdfium2
from PIL import Image, ImageChops, ImageOps

HERE = Path(__file__).parent
GAP = 12


def pdf_page(pdf: str, number: int, scale: float = 1, share: float = 1) -> Image.Image:
    """Pages are counted from 1. `share` is how much of the page to keep, from the top."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[number - 1].render(scale).to_pil().convert("RGB")
    return page.crop((0, 0, page.width, round(page.height * share)))


def without_empty_foot(picture: Image.Image) -> Image.Image:
    background = Image.new("RGB", picture.size, picture.getpixel((0, picture.height - 1)))
    bottom = ImageChops.difference(picture, background).getbbox()[3]
    return picture.crop((0, 0, picture.width, min(picture.height, bottom + 2 * GAP)))


def framed(picture: Image.Image) -> Image.Image:
    return ImageOps.expand(picture, 1, "silver")


def side_by_side(*pictures: Image.Image) -> Image.Image:
    return _joined(pictures, axis=0)


def stacked(*pictures: Image.Image) -> Image.Image:
    return _joined(pictures, axis=1)


def _joined(pictures: tuple[Image.Image, ...], axis: int) -> Image.Image:
    size = [max(each.width for each in pictures), max(each.height for each in pictures)]
    size[axis] = sum(each.size[axis] + GAP for each in pictures) - GAP
    joined, corner = Image.new("RGB", tuple(size), "white"), [0, 0]
    for picture in pictures:
        joined.paste(picture, tuple(corner))
        corner[axis] += picture.size[axis] + GAP
    return joined


def save(picture: Image.Image, name: str) -> None:
    """In 128 colours, which keeps the file small."""
    reduced = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    reduced.save(HERE / f"{name}.png", optimize=True)
