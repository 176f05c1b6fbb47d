"""A queue for the requests that a whole class makes at once, such as saving and submitting.

FastAPI would hand each request to a thread twice, in a pool of forty that contend for the
interpreter and the store. That costs more than the work does, so these requests get a few threads
of their own.
"""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from exercises.errors import InputError
from stepmark.exam.online.seats import NotNowError
from stepmark.store.drafts import Draft
from stepmark.web.access import Caller, caller_of, site_of

Body = TypeVar("Body", bound=BaseModel)
Action = Callable[[Caller, Body], object]

# SQLite takes one writer at a time, while PostgreSQL's threads mostly wait for the network.
_THREADS = {"sqlite": ThreadPoolExecutor(1), "postgresql": ThreadPoolExecutor(4)}


class WriteQueue:
    def __init__(self) -> None:
        self.router = APIRouter()

    def post(self, name: str, form: type[Body]) -> Callable[[Action[Body]], Action[Body]]:
        """Makes a function the route `/s/<token>/<name>`. What it returns is sent as JSON."""

        def add_route(action: Action[Body]) -> Action[Body]:
            @self.router.post(f"/s/{{token}}/{name}")
            async def route(request: Request, token: str) -> Response:
                site, body = await site_of(request), await request.body()
                # Before the queue, so that a rush at the deadline costs a student no time.
                now = site.now().timestamp()

                def work() -> Response:
                    with site.store.reading():
                        caller = caller_of(request, site, token, now)
                        return _reply(action, caller, _parsed(form, body))

                threads = _THREADS[site.store.engine.dialect.name]
                return await asyncio.get_running_loop().run_in_executor(threads, work)

            return action

        return add_route


def _parsed(form: type[Body], body: bytes) -> Body:
    try:
        return form.model_validate(json.loads(body or b"{}"))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    except (ValueError, RecursionError):
        raise InputError("The request is not JSON, or is nested too deeply.") from None


def box_states(draft: Draft) -> dict[str, tuple[str, int]]:
    return {box: (typed.text, typed.at) for box, typed in draft.boxes.items()}


def _reply(action: Action[Body], caller: Caller, body: Body) -> Response:
    try:
        reply, status = action(caller, body), 200
    except NotNowError as error:
        # The boxes tell a browser that lost a reply whether its changes had arrived in time.
        boxes = box_states(error.draft) if error.draft else {}
        reply, status = {"error": str(error), "boxes": boxes}, 409
    return Response(json.dumps(reply, separators=(",", ":")), status, media_type="application/json")
