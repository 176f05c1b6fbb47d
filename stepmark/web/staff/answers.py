"""An answer as assistants may see it: without the student's name, or any override's reason."""

from dataclasses import replace
from functools import partial

from grader.reading.essays import shown_part
from stepmark.exam.definition import Question
from stepmark.exam.rubrics import filed_rubrics
from stepmark.exam.scripts import applying_overrides
from stepmark.exam.standing_decisions import by_rubric
from stepmark.review.anonymity import unnamed
from stepmark.review.dossier import Dossier
from stepmark.review.rubric_edits import open_rubrics
from stepmark.web.scans.pictures import open_answer_pictures
from stepmark.web.site import Site
from stepmark.web.staff.questions import shown_question, unnamed_step
from templates.print.views import worked_steps
from templates.web.blocks import web_blocks


def unnamed_prose(dossier: Dossier, question: str, step: str) -> str:
    answer = dossier.attempt.answers.get(question, {}).get(step) if dossier.attempt else None
    return "" if answer is None else unnamed(shown_part(str(answer)).strip(), dossier.case.student)


def anonymous_answer(
    site: Site, dossier: Dossier, question: Question, step: str
) -> dict[str, object]:
    """For a template. If `step` is written, the `answer` has its prose or its crops."""
    problem, own = question.problem_on(dossier.sheet), dossier.markers_own
    written = {name: unnamed_prose(dossier, question.id, name) for name in filed_rubrics(problem)}
    # A marked step's prose is cut into lines, and a name that is cut in two would not be hidden.
    steps = [
        replace(each, written=written[each.name].splitlines())
        if each.name in written
        else unnamed_step(each, dossier.case.student)
        for marked in (own.script.questions if own.script else ())
        if marked.id == question.id
        for each in marked.steps
    ]
    shown, marks = shown_question(site, dossier, question), dossier.result.marks[question.id]
    if step in written:
        crops = open_answer_pictures(site.store, dossier.attempt, question.id, step)
        notes = (
            b for each in worked_steps(problem) if each.step.name == step for b in each.working
        )
        shown = replace(shown, prose=written[step], crops=crops, rubric=web_blocks(notes))
    label = partial(site.label, dossier.sheet, question.id)
    return {
        "answer": shown,
        "is_written": step in written,
        "steps": steps,
        "set_marks": [
            (each.step and label(each.step), by_rubric(each, problem, marks).score)
            for each in applying_overrides(dossier.case, dossier.sheet)
            if each.question == question.id
        ],
    }


def standing_rubric(
    site: Site, dossier: Dossier, question: Question, step: str
) -> list[tuple[str, str, bool]]:
    """Each item's text and points, and whether this answer has it."""
    if not (found := open_rubrics(site.session(), question, dossier.sheet).get(step)):
        return []
    ticked = [
        item
        for each in applying_overrides(dossier.case, dossier.sheet)
        if each.ticks and (each.question, each.ticks.step) == (question.id, step)
        for item in each.ticks.items
    ]
    return [(i.text, found.rubric.signed(i), i.id in ticked) for i in found.rubric.items]
