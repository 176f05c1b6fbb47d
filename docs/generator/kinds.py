"""What the code knows of each kind. Steps and mistakes are found by solving drawn problems."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, get_args

import stepmark
from docs.generator.field_types import type_in_words
from docs.generator.fields import default_of, field_table, meaning
from docs.generator.markdown import escaped, in_code, table
from exercises.catalogue import INSTALLED, find_kind, kinds_by_topic
from exercises.engine.ask import Asked
from exercises.engine.difficulty import Difficulty
from exercises.engine.givens import Conventions
from exercises.engine.kind import AnyKind, tasks_of
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import key_steps

# The usual difficulty comes first, so that its steps are the ones listed.
DIFFICULTIES: tuple[Difficulty, ...] = ("medium", "easy", "hard")


def built_in_kinds() -> dict[str, list[str]]:
    return {topic: names for topic, names in kinds_by_topic().items() if topic != INSTALLED}


def index() -> str:
    rows = [
        ("" if at else topic, f"[{name}](kinds/{name}.md)", escaped(find_kind(name).summary))
        for topic, names in built_in_kinds().items()
        for at, name in enumerate(names)
    ]
    return table(("Topic", "Kind", "What the student does"), rows)


def options(name: str) -> str:
    model = find_kind(name).options
    own = [each for each in model.model_fields if not _is_common(model, each)]
    common = "[options of every kind](../kinds.md#options-of-every-kind)"
    if not own:
        return f"It has only the {common}."
    return f"{field_table(model, own)}\n\nIt also has the {common}."


def _is_common(model: type[Conventions], name: str) -> bool:
    common = Conventions.model_fields.get(name)
    return common is not None and common.default == model.model_fields[name].default


def givens(name: str) -> str:
    kind, tasks_with = find_kind(name), defaultdict[tuple[str, ...], list[str]](list)
    for task in tasks_of(kind):
        for each, field in task.givens.model_fields.items():
            option = kind.options.model_fields.get(each)
            told = type_in_words(field), default_of(field)
            is_as_option = option and told == (type_in_words(option), default_of(option))
            if each not in ("task", "markup") and not is_as_option:
                tasks_with[f"`{each}`", *told, meaning(task.givens, each)] += task.names
    every = {each for task in tasks_of(kind) for each in task.names}
    rows = [
        (*row[:3], "" if set(tasks) == every else in_code(tasks), row[3])
        for row, tasks in tasks_with.items()
    ]
    return table(("Field", "Type", "Default", "Only in `task`", "Meaning"), rows)


def steps(name: str) -> str:
    rows = []
    for task in _tasks(find_kind(name)):
        listed = _step_rows(name, task)
        rows += [(f"`{task}`" if task and not at else "", *row) for at, row in enumerate(listed)]
    return table(("`task`", "Step", "Weight", "Only with", "Prompt in a sample problem"), rows)


def _step_rows(name: str, task: str) -> list[tuple[str, ...]]:
    """The steps of one problem, and among them those that another setting adds."""
    rows, stems = list[tuple[str, ...]](), list[str]()
    for setting, solved in _samples(name, task):
        known, at = set(stems), 0
        for step in (asked.step for asked in solved):
            # `row4` of a harder problem adds nothing to `row1`.
            stem = re.sub(r"(\d+|(?<=[a-z]{2})[A-Z])$", "", step.name)
            if stem in known:
                at = len(stems) - stems[::-1].index(stem)
                continue
            needs = in_code(f"{option} = {json.dumps(value)}" for option, value in setting.items())
            prompt = escaped(plain_text(step.prompt))
            rows.insert(at, (f"`{step.name}`", f"{step.weight:.3g}", needs, prompt))
            stems.insert(at, stem)
            at += 1
    return rows


def mistakes(name: str) -> str:
    tasks = _tasks(find_kind(name))
    explanations, main, tasks_with = {}, set(), defaultdict[str, dict[str, None]](dict)
    for task in tasks:
        every_step = (asked for _, solved in _samples(name, task) for asked in solved)
        for mistake in (mistake for asked in every_step for mistake in asked.mistakes):
            explanations.setdefault(mistake.name, escaped(mistake.explanation))
            tasks_with[mistake.name][task] = None
            if mistake.main:
                main.add(mistake.name)
    rows = [
        (
            f"**`{each}`**" if each in main else f"`{each}`",
            "" if len(tasks_with[each]) == len(tasks) else in_code(tasks_with[each]),
            explanation,
        )
        for each, explanation in explanations.items()
    ]
    listing = table(("Mistake", "Only in `task`", "What a student is told"), rows)
    return f"Those in bold are [main mistakes](../kinds.md#mistakes).\n\n{listing}"


def _choices(kind: AnyKind, option: str) -> list[Any]:
    """The default first. A number or a file has no others that we could list."""
    field = kind.options.model_fields[option]
    listed = [each for each in get_args(field.annotation) if isinstance(each, str | int)]
    others = [True, False] if field.annotation is bool else listed
    return list(dict.fromkeys([field.default, *others]))


def _tasks(kind: AnyKind) -> list[str]:
    return _choices(kind, "task") if "task" in kind.options.model_fields else [""]


def _settings(kind: AnyKind, task: str) -> Iterator[Mapping[str, Any]]:
    """The defaults, then each other value of one option, then the variations that drills use."""
    yield {}
    for option in kind.options.model_fields:
        if option != "task":
            yield from ({option: value} for value in _choices(kind, option)[1:])
    for variation in kind.variations:
        if variation.get("task", _tasks(kind)[0]) == task:
            yield {option: value for option, value in variation.items() if option != "task"}


@cache
def _samples(name: str, task: str) -> list[tuple[Mapping[str, Any], list[Asked]]]:
    samples, chosen = [], {"task": task} if task else {}
    for setting, difficulty in product(_settings(find_kind(name), task), DIFFICULTIES):
        with suppress(stepmark.InputError):  # Some options do not go with some tasks.
            problem = stepmark.generate(name, 1, difficulty, **chosen, **setting)
            samples.append((setting, list(key_steps(problem).values())))
    return samples
