import pytest

from stepmark.store.connection import open_store
from stepmark.web.push_pull import pull
from tests.stepmark.web.staff.conftest import confirm, found
from tests.support.browsing import follow, press

IN_BASE_2 = {"q2": {"losses": [0.32, 0.51, 0.15], "total": 0.98}}
COST = {"question": "q2", "mistake": "log-base-2"}


@pytest.fixture
def instructor(built, serve):
    built.grade(built.write("a.json", {"student": "007", "answers": IN_BASE_2}), "--no-feedback")
    return serve().client("instructor")


def set_cost(client, cost):
    address = f"/staff/cost?question=q2&mistake=log-base-2&cost={cost}"
    return confirm(client, address, **COST, cost=cost)


def total(desk):
    desk.grade("--no-feedback")
    return desk.totals()["007"]


def test_a_cost_is_shown_then_set_and_outlasts_the_exam_file(built, instructor):
    built.run("release", "exam")
    assert 'name="mistake" value="log-base-2"' in instructor.get("/staff/report").text
    preview = instructor.get("/staff/cost", params=COST | {"cost": "25 %"}).text
    assert "Student Seven" in preview and "0.67 of 8 → 1.5 of 8" in preview
    seen = found(r'name="seen" value="(\w+)"', preview)
    statuses = [
        instructor.post("/staff/cost", json=COST | {"cost": cost, "seen": seen}).status_code
        for cost in ("50", "25", "25")
    ]
    assert (statuses, total(built)) == ([409, 200, 409], "1.5")
    assert "mistake_costs = { log-base-2 = 0.25 }" in built.read("exam/results/report.html")
    assert "log-base-2 stays at 25% of the question" in " ".join(built.build("--no-keys").split())
    assert "would change nothing" in built.run("regrade", "exam", "exam.toml", "--apply")
    built.write("exam.toml", built.read("exam.toml") + "mistake_costs = { log-base-2 = 0.5 }\n")
    built.run("regrade", "exam", "exam.toml", "--apply")
    assert total(built) == "1"
    assert set_cost(instructor, "").is_success
    built.run("regrade", "exam", "exam.toml", "--apply")
    assert total(built) == "0.67"


def test_a_folder_takes_in_a_cost_that_was_set_on_the_server(built, instructor, tmp_path):
    (copy := tmp_path / "copy.db").write_bytes((built.folder / "exam/stepmark.db").read_bytes())
    assert set_cost(instructor, "0").is_success
    with open_store(copy) as home, open_store(built.folder / "exam/stepmark.db") as host:
        pull(home, host)  # As every push does first.
        for store in (home, host):
            assert store.exam().definition["questions"][1]["mistake_costs"] == {"log-base-2": 0}


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"cost": "101"}, "from 0 to 100"),
        ({"cost": "nan"}, "from 0 to 100"),
        ({"question": "q9"}, "no question"),
        ({"mistake": "typo"}, "log-base-2"),
    ],
)
def test_a_bad_cost_is_refused(instructor, wrong, said):
    reply = instructor.get("/staff/cost", params=COST | {"cost": "5"} | wrong)
    assert reply.status_code == 400 and said in reply.text


def test_a_name_that_the_question_lacks_is_an_error_that_lists_the_choices(desk):
    desk.write("exam.toml", desk.read("exam.toml") + "mistake_costs = { log-base2 = 0.5 }\n")
    said = " ".join(desk.build("--no-keys", status=2).split())
    assert "question q2" in said and "'log-base2'. Choose from" in said and "log-base-2" in said
    assert not (desk.folder / "exam").exists()


def test_in_a_browser_a_cost_is_set_and_the_student_goes_on_to_practise(built, serve, new_page):
    built.grade(built.write("a.json", {"student": "007", "answers": IN_BASE_2}), "--no-feedback")
    built.run("release", "exam")
    served, page = serve(), new_page()
    page.goto(served.link("instructor", "instructor"))
    follow(page, "Report")
    page.get_by_label("Cost").fill("25")
    page.get_by_role("button", name="See who is affected").click()
    press(page, "Set the cost and regrade")
    page.get_by_text("The cost is set, and 1 total changed.").wait_for()
    page.goto(served.link("007") + "/feedback")
    assert "Total: 1.5 of 8" in page.inner_text("main")
    page.get_by_role("link", name="Practise").first.click()
    assert "/practice/seq2seq-loss/medium/" in page.url and "loss" in page.inner_text("h1")
