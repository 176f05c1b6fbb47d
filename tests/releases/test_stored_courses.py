"""Each folder in `courses/` holds a release's backup of a course, and what it showed of it."""

import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from stepmark.course.built_course import at_work_in_course
from stepmark.course.lti.marks import queue_marks
from stepmark.course.lti.platform import platform_of
from tests.releases.observing import run, within
from tests.releases.observing_a_course import (
    ADDRESS,
    COURSE,
    END_OF_TERM,
    browser,
    lms_of,
    observed_course,
)

RELEASES = sorted(Path(__file__).with_name("courses").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def expected(request, tmp_path, monkeypatch):
    """The folder is unpacked as that release left it, with no help from `restore`."""
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with ZipFile("backup.zip") as backup:
        backup.extractall()
    Path("folder").rename(COURSE)
    (COURSE / "results" / "gradebook.csv").unlink()
    return json.loads(Path("expected.json").read_text())


def test_it_gives_the_same_term(expected):
    assert within(observed_course(), expected) == expected


def test_its_backup_is_restored(expected):
    shutil.rmtree(COURSE)
    run("restore", "backup.zip", COURSE)
    assert within(observed_course(), expected) == expected


def test_marking_afresh_changes_no_released_mark(expected):
    for name in ("hw1", "hw2"):
        assert "would change nothing" in run("regrade", COURSE / name, f"{name}.toml")


@pytest.mark.slow
def test_its_course_file_still_builds_and_changes_nothing(expected):
    run("build", "course.toml", "--roster", "roster.csv", "--out", COURSE, "--no-keys")
    assert within(observed_course(), expected) == expected


def test_its_links_still_open(expected):
    own, staff = f"/s/{expected['students']['007']['link']}", expected["staff links"]["instructor"]
    with browser() as client:
        assert "Student Seven" in client.get(own).text
        assert "8.5 of 10" in client.get(f"{own}/hw2/feedback").text
        assert "No minus sign" in client.get(f"{own}/practice/progress").text
        client.get(f"/sign-in/{staff}")
        gradebook = client.get("/staff/gradebook.csv").content.decode("utf-8-sig")
        assert gradebook.splitlines() == expected["gradebook"].splitlines()
        assert "A visitor" in client.get("/staff/lms").text


def test_no_mark_is_queued_for_the_lms_again(expected):
    columns = {line_item: name for line_item, _, name, *_ in expected["lms"]["marks"]}
    with at_work_in_course(COURSE) as session:
        queue_marks(session, platform_of(session.store).scope, columns, END_OF_TERM)
        assert lms_of(session.store)["marks"] == expected["lms"]["marks"]


def test_no_link_is_mailed_twice(expected):
    assert "1 message to send, and 3 sent before" in run("mail", COURSE, "--url", ADDRESS)


@pytest.mark.slow
def test_no_feedback_is_mailed_twice(expected):
    """The log knows feedback by its text, so a release that rewords it would send it all again."""
    assert "1 message to send, and 6 sent before" in run("mail", COURSE, "--feedback")
