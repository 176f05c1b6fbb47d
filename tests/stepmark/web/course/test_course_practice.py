"""Practice under a student's course link."""

import math
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import stepmark
from stepmark.practice.course_history import history_of
from stepmark.practice.tally import would_show
from stepmark.store.connection import open_store
from stepmark.store.practice_tries import tries_by_student
from stepmark.web.practice.addresses import address_of
from tests.support.browsing import follow
from tests.support.courses import build_course, key_of, march, write_course

pytestmark = pytest.mark.slow

PROBLEM = "/practice/seq2seq-loss/easy/5"


def in_base_ten(key):
    losses = [round(loss / math.log(10), 2) for loss in key["losses"]]
    return key | {"losses": losses, "total": round(sum(losses), 2)}


@pytest.fixture
def course(desk):
    write_course(desk)
    build_course(desk)
    return desk


def hand_in(served, name, change=dict):
    answers = {"q1": change(key_of(name)["answers"]["q1"])}
    served.client().post(
        f"{served.link('007')}/{name}/submit", json={"answers": answers}
    ).raise_for_status()
    return stepmark.mark(stepmark.open_exam(f"nlp/{name}").problems("007")["q1"], answers["q1"])


def show_all(client, address):
    done = []
    for _ in address_of("seq2seq-loss", "easy", "", "5").problem.key():
        reply = client.post(f"{address}/show", json={"done": done})
        assert client.post(f"{address}/show", json={"done": done}).json() == reply.json()
        done.append(reply.json()["done"])
    return len(done)


def counts(served):
    """Made it, made it again, and persists."""
    text = served.client("instructor").get("/staff/mastery").text
    assert "Student Seven" not in text
    return re.findall(r'<td class="number">(\d+)</td>', text)


def test_practice_starts_from_a_mistake_once_it_is_released(course, serve_course):
    served = serve_course(path="/nlp")
    client, own = served.client(), served.link("007") + "/practice"
    mistake = hand_in(served, "hw1", in_base_ten).steps["losses"].mistake
    assert "nothing here yet" in client.get(f"{own}/progress").text
    assert counts(served) == []
    course.run("release", "nlp/hw1")
    assert "from your marked work" in client.get(f"{own}/progress").text
    assert "nothing here yet" in client.get(served.link("s02") + "/practice/progress").text
    target = client.get(f"{own}/next").headers["location"]
    assert target.startswith(own[own.index("/nlp/s/") :])
    kind, difficulty, seed = target.partition("?")[0].split("/")[-3:]
    assert would_show(address_of(kind, difficulty, "", seed).problem, mistake)
    assert counts(served) == ["1", "0", "1"]
    served.clock.time = march(3)
    hand_in(served, "hw2")
    course.run("release", "nlp/hw2")
    assert counts(served) == ["1", "0", "0"]


def test_only_a_real_link_is_remembered_and_only_once(course, serve_course):
    served = serve_course()
    client = served.client()
    assert "/s/" not in client.get(PROBLEM).text
    show_all(client, PROBLEM)
    assert client.post(f"/s/{'0' * 32}{PROBLEM}/show", json={}).status_code == 404
    assert client.get(f"/s/{'0' * 32}{PROBLEM}").status_code == 404
    assert tries_by_student(served.site.store) == {}
    steps = show_all(client, served.link("007") + PROBLEM)
    tries = tries_by_student(served.site.store)["007"]
    assert len(tries) == steps
    assert [each.score for each in history_of([], tries)] == [0]
    assert served.client("an assistant").get("/staff/mastery").status_code == 403
    assert client.get("/staff/mastery").status_code == 403


def test_history_comes_back_from_postgresql_and_is_erased(course, serve_course, database):
    served = serve_course(database=database)
    steps = show_all(served.client(), served.link("007") + PROBLEM)
    course.run("push", "nlp", "--database", database)
    with open_store(Path("nlp/course.db")) as home:
        assert len(tries_by_student(home)["007"]) == steps
        course.run("erase", "nlp", "007", "--yes", "--database", database)
        assert tries_by_student(home) == tries_by_student(served.site.store) == {}


def test_a_student_makes_a_mistake_and_then_clears_it(course, serve_course, chromium):
    served, page = serve_course(), chromium.new_page()

    def answer(value):
        values = value if isinstance(value, list) else [value]
        for at, each in enumerate(values):
            page.locator(".posed input[data-box]").nth(at).fill(str(each))
        with page.expect_response(re.compile("/check")):
            page.locator(".posed").get_by_role("button", name="Check").click()

    def work(slips):
        key = address_of(*page.url.split("/")[-3:-1], "", page.url.split("/")[-1]).problem.key()
        for done, (name, value) in enumerate(key.items(), 1):
            if slips and name == "losses":
                answer(in_base_ten(key)[name])
            answer(value)
            expect(page.locator("#steps .outcome")).to_have_count(done)
        follow(page, "Your practice")

    page.goto(served.link("007"))
    follow(page, "Practice")
    expect(page.get_by_text("Your instructor sees")).to_be_visible()
    page.goto(served.link("007") + PROBLEM)
    work(slips=True)
    expect(page.get_by_text("To work on")).to_be_visible()
    assert counts(served) == ["1", "0", "1"]
    served.clock.time = march(20)
    follow(page.locator("main"), "Next for you")
    work(slips=False)
    expect(page.get_by_text("from 2 problems")).to_be_visible()
    assert counts(served) == ["1", "0", "0"]
