"""One student sits the exam in the browser, and a page of another's is scanned."""

import time
from pathlib import Path

from stepmark.exam.built_exam import at_work_in
from stepmark.exam.online import drafts, hand_in
from stepmark.exam.online.versions import Change
from stepmark.scan.trust.corrections import Check, correct
from stepmark.scan.trust.paper import read_paper
from stepmark.store.links import links_for
from stepmark.store.pages import printed_sheet
from stepmark.store.records import Stamp
from tests.releases.observing import run
from tests.support.handwriting import Hand, box_texts, written_pages
from tests.support.scanned_scripts import sheet_of
from tests.support.scanning import write_pile

STAMP = Stamp.now("the instructor")


def sit_online(student, answers):
    with at_work_in(Path("exam")) as session:
        exam = session.exam()
        links_for(session.store, "student", [student], STAMP)
        caller = session.store, exam, exam.student(student), time.time()
        drafts.start(*caller)
        hand_in.submit_answers(*caller, None, answers)
        drafts.save(*caller, None, {"q11.total:0,0": Change("1,5")})


def pages_of(student, texts, question):
    """The pages that have the question's boxes, with the `texts` written in by a simulated hand."""
    with at_work_in(Path("exam")) as session:
        sheet = sheet_of(session, student)
        layout = printed_sheet(session.store, sheet.code)[1][0].positions
        pdf = session.folder.sheet(sheet).read_bytes()
    pages = written_pages(pdf, layout, texts, Hand(1))
    numbers = {box["page"] for box in layout["boxes"] if box["question"] == question}
    return [pages[number - 1] for number in sorted(numbers)]


def sit_on_paper(student, problems, answers, question):
    """Only the question's pages are scanned, to keep the store small."""
    write_pile("pile.pdf", pages_of(student, box_texts(problems, answers), question))
    run("scan", "exam", "pile.pdf", status=1)  # The other pages are missing.
    with at_work_in(Path("exam")) as session:
        boxes = read_paper(session.store, sheet_of(session, student).code).boxes
        texts = box_texts({question: problems[question]}, answers)
        checks = [Check(b.scan, b.index, b.ink.text, texts.get(k, "")) for k, b in boxes.items()]
        assert not correct(session, checks, STAMP)
