"""Marking one student's whole paper."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Literal, Protocol

from exercises.engine.cached import cached_property
from exercises.engine.problem import Problem
from exercises.engine.rounding import printed
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.marking.judgement import Judgement
from grader.marking.marks import Marks, StepMarks, marks_from, pending_marks
from grader.marking.policy import Policy
from stepmark.exam.definition import Definition
from stepmark.exam.lateness import Lateness, Leeway, lateness_of
from stepmark.exam.papers import question_title
from stepmark.exam.rivals import Contest, Work
from stepmark.exam.sections import best_total, passed_over, surplus
from stepmark.exam.standing_decisions import Attendance, Choice, Override, by_rubric, overridden
from stepmark.store.records import Attempt, Sheet, Student
from templates.marked_script import (
    MarkedQuestion,
    MarkedScript,
    MarkedStep,
    in_detail,
    labelled,
    marked_steps,
)
from templates.print.views import step_labels

PENDING = "pending"
FAULT = "stepmark failed on this question"
NOT_COUNTED = " (not counted)"
NO_SCRIPT = "No script has been taken in."

# "missing" is a student who was there, and whose script is not. "unknown" handed in nothing, and
# nobody has recorded whether they came.
Status = Literal["marked", "pending", "missing", "absent", "excused", "unknown"]


@dataclass(frozen=True)
class Case:
    """All that is on record about one student. `sheet` is used if they handed in nothing."""

    student: Student
    sheet: Sheet | None
    handed_in: Sequence[tuple[Attempt, Sheet]] = ()
    overrides: Sequence[Override] = ()
    attendance: Attendance | None = None
    choice: Choice | None = None
    leeway: Leeway = field(default_factory=Leeway)

    def __repr__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        """Signatures are made from a `repr`, and one command asks for a case's more than once."""
        return f"Case{tuple(getattr(self, each.name) for each in fields(self))}"


class Counted(Protocol):
    """A result, or the tally of one."""

    @property
    def submission(self) -> int | None: ...


@dataclass(frozen=True)
class Result:
    """Only a marked or pending student has marks and a script.

    `submission` numbers the one that counts. `outdated` lists the questions whose answers have
    changed since an override, and `contested` those that two copies of the exam each marked.
    `uncounted` are the questions that a choice leaves out of the total. `basis` stands for the
    records from which released marks came. Those are stored in this form, so its fields must stay.
    """

    student: Student
    status: Status
    marks: dict[str, Marks] = field(default_factory=dict)
    script: MarkedScript | None = None
    submission: int | None = None
    source: str | None = None
    outdated: tuple[str, ...] = ()
    is_released: bool = False
    basis: str = ""
    contested: tuple[str, ...] = ()
    uncounted: tuple[str, ...] = ()
    late: Lateness | None = None
    late_cost: float = 0

    @property
    def total(self) -> float | None:
        """After any `late_cost`."""
        total = total_of(self.marks, self.uncounted) if self.marks else None
        return total and round(total - self.late_cost, 2)


def is_pending(marks: Marks) -> bool:
    return PENDING in [step.verdict for step in marks.steps.values()]


def score(*marks: Marks) -> float | None:
    """None while any part waits for a person."""
    return None if any(map(is_pending, marks)) else round(sum(each.score for each in marks), 2)


def uncounted_in(definition: Definition, marks: Mapping[str, Marks]) -> tuple[str, ...]:
    pending = [name for name, own in marks.items() if is_pending(own)]
    most = {name: own.out_of if name in pending else own.score for name, own in marks.items()}
    return surplus(definition.sections, most, pending)


def total_of(marks: Mapping[str, Marks], uncounted: Collection[str]) -> float | None:
    return score(*(own for name, own in marks.items() if name not in uncounted))


def _shown(total: float | None) -> str:
    return PENDING if total is None else printed(total)


