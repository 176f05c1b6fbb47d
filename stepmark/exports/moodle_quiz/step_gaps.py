"""A problem's steps as gaps, or the reasons why Moodle would mark them wrongly."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from exercises.engine.ask import Asked
from exercises.engine.problem import Problem, form, key_steps
from exercises.engine.step import Step
from grader.audit.simulated_students import Student
from stepmark.exports.moodle_quiz.cloze import Gap
from stepmark.exports.moodle_quiz.drift import worst_drift
from stepmark.exports.moodle_quiz.forms import Form, UnfitError, entered, form_for
from stepmark.exports.moodle_quiz.gaps import accepts, gap_for
from stepmark.exports.moodle_quiz.honest import Right, honest_students, right_answers
from stepmark.exports.moodle_quiz.misled import misconceptions


@dataclass(frozen=True)
class FittedStep:
    asked: Asked
    form: Form
    right: Mapping[Any, Right]
    gaps: Mapping[Any, Gap]


@dataclass(frozen=True)
class Refusal:
    """`steps` are those to leave out so that Moodle can mark the rest.

    It is empty if none would do.
    """

    reason: str
    steps: frozenset[str] = frozenset()


def fitted(problem: Problem, skipped: Collection[str] = ()) -> list[FittedStep] | Refusal:
    steps = {
        name: asked
        for name, asked in key_steps(problem).items()
        if asked.step.weight and name not in skipped
    }
    if not steps:
        return Refusal("none of its steps can be asked")
    students, mistakes = honest_students(problem), misconceptions(problem, steps)
    worst = worst_drift(problem)
    done, unfit = [], dict[str, str]()
    for name, asked in steps.items():
        try:
            layout = form_for(asked)
            right = right_answers(problem, asked, layout, students, worst)
            gaps = {
                key: gap_for(layout, each, [*mistakes.at(asked, key)])
                for key, each in right.items()
            }
            done += [FittedStep(asked, layout, right, gaps)] if gaps else []
        except UnfitError as error:
            unfit[name] = str(error)
    forks = [s.asked.step.name for s in done if any(len(r.values) > 1 for r in s.right.values())]
    for name in forks[1:]:
        unfit[name] = f"has several right answers, which may depend on the one given to {forks[0]}"
    offered = [step for step in form(problem) if step.name not in skipped]
    for step in offered:
        if step.name not in key_steps(problem):
            unfit[step.name] = "may not be needed, and the gaps would give away whether it is"
    if unfit:
        name, why = next(iter(unfit.items()))
        return Refusal(f"the step {name} {why}", _with_their_parts(unfit, offered, problem))
    for student in mistakes.students:
        if student.mistake and _earns_everything(student, done) and mistakes.costs_marks(student):
            return Refusal(
                "a tolerance wide enough for honest rounding gives full marks to the mistake "
                + student.mistake.name
            )
    return done


def _with_their_parts(
    unfit: Collection[str], offered: Collection[Step], problem: Problem
) -> frozenset[str]:
    """The unfit steps, and those that must go with them.

    Those are the other steps of the same part, and all rounds of a step if one round may not be
    needed.
    """
    parts = {step.part for step in offered if step.name in unfit and step.part}
    spare = [step for step in offered if step.name not in key_steps(problem) and not step.part]
    stems = {_stem(step) for step in spare}
    along = [step.name for step in offered if step.part in parts or _stem(step) in stems]
    return frozenset([*unfit, *along])


def _stem(step: Step) -> str:
    return step.name.rstrip("0123456789")


def _earns_everything(student: Student, steps: Collection[FittedStep]) -> bool:
    for each in steps:
        step = each.asked.step
        typed = entered(step.shape, student.written.get(step.name, {}), each.asked.cells)
        if not all(accepts(right, typed.get(key)) for key, right in each.right.items()):
            return False
    return True
