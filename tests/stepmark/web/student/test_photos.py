import json
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

from stepmark.scan import page_identity
from stepmark.scan.phone import intake
from stepmark.scan.phone.photographs import every_photograph
from stepmark.scan.reading.boxes import BoxReading
from stepmark.store.pages import scanned_boxes, scans_on_record
from stepmark.web import rates
from tests.support.browsing import before_its_scripts, fits_the_screen
from tests.support.online import WINDOW, Sitter, at, held, set_rules
from tests.support.piles import PER_MM, Script
from tests.support.scanning import degraded, write_pile

EXAM = """
title = "Homework"
seed = "a seed that is long enough"
[[question]]
kind = "seq2seq-loss"
givens = { probabilities = [0.8, 0.7, 0.9] }
[[question]]
kind = "open"
prompt = "Why?"
"""


class Photographer(Sitter):
    def send(self, picture, status=200, name="photo.jpg"):
        content = write_pile(name, [picture]).read_bytes()
        reply = self.client.post(f"{self.link}/photos", content=content)
        assert reply.status_code == status, reply.text
        return reply.json()

    def shown(self):
        return json.loads(re.search(r'data-shown="(.*?)"', self.get("/photos"))[1])

    def box(self, step):
        scan = self.shown()[0]
        steps = [box.step for box in scanned_boxes(self.served.site.store, [scan])[scan]]
        return f"{scan}-{steps.index(step)}"

    def hand_in(self, status=200, **body):
        body.setdefault("without", [2, 3])
        return self.post(
            "photos/hand-in", status, shown=body.pop("shown", 0) or self.shown(), **body
        )


@pytest.fixture
def sit(desk, serve, monkeypatch):
    monkeypatch.setattr(rates, "PHOTOGRAPHS_PER_LINK", 50)

    def start(rules='hand_in = "photos"'):
        set_rules(desk, WINDOW + rules, exam=EXAM)
        at(served := serve(), 0)
        return Photographer(served), Script("007", {("q2", "answer"): "It is so"})

    return start


@pytest.fixture
def reads_as(monkeypatch):
    """Every box then reads alike, so that no test rests on the recogniser."""

    def set_reading(*reading):
        reader = lambda _, __, boxes: [BoxReading(*reading)] * len(boxes)  # noqa: E731
        monkeypatch.setattr(page_identity, "read_boxes", reader)

    set_reading("0.5")
    return set_reading


@pytest.mark.slow
def test_a_student_photographs_checks_and_hands_in(sit, new_page):
    student, script = sit()
    first, second = script.page_of("q1"), script.page_of("q2")
    for name, number in (("first.jpg", first), ("second.jpg", second)):
        write_pile(name, [degraded(script.pages[number - 1], PER_MM, Random(1), "phone", 200)])
    write_pile("torn.jpg", [script.without_code(second)])
    page = new_page()
    page.goto(student.link)
    page.locator("#files").set_input_files(["torn.jpg", "first.jpg"])
    page.get_by_text(f"Still missing: page {second}").wait_for()
    page.get_by_text("torn.jpg: This photograph cannot be read").wait_for()
    total = page.locator(f'[data-id="{student.box("total")}"] .text')
    total.fill("0.6x9")
    total.blur()
    page.get_by_text("Not read:").wait_for()
    total.fill("0.685")
    page.locator("#files").set_input_files("second.jpg")
    page.get_by_text("None is missing").wait_for()
    page.wait_for_load_state()
    assert total.input_value() == "0.685"
    assert fits_the_screen(page) and not held(student.served)
    for tick in page.locator("[required]").all():
        tick.check()
    page.get_by_role("button", name="Hand in").click()
    page.get_by_text("Your answers are handed in").wait_for()
    (answers,) = held(student.served)
    assert answers["q1"]["total"] == "0.685"

    page.goto(student.served.link("instructor", "instructor"))
    page.goto(f"{student.served.address}/staff/script?student=007")
    assert page.locator("img.crop").evaluate("c => c.decode().then(() => c.naturalWidth)") > 400
    page.get_by_role("link", name="See their photographs").click()
    page.get_by_role("cell", name="0.685").wait_for()
    assert fits_the_screen(page)


@pytest.mark.parametrize("doubt", [(), ("It can be read in two ways.",)])
def test_what_is_checked_before_the_script_arrives_is_handed_in(sit, reads_as, new_page, doubt):
    student, script = sit()
    reads_as("0.5", *doubt)
    student.send(script.pages[1])
    page = new_page()
    with before_its_scripts(page, f"{student.link}/photos"):
        can_choose_files = page.locator("#files").is_enabled()
        page.locator(f'[data-id="{student.box("total")}"] .text').fill("0.685")
        for tick in page.locator("[required]").all():
            tick.check()
        page.get_by_role("button", name="Hand in").click()
    page.get_by_role("button", name="Hand in").click()
    page.get_by_text("Your answers are handed in").wait_for()
    assert [answers["q1"]["total"] for answers in held(student.served)] == ["0.685"]
    assert not can_choose_files


