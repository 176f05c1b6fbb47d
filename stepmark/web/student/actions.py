"""What a student's browser, or their program, sends. Nothing here marks anything."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from exercises.errors import InputError, quoted
from grader.reading.submission import Identifier
from stepmark.exam.built_exam import sheet_code
from stepmark.exam.online import drafts, hand_in, versions
from stepmark.exam.online.forms import form_of
from stepmark.exam.online.seats import Seat, seat_of
from stepmark.web.access import Caller
from stepmark.web.student.write_queue import WriteQueue, box_states
from templates.web.form import read_as

queue = WriteQueue()


def _whole_characters(value: object) -> object:
    """A full box may have cut an emoji in half, which must not stop the draft from saving."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


BoxText = Annotated[str, BeforeValidator(_whole_characters)]


class Nothing(BaseModel):
    pass


Moment = Annotated[int, Field(ge=0, lt=2**53)]


class Change(BaseModel):
    text: BoxText
    at: Moment | None = None
    based_on: list[Moment] | None = None
    run: Annotated[str, Field(pattern=r"^[0-9a-z]{0,20}$")] = ""


class Changes(BaseModel):
    sheet: str | None = None
    changes: dict[str, Change]

    @property
    def by_box(self) -> versions.Changes:
        return {box: versions.Change(**vars(change)) for box, change in self.changes.items()}


class Step(BaseModel):
    sheet: str | None = None
    step: str
    boxes: dict[str, BoxText]


class Answers(BaseModel):
    student: Identifier | None = None
    sheet: Identifier | None = None
    answers: dict[str, Any]


def draft_state(seat: Seat) -> dict[str, Any]:
    """Times are in milliseconds, as browsers count them."""
    return {
        "now": int(seat.now * 1000),
        "deadline": seat.deadline and int(seat.deadline * 1000),
        "ends": seat.deadline and seat.rules.in_words(seat.deadline),
        "boxes": box_states(seat.work),
        "others": {box: [e[:2] for e in others] for box, others in seat.work.others.items()},
        "unsent": seat.work.is_unsent,
        "would_become_late": seat.would_become_late,
    }


def opening_state(seat: Seat) -> dict[str, Any]:
    opens = seat.times.opens if seat.phase == "early" else None
    return {"now": int(seat.now * 1000), "opens": opens and int(opens * 1000)}


def receipt_of(seat: Seat) -> dict[str, Any]:
    assert seat.receipt
    time = datetime.fromtimestamp(seat.receipt.time, seat.rules.zone)
    return {
        "receipt": seat.receipt.code,
        "time": time.isoformat(timespec="seconds"),
        "attempts_left": seat.attempts_left,
    }


@queue.post("start", Nothing)
def start(caller: Caller, _: Nothing) -> object:
    drafts.start(*caller)
    return {}


@queue.post("draft", Changes)
def save_draft(caller: Caller, body: Changes) -> object:
    return draft_state(drafts.save(*caller, body.sheet, body.by_box))


@queue.post("leftovers", Changes)
def take_leftovers(caller: Caller, body: Changes) -> object:
    return {"new": hand_in.take_leftovers(*caller, body.sheet, body.by_box)}


@queue.post("opening", Nothing)
def opening(caller: Caller, _: Nothing) -> object:
    return opening_state(seat_of(*caller))


@queue.post("read", Step)
def read(caller: Caller, body: Step) -> object:
    (seat := seat_of(*caller, body.sheet)).require_open()
    form = form_of(seat.exam.definition, seat.sheet)
    return read_as(form.shape(body.step), body.boxes, form.arithmetic)


@queue.post("hand-in", Changes)
def submit_draft(caller: Caller, body: Changes) -> object:
    return receipt_of(hand_in.submit_draft(*caller, body.sheet, body.by_box))


@queue.post("submit", Answers)
def submit(caller: Caller, body: Answers) -> object:
    exam, student = caller.exam, caller.student
    if body.student and exam.find_student(body.student) != student:
        raise InputError(f"This link is student {student.id}'s, not {quoted(body.student)}'s.")
    shown = sheet_code(body.sheet) if body.sheet else None
    seat, aside = hand_in.submit_answers(*caller, shown, body.answers)
    return receipt_of(seat) | {"set_aside": aside}
