"""What a kind of exercise must supply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Any, Generic, TypeVar, get_args

from exercises.engine.ask import Ask
from exercises.engine.blocks import Block
from exercises.engine.cached import cached_property
from exercises.engine.difficulty import Difficulty
from exercises.engine.givens import Conventions
from exercises.engine.step import Step

Givens = TypeVar("Givens", bound=Conventions)
Options = TypeVar("Options", bound=Conventions)


class Variation(dict[str, Any]):
    """A set of options, with the words by which a student chooses it."""

    def __init__(self, title: str, /, **options: Any) -> None:
        super().__init__(options)
        self.title = title


@dataclass(frozen=True)
class Task(Generic[Givens]):
    """One calculation of a kind that has several, with a model of its own for the givens."""

    givens: type[Givens]
    statement: Callable[[Givens], Sequence[Block]]
    work: Callable[[Givens, Ask], None]
    draw: Callable[[Random, Difficulty, Any], Givens | None] | None = None
    telltale: str | None = None
    form: Callable[[Givens, Sequence[Step]], Sequence[Step]] | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The values of the option `task` that its givens accept."""
        named = self.givens.model_fields.get("task")
        return get_args(named.annotation) if named else ()


def _is_task(task: object) -> bool:
    """False for a malformed task. `author_checks` reports it later, with its file and line."""
    return isinstance(task, Task) and hasattr(task.givens, "model_fields")


_NOT_GIVEN: Any = None


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[Givens, Options]):
    """A kind has `givens`, `draw`, `statement` and `work`, or else `tasks` that each have them.

    `draw` makes one attempt at a problem, and gives None if it came out unsuitable. With `tasks`,
    the option `task` chooses whose draw is used, unless the kind has a `draw` of its own.

    `telltale` names a late step at which the main mistakes must still differ, so that they can
    be named with no working shown. `form` adds spare steps to the blank form, for a kind whose
    steps would otherwise give the answer away. `variations` are sets of options that a drill
    goes on to. `notes` tells an instructor how much of their own material can be used.
    `keywords` are a textbook's words for it, by which it can be found.
    """

    name: str
    title: str
    summary: str
    givens: type[Givens] = _NOT_GIVEN
    options: type[Options] = Conventions  # type: ignore[assignment]
    draw: Callable[[Random, Difficulty, Options], Givens | None] = _NOT_GIVEN
    statement: Callable[[Givens], Sequence[Block]] = _NOT_GIVEN
    work: Callable[[Givens, Ask], None] = _NOT_GIVEN
    telltale: str | None = None
    form: Callable[[Givens, Sequence[Step]], Sequence[Step]] | None = None
    variations: Sequence[Mapping[str, Any]] = ()
    notes: Callable[[Difficulty, Options], Sequence[str]] | None = None
    tasks: Sequence[Task[Any]] = ()
    keywords: Sequence[str] = ()

    def __post_init__(self) -> None:
        # So that a program can read any field of a kind's givens, whichever task they are for.
        models = [task.givens for task in self.tasks if _is_task(task)]
        for model, other in permutations(models, 2):
            for name in other.model_fields.keys() - model.model_fields:
                if not hasattr(model, name):
                    setattr(model, name, None)

    @cached_property
    def _tasks(self) -> dict[type[Conventions], Task[Any]]:
        only = Task(self.givens, self.statement, self.work, self.draw, self.telltale, self.form)
        return {task.givens: task for task in self.tasks or [only]}


AnyKind = Kind[Any, Any]


def tasks_of(kind: AnyKind) -> list[Task[Any]]:
    return list(kind._tasks.values())


def task_of(kind: AnyKind, givens: Conventions) -> Task[Any]:
    return kind._tasks.get(type(givens)) or next(
        task for task in tasks_of(kind) if isinstance(givens, task.givens)
    )


def draw_for(kind: AnyKind, options: Any) -> Callable[[Random, Difficulty, Any], Any]:
    draws = (task.draw for task in kind.tasks if task.draw and options.task in task.names)
    return next(draws) if kind.draw is None else kind.draw


def model_for(kind: AnyKind, fields: object) -> type[Conventions]:
    """The model of the task that is named or, if none is, of the one that the fields fit best."""
    tasks = tasks_of(kind)
    if len(tasks) == 1 or not isinstance(fields, Mapping):
        return next((each for each in kind._tasks if isinstance(fields, each)), tasks[0].givens)

    def misfit(model: type[Conventions]) -> tuple[int, int]:
        known = model.model_fields
        given = {name for name, value in fields.items() if value is not None}
        missing = sum(each.is_required() for name, each in known.items() if name not in given)
        return len(given - known.keys()) + missing, -len(given & known.keys())

    named = [task for task in tasks if fields.get("task") in task.names]
    return min((task.givens for task in named or tasks), key=misfit)


def given_fields(kind: AnyKind) -> list[str]:
    """The names of the givens' fields, over all of the kind's tasks."""
    return list(dict.fromkeys(name for model in kind._tasks for name in model.model_fields))
