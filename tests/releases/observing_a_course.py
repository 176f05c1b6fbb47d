"""What a user can see of the course in the working folder's `nlp`."""

from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from starlette.testclient import TestClient

from stepmark.course.agenda import agenda, days_left
from stepmark.course.built_course import at_work_in_course
from stepmark.course.folder import CourseFolder
from stepmark.course.lti.platform import platform_of
from stepmark.course.lti.tool import key_set
from stepmark.practice.course_history import history_of
from stepmark.store.links import standing_links
from stepmark.store.lti import accounts_in
from stepmark.store.lti_outbox import deliveries
from stepmark.store.practice_tries import tries_by_student
from stepmark.web.app import create_app
from stepmark.web.course.hosting import open_course
from tests.releases.observing import problems_in, run

COURSE = Path("nlp")
ADDRESS = "https://nlp.example.edu"
END_OF_TERM = datetime(2020, 4, 1, tzinfo=UTC)


@contextmanager
def browser(now=END_OF_TERM):
    """It calls the application in this process, and nothing is sent to the LMS."""
    with open_course(CourseFolder(COURSE.resolve()), None, ADDRESS) as site:
        site.now = lambda: now
        yield TestClient(create_app(site), base_url=ADDRESS)


def term_of(session, student):
    entries = agenda(session, student, END_OF_TERM)
    tries = tries_by_student(session.store)[student.id]
    return {
        "link": standing_links(session.store, "student")[student.id].token,
        "totals": {e.name: [e.total.score, e.total.out_of] for e in entries if e.total},
        "free days left": days_left(session.course.definition.late_days, entries),
        "practice": {each.kind: each.model_dump(mode="json") for each in history_of([], tries)},
    }


def lms_of(store):
    platform = platform_of(store)
    return {
        "platform": platform.model_dump(),
        "our public keys": key_set(store),
        "accounts": {id: vars(each) for id, each in accounts_in(store, platform.scope).items()},
        "marks": sorted([*d.cell, *d.mark, d.is_sent, d.failures] for d in deliveries(store)),
    }


def observed_course():
    run("grade", COURSE, "--no-feedback")
    with at_work_in_course(COURSE) as session:
        names = list(session.assignments)
        seen = {
            "students": {each.id: term_of(session, each) for each in session.course.students},
            "staff links": {
                holder: link.token
                for role in ("instructor", "assistant")
                for holder, link in standing_links(session.store, role).items()
            },
            "lms": lms_of(session.store),
        }
    return seen | {
        "problems": {name: problems_in(COURSE / name) for name in names},
        "gradebook": (COURSE / "results" / "gradebook.csv").read_text("utf-8-sig"),
    }
