import re

import pytest

from stepmark import InputError
from stepmark.exam.exam_file import read_exam_file
from tests.support.courses import build_course, key_of, write_course

EXAM = """\
title = "Homework"
seed = "a secret for the tests"

[[question]]
kind = "seq2seq-loss"
points = 4
tries = 3

[[question]]
kind = "seq2seq-loss"
points = 2
"""


@pytest.mark.slow
def test_the_best_try_counts_and_each_has_its_own_numbers(desk):
    desk.write("exam.toml", EXAM)
    desk.build("--no-keys")
    keys = {student: desk.perfect(student)["answers"] for student in ("007", "s02")}
    assert list(keys["007"]) == ["q1", "q1-try2", "q1-try3", "q2"]
    second = {"q1": {"total": 99}, "q1-try2": keys["007"]["q1-try2"]}
    desk.write("in/007.json", {"student": "007", "answers": second})
    desk.write("in/s02.json", desk.perfect("s02"))
    desk.run("grade", "exam", "in", "--no-feedback")
    assert desk.totals() == {"007": "4", "s02": "6"}
    assert len({str(key) for key in keys["007"].values()}) == 4


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("tries = 0", "from 1 to 5"),
        ("tries = 2\ngivens = { probabilities = [0.5] }", "would be the same"),
        ('tries = 2\n[[section]]\nquestions = ["q1"]', "in a section"),
    ],
)
def test_a_question_that_cannot_be_tried_again_is_refused(desk, new, cause):
    with pytest.raises(InputError, match=cause):
        read_exam_file(desk.folder / desk.write("exam.toml", EXAM.replace("tries = 3", new)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "warning"),
    [
        ('kind = "seq2seq-loss"', ""),
        ('kind = "concepts"', "options to tick and 2 tries"),
        (
            'kind = "own"\ntitle = "Sum"\ntext = "Add {{ a }} and 2."\ndraw = { a = [1] }\n'
            'step = [{ name = "sum", prompt = "The sum?", answer = "a + 2" }]',
            "the same problem in more than one try to 007",
        ),
    ],
)
def test_a_course_warns_of_tries_that_reward_guessing(desk, question, warning):
    write_course(desk, 1)
    homework = desk.read("hw1.toml").replace('kind = "seq2seq-loss"', f"{question}\ntries = 2")
    desk.write("hw1.toml", homework)
    said = build_course(desk)
    assert warning in said and ("keep the best" in said) == bool(warning)


@pytest.mark.slow
def test_no_solution_shows_while_another_try_can_be_handed_in(desk, serve_course):
    write_course(desk, 1, 'feedback = "at once"\nattempts = 2\n')
    desk.write("hw1.toml", desk.read("hw1.toml").replace("points = 10", "points = 10\ntries = 2"))
    build_course(desk)
    served, key = serve_course(), key_of("hw1")["answers"]
    client, home = served.client(), served.link("007") + "/hw1"
    totals = [f"{each['total']:.2f}" for each in key.values()]

    def totals_shown():
        pages = (client.get(home + page).text for page in ("", "/receipt", "/feedback"))
        words = set(re.findall(r"\d+\.\d+", " ".join(pages)))
        return [total for total in totals if total in words]

    assert totals_shown() == []
    client.post(f"{home}/submit", json={"answers": {"q1": {"total": 99}}}).raise_for_status()
    assert totals_shown() == []
    client.post(f"{home}/submit", json={"answers": {"q1-try2": {"total": 99}}}).raise_for_status()
    assert totals_shown() == totals
    assert client.post(f"{home}/submit", json={"answers": key}).status_code == 409


@pytest.mark.slow
def test_a_lone_exam_warns_of_tries_that_reward_guessing(desk):
    desk.write("exam.toml", EXAM.replace("seq2seq-loss", "concepts", 1))
    assert "options to tick and 3 tries" in desk.build("--no-keys")


@pytest.mark.slow
def test_a_students_terms_do_not_count_further_tries_as_questions(desk, serve):
    desk.write("exam.toml", EXAM)
    desk.build("--no-keys")
    served = serve()
    page = served.client().get(served.link("007")).text
    assert "6, in 2 questions</dd>" in page and "your best try counts" in page
