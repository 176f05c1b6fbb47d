"""Pictures of a scanned script that do not show whose it is."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from stepmark.scan.crops import crop
from stepmark.store.pages import (
    PIXELS_PER_MM,
    ScannedBox,
    scan_image,
    scan_numbered,
    scanned_boxes,
)
from stepmark.store.store import Store

MASK = (190, 196, 204)
OUTLINE = (36, 90, 200)
# In millimetres. Prose strays further from its lines than a number does from its box.
BOX_MARGIN, PROSE_MARGIN = 4, 10


def boxes_on(store: Store, scan: int) -> list[ScannedBox]:
    return scanned_boxes(store, [scan]).get(scan, [])


def _answer_box(store: Store, scan: int, index: int) -> ScannedBox | None:
    """Never a spare's id box."""
    return next((box for box in boxes_on(store, scan)[index : index + 1] if box.question), None)


def box_crop(store: Store, scan: int, index: int) -> bytes:
    """A JPEG of one box. Like the other functions here, it returns b"" if there is no picture."""
    box, image = _answer_box(store, scan, index), scan_image(store, scan)
    return crop(image, box.x, box.y, box.width, box.height, BOX_MARGIN) if box and image else b""


def prose_crop(store: Store, scan: int, question: str) -> bytes:
    """All the lines that an open question has on this page."""
    lines = [box for box in boxes_on(store, scan) if box.question == question]
    if not (lines and (image := masked_page(store, scan))):
        return b""
    left, top, right, bottom = _around(lines)
    return crop(image, left, top, right - left, bottom - top, PROSE_MARGIN)


def masked_page(store: Store, scan: int, outlined: int | None = None) -> bytes:
    """The page with its head and foot covered, since they show the name, the id and the code."""
    found, image = scan_numbered(store, scan), scan_image(store, scan)
    layout = found and found.sheet and store.layout(found.sheet, found.layout)
    answers = [box for box in boxes_on(store, scan) if box.question]
    if not (found and layout and answers and image):
        return b""
    positions = layout.positions
    (width, height), (_, code_top, code_side) = positions["size"], positions["qr"]
    # The cover names the student too, and an instructor's own may share its page with a question.
    head = _around(answers)[1] - BOX_MARGIN if found.page == 1 else code_top + code_side + 2.5
    foot = max(y for _, y, _ in positions["corners"]) - 1.5
    with Image.open(io.BytesIO(image)) as grey:
        page = grey.convert("RGB")
    pen = ImageDraw.Draw(page)
    pen.rectangle(_in_pixels(0, 0, width, head), MASK)
    pen.rectangle(_in_pixels(0, foot, width, height), MASK)
    if outlined is not None and (box := _answer_box(store, scan, outlined)):
        pen.rectangle(_in_pixels(*_around([box], 2)), outline=OUTLINE, width=4)
    page.save(out := io.BytesIO(), "JPEG", quality=85)
    return out.getvalue()


def _around(boxes: Sequence[ScannedBox], margin: float = 0) -> tuple[float, float, float, float]:
    return (
        min(box.x for box in boxes) - margin,
        min(box.y for box in boxes) - margin,
        max(box.x + box.width for box in boxes) + margin,
        max(box.y + box.height for box in boxes) + margin,
    )


def _in_pixels(*lengths: float) -> list[int]:
    return [round(length * PIXELS_PER_MM) for length in lengths]