def mark_case(definition: Definition, case: Case, in_full: bool = True) -> Result:
    """If not `in_full`, the script comes `abridged`, which takes less time."""
    attempt, sheet = contest_of(definition, case).counted or (None, case.sheet)
    overrides = applying_overrides(case, sheet)
    sittings = [sheet.sitting] if attempt and sheet else [each.sitting for each in overrides]
    if case.attendance == "excused" and "make-up" not in sittings:
        return Result(case.student, "excused")
    if sheet is None or not (attempt or overrides):
        statuses: dict[object, Status] = {"present": "missing", "absent": "absent"}
        return Result(case.student, statuses.get(case.attendance, "unknown"))
    marks, questions = {}, []
    unchosen = passed_over(definition.sections, _answered(attempt)) if attempt else set()
    for question in definition.counted_on(sheet):
        problem, policy = question.problem_on(sheet), definition.policy(question)
        answers = attempt.answers.get(question.id, {}) if attempt else {}
        if attempt or question.is_open:
            own, judgements = _marked(policy, problem, answers, question.points)
        else:
            own, judgements = pending_marks(problem, policy, question.points, NO_SCRIPT), {}
        if question.id in unchosen:
            own = _left_blank(own)
        if waiting := attempt.waiting.get(question.id, {}) if attempt else {}:
            own = _held_back(own, waiting)
            judgements = {name: each for name, each in judgements.items() if name not in waiting}
        on_it = [each for each in overrides if each.question == question.id]
        own = overridden(own, [by_rubric(each, problem, own) for each in on_it])
        marks[question.id], title = own, question_title(question)
        number, steps = definition.number_of(question.id), []
        if in_full or any(map(_is_telling, own.steps.values())):
            steps = _shown_steps(problem, answers, own, judgements, number, in_full)
        # What a scan may say is only a guess at what the student wrote.
        steps = [replace(s, written=(), key=()) if s.name in waiting else s for s in steps]
        steps = steps if in_full else _abridged_steps(steps, own)
        figures = _shown(score(own)), printed(own.out_of)
        questions.append(MarkedQuestion(question.id, title, *figures, steps, number))
    uncounted = uncounted_in(definition, marks)
    total, student = total_of(marks, uncounted), case.student
    questions = [
        replace(each, title=each.title + NOT_COUNTED * (each.id in uncounted)) for each in questions
    ]
    script = MarkedScript(
        definition.title,
        student.id,
        student.name,
        _shown(total),
        printed(definition.points),
        questions,
    )
    status: Status = "pending" if total is None else "marked"
    contested = tuple(dict.fromkeys(each.question for each in overrides if each.is_contested))
    result = Result(student, status, marks, script, contested=contested, uncounted=uncounted)
    if attempt is None:
        return result
    outdated = _outdated(case, attempt, overrides)
    result = replace(result, submission=attempt.number, source=attempt.source, outdated=outdated)
    late = lateness(definition, case, Work(attempt, sheet))
    return _charged(result, late, definition.points) if late else result


def lateness(definition: Definition, case: Case, work: Work) -> Lateness | None:
    """A make-up has no due time."""
    rules = None if work.sheet.sitting == "make-up" else definition.late
    return lateness_of(rules, work.attempt, (each for each, _ in case.handed_in), case.leeway)


def _charged(result: Result, late: Lateness, out_of: float) -> Result:
    assert result.script
    cost = None if result.total is None else late.cost(result.total, out_of)
    charged = replace(result, late=late, late_cost=cost or 0)
    script = replace(result.script, score=_shown(charged.total), late=late.in_words(cost))
    return replace(charged, script=script)


def _shown_steps(
    problem: Problem,
    answers: Mapping[str, object],
    marks: Marks,
    judged: Mapping[str, Judgement],
    number: int,
    in_full: bool,
) -> list[MarkedStep]:
    labels = step_labels(problem, number)
    # A step with no label of its own, such as an extra round, is labelled from its details.
    steps = [
        in_detail(step, problem, judged.get(step.name))
        if in_full or _is_telling(marks.steps[step.name]) or step.name not in labels
        else step
        for step in marked_steps(problem, answers, marks)
    ]
    return labelled(steps, labels)


def _is_telling(step: StepMarks) -> bool:
    """Whether the review list or the report may name it."""
    return bool(step.mistake or is_for_review(step) or step.verdict in ("partial", "wrong"))


def is_for_review(step: StepMarks) -> bool:
    return bool(step.unread or step.withheld or step.verdict == PENDING)


def abridged(result: Result) -> Result:
    """The same marks, with only as much of the script as the review list and the report need."""
    if result.script is None:
        return result
    questions = [
        replace(each, steps=_abridged_steps(each.steps, result.marks[each.id]))
        for each in result.script.questions
    ]
    return replace(result, script=replace(result.script, questions=questions))


def first_unexplained(steps: Sequence[MarkedStep], marks: Marks) -> MarkedStep | None:
    """The report looks through its cells for a misconception that has no name.

    Later errors are left out, since they may only inherit from this one.
    """
    unexplained = (
        step
        for step in steps
        if marks.steps[step.name].verdict in ("partial", "wrong") and not step.mistake
        if any(cell.verdict == "wrong" for cell in step.cells)
    )
    return next(unexplained, None)


def _abridged_steps(steps: Sequence[MarkedStep], marks: Marks) -> list[MarkedStep]:
    first = first_unexplained(steps, marks)
    return [
        replace(
            step,
            feedback="",
            key=(),
            prompt="",
            written=step.written if is_for_review(marks.steps[step.name]) else (),
            cells=step.cells if step is first else (),
        )
        for step in steps
        if step is first or step.mistake or is_for_review(marks.steps[step.name])
    ]


def is_abridged(result: Result) -> bool:
    questions = result.script.questions if result.script else ()
    return any(len(each.steps) < len(result.marks[each.id].steps) for each in questions)


def _answered(attempt: Attempt) -> set[str]:
    return {question for question, answers in attempt.answers.items() if _is_written(answers)}


