"""How often requests may come. A class may share one address, so each link counts by itself."""

import threading
import time
from collections import Counter

from fastapi import HTTPException, Request

from stepmark.store.links import Link

WINDOW_SECONDS = 10

PER_STUDENT = 200
# A grid of crops is many requests.
PER_STAFF = 1000
# Each takes most of a second to read.
PHOTOGRAPHS_PER_LINK = 8
VISITS_PER_ADDRESS = 1000
MISSES_PER_ADDRESS = 200


class Rates:
    """All counts are reset together at the end of each window, so old ones never pile up."""

    def __init__(self) -> None:
        self._counts, self._since = Counter[tuple[str, str]](), time.monotonic()
        self._counting = threading.Lock()

    def count_use_of(self, link: Link) -> None:
        self._count(PER_STUDENT if link.role == "student" else PER_STAFF, link.role, link.holder)

    def count_photograph(self, token: str) -> None:
        self._count(PHOTOGRAPHS_PER_LINK, "photograph", token)

    def count_visit(self, request: Request) -> None:
        self._count(VISITS_PER_ADDRESS, "visit", _address(request))

    def count_miss(self, request: Request) -> None:
        self._count(MISSES_PER_ADDRESS, "miss", _address(request))

    def _count(self, limit: int, what: str, who: str) -> None:
        with self._counting:
            if time.monotonic() - self._since >= WINDOW_SECONDS:
                self._counts, self._since = Counter(), time.monotonic()
            self._counts[what, who] += 1
            if self._counts[what, who] > limit:
                message = f"Too many requests. Try again in {WINDOW_SECONDS} seconds."
                raise HTTPException(429, message, {"Retry-After": str(WINDOW_SECONDS)})


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
