"""The pages of practice, and the requests that they make."""

import logging
import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import urlencode

import anyio
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from exercises.catalogue import find_kind, kinds_by_topic
from exercises.engine.difficulty import DIFFICULTIES
from exercises.engine.problem import key_steps, rounding_rule, statement
from exercises.errors import InputError
from stepmark.practice.recipe import SEEDS
from stepmark.practice.route import Route, with_prompts
from stepmark.web.access import ANYONE
from stepmark.web.pages import page
from stepmark.web.practice.addresses import Address, address_of
from stepmark.web.practice.cards import Card, cards_from, fragment, standing
from stepmark.web.practice.font import serve_font
from stepmark.web.practice.tries import Verdict, check_boxes, check_move, require_sound
from stepmark.web.practice.work import Done, Work, route_of, step_in_hand, trace_of
from templates.web.blocks import web_blocks
from templates.web.form import read_as

log = logging.getLogger("stepmark")

PROBLEM = "/practice/{kind}/{difficulty}/{seed}"
LONGEST_QUEUE = 200

_turns = anyio.Semaphore(1)


async def _turn() -> AsyncIterator[None]:
    """Handle one practice request at a time, so that practice cannot slow an exam down."""
    if _turns.statistics().tasks_waiting >= LONGEST_QUEUE:
        raise HTTPException(503, "Practice is busy. Try again in a moment.", {"Retry-After": "5"})
    async with _turns:
        yield


async def _address(kind: str, difficulty: str, seed: str, variation: str = "") -> Address:
    return address_of(kind, difficulty, variation, seed)


TheAddress = Annotated[Address, Depends(_address)]

IN_TURN = Depends(_turn, scope="function")

_pages = APIRouter(dependencies=[ANYONE, IN_TURN])


@_pages.get("/practice")
def all_kinds(q: Annotated[str, Query(max_length=200)] = "") -> Response:
    topics = {
        topic: addresses
        for topic, names in kinds_by_topic(q).items()
        if (addresses := [Address(name) for name in names if _loads(name)])
    }
    return page("practice/kinds", topics=topics, difficulties=DIFFICULTIES, words=q)


def _loads(name: str) -> bool:
    try:
        find_kind(name)
    except InputError as error:  # Another package's broken kind must not hide the rest.
        log.warning("%s", error)
        return False
    return True


@_pages.get("/practice/{kind}")
@_pages.get("/practice/{kind}/{difficulty}")
def any_problem(
    request: Request, kind: str, difficulty: str = "medium", variation: str = ""
) -> Response:
    address = address_of(kind, difficulty, variation, str(secrets.randbelow(SEEDS)))
    # What is not understood goes along, so that the problem's page can say so.
    unused = urlencode(_unused(request))
    link = address.link() + (("&" if variation else "?") + unused if unused else "")
    return RedirectResponse(link, 303)


def _unused(request: Request) -> dict[str, str]:
    return {name: value for name, value in request.query_params.items() if name != "variation"}


def _problem_page(name: str, request: Request, address: Address, **values: Any) -> Response:
    return page(
        f"practice/{name}",
        address=address,
        unused=_unused(request),
        difficulties=DIFFICULTIES,
        statement=web_blocks(statement(address.problem)),
        rounding=rounding_rule(address.problem),
        **values,
    )


@_pages.get(PROBLEM)
def problem(request: Request, address: TheAddress) -> Response:
    cards = cards_from(Route(address.problem), [], 0)
    return _problem_page("problem", request, address, cards=cards)


@_pages.get(f"{PROBLEM}/solution")
def solution(request: Request, address: TheAddress) -> Response:
    steps, decimals = key_steps(address.problem).values(), address.problem.givens.decimals
    cards = [Card(number, asked, decimals) for number, asked in enumerate(steps, 1)]
    return _problem_page("solution", request, address, cards=cards)


@_pages.post(f"{PROBLEM}/resume")
def resume(address: TheAddress, work: Work) -> dict[str, Any]:
    route = route_of(address.problem, work.done)
    if (asked := route.next_step) and (trace := trace_of(asked)):
        require_sound(trace, work.moves)
    return {"cards": cards_from(route, work.done, 0, work.moves)}


@_pages.post(f"{PROBLEM}/read")
def read(address: TheAddress, work: Work) -> dict[str, Any]:
    return read_as(with_prompts(step_in_hand(route_of(address.problem, work.done))), work.boxes)


@_pages.post(f"{PROBLEM}/check")
def check(address: TheAddress, work: Work) -> dict[str, Any]:
    route = route_of(address.problem, work.done)
    return reply_to(verdict_on(route, work), route, work)


def verdict_on(route: Route, work: Work) -> Verdict:
    trace = trace_of(step_in_hand(route))
    return check_move(route, trace, work.moves) if trace else check_boxes(route, work.boxes)


def reply_to(verdict: Verdict, route: Route, work: Work) -> dict[str, Any]:
    trace = trace_of(step_in_hand(route))
    if verdict.state == "right" and verdict.onward:
        return _going_on(verdict.onward, work)
    if trace and verdict.state == "unfinished":
        return {"standing": standing(trace, work.moves)}
    said = fragment("verdict", verdict=verdict)
    return {"verdict": said, "off": verdict.off, "wrong": verdict.state == "wrong"}


@_pages.post(f"{PROBLEM}/keep")
def keep(address: TheAddress, work: Work) -> dict[str, Any]:
    route = route_of(address.problem, work.done)
    onward = None if trace_of(step_in_hand(route)) else check_boxes(route, work.boxes).onward
    if onward is None:
        raise InputError("The work cannot go on from this answer. Try again, or show the step.")
    return _going_on(onward, work)


@_pages.post(f"{PROBLEM}/show")
def show(address: TheAddress, work: Work) -> dict[str, Any]:
    return _going_on(with_step_shown(route_of(address.problem, work.done)), work, shown=True)


def with_step_shown(route: Route) -> Route:
    asked = step_in_hand(route)
    cells = asked.step.round_cells(asked.cells, route.problem.givens.decimals)
    return route.after(asked.step.name, cells)


def _going_on(onward: Route, work: Work, shown: bool = False) -> dict[str, Any]:
    name, cells = list(onward.accepted.items())[-1]
    answer = onward.follower.asked[name].step.shape.json(cells)
    entry = Done(step=name, answer=answer, shown=shown, misses=work.misses)
    cards = cards_from(onward, [*work.done, entry], len(work.done))
    return {"done": entry.model_dump(), "cards": cards}


router = APIRouter()
# It has no rate limit, since a whole class on one network fetches it as their exam opens.
router.add_api_route("/fonts/maths.ttf", serve_font)
router.include_router(_pages)
