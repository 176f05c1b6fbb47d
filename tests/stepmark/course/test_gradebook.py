import csv
import json
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from stepmark.course.course_file import CourseDefinition
from stepmark.course.gradebook import Score, standing_of
from stepmark.store.records import Student
from tests.support.courses import build_course, key_of, march, table, write_course

WEIGHTS = {"homework": {"weight": 40, "drop_lowest": 1}, "exams": {"weight": 60}}


def standing(categories=WEIGHTS, **scores):
    listed = [
        {"exam": "", "name": name, "category": "homework" if name[0] == "h" else "exams"}
        for name in scores
    ]
    course = CourseDefinition(title="NLP", assignment=listed, categories=categories)
    given = {n: Score(s) if isinstance(s, str) else Score("marked", *s) for n, s in scores.items()}
    return standing_of(course, Student("007"), given)


def test_the_lowest_share_is_dropped_and_categories_are_weighed():
    found = standing(h1=(4, 5), h2=(10, 20), h3=(6, 10), final=(45, 50))
    assert (found.total, found.dropped) == (0.4 * 70 + 0.6 * 90, ["h2"])


def test_excused_and_awaited_work_weighs_nothing():
    assert standing(h1=(4, 5), h2="excused", h3="awaited", final="awaited").total == 80
    assert standing(h1="awaited").total_cell == ""


def test_a_pending_mark_holds_up_the_total():
    assert standing(h1=(4, 5), h2="pending").total_cell == "pending"


def test_with_no_categories_all_count_equally():
    assert standing({}, h1=(4, 5), final=(20, 50)).total == 60


def test_no_other_choice_of_drops_does_better():
    random = Random(1)
    for _ in range(200):
        maxima = [random.randint(1, 30) for _ in range(random.randint(1, 6))]
        scores = {f"h{at}": (random.randint(0, most), most) for at, most in enumerate(maxima)}
        kept = max(1, len(scores) - (drops := random.randint(0, 3)))
        shares = [Fraction(*each) for each in scores.values()]
        best = max(sum(some) / kept for some in combinations(shares, kept))
        found = standing({"homework": {"weight": 1, "drop_lowest": drops}}, **scores)
        assert found.total == pytest.approx(100 * best, abs=0.0051)


@pytest.mark.slow
def test_a_term_is_graded_and_goes_to_each_lms(desk):
    write_course(desk, 3)
    for name in ("hw1.toml", "hw2.toml"):
        desk.write(name, desk.read(name).replace("2027-", "2020-"))
    desk.write("hw3.toml", desk.read("hw3.toml").replace("2027-", "2127-"))
    desk.write("roster.csv", "id,name,username\n007,Seven,u7\ns02,Two,u2\ns03,Three,u3\n")
    build_course(desk)
    desk.write("in/hw1/a.json", key_of("hw1") | {"student": "007"})
    desk.write("in/hw1/b.json", key_of("hw1", "s02") | {"student": "s02"})
    desk.write("in/by-its-code.txt", desk.read("nlp/hw2/handout/s03.txt"))
    desk.write("in/whose.json", key_of("hw2") | {"student": "007"})
    desk.run("attendance", "nlp/hw2", "excused", "s02")
    said = desk.run("grade", "nlp", "in", "--no-feedback", status=1)
    assert "whose.json: nothing says which assignment" in said
    assert "hw2: 1 missed, 1 excused, 1 marked" in said
    assert [list(row.values())[2:] for row in table(desk).values()] == [
        ["10", "0", "", "50"],
        ["10", "excused", "", "100"],
        ["0", "0", "", "0"],
    ]
    told = json.loads(desk.run("grade", "nlp", "--json", "--no-feedback"))
    assert told["students"][0]["assignments"]["hw2"]["state"] == "missed"
    for system in ("canvas", "moodle", "blackboard", "d2l") * 2:
        desk.run("export", system, "nlp")
        header, *_, two, _ = csv.reader(desk.read(f"nlp/results/{system}-grades.csv").splitlines())
        grades = [cell for title, cell in zip(header, two, strict=True) if title[:3] in "HomNLP"]
        assert [cell.removesuffix(".00") for cell in grades] == [
            *("10", "EX" if system == "canvas" else "", "100")
        ]


@pytest.mark.slow
def test_a_release_gives_no_zero_to_work_that_is_not_yet_due(desk, serve_course):
    write_course(desk, 1, '[late]\ndue = "2027-03-10 12:00"\nextensions = { s02 = "2 days" }')
    desk.write("hw1.toml", desk.read("hw1.toml").replace("closes =", "# closes ="))
    desk.write("roster.csv", "id\n007\ns02\ns03\n")
    build_course(desk)
    served = serve_course()
    staff = served.client("instructor")
    served.client().post(f"{served.link('007')}/hw1/submit", json=key_of("hw1"))
    desk.run("release", "nlp/hw1")
    for day, cells in [(9, ["10", "", ""]), (11, ["10", "", "0"]), (13, ["10", "0", "0"])]:
        served.clock.time = march(day)
        rows = csv.DictReader(staff.get("/staff/gradebook.csv").text.splitlines())
        assert [row["hw1"] for row in rows] == cells


@pytest.mark.slow
def test_an_excused_student_is_told_so(desk, serve_course):
    write_course(desk, 1)
    build_course(desk)
    desk.run("attendance", "nlp/hw1", "excused", "s02")
    served = serve_course()
    pages = [served.client().get(served.link(student)).text for student in ("007", "s02")]
    assert ["You are excused" in page for page in pages] == [False, True]
