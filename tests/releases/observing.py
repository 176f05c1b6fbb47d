"""What a user can see of the exam and the drill history in the working folder."""

import json
from dataclasses import asdict
from pathlib import Path

from click.testing import CliRunner

import stepmark
from stepmark.cli.main import main
from stepmark.exam.built_exam import at_work_in
from stepmark.review.appeals import appeal_period, standing_appeals
from stepmark.review.rubric_edits import open_rubrics, times_ticked
from stepmark.scan.trust.paper import read_paper
from stepmark.store.drafts import drafts_of
from stepmark.store.links import standing_links


def run(*words, typed=None, status=0):
    home = {"STEPMARK_HOME": str(Path.cwd())}
    result = CliRunner().invoke(main, list(map(str, words)), typed, home, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout


def described(problem):
    return {"givens": problem.givens.model_dump(mode="json"), "key": problem.key()}


def step_marks(marks):
    return {
        name: [step.verdict, round(step.score, 6), step.mistake]
        for name, step in marks.steps.items()
    }


def within(new, old):
    """A later release may add fields."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: within(new.get(name), old[name]) for name in old}
    return new


def problems_in(folder):
    exam = stepmark.open_exam(folder)
    return {
        student: {name: described(each) for name, each in exam.problems(student).items()}
        for student in exam.students()
    }


def rubrics_and_appeals():
    with at_work_in(Path("exam")) as session:
        decisions = session.store.decisions_to("appeal-period", "appeal", "reply", "regrade")
        rubrics = {
            f"{question.id}.{step}": [
                [item.text, each.rubric.points(item), ticked[step, item.id]]
                for item in each.rubric.items
            ]
            for question in session.exam().definition.questions
            for ticked in [times_ticked(session, question.id)]
            for step, each in open_rubrics(session, question).items()
        }
    return {
        "rubrics": rubrics,
        "appeal period": appeal_period(decisions),
        "appeals": {each.handle: asdict(each) for each in standing_appeals(decisions)},
    }


def online_and_on_paper():
    with at_work_in(Path("exam")) as session:
        store, exam = session.store, session.exam()
        papers = filter(None, (read_paper(store, sheet.code) for sheet in exam.sheets))
        return {
            "links": {name: link.token for name, link in standing_links(store, "student").items()},
            "drafts": [d.texts for s in exam.students for d in drafts_of(store, s.id).values()],
            "boxes": [[box.ink.text for box in paper.boxes.values()] for paper in papers],
        }


def observed():
    students = json.loads(run("grade", "exam", "--json"))["students"]
    history = list(map(json.loads, Path("history.jsonl").read_text().splitlines()))
    return {
        "problems": problems_in("exam"),
        "marks": {student["id"]: student for student in students},
        "gradebook": Path("exam/results/gradebook.csv").read_text(),
        **online_and_on_paper(),
        **rubrics_and_appeals(),
        "drilled": {
            each["kind"]: described(
                stepmark.generate(
                    each["kind"], each["seed"], each["difficulty"], **each.get("options", {})
                )
            )
            for each in history
        },
    }
