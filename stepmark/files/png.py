"""Writing a PNG. Pillow would do it, but would add 20 MB to every install."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGB = 8, 2


def png_bytes(pixels: NDArray[np.uint8]) -> bytes:
    """`pixels` has the shape (height, width, 3), in the order red, green, blue."""
    height, width, _ = pixels.shape
    # Each row starts with the number of its filter, which is 0 for none.
    rows = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))
    header = struct.pack(">IIBBxxx", width, height, _BITS, _RGB)
    data = zlib.compress(rows.tobytes(), level=1)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
