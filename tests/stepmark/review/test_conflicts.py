"""When two submissions compete, both are kept and a person is told."""

import pytest

from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.records import LATE_ONLINE, SENT_ONLINE, Attempt, Stamp
from tests.stepmark.exam.test_sittings import key_of, sheets
from tests.stepmark.web.staff.conftest import confirm, found
from tests.support.browsing import fits_the_screen, follow
from tests.support.scanned_scripts import STAMP, in_session, scan_and_file, scan_sheet, sheet_of

ONE_BOX = {"q2": {"total": 0.69}}
TOLD = "Submissions compete"
PAGE = "/staff/conflicts/student?student=007"


def arrive(source, answers=ONE_BOX):
    with in_session() as session:
        code = sheet_of(session, "007").code
        session.store.take_in([Attempt("007", code, answers, source + "ABC", 2e9)], Stamp.now())


def choose(desk, *words, status=0):
    return " ".join(desk.run("choose", "exam", *words, status=status).split())


@pytest.fixture
def rivals(built):
    scan_and_file("007")
    arrive(SENT_ONLINE)
    return built


@pytest.mark.parametrize("rule", ["last", "first", "best"])
@pytest.mark.parametrize("is_paper_first", [True, False])
def test_paper_counts_over_a_file_until_staff_choose(desk, rule, is_paper_first):
    desk.edit("exam.toml", "seed =", f'submission = "{rule}"\nseed =')
    desk.build("--no-keys")
    file = desk.write("a.json", {"student": "007", "answers": ONE_BOX})
    if not is_paper_first:
        desk.grade(file)
    scan_and_file("007")
    assert "stepmark choose exam 007" in desk.grade(file)
    assert desk.totals()["007"] == "8"
    assert TOLD not in choose(desk, "007", 2 if is_paper_first else 1)
    assert TOLD not in desk.grade(desk.write(file, desk.read(file)))
    assert desk.totals()["007"] == "0.67"


def test_staff_are_told_everywhere_see_both_and_can_choose_again(rivals):
    for command in ("grade exam", "review exam 007", "export moodle exam --force"):
        assert TOLD in rivals.run(*command.split())
    assert TOLD in rivals.read("exam/results/review.csv")
    assert "007: Until you choose, what counts is the paper" in choose(rivals)
    assert "total 8 of 8 0.67 of 8" in choose(rivals, "007")
    assert "no number 3" in choose(rivals, "007", 3, status=2)
    choose(rivals, "007", 2, "--reason", "retyped with leave")
    assert rivals.totals()["007"] == "0.67"
    assert TOLD not in rivals.read("exam/results/review.csv")
    choose(rivals, "007", 1)
    assert rivals.totals()["007"] == "8"
    assert "retyped with leave" in " ".join(rivals.run("review", "exam", "007").split())


def test_a_choice_stands_but_is_asked_again_when_more_arrives(rivals):
    choose(rivals, "007", 2)
    assert TOLD in rivals.grade(rivals.write("b.json", rivals.perfect("007")))
    assert rivals.totals()["007"] == "0.67"


def test_a_make_up_outranks_an_earlier_choice(rivals):
    choose(rivals, "007", 2)
    rivals.build("--no-keys", "--make-up", "007")
    script = key_of(sheets()[-1], student="007", sheet=sheets()[-1].code)
    assert TOLD not in rivals.grade(rivals.write("b.json", script))
    assert rivals.totals()["007"] == "8"


def test_a_choice_changes_released_marks_only_by_a_regrade(rivals):
    assert TOLD in rivals.run("release", "exam")
    assert "regrade" not in choose(rivals, "007", 1)
    assert "only with a regrade" in choose(rivals, "007", 2)
    assert rivals.totals()["007"] == "8"
    rivals.run("regrade", "exam", "--apply")
    assert rivals.totals()["007"] == "0.67"


def test_late_changes_count_only_if_staff_choose_them(built):
    arrive(LATE_ONLINE)
    assert TOLD in built.grade()
    assert built.totals()["007"] == ""
    assert "Number 0, which counts" in choose(built, "007")
    assert TOLD not in choose(built, "007", 0)
    choose(built, "007", 1)
    assert built.totals()["007"] == "0.67"


