"""Simulated students sit a problem, to measure whether it is marked fairly."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from random import Random
from statistics import mean, quantiles
from typing import TypeVar

import numpy as np

from exercises.engine.ask import Asked
from exercises.engine.fair_draw import main_mistakes
from exercises.engine.mistakes import Mistake
from exercises.engine.problem import Problem, content, key_steps, kind_of
from exercises.engine.shapes import (
    Shape,
    trace_of,
)
from grader.audit.guesses import copied, guessed
from grader.audit.simulated_students import HABITS, Habit, Student, miswritten
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.marking.marks import Marks, mark, marks_from
from grader.marking.method_marks import steps_reached, usual_slip
from grader.marking.policy import DEFAULT_POLICY, Policy
from grader.marking.traces import single_mend

Outcomes = Iterator[tuple[str, float]]

# To keep an audit quick, each seed meets a few of the habits, mistakes and slips, taken in turn.
HABITS_EACH = 6
MISTAKES_EACH = 4
SLIPS_EACH = 3

MIXED_HABITS = [habit for start in range(3) for habit in HABITS[start::3]]

Item = TypeVar("Item")


@dataclass
class Trials:
    """`outcomes` maps each trial that applies to its (outcome, seed) pairs."""

    outcomes: dict[str, list[tuple[float, int]]] = field(default_factory=lambda: defaultdict(list))
    problems: dict[int, str] = field(default_factory=dict)
    work: dict[int, int] = field(default_factory=dict)

    def add(self, more: "Trials") -> None:
        for name, outcomes in more.outcomes.items():
            self.outcomes[name] += outcomes
        self.problems |= more.problems
        self.work |= more.work

    @property
    def figures(self) -> dict[str, float]:
        """Each trial's mean outcome, and how the variants compare."""
        figures = {name: mean(o for o, _ in outcomes) for name, outcomes in self.outcomes.items()}
        if len(self.problems) < 2:
            return figures
        least, *_, most = quantiles(self.work.values(), n=20, method="inclusive")
        distinct = len(set(self.problems.values())) / len(self.problems)
        return figures | {"distinct": distinct, "work ratio": most / least}


def run_trials(
    draw: Callable[[int], Problem], seeds: range, policy: Policy = DEFAULT_POLICY
) -> Trials:
    """The seed that was drawn last is always the one being tried."""
    trials, neighbour = Trials(), draw(seeds.stop)
    for seed in seeds:
        problem = draw(seed)
        for name, outcome in _sit(problem, policy, seed):
            trials.outcomes[name].append((float(outcome), seed))
        copy = mark(problem, copied(neighbour, problem), policy)
        trials.outcomes["copy earns"].append((_share(copy), seed))
        trials.problems[seed] = sha256(content(problem).encode()).hexdigest()
        trials.work[seed], neighbour = amount_of_work(problem), problem
    return trials


def _sit(problem: Problem, policy: Policy, seed: int) -> Outcomes:
    """The trials that need no second variant."""
    random = Random(seed)
    yield from _honest(problem, policy, random, _in_turn(MIXED_HABITS, HABITS_EACH, seed))
    yield from _misled(problem, policy, random, seed)
    if policy.follow_through != "off":
        yield from _slipping(problem, policy, random, seed)
    yield from _miswriting(problem, policy, random)
    yield from _nudging(problem, policy, random)
    yield "zeros earn", _share(mark(problem, guessed(problem), policy))


def _in_turn(items: Sequence[Item], count: int, seed: int) -> list[Item]:
    taken = min(count, len(items))
    return [items[(seed * taken + at) % len(items)] for at in range(taken)]


def amount_of_work(problem: Problem) -> int:
    """The cells to fill, and the numbers other than 0 that the worked key handles on the way."""
    steps = key_steps(problem).values()
    working = " ".join(repr(asked.working()) for asked in steps if asked.working)
    numbers = re.findall(r"(?<![\w.])\d+\.?\d*", working)
    return sum(len(asked.cells) for asked in steps) + sum(float(each) != 0 for each in numbers)


def _share(marks: Marks) -> float:
    """Of what is marked without a person."""
    out_of = marks.out_of - sum(s.out_of for s in marks.steps.values() if s.verdict == "pending")
    return round(marks.score / out_of, 9) if out_of > 1e-9 else 1


def _names(marks: Marks) -> list[str]:
    return [step.mistake for step in marks.steps.values() if step.mistake]


def _honest(problem: Problem, policy: Policy, random: Random, habits: Iterable[Habit]) -> Outcomes:
    marked = [n for n, asked in key_steps(problem).items() if asked.step.shape.scoring != "person"]
    last, by_halves = marked[-1] if marked else "", random.randrange(2)
    yield "honest loses", _share(mark(problem, problem.key(), policy)) < 1
    for index, habit in enumerate(habits):
        answers = Student(problem, random, habit).answers
        yield "honest loses", _share(mark(problem, answers, policy)) < 1
        if last in answers and index % 2 == by_halves:
            alone = mark(problem, {last: answers[last]}, policy)
            yield "final alone loses", alone.steps[last].verdict != "correct"


