"""A course of three homeworks, of which two are released. It is kept as its own backup."""

from pathlib import Path
from random import Random

import stepmark
from grader.audit.simulated_class import sitting
from stepmark.course.built_course import at_work_in_course
from stepmark.course.lti.accounts import match
from stepmark.course.lti.marks import queue_marks
from stepmark.course.lti.platform import OWN, Platform
from stepmark.exam.workers import Workers
from stepmark.jobs.mail.outbox import noted_as_sent, outbox_of
from stepmark.store import lti, lti_outbox
from stepmark.store.links import INSTRUCTOR, links_for
from tests.releases.observing import run
from tests.releases.observing_a_course import ADDRESS, COURSE, browser, observed_course
from tests.releases.recording.class_work import march, stamp_on, write_expected

ROSTER = """\
id,name,email
007,Student Seven,seven@example.edu
s02,Student Two,two@example.edu
s03,Student Three,three@example.edu
s04,Student Four,four@example.edu
"""
COURSE_FILE = """\
title = "NLP"
late_days = 2
assignment = [
  { exam = "hw1.toml", category = "homework" },
  { exam = "hw2.toml", category = "homework" },
  { exam = "hw3.toml", category = "project", name = "project" },
]
categories.homework = { weight = 40, drop_lowest = 1 }
categories.project = { weight = 60 }
"""
HOMEWORK = """\
version = 2
title = "Homework {number}"
seed = "the secret of homework {number}"

[[question]]
kind = "{kind}"
points = 10
difficulty = "easy"
tries = 2

[online]
time_zone = "UTC"
opens = "2020-03-01 09:00"
closes = "2020-03-25 09:00"

[late]
due = "2020-03-{due:02} 09:00"
penalty = "10% per day"
extensions = {{ s03 = "1 day" }}
"""
KINDS = ("seq2seq-loss", "ngram", "metrics")
# The day of March on which each student hands in. They are due on the 5th, 10th and 15th.
HANDED_IN = {
    "hw1": {"007": 4, "s02": 7, "s03": 5, "s04": 8},
    "hw2": {"007": 10, "s02": 10, "s03": 9},
    "project": {"007": 16, "s02": 14, "s03": 19},
}
LMS = "https://lms.example"


def record():
    Path("roster.csv").write_text(ROSTER)
    Path("course.toml").write_text(COURSE_FILE)
    for number, kind in enumerate(KINDS, 1):
        text = HOMEWORK.format(number=number, kind=kind, due=5 * number)
        Path(f"hw{number}.toml").write_text(text)
    run("build", "course.toml", "--roster", "roster.csv", "--out", COURSE, "--no-keys")
    links = give_out_links()
    hand_in(links)
    practise(links["007"])
    run("waive", COURSE / "hw1", "s04", "--reason", "The network was down.")
    run("attendance", COURSE / "project", "excused", "s04")
    for name in ("hw1", "hw2"):
        run("release", COURSE / name)
    connect_the_lms()
    mail(["007", "s02", "s03"])
    write_expected(observed_course())
    for pattern in ("*.pdf", "report.html"):  # They are large, and can be made again.
        for path in COURSE.rglob(pattern):
            path.unlink()
    run("backup", COURSE, "--out", "backup.zip")
    return [*Path().glob("*.toml"), "roster.csv", "backup.zip", "expected.json"]


def give_out_links():
    with at_work_in_course(COURSE) as session:
        links_for(session.store, "instructor", [INSTRUCTOR], stamp_on(1))
        links_for(session.store, "assistant", ["an assistant"], stamp_on(1))
        students = [each.id for each in session.course.students]
        links = links_for(session.store, "student", students, stamp_on(1))
    return {student: f"/s/{link.token}" for student, link in links.items()}


def hand_in(links):
    random = Random(1)
    for name, days in HANDED_IN.items():
        for student, day in days.items():
            problems = stepmark.open_exam(COURSE / name).problems(student)
            answers = {id: sitting(each, random, 0.2).answers for id, each in problems.items()}
            with browser(march(day)) as client:
                address = f"{links[student]}/{name}/submit"
                client.post(address, json={"answers": answers}).raise_for_status()


def practise(link):
    """The student leaves out the minus sign, and then asks to be shown each step."""
    key, done = stepmark.generate("seq2seq-loss", 5, "easy").key(), []
    address = f"{link}/practice/seq2seq-loss/easy/5"
    with browser(march(12)) as client:
        for step, answer in key.items():
            if step == "losses":
                boxes = {f"0,{at}": str(-loss) for at, loss in enumerate(answer)}
                reply = client.post(f"{address}/check", json={"done": done, "boxes": boxes})
                assert reply.json()["wrong"]
            done.append(client.post(f"{address}/show", json={"done": done}).json()["done"])


def connect_the_lms():
    """One account waits for the instructor. One mark has gone, one has failed, and others wait."""
    urls = {f"{name}_url": f"{LMS}/{name}" for name in ("login", "token", "keys")}
    ids = {"client_id": "client", "deployment_id": "1", "context": "nlp-2020"}
    platform, now = Platform(addresses=LMS, issuer=LMS, **urls, **ids), march(26)
    accounts = [
        lti.Account("u1", "Student Seven", sourced_id="007"),
        lti.Account("u2", "Student Two", "two@example.edu"),
        lti.Account("u3", "A visitor", "visitor@example.edu"),
    ]
    with at_work_in_course(COURSE) as session:
        store, scope = session.store, platform.scope
        lti.keep_settings(store, OWN, {"platform": platform.model_dump()}, stamp_on(1))
        match(store, scope, session.course, accounts, stamp_on(2, "the LMS"))
        queue_marks(session, scope, {f"{LMS}/items/{name}": name for name in HANDED_IN}, now)
        seconds = now.timestamp()
        lti_outbox.note_sent(store, lti_outbox.take_due(store, seconds), seconds)
        lti_outbox.note_failed(store, lti_outbox.take_due(store, seconds), "No answer.", seconds)


def mail(students):
    """Their links and feedback are noted as sent, with no mail server."""
    for is_feedback in (False, True):
        with outbox_of(COURSE, is_feedback, ADDRESS, students, Workers()) as outbox:
            for letter in outbox.waiting:
                with noted_as_sent(letter):
                    pass
