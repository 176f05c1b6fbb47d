"""What a rebuild may change once problems are issued, and what it may not."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from exercises.errors import InputError, counted
from stepmark.exam.definition import Definition, Question
from stepmark.exam.mistake_costs import cost_in_words
from stepmark.exam.rubric_revisions import changed_rubric_points, moved_rubric_items
from stepmark.exam.sheet_draws import digest
from stepmark.store.records import ExamRecord

# How alike two wordings must be, from 0 to 1, to count as one with corrections.
SAME_WORDING = 0.6
MARKING_SETTINGS = "follow_through working method_cost mark_unit arithmetic submission".split()


def require_same_problems(
    stored: ExamRecord, new: Definition, seed: str, exam_file: Path, redrawn: Collection[str] = ()
) -> None:
    changes = ["the seed changed"] if stored.seed_hash != digest("seed", seed) else []
    advice = "Undo that, or build into a new folder."
    old = Definition.model_validate(stored.definition)
    if _pools(old) != _pools(new):
        changes.append("a section's `draw`, or the questions that it draws from, changed")
    before = {question.id: question.recipe for question in old.questions}
    after = {question.id: question.recipe for question in new.questions}
    for name in before.keys() - after.keys():
        changes.append(f"question {name} is gone")
        advice = "Undo that. To drop a question from the marks, give it `dropped = true`."
    for name, recipe in after.items():
        fields = [field for field in recipe if recipe[field] != before.get(name, {}).get(field)]
        if name not in before:
            changes.append(f"question {name} is new")
        elif fields and (name not in redrawn or "kind" in fields):
            changes.append(f"the {fields[0]} of question {name} changed")
            if "kind" not in fields:
                advice = f"Undo that, or issue new problems with `build --redraw {name}`."
    if changes:
        raise InputError(
            f"{exam_file} no longer gives the problems that were issued: "
            f"{'; '.join(sorted(changes))}. {advice}"
        )


def _pools(definition: Definition) -> dict[frozenset[str], int]:
    return {frozenset(each.questions): each.draw for each in definition.sections if each.draw}


def revised(stored: ExamRecord, new: Definition) -> ExamRecord:
    """The record with its new definition, which remembers how the questions were numbered."""
    old = Definition.model_validate(stored.definition)
    orders = (each for each in (*old.earlier_orders, old.order) if each != new.order)
    new = new.model_copy(update={"earlier_orders": tuple(orders)})
    return replace(stored, definition=new.model_dump(mode="json"))


def moved_wording(old: Definition, new: Definition) -> list[str]:
    """Finds questions that seem to have swapped places.

    Answers are stored by question id, and a default id such as q2 comes from the place in the file.
    So swapping two essays would put each one's answers under the other.
    """
    before, moves = {question.id: _wording(question) for question in old.questions}, []
    after = {question.id: _wording(question) for question in new.questions}
    changed = [name for name in after if after[name] != before[name]]
    for name in changed:
        likeness = {
            other: SequenceMatcher(None, before[other], after[name], autojunk=False).ratio()
            for other in (name, *changed)
        }
        source = max(likeness, key=likeness.__getitem__)
        if source != name and after[name] and likeness[source] >= SAME_WORDING:
            moves.append(f"{name} has the wording that {source} had")
    return moves


def _wording(question: Question) -> list[str]:
    prompt = str((question.givens or {}).get("prompt", "")) if question.is_open else ""
    if question.own_kind and question.own_kind.is_inline:
        prompt = question.own_kind.source
    picture = digest(question.picture) if question.picture else ""
    return f"{question.title} {question.intro} {prompt} {picture}".split()


def require_wording_in_place(old: Definition, new: Definition, exam_file: Path) -> None:
    if moves := moved_wording(old, new):
        raise InputError(
            f"{exam_file} would put answers under another question: {'; '.join(moves)}. "
            'To reorder questions, give each the id that it had, as in id = "q1".'
        )
    if moves := list(moved_rubric_items(old, new)):
        raise InputError(
            f"{exam_file} would put ticks on other rubric items: {'; '.join(moves)}. Keep the "
            "items in their order, and add new ones at the end. To retire one, remove its points."
        )


def marking_changes(old: Definition, new: Definition) -> list[str]:
    return [
        *_question_changes(old, new),
        *_choice_changes(old, new),
        *changed_rubric_points(old, new),
        *(
            f"{name} went from {getattr(old, name)} to {getattr(new, name)}"
            for name in MARKING_SETTINGS
            if getattr(old, name) != getattr(new, name)
        ),
    ]


def _choice_changes(old: Definition, new: Definition) -> Iterator[str]:
    before, after = (
        {f"the best {s.choose} of {', '.join(sorted(s.questions))}" for s in each if s.choose}
        for each in (old.sections, new.sections)
    )
    yield from (f"it is no longer {choice} that counts" for choice in sorted(before - after))
    yield from (f"it is now {choice} that counts" for choice in sorted(after - before))


def _question_changes(old: Definition, new: Definition) -> Iterator[str]:
    before = {question.id: question for question in old.questions}
    for question in new.questions:
        was, name = before[question.id], f"question {question.id}"
        if question.points != was.points:
            yield f"{name} went from {was.points:g} to {counted(question.points, 'point')}"
        if question.dropped != was.dropped:
            yield f"{name} {'is dropped' if question.dropped else 'counts again'}"
            section = new.section_of(question)
            if question.dropped and section and section.choose:
                yield f"whoever chose {question.id} still needs {section.choose} of the others"
        if question.bonus != was.bonus:
            yield f"{name} is {'now' if question.bonus else 'no longer'} a bonus"
        if question.step_weights != was.step_weights:
            yield f"the step weights of {name} changed"
        for mistake in sorted({*was.mistake_costs, *question.mistake_costs}):
            then, now = (cost_in_words(each.mistake_costs.get(mistake)) for each in (was, question))
            if then != now:
                yield f"in {name}, {mistake} went from {then} to {now}"
        if question.own_kind != was.own_kind:
            yield f"the code of {name} changed"
