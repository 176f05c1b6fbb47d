"""The speed table's rows on whole classes. Each sits the exam that `stepmark init` writes."""

import re
import shutil
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.timing import STEPMARK, Line, Run, timed
from stepmark.exam.built_exam import at_work_in
from stepmark.exam.class_marks import class_summary
from stepmark.exam.starter_files import exam_file_text
from stepmark.exam.workers import Workers
from stepmark.jobs.demo import simulated_answers
from stepmark.report.copy_check import check_copying

LEAST_SCRIPTS_A_SECOND = 300
MOST_GROWTH = 1.1
MOST_MEGABYTES = 1000
# For one student's change, beyond start-up.
MOST_SECONDS = 1
TURNS = 3


@dataclass
class Class:
    """Each stage is run once, when a row first needs it."""

    folder: Path
    size: int

    def run(self, *words: object) -> Run:
        return timed(self.folder, *STEPMARK, *words)

    def building(self, ids: list[str]) -> list[str]:
        """Writes the roster, and gives the command that builds from it."""
        (self.folder / "roster.csv").write_text("\n".join(["id", *ids]))
        return ["build", "exam.toml", "--roster", "roster.csv", "--out", "e", "--no-keys"]

    def build(self, ids: list[str]) -> Run:
        return self.run(*self.building(ids))

    @property
    def ids(self) -> list[str]:
        return [f"s{number:05}" for number in range(self.size)]

    @cached_property
    def built(self) -> Run:
        self.folder.mkdir()
        (self.folder / "exam.toml").write_text(exam_file_text("Benchmark", "a benchmark's seed"))
        return self.build(self.ids)

    def answer(self, ids: list[str], out: str) -> None:
        """Typed answer files, with slips and misconceptions."""
        (self.folder / out).mkdir()
        with Workers() as workers, at_work_in(self.folder / "e", workers, len(ids)) as session:
            exam = session.exam()
            sheets = [exam.sheets_of(student)[0] for student in exam.having_ids(ids)]
            texts = workers.map(partial(simulated_answers, exam.definition), sheets, "")
            for sheet, text in zip(sheets, texts, strict=True):
                (self.folder / out / f"{sheet.student.id}.txt").write_text(text)

    @cached_property
    def graded(self) -> tuple[Run, float]:
        """And the seconds until the gradebook was written."""
        assert self.built
        self.answer(self.ids, "answers")
        run = self.run("grade", "e", "answers", "--no-feedback")
        return run, run.until(self.folder / "e/results/gradebook.csv")

    @cached_property
    def fed_back(self) -> Run:
        assert self.graded
        return self.run("grade", "e")

    def seconds_to_pair_scripts(self) -> float:
        """The part of the copy check that looks at the class as a whole."""
        with at_work_in(self.folder / "e") as session:
            marks, start = class_summary(session), time.perf_counter()
            check_copying(session, marks)
        return time.perf_counter() - start

    def stamps(self) -> dict[str, int]:
        files = (p for name in ("handout", "results/feedback") for p in self.files_in(name))
        return {path.relative_to(self.folder).as_posix(): path.stat().st_mtime_ns for path in files}

    def files_in(self, name: str) -> list[Path]:
        return list((self.folder / "e" / name).iterdir())


def marking(students: Class) -> list[Line]:
    rate, least = students.size / students.graded[1], LEAST_SCRIPTS_A_SECOND
    work = f"Start, read and mark {students.size:,} typed files, to the gradebook"
    return [Line(work, f"{rate:.0f} a second", f"{least} or more", rate >= least)]


class Change(NamedTuple):
    """One command that changed one student. `remade` are the handouts and feedback that it made."""

    seconds: float
    start_up: float
    remade: list[Path]


