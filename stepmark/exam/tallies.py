"""What the gradebook, the review list and the report need of one student's result.

A tally is a fraction of the size of a result. When one student's marks change, the class's tables
are made again from everyone's tallies, and no other student's result is read.
"""

from typing import NamedTuple

from grader.unnamed_mistakes import Answer
from stepmark.exam.lateness import Lateness
from stepmark.exam.scripts import Result, Status, first_unexplained, is_for_review, is_pending
from stepmark.exam.standing_decisions import ADJUSTMENT


class Shares(NamedTuple):
    """The shares that were earned of one question and of its steps, from 0 to 1.

    `rest` is the student's marks on the other questions.
    """

    whole: float
    steps: dict[str, float]
    rest: float


class Shown(NamedTuple):
    """A named misconception, and the step that shows it. `place` is a label such as "4(b)"."""

    question: str
    mistake: str
    step: str
    place: str


class Tally(NamedTuple):
    """`scores` are as printed, by question and under "total". With no script there are none.

    `shares` leaves out a question that waits for a person, or that the student did not choose.
    `unexplained` has each question's first wrong step that no named misconception explains.
    """

    student: str
    status: Status
    submission: int | None
    is_released: bool
    is_overtaken: bool
    needs_review: bool
    total: float | None
    late: Lateness | None
    scores: dict[str, str]
    shares: dict[str, Shares]
    mistakes: list[Shown]
    unexplained: dict[str, tuple[str, Answer]]


def tally_of(result: Result, is_overtaken: bool = False) -> Tally:
    """It is the same for a whole result and for an abridged one."""
    script = result.script
    questions = script.questions if script else ()
    steps = (step for marks in result.marks.values() for step in marks.steps.values())
    return Tally(
        student=result.student.id,
        status=result.status,
        submission=result.submission,
        is_released=result.is_released,
        is_overtaken=is_overtaken,
        needs_review=bool(result.outdated or result.contested) or any(map(is_for_review, steps)),
        total=result.total,
        late=result.late,
        scores={q.id: q.score for q in questions} | ({"total": script.score} if script else {}),
        shares={
            name: _shares(result, name)
            for name, marks in result.marks.items()
            if not (is_pending(marks) or _was_passed_over(result, name))
        },
        mistakes=[
            Shown(question.id, step.mistake, step.name, step.place)
            for question in questions
            for step in question.steps
            if step.mistake
        ],
        unexplained={
            question.id: (step.name, Answer(step.cells, step.width))
            for question in questions
            if (step := first_unexplained(question.steps, result.marks[question.id]))
        },
    )


def _shares(result: Result, question: str) -> Shares:
    marks, apart = result.marks[question], (question, *result.uncounted)
    steps = {
        name: step.score / step.out_of
        for name, step in marks.steps.items()
        if step.out_of and name != ADJUSTMENT
    }
    rest = sum(own.score for name, own in result.marks.items() if name not in apart)
    return Shares(marks.score / marks.out_of if marks.out_of else 0, steps, round(rest, 2))


def _was_passed_over(result: Result, question: str) -> bool:
    """A question that the student did not choose says nothing about how hard it is."""
    steps = result.marks[question].steps.values()
    return question in result.uncounted and all(step.verdict == "blank" for step in steps)
