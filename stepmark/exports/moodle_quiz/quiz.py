"""`export moodle-quiz`: a category of variants for each question that Moodle can mark."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from exercises.engine.problem import key_steps
from exercises.errors import InputError, counted
from stepmark.exam.built_exam import BuiltExam, at_work_in
from stepmark.exam.definition import Definition, Question
from stepmark.exam.papers import question_title
from stepmark.exam.sittings import in_force
from stepmark.exam.workers import Workers
from stepmark.exports.moodle_quiz.step_gaps import Refusal, fitted
from stepmark.exports.moodle_quiz.variants import Variant, variant
from stepmark.files.text import write_whole
from stepmark.name_list import listed
from stepmark.store.records import Sheet
from templates.environment import render

MOST_NAMED = 5


@dataclass(frozen=True)
class Category:
    question: Question
    path: str
    variants: Sequence[Variant]


@dataclass
class Quiz:
    file: Path
    categories: list[Category] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def export_quiz(
    folder: Path, out: Path | None, most: int, skip_steps: bool, workers: Workers
) -> Quiz:
    """Writes no file if there is no category."""
    with at_work_in(folder, workers) as session:
        exam = session.exam()
    quiz = Quiz(out or folder / "exports" / "moodle-quiz.xml")
    for question in exam.definition.counted:
        if question.is_open:
            quiz.notes.append(
                f"Question {question.id} is open, and is left out. Add it as an essay question."
            )
        elif not (sheets := _sheets(exam, question)[:most]):
            quiz.notes.append(f"Question {question.id} is on nobody's sheet, and is left out.")
        elif variants := _variants(quiz, question, sheets, skip_steps, workers):
            levels = (exam.definition.title, f"{question.id} {question_title(question)}")
            path = "/".join(["$course$", "top", *map(_level, levels)])
            quiz.categories.append(Category(question, path, variants))
    if quiz.categories:
        write_whole(quiz.file, render("exports/moodle-quiz.xml.j2", categories=quiz.categories))
        quiz.notes += _on_structure(exam.definition)
        if exam.definition.working == "optional":
            quiz.notes.append(
                "In Moodle every step counts, although this exam's working is optional."
            )
    return quiz


def _on_structure(definition: Definition) -> Iterator[str]:
    """A question bank holds no sections, and a Moodle quiz adds up every question that it has."""
    for section in definition.sections:
        if section.counting:
            choice = "Moodle cannot count a student's best answers. " * bool(section.choose)
            yield (
                f"{choice}For the section {section.name}, add {section.counting} of "
                f"{', '.join(section.questions)} to the quiz, not all."
            )
    for question in definition.counted:
        if question.bonus:
            yield (
                f"Question {question.id} is a bonus, which a quiz cannot have. Give it a quiz of "
                "its own, and set that as extra credit in the gradebook."
            )


def _level(title: str) -> str:
    """Moodle reads `//` as a slash. One at either end would run into the next separator."""
    name = title.strip().replace("/", "//")
    return name if name.strip("/") == name else f"({name})"


def _sheets(exam: BuiltExam, question: Question) -> list[Sheet]:
    """One for each distinct problem. Spares and make-ups stay secret, for whoever needs them."""
    current = [sheet for sheet in in_force(exam.sheets) if sheet.sitting == "main"]
    distinct: dict[object, Sheet] = {}
    for sheet in exam.definition.sheets_with(question, current):
        distinct.setdefault(sheet.problems[question.id], sheet)
    return list(distinct.values())


def _variants(
    quiz: Quiz, question: Question, sheets: Sequence[Sheet], skip_steps: bool, workers: Workers
) -> list[Variant]:
    """The variants that Moodle can mark. If it would mismark over half, the question is refused.

    With `skip_steps`, the steps at fault are left out and the rest are tried again.
    """
    skipped: list[str] = []
    weighted = {n for n, a in key_steps(question.problem_on(sheets[0])).items() if a.step.weight}
    while True:
        outcomes = list(workers.map(partial(variant, question, skipped), sheets, question.id))
        refusals = {
            s.code: o for s, o in zip(sheets, outcomes, strict=True) if isinstance(o, Refusal)
        }
        if 2 * len(refusals) <= len(sheets):
            break
        commonest = _commonest(refusals.values())
        if not (skip_steps and commonest.steps and weighted - {*skipped, *commonest.steps}):
            way_out = "; or ".join(_ways_out(question, sheets, commonest, skipped))
            quiz.refused.append(
                f"Question {question.id} is refused: {commonest.reason}. To use it, {way_out}."
            )
            return []
        skipped += sorted(commonest.steps)
    if skipped:
        quiz.notes.append(
            f"Question {question.id} does not ask {', '.join(skipped)}. "
            "Its other steps share the points."
        )
    if refusals:
        codes = listed(list(refusals), MOST_NAMED)
        quiz.notes.append(
            f"Question {question.id} goes without {counted(len(refusals), 'variant')} ({codes}) "
            f"that Moodle would mark wrongly: {_commonest(refusals.values()).reason}."
        )
    return [each for each in outcomes if isinstance(each, Variant)]


def _commonest(refusals: Collection[Refusal]) -> Refusal:
    return Counter(refusals).most_common(1)[0][0]


def _ways_out(
    question: Question, sheets: Sequence[Sheet], refusal: Refusal, skipped: Collection[str]
) -> Iterator[str]:
    """What the instructor can do about a refusal.

    Each change that is offered was tried on a problem.
    """
    rest = fitted(question.problem_on(sheets[0]), {*skipped, *refusal.steps})
    if refusal.steps and not isinstance(rest, Refusal):
        names = ", ".join(each.asked.step.name for each in rest)
        yield f"add --skip-steps, which asks only {names}"
    if question.givens is None:
        decimals = question.problem_on(sheets[0]).givens.decimals
        for options in (*question.find_kind().variations, {"decimals": decimals + 1}):
            changed = question.model_copy(update={"options": question.options | dict(options)})
            with suppress(InputError):
                if not isinstance(fitted(changed.drawn("", Path())), Refusal):
                    settings = (f"{name} = {json.dumps(value)}" for name, value in options.items())
                    yield f"build it with {' and '.join(settings)}"
                    break
    yield "mark it with `stepmark grade`, and upload the marks with `stepmark export moodle`"
