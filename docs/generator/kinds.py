"""What the code knows of each kind. Steps and mistakes are found by solving drawn problems."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, get_args

import stepmark
from docs.generator.fields import default_of, field_table
from docs.generator.markdown import escaped, in_code, one_of, table
from exercises.catalogue import INSTALLED, find_kind, kinds_by_topic
from exercises.engine.ask import Asked
from exercises.engine.givens import Conventions
from exercises.engine.kind import AnyKind, tasks_of
from exercises.engine.plain_text import plain_text
from exercises.engine.problem import key_steps


class Sample(NamedTuple):
    """A solved problem, and the settings in which it differs from the usual one."""

    settings: list[str]
    solved: list[Asked]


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
    own.sort(key=lambda each: (each != "task", each == "decimals"))
    common = "[options of every kind](../kinds.md#options-of-every-kind)"
    return f"{field_table(model, own)}\n\nIt also has the {common}."


def _is_common(model: type[Conventions], name: str) -> bool:
    common = Conventions.model_fields.get(name)
    return common is not None and common.default == model.model_fields[name].default


def givens(name: str) -> str:
    """One row for each model. Sizes are left to the page, since validators check most of them."""
    kind, rows = find_kind(name), []
    for task in tasks_of(kind):
        required, optional, shared = [], [], []
        for each, field in task.givens.model_fields.items():
            if each in ("task", "markup", *Conventions.model_fields):
                continue
            option = kind.options.model_fields.get(each)
            if field.is_required():
                required.append(f"`{each}`")
            elif option and option.default == field.default:
                shared.append(f"`{each}`")
            else:
                default = default_of(field)
                optional.append(f"`{each}` (default {default})" if default else f"`{each}`")
        rows.append((in_code(task.names), *map(", ".join, (required, optional, shared))))
    return table(("`task`", "Always needed", "Other fields", "Options that still apply"), rows)


def steps(name: str) -> str:
    rows = []
    for task in _tasks(find_kind(name)):
        listed = _step_rows(_samples(name, task))
        rows += [(f"`{task}`" if task and not at else "", *row) for at, row in enumerate(listed)]
    return table(("`task`", "Step", "Weight", "Prompt in a sample problem", "Asked"), rows)


def _step_rows(samples: list[Sample]) -> list[tuple[str, ...]]:
    """The steps of the usual problem, and in their places those that other settings add."""
    rows, patterns = list[tuple[str, ...]](), list[str]()
    for sample in samples:
        known, at = set(patterns), 0
        for step in (asked.step for asked in sample.solved):
            if (pattern := _pattern(step.name)) in known:
                at = max(at, len(patterns) - patterns[::-1].index(pattern))
                continue
            when = _with(sample.settings) if sample.settings else _unless(pattern, samples)
            prompt = escaped(plain_text(step.prompt))
            rows.insert(at, (f"`{step.name}`", f"{step.weight:.3g}", prompt, when))
            patterns.insert(at, pattern)
            at += 1
    return rows


def _pattern(step: str) -> str:
    """`row4` of a harder problem is like `row1`, and `verdictD` like `verdictA`."""
    return re.sub(r"(\d+|(?<=[a-z]{2})[A-Z])$", "#", step)


def _with(settings: list[str]) -> str:
    """Of several settings, only one may be needed."""
    return f"{'with' if len(settings) == 1 else 'for example with'} {' and '.join(settings)}"


def _unless(pattern: str, samples: list[Sample]) -> str:
    lacking = [
        settings[0]
        for settings, solved in samples
        if len(settings) == 1 and all(_pattern(asked.step.name) != pattern for asked in solved)
    ]
    return f"not with {one_of(lacking)}" if lacking else ""


def mistakes(name: str) -> str:
    tasks = _tasks(find_kind(name))
    explanations, main, tasks_with = {}, set(), defaultdict[str, dict[str, None]](dict)
    for task in tasks:
        every_step = (asked for sample in _samples(name, task) for asked in sample.solved)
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
        for each, explanation in sorted(explanations.items(), key=lambda pair: pair[0] not in main)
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


def _settings(kind: AnyKind, task: str) -> list[dict[str, Any]]:
    """The defaults, each other value of one option, and the variations that drills use."""
    settings: list[dict[str, Any]] = [{}, {"difficulty": "easy"}, {"difficulty": "hard"}]
    for option in kind.options.model_fields:
        if option != "task":
            settings += [{option: value} for value in _choices(kind, option)[1:]]
    for variation in kind.variations:
        setting = dict(variation)
        if setting.pop("task", _tasks(kind)[0]) == task and setting not in settings:
            settings.append(setting)
    return settings


@cache
def _samples(name: str, task: str) -> list[Sample]:
    samples, chosen = [], {"task": task} if task else {}
    for setting in _settings(find_kind(name), task):
        with suppress(stepmark.InputError):  # Some options do not go with some tasks.
            problem = stepmark.generate(name, 1, **chosen, **setting)
            words = [f"`{key} = {json.dumps(value)}`" for key, value in setting.items()]
            samples.append(Sample(words, list(key_steps(problem).values())))
    return samples
