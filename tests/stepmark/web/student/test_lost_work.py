"""Typed work when the connection is really cut, and when there are two devices."""

import pytest

from stepmark.store.records import LATE_ONLINE
from tests.support.browsing import fits_the_screen, press
from tests.support.online import ESSAY, LOSS, TOTAL, WINDOW, WITH_ESSAY, at, box, held, saved
from tests.support.relay import relay_to

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow


@pytest.fixture
def connect(sit, new_page):
    """Gives the student, and their page behind a relay."""

    def start(rules=WINDOW):
        sitter = sit(rules, exam=WITH_ESSAY)
        relay, page = relay_to(sitter.served), new_page()
        page.goto(relay.through(sitter.link))
        return sitter, relay, page

    return start


def offline(page):
    page.evaluate("dispatchEvent(new Event('offline'))")
    expect(page.get_by_text("There is no connection")).to_be_visible()


def test_two_devices_keep_both_essays_until_the_student_chooses(connect, new_page):
    sitter, relay, phone = connect()
    box(phone, ESSAY).fill("One.")
    saved(phone)
    (laptop := new_page()).goto(sitter.link)
    relay.cut()
    box(phone, ESSAY).fill("One. Two.")
    offline(phone)
    at(sitter.served, 5)
    laptop.reload()
    box(laptop, ESSAY).fill("One. Three.")
    saved(laptop)

    relay.mend()
    for page in (phone, laptop):
        saved(page, "Saved, in two versions")
        expect(box(page, ESSAY)).to_have_value("One. Three.")
        expect(page.locator(".versions blockquote")).to_have_text("One. Two.")
    press(laptop, "Submit…")
    expect(laptop.locator("#gaps")).to_contain_text("Question 3: a box has two versions")
    press(phone, "Choose one")
    expect(phone.locator(".versions")).to_be_in_viewport()
    assert fits_the_screen(phone)
    press(phone, "Put both in the box")
    saved(phone), saved(laptop)
    expect(box(laptop, ESSAY)).to_have_value("One. Three.\n\nOne. Two.")
    expect(laptop.locator(".versions")).to_have_count(0)


def test_a_version_that_turns_up_while_handing_in_is_shown_first(connect):
    sitter, relay, page = connect(WINDOW + "attempts = 1")
    relay.cut()
    box(page, ESSAY).fill("Here.")
    press(page, "Submit…")
    offline(page)
    page.route("**/draft", lambda route: route.abort())
    sitter.type({ESSAY: "There."})
    relay.mend()
    # Both in one turn, so that no retry comes between them.
    page.evaluate("addEventListener('click', () => (window.pressed = true), true)")
    page.route(
        "**/draft",
        lambda route: route.continue_() if page.evaluate("window.pressed") else route.abort(),
    )
    press(page, "Hand in")
    expect(page.locator("#fault")).to_contain_text("Nothing was handed in")
    assert not held(sitter.served)


def test_a_lost_reply_does_not_set_a_device_against_itself(connect):
    sitter, relay, page = connect()
    relay.loses_replies = True
    box(page, ESSAY).fill("One.")
    offline(page)
    assert sitter.boxes() == {ESSAY: "One."}
    box(page, ESSAY).fill("One. Two.")
    relay.mend()
    saved(page)
    assert sitter.boxes() == {ESSAY: "One. Two."} and not sitter.type({})["others"]


@pytest.mark.parametrize("ending", ["time runs out", "handed in elsewhere"])
def test_changes_that_never_arrived_are_shown_and_kept_for_staff(desk, connect, ending):
    sitter, relay, page = connect(WINDOW + "attempts = 1")
    box(page, TOTAL).fill("1")
    saved(page)
    relay.cut()
    for name, text in {TOTAL: "0.69", LOSS: "0.22", ESSAY: "Because."}.items():
        box(page, name).fill(text)
    again = page.context.new_page()
    page.close()
    if ending == "time runs out":
        at(sitter.served, 121)
    else:
        sitter.post("hand-in", changes={})
    relay.mend()
    again.goto(relay.through(sitter.link))
    expect(again.get_by_text("Changes that were not handed in")).to_be_visible()
    expect(again.locator(".uncounted")).to_have_count(3)
    expect(box(again, ESSAY)).to_have_value("Because.")
    assert fits_the_screen(again) and again.evaluate("localStorage.length") == 0
    counted, late = sitter.served.site.store.attempts()["007"]
    assert counted.answers == {"q2": {"total": "1"}}
    assert late.source.startswith(LATE_ONLINE) and late.answers["q3"] == {"answer": "Because."}


def test_a_student_with_no_connection_is_warned_against_reloading(connect):
    _, relay, page = connect()
    box(page, TOTAL).click()
    relay.cut()
    offline(page)
    expect(page.locator("#trouble")).to_contain_text("Do not reload")
    page.on("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    expect(box(page, TOTAL)).to_be_editable()


def test_an_essay_that_is_too_long_is_said_to_be_cut(connect):
    sitter, _, page = connect()
    box(page, ESSAY).focus()
    page.keyboard.insert_text("字" * 20_001)
    expect(page.get_by_text("It holds 20,000 characters")).to_be_visible()
    saved(page)
    assert len(sitter.boxes()[ESSAY]) == 20_000
    box(page, ESSAY).fill("Shorter.")
    expect(page.get_by_text("It holds 20,000 characters")).to_have_count(0)
