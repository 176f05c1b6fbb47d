import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import stepmark
from tests.support.published import JOHN_SAW_MARY
from tests.support.variety import every_setting

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_the_demo_marks_a_simulated_class_beside_a_users_own_grader_module(desk):
    desk.write("grader.py", "raise SystemExit('shadowed')")
    command = [Path(sys.executable).with_name("stepmark"), "demo", "exam"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "30 simulated students" in said and "Right, given your own earlier values" in said
    assert len(said.splitlines()) < 20
    assert [Path(name).is_file() for name in re.findall(r"exam/\S+", said)] == [True] * 5
    totals = list(map(float, desk.totals().values()))
    assert len(totals) == 30
    assert 8 < min(totals) < max(totals) <= 20
    assert "Not read" not in desk.read("exam/results/review.csv")


def test_the_demo_keeps_out_of_a_folder_in_use(desk):
    assert "holds other files" in desk.run("demo", ".", status=2)


def test_the_command_that_init_suggests_works(desk):
    suggested = desk.run("init", "my exam").split("`")[1]
    desk.run(*shlex.split(suggested)[1:])
    assert len(desk.files("my exam/midterm/preview/*.pdf")) == 6
    assert "already exists" in desk.run("init", "my exam", status=2)


@pytest.mark.parametrize("exam", sorted(EXAMPLES.glob("*/exam.toml")), ids=lambda p: p.parent.name)
def test_the_examples_build(desk, exam):
    assert "Warning" not in desk.run("build", exam, "--variants", 1, "--out", "exam")


def test_kinds_lists_each_kind_with_its_options(desk):
    listed = {kind["name"]: kind for kind in json.loads(desk.run("kinds", "--json"))}
    assert list(listed) == stepmark.kinds()
    assert listed["attention"]["options"]["causal"]["default"] is False
    assert "contraction = additive" in desk.run("kinds")


@every_setting
def test_show_prints_the_problem_that_generate_gives(desk, kind, options):
    flags = [word for name, value in options.items() for word in ("-o", f"{name}={value}")]
    words = ["show", kind, "--seed", 7, "--difficulty", "hard", *flags, "--solution"]
    shown = json.loads(desk.run(*words, "--json"))
    assert shown["key"] == stepmark.generate(kind, 7, "hard", **options).key()
    text = desk.run(*words)
    assert all(f"{step}: " in text for step in shown["key"])
    assert not re.search(r"[\\$]|…(?!\w)", text)
    assert max(map(len, text.splitlines())) <= 80


def test_show_keeps_the_solution_back_until_it_is_asked_for(desk):
    words = ["show", "cle", "--givens", desk.write("mine.json", JOHN_SAW_MARY)]
    assert "70" not in desk.run(*words)
    assert "= 70" in desk.run(*words, "--solution")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("show atention", "Did you mean 'attention'"),
        ("show attention -o casual=true", "Did you mean 'causal'"),
        ("show cle --givens none.toml", "none.toml: cannot be read"),
        ("build exam.toml --out exam", "either --roster FILE or --variants N"),
        ("build exam.toml --variants 1 --out roster.csv/exam", "roster.csv"),
        ("grade .", "not an exam folder"),
        ("check exam.toml", "exam.toml"),
    ],
)
def test_a_wrong_command_does_nothing_and_says_why(desk, words, message):
    assert message in desk.run(*words.split(), status=2)


@pytest.mark.parametrize(
    ("kind", "labels"),
    [("backprop", "inputs.\n  for a, b, c"), ("naive-bayes", "pos, neg\n  columns: bland, pasta")],
)
def test_show_names_the_columns_that_a_prompt_points_to(desk, kind, labels):
    said = desk.run("show", kind, "--seed", 1, "--difficulty", "easy")
    assert labels in re.sub(r" +\n", "\n", said)


def test_the_hints_lead_a_question_file_from_show_to_audit_to_preview(desk):
    desk.write("pmi.toml", (EXAMPLES / "questions" / "pmi.toml").read_bytes())
    assert "`stepmark audit pmi.toml`" in desk.run("show", "pmi.toml", "--solution")
    assert "`stepmark preview pmi.toml`" in desk.run("audit", "pmi.toml", "--seeds", 10)
