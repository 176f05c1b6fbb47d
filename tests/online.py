"""An exam with an [online] table, and a student who sits it without a browser."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.conftest import EXAM

NINE = datetime(2027, 3, 15, 9, tzinfo=UTC)
WINDOW = 'time_zone = "UTC"\nopens = "2027-03-15 09:00"\ncloses = "2027-03-15 11:00"\n'
TOTAL, LOSS = "q2.total:0,0", "q2.losses:0,0"


def set_rules(desk, rules, *more, exam=EXAM):
    desk.write("exam.toml", exam + (f"\n[online]\n{rules}\n" if rules else ""))
    return desk.build("--no-keys", *more)


def at(served, minutes):
    """Sets the server's clock to so many minutes past nine."""
    served.clock.time = NINE + timedelta(minutes=minutes)


def held(served, student="007"):
    return [each.answers for each in served.site.store.attempts().get(student, [])]


@dataclass
class Sitter:
    served: object
    id: str = "007"

    def __post_init__(self):
        self.link, self.client = self.served.link(self.id), self.served.client()

    def get(self, path=""):
        reply = self.client.get(self.link + path, follow_redirects=True)
        assert reply.status_code == 200, reply.text
        return reply.text

    def post(self, action, status=200, **body):
        headers = {"Content-Type": "application/json"}
        reply = self.client.post(f"{self.link}/{action}", content=json.dumps(body), headers=headers)
        assert reply.status_code == status, reply.text
        return reply.json()

    def type(self, texts, status=200, when=None, **more):
        changes = {box: {"text": text, "at": when} for box, text in texts.items()}
        return self.post("draft", status, changes=changes, **more)

    def boxes(self):
        return {box: text for box, (text, _) in self.type({})["boxes"].items() if text}

    def submit(self, total, status=200):
        return self.post("submit", status, answers={"q2": {"total": total}})

    def sheet(self):
        return re.search(r'data-sheet="(\w+)"', self.get())[1]
