"""A student's exam in Chromium, at desktop and phone size."""

import pytest

from stepmark.exam.online.forms import form_of
from tests.conftest import EXAM
from tests.support.browsing import before_its_scripts, fits_the_screen
from tests.support.online import LOSS, TOTAL, WINDOW, at, box, held, saved, set_rules

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
pytestmark = pytest.mark.slow

CHOICES = """
[[question]]
kind = "concepts"
[[question.givens.questions]]
prompt = "Which?"
options = [{ text = "x", why = "X" }, { text = "y", why = "Y" }]
answer = "A"

[[question]]
kind = "open"
prompt = "Why?"
"""


@pytest.fixture
def visit(sit, new_page):
    def start(rules=WINDOW, minutes=0, exam=EXAM):
        sitter, page = sit(rules, minutes, exam), new_page()
        page.goto(sitter.link)
        return page, sitter

    return start


def focused(page):
    return page.evaluate("""() => {
        const input = document.activeElement, step = input.closest("[data-step]");
        return step ? `${step.dataset.step}:${input.dataset.box}` : input.id;
    }""")


def test_start_cannot_be_pressed_until_it_works(sit, new_page):
    sitter, page = sit(WINDOW + "time_limit = 30"), new_page()
    with before_its_scripts(page, sitter.link):
        expect(page.locator("#start")).to_be_disabled()
    page.locator("#start").click()
    expect(page.locator("#clock")).to_contain_text("min")


def test_the_whole_exam_by_keyboard_alone(desk, visit):
    page, sitter = visit(WINDOW + 'time_limit = 30\nfeedback = "at once"')
    exam, keys = sitter.served.site.exam(), page.keyboard
    texts = form_of(exam.definition, exam.sheets[0]).texts(desk.perfect("007")["answers"])

    def tab_to(target):
        for _ in range(200):
            keys.press("Tab")
            if (name := focused(page)) == target:
                return
            if texts.get(name):
                keys.insert_text(texts[name])
        raise AssertionError(f"Tab never reaches {target}")

    tab_to("start")
    keys.press("Enter")
    expect(page.locator("#clock")).to_contain_text("min")
    assert fits_the_screen(page)
    tab_to("submit")
    keys.press("Enter")
    expect(page.locator("#gaps")).to_have_text("Every part has something in it.")
    tab_to("hand-in")
    keys.press("Enter")
    receipt = page.locator("#receipt").inner_text()
    assert sitter.served.site.store.attempts()["007"][0].source.endswith(receipt)
    page.get_by_role("link", name="See your marks").press("Enter")
    expect(page.get_by_text("Total: 8 of 8")).to_be_visible()
    page.locator("summary").last.press("Enter")
    expect(page.locator(".worked-answer").last).to_contain_text("0.69")
    assert fits_the_screen(page)


def test_typing_is_read_back_saved_and_merged_with_another_device(visit, new_page):
    page, sitter = visit()
    other = new_page()
    other.goto(sitter.link)
    box(page, TOTAL).press_sequentially("0,25")
    box(page, LOSS).fill("1 2")
    expect(page.get_by_text("0,25 read as 0.25")).to_be_visible()
    expect(page.get_by_text("'1 2' is not a number")).to_be_visible()
    expect(page.locator("#saving")).to_have_text("Saved")
    assert page.evaluate("localStorage.length") == 0

    box(other, "q1.total:0,0").fill("-3")
    saved(other)
    expect(box(other, TOTAL)).to_have_value("0,25")
    page.reload()
    expect(box(page, "q1.total:0,0")).to_have_value("-3")
    expect(page.get_by_text("0,25 read as 0.25")).to_be_visible()


def test_work_typed_offline_outlives_the_page_and_yields_only_to_newer_work(visit):
    page, sitter = visit()
    context = page.context
    context.set_offline(True)
    box(page, TOTAL).fill("0.69")
    box(page, LOSS).fill("older")
    expect(page.get_by_text("There is no connection")).to_be_visible()
    context.set_offline(False)
    expect(page.locator("#saving")).to_have_text("Saved")
    assert sitter.boxes() == {TOTAL: "0.69", LOSS: "older"}

    context.route("**/draft", lambda route: route.abort())
    box(page, TOTAL).fill("0.7")
    box(page, LOSS).fill("old")
    state = context.storage_state()
    page.close()
    at(sitter.served, 5)
    sitter.type({LOSS: "newer"})
    again = context.browser.new_context(storage_state=state).new_page()
    again.goto(sitter.link)
    saved(again, "Saved, in two versions")
    expect(box(again, LOSS)).to_have_value("newer")
    expect(again.locator(".versions blockquote")).to_have_text("old")
    assert sitter.boxes() == {TOTAL: "0.7", LOSS: "newer"}
    again.context.close()


