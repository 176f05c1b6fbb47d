"""The usual faults in a kind's parts. Each check raises an AuthorError that says what to write."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args

import numpy as np
from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from exercises.engine.ask import Asked
from exercises.engine.blocks import Beside, Block, Formula, Lines, Matrix, Table, Text
from exercises.engine.givens import Conventions
from exercises.engine.kind import AnyKind, Task, tasks_of
from exercises.engine.maths import Expression
from exercises.engine.maths.shared_mistakes import mistakes_within
from exercises.engine.mistakes import Mistake
from exercises.engine.rounding import fit_in
from exercises.engine.shapes import Choice, Grid, Lists, Number, Shape
from exercises.engine.step import Step
from exercises.engine.step_maths import numbers_in
from exercises.errors import counted, quoted, suggestion

EXAM_FIELDS = (
    "id kind points difficulty title intro givens seed course date duration instructions paper "
    "follow_through working templates question"
).split()


class AuthorError(Exception):
    """A fault in a kind's own code, which has yet to be given its file and line."""


def _require(holds: object, advice: str) -> None:
    if not holds:
        raise AuthorError(advice)


def _a(value: object) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _are_texts(items: object, container: Any = list | tuple) -> bool:
    return isinstance(items, container) and all(isinstance(each, str) for each in items)


def check_kind(kind: AnyKind) -> None:
    _require(
        isinstance(kind.name, str) and re.fullmatch(r"(?=.{1,40}$)[a-z][a-z0-9-]*", kind.name),
        f"{quoted(kind.name)} cannot name a kind. Use up to 40 small letters, digits and hyphens, "
        "as in 'edit-distance'.",
    )
    _require(_are_texts([kind.title, kind.summary]), "`title` and `summary` must be strings.")
    _require(
        isinstance(kind.tasks, list | tuple) and all(isinstance(t, Task) for t in kind.tasks),
        "`tasks` must be a list, with each made by Task(...).",
    )
    owners: list[Any] = [*kind.tasks] or [kind]
    for part, model in [*(("givens", each.givens) for each in owners), ("options", kind.options)]:
        _require(
            isinstance(model, type) and issubclass(model, Conventions),
            f"`{part}` must be a class that inherits from stepmark.Conventions.",
        )
    for name in kind.options.model_fields:
        _require(name not in EXAM_FIELDS, f"exam files use `{name}`, so no option can. Rename it.")
    for part in ("statement", "work") if kind.tasks else ("draw", "statement", "work"):
        _require(all(callable(getattr(o, part)) for o in owners), f"`{part}` must be a function.")
    if kind.tasks and kind.draw is None:
        offered = kind.options.model_fields.get("task")
        drawn = {name for task in kind.tasks if task.draw for name in task.names}
        _require(
            offered and drawn and set(get_args(offered.annotation)) == drawn,
            "with `tasks`, give the options a field such as `task: Literal['a', 'b'] = 'a'`, and "
            "each task's givens their own, such as `task: Literal['b'] = 'b'`.",
        )


def check_drawn(kind: AnyKind, givens: Any) -> None:
    if givens is None:
        return
    models = tuple(task.givens for task in tasks_of(kind))
    model = models[0].__name__
    _require(
        isinstance(givens, models),
        f"draw returned {_a(givens)}. Return {model}.drawn(options, ...), or None to try again.",
    )
    try:
        type(givens).model_validate_json(givens.model_dump_json())
    except (PydanticSerializationError, ValidationError):
        raise AuthorError(
            f"an exam stores givens as JSON, and these do not come back from it. Give {model} "
            "only finite numbers, strings, and tuples or dicts of them."
        ) from None


def check_blocks(blocks: Any, source: str) -> None:
    _require(
        isinstance(blocks, list | tuple),
        f"{source} returned {_a(blocks)}. Return a list of blocks, as in [say('...')].",
    )
    for block in blocks:
        _require(
            isinstance(block, Block),
            f"{source} holds {_a(block)}, which is no block. Wrap text in say(...).",
        )
        match block:
            case Beside(inner):
                check_blocks(inner, source)
            case Lines(lines):
                _require(
                    isinstance(lines, list | tuple) and all(isinstance(t, Text) for t in lines),
                    f"in {source}, Lines takes a list, with each line made by say(...).",
                )
            case Table(header, rows):
                _require(
                    isinstance(rows, list | tuple)
                    and all(_are_texts(row) and len(row) == len(header) for row in [header, *rows]),
                    f"in {source}, each row of a Table must be a list of strings, as long as "
                    "the header. Use str(...) on numbers.",
                )
            case Matrix(name, rows):
                _require(
                    isinstance(name, Formula) and len(_size(rows) or ()) == 2,
                    f"in {source}, a Matrix takes a Formula as its name, and rows of numbers.",
                )


