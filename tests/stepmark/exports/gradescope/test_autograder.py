"""The zip is unpacked as Gradescope lays it out, under a temporary root, and then run."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from random import Random

import pytest

import stepmark
from grader.audit.simulated_students import Student
from stepmark.exports.gradescope.__main__ import main

ROSTER = "id,name,email,room\n007,Student Seven,Seven@Example.edu,Hall\ns02,Two,two@example.edu,\n"
SEVEN, TWO = {"email": "SEVEN@example.EDU"}, {"email": "two@example.edu"}
OPEN = '[[question]]\nkind = "open"\npoints = 3\nprompt = "Why?"\n'
OWN_QUESTION = """
version = 2
title = "Own"
seed = "s"
arithmetic = true
method_cost = 0

[[question]]
kind = "own"
points = 2
text = 'A **small** $2 \\times 3$ matrix.'

[[question.step]]
name = "size"
prompt = "Its *size*."
answer = "6"

[[question.step]]
name = "twice"
prompt = "Twice that."
answer = "2 * size"
mistake = [{ name = "squares", answer = "size * size", explanation = "You found $n^2$." }]
"""

needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the scripts are Bash")


class Image:
    def __init__(self, desk):
        self.desk, self.root = desk, desk.folder / "the root"
        self.said = desk.run("export", "gradescope", "exam", "--out", "auto.zip")
        with zipfile.ZipFile("auto.zip") as archive:
            for entry in archive.infolist():
                Path(archive.extract(entry, self.root / "source")).chmod(entry.external_attr >> 16)
        shutil.copy(self.root / "source" / "run_autograder", self.root)

    def script(self, name, **more):
        environment = {"PATH": os.environ["PATH"], "AUTOGRADER_ROOT": str(self.root)} | more
        return subprocess.run(
            [self.root / name], env=environment, cwd=self.root, capture_output=True, text=True
        )

    def upload(self, users, files):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        self.desk.write(self.root / "submission_metadata.json", {"users": users})
        for name, content in files.items():
            self.desk.write(self.root / "submission" / name, content)

    def results(self):
        return json.loads((self.root / "results" / "results.json").read_text())

    def marked(self, users, files):
        self.upload(users, files)
        main("mark", self.root)
        return self.results()


def visible(results):
    (test,) = [test for test in results["tests"] if test.get("visibility") == "visible"]
    return test


@pytest.fixture
def course(desk):
    desk.write("roster.csv", ROSTER)
    return desk


@pytest.fixture
def image(course):
    course.build("--no-keys")
    return Image(course)


def sheet_in(desk, path):
    return re.search(r"\nsheet: (\w+)", desk.read(path))[1]


def not_needed(requirements):
    """The modules of stepmark's other dependencies."""
    names = {re.match(r"[\w-]+", line)[0].lower() for line in metadata.requires("stepmark")}
    names -= set(re.findall(r"^[\w-]+", requirements, re.MULTILINE))
    modules = metadata.packages_distributions().items()
    return [module for module, homes in modules if {home.lower() for home in homes} <= names]


def set_up_and_run(image):
    """With only the libraries that the zip asks for."""
    blocked = not_needed(image.desk.read(image.root / "source" / "requirements.txt"))
    assert "typst" in blocked
    image.desk.write(
        image.root / "source" / "packages" / "sitecustomize.py",
        f"import sys; sys.modules.update(dict.fromkeys({blocked}))",
    )
    setup = image.script("source/setup.sh", STEPMARK_PYTHON=sys.executable)
    assert setup.returncode == 0, setup.stderr
    assert image.script("run_autograder").stdout == ""


@needs_bash
def test_the_zip_asks_for_all_that_markdown_and_unworked_arithmetic_need(course):
    course.write("exam.toml", OWN_QUESTION)
    course.build("--no-keys")
    image = Image(course)
    image.upload([SEVEN], {"mine.txt": "q1.size: 2*3\nq1.twice: 36"})
    set_up_and_run(image)
    assert image.results()["score"] == 1
    assert "You found" in image.results()["tests"][-1]["output"]


