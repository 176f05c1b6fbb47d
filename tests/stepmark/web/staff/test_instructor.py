import csv
import html
import re
import shutil
from pathlib import Path

from tests.stepmark.web.staff.conftest import (
    CLASS,
    Marker,
    confirm,
    found,
    set_mark,
    version_on_script,
)
from tests.support.online import TOTAL, WINDOW, Sitter, at, set_rules

FIRST, LAST = "zq-701", "zq-704"


def totals(instructor):
    rows = csv.DictReader(instructor.get("/staff/gradebook.csv").text.splitlines())
    return {row["id"]: row["total"] for row in rows}


def test_each_students_page_opens_from_the_list_and_their_text_stays_text(instructor):
    addresses = re.findall(r'href="(/staff/script.*?)"', instructor.get("/staff").text)
    pages = [instructor.get(html.unescape(address)).text for address in addresses]
    assert [found("<h1>(.*)</h1>", page) for page in pages] == [
        f"{name} ({id})" for id, name in CLASS.items()
    ]
    assert not re.search("<b>|<i>|<midterm>", " ".join(pages))
    assert instructor.get("/staff/script", params={"student": "x\0"}).status_code == 404


def test_every_kinds_script_and_doubts_can_be_shown(desk, serve):
    shutil.copytree(Path(__file__).parents[3] / "releases/0001/exam", desk.folder / "exam")
    served = serve()
    instructor, exam = served.client("instructor"), served.site.exam()
    pages = [instructor.get("/staff/script", params={"student": s.id}) for s in exam.students]
    assert {page.status_code for page in pages} == {200}
    waiting = re.findall(r'review/(.*?)".*\n.*"number">[1-9]', instructor.get("/staff/review").text)
    for question in waiting:
        marker = Marker(instructor, question)
        while marker.place:
            marker.decide("0")
    assert waiting
    assert not re.search('"number">[1-9]', instructor.get("/staff/review").text)


def test_the_list_and_the_release_follow_the_sitting_to_its_deadline(desk, serve):
    set_rules(desk, WINDOW)
    at(served := serve(), 1)
    instructor = served.client("instructor")

    def stages():
        return re.findall(r'data-shows="([a-z ]+)', instructor.get("/staff").text)

    Sitter(served).type({TOTAL: "0.69"})
    assert stages() == ["started", "not started"]
    Sitter(served, "s02").submit(1)
    assert stages() == ["started", "submitted"]
    assert "Still sitting the exam: 1 student" in instructor.get("/staff/release").text
    at(served, 121)
    assert "of 2 students" in confirm(instructor, "/staff/release").text
    assert "handed in at the deadline" in instructor.get("/staff").text
    assert "Total: 0.67 of 8" in Sitter(served).get("/feedback")


def test_the_gradebook_is_the_folders_own_byte_for_byte(marked, instructor):
    marked.edit("roster.csv", "Quillon", "=Quillón")
    marked.build("--no-keys")
    set_mark(instructor, FIRST, "q3", "4,5")
    set_mark(instructor, FIRST, "q2", "0.5", "a slip", step="total")
    download = instructor.get("/staff/gradebook.csv").content
    marked.grade()
    assert download == (marked.folder / "exam/results/gradebook.csv").read_bytes()
    assert marked.totals()[FIRST] == "9"


def test_a_mark_from_a_stale_page_or_with_no_reason_is_refused(marked, instructor):
    seen = version_on_script(instructor, FIRST, "q2")
    assert "needs a reason" in set_mark(instructor, FIRST, "q2", "1").text
    marked.run("override", "exam", FIRST, "q2", "2", "--reason", "x", "--by", "the lecturer")
    assert "meanwhile by the lecturer" in set_mark(instructor, FIRST, "q2", "1", "y", "", seen).text
    assert set_mark(instructor, FIRST, "q2", None).is_success


def test_a_student_with_no_script_can_be_marked_from_paper(instructor):
    for question in ("q1", "q2", "q3"):
        assert set_mark(instructor, LAST, question, "2").is_success
    assert totals(instructor)[LAST] == "6"


def test_release_does_only_what_its_page_said(instructor):
    set_mark(instructor, FIRST, "q3", "5")
    page = instructor.get("/staff/release").text
    assert all(words in page for words in ("Release 1 script?", "2 scripts waiting", "review list"))
    set_mark(instructor, "zq-702", "q3", "1")
    seen = found(r'name="seen" value="(\w+)"', page)
    assert instructor.post("/staff/release", json={"seen": seen}).status_code == 409
    assert "of 2 students" in confirm(instructor, "/staff/release").text


def test_a_decision_after_release_waits_for_a_regrade(marked, instructor):
    set_mark(instructor, FIRST, "q3", "5")
    confirm(instructor, "/staff/release")
    set_mark(instructor, FIRST, "q3", "3")
    preview = instructor.get("/staff/regrade").text
    assert ("total 9 of 12 → 7 of 12" in preview, totals(instructor)[FIRST]) == (True, "9")
    set_mark(instructor, FIRST, "q3", "4")
    seen = found(r'name="seen" value="(\w+)"', preview)
    assert instructor.post("/staff/regrade", json={"seen": seen}).status_code == 409
    assert confirm(instructor, "/staff/regrade", reason="second\0 marking").is_success
    assert totals(instructor)[FIRST] == "8"
    assert "second marking" in " ".join(marked.run("review", "exam", FIRST).split())


def test_a_replaced_link_is_dead_and_the_new_one_keeps_the_draft(marked, served, instructor):
    sitter = Sitter(served, LAST)
    sitter.type({TOTAL: "0.4242"})
    old = sitter.link
    new = instructor.post("/staff/script/link", json={"student": LAST}).json()["link"]
    assert sitter.client.get(old).status_code == 404
    sitter.link = new
    assert sitter.boxes() == {TOTAL: "0.4242"}
    table = instructor.get("/staff/links.csv").content
    assert table == (marked.folder / "exam/links.csv").read_bytes()
    assert (new in table.decode(), old in table.decode()) == (True, False)


def test_a_new_link_is_shown_even_if_the_file_of_links_cannot_be_replaced(
    marked, instructor, caplog
):
    (marked.folder / "exam/links.csv").mkdir()
    new = instructor.post("/staff/script/link", json={"student": LAST}).json()["link"]
    assert instructor.get(new).status_code == 200
    assert f"links.csv still has the old link of {LAST}" in caplog.text


def test_an_assistant_needs_a_name_of_their_own(instructor):
    def add(name):
        return instructor.post("/staff/assistants", json={"name": name}).status_code

    assert add("  Zoë   Ames ") == 200
    assert set(map(add, ["zoe\u0308 ames", "Instructor", " ", "a\0b", "x" * 61])) == {400}
    assert "The link of Zoë Ames" in instructor.get("/staff/assistants").text
    for action in ("replace", "withdraw"):
        assert instructor.post(f"/staff/assistants/{action}", json={"name": "x"}).status_code == 400


def test_the_report_allows_its_own_styles_and_no_others(instructor):
    reply = instructor.get("/staff/report")
    policy = reply.headers["content-security-policy"]
    assert ("sha256-" in policy, "unsafe" in policy) == (True, False)
    assert "Review list (6)" in reply.text
