"""Backups, and exporting and erasing a student, on SQLite and PostgreSQL."""

import json
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest

from stepmark.jobs.records.holdings import holdings_of
from stepmark.store import schema
from stepmark.store.connection import open_store
from stepmark.store.corrections import Correction, corrections_on, keep_corrections
from stepmark.store.lti import Account, accounts_in, keep_accounts
from stepmark.store.pages import PageDecision, Scan, decide_pages, keep_scan
from stepmark.store.records import Stamp
from stepmark.store.student_rows import erase_student, rows_about
from stepmark.store.tables import every_table
from tests.support.courses import build_course, key_of, march, table, write_course

pytestmark = pytest.mark.slow

ID, NAME, INK = "zq-4471", "Quillon Vesk", b"the ink of Quillon"
ROSTER = f"id,name,email\n{ID},{NAME},qv@example.edu\ns02,Student Two,two@example.edu\n"


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def term(request, desk, serve_course):
    """A course that is being served, in which both students have handed in hw1."""
    desk.write("roster.csv", ROSTER)
    write_course(desk, more=f'extra_time = {{ "{ID}" = "25%" }}\n')
    build_course(desk)
    is_hosted = request.param == "PostgreSQL"
    desk.new_database = request.getfixturevalue("new_database") if is_hosted else lambda: None
    desk.database = desk.new_database()
    desk.served = served = serve_course(database=desk.database)
    served.clock.time, desk.client = march(3), served.client()
    for student in (ID, "s02"):
        desk.client.post(
            f"{served.link(student)}/hw1/submit", json=key_of("hw1", student)
        ).raise_for_status()
    desk.write("nlp/links.csv", served.client("instructor").get("/staff/links.csv").content)
    store = served.site.sites()["hw1"].store
    scan_for(store, ID, INK)
    scan_for(store, "s02", b"other ink")
    return desk


def flags(database):
    return ("--database", database) if database else ()


def scan_for(store, student, ink, sheet=None):
    """A stray page that staff said was theirs, with a corrected box."""
    sheet, stamp = sheet or store.any_sheet_of(student), Stamp.now("staff")
    stray = keep_scan(store, Scan("pile.pdf", student, 1, "unreadable"), ink, [], stamp)
    read = Scan("pile.pdf", student, 1, "photographed", sheet=sheet, page=1, made_from=stray)
    page = keep_scan(store, read, ink, [], stamp)
    decide_pages(store, [PageDecision("choose", page)], stamp)
    submission = store.attempts([student])[student][0].number
    keep_corrections(store, [Correction(submission, page, "q1", "total", 0, 0, "1", "7", stamp)])


def contents(folder, database):
    with holdings_of(Path(folder), database, False) as held:
        return [
            {
                t.name: store.rows(t.select().order_by(*t.primary_key))
                for t in every_table()
                if t.name != "hosting"
            }
            for store in (*held.stores.values(), *held.hosted.values())
        ]


def test_a_restored_course_is_the_same_and_takes_more_work(term, serve_course):
    term.run("backup", "nlp", "--out", "b.zip", *flags(term.database))
    assert Path("b.zip").stat().st_mode & 0o077 == 0
    term.run("restore", "b.zip", "again", *flags(new := term.new_database()))
    assert contents("again", new) == contents("nlp", term.database)
    assert (
        Path(f"again/hw1/handout/{ID}.pdf").read_bytes()
        == Path(f"nlp/hw1/handout/{ID}.pdf").read_bytes()
    )
    served = serve_course("again", new)
    served.clock.time = march(3)
    link = term.served.link("s02").replace(term.served.address, served.address)
    assert (
        served.client()
        .post(f"{link}/hw1/submit", json={"answers": {"q1": {"total": 1}}})
        .is_success
    )
    assert "exists already" in term.run("restore", "b.zip", "again", status=2)
    if new:
        assert "is in use" in term.run("restore", "b.zip", "third", *flags(new), status=2)
        assert "--database" in term.run("restore", "b.zip", "third", status=2)
        assert "--folder-only" in term.run("backup", "nlp", status=2)


def test_a_backup_among_hand_ins_has_every_earlier_receipt(term):
    receipts, under_way, done = [], threading.Event(), threading.Event()
    link = term.served.link("s02") + "/hw2/submit"

    def hand_in():
        while not done.wait(0.05):
            answers = {"answers": {"q1": {"total": len(receipts)}}}
            receipts.append(term.client.post(link, json=answers).status_code)
            under_way.set()

    (thread := threading.Thread(target=hand_in)).start()
    try:
        assert under_way.wait(30)
        before = len(receipts)
        term.run("backup", "nlp", "--out", "b.zip", *flags(term.database))
    finally:
        done.set()
        thread.join()
    assert set(receipts) == {200}
    term.run("restore", "b.zip", "again", *flags(new := term.new_database()))
    hw2 = contents("again", new)[-2]
    assert before <= len(hw2["submissions"]) == hw2["drafts"][0].attempts


