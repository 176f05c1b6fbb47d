"""A term of 1,000 students and 12 assignments: hand-ins, the course page and the gradebook.

Run `python -m benchmarks.course` from the clone, with the `test` extra. It serves SQLite on
loopback, with the first 11 assignments released. Exits with 1 if a target is missed.
Building the term takes some minutes, so `--keep FOLDER` saves it for the next run.
"""

import csv
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from math import inf
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

import click
import httpx2

from benchmarks.timing import STEPMARK
from stepmark.course.build import build_course
from stepmark.course.folder import CourseFolder
from stepmark.exam.built_exam import at_work_in
from stepmark.exam.exam_file import read_exam_file
from stepmark.exam.online.hand_in import submit_answers
from stepmark.exam.roster import numbered_students
from stepmark.exam.sheet_draws import Order, draw_sheets
from stepmark.exam.sittings import Wishes
from stepmark.exam.workers import Workers
from stepmark.jobs.demo_term import typed_answers
from stepmark.review.release import release
from stepmark.store.connection import open_store
from stepmark.store.records import Stamp, Student

# A class of 1,000 that all comes within one minute.
REQUESTS_PER_SECOND = 1000 / 60
# The answers to the last assignment. It is written last, so it shows that a term is whole.
ANSWERS = "answers.json"
EXAM = """\
title = "Homework {number}"
seed = "the benchmark's seed {number}"
question = [{{ kind = "attention", points = 5 }}, {{ kind = "seq2seq-loss", points = 5 }}]

[online]
opens = 2020-01-01T12:00:00Z

[late]
due = 2100-01-{number:02}T12:00:00Z
penalty = "10% per day"
"""


def build_term(folder: Path, students: int, assignments: int) -> None:
    """Only the first student's sheets are printed, since the server reads no PDF."""
    course = 'title = "NLP"\nlate_days = 3\n'
    for number in range(1, assignments + 1):
        (folder / f"hw{number}.toml").write_text(EXAM.format(number=number))
        course += f'[[assignment]]\nexam = "hw{number}.toml"\n'
    (folder / "course.toml").write_text(course)
    roster, built = numbered_students(students), CourseFolder(folder / "nlp")
    build_course(folder / "course.toml", roster[:1], built, Wishes(keys=False), Workers())
    with open_store(built.store) as store:
        store.issue(store.exam(), roster, [], [])
    names = [f"hw{number}" for number in range(1, assignments + 1)]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as processes:
        *_, answers = processes.map(partial(work_through, folder, roster, names[-1]), names)
    (folder / ANSWERS).write_text(json.dumps(answers))


def work_through(folder: Path, roster: list[Student], last: str, name: str) -> list[object]:
    """Issues an assignment, and gives the answers. All but the `last` is handed in and released."""
    definition, seed = read_exam_file(folder / f"{name}.toml")
    random, now = Random(name), time.time()
    with at_work_in(folder / "nlp" / name) as session:
        store, exam, orders = session.store, session.exam(), list(map(Order, roster[1:]))
        sheets = draw_sheets(definition, seed, exam.code, orders, exam.sheets, session.workers)
        store.issue(store.exam(), roster, sheets, [])
        exam = session.exam()
        answers = [typed_answers(exam, sheet, random) for sheet in exam.sheets]
        if name != last:
            with store.writing():
                for sheet, own in zip(exam.sheets, answers, strict=True):
                    submit_answers(store, exam, sheet.student, now, None, own)
            release(session, Stamp.now())
    return answers if name == last else []


def milliseconds(request: Callable[[int], httpx2.Response], count: int) -> float:
    """The 95th percentile, timed from when each request was due, so that a queue shows."""
    start = time.perf_counter()

    def one(at: int) -> float:
        due = start + at / REQUESTS_PER_SECOND
        time.sleep(max(0, due - time.perf_counter()))
        request(at).raise_for_status()
        return 1000 * (time.perf_counter() - due)

    with ThreadPoolExecutor(32) as threads:
        return quantiles(threads.map(one, range(count)), n=20, method="inclusive")[-1]


def measure(folder: Path, answers: Sequence[object], last: str) -> list[tuple[str, float, float]]:
    serving = [*STEPMARK, "serve", "nlp", "--port", "0"]
    with (
        subprocess.Popen(serving, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        httpx2.Client(trust_env=False, timeout=600) as client,
    ):
        try:
            sign_in = next(line for line in server.stdout or () if "/sign-in/" in line).split()[1]
            table = (folder / "nlp" / "links.csv").read_text("utf-8-sig").splitlines()
            links = [row["link"] for row in csv.DictReader(table)]
            client.get(sign_in)
            gradebook = sign_in.partition("/sign-in/")[0] + "/staff/gradebook.csv"
            first = client.get(gradebook).raise_for_status().elapsed.total_seconds()
            hand_ins = milliseconds(
                lambda at: client.post(f"{links[at]}/{last}/submit", json={"answers": answers[at]}),
                len(links),
            )
            pages = milliseconds(lambda at: client.get(links[at]), len(links))
            changed = client.get(gradebook).raise_for_status().elapsed.total_seconds()
            unchanged = client.get(gradebook).raise_for_status().elapsed.total_seconds()
        finally:
            server.terminate()
    return [
        ("Hand-in, 95th percentile", hand_ins, 100),
        ("Course page, 95th percentile", pages, 300),
        ("Gradebook, first of all", 1000 * first, inf),
        ("Gradebook, after the hand-ins", 1000 * changed, inf),
        ("Gradebook, unchanged", 1000 * unchanged, 5000),
    ]


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(2), default=1000)
@click.option("--assignments", type=click.IntRange(1, 31), default=12)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the built term here, to reuse.")
def main(students: int, assignments: int, keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        built = (keep or Path(scratch)) / f"{students}-students-{assignments}-assignments"
        if not (built / ANSWERS).is_file():
            shutil.rmtree(built, ignore_errors=True)
            built.mkdir(parents=True)
            build_term(built, students, assignments)
        # The measuring hands in work, so it gets a copy.
        copy = shutil.copytree(built, Path(scratch, "served"))
        figures = measure(copy, json.loads((built / ANSWERS).read_text()), f"hw{assignments}")
    for work, figure, target in figures:
        aim = f" (target {target:g} ms{', missed' * (figure > target)})" if target < inf else ""
        print(f"{work}: {figure:.0f} ms{aim}")
    sys.exit(any(figure > target for _, figure, target in figures))


if __name__ == "__main__":
    main()