def _is_written(answer: object) -> bool:
    if isinstance(answer, Mapping):
        return any(map(_is_written, answer.values()))
    if isinstance(answer, list | tuple):
        return any(map(_is_written, answer))
    return answer is not None and bool(str(answer).strip())


def _left_blank(marks: Marks) -> Marks:
    """Nobody need read the prose of a question that was not chosen."""
    return Marks(
        {
            name: StepMarks(0, step.out_of, "blank", None, "") if step.verdict == PENDING else step
            for name, step in marks.steps.items()
        }
    )


def _held_back(marks: Marks, waiting: Mapping[str, str]) -> Marks:
    steps = dict(marks.steps)
    for name, why in waiting.items():
        steps[name] = StepMarks(0, steps[name].out_of if name in steps else 0, "pending", None, why)
    return Marks(steps)


def applying_overrides(case: Case, sheet: Sheet | None) -> list[Override]:
    """The overrides that count on this sheet. One on the main sheet does not reach a make-up."""
    if sheet is None:
        return []
    on_it = {attempt.number for attempt, sat in case.handed_in if sat.code == sheet.code}
    # With no script, only a mark that was set for it shows that the make-up was sat.
    is_make_up = sheet.sitting == "make-up" and (
        any(not attempt.is_late for attempt, _ in case.handed_in)
        or any(each.sitting == "make-up" for each in case.overrides)
    )
    own = [
        each
        for each in case.overrides
        if each.submission in on_it
        or (each.submission is None and (each.sitting == "make-up") == is_make_up)
    ]
    return [old for at, old in enumerate(own) if not any(new.covers(old) for new in own[at + 1 :])]


def counting(case: Case, result: Counted) -> Attempt | None:
    """The submission that the result is for."""
    return next((each for each, _ in case.handed_in if each.number == result.submission), None)


def sheet_marked(case: Case, result: Counted) -> Sheet | None:
    sat = (sheet for attempt, sheet in case.handed_in if attempt.number == result.submission)
    return next(sat, case.sheet)


def contest_of(definition: Definition, case: Case) -> Contest:
    """Its `counted` is the submission that counts. Only the rule "best" marks any to find it."""
    return Contest(
        [Work(*each) for each in case.handed_in],
        case.choice,
        definition.submission,
        lambda work: _worth(definition, case, work),
    )


def _worth(definition: Definition, case: Case, work: Work) -> float:
    total = earned(definition, work.attempt.answers, work.sheet)
    late = lateness(definition, case, work)
    # Of two that are worth the same, the one that spends fewer free days wins.
    return total - late.cost(total, definition.points) - late.free_days * 1e-6 if late else total


def earned(
    definition: Definition, answers: Mapping[str, Mapping[str, object]], sheet: Sheet
) -> float:
    """What the marker alone gives these answers, taken as answers to this sheet."""
    scores = {
        each.id: _marked(
            definition.policy(each), each.problem_on(sheet), answers.get(each.id, {}), each.points
        )[0].score
        for each in definition.counted_on(sheet)
    }
    return best_total(definition.sections, scores)


def better_fit(
    definition: Definition,
    answers: Mapping[str, Mapping[str, object]],
    present: Sheet,
    others: Sequence[Sheet],
) -> Sheet | None:
    """The best of `others`, if the answers earn more on it than on their present sheet."""
    if not others:
        return None
    best = max([present, *others], key=lambda sheet: earned(definition, answers, sheet))
    return None if best is present else best


def _outdated(case: Case, chosen: Attempt, applying: Sequence[Override]) -> tuple[str, ...]:
    held = {attempt.number: attempt for attempt, _ in case.handed_in}
    changed = [
        override.question
        for override in case.overrides
        if override in applying or not any(each.covers(override) for each in applying)
        if override.is_on_other(chosen)
        or _differs(held.get(override.submission or 0), chosen, override.question)
    ]
    return tuple(dict.fromkeys(changed))


def _differs(seen: Attempt | None, chosen: Attempt, question: str) -> bool:
    """Whether the answers differ from those that were `seen` when a mark was set.

    If none were, the mark was set from paper, and any typed answer is new.
    """
    answers = chosen.answers.get(question)
    if seen is None:
        return bool(answers)
    return (seen.sheet, seen.answers.get(question)) != (chosen.sheet, answers)


def _marked(
    policy: Policy, problem: Problem, answers: Mapping[str, object], points: float
) -> tuple[Marks, dict[str, Judgement]]:
    try:
        script = Script(problem, answers, arithmetic=policy.arithmetic)
        follower = follow(script, policy.follow_through)
        return marks_from(follower, policy, points), follower.judgements
    except Exception as error:
        # A fault in the marker is not the student's, and must not hold up the class.
        remark = f"{FAULT} ({error!r}), so a person must mark it."
        return pending_marks(problem, policy, points, remark), {}
