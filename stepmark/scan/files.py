"""The pages of PDF, TIFF, JPEG, PNG and HEIC files, one at a time and within limits."""

import hashlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pi_heif
import pypdfium2
from numpy.typing import NDArray
from PIL import Image, ImageOps

from exercises.errors import InputError
from stepmark.files.text import MEGABYTE, too_large
from stepmark.scan.lost_writing import has_undrawn_text, is_undecodable

Grey = NDArray[np.uint8]

LARGEST_FILE = 2_000 * MEGABYTE
MOST_PAGES = 10_000
MOST_PIXELS = 80_000_000
# In pixels. A photograph is kept larger than a scan, since the page fills only part of it.
LONG_SIDE_OF_PDF = 2600
LONGEST_SIDE = 3600
# In points. Longer paper, such as A3, may bear two pages.
LONGEST_SINGLE_PAGE = 1100

pi_heif.register_heif_opener()

_PICTURES = ("TIFF", "JPEG", "PNG", "HEIF")
_TOO_FINE = f"it is past the limit of {MOST_PIXELS // 10**6} megapixels. Scan at 200 or 300 dpi"
_UNDRAWN = (
    "it has text in a note or comment that does not show on the page. "
    "Put any answer into its box, delete the note, and print the file to a new PDF"
)


class BadPageError(Exception):
    """A page that cannot be read. The message says why."""


@dataclass(frozen=True)
class PileFile:
    """`name` is as the user gave it. `path` differs for a file out of a zip."""

    name: str
    path: Path
    hash: str
    is_pdf: bool
    pages: int


def pile_file(name: str, path: Path) -> PileFile:
    """Identify a file by its contents, not by its name, and count its pages."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{too_large(name, LARGEST_FILE)} Scan the pile in parts.")
        with path.open("rb") as file:
            start = file.read(1024)
            is_pdf = b"%PDF-" in start
            pages = _pdf_pages(name, path) if is_pdf else _picture_pages(name, path, start)
            if pages > MOST_PAGES:
                raise InputError(
                    f"{name}: it is past the limit of {MOST_PAGES:,} pages. Scan the pile in parts."
                )
            file.seek(0)
            return PileFile(
                name, path, hashlib.file_digest(file, "sha256").hexdigest(), is_pdf, pages
            )
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror}).") from None


def _pdf_pages(name: str, path: Path) -> int:
    try:
        with pypdfium2.PdfDocument(path) as pdf:
            return len(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: the PDF has a password. Save it without one.") from None
        raise InputError(f"{name}: the PDF is damaged or empty. Save or scan it again.") from None


def _picture_pages(name: str, path: Path, start: bytes) -> int:
    is_heic = pi_heif.get_file_mimetype(start).startswith("image/hei")
    if not (is_heic or start.startswith((b"II", b"MM", b"\xff\xd8", b"\x89PNG"))):
        raise InputError(f"{name}: this is not a PDF, TIFF, JPEG, PNG or HEIC file.")
    try:
        with _picture(path) as picture:
            # The further frames of a phone's photograph are previews and depth maps.
            pages = 1
            while picture.format == "TIFF" and pages <= MOST_PAGES and _has_frame(picture, pages):
                pages += 1
            return pages
    except BadPageError as error:
        raise InputError(f"{name}: {error}.") from None


def _has_frame(picture: Image.Image, frame: int) -> bool:
    try:
        picture.seek(frame)
    except EOFError:
        return False
    return True


@contextmanager
def _picture(path: Path) -> Iterator[Image.Image]:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=_PICTURES) as picture,
        ):
            yield picture
    except Image.DecompressionBombError:
        raise BadPageError(_TOO_FINE) from None
    except (BadPageError, MemoryError):
        raise
    except Exception:
        # Pillow's decoders raise many kinds of error for a file that is cut short or garbled.
        raise BadPageError("the picture is damaged. Save or scan it again") from None


def grey_page(file: PileFile, page: int) -> Grey:
    """`page` is counted from 1."""
    if file.is_pdf:
        return _pdf_page(file.path, page)
    with _picture(file.path) as picture:
        if page > 1:
            picture.seek(page - 1)
        if picture.width * picture.height > MOST_PIXELS:
            raise BadPageError(_TOO_FINE)
        picture.draft("L", (LONG_SIDE_OF_PDF, LONG_SIDE_OF_PDF))
        across, down = (float(each) for each in picture.info.get("dpi", (1, 1)))
        grey = _in_grey(ImageOps.exif_transpose(picture))
        # A fax's pixels are twice as tall as they are wide.
        if across > 0 and down > 0 and 1.1 < max(across / down, down / across) < 3:
            grey = grey.resize((grey.width, round(grey.height * across / down)))
        grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX)
        return np.asarray(grey)


def _in_grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    return picture.convert("L")


def _pdf_page(path: Path, number: int) -> Grey:
    try:
        with pypdfium2.PdfDocument(path) as pdf:
            # Without this, what was typed into a form's fields is not drawn.
            pdf.init_forms()
            page = pdf[number - 1]
            for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                width, height = image.get_px_size()
                if width * height > MOST_PIXELS:
                    raise BadPageError(_TOO_FINE)
                if is_undecodable(image):
                    raise BadPageError("its picture cannot be decoded. Save or scan it again")
            if has_undrawn_text(page):
                raise BadPageError(_UNDRAWN)
            length = max(page.get_size())
            scale = (LONGEST_SIDE if length > LONGEST_SINGLE_PAGE else LONG_SIDE_OF_PDF) / length
            return np.array(page.render(scale, grayscale=True).to_numpy(), np.uint8)
    except (pypdfium2.PdfiumError, ValueError, ZeroDivisionError):
        raise BadPageError("the page is damaged. Save or scan it again") from None