def test_a_receipt_that_is_lost_on_its_way_is_fetched_again(visit):
    page, sitter = visit(WINDOW + "attempts = 2")
    page.route("**/hand-in", lambda route: (route.fetch(), route.abort()), times=1)
    box(page, TOTAL).fill("0.69")
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("You have no receipt yet")).to_be_visible()
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("#receipt")).to_be_in_viewport()
    expect(page.locator("main")).to_contain_text("1 attempt left")
    assert len(held(sitter.served)) == 1


def test_changes_that_went_with_a_last_attempt_are_not_called_late(visit):
    page, sitter = visit(WINDOW + "attempts = 1")
    page.route("**/draft", lambda route: route.abort())
    page.route("**/hand-in", lambda route: (route.fetch(), route.abort()))
    box(page, TOTAL).fill("0.69")
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("You have no receipt yet")).to_be_visible()
    page.unroute("**/draft")
    expect(page.locator("#receipt")).to_be_visible()
    assert held(sitter.served) == [{"q2": {"total": "0.69"}}]


def test_at_the_deadline_the_page_hands_over_to_a_receipt(visit):
    page, sitter = visit(minutes=119.98)
    box(page, TOTAL).fill("0.69")
    saved(page)
    at(sitter.served, 120)
    expect(page.get_by_text("handed in at the deadline")).to_be_visible()
    assert held(sitter.served) == [{"q2": {"total": "0.69"}}]


def test_what_is_typed_after_the_deadline_does_not_count_and_the_student_is_told(visit):
    page, sitter = visit()
    box(page, TOTAL).fill("1")
    saved(page)
    at(sitter.served, 121)
    box(page, TOTAL).fill("0.69")
    expect(page.get_by_text("Changes that were not handed in")).to_be_visible()
    expect(page.locator("#receipt")).to_be_visible()
    expect(box(page, TOTAL)).to_have_value("0.69")
    expect(box(page, TOTAL)).not_to_be_editable()


def test_the_dialog_forgets_an_unread_box_that_another_device_has_mended(visit):
    page, sitter = visit()
    box(page, TOTAL).fill("1 2")
    expect(page.get_by_text("'1 2' is not a number")).to_be_visible()
    saved(page)
    sitter.type({TOTAL: "1"})
    page.get_by_role("button", name="Submit").click()
    gaps = ["Question 1: nothing answered", "Question 2: nothing in (a)"]
    expect(page.locator("#gaps li")).to_have_text(gaps)


def test_a_single_choice_can_be_left_with_enter_and_cleared(visit):
    page, sitter = visit(exam=EXAM + CHOICES)
    page.get_by_role("radio").first.check()
    page.keyboard.press("Enter")
    assert focused(page) == "q4.answer:0,0"
    saved(page)
    assert len(sitter.boxes()) == 1
    page.get_by_role("button", name="Clear my choice").click()
    expect(page.get_by_role("radio").first).not_to_be_checked()
    saved(page)
    assert sitter.boxes() == {}


def test_the_waiting_page_follows_an_opening_that_is_moved_earlier(desk, sit, new_page):
    sitter, page = sit(WINDOW, -30), new_page()
    page.clock.install()
    page.goto(sitter.link)
    set_rules(desk, WINDOW.replace("09:00", "08:30"))
    page.clock.run_for(20_000)
    expect(box(page, TOTAL)).to_be_visible()


def test_a_jump_of_the_devices_clock_does_not_end_the_time(visit):
    page, _ = visit()
    page.context.set_offline(True)
    page.evaluate("() => { const real = Date.now; Date.now = () => real() + 86_400_000 }")
    expect(page.locator("#clock")).to_contain_text("At most 1 h 59 min left")
    page.context.set_offline(False)
    expect(page.locator("#clock")).to_have_text("1 h 59 min left")


@pytest.mark.parametrize(("counts", "is_warned"), [("last", True), ("best", False)])
def test_the_dialog_warns_before_work_that_was_on_time_becomes_late(visit, counts, is_warned):
    late = '\n[late]\ndue = "2027-03-15 09:20"\npenalty = "10% per day"\n'
    page, sitter = visit(WINDOW + late, exam=f'submission = "{counts}"\n{EXAM}')
    sitter.submit(0.69)
    for minutes, is_shown in ((10, False), (30, is_warned)):
        at(sitter.served, minutes)
        box(page, LOSS).fill(str(minutes))
        saved(page)
        page.click("#submit")
        expect(page.locator("#becomes-late")).to_be_visible(visible=is_shown)
        page.click("#back")
