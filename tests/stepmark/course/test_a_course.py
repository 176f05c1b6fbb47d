"""Whatever the order of a term's events, our gradebook and the LMS's are what a plain model says,
and no link or launch reaches another student's work or a key that is not theirs to see.
"""

import csv
from dataclasses import dataclass, field
from datetime import timedelta
from math import ceil
from random import Random

import pytest

from stepmark.web.lti.courier import Courier
from tests.support.courses import build_course, key_of, march, write_course
from tests.support.launching import Campus
from tests.support.lti_platform import TEACHER, running_lms

DUE, PEOPLE = march(10), ["007", "s02", "s03"]
LATE = '\n[late]\ndue = "2027-03-10 12:00"\npenalty = "10% per day"\n'
CATEGORY = "[categories.homework]\nweight = 1\ndrop_lowest = 1"


@dataclass
class Model:
    """It shares no code with stepmark. Each record is by person and homework's number."""

    budget: int
    count: int = 2
    enrolled: list = field(default_factory=PEOPLE.copy)
    issued: set = field(default_factory=set)
    work: dict = field(default_factory=dict)
    waived: set = field(default_factory=set)
    excused: set = field(default_factory=set)
    frozen: dict = field(default_factory=dict)

    def takes(self, key, now):
        is_open = march(key[1], 9) <= now < march(key[1] + 20, 9)
        return is_open and key not in self.frozen

    def marks(self, person, now):
        left = self.budget
        for key in ((person, number) for number in range(1, self.count + 1)):
            if key in self.frozen:
                yield self.frozen[key]
            elif key in self.excused:
                yield "excused"
            elif key in self.work:
                points, when = self.work[key]
                days = 0 if key in self.waived else max(0, ceil((when - DUE) / timedelta(days=1)))
                free = min(left, days)
                left -= free
                yield max(0, points - (days - free))
            else:
                yield 0 if now >= march(key[1] + 20, 9) else ""

    def row(self, person, now):
        marks = list(self.marks(person, now))
        scores = sorted(mark for mark in marks if isinstance(mark, int))
        kept = scores[1:] or scores
        return [*map(str, marks), f"{10 * sum(kept) / len(kept):g}" if kept else ""]

    def in_the_lms(self, key, now):
        """Released marks, and 0 for missed work once any mark of that homework is released."""
        mark = list(self.marks(key[0], now))[key[1] - 1]
        is_missed = mark == 0 and key not in self.work
        has_a_release = any(number == key[1] for _, number in self.frozen)
        return mark if key in self.frozen or (is_missed and has_a_release) else None


