"""The example final exam: the first 19 kinds, answered in files, in the browser and on paper."""

import json
from pathlib import Path
from random import Random

import stepmark
from tests.releases.observing import observed, run
from tests.releases.recording.class_work import EXAMPLES, answers_of, drill, write_expected
from tests.releases.recording.other_ways_in import sit_on_paper, sit_online

FINAL = EXAMPLES / "final" / "exam.toml"
ROSTER = "id,name\n007,Student Seven\n" + "".join(f"s0{n},Student {n}\n" for n in range(2, 7))
MORE = """
[[question]]
kind = "perceptron"

[online]
time_zone = "Europe/London"
opens = "2020-01-01 09:00"
attempts = 3
feedback = "on release"
"""


def record():
    Path("exam.toml").write_text(FINAL.read_text() + MORE)
    Path("roster.csv").write_text(ROSTER)
    run("build", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--no-keys", "--spares", 1)
    exam, random = stepmark.open_exam("exam"), Random(1)
    scripts = [
        {"student": student, "answers": answers_of(exam.problems(student), random)}
        for student in ("007", "s02", "s03")
    ]
    Path("answers.json").write_text(json.dumps(scripts))
    run("grade", "exam", "answers.json")
    sit_online("s05", answers_of(exam.problems("s05"), random))
    sit_on_paper("s06", exam.problems("s06"), answers_of(exam.problems("s06"), random), "q11")
    by = ("--by", "the instructor")
    for student in ("007", "s02"):
        run("override", "exam", student, "q19", "3.5", *by)
    run("override", "exam", "s02", "q11.total", "0.25", "--reason", "legible after all", *by)
    run("attendance", "exam", "excused", "s04", *by)
    run("release", "exam", *by)
    drill()
    write_expected(observed())
    return ["exam.toml", "roster.csv", "history.jsonl", "exam/stepmark.db", "expected.json"]
