from io import BytesIO

import numpy as np
from PIL import Image

from stepmark.files.png import png_bytes


def test_another_program_reads_back_every_pixel():
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    assert np.array_equal(Image.open(BytesIO(png_bytes(pixels))), pixels)