def test_an_export_has_the_students_own_records_and_no_secret(term):
    term.run("records", "nlp", ID, "--out", "own.zip", *flags(term.database))
    with ZipFile("own.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    place = "database/hw1" if term.database else "folder/hw1"
    rows = json.loads(files[f"{place}/records.json"])
    assert [each["student"] for each in rows["submissions"]] == [ID]
    assert [files[f"{place}/{each['image']}"] for each in rows["scans"]] == [INK, INK]
    assert f"folder/hw2/handout/{ID}.pdf" in files
    for secret in ("s02", "Student Two", "other ink", term.served.link(ID)[-32:]):
        assert not any(secret.encode() in content for content in files.values())


def test_an_erased_student_leaves_no_trace_and_others_keep_their_marks(term):
    link, where = term.served.link(ID), flags(term.database)
    if term.database:
        term.run("pull", "nlp", *where)
    term.run("release", "nlp/hw1")
    if term.database:
        term.run("push", "nlp", *where)
    term.run("export", "d2l", "nlp")
    assert "Nothing was erased" in term.run("erase", "nlp", ID, *where)
    assert term.client.get(link).status_code == 200
    said = term.run("erase", "nlp", ID, "--yes", *where)
    assert "blank-answers.csv may name them" in said and "d2l-grades.csv may name them" in said
    assert "an extension or extra time" in said
    assert term.client.get(link).status_code == 404
    assert "10 of 10" in term.client.get(term.served.link("s02")).text
    for path in Path("nlp").rglob("*.*"):
        assert ID not in path.name
        if path.name != "blank-answers.csv":
            assert b"Quillon" not in path.read_bytes(), path
    term.write("roster.csv", "id,name\ns02,Student Two\n")
    write_course(term)
    build_course(term)
    if term.database:
        term.run("push", "nlp", *where)
    term.run("grade", "nlp")
    assert {id: row["hw1"] for id, row in table(term).items()} == {"s02": "10"}
    held = repr(contents("nlp", term.database))
    assert "other ink" in held
    assert ID not in held
    assert "Quillon" not in held


def test_every_table_is_searched_or_known_to_name_no_student(built):
    with open_store(Path("exam/stepmark.db")) as store:
        unsearched = {each.name for each in set(every_table()) - set(rows_about(store, "007"))}
    cleared = {"kept_marks", "outputs"}
    impersonal = {"alembic_version", "edition", "exam", "hosting", "lti_logins", "lti_settings"}
    assert unsearched <= cleared | impersonal


def test_an_erased_students_lms_account_does_not_return_to_an_earlier_match(built):
    with open_store(Path("exam/stepmark.db")) as store:
        matches = [("a", None), ("a", "s02"), ("a", "007"), ("b", "007"), ("b", "s02")]
        keep_accounts(store, "lms", [Account(id, student=who) for id, who in matches], Stamp.now())
        erase_student(store, "007", [])
        assert accounts_in(store, "lms") == {"b": Account("b", student="s02")}


def test_an_erased_student_can_enrol_again(built):
    built.run("erase", "exam", "7", "--yes", status=2)
    built.run("erase", "exam", "007", "--yes")
    built.build("--no-keys")
    built.grade(built.write("a.json", built.perfect("007")))
    assert built.totals() == {"007": "8", "s02": ""}
    with open_store(Path("exam/stepmark.db")) as store:
        assert sorted(row.position for row in store.rows(schema.sheets.select())) == [0, 1]


def test_corrections_stay_with_a_sheet_that_is_now_anothers(built):
    built.grade(*(built.write(f"{id}.json", built.perfect(id)) for id in ("007", "s02")))
    with open_store(Path("exam/stepmark.db")) as store:
        scan_for(store, "007", INK, sheet := store.any_sheet_of("s02"))
        erase_student(store, "007", [])
        assert [each.text for each in corrections_on(store, [sheet], "photographed")] == ["7"]


def test_a_damaged_backup_restores_nothing(built):
    assert "inside" in built.run("backup", "exam", "--out", "exam/b.zip", status=2)
    built.run("backup", "exam", "--out", "b.zip")
    whole = Path("b.zip").read_bytes()
    for damaged in (whole[:-100], whole[:200] + bytes(50) + whole[250:], b""):
        assert "damaged" in built.run("restore", built.write("bad.zip", damaged), "new", status=2)
        assert not Path("new").exists()
