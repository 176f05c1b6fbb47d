"""Givens that an exam stored keep their key, and scripts keep the marks that they were given.

`marked_scripts/` has a file for each kind, made from simulated students by the release that
first had the kind.
"""

import json
from pathlib import Path

import pytest

import stepmark
from tests.releases.observing import step_marks

STORED = [
    pytest.param(path.stem, stored, id=f"{path.stem}-{stored['setting']}")
    for path in sorted(Path(__file__).with_name("marked_scripts").glob("*.json"))
    for stored in json.loads(path.read_text("utf-8"))
]
every_stored_problem = pytest.mark.parametrize(("kind", "stored"), STORED)

# It named a misconception for these traces on the evidence of one move. Each keeps its score.
UNNAMED = {"transitions": ["partial", 3.428571, None]}
ONE_MOVE_IS_NO_EVIDENCE = {
    ("arc-eager", "default", "mistake shifts-past-head"): UNNAMED,
    ("arc-eager", "default", "slip in transitions"): UNNAMED,
    ("arc-eager", "root_on_stack=False", "mistake left-arc-on-attached-word"): UNNAMED,
    ("arc-eager", "root_on_stack=False", "slip in transitions"): {
        "transitions": ["partial", 2.285714, None]
    },
}


def test_all_released_kinds_are_stored():
    assert len({each.values[0] for each in STORED}) >= 36


@every_stored_problem
def test_stored_givens_keep_their_key(kind, stored):
    key = stepmark.problem(kind, stored["givens"]).key()
    assert list(key.items()) == list(stored["key"].items())


@every_stored_problem
def test_a_script_keeps_its_marks(kind, stored):
    problem = stepmark.problem(kind, stored["givens"])
    for script in stored["scripts"]:
        marks = stepmark.mark(problem, stored["key"] | script["unlike the key"])
        expected = dict(zip(marks.steps, script["marks"], strict=True))
        expected |= ONE_MOVE_IS_NO_EVIDENCE.get((kind, stored["setting"], script["student"]), {})
        assert step_marks(marks) == expected, script["student"]
