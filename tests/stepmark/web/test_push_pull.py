import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from stepmark.exam.class_marks import class_marks
from stepmark.review.assignments import assign, untie
from stepmark.review.overrides import Request, override
from stepmark.review.release import release
from stepmark.store.records import Stamp

HALF = {"q2": {"losses": [0.22, 0.36, 0.11], "total": 0.69}}


@pytest.fixture
def move(built, database):
    return lambda way, status=0: built.run(way, "exam", "--database", database, status=status)


@pytest.fixture
def hosted(move, database, serve):
    move("push")
    return serve(None, database)


def submit(served, student, answers):
    reply = served.client().post(f"{served.link(student)}/submit", json={"answers": answers})
    assert reply.status_code == 200, reply.text


def totals_on(served):
    return {each.student.id: each.total for each in class_marks(served.site.session()).results}


def test_two_servers_share_an_exam_and_its_submissions_come_back(
    built, hosted, move, serve, database
):
    other = serve(None, database)
    assert other.link("007").split("/")[-1] == hosted.link("007").split("/")[-1]
    submit(hosted, "007", built.perfect("007")["answers"])
    submit(other, "s02", HALF)
    assert "2 new submissions" in move("pull")
    assert built.totals() == {"007": "8", "s02": "2"}
    assert "0 new submissions" in move("pull")


def test_work_on_both_sides_is_all_kept_and_overrides_stay_with_their_scripts(built, hosted, move):
    submit(hosted, "s02", HALF)
    session, stamp = hosted.site.session(), Stamp.now()
    assert override(session, [Request("s02", "q1", "1.5", "from the margin")], stamp).made
    release(session, stamp)
    built.grade(built.write("late.json", built.perfect("007")))
    built.run("override", "exam", "007", "q2", "1", "--reason", "late")
    for way in ("pull", "pull", "push", "push", "pull"):
        move(way)
        assert built.totals() == {"007": "7", "s02": "3.5"}
    assert totals_on(hosted) == {"007": 7, "s02": 3.5}
    built.run("regrade", "exam", "--apply")
    assert built.totals() == {"007": "7", "s02": "3.5"}
    submit(hosted, "007", HALF)
    assert "1 new submission" in move("pull")


def test_a_late_student_reaches_a_running_server(built, hosted, move):
    submit(hosted, "007", HALF)
    built.write("roster.csv", built.read("roster.csv") + "s03,Student Three\n")
    built.build("--no-keys")
    assert "1 new submission" in move("push")
    submit(hosted, "s03", HALF)
    assert totals_on(hosted) == {"007": 2, "s02": None, "s03": 2}


def test_a_spare_keeps_its_latest_holder_whichever_side_named_them(built, move, serve, database):
    built.build("--no-keys", "--spares", 1)
    (code,) = {path.stem for path in Path("exam/handout/spares").iterdir()}
    built.run("assign", "exam", code, "007")
    move("push")
    site = serve(None, database).site
    built.run("assign", "exam", code, "s02")
    move("push")
    assert site.exam().by_code[code].student.id == "s02"
    assign(site.session(), code, "007", None, Stamp.now())
    move("pull")
    assert code in built.run("review", "exam", "007").split("Sheets")[1].splitlines()[0]


@pytest.mark.parametrize("side", ["folder", "database"])
@pytest.mark.parametrize("holders", [("007", "s02"), ("", "007")], ids=["assign", "untie"])
def test_a_decision_repeated_within_one_second_still_moves_the_spare(
    built, move, serve, database, monkeypatch, side, holders
):
    stamp = Stamp.now()
    monkeypatch.setattr(Stamp, "now", lambda who=None: stamp)
    built.build("--no-keys", "--spares", 1)
    (code,) = {path.stem for path in Path("exam/handout/spares").iterdir()}
    built.run("assign", "exam", code, holders[1])
    for holder in holders:
        built.run("assign", "exam", code, holder or "--undo")
    move("push")
    sites = {"folder": serve("exam").site, "database": serve(None, database).site}
    if holders[0]:
        assign(sites[side].session(), code, holders[0], None, stamp)
    else:
        untie(sites[side].session(), code, None, stamp)
    move("push")
    assert {site.exam().by_code[code].student.id for site in sites.values()} == {holders[0]}


def test_a_pulled_draft_is_handed_in_only_by_the_database_that_serves_it(desk, serve, database):
    desk.edit("exam.toml", "[[question]]", "[online]\ntime_limit = 30\n\n[[question]]")
    desk.build("--no-keys")
    served = serve("exam", database)
    client, link = served.client(), served.link("007")
    client.post(f"{link}/start").raise_for_status()
    draft = {"changes": {"q2.total:0,0": {"text": "0.69"}}}
    client.post(f"{link}/draft", json=draft).raise_for_status()
    desk.run("pull", "exam", "--database", database)
    at_home = serve("exam")
    for each, submissions in ((at_home, 0), (served, 1)):
        each.clock.time += timedelta(hours=1)
        each.client().get(each.link("007")).raise_for_status()
        assert len(each.site.store.attempts()) == submissions


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("a secret", "another secret", "another exam"), ('"easy"', '"hard"', "another build")],
)
def test_another_exam_is_never_mixed_in(built, move, database, old, new, cause):
    move("push")
    built.edit("exam.toml", old, new)
    built.run("build", "exam.toml", "--roster", "roster.csv", "--out", "other", "--no-keys")
    for way in ("push", "pull"):
        assert cause in built.run(way, "other", "--database", database, status=2)


