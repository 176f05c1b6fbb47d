"""`audit`: simulated students sit each question before real ones do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random

from exercises.engine.fair_draw import main_mistakes
from exercises.engine.problem import Problem
from exercises.errors import InputError
from grader.audit.simulated_students import Habit, Student
from grader.audit.targets import TARGETS, Miss, missed_targets
from grader.audit.trials import Trials, run_trials
from grader.marking.marks import mark
from grader.marking.policy import Policy
from stepmark.exam.definition import Question
from stepmark.exam.workers import Workers
from stepmark.own_kinds import own_fault

SEEDS_PER_TASK = 25

# With own givens the problem is always the same, and only the students vary.
SEEDS_FOR_GIVENS = 12
NOT_FOR_GIVENS = ("copy earns", "distinct", "work ratio", "mistake passes", "mistake named")
FATAL_FOR_GIVENS = ("honest loses", "final alone loses")
# A question in TOML may be short, with few variants or a choice that can be guessed.
ADVICE_FOR_TOML = ("distinct", "copy earns", "zeros earn", "work ratio")


@dataclass(frozen=True)
class Fault:
    """Why a question is unfair, and a seed that shows it."""

    message: str
    seed: int


@dataclass(frozen=True)
class Audit:
    question: Question
    figures: dict[str, float] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def audit(
    questions: Sequence[Question], folder: Path, policy: Policy, seeds: int, workers: Workers
) -> Iterator[Audit]:
    """`folder` is where the questions' files are found from."""
    workers.expect(seeds * len(questions))
    for question in questions:
        count = seeds if question.givens is None else SEEDS_FOR_GIVENS
        runs = [
            range(at, min(at + SEEDS_PER_TASK, count)) for at in range(0, count, SEEDS_PER_TASK)
        ]
        trials, crashes = Trials(), []
        for outcome in workers.map(partial(_sit, question, folder, policy), runs, question.id):
            if isinstance(outcome, Fault):
                crashes.append(outcome)
            else:
                trials.add(outcome)
        if crashes:
            yield Audit(question, faults=crashes[:1])
        elif question.givens is None:
            yield _of_draws(question, trials)
        else:
            yield _of_givens(question, trials, question.drawn("", folder), policy)


def _sit(question: Question, folder: Path, policy: Policy, seeds: range) -> Trials | Fault:
    met: list[int] = []

    def draw(seed: int) -> Problem:
        met.append(seed)
        return question.drawn(str(seed), folder)

    try:
        return run_trials(draw, seeds, policy)
    except InputError as error:
        return Fault(str(error).rstrip("."), met[-1])
    except Exception as error:
        return Fault(f"working it fails with {own_fault(error) or repr(error)}", met[-1])


def _faults(misses: Sequence[Miss]) -> list[Fault]:
    return [Fault(str(miss), miss.seed) for miss in misses]


def _shown(trials: Trials, without: Sequence[str] = ()) -> dict[str, float]:
    figures = trials.figures
    return {name: figures[name] for name in TARGETS if name in figures and name not in without}


def _of_draws(question: Question, trials: Trials) -> Audit:
    figures, warnings = trials.figures, []
    is_toml = question.own_kind is not None and not question.own_kind.is_python
    if "mistake passes" not in figures:
        warnings.append("no main mistake applies, so none was tried")
    if figures.get("slip carries") == 0:
        warnings.append(
            "no slip changes any later step. If one builds on another, it must "
            + ("use that step's name" if is_toml else "go on from what `ask` returns")
            + ", or a student's slip is charged twice"
        )
    misses = missed_targets(trials)
    advice = {name for name, target in TARGETS.items() if target.is_advice}
    advice.update(ADVICE_FOR_TOML if is_toml else ())
    warnings += [str(miss) for miss in misses if miss.trial in advice]
    unfair = [miss for miss in misses if miss.trial not in advice]
    return Audit(question, _shown(trials), _faults(unfair), warnings)


def _of_givens(question: Question, trials: Trials, problem: Problem, policy: Policy) -> Audit:
    """An instructor may want easy givens, so only a wrong mark makes the question unfair."""
    misses = [miss for miss in missed_targets(trials) if miss.trial not in NOT_FOR_GIVENS]
    warnings = [str(miss) for miss in misses if miss.trial not in FATAL_FOR_GIVENS]
    return Audit(
        question,
        _shown(trials, NOT_FOR_GIVENS),
        _faults([miss for miss in misses if miss.trial in FATAL_FOR_GIVENS]),
        [*_blind_spots(problem, policy), *warnings],
    )


def _blind_spots(problem: Problem, policy: Policy) -> Iterator[str]:
    for mistake in main_mistakes(problem):
        marks = mark(problem, Student(problem, Random(0), Habit(), mistake).answers, policy)
        named = [step.mistake for step in marks.steps.values() if step.mistake]
        if marks.score == marks.out_of:
            yield f"these givens cannot tell {mistake.name} from the right method"
        elif named and mistake.name not in named:
            yield f"these givens cannot tell {mistake.name} from {named[0]}"
