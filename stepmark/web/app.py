"""The application: every area's routes, behind the guards."""

import mimetypes

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from stepmark.web import access, practice, staff, student
from stepmark.web.course import pages as course_pages
from stepmark.web.course import practice as course_practice
from stepmark.web.course.dispatch import Dispatch
from stepmark.web.guards import LARGEST_REQUEST, Guards
from stepmark.web.lti import launches
from stepmark.web.lti import staff as lms_page
from stepmark.web.pages import FORESEEN, refusal
from stepmark.web.places import UnderPath
from stepmark.web.rates import Rates
from stepmark.web.scans import boxes, pages, photographs, piles
from stepmark.web.site import AnySite, CourseSite
from stepmark.web.student import photos
from templates.environment import BUILT_IN

STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(site: AnySite | None, path: str = "") -> FastAPI:
    """With no site, it offers practice alone. `path` is where a proxy shows it, such as /nlp."""
    app = FastAPI(openapi_url=None)
    app.state.site, app.state.rates = site, Rates()
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LARGEST_REQUEST)
    exempt: tuple[str, ...] = ()
    if isinstance(site, CourseSite):
        app.add_middleware(Dispatch, course=site)
        app.include_router(course_pages.router)
        app.include_router(course_practice.router)
        app.include_router(lms_page.router)
        app.include_router(launches.router)
        exempt = (launches.LOGIN, launches.LAUNCH)
    app.add_middleware(Guards, exempt=exempt)
    app.add_middleware(UnderPath, path=path)
    for error in (*FORESEEN, Exception):
        app.add_exception_handler(error, refusal)
    app.add_api_route("/", _home)
    app.add_api_route("/healthz", _health)
    for area in (access, student, photos, practice, pages, boxes, piles, photographs, staff):
        app.include_router(area.router)
    # Python takes these from the registry on Windows, which may say that a script is plain text.
    # A browser would then refuse to run it.
    for ending, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.mount("/static", StaticFiles(directory=BUILT_IN / "web" / "static"))
    return app


async def _home() -> Response:
    return RedirectResponse("/practice")


def _health(request: Request) -> dict[str, str]:
    if site := request.app.state.site:
        site.code()
    return {"status": "ready"}
