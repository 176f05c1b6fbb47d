import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from stepmark.web.lti.courier import Courier
from tests.support.browsing import QUIET, follow, needs
from tests.support.courses import key_of

pytestmark = pytest.mark.slow

STRICT = ["--test-third-party-cookie-phaseout", "--host-resolver-rules=MAP localhost 127.0.0.1"]


@pytest.fixture
def browser():
    path = needs(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET + STRICT)
        yield browser
        browser.close()


def framed(page, lms, address):
    page.goto(f"{lms.site}/frame?{urlencode({'src': address})}")
    return page.frame_locator("iframe")


def in_new_tab(page, frame):
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in a new tab").click()
    return opened.value


def test_a_term_in_the_lms_under_a_path_with_third_party_cookies_blocked(campus_on, browser, desk):
    campus = campus_on(path="/nlp")
    lms, served = campus.lms, campus.served
    own, page = browser.new_page(), browser.new_context().new_page()

    campus.register(context="")
    frame = framed(page, lms, "/start?user=teacher&hint=course")
    course_id = frame.get_by_label("Course id").input_value()
    own.goto(served.link("instructor", "instructor"))
    follow(own, "LMS")
    own.get_by_label("Course id").fill(course_id)
    own.get_by_role("button", name="Save the registration").click()
    expect(own.get_by_role("heading", name="Accounts")).to_be_visible()

    frame = framed(page, lms, "/start?user=teacher&hint=choose")
    frame.get_by_role("button", name="Homework 1").click()
    expect(frame.get_by_role("heading")).to_have_text("Linked")
    assert lms.links[0]["lineItem"]["scoreMaximum"] == 10
    tab = in_new_tab(page, framed(page, lms, "/start?user=teacher&hint=0"))
    expect(tab.get_by_role("heading", name="Assignments")).to_be_visible()

    page = browser.new_context().new_page()
    lms.enrol("three", name="S. Three")
    frame = framed(page, lms, "/start?user=three&hint=0")
    expect(frame.get_by_role("heading")).to_contain_text("needs to confirm")
    # An ordinary cookie is indeed blocked in this frame.
    setting = "document.cookie = 'plain=1; Secure; SameSite=None'; document.cookie"
    assert page.frames[1].evaluate(setting) == ""
    own.reload()
    own.get_by_label("Student’s id").fill("s03")
    own.get_by_role("button", name="Tie the account").click()
    expect(own.get_by_role("status")).to_contain_text("tied to s03")
    tab = in_new_tab(page, framed(page, lms, "/start?user=three&hint=0"))
    expect(tab).to_have_url(f"{served.link('s03')}/hw1")
    expect(tab.get_by_role("heading", name="Homework 1")).to_be_visible()

    campus.client.post(f"{tab.url}/submit", json=key_of("hw1", "s03"))
    desk.run("release", "nlp/hw1")
    Courier(served.site).make_round()
    assert lms.gradebook() == {(0, "three"): 10}

    # Where a frame keeps no cookie at all, the whole launch moves to a tab.
    page = browser.new_context().new_page()
    cookieless = campus.client.get(lms.login_address("seven", "0"))
    tab = in_new_tab(page, framed(page, lms, str(cookieless.next_request.url)))
    expect(tab).to_have_url(f"{served.link('007')}/hw1")
