"""The example midterm, with late work, further tries, marks by rubric and appeals.

It has sections, a pool, a bonus, wording, Markdown with images, and questions written in TOML.
"""

import json
import shutil
from pathlib import Path
from random import Random

from PIL import Image

import stepmark
from exercises.engine.rounding import printed
from stepmark.exam.online.hand_in import submit_answers
from stepmark.exam.standing_decisions import Ticks
from stepmark.review import appeal_replies, appeals, rubric_edits
from stepmark.review.overrides import Request, override
from stepmark.review.release import release
from tests.releases.observing import observed, run
from tests.releases.recording.class_work import (
    EXAMPLES,
    answers_of,
    drill,
    march,
    stamp_on,
    write_expected,
)
from tests.releases.recording.other_ways_in import pages_of
from tests.support.handwriting import box_texts
from tests.support.scanned_scripts import in_session

ROSTER = "id,name\n007,Student Seven\n" + "".join(f"s0{n},Student {n}\n" for n in range(2, 5))
MORE = """
[[question]]
kind = "layer-norm"
points = 4
difficulty = "easy"
tries = 2

[online]
time_zone = "Europe/London"
opens = "2020-03-01 09:00"
closes = "2020-03-20 09:00"

[late]
due = "2020-03-10 09:00"
penalty = "10% per day"
grace = "15 minutes"
extensions = { s03 = "2 days" }
"""
# The day of March on which each hands in. s04 sits it on paper.
HANDED_IN = {"007": 9, "s02": 11, "s03": 12}


def record():
    sources = [shutil.copy(path, path.name) for path in (EXAMPLES / "midterm").iterdir()]
    Path("exam.toml").write_text(Path("exam.toml").read_text() + MORE)
    Path("roster.csv").write_text(ROSTER)
    run("build", "exam.toml", "--roster", "roster.csv", "--out", "exam", "--no-keys")
    exam, random = stepmark.open_exam("exam"), Random(1)
    scripts = {student: answers_of(exam.problems(student), random) for student in HANDED_IN}
    with in_session() as session:
        for student, answers in scripts.items():
            answers["q1"]["why"] = "Spam is rare."
            caller = session.exam(), session.exam().student(student)
            submit_answers(
                session.store, *caller, march(HANDED_IN[student]).timestamp(), None, answers
            )
        mark_by_rubric(session)
        assert release(session, stamp_on(21)) == len(scripts)
        appeal(session)
    run("regrade", "exam", "--apply", "--reason", "An appeal was upheld.")
    write_on_paper("s04", exam.problems("s04"), "q3")
    drill()
    write_expected(observed())
    made = ["roster.csv", "history.jsonl", "exam/stepmark.db", "page.jpg", "page.json"]
    return [*sources, *made, "expected.json"]


def mark_by_rubric(session):
    """Staff add an item to one rubric, and change an item's points after it has been ticked."""
    questions, stamp = {each.id: each for each in session.exam().definition.questions}, stamp_on(20)

    def rubric_of(question, step):
        return rubric_edits.open_rubrics(session, questions[question])[step]

    def tick(student, question, step, *items):
        score = printed(rubric_of(question, step).rubric.score(items))
        request = Request(student, f"{question}.{step}", score, ticks=Ticks(step, items, True))
        assert override(session, [request], stamp).made

    added = rubric_edits.add_item(session, rubric_of("q7", "answer"), "No reason", "-0.5", stamp)
    for student, items in zip(HANDED_IN, [("1", "4"), ("1", "2", added), ("3",)], strict=True):
        tick(student, "q1", "why", "1")
        tick(student, "q7", "answer", *items)
    essay = rubric_of("q7", "answer")
    rubric_edits.change_item(session, essay, essay.rubric.items[2], "Unseen histories", "3", stamp)


def appeal(session):
    """One is upheld, and one waits for a reply."""
    appeals.set_appeal_period(session, "7 days", stamp_on(21))
    for student in ("007", "s02"):
        place, stamp = ("q7", "answer"), stamp_on(22, appeals.STUDENT)
        seen = appeals.rights_of(session, student).version(*place)
        appeals.file_appeal(session, student, place, seen, "Please read my last line.", stamp)
    first, _ = appeals.standing_appeals(session.store.decisions_to("appeal"))
    hearing = appeal_replies.hearing_of(session, first)
    assert appeal_replies.reply(session, hearing, "7", "You are right.", stamp_on(23))


def write_on_paper(student, problems, question):
    """The page is left for a later release to scan."""
    texts = box_texts(problems, {question: problems[question].key()})
    (page,) = pages_of(student, texts, question)
    Image.fromarray(page).save("page.jpg", quality=40, optimize=True)
    written = [[*key, text] for key, text in texts.items()]
    Path("page.json").write_text(json.dumps({"student": student, "written": written}) + "\n")
