"""What staff pages call a question or a step, so that it can be found on the student's sheet."""

from stepmark.exam.definition import Definition
from stepmark.store.records import Sheet
from templates.print.views import step_labels


def item_code(question: str, step: str | None) -> str:
    """Such as q1.total, or q1 for a whole question."""
    return f"{question}.{step}" if step else question


def sheet_label(definition: Definition, sheet: Sheet, question: str, step: str = "") -> str:
    """Such as "2(b) total", or "Question 2" for a whole question.

    The step's name stays, since several steps can share a letter. A step that the sheet does not
    print goes by its code, such as "q1.greedy4".
    """
    found = next((each for each in definition.counted_on(sheet) if each.id == question), None)
    if not (found and (found.is_open or question in sheet.problems)):
        return item_code(question, step)
    number = definition.number_of(question)
    if not step or found.is_open:
        return f"Question {number}"
    label = step_labels(found.problem_on(sheet), number).get(step)
    return f"{label} {step}" if label else item_code(question, step)