@needs_bash
def test_the_scripts_give_the_same_total_as_grade_for_every_kind(course):
    kinds = (f'[[question]]\nkind = "{k}"\npoints = 2.5\n' for k in stepmark.kinds())
    course.write("exam.toml", 'title = "All"\nseed = "s"\n' + "".join(kinds))
    course.write("roster.csv", "id,email\n007,seven@example.edu\n")
    course.build("--no-keys")
    image, problems = Image(course), course.problems()["007"]
    answers = {
        name: Student(problem, Random(1), slips_in=next(iter(problem.key()))).answers
        for name, problem in problems.items()
    }
    image.upload([SEVEN], {"mine.json": {"student": "007", "answers": answers}})
    set_up_and_run(image)

    course.grade(image.root / "submission")
    results = image.results()
    assert 0 < results["score"] == float(course.totals()["007"]) < 2.5 * len(problems)
    most = sum(test.get("max_score", 0) for test in results["tests"])
    assert most == pytest.approx(2.5 * len(problems))


@needs_bash
def test_a_broken_image_still_writes_results(image):
    image.upload([SEVEN], {})
    assert image.script("run_autograder").returncode == 0
    assert "not your mark" in visible(image.results())["output"]


@needs_bash
def test_setup_asks_apt_for_python_and_says_so_if_it_gets_none(image):
    tools = image.root / "bin"
    image.desk.write(tools / "python3", "#!/bin/sh\nexit 1\n")
    image.desk.write(tools / "apt-get", '#!/bin/sh\necho "apt-get $*"\n')
    for tool in tools.iterdir():
        tool.chmod(0o755)
    (tools / "bash").symlink_to(shutil.which("bash"))
    setup = image.script("source/setup.sh", PATH=str(tools))
    assert "python3.11 python3.11-venv" in setup.stdout
    assert setup.returncode == 1 and "needs Python 3.11" in setup.stderr


