"""Each numbered folder holds an exam that a release stored, and what that release showed of it.

The number is the revision of its store.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from stepmark.scan.trust.paper import read_paper
from stepmark.store import schema
from tests.releases.observing import observed, run, within
from tests.support.scanned_scripts import in_session, sheet_of

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
WITH_A_PAGE = [each for each in RELEASES if (each / "page.jpg").exists()]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def expected(request, tmp_path, monkeypatch):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("expected.json").read_text())


def test_the_latest_revision_of_the_store_is_among_them():
    assert RELEASES[-1].name.startswith(schema.REVISION)


def in_any_words(seen):
    """A pending script is not released, so its feedback may be reworded. Its numbers must stay."""
    unreleased = [student for student in seen["marks"].values() if student["status"] == "pending"]
    for student in unreleased:
        for question in (student["questions"] or {}).values():
            for step in question["steps"].values():
                step["feedback"] = re.findall(r"-?\d+(?:\.\d+)?", step["feedback"])
    return seen


def test_it_gives_the_same_problems_and_marks(expected):
    assert in_any_words(within(observed(), expected)) == in_any_words(expected)


def test_marking_afresh_changes_no_released_mark(expected):
    assert "would change nothing" in run("regrade", "exam", "exam.toml")


def test_its_exam_file_still_builds_and_issues_nothing_new(expected):
    said = run("build", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--no-keys")
    assert "0 sheets newly issued" in said


@pytest.mark.slow
@pytest.mark.parametrize("expected", WITH_A_PAGE, ids=lambda folder: folder.name, indirect=True)
def test_a_page_that_it_printed_is_scanned_after_the_sheets_are_printed_again(expected):
    page = json.loads(Path("page.json").read_text())
    run("build", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--no-keys")
    run("scan", "exam", "page.jpg", status=1)  # The other pages are missing.
    with in_session() as session:
        boxes = read_paper(session.store, sheet_of(session, page["student"]).code).boxes
    read = [[*key, box.ink.text] for key, box in boxes.items() if box.ink.text]
    assert sorted(read) == sorted(page["written"])


def test_the_drill_history_is_read_whole(expected):
    stats = run("drill", "--stats")
    lines = [line.split() for line in stats.splitlines()]
    drilled = {line[0] for line in lines if line and line[0] in expected["drilled"] and "1" in line}
    assert drilled == expected["drilled"].keys()
