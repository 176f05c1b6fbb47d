"""Givens, keys and marked scripts, for each kind that `marked_scripts/` does not have yet."""

import json
from pathlib import Path
from random import Random

import stepmark
from exercises.engine.fair_draw import main_mistakes
from exercises.engine.problem import key_steps
from grader.audit.simulated_students import Student
from tests.releases.observing import described, step_marks
from tests.support.variety import SETTINGS

RECORDED = Path(__file__).parents[1] / "marked_scripts"


def record():
    names = [f"{kind}.json" for kind in stepmark.kinds()]
    new = [Path(name) for name in names if not (RECORDED / name).exists()]
    for path in new:
        lines = (json.dumps(each, ensure_ascii=False) for each in problems_of(path.stem))
        path.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")
    return new


def problems_of(kind):
    """One for each setting, with an honest script, a slip, and each mistake not shown before."""
    random, shown, lesser = Random(kind), set(), set()
    for options in (options for name, options in SETTINGS if name == kind):
        problem = stepmark.generate(kind, random.randrange(1000), "easy", **options)
        step = random.choice(list(problem.key()))
        students = {
            "honest": Student(problem, random),
            f"slip in {step}": Student(problem, random, slips_in=step),
        }
        for mistake in main_mistakes(problem):
            if mistake.name not in shown:
                students[f"mistake {mistake.name}"] = Student(problem, random, mistake=mistake)
                shown.add(mistake.name)
        for mistake in (m for asked in key_steps(problem).values() for m in asked.mistakes):
            if mistake.name not in shown | lesser:
                students[f"mistake {mistake.name}"] = Student(problem, Random(0), mistake=mistake)
                lesser.add(mistake.name)
        yield {
            "setting": " ".join(f"{name}={value}" for name, value in options.items()) or "default",
            **described(problem),
            "scripts": [marked(problem, name, each.answers) for name, each in students.items()],
        }


def marked(problem, student, answers):
    key = problem.key()
    unlike = {step: answer for step, answer in answers.items() if answer != key.get(step)}
    marks = step_marks(stepmark.mark(problem, key | unlike))
    return {"student": student, "unlike the key": unlike, "marks": list(marks.values())}
