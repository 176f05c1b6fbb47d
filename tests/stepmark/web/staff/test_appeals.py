import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from stepmark.review import appeals
from tests.stepmark.web.staff.conftest import confirm, found, set_mark
from tests.stepmark.web.staff.test_journeys import look
from tests.stepmark.web.staff.written_class import (
    change_item,
    step_of,
    tick_everyone,
    words,
    written,  # noqa: F401
)
from tests.support.browsing import follow, press

# ruff: noqa: F811


@pytest.fixture
def released(written):
    served = written()
    instructor = served.client("instructor")
    tick_everyone(instructor)
    assert confirm(instructor, "/staff/release").is_success
    return served


def allow(served, length="7"):
    return served.client("instructor").post("/staff/appeal-period", json={"length": length})


def feedback(served, student="007"):
    return served.client().get(served.link(student) + "/feedback")


def places(served):
    options = re.findall(r"<option value='(.*?)'", feedback(served).text)
    return {each["step"]: each for each in map(json.loads, options)}


def appeal(served, place, text="Please look again."):
    return served.client().post(served.link("007") + "/appeal", json=place | {"text": text})


def reply_form(client, question):
    page = client.get(f"/staff/review/{question}/appeals").text
    return {name: found(rf'name="{name}" value="(.*?)"', page) for name in ("handle", "seen")}


def test_appeals_are_bounded_in_time_length_and_number(released, monkeypatch):
    assert "Query a mark" not in feedback(released).text
    assert allow(released, "soon").status_code == 400
    assert "for 7 days" in allow(released).json()["said"]
    essay, count, why = places(released).values()
    for text in (" \n", "x" * 1001):
        assert appeal(released, essay, text).status_code == 400
    assert appeal(released, essay | {"seen": "old"}).status_code == 400
    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda _: appeal(released, essay).is_success, range(3)))
    assert "already queried" in appeal(released, essay, "Another").json()["error"]
    with monkeypatch.context() as patch:
        patch.setattr(appeals, "MOST_APPEALS", 1)
        assert "which is the most" in appeal(released, count).json()["error"]
    released.clock.time += timedelta(days=7)
    assert "is over" in appeal(released, why).json()["error"]
    assert len(released.site.store.decisions_to("appeal")) == 1
    assert "Please look again" not in feedback(released, "s02").text


def test_an_appeal_joins_the_review_list_until_it_has_a_reply(desk, released):
    allow(released)
    appeal(released, places(released)["count"], "=1+1 <script>x</script>, from Student Seven")
    desk.grade()
    assert "The student appeals: =1+1" in desk.read("exam/results/review.csv")
    ana = released.client("Ana")
    assert "1 appeal on Question 2" in words(ana.get("/staff/review"))
    page = ana.get("/staff/review/q2/appeals").text
    assert "&lt;script&gt;x&lt;/script&gt;, from [hidden]" in page
    assert not re.search("007|Seven", re.sub(r'value="[\w-]+"', "", page))

    stale = reply_form(ana, "q2") | {"reply": "No."}
    set_mark(released.client("instructor"), "007", "q2", "3", "Too generous")
    assert ana.post("/staff/review/q2/appeals", json=stale).status_code == 409
    body = reply_form(ana, "q2") | {"reply": "Agreed <b>", "score": "3.5"}
    statuses = [ana.post("/staff/review/q2/appeals", json=body).status_code for _ in range(2)]
    assert statuses == [200, 409]
    assert "Agreed &lt;b&gt;" in feedback(released).text
    assert "question’s mark was changed to 3.5 of 4 . It will show" in words(feedback(released))
    assert confirm(released.client("instructor"), "/staff/regrade").is_success
    assert "It will show" not in words(feedback(released))
    desk.grade()
    assert "appeals" not in desk.read("exam/results/review.csv")
    assert "Replied to the appeal on q2.count" in " ".join(
        desk.run("review", "exam", "007").split()
    )


def test_ticks_and_appeals_survive_push_rename_and_pull(desk, released, serve, database):
    allow(released)
    desk.run("push", "exam", "--database", database)
    hosted = serve(None, database)
    assert appeal(hosted, places(hosted)["count"]).is_success
    change_item(hosted.client("instructor"), "1", points="1")
    desk.run("rename", "exam", "007", "008")
    desk.run("pull", "exam", "--database", database)
    ana = released.client("Ana")
    body = reply_form(ana, "q2") | {"reply": "It is right."}
    assert ana.post("/staff/review/q2/appeals", json=body).is_success
    assert confirm(released.client("instructor"), "/staff/regrade").is_success
    desk.run("push", "exam", "--database", database)
    assert "Reply: It is right." in words(feedback(hosted, "008"))
    assert step_of(hosted, "008").score == 1


@pytest.mark.slow
def test_a_student_queries_a_mark_and_reads_the_reply(released, new_page):
    staff, student = new_page(), new_page()
    staff.goto(released.link("instructor", "instructor"))
    follow(staff, "Release")
    staff.get_by_label("Students can query").fill("48 hours\n")
    press(staff, "Set the time")
    expect(staff.locator("#said")).to_contain_text("for 2 days")
    look(staff, "appeal-period")

    student.goto(released.link("007") + "/feedback")
    student.get_by_label("Which mark").select_option(label="1(a): 3 of 5")
    student.get_by_label("Why do you think").fill("I <b>did</b> say that\nthe scores grow.")
    student.get_by_role("button", name="Send the query").dblclick()
    expect(student.locator("#appeals")).to_contain_text("Your query has arrived")

    follow(staff, "Review")
    follow(staff, "1 appeal on Question 1")
    staff.get_by_label("Reply").fill("So you did.")
    staff.get_by_label("New mark").fill("5")
    look(staff, "appeals")
    press(staff, "Send the reply")
    expect(staff.locator("#said")).to_contain_text("when the instructor regrades")
    student.reload()
    expect(student.locator("#appeals")).to_contain_text("Reply: So you did.")
    look(student, "appealed")