class Term:
    def __init__(self, desk, serve_course, budget):
        self.desk, self.model, self.random = desk, Model(budget), Random(budget)
        self.build()
        self.served = serve_course()
        self.served.clock.time = march(7)
        self.staff = self.served.client("instructor")
        self.links = {person: self.served.link(person) for person in PEOPLE}
        self.client, self.typed, self.keys_seen = self.served.client(), {}, 0
        self.connect_an_lms()

    def connect_an_lms(self):
        """Its link and its column n - 1 are for homework n."""
        lms = self.served.stack.enter_context(running_lms(self.served.address))
        lms.enrol("teacher", TEACHER)
        for person in PEOPLE:
            lms.enrol(f"user {person}", lis_person_sourcedid=person)
        for name in ("hw1", "hw2", "hw3"):
            tag, custom = f"stepmark_assignment={name}", {"stepmark_assignment": name}
            lms.links.append({"lineItem": {"tag": tag}, "custom": custom})
        self.campus, self.courier = Campus(self.served, lms), Courier(self.served.site)
        self.campus.register().raise_for_status()
        self.campus.launch("teacher")

    def way_in(self, key):
        """The homework's address, from the student's link or from a launch."""
        person, number = key
        own = f"{self.links[person]}/hw{number}"
        if self.random.random() < 0.5:
            launched = self.campus.leads_to(f"user {person}", str(number - 1))
            assert launched == (own if person in self.model.enrolled else None)
        return own

    def sheet_of(self, key):
        exam = self.served.site.sites()[f"hw{key[1]}"].exam()
        return exam.sheets_of(exam.student(key[0]))[-1].code

    @property
    def now(self):
        return self.served.clock.time

    def build(self):
        model = self.model
        write_course(self.desk, model.count, LATE, f"late_days = {model.budget}\n{CATEGORY}")
        self.desk.write("roster.csv", "\n".join(["id", *model.enrolled]))
        build_course(self.desk)
        model.issued |= {(p, n) for p in model.enrolled for n in range(1, model.count + 1)}

    def hand_in(self, key):
        (person, number), model = key, self.model
        points = self.random.choice([10, 10, 0])
        wrong = {"answers": {"q1": {"total": 700_000 + self.turn}}}
        body = key_of(f"hw{number}", person) if points else wrong
        # The very same answers again would be no new submission.
        body["answers"]["q1"]["total"] = str(body["answers"]["q1"]["total"]) + " " * self.turn
        reply = self.client.post(f"{self.way_in(key)}/submit", json=body)
        expected = (
            404 if person not in model.enrolled else 200 if model.takes(key, self.now) else 409
        )
        assert reply.status_code == expected
        if expected == 200:
            model.work[key] = points, self.now
            self.typed |= {} if points else {str(700_000 + self.turn): key}

    def look_around(self, key):
        """A sheet's code, or a wrong answer that was typed on it, shows whose work a page has."""
        (person, number), model, home = key, self.model, self.way_in(key)
        pages = {end: self.client.get(home + end) for end in ("", "/receipt", "/feedback")}
        text = " ".join(page.text for page in pages.values())
        others = model.issued - {key}
        foreign = [self.sheet_of(other) for other in others]
        foreign += [answer for answer, whose in self.typed.items() if whose != key]
        foreign += [link.split("/")[-1] for who, link in self.links.items() if who != person]
        foreign += [f"Homework {other}" for other in (1, 2, 3) if other != number]
        assert [each for each in foreign if each in text] == []
        may_see_key = key in model.frozen and person in model.enrolled
        assert ("worked solution" in text) == may_see_key
        self.keys_seen += may_see_key
        other = self.random.choice(sorted(each for each in others if each[0] != person))
        answers = key_of(f"hw{other[1]}", other[0])
        for claim in ({"student": other[0]}, {"sheet": self.sheet_of(other)}):
            assert self.client.post(f"{home}/submit", json=answers | claim).is_client_error

    def waive(self, key):
        self.desk.run("waive", f"nlp/hw{key[1]}", key[0], *["--undo"] * (key in self.model.waived))
        self.model.waived ^= {key}

    def excuse(self, key):
        self.desk.run("attendance", f"nlp/hw{key[1]}", "excused", key[0])
        self.model.excused.add(key)

    def release(self, key):
        """The model does not say how free days move past a released mark."""
        model, number = self.model, key[1]
        ready = [k for k in model.work if k[1] == number and k not in model.excused]
        if ready and not model.budget:
            self.desk.run("release", f"nlp/hw{number}")
            model.frozen |= {k: list(model.marks(k[0], self.now))[number - 1] for k in ready}

    def leave_or_return(self, _):
        self.model.enrolled = PEOPLE[: 5 - len(self.model.enrolled)]
        self.build()

    def add_homework(self, _):
        self.model.count = 3
        self.build()

    def run(self, events):
        rare = [self.waive, self.excuse, self.release, self.leave_or_return, self.add_homework]
        happenings = [*rare, *rare[::2], self.leave_or_return]
        happenings += [self.hand_in] * (events - len(happenings))
        self.random.shuffle(happenings)
        for self.turn, happen in enumerate(happenings):
            self.served.clock.time += timedelta(hours=self.random.uniform(0, 2 * 17 * 24 / events))
            happen(self.random.choice(sorted(self.model.issued)))
            _, *rows = csv.reader(self.staff.get("/staff/gradebook.csv").text.splitlines())
            expected = {person: self.model.row(person, self.now) for person in self.model.enrolled}
            assert {row[0]: row[2:-1] for row in rows} == expected, (self.turn, happen.__name__)
            self.look_around(self.random.choice(sorted(self.model.issued)))
            self.check_the_lms()
        self.served.clock.time = march(25)
        self.check_the_lms()
        for key in sorted(self.model.issued):
            self.look_around(key)

    def check_the_lms(self):
        self.courier.make_round()
        held = self.campus.lms.gradebook()
        for person, number in self.model.issued:
            if person in self.model.enrolled:
                expected = self.model.in_the_lms((person, number), self.now)
                assert held.get((number - 1, f"user {person}")) == expected, self.turn


@pytest.mark.slow
@pytest.mark.parametrize("budget", [0, 3])
def test_each_mark_and_total_follows_from_the_students_own_work(desk, serve_course, budget):
    term = Term(desk, serve_course, budget)
    term.run(events=36)
    assert any(when > DUE for _, when in term.model.work.values())
    assert budget or (term.keys_seen and term.campus.lms.scores)
