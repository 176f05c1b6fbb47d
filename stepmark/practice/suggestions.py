"""A problem that practises just what went wrong in an exam's question."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

from exercises.catalogue import find_kind
from exercises.engine.difficulty import Difficulty
from exercises.engine.material import file_options
from exercises.engine.problem import Problem, key_steps
from exercises.errors import InputError
from stepmark.exam.definition import Question
from stepmark.options import as_typed
from stepmark.practice.recipe import Recipe
from stepmark.practice.tally import would_show
from templates.marked_script import MarkedStep

MOST_DRAWS = 12
# Longer options hold the instructor's own material, and nobody would type them.
LONGEST_OPTION = 30

Options = tuple[tuple[str, str], ...]


def suggested(
    question: Question, problem: Problem, step: MarkedStep, on_the_web: bool = False
) -> Recipe | None:
    """A problem on which the step's misconception would show, or else one that has the step.

    On the web, only the kind's listed variations can be offered. An instructor's own kind gets
    none, since students do not have its file.
    """
    if question.own_kind or question.is_open:
        return None
    own, task = _public_options(question), _task(problem)
    choices = tuple(_option_sets(question.kind, own, on_the_web))
    for mistake in dict.fromkeys([step.mistake, None]):
        if found := _first(question.kind, question.difficulty, choices, task, step.name, mistake):
            return found
    return None


def _task(problem: Problem) -> str:
    """Which of its kind's tasks a problem is. Each task has its own class of givens."""
    model = type(problem.givens)
    return f"{model.__module__}.{model.__name__}"


def _public_options(question: Question) -> dict[str, str]:
    model = question.find_kind().options
    source = question.options if question.givens is None else question.givens
    usable = model.model_fields.keys() - file_options(model).keys() - {"step_weights", "markup"}
    typed = as_typed({name: value for name, value in source.items() if name in usable})
    return {name: text for name, text in typed.items() if len(text) <= LONGEST_OPTION}


def _option_sets(kind: str, own: Mapping[str, str], on_the_web: bool) -> Iterator[Options]:
    """Those most like the question's own come first."""
    offered = [tuple(as_typed(each).items()) for each in ({}, *find_kind(kind).variations)]
    offered.sort(key=lambda each: (-len(own.items() & each), len(each)))
    return iter(offered if on_the_web else dict.fromkeys([tuple(own.items()), *offered]))


@lru_cache(maxsize=2048)
def _first(
    kind: str,
    difficulty: Difficulty,
    choices: tuple[Options, ...],
    task: str,
    step: str,
    mistake: str | None,
) -> Recipe | None:
    """The first problem that suits. It is the same for the whole class, so it is cached."""
    draws = 0
    for options in choices:
        with suppress(InputError):
            for seed in range(1, MOST_DRAWS // 2 + 1):
                recipe = Recipe(find_kind(kind), kind, seed, difficulty, dict(options))
                problem = recipe.problem
                if _task(problem) != task:
                    break
                if would_show(problem, mistake) if mistake else step in key_steps(problem):
                    return recipe
                if (draws := draws + 1) == MOST_DRAWS:
                    return None
    return None
