from random import Random

import pytest
from playwright.sync_api import expect

from exercises.engine.rubric import RubricItem
from stepmark.exam.rubrics import Changes, Edit, step_rubric
from tests.stepmark.web.staff.conftest import Marker, confirm, found, glance
from tests.stepmark.web.staff.test_journeys import look
from tests.stepmark.web.staff.written_class import (
    EXAM,
    GROWS,
    SATURATES,
    change_item,
    step_of,
    tick,
    tick_everyone,
    words,
    written,  # noqa: F401
)
from tests.support.browsing import follow, press
from tests.support.scanned_scripts import scan_and_file

# ruff: noqa: F811


def add(client, text, points=""):
    body = {"step": "answer", "text": text, "points": points}
    return client.post("/staff/review/q1/rubric/add", json=body)


def test_every_item_earns_full_marks_and_no_ticks_leave_the_range():
    random = Random(1)
    for _ in range(200):
        filed = [RubricItem(text="a", points=random.randint(1, 7)) for _ in range(7)]
        out_of = random.randint(1, 999) / 100
        rubric = step_rubric(filed, Changes((Edit("-", "b", -0.7), Edit("+", "c", 0.7))), out_of)
        assert rubric.score("1234567") == out_of
        assert 0 <= rubric.score(random.sample("1234567+-", 4)) <= out_of


def test_marks_follow_an_items_points_but_released_ones_wait_for_a_regrade(written):
    served = written()
    instructor = served.client("instructor")
    tick_everyone(instructor)
    assert step_of(served, "007").feedback == "The softmax saturates (+3)."
    assert "on 2 answers" in change_item(instructor, "1", points="2,5").json()["said"]
    assert [step_of(served, each).score for each in ("007", "s02")] == [2.5, 2.5]
    assert confirm(instructor, "/staff/release").is_success
    change_item(instructor, "2", points="1")
    assert "No decision or submission has come" in instructor.get("/staff/release").text
    change_item(instructor, "1", points="4")
    assert step_of(served, "007").score == 2.5
    assert "marks of 2 students lack" in instructor.get("/staff/release").text
    assert confirm(instructor, "/staff/regrade").is_success
    assert "The softmax saturates (+4)." in words(instructor.get(served.link("007") + "/feedback"))

    instructor.post("/staff/rubrics/q1/hide", json={"step": "answer", "is_hidden": True})
    assert confirm(instructor, "/staff/regrade").is_success
    assert "The softmax saturates" not in words(instructor.get(served.link("007") + "/feedback"))
    assert step_of(served, "007").score == 4


def test_staff_add_items_once_and_a_typed_mark_stays(written):
    served = written()
    ana, instructor = served.client("Ana"), served.client("instructor")
    vague, again = (add(ana, text, "−1").json()["item"] for text in ("Vague", " vague "))
    comment = add(ana, "See <lecture> 4").json()["item"]
    assert vague == again
    assert {add(ana, "More", bad).status_code for bad in ("6", "x", "1/2", "0.001")} == {400}
    marker = Marker(ana, "q1").find("No idea")
    tick(marker, "1", vague, comment, reason="Close.")
    tick(marker, "2", score="4.5")
    assert change_item(ana, vague, points="-2").is_success
    change_item(instructor, "2", points="1")
    told = "The softmax saturates (+3). Vague (-2). See <lecture> 4. Close."
    assert (step_of(served, "s02").score, step_of(served, "s02").feedback) == (1, told)
    assert step_of(served, "007").score == 4.5
    assert "$" not in step_of(served, "007").feedback

    assert change_item(instructor, vague, points="0", seen="old").status_code == 409
    change_item(instructor, vague, points="-1")
    page = instructor.get("/staff/review/q1/rubric").text
    seen = page.split(f'"item": "{vague}"')[1].split('"seen": "')[1][:16]
    body = {"step": "answer", "item": vague, "seen": seen, "text": "Vague", "points": "-2"}
    assert ana.post("/staff/review/q1/rubric/change", json=body).status_code == 403


def test_equal_answers_are_marked_and_corrected_together(written):
    served = written("It  saturates.", "it saturates")
    ana = Marker(served.client("Ana"), "q1")
    first = ana.place
    assert "1 equal answer" in ana.card
    tick(ana, "2")
    assert [step_of(served, each).score for each in ("007", "s02")] == [2, 2]
    ana.ask("back", handle=first["handle"], step="")
    tick(ana, "1")
    assert [step_of(served, each).score for each in ("007", "s02")] == [3, 3]