def test_an_empty_database_says_to_push(built, move, database):
    assert "stepmark push" in move("pull", status=2)
    assert "stepmark push" in built.run("serve", "--database", database, "--port", 0, status=2)


ONLINE = "\n[online]\ntime_limit = 30\n"


@pytest.fixture
def copies(desk, database):
    """`copies("push", "copy")`, once the exam has been graded, pushed and copied."""

    def move(way, folder, *more, status=0):
        return desk.run(way, folder, "--database", database, *more, status=status)

    desk.write("exam.toml", desk.read("exam.toml") + ONLINE)
    desk.build("--no-keys", "--spares", 1)
    desk.grade(desk.write("a.json", desk.perfect("007")))
    move("push", "exam")
    shutil.copytree("exam", "copy")
    return move


def in_copy(desk, command, *words):
    return " ".join(desk.run(command, "copy", *words).split())


@pytest.mark.parametrize("ways", [["push"], ["pull", "push"]])
def test_an_old_copy_undoes_no_regrade_extra_time_or_name(desk, copies, ways, serve, database):
    desk.edit("exam.toml", "points = 2", "points = 4")
    desk.run("regrade", "exam", "exam.toml", "--apply")
    desk.write("exam.toml", desk.read("exam.toml") + 'extra_time = { "007" = 15 }\n')
    desk.edit("roster.csv", "Student Two", "Student Too")
    desk.build("--no-keys")
    assert "Changed in the database: online, questions" in copies("push", "exam")
    assert "Another copy" in "".join(copies(way, "copy") for way in ways)
    served = serve(None, database)
    assert totals_on(served)["007"] == 10
    assert list(served.site.exam().definition.online.extra_time) == ["007"]
    assert served.site.exam().student("s02").name == "Student Too"


@pytest.mark.parametrize(("side", "total"), [("database", "10"), ("folder", "11")])
def test_two_regrades_are_refused_until_one_is_kept(desk, copies, side, total):
    for folder, old, new in (("exam", 2, 4), ("copy", 4, 5)):
        desk.edit("exam.toml", f"points = {old}", f"points = {new}")
        desk.run("regrade", folder, "exam.toml", "--apply")
    copies("push", "exam")
    assert "have changed: questions" in copies("push", "copy", status=2)
    copies("push", "copy", "--keep", side)
    copies("pull", "exam")
    assert desk.totals()["007"] == total


def test_two_copies_marks_for_one_answer_settle_alike_and_go_to_review(desk, copies):
    desk.run("override", "exam", "007", "q1", "5", "--reason", "one")
    desk.run("override", "copy", "007", "q1", "3", "--reason", "other")
    for folder in ("exam", "copy", "exam", "copy"):
        copies("push", folder)
        desk.grade()
        assert desk.totals()["007"] == "7"
    assert "Two copies" in desk.read("exam/results/review.csv")
    desk.run("override", "exam", "007", "q1", "5", "--reason", "one")
    assert "Two copies" not in desk.read("exam/results/review.csv")


def test_an_old_copys_release_never_displaces_a_regrade(desk, copies):
    in_copy(desk, "release")
    desk.run("release", "exam")
    desk.run("override", "exam", "007", "q1", "5", "--reason", "appeal")
    desk.run("regrade", "exam", "--apply")
    for way, folder in (("push", "exam"), ("push", "copy"), ("pull", "exam")):
        copies(way, folder)
    assert desk.totals()["007"] == "7"


def test_the_later_hand_in_counts_whichever_copy_took_it_in(desk, copies):
    desk.grade(desk.write("b.json", {"student": "007", "answers": {"q2": {"total": 9}}}))
    in_copy(desk, "grade", desk.write("c.json", {"student": "007", "answers": HALF}))
    for way, folder in (("push", "exam"), ("push", "copy"), ("pull", "exam")):
        copies(way, folder)
    assert desk.totals()["007"] == "2"


def test_a_spare_stays_untied_and_is_never_given_to_two_students(desk, copies):
    (code,) = {path.stem for path in Path("exam/handout/spares").iterdir()}
    desk.run("assign", "exam", code, "007")
    in_copy(desk, "assign", code, "s02")
    copies("push", "exam")
    assert "is student 007's in the database" in copies("push", "copy", status=2)
    in_copy(desk, "assign", code, "007")
    copies("push", "copy")
    copies("pull", "exam")
    desk.run("assign", "exam", code, "--undo")
    for folder in ("exam", "copy", "exam"):
        copies("push", folder)
        assert "not tied" in desk.run("assign", folder, code, "--undo", status=2)
