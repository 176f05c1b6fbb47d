"""The maths font, which the pages of every area use."""

import gzip
from functools import cache

from fastapi import Request, Response

from templates.maths.mathml import GZIPPED_FONT

_CACHING = {"Cache-Control": "public, max-age=2592000", "Vary": "Accept-Encoding"}


@cache
def _font(gzipped: bool) -> bytes:
    stored = GZIPPED_FONT.read_bytes()
    return stored if gzipped else gzip.decompress(stored)


async def serve_font(request: Request) -> Response:
    gzipped = "gzip" in request.headers.get("accept-encoding", "")
    headers = _CACHING | ({"Content-Encoding": "gzip"} if gzipped else {})
    return Response(_font(gzipped), headers=headers, media_type="font/ttf")
