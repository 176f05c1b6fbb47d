import pytest

from stepmark.exam.exam_file import read_exam_file
from tests.support.courses import key_of, table


@pytest.mark.slow
def test_a_new_course_builds_and_only_its_first_homework_is_open(desk, serve_course):
    (desk.folder / "roster.csv").unlink()
    desk.run("init", "--course")
    desk.run("build", "course.toml", "--roster", "roster.csv", "--out", "nlp", "--no-keys")
    (first, seed), (_, other_seed) = (read_exam_file(desk.folder / f"hw{n}.toml") for n in "12")
    assert seed != other_seed
    served = serve_course()
    served.clock.time = first.online.opens
    for name, status in (("hw1", 200), ("hw2", 409)):
        reply = served.client().post(
            f"{served.link('001')}/{name}/submit", json=key_of(name, "001")
        )
        assert reply.status_code == status
    desk.run("grade", "nlp", "--no-feedback")
    assert table(desk)["001"]["total"] == "100"


def test_a_new_course_overwrites_nothing(desk):
    desk.write("hw2.toml", "mine")
    desk.run("init", "--course", status=2)
    assert desk.read("hw2.toml") == "mine" and not (desk.folder / "course.toml").exists()
