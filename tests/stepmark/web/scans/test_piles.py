import json
import zipfile
from pathlib import Path

from stepmark.scan.uploaded_pile import read_upload
from stepmark.store.pages import scans_on_record
from tests.support.browsing import fits_the_screen, follow
from tests.support.piles import Script
from tests.support.scanning import write_pile

HERE = "/staff/scans/piles"


def upload(client, name, content):
    reply = client.post(HERE, params={"name": name}, content=content)
    assert reply.status_code == 200, reply.text
    return json.loads(reply.text.splitlines()[-1])


def test_an_assistant_uploads_a_pile_and_is_told_what_is_amiss(built, serve, new_page):
    script = Script("007")
    write_pile("pile.pdf", [script.pages[1], script.without_code(3)])
    served, page = serve(), new_page()
    page.goto(served.link("Ada", "assistant"))
    follow(page, "Upload scans")
    page.locator("#files").set_input_files(["pile.pdf", built.write("notes.txt", "Room 2")])
    page.get_by_text("notes.txt: this is not a PDF").wait_for()
    said = page.locator("#outcomes").inner_text()
    assert "pile.pdf: 2 pages: 1 read, from 1 sheet." in said
    assert "pile.pdf, page 2 is unreadable" in said and "still missing" in said
    assert "007" not in said and script.code not in said
    assert fits_the_screen(page)
    (attempt,) = served.site.store.attempts()["007"]
    assert attempt.is_scanned and attempt.stamp.who == "Ada"


def test_only_staff_may_upload_and_a_file_sent_again_changes_nothing(built, serve):
    with zipfile.ZipFile("pile.zip", "w") as archive:
        archive.write(write_pile("a.png", Script("007").pages[1:2]))
    served, content = serve(), Path("pile.zip").read_bytes()
    assert served.client().post(HERE, params={"name": "a.zip"}, content=b"PK").status_code == 403
    client = served.client("Ada")
    assert upload(client, "../pile.zip", content) == upload(client, "again.zip", content)
    assert [scan.file for scan in scans_on_record(served.site.store)] == ["_pile.zip/a.png"]


def test_an_upload_that_is_stopped_files_its_pages_and_can_go_on(built, serve):
    site, path = serve().site, write_pile("pile.pdf", Script("007").pages[1:3]).resolve()
    steps = read_upload(site.session(), path, site.stamp("Ada"))
    assert [next(steps).done, next(steps).done] == [0, 1]
    steps.close()
    assert len(site.store.attempts()["007"]) == 1
    assert vars(next(read_upload(site.session(), path, site.stamp("Ada")))) == {"done": 0, "of": 1}
