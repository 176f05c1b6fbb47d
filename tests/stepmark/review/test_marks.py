import json
import re
from pathlib import Path

import pytest

from exercises.engine.maths import log
from exercises.language_models.seq2seq_loss import kind as seq2seq_loss
from stepmark.exam.built_exam import at_work_in
from stepmark.review.dossier import OvertakenError, read_dossier
from tests.support.pdfs import page_texts

SLIPPED = {"losses": [0.22, 0.63, 0.11], "total": 0.96}


@pytest.fixture
def graded(built):
    script = built.perfect("007")
    script["answers"]["q2"] = SLIPPED
    built.grade(built.write("a.json", script))
    assert built.totals()["007"] == "7.56"
    return built


def override(desk, *words, status=0):
    return desk.run("override", "exam", "007", *words, status=status)


def test_an_override_shows_alike_in_every_output_and_can_be_cleared(graded):
    override(graded, "q2.losses", "1,25", "--reason", "digits <swapped>", "--by", "the lecturer")
    override(graded, "Q1", "5/6", "--reason", "late")
    (student, _) = json.loads(graded.run("grade", "exam", "--json"))["students"]
    assert (student["total"], graded.totals()["007"]) == (6.92, "6.92")
    for text in (
        graded.read("exam/results/feedback/007.txt"),
        "".join(page_texts("exam/results/feedback/007.pdf")),
    ):
        assert "Total: 6.92 of 8" in text
        assert "<swapped>" in text
    assert "<dd>6.92</dd>" in graded.read("exam/results/report.html")
    override(graded, "q1", "--clear")
    assert graded.totals()["007"] == "7.92"
    record = " ".join(graded.run("review", "exam", "7").split())
    for event in ("Took in submission 1", "the lecturer", "Set q1 to 5 of 6", "Cleared the"):
        assert event in record


def test_a_wrong_override_is_refused_with_the_cause(graded):
    for words, cause in {
        "q2.losses 1": "needs a reason",
        "q2.loses 1 --reason x": "Did you mean 'losses'",
        "q2 3 --reason x": "from 0 to 2",
        "q2 1/4 --reason x": "from 0 to 2",
        "q2 50% --reason x": "from 0 to 2",
        "q9 1 --reason x": "no question 'q9'",
        "q2 --clear": "has no override",
    }.items():
        assert cause in override(graded, *words.split(), status=2)


def test_one_bad_row_of_marks_costs_no_other(graded):
    graded.write("marks.csv", "Marks\nID;q1;q2.total;comment\n7;5,5;;neat\nnobody;1;;x\n007;;9;x\n")
    said = graded.run("override", "exam", "--file", "marks.csv", status=1)
    assert ["line 3" in said, "line 4" in said, "line 5" in said] == [False, True, True]
    assert graded.totals()["007"] == "7.06"


def test_an_override_on_answers_that_later_change_is_listed_for_review(graded):
    override(graded, "q2", "2", "--reason", "seen")
    graded.grade(graded.write("b.json", {"student": "007", "answers": {"q2": {"total": 9}}}))
    assert "changed since an override" in graded.read("exam/results/review.csv")


def test_a_regrade_shows_its_changes_first_and_keeps_the_overrides(graded):
    problems = graded.problems()
    override(graded, "q2", "1", "--reason", "half")
    graded.edit("exam.toml", "points = 2", "points = 6")
    said = graded.run("regrade", "exam", "exam.toml")
    assert "007: q2 1 of 2 → 3 of 6; total 7 of 8 → 9 of 12" in said
    assert graded.totals()["007"] == "7"
    graded.run("regrade", "exam", "exam.toml", "--apply", "--reason", "harder than planned")
    assert (graded.totals()["007"], graded.problems()) == ("9", problems)
    assert "harder than planned" in " ".join(graded.run("review", "exam", "007").split())
    assert "change nothing" in graded.run("regrade", "exam", "exam.toml")
    graded.build("--no-keys")


@pytest.mark.parametrize(
    ("old", "new", "total"),
    [
        ("points = 6", "points = 6\ndropped = true", "1.56"),
        ("seed =", 'follow_through = "off"\nseed =', "6.89"),
        ("points = 2", "points = 2\nstep_weights = { losses = 0 }", "8"),
    ],
)
def test_a_regrade_can_drop_reweight_or_change_policy_after_release(graded, old, new, total):
    graded.run("release", "exam")
    graded.edit("exam.toml", old, new)
    graded.run("regrade", "exam", "exam.toml", "--apply")
    assert graded.totals()["007"] == total


