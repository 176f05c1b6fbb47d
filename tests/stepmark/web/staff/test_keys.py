"""Keys and clicks as people really press them, in Chromium."""

import pytest
from playwright.sync_api import expect

from stepmark.scan.trust import box_queue
from stepmark.store.box_claims import box_claims
from tests.stepmark.web.staff.conftest import glance, set_mark
from tests.support.browsing import DESKTOP
from tests.support.scanned_scripts import asked, scan_and_file

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("new_page", [DESKTOP], ids=["desktop"], indirect=True),
]
expect.set_options(timeout=30_000)


def opened(served, page, address):
    page.goto(served.link("instructor", "instructor"))
    page.goto(served.address + address)
    return page


def stop_the_clock(page):
    """However slow the machine, the next key then comes at once after whatever appears."""
    page.evaluate("() => { const now = performance.now(); performance.now = () => now }")


@pytest.mark.parametrize("by_mouse", [False, True])
def test_a_doubled_press_marks_one_answer(served, new_page, by_mouse):
    page = opened(served, new_page(), "/staff/review/q3")
    expect(page.locator("#left")).to_have_text("3 answers left")
    glance(page)
    stop_the_clock(page)
    for _ in range(2):
        page.locator("[data-key=g]").click() if by_mouse else page.keyboard.press("g")
        expect(page.locator("#left")).to_have_text("2 answers left")
    expect(page.locator("#fault")).to_contain_text("nothing was recorded")
    assert len(served.site.store.decisions()) == 1


def test_keys_work_after_a_click_in_the_margin_and_a_comment_outlasts_a_new_mark(served, new_page):
    page = opened(served, new_page(), "/staff/review/q3")
    comment = page.get_by_label("Comment")
    comment.fill("Well put.")
    for key, score in (("g", 5), ("z", 0)):
        glance(page)
        page.mouse.click(3, 400)
        page.keyboard.press(key)
        expect(page.locator("#news")).to_have_text(f"Gave the last answer {score}.")
        page.keyboard.press("b")
        expect(comment).to_have_value("Well put.")
    comment.fill("")
    glance(page)
    page.locator("[data-key=g]").click()
    expect(page.locator("#news")).to_have_text("Gave the last answer 5.")
    assert [each.reason for each in served.site.store.decisions()] == ["Well put."] * 2 + [""]


def test_a_doubled_enter_confirms_one_grid_and_leaving_frees_the_next(
    built, serve, new_page, monkeypatch
):
    monkeypatch.setattr(box_queue, "GRID_SIZE", 1)
    for student in ("007", "s02"):
        scan_and_file(student, {("q2", "total", 0, 0): "0.89"}, written={})
    served = serve()
    page, store = opened(served, new_page(), "/staff/scans/boxes"), served.site.store
    expect(page.locator("#count")).to_have_text("2 boxes to check.")
    page.wait_for_load_state("networkidle")
    glance(page)
    stop_the_clock(page)
    page.mouse.click(3, 400)
    for _ in range(2):
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_have_text("1 box to check.")
    expect(page.locator("#notice")).to_contain_text("nothing was recorded")
    assert len(asked()) == len(box_claims(store, served.clock().timestamp())) == 1

    page.get_by_role("link", name="Review").click()
    for _ in range(100):
        if not (held := box_claims(store, served.clock().timestamp())):
            break
        page.wait_for_timeout(100)
    assert not held


def test_a_dialog_keeps_the_comment_and_ignores_a_double_clicks_second_half(served, new_page):
    set_mark(served.client("instructor"), "zq-701", "q3", "4", "Well put.")
    page = opened(served, new_page(), "/staff/script?student=zq-701")
    page.get_by_role("button", name="Set the whole mark of Question 3").click()
    page.keyboard.type("3")
    button = page.get_by_role("button", name="Set the mark")
    button.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator("#set [name=score]").fill("2")
    button.click()
    expect(page.locator("#said")).to_have_text("The mark is set.")
    made = [(each.details["score"], each.reason) for each in served.site.store.decisions()]
    assert made == [(4, "Well put."), (2, "Well put.")]


def test_search_ignores_accents_and_apostrophes(desk, serve, new_page):
    desk.write("roster.csv", "id,name\n1,Aoife O’Brien\n2,Søren Groß\n3,Łukasz Yıldız\n4,李明\n")
    desk.build("--no-keys")
    page = opened(serve(), new_page(), "/staff")
    searches = {"O'Brien": "Aoife", "obrien": "Aoife", "soren gross": "Søren", "SØREN": "Søren"}
    for typed, name in (searches | {"lukasz yildiz": "Łukasz", "李": "李明"}).items():
        page.get_by_label("Find").fill(typed)
        expect(page.locator("#students tbody tr:visible")).to_contain_text([name])
        expect(page.locator("#shown")).to_have_text("1 of 4 shown")
