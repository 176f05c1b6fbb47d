"""Where a page lies: under a proxy's path, and perhaps within a course.

Routes and templates write addresses as if one exam had the whole server, as in `/staff/review`.
They are moved on their way out, to `/nlp/staff/exams/hw1/review`. Within an assignment, an address
of the course itself is written with `/course` before it.
"""

import re
from contextvars import ContextVar
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from exercises.errors import InputError

COURSE = "/course"
ROOTS = ("course", "fonts", "healthz", "lti", "practice", "s", "sign-in", "staff", "static")

# A user's text never matches this, since its quotation marks are escaped.
_ADDRESS = re.compile(
    rf'(\s(?:href|src|action|data-[\w-]+)=")(/(?:{"|".join(ROOTS)})(?![^/?#"])[^"]*)'
)


@dataclass(frozen=True)
class Place:
    """`path` is the proxy's prefix, such as /nlp.

    In an assignment, addresses under `area`, such as /staff, are `moved_to` /staff/exams/hw1 or the
    like.
    """

    path: str = ""
    course: str = ""
    area: str = ""
    moved_to: str = ""

    def address(self, written: str) -> str:
        if written.startswith(f"{COURSE}/"):
            return self.path + written.removeprefix(COURSE)
        if self.area and re.match(rf"{re.escape(self.area)}(?![^/?#])", written):
            return self.path + self.moved_to + written.removeprefix(self.area)
        return self.path + written


_TOP = Place()
PLACE = ContextVar("place", default=_TOP)


def require_free(path: str) -> None:
    if (first := path.strip("/").partition("/")[0]) in ROOTS:
        raise InputError(f"--url: stepmark has pages of its own under /{first}. Take another path.")


def placed(html: str) -> str:
    if (place := PLACE.get()) == _TOP:
        return html
    return _ADDRESS.sub(lambda found: found[1] + place.address(found[2]), html)


@dataclass(frozen=True)
class UnderPath:
    """Serves under the proxy's `path`, whether or not the proxy strips that from requests."""

    app: ASGIApp
    path: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        PLACE.set(Place(self.path))
        if self.path:
            own = re.sub(rf"^{re.escape(self.path)}(?=/|$)", "", scope["path"])
            scope["path"] = own.rstrip("/") or "/"

        async def send_placed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if (target := headers.get("location", "")).startswith("/"):
                    headers["location"] = PLACE.get().address(target)
            await send(message)

        return await self.app(scope, receive, send_placed)
