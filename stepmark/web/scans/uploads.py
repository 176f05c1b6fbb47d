"""Receiving a file, and reading its pages away from the threads that answer requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from exercises.errors import InputError

Result = TypeVar("Result")

# One thread, since PDFium is not thread-safe, and so that other requests keep a core.
READER = ThreadPoolExecutor(1)


async def in_turn(work: Callable[[], Result]) -> Result:
    return await asyncio.get_running_loop().run_in_executor(READER, work)


async def receive(request: Request, path: Path) -> None:
    """The request's body is the file itself. Its route limits the size."""
    try:
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
    except ClientDisconnect:
        raise InputError("The file did not arrive whole. Send it again.") from None
