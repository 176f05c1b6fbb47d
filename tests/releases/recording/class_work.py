"""What the recorders share."""

import json
from datetime import UTC, datetime
from pathlib import Path

import stepmark
from grader.audit.simulated_class import honest_answers
from stepmark.store.records import Stamp
from tests.releases.observing import run

EXAMPLES = Path(stepmark.__file__).parents[1] / "examples"


def march(day):
    """Long past, so that no recording opens or closes as time goes by."""
    return datetime(2020, 3, day, 12, tzinfo=UTC)


def stamp_on(day, who="the instructor"):
    return Stamp(march(day).isoformat(), who)


def write_expected(seen):
    Path("expected.json").write_text(json.dumps(seen, indent=0) + "\n")


def answers_of(problems, random):
    return {
        name: {"answer": "One vector."}
        if each.kind == "open"
        else honest_answers(each, random, 0.4)
        for name, each in problems.items()
    }


def drill():
    key = stepmark.generate("seq2seq-loss", 3).key()
    lines = [" ".join(map(str, v)) if isinstance(v, list) else str(v) for v in key.values()]
    run("drill", "seq2seq-loss", "--seed", 3, typed="\n".join([*lines, ""]))
    run("drill", "attention", "--seed", 4, "-o", "causal=true", typed="skip\n" * 9)
