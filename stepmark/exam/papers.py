"""A stored sheet, made ready for the templates."""

from base64 import b64decode
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from grader.reading.arithmetic import ARITHMETIC_RULE
from stepmark.exam.definition import Definition, Question
from stepmark.exam.roster import without_zeros
from stepmark.store.records import NOBODY, Sheet
from templates.marked_script import question_heading
from templates.print.views import Paper, QuestionView, SectionView

WORKING_RULES = {
    "required": "Every step carries marks, so show your working.",
    "optional": "A right final answer earns all of a question's marks. If not, each step counts.",
}
FOLLOW_THROUGH_RULE = "A slip is charged once: later steps are marked from your own earlier values."
BONUS_RULE = "A bonus question adds to your total, but not to the maximum."
POOL_RULE = "Not everyone has the same questions, so some numbers are skipped. Nothing is missing."


def overrides(definition: Definition) -> Path | None:
    return Path(definition.templates) if definition.templates else None


def question_title(question: Question) -> str:
    return (question.title or question.find_kind().title) + " (bonus)" * question.bonus


def numbered_title(definition: Definition, question: Question) -> str:
    return question_heading(definition.number_of(question.id), question_title(question))


def _openings(
    definition: Definition, questions: Sequence[Question], numbers: Mapping[str, int]
) -> dict[str, SectionView]:
    """By the id of each question that opens a section, or that follows the end of one."""
    openings: dict[str, SectionView] = {}
    for section, group in groupby(questions, key=definition.section_of):
        own = [question.id for question in group]
        if section:
            shown = [numbers[name] for name in own]
            rule = (
                _tries_rule(shown) if section.further_tries else _choice_rule(section.choose, shown)
            )
            instructions = definition.shown(section.instructions).strip()
            openings[own[0]] = SectionView(section.title, instructions, rule)
        elif any(each.title or each.instructions for each in openings.values()):
            openings[own[0]] = SectionView("Further questions")
    return openings


def _tries_rule(numbers: Sequence[int]) -> str:
    first, *others = map(str, numbers)
    again = f"question{'s' * (len(others) > 1)} {', '.join(others)}"
    return f"You may try question {first} again with new numbers, as {again}. Your best try counts."


def _choice_rule(choose: int | None, numbers: Sequence[int]) -> str:
    if not choose or choose >= len(numbers):
        return ""
    *others, last = map(str, numbers)
    best = "one counts" if choose == 1 else f"{choose} count"
    return (
        f"Answer {choose} of questions {', '.join(others)} and {last}. "
        f"If you answer more, your best {best}."
    )


def paper_for(definition: Definition, sheet: Sheet, label: str = "") -> Paper:
    on_sheet = definition.counted_on(sheet)
    numbers = {name: number for number, name in enumerate(definition.order, 1)}
    openings = _openings(definition, on_sheet, numbers)
    questions = [
        QuestionView(
            question.id,
            numbers[question.id],
            question_title(question),
            question.shown_intro,
            question.points,
            question.problem_on(sheet),
            b64decode(question.picture),
            definition.mark_unit,
            openings.get(question.id),
            question.bonus,
            definition.arithmetic,
        )
        for question in on_sheet
    ]
    rules = [WORKING_RULES[definition.working]]
    rules += [] if definition.follow_through == "off" else [FOLLOW_THROUGH_RULE]
    rules += [ARITHMETIC_RULE] if definition.arithmetic else []
    rules += [section.rule for section in openings.values() if section.rule]
    rules += [BONUS_RULE] if any(question.bonus for question in on_sheet) else []
    rules += [POOL_RULE] if len(on_sheet) < len(definition.counted) else []
    student = NOBODY if sheet.sitting == "spare" else sheet.student
    is_large = without_zeros(student.id) in map(without_zeros, definition.large_print)
    remarks = {"main": "", "spare": "Spare sheet", "make-up": "Make-up sitting"}
    return Paper(
        title=definition.title,
        course=definition.course,
        date="" if sheet.sitting == "make-up" else definition.date,
        duration=definition.duration,
        instructions=definition.shown(definition.instructions),
        size=definition.paper,
        marking_rules=rules,
        student=student.id,
        name=student.name,
        sheet_code=sheet.code,
        questions=questions,
        points=definition.points,
        remark=f"{label}, not issued" if label else remarks[sheet.sitting],
        is_large=is_large,
        is_compact=definition.layout == "compact" and not is_large,
        logo=b64decode(definition.logo),
        images=definition.every_image,
    )
