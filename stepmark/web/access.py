"""Who is asking, and whether they may. Routes take these as dependencies."""

from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from stepmark.course.built_course import same_student
from stepmark.exam.built_exam import BuiltExam
from stepmark.store.links import Link, find_link
from stepmark.store.records import Student
from stepmark.store.store import Store
from stepmark.web.places import PLACE
from stepmark.web.rates import Rates
from stepmark.web.site import AnySite, CourseSite, Site

UNKNOWN_LINK = (
    "This link is not known. It may have been cut short, or replaced by a new one. "
    "Ask your instructor."
)

router = APIRouter()


async def _top(request: Request) -> AnySite:
    site: AnySite | None = request.app.state.site
    if site is None:
        raise HTTPException(404, "This server offers practice only, and holds no exam.")
    return site


async def site_of(request: Request) -> Site:
    """The exam that is served or, in a course, the assignment that the address names."""
    site = request.scope.get("site") or await _top(request)
    if not isinstance(site, Site):
        raise HTTPException(404)
    return site


async def _course(request: Request) -> CourseSite:
    if not isinstance(site := await _top(request), CourseSite):
        raise HTTPException(404)
    return site


TheTop = Annotated[AnySite, Depends(_top)]
TheSite = Annotated[Site, Depends(site_of)]
TheCourse = Annotated[CourseSite, Depends(_course)]


def _link(request: Request, site: AnySite, token: str) -> Link | None:
    """Look up a token.

    A valid link has its own rate limit, so others on its network cannot block it.
    """
    rates: Rates = request.app.state.rates
    link = find_link(site.store, token)
    if link:
        rates.count_use_of(link)
    else:
        rates.count_miss(request)
    return link


class Caller(NamedTuple):
    """A student, and the exam and the time, in Unix seconds, at which their request came in."""

    store: Store
    exam: BuiltExam
    student: Student
    now: float


def _enrolled(request: Request, site: TheCourse, token: str) -> Student:
    with site.store.reading():
        link, course = _link(request, site, token), site.course()
    student = link and link.role == "student" and course.find_student(link.holder)
    if not student:
        raise HTTPException(404, UNKNOWN_LINK)
    return student


def caller_of(request: Request, site: Site, token: str, now: float) -> Caller:
    """A link that an exam issued before it joined a course still opens that exam."""
    with site.store.reading():
        exam = site.exam()
        if site.within and not find_link(site.store, token):
            student = same_student(exam, _enrolled(request, site.within, token))
        else:
            link = _link(request, site, token)
            student = exam.find_student(link.holder) if link and link.role == "student" else None
    if not student:
        raise HTTPException(404, UNKNOWN_LINK)
    return Caller(site.store, exam, student, now)


def _student(request: Request, site: TheSite, token: str) -> Caller:
    return caller_of(request, site, token, site.now().timestamp())


def _cookie_name(site: AnySite) -> str:
    """Browsers share cookies between a host's ports, where other exams may be served."""
    return f"stepmark-{site.code()}"


def _cookie_path() -> str:
    return f"{PLACE.get().path}/staff"


def _staff(request: Request, site: TheTop) -> Link:
    link = _link(request, site, request.cookies.get(_cookie_name(site), ""))
    if not link or link.role == "student":
        raise HTTPException(403, "These pages are for staff. Open your own link to sign in.")
    return link


TheStudent = Annotated[Caller, Depends(_student)]
TheEnrolled = Annotated[Student, Depends(_enrolled)]
Staff = Annotated[Link, Depends(_staff)]


async def _instructor(staff: Staff) -> Link:
    if staff.role != "instructor":
        raise HTTPException(403, "This page is for the instructor.")
    return staff


async def _anyone(request: Request) -> None:
    request.app.state.rates.count_visit(request)


Instructor = Annotated[Link, Depends(_instructor)]
ANYONE = Depends(_anyone)


@router.get("/sign-in/{token}")
def sign_in(request: Request, site: TheTop, token: str) -> Response:
    """The secret moves to a cookie, so that it does not show in the address bar."""
    link = _link(request, site, token)
    if not link or link.role == "student":
        raise HTTPException(404, UNKNOWN_LINK)
    response = RedirectResponse("/staff", 303)
    is_secure = request.url.scheme == "https"
    response.set_cookie(
        _cookie_name(site), token, path=_cookie_path(), httponly=True, secure=is_secure
    )
    return response


@router.post("/staff/sign-out")
def sign_out(site: TheTop, _: Staff, response: Response) -> dict[str, str]:
    response.delete_cookie(_cookie_name(site), path=_cookie_path())
    return {}
