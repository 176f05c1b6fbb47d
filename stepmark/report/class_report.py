"""`results/report.html`."""

from collections.abc import Sequence

from stepmark.exam.built_exam import BuiltExam, ExamSession
from stepmark.exam.class_marks import ClassMarks
from stepmark.exam.matcher import unmatched_code
from stepmark.exam.papers import overrides, question_title
from stepmark.files.text import write_whole
from stepmark.report.analysis import Labels, items, misconceptions, unnamed_mistakes
from stepmark.report.copy_check import check_copying
from templates.print.views import step_labels
from templates.report.class_report import ClassReport, Doubt, report_html


def write_report(session: ExamSession, marks: ClassMarks, review: Sequence[Doubt]) -> int:
    """Gives how many pairs of scripts it lists as alike."""
    report, templates = class_report(session, marks, review), overrides(marks.exam.definition)
    write_whole(session.folder.results / "report.html", report_html(report, templates))
    return len(report.likenesses)


def class_report(session: ExamSession, marks: ClassMarks, review: Sequence[Doubt]) -> ClassReport:
    definition, tallies = marks.exam.definition, marks.tallies
    titles, labels = {q.id: question_title(q) for q in definition.questions}, _labels(marks.exam)
    return ClassReport(
        title=definition.title,
        out_of=definition.points,
        names={case.student.id: case.student.name for case in marks.cases},
        statuses={tally.student: tally.status for tally in tallies},
        released=sum(tally.is_released for tally in tallies),
        dropped=[question.id for question in definition.questions if question.dropped],
        totals=[tally.total for tally in tallies if tally.total is not None],
        items=items(tallies, {each.id: titles[each.id] for each in definition.counted}),
        misconceptions=misconceptions(tallies, marks.results, titles, labels),
        review=review,
        unmatched=[(unmatched_code(a.number), a.source, a.student) for a in marks.unmatched],
        likenesses=check_copying(session, marks),
        unnamed=unnamed_mistakes(tallies, titles, labels),
        labels=labels,
        costs={question.id: question.mistake_costs for question in definition.questions},
    )


def _labels(exam: BuiltExam) -> Labels:
    labels = {}
    for number, question in enumerate(exam.definition.questions, 1):
        labels[question.id, ""] = str(number)
        for sheet in exam.definition.samples(question, exam.sheets):
            steps = step_labels(question.problem_on(sheet), number)
            labels |= {(question.id, step): label for step, label in steps.items()}
    return labels
