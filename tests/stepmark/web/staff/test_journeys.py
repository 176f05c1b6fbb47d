"""In Chromium. Set STEPMARK_SCREENSHOTS to a folder to keep a picture of each page."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.stepmark.web.staff.conftest import glance, set_mark
from tests.support.browsing import fits_the_screen, follow, press

expect.set_options(timeout=30_000)


def look(page, name):
    assert fits_the_screen(page), name
    if folder := os.environ.get("STEPMARK_SCREENSHOTS"):
        path = Path(folder) / f"{name}-{page.viewport_size['width']}.png"
        page.screenshot(path=path, full_page=not page.locator("dialog[open]").count())


def test_the_instructor_overrides_releases_regrades_and_replaces_a_link(served, new_page):
    page = new_page()
    said = page.locator("#said")
    page.goto(served.link("instructor", "instructor"))
    look(page, "students")
    page.get_by_label("Find").fill("quillon")
    expect(page.locator("#shown")).to_have_text("1 of 4 shown")
    follow(page, "Quillon Varga")

    press(page, "Change 2(b) total")
    page.keyboard.type("0.5\n")
    expect(page.locator("#set")).to_contain_text("needs a reason")
    look(page, "set-mark")
    page.get_by_label("Reason").fill("It follows")
    press(page, "Set the mark")
    expect(said).to_have_text("The mark is set.")
    press(page, "Set the whole mark of Question 3")
    page.keyboard.type("4\n")
    expect(page.locator(".script-total")).to_have_text("Total: 8.5 of 12")
    page.get_by_text("The question").first.click()
    look(page, "script")

    follow(page, "Release")
    press(page, "Release 1 script…")
    look(page, "release")
    press(page, "Release")
    expect(said).to_have_text("Released the marks of 1 student.")

    follow(page, "Students")
    follow(page, "Quillon Varga")
    press(page, "Clear the override on 2(b) total")
    press(page, "Clear it")
    expect(page.get_by_text("The released total is 8.5")).to_be_visible()
    press(page, "Replace their link")
    press(page, "Replace it")
    assert page.get_by_label("The new link").input_value() == served.link("zq-701")
    follow(page, "a regrade")
    look(page, "regrade")
    press(page, "Apply these changes")
    expect(said).to_contain_text("changed the marks of 1 student")

    follow(page, "Report")
    expect(page.locator("h2").first).to_have_css("border-bottom-style", "solid")
    follow(page, "Back to the staff pages")
    with page.expect_download() as download:
        follow(page, "Download the gradebook")
    assert "zq-701,Quillon Varga,4,0,4,8" in download.value.path().read_text()

    press(page, "Sign out")
    expect(page.get_by_text("These pages are for staff")).to_be_visible()


def test_two_assistants_share_the_marking_by_keyboard(served, new_page):
    lecturer, ana, ben = new_page(), new_page(), new_page()
    lecturer.goto(served.link("instructor", "instructor"))
    follow(lecturer, "Assistants")
    for name, page in {"Ana": ana, "Ben": ben}.items():
        lecturer.get_by_label("Name", exact=True).fill(name)
        press(lecturer, "Add the assistant")
        page.goto(lecturer.get_by_label(f"The link of {name}", exact=True).input_value())
        look(page, "review")
        follow(page, "Question 3")
        expect(page.locator("#desk")).to_be_focused()
    look(lecturer, "assistants")
    look(ana, "open-question")
    essays = [page.locator(".script-written").inner_text() for page in (ana, ben)]
    assert essays[0] != essays[1]

    glance(ana)
    ana.keyboard.type("1.5\n")
    expect(ana.locator("#left")).to_have_text("2 answers left")
    ana.keyboard.press("b")
    expect(ana.locator(".script-written")).to_have_text(essays[0])
    glance(ana)
    ana.keyboard.type("7\n")
    expect(ana.locator("#fault")).to_contain_text("from 0 to 5")
    ana.keyboard.press("Escape")
    ana.keyboard.type("2.5\n")
    expect(ana.locator("#news")).to_have_text("Gave the last answer 2.5.")
    glance(ana)
    ana.keyboard.press("g")
    expect(ana.get_by_text("Others are at work")).to_be_visible()

    student = ["zq-701", "zq-702", "zq/7&3"][int(essays[1][6])]
    assert set_mark(served.client("instructor"), student, "q3", "3").is_success
    glance(ben)
    ben.keyboard.press("z")
    expect(ben.locator("#news")).to_contain_text("decided meanwhile by instructor")
    expect(ben.get_by_text("Nothing waits")).to_be_visible()

    follow(ben, "choose another question")
    follow(ben, "Question 2")
    for left, key in ((3, "a"), (2, "g")):
        expect(ben.locator("#left")).to_contain_text(str(left))
        look(ben, f"check-{left}")
        glance(ben)
        ben.keyboard.press(key)
    expect(ben.locator("#left")).to_have_text("1 answer left")
    press(lecturer, "Withdraw the link of Ben")
    press(lecturer, "Withdraw it")
    expect(lecturer.locator("#said")).to_contain_text("Ben no longer has a link")
    glance(ben)
    ben.keyboard.press("a")
    expect(ben.locator("#fault")).to_contain_text("These pages are for staff")

    made = [(d.stamp.who, d.details.get("score")) for d in served.site.store.decisions()]
    assert made[:5] == [("Ana", 1.5), ("Ana", 2.5), ("Ana", 5), ("instructor", 3), ("Ben", None)]
    assert [who for who, _ in made[5:]] == ["Ben"]
