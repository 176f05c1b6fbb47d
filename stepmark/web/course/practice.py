"""Practice under a student's course link: the ordinary pages, with each try remembered."""

from dataclasses import replace
from random import Random
from typing import Any

from fastapi import APIRouter, Depends, Response
from fastapi.responses import RedirectResponse

from exercises.catalogue import find_kind
from stepmark.course.built_course import same_student
from stepmark.exam.class_marks import class_marks, class_summary
from stepmark.practice.course_history import history_of, next_pick, progress_in, released_attempts
from stepmark.practice.history import Attempt
from stepmark.practice.route import Route
from stepmark.practice.tally import traps
from stepmark.report.mastery import dates_of, mastery_by_topic, misconceptions_in
from stepmark.store.drafts import released_to
from stepmark.store.practice_tries import Try, keep_try, tries_by_student
from stepmark.store.records import Student
from stepmark.web.access import Instructor, TheCourse, TheEnrolled
from stepmark.web.pages import page
from stepmark.web.places import COURSE, PLACE
from stepmark.web.practice import routes
from stepmark.web.practice.addresses import Address
from stepmark.web.practice.routes import IN_TURN, PROBLEM, TheAddress
from stepmark.web.practice.tries import Verdict
from stepmark.web.practice.work import Work, route_of, step_in_hand
from stepmark.web.site import CourseSite


async def _under_link(token: str, _: TheEnrolled) -> None:
    """Every address of practice on the page is moved under the link."""
    PLACE.set(replace(PLACE.get(), area="/practice", moved_to=f"/s/{token}/practice"))


_own = APIRouter(dependencies=[IN_TURN])


def _history(site: CourseSite, student: Student) -> list[Attempt]:
    marked: list[Attempt] = []
    for each in site.session().assignments.values():
        if (own := same_student(each.exam(), student)) and released_to(each.store, own.id):
            marked += released_attempts(class_marks(each, [own.id]), True).get(own.id, [])
    return history_of(marked, tries_by_student(site.store, student.id)[student.id])


@_own.get("/practice/progress")
def progress_page(site: TheCourse, student: TheEnrolled) -> Response:
    kinds = [(find_kind(kind), own) for kind, own in progress_in(_history(site, student)).items()]
    return page("course/progress", kinds=kinds, now=site.now())


@_own.get("/practice/next")
def next_problem(site: TheCourse, student: TheEnrolled) -> Response:
    if not (history := _history(site, student)):
        return RedirectResponse("/practice", 303)
    return RedirectResponse(next_pick(history, site.now(), Random()).recipe.link, 303)


@_own.post(f"{PROBLEM}/check")
def check(site: TheCourse, student: TheEnrolled, address: TheAddress, work: Work) -> dict[str, Any]:
    route = route_of(address.problem, work.done)
    if (verdict := routes.verdict_on(route, work)).state != "unfinished":
        _remember(site, student, address, route, verdict)
    return routes.reply_to(verdict, route, work)


@_own.post(f"{PROBLEM}/show")
def show(site: TheCourse, student: TheEnrolled, address: TheAddress, work: Work) -> dict[str, Any]:
    route = route_of(address.problem, work.done)
    _remember(site, student, address, route, None)
    return routes.show(address, work)


def _remember(
    site: CourseSite, student: Student, address: Address, route: Route, verdict: Verdict | None
) -> None:
    """With no verdict, the student asked to be shown the step."""
    asked, mistake = step_in_hand(route), verdict.mistake if verdict else None
    is_right, recipe = bool(verdict and verdict.state == "right"), address.recipe
    onward = verdict.onward if verdict else routes.with_step_shown(route)
    new = Try(
        student=student.id,
        tried_at=site.stamp("").when,
        kind=address.name,
        difficulty=address.difficulty,
        seed=recipe.seed,
        options=dict(recipe.options),
        step=asked.step.name,
        weight=float(asked.step.weight),
        share=1.0 if is_right else float(verdict.share) if verdict else 0.0,
        mistake=mistake.name if mistake else "",
        title=mistake.heading if mistake else "",
        avoided=sorted(traps(asked, route.problem.givens.decimals)) if is_right else [],
        is_last=bool((is_right or not verdict) and onward and onward.next_step is None),
    )
    keep_try(site.store, new)


router = APIRouter(prefix=COURSE)
# The first route that matches wins, so those that remember a try replace the anonymous ones.
for _routes in (_own, routes.router):
    router.include_router(_routes, prefix="/s/{token}", dependencies=[Depends(_under_link)])


@router.get("/staff/mastery")
def mastery_page(site: TheCourse, staff: Instructor) -> Response:
    session, tries = site.session(), tries_by_student(site.store)
    marked = [released_attempts(class_summary(each)) for each in session.assignments.values()]
    histories = [
        history_of((a for each in marked for a in each.get(student.id, ())), tries[student.id])
        for student in session.course.students
    ]
    dates = dates_of(histories, site.now())
    return page(
        "course/mastery",
        staff=staff,
        course=session.course,
        practising=sum(bool(tries[student.id]) for student in session.course.students),
        dates=dates,
        topics=mastery_by_topic(histories, dates),
        misconceptions=misconceptions_in(histories),
    )
