"""The tests run with every extra installed. These run with all but the base install hidden."""

import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

pytestmark = pytest.mark.slow

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))

WORK = """
from pathlib import Path
from stepmark.cli.main import main
from stepmark.jobs.preview.proofs import proof

assert proof(Path("exam.toml"), 1).pages["key"]
for command in (
    "build exam.toml --roster roster.csv --out exam",
    "grade exam answers.json",
    "review exam 007",
    "release exam",
    "export moodle-quiz exam --skip-steps",
    "export practice exam",
    "show attention --solution",
):
    assert not main(command.split(), standalone_mode=False)
"""


def installed_by(requirements):
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield canonicalize_name(requirement.name)
            yield from installed_by(requires(requirement.name) or [])


def test_an_exam_is_previewed_built_marked_and_exported_with_no_extra(desk):
    base = {"stepmark", *installed_by(PROJECT["project"]["dependencies"])}
    hidden = [
        module
        for module, owners in packages_distributions().items()
        if base.isdisjoint(map(canonicalize_name, owners)) and module not in sys.stdlib_module_names
    ]
    assert {"PIL", "cv2", "fastapi", "matplotlib"} <= set(hidden)
    desk.write("answers.json", {"student": "007", "answers": {"q2": {"total": 0.69}}})
    program = f"import sys; sys.modules.update(dict.fromkeys({hidden})){WORK}"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "<svg" in desk.read("exam/results/report.html")