def test_the_zip_has_runnable_scripts_and_no_secrets(course):
    course.build("--no-keys")
    course.grade(course.write("a.txt", "student: 007\nq2.total: 123.456"))
    Image(course)
    with zipfile.ZipFile("auto.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
        everything = b"".join(map(archive.read, archive.namelist()))
    for secret in (b"a secret for the tests", b"123.456", b"Student Seven", b'"Hall"'):
        assert secret not in everything


def test_what_shows_at_once_is_the_same_for_right_and_wrong_answers(image):
    right = image.marked([SEVEN], {"a.txt": "q2.total: 0.69"})
    wrong = image.marked([SEVEN], {"a.txt": "q2.total: 5"})
    assert right["score"] > wrong["score"] == 0
    assert visible(right) == visible(wrong) and visible(right)["status"] == "passed"
    assert right["output"] == wrong["output"]
    assert right["visibility"] == "after_published"


def test_an_unreadable_answer_is_pointed_out_as_text(image):
    results = image.marked([SEVEN], {"a.txt": "q2.total: <b>lots</b>\nq2.losses: .22 .36 .11"})
    assert visible(results)["status"] == "failed"
    assert "a.txt, q2.total" in visible(results)["output"] and results["score"] > 0
    assert {test["output_format"] for test in results["tests"]} == {"text"}


def test_a_student_is_found_by_sid_where_the_email_is_unknown(image):
    users = [{"email": "other@example.edu", "sid": "007"}]
    assert image.marked(users, {"a.json": image.desk.perfect("007")})["score"] == 8


@pytest.mark.parametrize(
    ("users", "why"),
    [
        ([{"email": "who@example.edu", "sid": None}], "who@example.edu"),
        ([], "whose upload"),
        (None, "whose upload"),
        ([TWO], "names another student"),
    ],
)
def test_nobody_gets_marks_for_another_students_file(image, users, why):
    results = image.marked(users, {"a.json": image.desk.perfect("007")})
    assert results["score"] == 0 and why in visible(results)["output"]


def test_a_classmates_sheet_is_refused_without_naming_them(image):
    copy = image.desk.perfect("007") | {"student": "s02"}
    copy["sheet"] = sheet_in(image.desk, "exam/handout/007.txt")
    results = image.marked([TWO], {"a.json": copy})
    assert results["score"] == 0 and "another student's sheet" in visible(results)["output"]
    assert "007" not in json.dumps(results)


@pytest.mark.parametrize(
    ("files", "why"),
    [({}, "no answers"), ({"a.pdf": b"%PDF"}, "a.pdf: "), ({"a.json": "{"}, "not JSON")],
)
def test_an_upload_with_no_usable_file_says_why(image, files, why):
    test = visible(image.marked([SEVEN], files))
    assert test["status"] == "failed" and why in test["output"]
    assert str(image.root) not in test["output"]


def test_of_several_files_the_last_with_answers_counts(image):
    blank = image.desk.read("exam/handout/007.txt")
    files = {"b.json": image.desk.perfect("007"), "a.txt": "q2.total: 5", "c.txt": blank}
    results = image.marked([SEVEN], files)
    assert results["score"] == 8 and "Only one of these counts" in visible(results)["output"]


def test_a_group_is_marked_on_the_one_sheet_that_it_names(image):
    one, other = image.desk.perfect("007"), image.desk.perfect("s02")
    assert image.marked([SEVEN, TWO], {"a.json": other})["score"] == 8
    assert image.marked([SEVEN, TWO], {"a.json": one, "b.json": other})["score"] == 0
    assert "say whose" in visible(image.marked([SEVEN, TWO], {"a.txt": "q2.total: 1"}))["output"]


def test_a_spare_sheet_is_marked_once_it_is_assigned(course):
    course.build("--no-keys", "--spares", 1)
    code = sheet_in(course, next(Path("exam/handout/spares").glob("*.txt")))
    files = {"a.txt": f"student: 007\nsheet: {code}\nq2.total: 0.69"}
    results = Image(course).marked([SEVEN], files)
    assert results["score"] == 0 and "not yet assigned" in visible(results)["output"]
    course.run("assign", "exam", code, "007")
    assert Image(course).marked([SEVEN], files)["score"] == 0.67


@pytest.mark.parametrize("again", [("--make-up", "007"), ("--redraw", "q1")])
def test_old_and_new_sheets_are_both_marked(course, again):
    course.build("--no-keys")
    old = course.perfect("007")
    course.build("--no-keys", *again)
    new, image = course.perfect("007"), Image(course)
    assert old != new
    assert [image.marked([SEVEN], {"a.json": each})["score"] for each in (old, new)] == [8, 8]


def test_an_open_question_waits_for_a_person_and_a_dropped_one_is_left_out(course):
    course.edit("exam.toml", "points = 6", "points = 6\ndropped = true")
    course.write("exam.toml", course.read("exam.toml") + OPEN)
    course.build("--no-keys")
    image = Image(course)
    results = image.marked([SEVEN], {"a.txt": "q2.total: 0.69\nq3.answer: Because."})
    assert "2 autograder points" in image.said and "waits for a person" in image.said
    last = results["tests"][-1]
    assert "waits for a person" in last["name"] and "Because." in last["output"]
    assert sum(test.get("max_score", 0) for test in results["tests"]) == 2


def test_the_export_names_students_with_no_email(built):
    assert "no email for 2 students (007, s02)" in built.run("export", "gradescope", "exam")


@needs_bash
def test_setup_seeks_a_finished_python_before_it_settles_for_a_release_candidate(image):
    tools = image.root / "bin"
    candidate = "import sys; sys.version_info = (3, 11, 0, 'candidate', 1); "
    python = f'#!/bin/sh\n[ "$1" != -c ] || exec "{sys.executable}" -c "{candidate}$2"\n'
    image.desk.write(tools / "python3.11", python)
    for tool in ("apt-get", "add-apt-repository"):
        image.desk.write(tools / tool, f'#!/bin/sh\necho "{tool} $*"\n')
    for tool in tools.iterdir():
        tool.chmod(0o755)
    (tools / "bash").symlink_to(shutil.which("bash"))
    setup = image.script("source/setup.sh", PATH=str(tools))
    assert "add-apt-repository -y ppa:deadsnakes/ppa" in setup.stdout
    assert "only a release candidate" in setup.stderr
