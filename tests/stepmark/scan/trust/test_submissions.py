import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa

from exercises.errors import InputError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.folder import ExamFolder
from stepmark.exam.workers import Workers
from stepmark.scan.page_decisions import choose
from stepmark.scan.trust import submissions
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store import schema
from stepmark.store.connection import open_store
from stepmark.store.corrections import corrections_on
from stepmark.store.pages import (
    PageDecision,
    decide_pages,
    keep_scan,
    scan_image,
    scanned_boxes,
    scans_on_record,
)
from tests.support.pdfs import page_texts
from tests.support.scanned_scripts import (
    STAMP,
    asked,
    in_session,
    right_texts,
    say,
    scan_and_file,
    scan_sheet,
    sheet_of,
)

LOSS, TOTAL = ("q2", "losses", 0, 1), ("q2", "total", 0, 0)


def counts(session):
    tables = schema.submissions, schema.rereadings
    return [session.store.rows(sa.select(sa.func.count()).select_from(t))[0][0] for t in tables]


def boxes_of(store, scan):
    return scanned_boxes(store, [scan.number])[scan.number]


def totals(desk):
    desk.grade("--no-feedback")
    return desk.totals()


def test_a_misreading_waits_and_then_costs_nothing(built):
    scan_and_file("007", {LOSS: "0.86"})
    scan_and_file("s02")
    assert (totals(built), asked()) == ({"007": "pending", "s02": "8"}, [LOSS])
    say("007", LOSS, "0,36")
    assert (totals(built), asked()) == ({"007": "8", "s02": "8"}, [])
    with in_session() as session:
        assert counts(session) == [2, 3]
        (made,) = corrections_on(session.store, [sheet_of(session, "007").code])
    assert (made.submission, made.was, made.text, made.stamp.who) == (1, "0.86", "0,36", "Ada")


def test_pending_shows_in_every_output(built):
    scan_and_file("007", {LOSS: "0.86"})
    scan_and_file("s02")
    result = json.loads(built.run("grade", "exam", "--json"))["students"][0]
    steps = result["questions"]["q2"]["steps"]
    assert (result["status"], result["total"]) == ("pending", None)
    assert [step["verdict"] for step in steps.values()] == ["pending", "correct"]
    assert "007,Student Seven,6,pending,pending" in built.read("exam/results/gradebook.csv")
    assert "007,Student Seven,q2,losses,pending," in built.read("exam/results/review.csv")
    assert "1 of 2 students fully marked" in built.read("exam/results/report.html")
    for lms in "canvas", "moodle", "d2l":
        assert "wait for a person: 007" in built.run("export", lms, "exam", status=2)
    assert "Total: pending" in page_texts(Path("exam/results/feedback/007.pdf"))[0]
    assert "[waits for a person]" in built.read("exam/results/feedback/007.txt")
    record = " ".join(built.run("review", "exam", "007").split())
    assert "yet to check how the scan" in record and "losses ?/1.33 pending" in record
    assert "Next: run `stepmark serve exam`" in built.run("release", "exam")
    with in_session() as session:
        assert list(session.store.released()) == ["s02"]


@pytest.mark.parametrize("is_same_paper", [True, False])
def test_an_open_answers_mark_comes_up_for_review_if_other_writing_is_chosen(desk, is_same_paper):
    desk.write("exam.toml", desk.read("exam.toml") + '[[question]]\nkind="open"\nprompt="Why?"\n')
    desk.build("--no-keys")
    scan_and_file("007", {("q3", "answer", 0, 0): "written"})
    desk.run("override", "exam", "007", "q3", "1", "--reason", "Well argued")
    with in_session() as session:
        store, first = session.store, scans_on_record(session.store)
        scan = next(s for s in first if "q3" in {b.question for b in boxes_of(store, s)})
        again = replace(scan, copy_of=scan.number if is_same_paper else None)
        second = keep_scan(
            store, again, scan_image(store, scan.number), boxes_of(store, scan), STAMP
        )
        choose(session, second, STAMP)
    assert totals(desk)["007"] == "9"
    assert ("changed since an override" in desk.read("exam/results/review.csv")) != is_same_paper


def test_a_missing_page_is_pending_until_it_comes(built):
    scan_and_file("007", without=["q2"])
    assert (totals(built)["007"], asked()) == ("pending", [])
    assert "has not been scanned" in built.read("exam/results/review.csv")
    scan_and_file("007", without=["q1", ""])
    assert totals(built)["007"] == "8"


