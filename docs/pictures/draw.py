"""Redraws the pictures of the README and the walkthroughs from real output.

Usage: python -m docs.pictures.draw [NAME...], where a NAME is one of `SCENES`. It needs the
`test` extra and Chromium. Students, and their handwriting, are simulated.
"""

import csv
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from docs.pictures.browser import opened, screenshot
from docs.pictures.images import framed, pdf_page, save, side_by_side, stacked, without_empty_foot
from docs.pictures.terminal import drill_transcript, terminal_picture
from tests.docs.manual import ROOT, Code, code_in
from tests.docs.walkthrough import follow


def run(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "stepmark", *words], check=True)


def blocks_of(walkthrough: str) -> Iterator[Code]:
    return code_in(ROOT / "docs" / "walkthroughs" / f"{walkthrough}.md")


def follow_until(blocks: Iterator[Code], start: str) -> None:
    """Up to and including the block that starts with these words."""
    for code in blocks:
        follow(code)
        if code.language and code.text.startswith(start):
            return
    raise ValueError(f"No block of the walkthrough starts with {start!r}.")


def first_exam() -> None:
    blocks = blocks_of("first-exam")
    follow_until(blocks, "stepmark scan")
    sheet = pdf_page("midterm/handout/001.pdf", 2, scale=1.1, share=0.67)
    key = pdf_page("midterm/keys/001.pdf", 1, scale=1.1, share=0.67)
    save(side_by_side(framed(sheet), framed(key)), "first-exam-sheet")
    with opened("serve", "midterm") as page:
        page.goto("/staff/scans/boxes")
        save(framed(screenshot(page, 1280, 480)), "first-exam-box")
        page.locator("#grid input").last.fill("0.04")  # This box was misread.
        page.keyboard.press("Enter")
        page.locator("#grid input").first.wait_for(state="detached")
        page.goto("/staff/review/q3")
        for _ in range(2):  # The two answers come in either order.
            page.wait_for_timeout(1500)
            is_handwritten = page.locator("main img").count()
            page.keyboard.press("2" if is_handwritten else "1")
            if is_handwritten:
                save(framed(screenshot(page, 1280, 640)), "first-exam-rubric")
            page.keyboard.press("Enter")
        page.wait_for_timeout(1500)
    follow_until(blocks, "$ stepmark attendance")
    marked = pdf_page("midterm/results/feedback/002.pages.pdf", 2, scale=1.4, share=0.345)
    save(framed(marked), "first-exam-marked")


def own_question() -> None:
    follow_until(blocks_of("own-question"), "$ stepmark grade")
    with opened("preview", "speculative.toml", "--no-browser") as page:
        page.locator("#key img, #key svg").first.wait_for()
        save(framed(screenshot(page, 1200, 430)), "own-question-preview")
    feedback = pdf_page("quiz/results/feedback/001.pdf", 1, scale=1.3, share=0.9)
    save(framed(without_empty_foot(feedback)), "own-question-feedback")


def term() -> None:
    """The homework walkthrough's pictures, and the README's, which adds a page of an exam."""
    exam = str(ROOT / "examples" / "midterm" / "exam.toml")
    run("build", exam, "--variants", "1", "--no-keys", "--out", "midterm")
    run("demo", "term", "--term")
    with opened("serve", "term") as page:
        page.goto("/staff/gradebook")
        save(framed(screenshot(page, 1060, 506)), "term-gradebook")
        gradebook = screenshot(page, 1150, 620)
        with Path("term/links.csv").open(encoding="utf-8-sig") as links:
            page.goto(next(csv.DictReader(links))["link"])
        save(framed(screenshot(page, 760, 582)), "term-student")
        student = screenshot(page, 1150, 620)
    pages = stacked(framed(student), framed(gradebook))
    sheet = framed(pdf_page("midterm/handout/001.pdf", 2))
    pages.thumbnail((pages.width, sheet.height))
    save(side_by_side(sheet, pages), "overview")


def practice() -> None:
    save(terminal_picture(drill_transcript()), "drill")
    with opened("serve") as page:
        page.goto("/practice/cle/medium/1/solution")
        page.set_viewport_size({"width": 1200, "height": 700})
        page.click("#next-step")
        cycle = page.locator("article.step").nth(1)
        cycle.get_by_role("button", name="Forward").click()
        cycle.evaluate("step => step.scrollIntoView()")
        save(screenshot(page, 1200, 700), "practice")


SCENES = {scene.__name__: scene for scene in (first_exam, own_question, term, practice)}

if __name__ == "__main__":
    os.environ["PYTHONPATH"] = str(ROOT)
    for name in sys.argv[1:] or SCENES:
        with TemporaryDirectory() as folder, chdir(folder):
            SCENES[name]()