def test_an_upload_keeps_nothing_but_the_student_s_own_pages(sit, reads_as):
    student, script = sit()
    other, store = Script("s02"), student.served.site.store
    assert student.send(other.pages[1], 400) == {"error": intake.NOT_YOURS}
    assert "as JPEG" in student.send(script.pages[1], 400, "page.pdf")["error"]
    assert not scans_on_record(store)
    assert student.send(np.hstack([other.pages[2], script.pages[1]])) == {"pages": [2]}
    (kept,) = scans_on_record(store)
    assert kept.sheet == script.code
    neighbour = Photographer(student.served, "s02")
    for who, status in ((student, 200), (neighbour, 404)):
        assert who.client.get(f"{who.link}/photos/{kept.number}.jpg").status_code == status
    neighbour.hand_in(400, shown=[kept.number])


def test_what_is_asked_is_the_same_whether_a_reading_is_right_or_wrong(sit, reads_as):
    student, script = sit()
    pages = []
    for text, name in (("0.69", "right.jpg"), ("7.77", "wrong.png")):
        reads_as(text)
        student.send(script.pages[1], name=name)
        page = student.get("/photos").replace(f'value="{text}"', "")
        pages.append(re.sub(r"\d+-\d+|\d+\.jpg|\[\d+\]", "", page))
    assert pages[0] == pages[1] and "I wrote this" not in pages[0]


def test_nothing_is_handed_in_that_the_student_has_not_seen_and_settled(sit, reads_as):
    student, script = sit()
    reads_as("0.5", "It can be read in two ways.")
    student.send(script.pages[1])
    assert "Page 3 has not been photographed" in student.hand_in(400, without=[])["error"]
    assert "Still to check: 4 readings" in student.hand_in(400)["error"]
    seen = student.shown()
    reads_as("0.25")
    student.send(script.pages[1], name="again.png")
    assert "have changed" in student.hand_in(400, shown=seen)["error"]
    assert not held(student.served)
    assert student.hand_in(boxes={student.box("total"): "0.7"}) == student.hand_in()
    assert [answers["q1"]["total"] for answers in held(student.served)] == ["0.7"]


def test_photographs_never_outrank_or_replace_what_staff_scan(desk, sit, reads_as):
    student, script = sit()
    student.send(script.pages[1], name="page.png")
    shown, total = student.shown(), student.box("total")
    student.hand_in(boxes={total: "0.69"})
    said = desk.run("scan", "exam", "page.png", status=1)
    photographed, scanned = student.served.site.store.attempts()["007"]
    assert photographed.is_photographed and scanned.answers["q1"]["total"] == "0.5"
    assert re.search("counts is the paper.*and not the student's own photographs", said)
    assert "own photographs" in student.served.client("instructor").get("/staff/conflicts").text
    assert "on paper" in student.send(script.pages[1], 400)["error"]
    student.hand_in(400, shown=shown, boxes={total: "0.68"})
    assert len(held(student.served)) == 2


def test_the_deadline_holds_and_the_instructor_may_take_what_was_never_confirmed(sit, reads_as):
    student, script = sit()
    student.send(script.pages[1])
    shown, staff = student.shown(), student.served.client("instructor")
    at(student.served, 120)
    assert "closed" in student.send(script.pages[2], 400)["error"]
    assert "closed" in student.hand_in(400, shown=shown)["error"]
    assert "but not handed in (1)" in staff.get("/staff/scans/pages").text
    for status in (200, 400):
        reply = staff.post("/staff/scans/photos/take", json={"sheet": script.code})
        assert reply.status_code == status
    (attempt,) = student.served.site.store.attempts()["007"]
    assert attempt.is_scanned and attempt.waiting


@pytest.mark.parametrize(
    ("way", "typed", "photos"), [("typed", 200, 400), ("photos", 409, 200), ("either", 200, 200)]
)
def test_only_what_the_instructor_allows_is_taken(sit, reads_as, way, typed, photos):
    student, script = sit(f'hand_in = "{way}"')
    student.post("submit", typed, answers={"q1": {"total": 1}})
    student.send(script.pages[1], photos)
    assert ("/photos" in student.get()) == (photos == 200)


def test_uploads_are_bounded_in_size_number_and_rate(sit, reads_as, monkeypatch):
    student, script = sit()
    address = f"{student.link}/photos"
    assert student.client.post(address, content=bytes(25_000_001)).status_code == 413
    monkeypatch.setattr(intake, "MOST_KEPT", 1)
    student.send(script.pages[1])
    assert "which is the limit" in student.send(script.pages[2], 400)["error"]
    monkeypatch.setattr(rates, "PHOTOGRAPHS_PER_LINK", 0)
    assert student.client.post(address, content=Path("photo.jpg").read_bytes()).status_code == 429
    assert len(every_photograph(student.served.site.store)) == 1
