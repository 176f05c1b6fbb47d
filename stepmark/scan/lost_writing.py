"""Finding answers that a PDF holds but does not draw. PDFium reports no error for them."""

import pypdfium2
from pypdfium2 import raw

# In bytes. A blank page in JBIG2 takes about a tenth of this.
LONGEST_BLANK_JBIG2 = 1000

_JPEG_DATA_START, _JPEG_END = b"\xff\xda", b"\xff\xd9"


def is_undecodable(image: pypdfium2.PdfImage) -> bool:
    try:
        pixels = image.get_bitmap().to_numpy()
    except pypdfium2.PdfiumError:
        return True
    match image.get_filters(skip_simple=True):
        case ["DCTDecode"]:
            data = bytes(image.get_data(decode_simple=True))
            return data.rfind(_JPEG_END) < data.rfind(_JPEG_DATA_START)
        case ["JBIG2Decode"]:
            is_flat = bool(pixels.min() == pixels.max())
            return is_flat and len(image.get_data(decode_simple=True)) > LONGEST_BLANK_JBIG2
    return False


def has_undrawn_text(page: pypdfium2.PdfPage) -> bool:
    """Whether the page has a comment whose text would not be drawn.

    A sticky note shows only its icon. A text box shows nothing unless it was saved with an
    appearance.
    """
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind, has_drawing = raw.FPDFAnnot_GetSubtype(note), raw.FPDFAnnot_HasKey(note, b"AP")
        # The length counts the two bytes that end the text.
        has_text = raw.FPDFAnnot_GetStringValue(note, b"Contents", None, 0) > 2
        raw.FPDFPage_CloseAnnot(note)
        is_undrawn_box = kind == raw.FPDF_ANNOT_FREETEXT and not has_drawing
        if has_text and (kind == raw.FPDF_ANNOT_TEXT or is_undrawn_box):
            return True
    return False
