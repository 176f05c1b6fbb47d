from random import Random

import numpy as np
import pytest

import stepmark
from exercises.engine.problem import key_steps
from grader.audit.simulated_students import Student
from grader.marking.diagnosis import follow
from grader.marking.follower import Script
from grader.marking.marks import marks_from
from grader.marking.policy import Policy
from stepmark.exam.scripts import Result
from stepmark.exam.tallies import tally_of
from stepmark.report.analysis import unnamed_mistakes
from stepmark.store import records
from templates.marked_script import MarkedQuestion, MarkedScript, in_detail, marked_steps


def listed(scripts):
    results = []
    for number, (problem, answers) in enumerate(scripts):
        follower = follow(Script(problem, answers), "guarded")
        marks = marks_from(follower, Policy(), 4)
        steps = marked_steps(problem, answers, marks)
        steps = [in_detail(each, problem, follower.judgements.get(each.name)) for each in steps]
        script = MarkedScript("", "", "", "", "", [MarkedQuestion("q1", "", "", "", steps)])
        results.append(Result(records.Student(str(number)), "marked", {"q1": marks}, script))
    return unnamed_mistakes(list(map(tally_of, results)), {"q1": ""}, {})


def slipping(problem, random):
    step = random.choice([None, *key_steps(problem)])
    return problem, Student(problem, random, slips_in=step).answers


@pytest.mark.parametrize(
    ("kind", "step", "spoil", "way"),
    [
        ("attention", "output", np.negative, "The opposite sign"),
        ("attention", "output", lambda right: 3 * right, "The right answer times 3"),
        ("attention", "output", lambda right: right + 1, "Off by 1"),
        ("feed-forward", "output", np.flip, "In reverse order"),
        ("multi-head", "output", lambda right: right / 2, "The right answer times 0.5"),
        ("seq2seq-loss", "total", lambda right: 10 * right, "The right answer times 10"),
    ],
)
def test_an_error_that_six_students_share_is_listed_with_them(kind, step, spoil, way):
    problems, random = [stepmark.generate(kind, n, "easy") for n in range(16)], Random(1)
    misled = [
        (each, each.key() | {step: np.round(spoil(np.array(each.key()[step])), 2).tolist()})
        for each in problems[:6]
    ]
    [found] = listed([*misled, *(slipping(each, random) for each in problems[6:])])
    assert (found.place, found.way) == (step, way)
    assert len(found.students) >= 5 and set(found.students) <= set("012345")
    assert len(found.examples) == 3 and found.examples[0].wrote != found.examples[0].right


def test_a_transposed_answer_is_listed():
    givens = {"Q": [[1, 0], [0, 2]], "K": [[2, 1], [0, 1]], "V": [[1, 7], [3, -4]]}
    problem = stepmark.problem("attention", givens)
    answers = problem.key() | {"output": np.transpose(problem.key()["output"]).tolist()}
    assert [each.way for each in listed([(problem, answers)] * 3)] == ["Transposed"]
    assert listed([(problem, answers)] * 2) == []


def slipping_class(kind, size):
    problems, random = [stepmark.generate(kind, n, "easy") for n in range(5)], Random(size)
    return [slipping(problems[at % 5], random) for at in range(size)]


@pytest.mark.parametrize("kind", ["seq2seq-loss", "cle", "backprop", "wordpiece"])
@pytest.mark.parametrize("size", [12, 80])
def test_honest_and_slipping_students_raise_none(kind, size):
    assert listed(slipping_class(kind, size)) == []
