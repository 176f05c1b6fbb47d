import time
from datetime import timedelta

import pytest

from stepmark.course.lti.messages import GRADES
from stepmark.web.lti import courier
from tests.support.courses import key_of, march

pytestmark = pytest.mark.slow

FIRST_MARKS = {(0, "seven"): 10, (0, "two"): 10, (0, "absent"): 0}


def with_work(campus):
    """Both homeworks are linked: one is known by its tag, and the other by a launch."""
    campus.lms.links += [
        {"lineItem": {"tag": "stepmark_assignment=hw1"}},
        {"lineItem": {}, "custom": {"stepmark_assignment": "hw2"}},
    ]
    campus.launch("teacher", "1")
    for name in ("hw1", "hw2"):
        campus.client.post(f"{campus.served.link('007')}/{name}/submit", json=key_of(name))
    campus.client.post(f"{campus.served.link('s02')}/hw1/submit", json=key_of("hw1", "s02"))
    campus.lms.enrol("absent", lis_person_sourcedid="s03")
    campus.served.clock.time = march(25)
    return courier.Courier(campus.served.site)


def after(seconds, sender):
    sender.site.now.time += timedelta(seconds=seconds)
    sender.make_round()


def test_released_marks_go_once_and_are_retried_and_corrected(campus, desk):
    lms, sender = campus.lms, with_work(campus)
    after(0, sender)
    assert not lms.scores
    desk.run("release", "nlp/hw1")
    lms.is_down = True
    after(0, sender)
    assert "status 503" in campus.staff.get("/staff/lms").text
    lms.is_down, sender = False, courier.Courier(sender.site)
    after(30, sender)
    assert not lms.scores
    after(31, sender)
    after(3600, sender)
    assert lms.gradebook() == FIRST_MARKS and len(lms.scores) == 3
    assert lms.scores[0][1] | {"userId": "", "scoreGiven": 0} == {
        "userId": "",
        "scoreGiven": 0,
        "scoreMaximum": 10,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "timestamp": "2027-03-25T12:01:01.000+00:00",
        "https://canvas.instructure.com/lti/submission": {"new_submission": False},
    }
    desk.run("override", "nlp/hw1", "007", "q1", "7.5", "--reason", "copied in part")
    desk.run("override", "nlp/hw1", "s02", "q1", "0", "--reason", "copied")
    desk.run("regrade", "nlp/hw1", "--apply", "--reason", "copied in part")
    desk.run("release", "nlp/hw2")
    after(30, sender)
    assert lms.gradebook() == {
        **{(0, "seven"): 7.5, (0, "two"): 0, (0, "absent"): 0},
        **{(1, "seven"): 10, (1, "two"): 0, (1, "absent"): 0},
    }
    desk.run("attendance", "nlp/hw2", "excused", "s03")
    after(30, sender)
    assert (lms.gradebook()[0, "absent"], lms.gradebook()[1, "absent"]) == (0, None)
    campus.tie("seven")
    after(30, sender)
    assert (lms.gradebook()[0, "seven"], lms.gradebook()[1, "seven"]) == (None, None)


def test_two_servers_send_each_mark_once(campus_on, serve_course, database, desk, monkeypatch):
    campus = campus_on(database=database)
    with_work(campus)
    other = serve_course(None, database)
    other.clock.time = march(25)
    desk.run("pull", "nlp", "--database", database)
    desk.run("release", "nlp/hw1")
    desk.run("push", "nlp", "--database", database)
    monkeypatch.setattr(courier, "SECONDS_BETWEEN", 0.1)
    with courier.sending_marks(campus.served.site), courier.sending_marks(other.site):
        give_up = time.monotonic() + 60
        while len(campus.lms.scores) < 3 and time.monotonic() < give_up:
            time.sleep(0.1)
    after(3600, courier.Courier(other.site))
    assert campus.lms.gradebook() == FIRST_MARKS
    assert len(campus.lms.scores) == 3


def test_missed_work_gets_no_zero_until_it_has_closed(campus, desk):
    sender = with_work(campus)
    sender.site.now.time = march(20)
    desk.run("release", "nlp/hw1")
    after(0, sender)
    assert campus.lms.gradebook() == {(0, "seven"): 10, (0, "two"): 10}
    after(24 * 3600, sender)
    assert campus.lms.gradebook() == FIRST_MARKS


def test_an_lms_that_only_takes_scores_is_told_what_is_missing(campus, desk):
    offered = {
        "scope": ["https://purl.imsglobal.org/spec/lti-ags/scope/score"],
        "lineitems": f"{campus.lms.api}/items",
    }
    campus.launch("teacher", claims={GRADES: offered})
    campus.client.post(f"{campus.served.link('007')}/hw1/submit", json=key_of("hw1"))
    desk.run("release", "nlp/hw1")
    after(0, courier.Courier(campus.served.site))
    assert "allow stepmark to read columns" in campus.staff.get("/staff/lms").text