def test_a_blank_costs_its_mark_but_an_unused_sheet_is_no_script(built):
    scan_and_file("007", {TOTAL: ""})
    with in_session() as session:
        blank = dict.fromkeys(right_texts(session, sheet_of(session, "s02")), "")
    scan_and_file("s02", blank)
    assert 6 < float(totals(built)["007"]) < 8
    assert (built.totals()["s02"], asked()) == ("", [])


def test_corrections_survive_scanning_again_and_a_dispute(built):
    scan_and_file("007", {LOSS: "0.86"})
    say("007", LOSS, "0.36")
    with in_session() as session:
        store, code = session.store, sheet_of(session, "007").code
        boxes = scanned_boxes(store, [scan.number for scan in scans_on_record(store)])
        (first,) = [
            s for s in scans_on_record(store) if "q2" in {b.question for b in boxes[s.number]}
        ]
        keep_scan(
            store,
            replace(first, copy_of=first.number),
            scan_image(store, first.number),
            boxes[first.number],
            STAMP,
        )
        file_scripts(session, [code], STAMP)
        assert counts(session) == [1, 2]
        rival = keep_scan(store, first, scan_image(store, first.number), boxes[first.number], STAMP)
        file_scripts(session, [code], STAMP)
    assert totals(built)["007"] == "pending"
    with in_session() as session:
        decide_pages(session.store, [PageDecision("pass", rival)], STAMP)
        file_scripts(session, [code], STAMP)
    assert totals(built)["007"] == "8"


def test_filing_that_is_cut_short_leaves_nothing_half_done(built, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(submissions, "keep_filing", killed)
        scan_and_file("007", {LOSS: "0.86"})
    with in_session() as session:
        assert counts(session) == [0, 0]
        file_scripts(session, [sheet_of(session, "007").code, "NOSUCH"], STAMP)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(submissions, "keep_filing", killed)
        say("007", LOSS, "0.36")
    with in_session() as session:
        assert corrections_on(session.store, [sheet_of(session, "007").code]) == []
    assert asked() == [LOSS]


def test_servers_that_file_at_once_make_one_submission(built):
    with in_session() as session:
        scan_sheet(session, sheet := sheet_of(session, "007"), {LOSS: "0.86"})
    folder = ExamFolder(Path("exam"))

    def serve(_):
        with open_store(folder.store) as store:
            file_scripts(ExamSession(folder, store, Workers()), [sheet.code], STAMP)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(serve, range(4)))
    with in_session() as session:
        assert counts(session) == [1, 1]


def test_a_check_made_on_an_old_reading_does_not_undo_a_correction(built):
    scan_and_file("007", {LOSS: "0.86"})
    assert say("007", LOSS, "0.36") == []
    assert len(say("007", LOSS, "0.86", "Grace", shown="0.86")) == 1
    assert totals(built)["007"] == "8"


@pytest.mark.parametrize("text", ["1" * 201, "0.3\x006", "\ud800"])
def test_text_that_no_box_holds_is_refused(built, text):
    scan_and_file("007", {LOSS: "0.86"})
    with pytest.raises(InputError, match="Nothing was saved"):
        say("007", LOSS, text)


def test_an_unchecked_scan_does_not_lose_to_a_worse_submission(desk):
    desk.edit("exam.toml", "\n[[", 'submission = "best"\n\n[[')
    desk.build("--no-keys")
    typed = desk.perfect("007")
    typed["answers"]["q2"]["losses"][0] = 9
    desk.grade(desk.write("007.json", typed), "--no-feedback")
    scan_and_file("007", {TOTAL: "0.89"})
    assert totals(desk)["007"] == "pending"
    say("007", TOTAL, "0.69")
    assert totals(desk)["007"] == "8"


def test_a_regrade_cannot_make_an_unchecked_reading_cost_a_mark(desk):
    desk.edit("exam.toml", "\n[[", 'working = "optional"\n\n[[')
    desk.build("--no-keys")
    desk.edit("exam.toml", "points = 2", "points = 2\ndropped = true")
    desk.run("regrade", "exam", "exam.toml", "--reason", "too easy", "--apply")
    scan_and_file("007", {LOSS: "0.86"})
    assert (totals(desk)["007"], asked()) == ("6", [])
    desk.run("release", "exam")
    desk.edit("exam.toml", "dropped = true", "")
    desk.edit("exam.toml", '"optional"', '"required"')
    desk.run("regrade", "exam", "exam.toml", "--reason", "back again", "--apply")
    assert (totals(desk)["007"], asked()) == ("pending", [LOSS])
