"""/staff/scans/piles: any member of staff uploads what the scanner made."""

import json
import re
from collections.abc import AsyncIterator, Generator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from exercises.errors import InputError
from stepmark.extras import require_extra
from stepmark.files.names import not_a_device
from stepmark.files.text import MEGABYTE
from stepmark.web.access import Staff, TheSite
from stepmark.web.pages import page
from stepmark.web.scans.uploads import READER, in_turn, receive

HERE = "/staff/scans/piles"
LARGEST_UPLOAD = 500 * MEGABYTE

router = APIRouter()


@router.get(HERE)
def upload_page(_: TheSite, staff: Staff) -> Response:
    return page("scans/piles", staff=staff, here=HERE, largest=LARGEST_UPLOAD, megabyte=MEGABYTE)


@router.post(HERE, max_body_size=LARGEST_UPLOAD)
async def upload(
    request: Request, site: TheSite, staff: Staff, name: Annotated[str, Query(max_length=1000)]
) -> Response:
    """A pile takes minutes, so the reply is a line of JSON for each page, and then the outcome."""
    require_extra("scan")
    from stepmark.scan.uploaded_pile import read_upload

    with ExitStack() as until_read:
        folder = until_read.enter_context(TemporaryDirectory(prefix="stepmark-"))
        plain = re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ")
        path = Path(folder, not_a_device(plain or "upload"))
        await receive(request, path)
        steps = read_upload(site.session(), path, site.stamp(staff.holder))
        lines = _lines(steps, until_read.pop_all())
    # The header keeps nginx from holding the lines back.
    return StreamingResponse(lines, 200, {"X-Accel-Buffering": "no"}, "application/x-ndjson")


async def _lines(steps: Generator[Any, None, None], until_read: ExitStack) -> AsyncIterator[str]:
    """Queue each page by itself, so that a student's photograph need not wait for the pile."""
    until_read.callback(steps.close)
    try:
        while step := await in_turn(partial(next, steps, None)):
            yield json.dumps(vars(step)) + "\n"
    except InputError as error:
        yield json.dumps({"error": str(error)}) + "\n"
    finally:
        READER.submit(until_read.close)
