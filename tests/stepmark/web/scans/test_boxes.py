import io
import os
import re
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image

from stepmark.scan.trust import box_queue
from stepmark.scan.trust.paper import read_paper
from stepmark.store.pages import scan_image
from stepmark.web.scans.pictures import HERE, open_answer_pictures
from tests.stepmark.web.staff.conftest import glance
from tests.support.browsing import fits_the_screen
from tests.support.scanned_scripts import asked, in_session, right_texts, scan_and_file, sheet_of

LOSS, TOTAL = ("q2", "losses", 0, 1), ("q2", "total", 0, 0)


def dealt(client, **body):
    reply = client.post(f"{HERE}/next", json=body).json()
    tiles = re.findall(r'data-scan="(\d+)" data-box="(\d+)" data-shown="(.*?)"', reply["tiles"])
    return [(int(scan), int(box), shown) for scan, box, shown in tiles], reply


def grey(jpeg):
    return np.array(Image.open(io.BytesIO(jpeg)).convert("L"))


def test_assistants_get_different_scripts_and_see_neither_name_nor_key(built, serve, monkeypatch):
    monkeypatch.setattr(box_queue, "GRID_SIZE", 1)
    scan_and_file("007", {LOSS: "0.86"})
    scan_and_file("s02", {TOTAL: "<b>"})
    served = serve()
    ada, grace, mary = map(served.client, ("Ada", "Grace", "Mary"))
    (first,), reply = dealt(ada)
    (second,), other = dealt(grace)
    assert {first[2], second[2]} == {"0.86", "&lt;b&gt;"}
    assert dealt(ada)[0] == [first]
    assert dealt(mary)[1] | {"tiles": ""} == {"tiles": "", "waiting": 2, "with_others": 2}
    codes = [sheet.code for sheet in served.site.exam().sheets]
    for secret in "0.36", "0.69", "Student", "007", "s02", *codes:
        assert secret not in reply["tiles"] + other["tiles"]
    assert dealt(ada, left=[first[:2]])[0] == []
    assert dealt(mary)[0] == [first]
    served.clock.time += timedelta(minutes=5)
    assert len(dealt(ada)[0]) == 1
    assert ada.get(f"{HERE}/sheets/{codes[0]}").status_code == 403
    assert served.client().post(f"{HERE}/next", json={}).status_code == 403


def test_pictures_hide_the_name_and_an_open_answer_has_its_own(desk, serve):
    desk.write("exam.toml", desk.read("exam.toml") + '[[question]]\nkind="open"\nprompt="Why?"\n')
    desk.build("--no-keys")
    scan_and_file("007", written={})
    served = serve()
    ada, store = served.client("Ada"), served.site.store
    (attempt,) = store.attempts()["007"]
    ((crop, whole),) = open_answer_pictures(store, attempt, "q3").items()
    scan = read_paper(store, attempt.sheet).boxes["q3", "answer", 0, 0].scan
    raw, masked = grey(scan_image(store, scan)), grey(ada.get(whole).content)
    for margin in np.s_[: 25 * 6], np.s_[-12 * 6 :]:
        assert raw[margin].min() < 100 and np.ptp(masked[margin]) < 10
    assert masked.min() < 100 and grey(ada.get(crop).content).shape[1] > 174 * 6
    for address in "1/page.jpg", "1/0.jpg", f"{scan}/999.jpg", "99/page.jpg", "2/answers/no.jpg":
        assert ada.get(f"{HERE}/{address}").status_code == 404


@pytest.mark.parametrize("box, status", [({"scan": 99}, 200), ({"box": -1}, 400)])
def test_a_box_that_does_not_exist_is_not_saved(built, serve, box, status):
    scan_and_file("007", {LOSS: "0.86"})
    ada = serve().client("Ada")
    ((scan, index, shown),), _ = dealt(ada)
    body = {"scan": scan, "box": index, "shown": shown, "text": "0.36"} | box
    assert ada.post(f"{HERE}/read", json=body).status_code == status
    assert ada.post(f"{HERE}/save", json={"boxes": [body]}).status_code == status
    assert asked() == [LOSS]


def shoot(page, name):
    assert fits_the_screen(page)
    if folder := os.environ.get("STEPMARK_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/boxes-{name}-{page.viewport_size['width']}.png")


