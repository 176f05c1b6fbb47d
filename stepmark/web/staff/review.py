"""The review list and the open questions, which all staff share. Nothing here names a student."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from exercises.engine.rounding import printed
from exercises.errors import counted
from stepmark.exam.definition import Question
from stepmark.exam.papers import numbered_title
from stepmark.exam.standing_decisions import Ticks
from stepmark.review import review_queue
from stepmark.review.anonymity import unnamed
from stepmark.review.appeals import open_appeals
from stepmark.review.dossier import OvertakenError, read_dossier
from stepmark.review.equal_answers import MOST_TOGETHER, are_equal, equal_tasks
from stepmark.review.review_queue import USUAL_REASON, Task
from stepmark.review.rubric_edits import LONGEST_ITEM, MOST_ITEMS, open_rubrics
from stepmark.store import claims
from stepmark.store.links import Link
from stepmark.web.access import Staff, TheSite
from stepmark.web.pages import html_of, page
from stepmark.web.site import Site
from stepmark.web.staff.answers import anonymous_answer, unnamed_prose

router = APIRouter()

MARKS_TO_GO_BACK = 10

Handle = Annotated[str, Field(pattern="^[0-9a-f]{0,32}$")]


class Onward(BaseModel):
    after: Handle = ""
    skip: bool = False


class Place(BaseModel):
    handle: Handle
    step: str


class SeenPlace(Place):
    """`seen` is the version that the page showed."""

    seen: str


class Verdict(SeenPlace):
    """With no `score`, the mark is the sum of the `ticked` items, or else is accepted as it is.

    With no `reason`, an earlier comment stays, unless `erases_comment`. The answers in `equals` get
    the same decision.
    """

    score: str | None = None
    reason: str = ""
    erases_comment: bool = False
    ticked: list[str] = Field([], max_length=MOST_ITEMS)
    equals: list[SeenPlace] = Field([], max_length=MOST_TOGETHER)


def question_called(site: Site, name: str) -> Question:
    for question in site.exam().definition.counted:
        if question.id == name:
            return question
    raise HTTPException(404, "This exam has no such question, or it has been dropped.")


def label_on_newest_sheet(site: Site, question: Question, step: str) -> str:
    """For a page that is about no one student."""
    exam = site.exam()
    sheets = exam.definition.samples(question, exam.sheets)
    return site.label(sheets[-1], question.id, step) if sheets else step


def _now(site: Site) -> float:
    return site.now().timestamp()


@router.get("/staff/review")
def questions(site: TheSite, staff: Staff) -> Response:
    backlog, working = review_queue.refresh_queue(site.session()), defaultdict(list)
    for claim in claims.at_work(site.store, _now(site)):
        working[claim.question].append(claim.holder)
    listed = [
        (each, numbered_title(site.exam().definition, each))
        for each in site.exam().definition.counted
    ]
    appeals = open_appeals(site.exam(), site.store.decisions_to("appeal", "reply"))
    return page(
        "staff/review",
        staff=staff,
        questions=listed,
        backlog=backlog,
        working=working,
        appeals=Counter(each.question for each in appeals),
    )


@router.get("/staff/review/{name}")
def desk(site: TheSite, staff: Staff, name: str) -> Response:
    question = question_called(site, name)
    review_queue.refresh_queue(site.session())
    return page(
        "staff/desk",
        staff=staff,
        question=question,
        title=numbered_title(site.exam().definition, question),
    )


@router.post("/staff/review/{name}/next")
def next_answer(site: TheSite, staff: Staff, name: str, onward: Onward) -> dict[str, str]:
    question, who = question_called(site, name), staff.holder
    if onward.skip:
        claims.give_up_claims(site.store, who, name)
    skipped = onward.after if onward.skip else ""
    task = review_queue.next_task(site.session(), name, who, onward.after, _now(site), skipped)
    return _card(site, staff, question, task, has_skipped=onward.skip)


@router.post("/staff/review/{name}/back")
def earlier_answer(site: TheSite, staff: Staff, name: str, place: Place) -> dict[str, str]:
    return _card(site, staff, question_called(site, name), _task_at(site, staff, name, place))


@router.post("/staff/review/{name}/decide")
def decide(site: TheSite, staff: Staff, name: str, verdict: Verdict) -> dict[str, str]:
    question = question_called(site, name)
    claim = claims.find_claim(site.store, name, verdict.handle)
    with site.store.writing(claim.student if claim and not verdict.equals else None):
        task = _task_at(site, staff, name, verdict, verdict.seen)
        stamp = site.stamp(staff.holder)
        reason = verdict.reason.strip() or ("" if verdict.erases_comment else task.comment)
        score, ticks = _by_ticks(site, question, task, verdict)
        equals = _still_equal(site, staff, task, verdict.equals)
        for each in (*equals, task):
            review_queue.decide(site.session(), each, score, reason, stamp, ticks)
    said = _outcome(score, len(equals), len(verdict.equals) - len(equals))
    return next_answer(site, staff, name, Onward(after=verdict.handle)) | {"said": said}


def _by_ticks(
    site: Site, question: Question, task: Task, verdict: Verdict
) -> tuple[str | None, Ticks | None]:
    if not verdict.ticked:
        return verdict.score, None
    found = open_rubrics(site.session(), question, task.dossier.sheet).get(task.written_step)
    items = tuple(i.id for i in found.rubric.items if i.id in verdict.ticked) if found else ()
    if not found or {*items} != {*verdict.ticked}:
        raise HTTPException(409, "The rubric has changed. Your decision was not recorded.")
    score = printed(found.rubric.score(items)) if verdict.score is None else verdict.score
    return score, Ticks(found.step, items, is_sum=verdict.score is None)


def _still_equal(site: Site, staff: Link, task: Task, places: list[SeenPlace]) -> list[Task]:
    """The equal answers, without any that have changed or that someone else has taken since."""
    tasks = []
    for place in {each.handle: each for each in places if each.step == task.step}.values():
        with suppress(HTTPException):
            tasks.append(_task_at(site, staff, task.claim.question, place, place.seen))
    return [each for each in tasks if are_equal(task, each)]


def _outcome(score: str | None, equals: int, left_out: int) -> str:
    whom = "the last answer" + (f" and {counted(equals, 'equal one')}" if equals else "")
    said = "Accepted the last mark." if score is None else f"Gave {whom} {score}."
    return said + (f" Left out {left_out} that changed or that someone took." if left_out else "")


@router.post("/staff/review/{name}/hold")
def hold(site: TheSite, staff: Staff, name: str) -> dict[str, str]:
    claims.renew_claim(site.store, question_called(site, name).id, staff.holder, _now(site))
    return {}


@router.post("/staff/review/{name}/leave")
def leave(site: TheSite, staff: Staff, name: str) -> dict[str, str]:
    claims.give_up_claims(site.store, staff.holder, question_called(site, name).id)
    return {}


def _task_at(site: Site, staff: Link, name: str, place: Place, seen: str | None = None) -> Task:
    exam, claim = site.exam(), claims.find_claim(site.store, name, place.handle)
    if not (claim and exam.having_ids([claim.student])):
        raise HTTPException(409, "This answer is no longer on the review list.")
    dossier = read_dossier(site.session(), exam, claim.student, name)
    try:
        if seen is not None:
            dossier.require_version(seen, name, place.step, staff.holder)
        return review_queue.task_at(claim, dossier, place.step, staff.holder, _now(site))
    except OvertakenError as error:
        raise HTTPException(409, str(error)) from None


def _card(
    site: Site, staff: Link, question: Question, task: Task | None, has_skipped: bool = False
) -> dict[str, str]:
    values: dict[str, object] = {"answer": None, "rubric": None}
    if task is None:
        values["has_rubric"] = bool(open_rubrics(site.session(), question))
    else:
        values |= _anonymous(site, question, task)
        values |= _written(site, staff, question, task) if task.written_step else {}
    html = html_of(
        "staff/card",
        question=question,
        left=claims.open_count(site.store, question.id),
        earlier=claims.last_marks(site.store, question.id, staff.holder, MARKS_TO_GO_BACK),
        student=task.claim.student if task and staff.role == "instructor" else None,
        label_of=cache(partial(label_on_newest_sheet, site, question)),
        has_skipped=has_skipped,
        usual_reason=USUAL_REASON,
        **values,
    )
    return {"html": html.encode(errors="replace").decode()}


def _anonymous(site: Site, question: Question, task: Task) -> dict[str, object]:
    """All that the template is given of the answer."""
    dossier, student, doubt = task.dossier, task.dossier.case.student, task.doubt
    return anonymous_answer(site, dossier, question, task.written_step) | {
        "handle": task.claim.handle,
        "step": task.step,
        "in_doubt": doubt.step,
        "seen": dossier.version(question.id, task.step),
        "why": unnamed(doubt.reason, student),
        "mark": doubt.score if task.can_accept else None,
        "would_be": doubt.would_be,
        "out_of": task.out_of,
        "comment": task.comment,
        "is_open": task.is_open,
    }


def _written(site: Site, staff: Link, question: Question, task: Task) -> dict[str, object]:
    """What the template is given besides, for prose."""
    found = open_rubrics(site.session(), question, task.dossier.sheet)[task.written_step]
    equals = islice(equal_tasks(site.session(), task, staff.holder, _now(site)), MOST_TOGETHER)
    ticks = None if task.is_open else task.override and task.override.ticks
    return {
        "rubric": found.rubric,
        "written_step": found.step,
        "longest_item": LONGEST_ITEM,
        "ticked": ticks.items if ticks else (),
        "equals": [
            {
                "text": unnamed_prose(each.dossier, question.id, found.step),
                "place": {
                    "handle": each.claim.handle,
                    "step": each.step,
                    "seen": each.dossier.version(question.id, each.step),
                },
            }
            for each in equals
        ],
    }
