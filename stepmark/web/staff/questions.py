"""A question as staff see it: what was asked on this student's sheet, and what they wrote."""

from dataclasses import dataclass, field, replace

from markupsafe import Markup

from exercises.engine.problem import statement
from grader.reading.essays import shown_part
from stepmark.exam.definition import Question
from stepmark.exam.papers import question_title
from stepmark.exam.scripts import sheet_marked
from stepmark.review.anonymity import unnamed
from stepmark.review.dossier import Dossier
from stepmark.store.records import Student
from stepmark.web.scans.pictures import open_answer_pictures
from stepmark.web.site import Site
from templates.marked_script import MarkedStep
from templates.print.views import worked_steps
from templates.web.blocks import web_blocks


@dataclass(frozen=True)
class ShownQuestion:
    """Only an open question has a `rubric`, `prose`, or `crops`, each with its whole page."""

    question: Question
    title: str
    statement: Markup
    rubric: str = ""
    prose: str = ""
    crops: dict[str, str] = field(default_factory=dict)


def shown_question(site: Site, dossier: Dossier, question: Question) -> ShownQuestion:
    sheet, attempt = sheet_marked(dossier.case, dossier.result), dossier.attempt
    assert sheet
    problem = question.problem_on(sheet)
    shown = ShownQuestion(question, question_title(question), web_blocks(statement(problem)))
    if not question.is_open:
        return shown
    rubric = web_blocks(block for step in worked_steps(problem) for block in step.working)
    answers = attempt.answers.get(question.id, {}) if attempt else {}
    prose = "\n".join(str(each) for each in answers.values() if each is not None)
    crops = open_answer_pictures(site.store, attempt, question.id)
    return replace(shown, rubric=rubric, prose=shown_part(prose).strip(), crops=crops)


def unnamed_step(step: MarkedStep, student: Student) -> MarkedStep:
    """Hide the student's name in an answer that was not understood. One that was cannot hold it."""
    if not step.unread and step.cells:
        return step
    written = [unnamed(line, student) for line in step.written]
    return replace(step, written=written, feedback=unnamed(step.feedback, student))
