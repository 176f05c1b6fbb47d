"""What named misconceptions cost: checking the exam file's, and keeping those set in the report."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from exercises.engine.problem import key_steps
from exercises.errors import InputError, quoted
from stepmark.exam.definition import Definition, Question

# Some misconceptions belong to some draws only, such as a concept question's. We draw until so
# many in a row bring no new one.
FRUITLESS_DRAWS = 40


class NewCost(NamedTuple):
    """With no `share`, the misconception goes back to its usual cost."""

    question: str
    mistake: str
    share: float | None


def require_known_mistakes(
    definition: Definition, place: Path | str, seen: Mapping[str, Collection[str]]
) -> None:
    """Refuses a cost for a misconception that the question does not have.

    `seen` has, by question, the names that are already known to exist.
    """
    for question in definition.questions:
        known = set(seen.get(question.id, ()))
        coming = _mistakes_of(question, definition.folder)
        for name in question.mistake_costs:
            while name not in known and (another := next(coming, None)):
                known.add(another)
            if name not in known:
                choices = f"Choose from {', '.join(sorted(known))}." if known else "It names none."
                raise InputError(
                    f"{place}, question {question.id}, field 'mistake_costs': this question has no "
                    f"misconception {quoted(name)}. {choices}"
                )


def _mistakes_of(question: Question, folder: Path) -> Iterator[str]:
    found, last_news = set[str](), 0
    for seed in count():
        steps = key_steps(question.drawn(f"mistakes {seed}", folder)).values()
        if new := {each.name for asked in steps for each in asked.mistakes} - found:
            found, last_news = found | new, seed
            yield from new
        if question.givens is not None or seed - last_news >= FRUITLESS_DRAWS:
            return


def costed(definition: Definition) -> dict[str, set[str]]:
    return {question.id: set(question.mistake_costs) for question in definition.questions}


def with_cost(definition: Definition, cost: NewCost) -> Definition:
    if cost.question not in definition.order:
        raise InputError(f"There is no question {quoted(cost.question)}.")
    questions = (
        _with_share(each, cost.mistake, cost.share) if each.id == cost.question else each
        for each in definition.questions
    )
    return definition.model_copy(update={"questions": tuple(questions)})


def _with_share(question: Question, name: str, share: float | None) -> Question:
    in_file = {name: question.mistake_costs.get(name)} | question.costs_in_file
    if in_file[name] == share:
        del in_file[name]
    costs = {n: s for n, s in (question.mistake_costs | {name: share}).items() if s is not None}
    return question.model_copy(update={"mistake_costs": costs, "costs_in_file": in_file})


def with_costs_kept(stored: Definition, from_file: Definition) -> Definition:
    """A cost that was set in the report stands until the exam file's cost for it is changed."""
    now = {question.id: question.mistake_costs for question in from_file.questions}
    for question in stored.questions:
        for name, was in question.costs_in_file.items():
            if question.id in now and now[question.id].get(name) == was:
                kept = NewCost(question.id, name, question.mistake_costs.get(name))
                from_file = with_cost(from_file, kept)
    return from_file


def cost_in_words(share: float | None) -> str:
    return "its usual cost" if share is None else f"{100 * share:g}% of the question"


def kept_costs(definition: Definition) -> list[str]:
    return [
        f"Question {question.id}: {name} stays at "
        f"{cost_in_words(question.mistake_costs.get(name))}, as set in the report. To change that, "
        "set it there again, or give it a new value in mistake_costs."
        for question in definition.questions
        for name in question.costs_in_file
    ]
