import re
from random import Random

import numpy as np
import pytest

from grader.marking.marks import Marks, StepMarks
from stepmark.exam.scripts import Result
from stepmark.exam.tallies import tally_of
from stepmark.report.analysis import items
from stepmark.store.records import Student
from templates.marked_script import MarkedQuestion, MarkedScript
from tests.support.pdfs import page_texts

MARKUP = "<img src=x> & #{x} $1$"


def test_the_report_and_the_feedback_show_what_went_wrong_as_plain_text(desk):
    desk.write("roster.csv", f"id,name\n1,{MARKUP}\n2,Two\n3,Three\n")
    desk.build("--no-keys")
    in_base_2 = {"losses": [0.32, 0.51, 0.15], "total": 0.98}
    scripts = [
        {"student": "1", "answers": {"q2": in_base_2, "q1": {"total": MARKUP}}},
        {"student": "2", "answers": {"q2": in_base_2}},
    ]
    desk.grade(desk.write("all.json", scripts))
    page = desk.read("exam/results/report.html")
    assert "<img src=x>" not in page
    assert page.count("&lt;img src=x&gt;") >= 3
    assert all(
        address.startswith(("data:", "#")) for address in re.findall('(?:src|href)="(.*?)"', page)
    )
    words = " ".join(re.sub("<.*?>", " ", page).split())
    assert "Log base 2 , in 2(a) (Sequence-to-sequence loss): 2 students, 100%" in words
    assert "Handed in nothing, with no attendance recorded: 1 Three (3)" in words
    feedback = " ".join("".join(page_texts("exam/results/feedback/1.pdf")).split())
    for shown in (MARKUP, "Key 0.22 0.36 0.11", "logarithms to base 2", "From your own values"):
        assert shown in feedback
    before = desk.files("exam/results/**/*.*")
    desk.grade()
    assert desk.files("exam/results/**/*.*") == before


def test_difficulty_and_discrimination_agree_with_numpy():
    random = Random(1)
    scores = np.array([[random.randint(0, 4) for _ in "abc"] for _ in range(30)], float)

    def tally(row):
        marks = {
            name: Marks({"only": StepMarks(score, 4, "partial", None, "")})
            for name, score in zip("abc", row, strict=True)
        }
        questions = [MarkedQuestion(name, "", "", "", []) for name in marks]
        script = MarkedScript("", "", "", "", "", questions)
        return tally_of(Result(Student("s"), "marked", marks, script))

    first, *_ = items([tally(row) for row in scores.tolist()], {"a": ""})
    assert first.share == pytest.approx(scores[:, 0].mean() / 4)
    rest = scores[:, 1:].sum(axis=1)
    assert first.discrimination == pytest.approx(np.corrcoef(scores[:, 0], rest)[0, 1])
    assert items([tally(row) for row in scores[:3].tolist()], {"a": ""})[0].discrimination is None
