"""`tries = 3`: the question again, with fresh numbers, of which the best counts.

Each further try is an ordinary question, in a section that chooses one. So it is issued, marked,
overridden and released as any other is.
"""

from collections.abc import Iterator, Sequence

from exercises.engine.problem import form
from exercises.engine.shapes import Choice
from exercises.errors import InputError
from stepmark.exam.definition import Definition, Question
from stepmark.exam.papers import question_title
from stepmark.exam.sections import TRY, Section
from stepmark.name_list import listed
from stepmark.store.records import Sheet

MOST_TRIES = 5


def further_tries(
    question: Question, tries: object, sections: Sequence[Section], place: str
) -> list[Question]:
    place = f"{place}, field 'tries'"
    if type(tries) is not int or not 1 <= tries <= MOST_TRIES:
        raise InputError(f"{place}: must be a whole number from 1 to {MOST_TRIES}.")
    if tries == 1:
        return []
    if question.givens is not None:
        raise InputError(f"{place}: this question is not drawn, so every try would be the same.")
    if any(name.strip().lower() == question.id.lower() for s in sections for name in s.questions):
        raise InputError(f"{place}: a question in a section cannot have further tries.")
    if len(f"{question.id}{TRY}2") > 20:
        raise InputError(f"{place}: the question needs an id of at most 15 characters.")
    title = question_title(question.model_copy(update={"bonus": False}))[:140]
    return [
        question.model_copy(update={"id": f"{question.id}{TRY}{n}", "title": f"{title}, try {n}"})
        for n in range(2, tries + 1)
    ]


def try_warnings(definition: Definition, sheets: Sequence[Sheet]) -> Iterator[str]:
    """Where further tries let a student answer one thing in several ways, and keep the best."""
    questions = {question.id: question for question in definition.questions}
    for section in (each for each in definition.sections if each.further_tries):
        first, count = questions[section.questions[0]], len(section.questions)
        repeated = [
            sheet.student.id or sheet.code
            for sheet in sheets
            if len({sheet.problems[name] for name in section.questions}) < count
        ]
        if repeated:
            yield (
                f"Question {first.id} gives the same problem in more than one try to "
                f"{listed(repeated)}. They can give a different answer in each, and keep the best."
            )
        steps = (step for sheet in sheets[:1] for step in form(first.problem_on(sheet)))
        if any(isinstance(step.shape, Choice) for step in steps):
            yield (
                f"Question {first.id} has options to tick and {count} tries. A student can guess "
                "differently in each try, and keep the best."
            )