def test_the_journey_from_pending_to_marked_and_an_appeal(built, serve, new_page):
    from playwright.sync_api import expect

    with in_session() as session:
        sheet = sheet_of(session, "007")
        words = [key for key in right_texts(session, sheet) if key[0] == "q1"][:9]
    doubts = dict.fromkeys(words, "The ink runs over the edge.")
    scan_and_file("007", {LOSS: "0.3b"}, doubts=doubts, written={})
    scan_and_file("s02", {TOTAL: "0.89"}, written={TOTAL: "0.89"})
    served, page = serve(), new_page()
    page.goto(served.link("Ada", "assistant"))
    page.goto(served.address + HERE)
    expect(page.locator("#count")).to_have_text("11 boxes to check.")
    page.wait_for_load_state("networkidle")
    shoot(page, "grid")
    loss = page.get_by_label("2(a) losses")
    loss.press("?")
    expect(page.locator("#whole-page img")).to_be_visible()
    shoot(page, "page")
    page.keyboard.press("Escape")
    expect(loss).to_be_focused()

    for tile in page.locator(".tile").all():
        tile.evaluate("tile => tile.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(60)
    glance(page)
    loss.press("Enter")
    expect(page.locator("#notice")).to_contain_text("1 box would count for nothing")
    page.keyboard.type("0,36")
    expect(page.get_by_text("Read as 0.36")).to_be_visible()
    shoot(page, "typed")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Saved. Read as 0.36")).to_be_visible()
    assert len(asked()) == 10
    loss.press("Enter")
    expect(page.locator("#count")).to_have_text("No box waits for a person.")
    page.get_by_role("button", name="Previous grid").click()
    expect(loss).to_have_value("0,36")
    built.grade("--no-feedback")
    assert built.totals() == {"007": "8", "s02": "7.33"}

    page.goto(served.link("instructor", "instructor"))
    page.goto(f"{served.address}{HERE}/sheets/{sheet.code}")
    expect(page.get_by_text("Corrected by Ada")).to_have_count(1)
    shoot(page, "script")
    total = page.get_by_label("total, row 1").last
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    total.fill("0.96")
    total.press("Enter")
    expect(page.get_by_text("Saved. Read as 0.96")).to_be_visible()
    # The pause after the typing ends only now, and its echo must leave the outcome standing.
    with page.expect_request_finished(lambda request: request.url.endswith("/read")):
        page.clock.run_for(1000)
    page.wait_for_timeout(100)
    expect(page.get_by_text("Saved. Read as 0.96")).to_be_visible()
    built.grade("--no-feedback")
    assert built.totals()["007"] == "7.33"


def test_a_grid_is_not_confirmed_unseen_or_lost_with_the_connection(built, serve, new_page):
    from playwright.sync_api import expect

    scan_and_file(
        "007", {LOSS: "0.86", TOTAL: "0.89"}, doubts={LOSS: "Faint.", TOTAL: "Faint."}, written={}
    )
    served, page = serve(), new_page()
    page.route("**/*.jpg", lambda route: route.abort())
    page.goto(served.link("Ada", "assistant"))
    page.goto(served.address + HERE)
    loss = page.get_by_label("2(a) losses")
    page.wait_for_load_state("networkidle")
    page.unroute("**/*.jpg")
    glance(page)
    loss.press("Enter")
    expect(page.locator("#notice")).to_contain_text("pictures have not come")
    page.wait_for_function(
        "() => [...document.querySelectorAll('.tile img')].every(i => i.naturalWidth)"
    )
    page.get_by_label("2(b) total").press("Escape")
    page.context.set_offline(True)
    loss.fill("0.36")
    loss.press("Enter")
    expect(page.locator("#notice")).to_contain_text("cannot be reached")
    assert asked() == [LOSS, TOTAL]
    page.context.set_offline(False)
    loss.press("Enter")
    expect(page.locator("#count")).to_contain_text("You left 1 box")
    assert asked() == [TOTAL]


def test_boxes_are_checked_on_postgresql_and_come_home(built, database, serve):
    scan_and_file("007", {LOSS: "0.86"})
    built.run("push", "exam", "--database", database)
    ada, grace = serve(None, database).client("Ada"), serve(None, database).client("Grace")
    ((scan, box, shown),), _ = dealt(ada)
    assert dealt(grace)[0] == []
    body = {"boxes": [{"scan": scan, "box": box, "shown": shown, "text": "0.36"}]}
    for _ in "first", "repeated":
        assert ada.post(f"{HERE}/save", json=body).json() == {"late": []}
    built.run("pull", "exam", "--database", database)
    record = " ".join(built.run("review", "exam", "007").split())
    assert record.count("Corrected the scan of q2.losses") == 1 and "Ada" in record
    assert "(007): 8 of 8" in record
