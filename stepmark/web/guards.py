"""Security headers for every response, and the refusal of posts from other sites."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_REQUEST = 256_000

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)

HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_cross_site(headers: Headers) -> bool:
    """Whether a browser says that another site made the request. A page cannot forge that.

    A program such as curl sends neither header, and so is let through.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


@dataclass(frozen=True)
class Guards:
    """A response that sets one of the headers itself keeps its own.

    The routes at the `exempt` paths judge for themselves which other sites may post to them.
    """

    app: ASGIApp
    exempt: tuple[str, ...] = ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | {"Cache-Control": caching}).items():
                    headers.setdefault(name, value)
            await send(message)

        app = self.app
        is_guarded = scope["method"] not in ("GET", "HEAD") and scope["path"] not in self.exempt
        if is_guarded and is_cross_site(Headers(scope=scope)):
            app = JSONResponse({"error": "A request from another site was refused."}, 403)
        return await app(scope, receive, send_with_headers)