def _change(students: Class, *words: object) -> Change:
    """Start-up is the time that this same run spends importing, as `python -X importtime` gives it.

    All else counts against the target: starting and ending Python, opening the store, compiling
    the templates and loading the fonts.
    """
    python, *command = STEPMARK
    before, start = students.stamps(), time.perf_counter()
    run = subprocess.run(
        [python, "-X", "importtime", *command, *map(str, words)],
        cwd=students.folder,
        capture_output=True,
        check=True,
        text=True,
    )
    seconds = time.perf_counter() - start
    microseconds = re.findall(r"^import time: +(\d+)", run.stderr, re.MULTILINE)
    remade = [Path(name) for name, _ in students.stamps().items() - before.items()]
    return Change(seconds, sum(map(int, microseconds)) / 1e6, remade)


def one_student(original: Class) -> list[Line]:
    """Each figure is the median over a few students, and each must remake only their two files."""
    assert original.fed_back
    students = Class(original.folder.with_name("changed"), original.size)
    shutil.copytree(original.folder, students.folder)
    ids, middle = students.ids, students.size // 2
    changes: dict[str, dict[str, Change]] = defaultdict(dict)
    for turn in range(TURNS):
        student, late = original.ids[turn], f"late{turn}"
        setting = "override", "e", student, "q1", 0.25, "--reason", "legible after all"
        changes["One override"][student] = _change(students, *setting)
        ids.insert(middle, late)
        changes["One late student, build"][late] = _change(students, *students.building(ids))
        students.answer([late], late)
        handing_in = "grade", "e", f"{late}/{late}.txt"
        changes["One late student, grade"][late] = _change(students, *handing_in)

    lines = []
    for work, own in changes.items():
        beyond = median(each.seconds - each.start_up for each in own.values())
        figure = f"{beyond:.2f} s beyond {median(each.start_up for each in own.values()):.2f} s"
        target, is_met = f"under {MOST_SECONDS} s", beyond < MOST_SECONDS
        lines.append(
            Line(f"{work}, among {students.size:,}: past start-up", figure, target, is_met)
        )
        lines.append(_files_remade(work, own))

    students.run("release", "e")
    typed = (students.folder / f"{late}/{late}.txt").read_text()
    (students.folder / "again.txt").write_text(re.sub(r"(q1\.total:).*", r"\1 987", typed))
    students.run("grade", "e", "again.txt")
    regrade = _change(students, "regrade", "e", "--apply")
    return [*lines, _files_remade("One changed submission, regrade", {late: regrade})]


def _files_remade(work: str, changes: dict[str, Change]) -> Line:
    own = [sum(path.stem == who for path in each.remade) for who, each in changes.items()]
    others = sum(len(each.remade) for each in changes.values()) - sum(own)
    figure = f"{min(own)} own files, {others} of others"
    return Line(f"{work}: files remade", figure, "only their own", {*own} == {2} and not others)


def growth(small: Class, large: Class, with_feedback: bool) -> list[Line]:
    def seconds(students: Class) -> dict[str, float]:
        run, to_gradebook = students.graded
        return {
            "build": students.built.seconds,
            "grade, to the gradebook": to_gradebook,
            "report, with the copy check": run.seconds - to_gradebook,
            "copy check, pairing alone": students.seconds_to_pair_scripts(),
        } | ({"feedback": students.fed_back.seconds} if with_feedback else {})

    few, many, most = seconds(small), seconds(large), MOST_GROWTH * large.size / small.size
    lines = [
        Line(
            f"{large.size:,} against {small.size:,}: {stage}",
            f"{many[stage] / few[stage]:.1f} times ({many[stage]:.1f} s, {few[stage]:.1f} s)",
            f"{most:.3g} or less",
            many[stage] / few[stage] <= most,
        )
        for stage in few
    ]
    rate = large.size / large.graded[1]
    lines.append(Line(f"{large.size:,} typed files, to the gradebook", f"{rate:.0f} a second"))
    runs = {"build": large.built, "grade, report and copy check": large.graded[0]}
    for stage, run in (runs | ({"feedback": large.fed_back} if with_feedback else {})).items():
        work, limit = f"{large.size:,} students, memory: {stage}", f"under {MOST_MEGABYTES:,} MB"
        lines.append(Line(work, f"{run.megabytes:.0f} MB", limit, run.megabytes < MOST_MEGABYTES))
    return lines