def test_released_marks_outlive_an_upgrade_a_resubmission_and_an_override(graded, monkeypatch):
    def told():
        """Less the working, which is left out once the marker no longer agrees with it."""
        text = graded.read("exam/results/feedback/007.txt").partition("Question 1")[2]
        return re.sub(r"(?m)^    Worked.*\n(.+\n)*", "", text)

    graded.run("release", "exam")
    before = told()
    monkeypatch.setattr(seq2seq_loss, "log", lambda numbers, _: log(numbers, 10))
    assert "only with a regrade" in graded.grade(graded.write("b.json", graded.perfect("007")))
    assert "only with a regrade" in override(graded, "q1", "0", "--reason", "x")
    assert (graded.totals()["007"], told()) == ("7.56", before)
    assert "total 7.56 of 8 → 2 of 8" in graded.run("regrade", "exam", "--apply")
    assert graded.totals()["007"] == "2"


def test_an_absence_and_a_lost_script_never_look_alike(built):
    built.write("door.csv", "id,status\n7,P\nghost,absent\ns02,\n")
    said = built.run("attendance", "exam", "--file", "door.csv", status=1)
    assert "Present, but their script is missing: 007" in said
    built.run("attendance", "exam", "absent", "--rest")
    rows = built.read("exam/results/gradebook.csv").splitlines()
    assert [row.split(",")[-1] for row in rows] == ["status", "missing", "absent"]
    assert "nothing to release" in built.run("release", "exam", status=2)


def test_released_marks_that_lack_a_later_override_are_pointed_out_until_a_regrade(graded):
    graded.run("release", "exam")
    override(graded, "q2", "2", "--reason", "appeal upheld")
    commands = ("grade exam", "export moodle exam --force", "review exam 007")
    for command in commands:
        assert "regrade" in graded.run(*command.split())
    graded.run("regrade", "exam", "--apply")
    for command in commands[:2]:
        assert "regrade" not in graded.run(*command.split())


def test_a_student_whom_a_regrade_leaves_with_no_mark_is_no_longer_frozen(graded):
    graded.run("release", "exam")
    graded.run("attendance", "exam", "excused", "007")
    graded.run("regrade", "exam", "--apply")
    graded.run("attendance", "exam", "present", "007")
    assert graded.totals()["007"] == "7.56"
    assert "1 more student" in graded.run("release", "exam")


def test_released_marks_stay_under_their_own_headers_when_questions_change_places(graded):
    graded.run("release", "exam")
    head, first, second = graded.read("exam.toml").split("[[question]]")
    graded.write("exam.toml", f'{head}[[question]]\nid="q2"{second}[[question]]\nid="q1"{first}')
    graded.build("--no-keys")
    graded.grade()
    rows = graded.read("exam/results/gradebook.csv").splitlines()
    assert rows[:2] == ["id,name,q2,q1,total", "007,Student Seven,1.56,6,7.56"]


def test_an_old_spreadsheet_that_undoes_an_appeal_says_so(graded):
    override(graded, "q2", "2", "--reason", "appeal upheld")
    graded.write("marks.csv", "id,q2,reason\n007,1,first marking\n")
    assert "q2: this replaces the 2" in graded.run("override", "exam", "--file", "marks.csv")


def test_a_mark_set_from_paper_is_listed_for_review_once_the_answers_come_in(built):
    override(built, "q2", "1", "--reason", "from paper")
    built.grade(built.write("a.json", built.perfect("007")))
    assert built.totals()["007"] == "7"
    assert "changed since an override" in built.read("exam/results/review.csv")
    assert "(adjustment) [−1]\n" in built.read("exam/results/feedback/007.txt")


def test_regraded_weights_must_name_steps_of_the_question(graded):
    graded.edit("exam.toml", "points = 6", "points = 6\nstep_weights = { nothing = 2 }")
    assert "no step of this problem" in graded.run("regrade", "exam", "exam.toml", status=2)


def test_feedback_does_not_call_an_unreadable_answer_blank(built):
    script = built.perfect("007")
    script["answers"]["q2"]["total"] = "<b>"
    built.grade(built.write("a.json", script))
    text = "".join(page_texts("exam/results/feedback/007.pdf"))
    assert ["not read" in text, "blank" in text] == [True, False]


def test_a_reason_typed_in_another_encoding_is_recorded_without_its_stray_byte(graded):
    graded.run("attendance", "exam", "present", "007", "--reason", "caf\udce9 list")
    graded.edit("exam.toml", "points = 2", "points = 4")
    graded.run("regrade", "exam", "exam.toml", "--apply", "--reason", "caf\udce9 talk")
    record = " ".join(graded.run("review", "exam", "007").split())
    assert "caf list" in record and "caf talk" in record


def test_a_decision_made_before_arithmetic_was_allowed_is_refused(graded):
    def dossier():
        with at_work_in(Path("exam")) as session:
            return read_dossier(session, session.exam(), "007")

    seen = dossier().version("q2")
    graded.write("exam.toml", "arithmetic = true\n" + graded.read("exam.toml"))
    graded.run("regrade", "exam", "exam.toml", "--apply")
    with pytest.raises(OvertakenError, match="how it is marked"):
        dossier().require_version(seen, "q2", "", "an assistant")
