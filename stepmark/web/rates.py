"""How often requests may come. A class may share one address, so each link counts by itself."""

from fastapi import HTTPException, Request
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from stepmark.store.links import Link

WINDOW_SECONDS = 10

PER_STUDENT = RateLimitItemPerSecond(200, WINDOW_SECONDS)
# A grid of crops is many requests.
PER_STAFF = RateLimitItemPerSecond(1000, WINDOW_SECONDS)
VISITS_PER_ADDRESS = RateLimitItemPerSecond(1000, WINDOW_SECONDS)
MISSES_PER_ADDRESS = RateLimitItemPerSecond(200, WINDOW_SECONDS)


class Rates:
    def __init__(self) -> None:
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def count_use_of(self, link: Link) -> None:
        self._count(PER_STUDENT if link.role == "student" else PER_STAFF, link.role, link.holder)

    def count_visit(self, request: Request) -> None:
        self._count(VISITS_PER_ADDRESS, "visit", _address(request))

    def count_miss(self, request: Request) -> None:
        self._count(MISSES_PER_ADDRESS, "miss", _address(request))

    def _count(self, limit: RateLimitItem, *who: str) -> None:
        if not self._limiter.hit(limit, *who):
            message = f"Too many requests. Try again in {WINDOW_SECONDS} seconds."
            raise HTTPException(429, message, {"Retry-After": str(WINDOW_SECONDS)})


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
