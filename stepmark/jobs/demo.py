"""`demo`: the whole job, on a simulated class."""

from itertools import pairwise
from pathlib import Path
from random import Random

from exercises.engine.step import Step
from exercises.errors import InputError
from grader.audit.simulated_class import sitting
from grader.reading.typed_text import blank_lines, typed_lines
from stepmark.exam.build import build
from stepmark.exam.built_exam import at_work_in, read_built
from stepmark.exam.class_marks import class_marks
from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder
from stepmark.exam.papers import paper_for
from stepmark.exam.roster import read_roster
from stepmark.exam.scripts import Result
from stepmark.exam.sittings import Wishes
from stepmark.exam.starter_files import exam_file_text
from stepmark.exam.workers import Workers
from stepmark.files.tables import csv_text
from stepmark.files.text import UNFINISHED, write_whole
from stepmark.jobs.grade import GradeReport, grade
from stepmark.store.connection import open_store
from stepmark.store.records import Sheet
from templates.marked_script import MarkedScript, MarkedStep
from templates.print.papers import answer_file
from templates.print.views import QuestionView

CLASS_SIZE = 30
SEED = "the demo's seed, which is no secret"


def run_demo(root: Path, workers: Workers) -> tuple[GradeReport, MarkedScript]:
    """Build, answer and grade the exam. Returns the report, and a script that is worth a look."""
    exam_file, roster, folder = root / "exam.toml", root / "roster.csv", ExamFolder(root)
    is_ours = exam_file.is_file() and SEED.encode() in exam_file.read_bytes()
    if not is_ours and any(not path.name.startswith(UNFINISHED) for path in root.glob("*")):
        raise InputError(f"{root} holds other files. Give the demo a new or empty folder.")
    write_whole(exam_file, exam_file_text("Demo exam, with simulated students", SEED))
    rows = [[f"sim{n:02}", f"Simulated student {n}"] for n in range(1, CLASS_SIZE + 1)]
    write_whole(roster, csv_text([["id", "name"], *rows]))
    build(exam_file, read_roster(roster), folder, Wishes(), workers)
    with open_store(folder.store) as store:
        exam = read_built(store, folder)
    handed_in = root / "simulated-submissions"
    for sheet in exam.sheets:
        write_whole(
            handed_in / f"{sheet.student.id}.txt", simulated_answers(exam.definition, sheet)
        )
    with at_work_in(root, workers) as session:
        report = grade(session, [handed_in])
        chosen = max(report.marks.results, key=_interest).student.id
        (result,) = class_marks(session, [chosen]).results
    assert result.script
    return report, result.script


def simulated_answers(definition: Definition, sheet: Sheet) -> str:
    paper, random = paper_for(definition, sheet), Random(sheet.code)
    care = random.uniform(0.1, 0.8)
    sat = {question.id: sitting(question.problem, random, care) for question in paper.questions}
    runs_out_of_time = random.random() < 0.15

    def lines(question: QuestionView, step: Step) -> list[str]:
        cells = sat[question.id].written.get(step.name)
        if cells is None or (runs_out_of_time and question is paper.questions[-1] and step.slack):
            return blank_lines(step.shape)
        return typed_lines(step.shape, cells)

    return "# Written by a simulated student.\n" + answer_file(paper, None, lines)


def slip_and_sequel(script: MarkedScript) -> list[MarkedStep]:
    """The briefest example of a faulty step whose next step earned follow-through, if any."""
    pairs = [
        [step, sequel]
        for question in script.questions
        for step, sequel in pairwise(question.steps)
        if step.verdict in ("partial", "wrong") and sequel.verdict == "follow-through"
    ]
    return min(pairs, key=lambda pair: len(pair[0].feedback), default=[])


def _interest(result: Result) -> tuple[int, float]:
    """Highest for a script that shows both follow-through and a named mistake."""
    steps = [step for marks in result.marks.values() for step in marks.steps.values()]
    follows = sum(step.verdict == "follow-through" for step in steps)
    named = sum(step.mistake is not None for step in steps)
    return min(follows, 2) + min(named, 2), sum(step.score for step in steps)
