"""Building and grading a class, per student, against one pass of pdflatex."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks.timing import Line, Run, timed
from benchmarks.whole_classes import Class
from stepmark.exam.built_exam import at_work_in
from stepmark.exam.papers import paper_for
from templates.print.papers import typst_source
from templates.print.typst_pdf import typeset

STUDENTS = 300
CORES = 2
PASSES = 6  # Before each job and again after it, since a shared machine's speed drifts.
SAMPLES, WARMING = 60, 10

Source = Mapping[str, str | bytes]


def printing(baseline: Path, folder: Path) -> list[Line]:
    """Each job is timed whole, from the start of its command to the end."""

    def passes() -> list[float]:
        latex = "pdflatex", "-interaction=batchmode", baseline.resolve()
        return [timed(folder, *latex).seconds for _ in range(PASSES)]

    def line(work: str, job: Callable[[], Run], least: int | None = None) -> Line:
        before, each = passes(), job().seconds / STUDENTS
        latex = median([*before, *passes()])
        figure = f"{latex / each:.1f} times ({each * 1000:.1f} ms, {latex * 1000:.0f} ms)"
        if least is None:
            return Line(work, figure)
        return Line(work, figure, f"{least} or more", latex / each >= least)

    students = Class(folder / "printing", STUDENTS)
    with_keys = "build", "exam.toml", "--roster", "roster.csv", "--out", "with-keys"
    lines = [
        line("Sheets, per student, against pdflatex", lambda: students.built, 20),
        line("Sheets and keys", lambda: students.run(*with_keys), 10),
    ]
    students.answer(students.ids, "answers")
    lines.append(line("Grade, with feedback", lambda: students.run("grade", "e", "answers"), 15))
    for names in (["sheet"], ["sheet", "key"]):
        sources = _sources(students.folder / "e", names)
        work = f"The floor, Typst alone: {' and '.join(names)}"
        lines.append(line(work, lambda sources=sources: _typst_alone(sources)))
    return lines


def _sources(exam_folder: Path, names: Iterable[str]) -> list[list[tuple[Source, bool]]]:
    """For each of a few students, their documents, and whether each has page codes."""
    with at_work_in(exam_folder) as session:
        exam = session.exam()
        papers = [paper_for(exam.definition, sheet) for sheet in exam.sheets[:SAMPLES]]
    return [[(typst_source(n, paper, None), n == "sheet") for n in names] for paper in papers]


def _typst_alone(students: Sequence[Sequence[tuple[Source, bool]]]) -> Run:
    """What the class would take on all cores, if starting, drawing and Jinja took no time."""
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        each = median(pool.map(_seconds_each, [students] * CORES))
    return Run(0, each * STUDENTS / CORES, 0)


def _seconds_each(students: Sequence[Sequence[tuple[Source, bool]]]) -> float:
    os.environ["RAYON_NUM_THREADS"] = "1"
    finished = []
    for number, documents in enumerate(students):
        for source, has_codes in documents:
            typeset(source, f"{number}:{{}}".format if has_codes else None)
        finished.append(time.perf_counter())
    return (finished[-1] - finished[WARMING - 1]) / (len(students) - WARMING)