def check_asking(step: Any, value: Any) -> None:
    """Checks the arguments of `ask`, before the step is filled in from its value."""
    _require(isinstance(step, Step), f"ask takes a Step first, and got {_a(step)}.")
    of = f"of the step '{step.name}'"
    _require(isinstance(step.prompt, Text), f"the prompt {of} must be text, or made by say(...).")
    _require(_are_texts(step.hints), f"the hints {of} must be a tuple of strings.")
    _require(
        step.shape is not None or (isinstance(value, Expression) and value.value.ndim < 3),
        f"the step '{step.name}' needs a shape, such as Number(), unless its value is a number, "
        "vector or matrix that is made with stepmark.maths.",
    )
    _require(
        step.figures is None or (step.figures in range(2, 9) and step.decimals is None),
        f"the figures {of} must be from 2 to 8, and cannot go with decimals.",
    )
    _require(step.decimals in (None, *range(9)), f"the decimals {of} must be from 0 to 8.")
    if isinstance(value, Expression):
        shared = [mistake.name for mistake in mistakes_within(value)]
        for name in step.main:
            _require(
                name in shared,
                f"`main` {of} names {quoted(name)}, which no operation in it brings. "
                + (suggestion(name, shared) if shared else "Give your own Mistake main=True."),
            )


def check_step(step: Step, earlier: Iterable[str]) -> None:
    _require(
        isinstance(step.name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9]{0,29}", step.name),
        f"{quoted(step.name)} cannot name a step. Use up to 30 letters and digits, with a letter "
        "first and no spaces, as in 'row1'.",
    )
    _require(
        step.name.lower() not in map(str.lower, earlier),
        f"two steps are named {quoted(step.name)}. Give each its own name.",
    )
    of = f"of the step '{step.name}'"
    _require(
        isinstance(step.shape, Shape),
        f"the shape {of} must be a shape, such as Number(), Grid(...) or Choice(...).",
    )
    for part in ("columns", "rows", "options", "labels"):
        labels = getattr(step.shape, part, ())
        _require(_are_texts(labels, tuple), f"the {part} {of} must be a tuple of strings.")
    match step.shape:
        case Grid(columns=()) | Choice(options=()) | Lists(labels=()):
            raise AuthorError(f"the shape {of} has no labels, and so no boxes.")
    for part in ("weight", "slack"):
        number = getattr(step, part)
        _require(_size(number) == () and number >= 0, f"the {part} {of} must be 0 or more.")
    _require(
        step.role in ("working", "claim", "final"),
        f"the role {of} must be 'working', 'claim' or 'final'.",
    )


def check_values(asked: Asked) -> None:
    for value in (asked.value, *asked.also):
        _check_fit(asked.step, value, f"the value of the step '{asked.step.name}'")


def check_key(asked: Asked) -> None:
    """Checks for the key's values only: a student's earlier answers may well lead to infinity."""
    step = asked.step
    numbers = [cell for cell in asked.cells.values() if isinstance(cell, float)]
    _require(
        np.isfinite(numbers).all(),
        f"the answer to the step '{step.name}' is infinite or undefined. Refuse such givens.",
    )
    _require(
        step.slack or fit_in(numbers, 6),
        f"the answer to the step '{step.name}' needs rounding, but is marked as exact. "
        "Give the step slack=1 or more.",
    )
    if isinstance(shape := step.shape, Choice):
        _require(
            set(asked.value if shape.multiple else [asked.value]) <= set(shape.options)
            and asked.value,
            f"the answer to the step '{step.name}' is not among its options.",
        )


def check_mistakes(step: Step, mistakes: Any) -> None:
    _require(
        isinstance(mistakes, Mapping) and all(isinstance(each, Mistake) for each in mistakes),
        f"the mistakes of the step '{step.name}' must be a dict from each Mistake to its value.",
    )
    for mistake, value in mistakes.items():
        _check_fit(
            step,
            numbers_in(value),
            f"the value of {quoted(mistake.name)} at the step '{step.name}'",
        )


def _size(numbers: Any) -> tuple[int, ...] | None:
    """None unless they are numbers, in rows of one length."""
    try:
        array = np.asarray(numbers)
    except ValueError:
        return None
    return array.shape if array.dtype.kind in "biuf" else None


def _described(size: tuple[int, ...]) -> str:
    if len(size) < 2:
        return f"a list of {counted(size[0], 'number')}" if size else "one number"
    return f"{' × '.join(map(str, size))} numbers"


def _check_fit(step: Step, value: Any, what: str) -> None:
    match shape := step.shape:
        case Number() | Grid():
            wanted = shape.size[not shape.rows :] if isinstance(shape, Grid) else ()
            found = _a(value) if (size := _size(value)) is None else _described(size)
            _require(size == wanted, f"{what} is {found}, but its shape has {_described(wanted)}.")
        case Choice(multiple=multiple):
            _require(
                _are_texts(value, list | tuple | set) if multiple else isinstance(value, str),
                f"{what} must be {'a list' if multiple else 'one'} of its options, as text.",
            )
        case Lists(labels=labels):
            _require(
                isinstance(value, Mapping)
                and set(value) == set(labels)
                and all(isinstance(each, list | tuple) for each in value.values()),
                f"{what} must be a dict with a list for each label of its shape.",
            )
