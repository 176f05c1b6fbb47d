"""What a student's browser, or their program, sends. Nothing here marks anything."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, BeforeValidator, Field

from exercises.errors import InputError, quoted
from grader.submission import Identifier
from stepmark.exam.online import drafting, handing_in
from stepmark.exam.online.forms import form_of
from stepmark.exam.online.seats import NotNowError, Seat, seat_of
from stepmark.exam.opened import sheet_code
from stepmark.web.access import TheStudent
from templates.web_form import read_as

router = APIRouter()


def _whole_characters(value: object) -> object:
    """A full box may have cut an emoji in half, which must not stop the draft from saving."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


BoxText = Annotated[str, BeforeValidator(_whole_characters)]


class Change(BaseModel):
    text: BoxText
    at: Annotated[int, Field(ge=0, lt=2**53)] | None = None


class Changes(BaseModel):
    sheet: str | None = None
    changes: dict[str, Change]

    @property
    def pairs(self) -> drafting.Changes:
        return {box: (change.text, change.at) for box, change in self.changes.items()}


class Step(BaseModel):
    sheet: str | None = None
    step: str
    boxes: dict[str, BoxText]


class Answers(BaseModel):
    student: Identifier | None = None
    sheet: Identifier | None = None
    answers: dict[str, Any]


@contextmanager
def _by_the_rules() -> Iterator[None]:
    try:
        yield
    except NotNowError as error:
        raise HTTPException(409, str(error)) from None


def _reply(body: object, status: int = 200) -> Response:
    # FastAPI's own encoder would take longer than the rest of the request.
    return Response(json.dumps(body, separators=(",", ":")), status, media_type="application/json")


def draft_state(seat: Seat) -> dict[str, Any]:
    """Times are in milliseconds, as browsers count them."""
    return {
        "now": int(seat.now * 1000),
        "deadline": seat.deadline and int(seat.deadline * 1000),
        "ends": seat.deadline and seat.rules.in_words(seat.deadline),
        "boxes": seat.work.boxes,
        "unsent": seat.work.is_unsent,
    }


def _receipt(seat: Seat) -> dict[str, Any]:
    assert seat.receipt
    time = datetime.fromtimestamp(seat.receipt.time, seat.rules.zone)
    return {
        "receipt": seat.receipt.code,
        "time": time.isoformat(timespec="seconds"),
        "attempts_left": seat.attempts_left,
    }


@router.post("/s/{token}/start")
def start(caller: TheStudent) -> Response:
    with _by_the_rules():
        drafting.start(*caller)
    return _reply({})


@router.post("/s/{token}/draft")
def save_draft(caller: TheStudent, body: Changes) -> Response:
    try:
        seat = drafting.save(*caller, body.sheet, body.pairs)
    except NotNowError as error:
        # The boxes tell a browser that lost a reply whether its changes had arrived in time.
        return _reply({"error": str(error), "boxes": error.draft.boxes if error.draft else {}}, 409)
    return _reply(draft_state(seat))


@router.post("/s/{token}/read")
def read(caller: TheStudent, body: Step) -> Response:
    with _by_the_rules():
        seat = seat_of(*caller, body.sheet)
        seat.require_open()
    form = form_of(seat.exam.definition, seat.sheet)
    return _reply(read_as(form.shape(body.step), body.boxes))


@router.post("/s/{token}/hand-in")
def hand_in(caller: TheStudent, body: Changes) -> Response:
    with _by_the_rules():
        seat = handing_in.submit_draft(*caller, body.sheet, body.pairs)
    return _reply(_receipt(seat))


@router.post("/s/{token}/submit")
def submit(caller: TheStudent, body: Answers) -> Response:
    exam, student = caller.exam, caller.student
    if body.student and exam.find_student(body.student) != student:
        raise InputError(f"This link is student {student.id}'s, not {quoted(body.student)}'s.")
    shown = sheet_code(body.sheet) if body.sheet else None
    with _by_the_rules():
        seat, aside = handing_in.submit_answers(*caller, shown, body.answers)
    return _reply(_receipt(seat) | {"set_aside": aside})