def _misled(problem: Problem, policy: Policy, random: Random, seed: int) -> Outcomes:
    mistakes = main_mistakes(problem)
    for mistake in _in_turn(list(mistakes), MISTAKES_EACH, seed):
        if _is_one_move_off(key_steps(problem)[mistakes[mistake]], mistake):
            continue
        answers = Student(problem, random, mistake=mistake).answers
        follower = follow(Script(problem, answers), policy.follow_through)
        # The cells alone must show it, since an exam may charge nothing more for a method.
        marks = marks_from(follower, replace(policy, method_cost=0), None)
        yield "mistake passes", _share(marks) == 1
        yield "mistake named", _names(marks)[:1] == [mistake.name]
        if policy.method_cost:
            marks = marks_from(follower, policy, None)
            yield "mistake keeps too much", _keeps_too_much(problem, policy, marks, mistake.name)


def _is_one_move_off(asked: Asked, mistake: Mistake) -> bool:
    """Whether the mistake's trace is one move from a right one, and so is marked as a slip."""
    trace = trace_of(asked.step.shape)
    return bool(trace and trace.machine and single_mend(trace.machine, asked.mistakes[mistake]))


def _keeps_too_much(problem: Problem, policy: Policy, marks: Marks, mistake: str) -> bool:
    """Whether a wrong method lost less than `method_cost`, or no more than one slip would.

    It never did if it lost all the steps that it reaches.
    """
    reached = steps_reached(problem, mistake)
    if not any(marks.steps[name].score for name in reached):
        return False
    slip = usual_slip(problem, reached, {name: marks.steps[name].out_of for name in reached})
    lost = 1 - _share(marks)
    return lost < policy.method_cost - 1e-6 or lost <= slip / marks.out_of


def _slipping(problem: Problem, policy: Policy, random: Random, seed: int) -> Outcomes:
    steps = list(enumerate(key_steps(problem).items()))
    for index, (name, asked) in _in_turn(steps, SLIPS_EACH, seed):
        student, shape = Student(problem, random, slips_in=name), asked.step.shape
        if name not in student.written or shape.scoring == "person":
            continue
        marks = mark(problem, student.answers, policy)
        if shape.scoring == "moves":
            # This student goes on from the wrong move, and so meant it. For slips, see below.
            yield "wrong move keeps", _share(marks)
            continue
        if policy.method_cost:
            yield "slip named", bool(_names(marks))
            if _names(marks):
                continue  # By chance it is a wrong method's value, and costs what that does.
        # Where the steps depend on the answers, a slip in the first can change all the others.
        if index == 0 and kind_of(problem).form and len(key_steps(problem)) > 4:
            yield "wrong head keeps", _share(marks)
        if _is_arithmetic(shape) and name != list(key_steps(problem))[-1]:
            later = [each for each in student.written if each != name]
            yield "slip carries", any(_has_moved(student, problem, each) for each in later)
        # A slip that changes the route forfeits the steps that the route passes by.
        others = [marks.steps[each] for each in student.written if each != name]
        slipped, cells = marks.steps[name], len(shape.earning(asked.cells)) or 1
        yield (
            "slip costs more",
            any(step.score < step.out_of and step.verdict != "pending" for step in others)
            or (slipped.score < slipped.out_of * (1 - 1 / cells) - 1e-9),
        )


def _miswriting(problem: Problem, policy: Policy, random: Random) -> Outcomes:
    for name, asked in key_steps(problem).items():
        if (trace := trace_of(asked.step.shape)) and trace.machine:
            answers = Student(problem, random).answers
            answers[name] = miswritten(trace, answers[name], random)
            step = mark(problem, answers, policy).steps[name]
            least = step.out_of * (1 - 1 / trace.machine.parts)
            yield "miswritten move costs more", step.score < least - 1e-9
            if policy.method_cost:
                yield "slip named", bool(step.mistake)


def _is_arithmetic(shape: Shape) -> bool:
    """A number or a matrix, all of which later steps should use."""
    return shape.form.holds == {"number"} and (shape.is_matrix or len(shape.form.fields) == 1)


def _has_moved(student: Student, problem: Problem, name: str) -> bool:
    key = key_steps(problem).get(name)
    return key is None or student.asked[name].cells != key.cells


def _is_softmax(asked: Asked) -> bool:
    if not (asked.step.slack and asked.step.shape.is_matrix and _is_arithmetic(asked.step.shape)):
        return False
    rows = np.atleast_2d(asked.value)
    return bool(rows.shape[1] > 1 and (rows >= 0).all() and np.allclose(rows.sum(axis=1), 1))


def _nudging(problem: Problem, policy: Policy, random: Random) -> Outcomes:
    """One softmax weight is 4 in the last decimal away from its true value."""
    softmaxes = [(name, asked) for name, asked in key_steps(problem).items() if _is_softmax(asked)]
    for name, asked in random.sample(softmaxes, min(1, len(softmaxes))):
        student = Student(problem, random, Habit())
        key = random.choice(asked.step.shape.earning(asked.cells))
        student.written[name][key] += random.choice((-4, 4)) / 10**problem.givens.decimals
        verdict = mark(problem, student.answers, policy).steps[name].verdict
        yield "0.04 off caught", verdict != "correct"