def test_an_equal_answer_that_changes_meanwhile_is_left_out(desk, written):
    served = written("Same", "Same")
    instructor = Marker(served.client("instructor"), "q1")
    other = "s02" if "student=007" in instructor.card else "007"
    desk.grade(desk.write("again.json", {"student": other, "answers": {"q1": {"answer": "New"}}}))
    tick(instructor, "1")
    assert step_of(served, other).verdict == "pending"


def test_a_written_step_is_marked_by_itself_and_never_with_another_problems(written):
    served = written()
    ana = Marker(served.client("Ana"), "q2")
    assert ana.place["step"] == "why"
    assert "2(b)" in ana.card
    assert "equal answer" not in ana.card
    tick(ana, "9", status=409)
    while ana.place:
        tick(ana, "1")
    assert [step_of(served, "007", "q2", step).score for step in ("count", "why")] == [2, 2]
    n = served.site.exam().definition.questions[1].problem_on(served.site.exam().sheets[0]).givens.n
    assert step_of(served, "007", "q2", "why").feedback.startswith(f"The first of the {n} words")


def test_a_mark_sheet_has_a_row_for_the_written_step_alone(desk, written):
    served = written()
    desk.run("override", "exam", "--blank", "marks.csv")
    desk.write("marks.csv", desk.read("marks.csv").replace("Seven,2,,", "Seven,2,0.5,"))
    desk.run("override", "exam", "--file", "marks.csv")
    assert [step_of(served, "007", "q2", step).score for step in ("count", "why")] == [2, 0.5]


@pytest.mark.slow
def test_a_written_step_on_paper_comes_as_its_crop_and_scans_are_never_equal(desk, serve):
    desk.write("exam.toml", EXAM)
    desk.build("--no-keys")
    for student in ("007", "s02"):
        scan_and_file(student, {("q2", "why", 0, 0): "(written)"}, written={})
    client = serve().client("Ana")
    assert "equal answer" not in Marker(client, "q1").card
    ana = Marker(client, "q2")
    assert ana.place["step"] == "why"
    assert client.get(found('class="crop" src="(.*?)"', ana.card)).content.startswith(b"\xff\xd8")


def test_a_name_in_a_written_step_is_hidden(written):
    assert "Seven" not in Marker(written().client("Ana"), "q2").find("[hidden]").card


def test_the_exam_files_points_change_by_regrade_and_its_items_keep_their_places(desk, written):
    served = written()
    tick_everyone(served.client("Ana"))
    change_item(served.client("instructor"), "1", points="4")
    for items in (f"{GROWS}, {SATURATES}", GROWS, f'"Neat", {SATURATES}, {GROWS}'):
        desk.write("exam.toml", EXAM.replace(f"{SATURATES}, {GROWS}", items))
        assert "other rubric items" in desk.run("regrade", "exam", "exam.toml", status=2)
    desk.write("exam.toml", EXAM.replace("points = 5", "points = 10"))
    desk.run("regrade", "exam", "exam.toml", "--apply", "--reason", "worth more")
    assert step_of(served, "007").score == 8
    desk.write("exam.toml", EXAM.replace("points = 3", "points = 2").replace("saturates", "sags"))
    desk.run("regrade", "exam", "exam.toml", "--apply", "--reason", "equal shares")
    assert step_of(served, "007").feedback == "The softmax sags (+2.5)."


@pytest.mark.slow
def test_ticking_by_keys(written, new_page):
    served, page = written("It saturates", "it saturates."), new_page()
    page.goto(served.link("instructor", "instructor"))
    page.goto(served.address + "/staff/review/q1")
    expect(page.locator("#left")).to_have_text("2 answers left")
    page.keyboard.press("Enter")
    expect(page.locator("#fault")).to_contain_text("Tick an item")
    page.keyboard.type("122nToo <i>short</i>")
    page.keyboard.press("Tab")
    page.keyboard.type("-0.5\n")
    expect(page.locator("#sum")).to_have_text("to 2.5")
    look(page, "ticks")
    glance(page)
    page.keyboard.press("Enter")
    expect(page.locator("#news")).to_have_text("Gave the last answer and 1 equal one 2.5.")
    follow(page, "Change the rubric")
    press(page, "Change The softmax saturates")
    page.locator("#change").get_by_label("Points").fill("4")
    press(page, "Change it")
    expect(page.locator("#said")).to_contain_text("on 2 answers")
    look(page, "rubric")
    assert step_of(served, "s02").score == 3.5

    page.goto(served.address + "/staff/review/q2")
    expect(page.locator("#left")).to_have_text("2 answers left")
    glance(page)
    page.keyboard.type("1m1.5")
    look(page, "written-step")
    page.keyboard.press("Enter")
    expect(page.locator("#news")).to_have_text("Gave the last answer 1.5.")
