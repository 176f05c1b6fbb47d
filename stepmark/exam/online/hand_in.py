"""From a draft, or from answers, to a submission and its receipt.

Each function returns only once its transaction is on disk.
"""

import json
from dataclasses import replace
from datetime import UTC, datetime

from exercises.errors import InputError
from grader.reading.submission import SetAside, read_json
from stepmark.exam.built_exam import BuiltExam
from stepmark.exam.matcher import Matcher
from stepmark.exam.online.drafts import require_fit, save, warm_up, with_changes
from stepmark.exam.online.forms import Answers, Form, form_of
from stepmark.exam.online.rules import Way
from stepmark.exam.online.seats import Seat, seat_of
from stepmark.exam.online.timetable import extra_time, rules_of, times_for
from stepmark.exam.online.versions import Change, Changes, merged, with_late
from stepmark.exam.sheet_draws import digest
from stepmark.store.drafts import Draft, Receipt, draft_outlines, drafts_of, keep_draft, sources_of
from stepmark.store.records import (
    LATE_ONLINE,
    LEFT_ONLINE,
    PHOTOGRAPHED,
    SENT_ONLINE,
    Attempt,
    Sheet,
    Stamp,
    Student,
)
from stepmark.store.store import Store

PLACE = "The submission"
# Each is a submission for staff to look at, so a link cannot send them without end.
MOST_LATE = 20
_SOURCES = {"typed": SENT_ONLINE, "photos": PHOTOGRAPHED}


def _digest(answers: Answers) -> str:
    return digest(json.dumps(answers, sort_keys=True))


def _is_repeat(draft: Draft, answers: Answers) -> bool:
    return draft.receipt is not None and draft.receipt.digest == _digest(answers)


def _stamp(now: float, who: str) -> Stamp:
    return Stamp(datetime.fromtimestamp(now, UTC).isoformat(timespec="seconds"), who)


def _file(
    store: Store,
    draft: Draft,
    answers: Answers,
    now: float,
    deadline: float | None = None,
    way: Way = "typed",
) -> Draft:
    """Stores the answers as a submission, and gives the draft with its new receipt.

    With a `deadline`, time ran out and the draft is handed in automatically. That uses no attempt,
    so a student who is given more time can go on.
    """
    time, automatic = deadline or now, deadline is not None
    # The time of the last receipt is a floor, since the clocks of two servers may differ.
    time = max(time, draft.receipt.time) if draft.receipt else time
    code = digest("receipt", draft.sheet, _digest(answers), time)[:10]
    source = (LEFT_ONLINE if automatic else _SOURCES[way]) + code
    stamp = _stamp(now, "the deadline" if automatic else f"student {draft.student}")
    store.take_in([Attempt(draft.student, draft.sheet, answers, source, time)], stamp)
    draft = replace(
        draft,
        is_unsent=False,
        attempts=draft.attempts + (bool(answers) and not automatic),
        receipt=Receipt(code, time, _digest(answers), automatic),
    )
    keep_draft(store, draft)
    return draft


def _submit(store: Store, seat: Seat, draft: Draft, answers: Answers, way: Way = "typed") -> Seat:
    if _is_repeat(draft, answers):
        # The reply to the first try may have been lost, so this holds after the deadline too.
        if seat.phase == "open" and (settled := replace(draft, is_unsent=False)) != seat.draft:
            keep_draft(store, settled)
        return seat
    seat.require_open(way)
    if draft.receipt and not answers:
        raise InputError("This holds no answers, so your earlier submission stands.")
    return replace(seat, draft=_file(store, draft, answers, seat.now, way=way))


def submit_draft(
    store: Store, exam: BuiltExam, student: Student, now: float, shown: str | None, changes: Changes
) -> Seat:
    """Hands in the saved boxes, with the last `changes` to them."""
    warm_up(exam, student)
    with store.writing(student.id):
        seat = seat_of(store, exam, student, now, shown)
        if not seat.receipt:
            seat.require_open()
        draft = with_changes(seat, changes)
        return _submit(
            store, seat, draft, form_of(exam.definition, seat.sheet).answers(draft.texts)
        )


def submit_answers(
    store: Store, exam: BuiltExam, student: Student, now: float, shown: str | None, given: object
) -> tuple[Seat, list[str]]:
    """`given` is as in a .json submission. The list says which parts of it were set aside."""
    seat = seat_of(store, exam, student, now, shown)
    if not seat.receipt:
        # Before the exam is open, not even the names of its steps are told.
        seat.require_open()
    answers, set_aside = _checked(exam, seat.sheet, given)
    return submit_whole(store, exam, student, now, seat.sheet, answers, "typed"), set_aside


def submit_whole(
    store: Store,
    exam: BuiltExam,
    student: Student,
    now: float,
    sheet: Sheet,
    answers: Answers,
    way: Way,
) -> Seat:
    """Hands in answers that were not typed into the draft."""
    texts = form_of(exam.definition, sheet).texts(answers)
    with store.writing(student.id):
        seat = seat_of(store, exam, student, now, sheet.code)
        if _is_repeat(seat.work, answers):
            return seat
        # The form then shows these answers, or one box typed later would stand for them all.
        draft = merged(seat.work, {box: Change(text) for box, text in texts.items()}, now)
        return _submit(store, seat, draft, answers, way)


