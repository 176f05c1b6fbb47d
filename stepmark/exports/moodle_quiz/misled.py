"""What each misconception puts in the gaps."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN
from random import Random
from typing import Any, NamedTuple

from exercises.engine.ask import Asked
from exercises.engine.fair_draw import main_mistakes
from exercises.engine.mistakes import Mistake
from exercises.engine.problem import Problem, key_steps
from grader.audit.simulated_students import Habit, Student
from grader.marking.marks import mark
from stepmark.exports.moodle_quiz.forms import entered

HABITS = (Habit(carries="exact"), Habit(), Habit(ROUND_DOWN))
EARLIER = "This follows from a mistake in an earlier step."
MOST_RARE = 2


class Wrong(NamedTuple):
    value: Any
    mistake: Mistake
    is_carried: bool = False

    @property
    def feedback(self) -> str:
        return (
            f"{EARLIER} {self.mistake.explanation}" if self.is_carried else self.mistake.explanation
        )


@dataclass(frozen=True)
class Misconceptions:
    """`students` each hold one main mistake. `asked` names the steps that get gaps."""

    problem: Problem
    asked: Collection[str]
    students: list[Student]

    def at(self, asked: Asked, key: Any) -> Iterator[Wrong]:
        """A gap's wrong values. The last step also gets those of earlier main mistakes."""
        name, shape = asked.step.name, asked.step.shape
        for mistake, cells in asked.mistaken_cells.items():
            if key in (typed := entered(shape, cells, asked.cells)):
                yield Wrong(typed[key], mistake)
        is_last = name == [each for each in key_steps(self.problem) if each in self.asked][-1]
        for student in self.students:
            if student.mistake and name in student.written:
                is_carried = student.mistake not in student.asked[name].mistakes
                typed = entered(shape, student.written[name], asked.cells)
                if key in typed and (is_last or not is_carried):
                    yield Wrong(typed[key], student.mistake, is_carried)

    def costs_marks(self, student: Student) -> bool:
        """Whether stepmark itself would take marks off.

        With some givens, a mistake changes nothing.
        """
        answers = {name: each for name, each in student.answers.items() if name in self.asked}
        steps = mark(self.problem, answers).steps
        return any(steps[name].score < steps[name].out_of for name in self.asked)


def misconceptions(problem: Problem, asked: Collection[str]) -> Misconceptions:
    rounds = any(each.step.slack for each in key_steps(problem).values())
    students = [
        Student(problem, Random(0), habit, mistake)
        for mistake in main_mistakes(problem)
        for habit in (HABITS if rounds else HABITS[:1])
    ]
    return Misconceptions(problem, asked, students)


def feedback_for(held: Sequence[Wrong]) -> str:
    """One gap cannot tell apart the mistakes that lead to the same value, so it offers each."""
    likeliest = [each for each in held if each.mistake.main] or held[:MOST_RARE]
    by_mistake: dict[str, Wrong] = {}
    for each in likeliest:
        by_mistake.setdefault(each.mistake.explanation, each)
    return " Or: ".join(each.feedback for each in by_mistake.values())
