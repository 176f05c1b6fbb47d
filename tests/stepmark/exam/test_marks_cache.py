"""After any change, results that reuse kept marks are those of marking everyone from scratch."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from stepmark.exam import answer_files, build, class_marks, marks_cache, signatures, workers
from stepmark.store.connection import open_store
from stepmark.store.records import Stamp

RIGHT = {"losses": [0.22, 0.36, 0.11], "total": 0.69}
IN_BITS = {"losses": [0.32, 0.51, 0.15], "total": "lots"}
TRIPLED = {"losses": [0.67, 1.07, 0.32], "total": 2.06}
LATE = '\n[late]\ndue = 2020-03-02T09:00:00Z\npenalty = "10% per day"\n'


def script(student, answers):
    return {"student": student, "answers": {"q2": answers}}


def results_in(folder):
    """A PDF is made from the same view as its text, and is slow to make again."""
    files = (path for path in Path(folder, "results").rglob("*.*") if path.suffix != ".pdf")
    return {path.name: path.read_bytes() for path in files}


def from_scratch(desk):
    shutil.rmtree("scratch", ignore_errors=True)
    shutil.copytree("exam", "scratch", ignore=shutil.ignore_patterns("*.txt", "*.csv", "*.html"))
    with closing(sqlite3.connect("scratch/stepmark.db")) as store, store:
        assert store.execute("DELETE FROM kept_marks").rowcount
    return desk.run("grade", "scratch", "--json"), results_in("scratch")


def join_late(desk):
    desk.edit("roster.csv", "s02,", "late,Late Student\ns02,")
    desk.build("--no-keys")
    desk.grade(desk.write("late.json", script("late", IN_BITS)))


def reread(desk):
    with open_store(Path("exam/stepmark.db")) as store:
        number = store.attempts()["007"][-1].number
        store.reread(number, {"q2": TRIPLED}, {"q2": {"total": "Faint."}}, Stamp())
    desk.grade()


def rebuild(desk, file, old, new):
    desk.edit(file, old, new)
    desk.build("--no-keys")
    desk.grade()


def regrade(desk, old, new):
    desk.edit("exam.toml", old, new)
    desk.run("regrade", "exam", "exam.toml", "--apply")


def hand_in_late(desk):
    rebuild(desk, "exam.toml", "0.9] }\n", "0.9] }\n" + LATE)
    form = "Timestamp,id,q2.total\n2020-03-03 12:00:00,s02,0.69\n"
    desk.grade(desk.write("form.csv", form))


def command(*words):
    return lambda desk: desk.run(words[0], "exam", *words[1:])


CHANGES = {
    "an override": command("override", "s02", "q2.total", 0.1, "--reason", "legible"),
    "clearing it": command("override", "s02", "q2.total", "--clear"),
    "a late student": join_late,
    "a new submission": lambda desk: desk.grade(desk.write("b.json", script("late", TRIPLED))),
    "a choice": command("choose", "late", 1),
    "an excuse": command("attendance", "excused", "late"),
    "a new id": command("rename", "late", "s09"),
    "a corrected name": lambda desk: (
        desk.edit("roster.csv", "late,", "s09,"),
        rebuild(desk, "roster.csv", "Student Two", "Student Two Junior"),
    ),
    "other points": lambda desk: regrade(desk, "points = 2", "points = 4"),
    "late work": hand_in_late,
    "a waiver": command("waive", "s02"),
    "a release": command("release"),
    "an override after it": command("override", "s02", "q1", 3, "--reason", "on paper"),
    "a rereading after it": reread,
    "a regrade": command("regrade", "--apply"),
}


@pytest.fixture
def graded(built):
    built.grade(built.write("a.json", [script("007", RIGHT), script("s02", IN_BITS)]))
    return built


@pytest.mark.slow
def test_each_kind_of_change_gives_the_results_of_marking_from_scratch(graded):
    before = results_in("exam")
    for name, change in CHANGES.items():
        change(graded)
        after = results_in("exam")
        assert (graded.grade("--json"), after) == from_scratch(graded), name
        assert after != before or name.endswith("after it"), name
        before = after


def test_one_change_reads_no_other_students_result(graded, monkeypatch):
    graded.grade(graded.write("b.json", script("s02", RIGHT)))
    read, unpacked = set(), marks_cache.Part.unpacked

    def watched(part, data):
        made = unpacked(part, data)
        read.update([made.student.id] if part.form is class_marks.Result else [])
        return made

    monkeypatch.setattr(marks_cache.Part, "unpacked", watched)
    graded.run("override", "exam", "007", "q1", 1, "--reason", "on paper")
    assert read == {"007"}


def test_a_script_is_marked_once_for_both_the_gradebook_and_its_feedback(built, monkeypatch):
    marked, mark_case = [], class_marks.mark_case

    def watched(definition, case, in_full):
        marked.append(case.student.id)
        return mark_case(definition, case, in_full)

    monkeypatch.setattr(class_marks, "mark_case", watched)
    built.grade(built.write("a.json", script("007", RIGHT)))
    assert marked == ["007", "s02"]


@pytest.fixture
def expected(graded, monkeypatch):
    """How much work each command tells the workers to expect, in sheets."""
    told = []
    monkeypatch.setattr(workers.Workers, "expect", lambda _, tasks: told.append(tasks))
    monkeypatch.setattr("stepmark.exam.built_exam.SCRIPTS_PER_SHEET", 1)
    return told


def test_workers_expect_only_the_one_student_who_has_changed(graded, expected, monkeypatch):
    monkeypatch.setattr(build, "_rehearse", lambda *_: pytest.fail("The exam has not changed."))
    graded.run("override", "exam", "007", "q1", 1, "--reason", "on paper")
    graded.edit("roster.csv", "s02,", "late,Late Student\ns02,")
    graded.build("--no-keys")
    graded.grade(graded.write("late.txt", "q2.total: 0.69"))
    assert expected == [1, 1, 1]


def test_workers_expect_the_whole_class_after_an_upgrade(graded, expected, monkeypatch):
    monkeypatch.setattr(signatures, "CODE", b"another version")
    graded.run("override", "exam", "007", "q1", 1, "--reason", "on paper")
    graded.build("--no-keys")
    assert min(expected) >= 2


def test_a_folder_for_each_student_is_expected_to_hold_a_script(desk):
    for number in range(answer_files.MOST_FILES_COUNTED):
        desk.write(f"download/{number}/answers.txt", "")
    assert answer_files.scripts_in([Path("download")]) == answer_files.MOST_FILES_COUNTED