def _checked(exam: BuiltExam, sheet: Sheet, given: object) -> tuple[Answers, list[str]]:
    try:
        *remarks, last = read_json(json.dumps({"student": "", "answers": given}), PLACE)
    except RecursionError:
        raise InputError(f"{PLACE}: the JSON is nested too deeply.") from None
    if isinstance(last, SetAside):
        raise InputError(last.message)
    typed, shapes = last.submission.answers, form_of(exam.definition, sheet).shapes
    set_aside = [each.message for each in remarks if isinstance(each, SetAside)]
    answers: Answers = {}
    if all(f"{q}.{step}" in shapes and "." not in q for q in typed for step in typed[q]):
        # The matcher would find the same, but only after solving each problem again.
        filled = {q: {s: a for s, a in typed[q].items() if a not in (None, "")} for q in typed}
        answers = {question: steps for question, steps in filled.items() if steps}
    else:
        matcher = Matcher(replace(exam, students=[sheet.student], sheets=[sheet]), {})
        answers = _matched(matcher, sheet, typed)
        set_aside += matcher.set_aside
    if set_aside and not answers:
        raise InputError(f"{set_aside[0]} No answer fits this exam, so nothing was taken in.")
    return answers, set_aside


def _matched(matcher: Matcher, sheet: Sheet, typed: Answers) -> Answers:
    try:
        return matcher.matched(Attempt("", sheet.code, typed, PLACE, 0), sheet.student).answers
    except InputError:
        return {}


def take_leftovers(
    store: Store, exam: BuiltExam, student: Student, now: float, shown: str | None, changes: Changes
) -> bool:
    """Keeps changes that a device still holds, and says whether any was new.

    Once the exam is over they change no answer, but the student and staff can see them.
    """
    warm_up(exam, student)
    with store.writing(student.id):
        seat = seat_of(store, exam, student, now, shown)
        if not seat.is_over or (seat.times.limit and not seat.draft):
            return save(store, exam, student, now, shown, changes).work != seat.work
        require_fit(seat, changes)
        if (draft := with_late(seat.work, changes, now)) == seat.work:
            return False
        if len(_late_sources(store, student.id)) >= MOST_LATE:
            raise InputError("No more late changes can be kept. Show them to your instructor.")
        keep_draft(store, draft)
        _file_others(store, draft, form_of(exam.definition, seat.sheet), now)
        return True


def _late_sources(store: Store, student: str) -> list[str]:
    return [source for source in sources_of(store, student) if source.startswith(LATE_ONLINE)]


def _file_others(store: Store, draft: Draft, form: Form, now: float) -> None:
    """Stores a rival submission, with the late or other-device text of each box in place.

    It counts only if staff choose it.
    """
    answers = form.answers(draft.texts | draft.other_texts)
    source = LATE_ONLINE + digest("late", draft.sheet, _digest(answers))[:10]
    if answers != form.answers(draft.texts) and source not in _late_sources(store, draft.student):
        attempt = Attempt(draft.student, draft.sheet, answers, source, now)
        store.take_in([attempt], _stamp(now, f"student {draft.student}"))


def hand_in_expired(store: Store, exam: BuiltExam, now: datetime, only: str | None = None) -> int:
    """Hands in each draft that was left at its deadline, and gives how many those were.

    Any number of processes may call it, at any time. `only` is one student's id.
    """
    rules, extra, handed_in = rules_of(exam), extra_time(exam), 0
    if not (rules.closes or rules.make_up_closes or rules.time_limit):
        return 0
    found = drafts_of(store, only).values() if only else draft_outlines(store, only_unsent=True)
    for draft in found:
        sheet = exam.by_code.get(draft.sheet)
        if not (draft.is_unsent and sheet and sheet.student.id == draft.student):
            continue
        deadline = times_for(rules, sheet, extra.get(draft.student)).deadline(draft.started)
        if deadline is not None and now.timestamp() >= deadline:
            handed_in += _hand_in_left(store, exam, sheet, now.timestamp(), deadline)
    return handed_in


def _hand_in_left(store: Store, exam: BuiltExam, sheet: Sheet, now: float, deadline: float) -> bool:
    form = form_of(exam.definition, sheet)
    with store.writing(sheet.student.id):
        draft = drafts_of(store, sheet.student.id)[sheet.code]
        if not draft.is_unsent:
            return False
        answers = form.answers(draft.texts)
        is_new = bool(answers) and not _is_repeat(draft, answers)
        left = deadline
        if late := exam.definition.late:
            # Work that was left is no later than its last change. A late change that the student
            # never sent must not bring a penalty on what they did send.
            left = min(draft.saved or deadline, deadline)
            in_time = left <= late.in_time_until(exam.ids_of(sheet.student))
            is_new &= in_time or not draft.attempts
        if is_new:
            _file(store, draft, answers, now, left)
        else:
            keep_draft(store, replace(draft, is_unsent=False))
        if draft.others:
            # Time ran out before the student chose between two devices' versions.
            _file_others(store, draft, form, now)
        return is_new