def test_late_changes_leave_released_marks_in_peace(built):
    built.grade(built.write("a.json", built.perfect("007")))
    built.run("release", "exam")
    arrive(LATE_ONLINE)
    said = built.grade()
    assert [TOLD in said, "regrade" in said] == [True, False]


@pytest.fixture
def spare(desk):
    desk.build("--no-keys", "--spares", 1)
    return sheets()[-1]


def scan_spare(spare):
    with in_session() as session:
        scan_sheet(session, spare, without=["q1"])
        file_scripts(session, [spare.code], STAMP)


def test_a_spare_replaces_no_script_and_can_be_untied(desk, spare):
    scan_and_file("007")
    scan_spare(spare)
    assert "say which counts" in desk.run("assign", "exam", spare.code, "007")
    assert desk.totals()["007"] == "8"
    choose(desk, "007", 2)
    assert desk.totals()["007"] == "pending"
    assert "is student 007's" in desk.run("assign", "exam", spare.code, "s02", "--undo", status=2)
    assert TOLD not in desk.run("assign", "exam", spare.code, "--undo")
    assert (desk.totals()["007"], sheets()[-1].student.id) == ("8", "")
    assert "not tied" in desk.run("assign", "exam", spare.code, "--undo", status=2)
    desk.run("assign", "exam", spare.code, "s02")
    assert desk.totals() == {"007": "8", "s02": "pending"}


def test_untying_a_spare_puts_back_the_answers_that_moved_to_it(desk, spare):
    desk.grade(desk.write("a.json", key_of(spare, student="007")))
    before = desk.totals()
    desk.run("assign", "exam", spare.code, "007")
    assert desk.totals() != before
    assert "Kept as" not in desk.run("assign", "exam", spare.code, "--undo")
    assert desk.totals() == before


def test_work_in_the_browser_never_moves_to_a_spare(desk, spare):
    arrive(SENT_ONLINE, key_of(spare)["answers"])
    assert "fits better" not in desk.run("assign", "exam", spare.code, "007")


def test_each_sheet_keeps_the_marks_that_were_set_on_it(desk, spare):
    desk.grade(desk.write("a.json", desk.perfect("007")))
    desk.run("override", "exam", "007", "q1", "1", "--reason", "on their own sheet")
    desk.run("assign", "exam", spare.code, "007")
    script = {"student": "007", "sheet": spare.code, "answers": ONE_BOX}
    desk.grade(desk.write("b.json", script))
    choose(desk, "007", 2)
    desk.run("override", "exam", "007", "q1", "4", "--reason", "on the spare")
    assert desk.totals()["007"] == "4.67"
    choose(desk, "007", 1)
    assert desk.totals()["007"] == "3"


@pytest.mark.slow
def test_the_staff_pages_tell_of_it_and_refuse_a_choice_on_what_has_changed(rivals, serve):
    served = serve()
    client = served.client("instructor")
    for address in ("/staff", "/staff/release", "/staff/script?student=007"):
        assert "/staff/conflicts" in client.get(address).text.split("<main")[1]
    assert served.client("Ada").get(PAGE).status_code == 403
    body = {"student": "007", "place": 2}
    body["seen"] = found(r'name="seen" value="(\w+)"', client.get(PAGE).text)
    arrive(LATE_ONLINE, {"q2": {"total": 1}})
    assert client.post("/staff/conflicts/choose", json=body).status_code == 409
    assert confirm(client, "/staff/release").status_code == 200


@pytest.mark.slow
def test_the_instructor_chooses_in_the_browser(rivals, serve, new_page):
    served, page = serve(), new_page()
    page.goto(served.link("instructor", "instructor"))
    follow(page, "Choose which count")
    follow(page, "Student Seven")
    page.get_by_role("heading", name="Number 2: 0.67 of 8").wait_for()
    assert fits_the_screen(page)
    page.get_by_role("button", name="Count number 2").click()
    page.get_by_role("button", name="Count it").click()
    page.get_by_text("what counts is now the answers from the browser").wait_for()
    assert TOLD not in rivals.grade()
    assert rivals.totals()["007"] == "0.67"
