from pathlib import Path

import pytest

from stepmark.exam.exam_file import read_exam_file


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"cle"', '"atention"', "question 1 (q1), field 'kind': There is no kind 'atention'. Did"),
        ("points = 6", "ponts = 6", "field 'ponts': there is no such field. Did you mean 'points'"),
        ('"easy"', '"eazy"', "field 'difficulty': 'eazy' is not allowed. Did you mean 'easy'"),
        ("points = 6", "points = -1", "question 1 (q1), field 'points': must be greater than 0"),
        ("points = 6", "contracton = 1", "Did you mean 'contraction'"),
        ("points = 2", 'id = "q1"', "an earlier question has the id q1"),
        ("points = 2", 'paper = "letter"', "Move it above the first [[question]]"),
        ("0.7", "0", "question 2 (q2), givens: the probability of 'token 2' is 0"),
        ("probabilities", "probabilites", "Did you mean 'probabilities'"),
        ('"easy"', "“easy”", "Use straight quotes"),
        ('"easy"', "easy", "line 7"),
        ("seed =", 'version = "2"\nseed =', "field 'version': write 2 without quotes."),
        ("seed =", "sead =", "Did you mean 'seed'"),
    ],
)
def test_a_mistake_names_its_place_and_the_near_miss(desk, old, new, message):
    desk.edit("exam.toml", old, new)
    assert message in desk.build(status=2)
    assert not Path("exam").exists()


def test_letter_case_and_notepads_encodings_make_no_difference(desk):
    clean = read_exam_file(Path("exam.toml"))
    text = desk.read("exam.toml").replace("cle", "CLE").replace("easy", "Easy")
    for encoding in ("utf-8-sig", "utf-16"):
        desk.write("exam.toml", text.replace("\n", "\r\n").encode(encoding))
        assert read_exam_file(Path("exam.toml")) == clean


def test_a_kinds_option_may_have_the_name_of_a_field_of_the_exam(desk):
    head = 'title = "Quiz"\nseed = "a secret for this test"\n[[question]]\nlayout = "sines-first"\n'
    desk.write("exam.toml", head + 'kind = "cle"')
    assert "belongs to the whole exam" in desk.build(status=2)
    desk.write("exam.toml", head + 'kind = "positional-encoding"')
    (question,) = read_exam_file(desk.folder / "exam.toml")[0].questions
    assert question.drawn("1", desk.folder).givens.layout == "sines-first"
