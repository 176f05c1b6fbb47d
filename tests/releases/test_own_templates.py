"""Each folder in `own_templates/` is what `init --templates` copied in a release.

A user may have kept all of those files, or only the one that they changed.
"""

import shutil
from pathlib import Path

import jinja2
import pytest

from stepmark.store.pages import printed_sheet
from templates.environment import forget_templates
from tests.support.handwriting import key_of
from tests.support.pdfs import PIXELS_PER_MM, page_pictures, page_texts
from tests.support.scanned_scripts import in_session, right_texts, say, scan_and_file, sheet_of

FOLDERS = sorted(Path(__file__).with_name("own_templates").iterdir())
FILES = [path for folder in FOLDERS for path in sorted(folder.iterdir())]

# Between them, the questions have a graph, matrices, tables, formulas and options to tick.
EXAM = """\
title = "NLP"
seed = "a secret for the tests"
templates = "my-templates"
instructions = "Bring a pencil."

[[section]]
title = "Part A"
questions = ["q1", "q2"]

[[question]]
kind = "seq2seq-loss"
points = 3
givens = { probabilities = [0.8, 0.7, 0.9] }

[[question]]
kind = "cle"
points = 6
difficulty = "easy"

[[question]]
kind = "attention"
points = 5
difficulty = "easy"

[[question]]
kind = "concepts"
points = 2
count = 1
"""
NAME = "Student Seven"
TOTAL_BOX, WRONG_TOTAL = ("q1", "total", 0, 0), "9.87"
MARKS = "15 of 16"


@pytest.fixture
def loaded(monkeypatch):
    """The template files that are read."""
    paths, get_source = set(), jinja2.FileSystemLoader.get_source

    def noting(*arguments):
        _, path, _ = found = get_source(*arguments)
        paths.add(Path(path))
        return found

    forget_templates()
    monkeypatch.setattr(jinja2.FileSystemLoader, "get_source", noting)
    return paths


def words_in(path):
    text = " ".join(page_texts(path)) if path.endswith(".pdf") else Path(path).read_text("utf-8")
    return " ".join(text.split())


def is_drawn(box, page):
    """Whether there is ink all along the top and the left of where the box is said to be."""
    x, y, width, height = (
        round(box[name] * PIXELS_PER_MM) for name in ("x", "y", "width", "height")
    )
    top, left = (
        page[y - 3 : y + 4, x + 4 : x + width - 4],
        page[y + 4 : y + height - 4, x - 3 : x + 4],
    )
    return top.min(axis=0).max() < 230 and left.min(axis=1).max() < 230


def check_the_printing():
    for path in ("handout/007.pdf", "handout/007.txt", "keys/007.pdf", "print/room-a-sign-in.pdf"):
        assert NAME in words_in(f"exam/{path}"), path
    assert "Bring a pencil." in words_in("exam/handout/007.pdf")
    key = words_in("exam/keys/007.pdf")
    assert "ANSWER KEY" in key and "0.69" in key
    with in_session() as session:
        sheet = sheet_of(session, "007")
        (layout,), needed = printed_sheet(session.store, sheet.code)[1], right_texts(session, sheet)
    boxes, pages = layout.positions["boxes"], page_pictures("exam/handout/007.pdf")
    assert needed.keys() <= set(map(key_of, boxes))
    assert [box for box in boxes if not is_drawn(box, pages[box["page"] - 1])] == []


def check_the_marking():
    for path in ("007.pdf", "007.txt", "007.pages.pdf"):
        words = words_in(f"exam/results/feedback/{path}")
        assert MARKS in words and "0.69" in words, path
    for path in ("007.pdf", "007.txt"):
        words = words_in(f"exam/results/feedback/{path}")
        assert NAME in words and WRONG_TOTAL in words, path
    report = words_in("exam/results/report.html")
    assert "<dd>15</dd>" in report
    assert report.count("<svg") + report.count('<img src="data:image/') == 2


def check_an_exam_with(templates, version, desk, loaded):
    (own := desk.folder / "my-templates").mkdir()
    copies = {Path(shutil.copy(path, own)).resolve() for path in templates}
    desk.write("exam.toml", f"{version}\n{EXAM}")
    desk.write("roster.csv", f"id,name,room\n007,{NAME},A\n")
    desk.build("--split-by", "room")
    check_the_printing()
    scan_and_file("007", {TOTAL_BOX: WRONG_TOTAL})
    say("007", TOTAL_BOX, WRONG_TOTAL)
    desk.grade()
    check_the_marking()
    assert copies <= loaded


@pytest.mark.parametrize("version", ["", "version = 2"], ids=["roomy", "compact"])
@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_whole_folder_still_works(folder, version, desk, loaded):
    check_an_exam_with(folder.iterdir(), version, desk, loaded)


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_one_file_still_works_among_the_built_in_ones(path, desk, loaded):
    check_an_exam_with([path], "version = 2", desk, loaded)
