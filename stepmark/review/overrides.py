"""`override`: a person sets the mark of a step or of a question."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from exercises.engine.rounding import fit_in, printed
from exercises.errors import InputError, quoted, suggestion
from grader.marking.marks import Marks
from grader.reading.numbers import read_number
from grader.reading.outcome import UnreadableError
from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.class_marks import marked_afresh, read_cases
from stepmark.exam.scripts import PENDING, Case, Result, applying_overrides, counting, sheet_marked
from stepmark.exam.sheet_labels import item_code
from stepmark.exam.standing_decisions import Override, Ticks, answers_digest
from stepmark.review.seen_answers import Seen, require_seen
from stepmark.store.records import Decision, Stamp

LONGEST_REASON = 2000

# Matches no question, but has a student with no script marked, so that the maxima are known.
_ANY_OVERRIDE = Override("", None, 0, 0, None, "")

_UNSTORED = ("reason", "is_contested", "ticks", "rubric_changes")


@dataclass(frozen=True)
class Request:
    """A mark to set, as it was typed. `item` is `q1` or `q1.total`. No `score` clears it.

    `sitting` and `seen` say which answer the person marked, if that is known. With no `reason`, an
    open answer keeps its earlier comment, unless the person was shown that comment and deleted it.
    """

    student: str
    item: str
    score: str | None
    reason: str = ""
    place: str = ""
    sitting: str = ""
    seen: Seen | None = None
    was_shown_comment: bool = False
    ticks: Ticks | None = None


@dataclass(frozen=True)
class Overriding:
    """`replaced` has a message for each earlier override that a new one has changed."""

    made: list[Decision]
    unchanged: int
    refused: list[str]
    replaced: list[str]


def override(session: ExamSession, requests: Sequence[Request], stamp: Stamp) -> Overriding:
    """Each request stands or falls alone. One that changes nothing is not recorded again."""
    exam = session.exam()
    ids = {student.id for each in requests if (student := exam.find_student(each.student))}
    cases = {case.student.id: case for case in read_cases(session, exam, ids)}
    bare = [replace(case, overrides=[_ANY_OVERRIDE], attendance=None) for case in cases.values()]
    results = dict(zip(cases, marked_afresh(session, exam, bare), strict=True))
    made, refused, seen = [], [], dict[tuple[str, str, str | None], Override]()
    replaced: list[str] = []
    for request in requests:
        try:
            case = cases[exam.student(request.student).id]
            new = _checked(exam, case, results[case.student.id], request)
            _require_no_rival(seen, case, new)
        except InputError as error:
            refused.append(f"{request.place}: {error}" if request.place else str(error))
            continue
        if request.score is None or not _stands(new, case):
            details = {name: value for name, value in vars(new).items() if name not in _UNSTORED}
            details |= {"score": None} if request.score is None else {}
            details |= {"ticks": asdict(new.ticks)} if new.ticks else {}
            made.append(Decision("override", case.student.id, details, new.reason, stamp))
            replaced += (
                [] if request.score is None else _replaced(case, new, results[case.student.id])
            )
    session.store.decide(made)
    return Overriding(made, len(requests) - len(made) - len(refused), refused, replaced)


def _stands(new: Override, case: Case) -> bool:
    return any(
        old in (new, replace(new, sheet=""), replace(new, sheet="", answers=""))
        for old in case.overrides
    )


def _replaced(case: Case, new: Override, result: Result) -> list[str]:
    return [
        f"Student {case.student.id}, {item_code(old.question, old.step)}: "
        f"this replaces the {_mark_in_words(old)} that was set earlier"
        + ("." if old.step == new.step else f", until you clear {new.question}.")
        for old in applying_overrides(case, sheet_marked(case, result))
        if new.covers(old) and (old.step, old.score) != (new.step, new.score)
    ]


def _mark_in_words(old: Override) -> str:
    return "mark by rubric" if old.is_by_rubric else printed(old.score)


def _require_no_rival(
    seen: dict[tuple[str, str, str | None], Override], case: Case, new: Override
) -> None:
    student = case.student.id
    if new.step and (student, new.question, None) in seen:
        raise InputError(f"an earlier line sets all of {new.question} for student {student}.")
    if seen.setdefault((student, new.question, new.step), new).score != new.score:
        raise InputError(f"an earlier line gives student {student} another mark for this.")


def _checked(exam: BuiltExam, case: Case, result: Result, request: Request) -> Override:
    question, step = _item(exam, result, request.item)
    marks, reason = result.marks[question], checked_reason(request.reason)
    out_of = marks.steps[step].out_of if step else marks.out_of
    sheet = sheet_marked(case, result)
    assert sheet
    if request.sitting and (request.sitting.lower() == "make-up") != (sheet.sitting == "make-up"):
        raise InputError(
            f"the mark is for the sitting {quoted(request.sitting)}, but student "
            f"{case.student.id} is now marked on a {sheet.sitting} sheet. List the answers again."
        )
    attempt = counting(case, result)
    if request.seen:
        require_seen(request.seen, case.student.id, question, out_of, sheet, attempt)
    answers = answers_digest(attempt, question) if attempt else ""
    new = Override(
        question, step, 0, out_of, result.submission, reason, sheet.sitting, answers, sheet.code
    )
    old = next((each for each in reversed(case.overrides) if new.is_in_place_of(each)), None)
    new = replace(new, replaces=old.score if old else None)
    if request.score is None:
        if not any(map(new.covers, case.overrides)):
            raise InputError(f"Student {case.student.id} has no override on {request.item}.")
        return new
    if step and any(
        (o.question, o.step) == (question, None) for o in applying_overrides(case, sheet)
    ):
        raise InputError(f"The mark of all {question} is set. Change that, or clear it first.")
    if not reason and not _waits(marks, step):
        raise InputError("A change to the marker's mark needs a reason, which the student sees.")
    # A comment stays for as long as the answer that it is about.
    if old and old.answers in ("", answers) and not (reason or request.was_shown_comment):
        reason = old.reason
    return replace(new, score=_score(request.score, out_of), reason=reason, ticks=request.ticks)


def checked_reason(typed: str) -> str:
    reason = " ".join(typed.split())
    if len(reason) > LONGEST_REASON:
        raise InputError(f"The reason is past the limit of {LONGEST_REASON:,} characters.")
    return "".join(letter for letter in reason if letter.isprintable())


def _item(exam: BuiltExam, result: Result, typed: str) -> tuple[str, str | None]:
    first, _, second = (part.strip() for part in typed.partition("."))
    if not result.marks:
        raise InputError(f"Student {result.student.id} has no sheet.")
    question = next((name for name in result.marks if name.lower() == first.lower()), None)
    if question is None:
        if any(each.id.lower() == first.lower() for each in exam.definition.counted):
            raise InputError(f"Question {first} is not on student {result.student.id}'s sheet.")
        if any(each.id.lower() == first.lower() for each in exam.definition.questions):
            raise InputError(f"Question {first} is dropped.")
        raise InputError(f"There is no question {quoted(first)}. {suggestion(first, result.marks)}")
    steps = result.marks[question].steps
    step = next((name for name in steps if name.lower() == second.lower()), None)
    if second and step is None:
        raise InputError(f"{question} has no step {quoted(second)}. {suggestion(second, steps)}")
    return question, step if len(steps) > 1 else None


def _waits(marks: Marks, step: str | None) -> bool:
    steps = [marks.steps[step]] if step else marks.steps.values()
    return all(each.verdict == PENDING for each in steps)


def _score(typed: str, out_of: float) -> float:
    """ "3/4" is 3 marks of 4, never three quarters of a mark."""
    top, slash, bottom = typed.partition("/")
    try:
        score, maximum = read_number(top), read_number(bottom) if slash else out_of
    except UnreadableError:
        score = maximum = None
    if score is None or maximum != out_of or "%" in typed or not 0 <= score <= out_of:
        raise InputError(f"The mark {quoted(typed)} must be a number from 0 to {printed(out_of)}.")
    if not fit_in([score], 2):
        raise InputError(f"The mark {quoted(typed)} has more than 2 decimals.")
    return score
