"""Sending each request to its assignment's pages, or to the course's own.

| Asked for               | Answered by                                   |
| /s/<token>/hw1/submit   | hw1's /s/<token>/submit                       |
| /staff/exams/hw1/review | hw1's /staff/review                           |
| /s/<token>, /staff      | /course/s/<token>, /course/staff              |
| /s/<old token>          | the exam that issued that link before joining |
"""

import re
from dataclasses import dataclass, replace

from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Receive, Scope, Send

from stepmark.store.links import find_link
from stepmark.web.places import COURSE, PLACE
from stepmark.web.site import CourseSite, Site

_STUDENTS = re.compile(r"(?P<area>/s/(?P<token>[^/]+))(?:/(?P<name>[^/]+)(?P<rest>/.*)?)?")
_STAFF = re.compile(r"(?P<area>/staff)(?:/exams/(?P<name>[^/]+)(?P<rest>/.*)?|/.*)?")


@dataclass(frozen=True)
class Dispatch:
    """It only chooses the route. The route itself checks the link."""

    app: ASGIApp
    course: CourseSite

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").rstrip("/")
        if asked := _STUDENTS.fullmatch(path) or _STAFF.fullmatch(path):
            # A hand-in finds its assignment without waiting for a thread.
            site = self.course.opened.get(asked["name"])
            site = site or await run_in_threadpool(self._assignment, asked["name"])
            if site:
                moved_to, title = path.removesuffix(asked["rest"] or ""), self.course.title
                PLACE.set(replace(PLACE.get(), course=title, area=asked["area"], moved_to=moved_to))
                scope.update(site=site, path=asked["area"] + (asked["rest"] or ""))
            elif site := await run_in_threadpool(self._issuer, asked.groupdict().get("token")):
                scope.update(site=site, path=path)
            else:
                scope["path"] = COURSE + path
        await self.app(scope, receive, send)

    def _assignment(self, name: str | None) -> Site | None:
        return self.course.sites().get(name) if name else None

    def _issuer(self, token: str | None) -> Site | None:
        """The assignment that gave out this link, before it joined the course."""
        if not token or find_link(self.course.store, token):
            return None
        return next((s for s in self.course.sites().values() if find_link(s.store, token)), None)
