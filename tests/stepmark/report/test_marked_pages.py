import subprocess
import sys

import numpy as np
import pypdfium2
import pytest

from stepmark.scan import page_identity
from stepmark.scan.reading.boxes import BoxReading
from tests.support.handwriting import key_of
from tests.support.pdfs import page_texts
from tests.support.piles import PER_MM, Script, area
from tests.support.scanning import write_pile

PAGES = "exam/results/feedback/*.pages.pdf"
# Base 10 in place of the natural logarithm.
MISTAKEN = {("q2", "losses"): [0.1, 0.15, 0.05], ("q2", "total"): 0.3}


def scan_without_fault(desk, monkeypatch, script, name, pages=slice(None), status=0):
    """Each box is read as it was written, so that the marks do not rest on the recogniser."""
    on_pages = (
        [script.texts.get(key_of(box), "") for box in script.layout["boxes"] if box["page"] == page]
        for page in range(1, len(script.pages) + 1)[pages]
    )
    texts = filter(None, on_pages)
    monkeypatch.setattr(page_identity, "read_boxes", lambda *_: list(map(BoxReading, next(texts))))
    desk.run("scan", "exam", write_pile(name, script.pages[pages]), status=status)


@pytest.fixture
def mistaken(built, monkeypatch):
    script = Script("007", MISTAKEN)
    scan_without_fault(built, monkeypatch, script, "007.pdf")
    scan_without_fault(built, monkeypatch, Script("s02"), "s02.pdf")
    return script


def inks_at(script, question, step):
    """For each of the step's boxes, the strongest colour at its top right corner."""
    with pypdfium2.PdfDocument("exam/results/feedback/007.pages.pdf") as pdf:
        for box in script.layout["boxes"]:
            if (box["question"], box["step"]) == (question, step):
                page = np.array(pdf[box["page"] - 1].render(PER_MM * 25.4 / 72).to_pil(), int)
                corner = page[area(box["x"] + box["width"] - 1.5, box["y"], 1.5)]
                tint = (corner - corner.mean(axis=2, keepdims=True)).max(axis=(0, 1))
                yield ("red", "green", "blue")[tint.argmax()] if tint.max() > 25 else None


def test_each_answer_has_its_sign_and_the_margin_says_why(built, mistaken):
    assert set(inks_at(mistaken, "q1", "tree")) == {"green"}
    assert list(inks_at(mistaken, "q2", "losses")) == ["red"] * 3
    assert list(inks_at(mistaken, "q2", "total")) == ["blue"]
    texts = page_texts("exam/results/feedback/007.pages.pdf")
    assert len(texts) == len(mistaken.pages)
    assert f"Total {built.totals()['007']} of 8" in texts[0]
    assert "Key: 0.22" in texts[mistaken.page_of("q2") - 1]


def test_only_a_student_whose_marks_change_gets_new_pages(built, mistaken):
    before = built.files(PAGES)
    built.grade()
    assert built.files(PAGES) == before
    built.run("override", "exam", "007", "q2", "1.75", "--reason", "#panic() was meant")
    after = built.files(PAGES)
    assert [name for name in before if after[name] != before[name]] == ["007.pages.pdf"]
    assert "Total 7.75 of 8" in page_texts("exam/results/feedback/007.pages.pdf")[0]


def test_pages_go_once_staff_choose_typed_answers_instead(built, mistaken):
    built.grade(built.write("007.json", built.perfect("007")))
    assert list(built.files(PAGES)) == ["007.pages.pdf", "s02.pages.pdf"]
    built.run("choose", "exam", "007", 2)
    assert list(built.files(PAGES)) == ["s02.pages.pdf"]


def test_what_waits_is_pending_and_grade_needs_no_extra(built, monkeypatch):
    script = Script("007")
    scan_without_fault(built, monkeypatch, script, "007.pdf", slice(script.page_of("q2") - 1), 1)
    (built.folder / "exam/results/feedback/007.pages.pdf").unlink()
    bare = "import sys; sys.modules.update(cv2=None, rapidocr=None, onnxruntime=None, fastapi=None)"
    bare += "; sys.modules.update(PIL=None)"
    grade = "from stepmark.cli.main import main; main(['grade', 'exam'])"
    subprocess.run([sys.executable, "-c", f"{bare}; {grade}"], check=True, capture_output=True)
    first, *_, last = page_texts("exam/results/feedback/007.pages.pdf")
    assert "Total pending" in first
    assert "No scan counts" in last and "pending" in last
