"""Whether stepmark installs with no compiler, on each platform and Python that it claims.

    python -m benchmarks.wheels

It needs `uv` and the package index. It only resolves the dependencies, and runs none of them.
The exit status is 1 if the result differs from docs/how-to/installing.md, whose gaps are below.
"""

import os
import re
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
EXTRAS = ("web", "lti", "postgres", "scan")

# uv's name for each, and the oldest macOS whose wheels it may take.
PLATFORMS = {
    "macOS 13, Apple silicon": ("aarch64-apple-darwin", "13.0"),
    "macOS 14, Apple silicon": ("aarch64-apple-darwin", "14.0"),
    "macOS 13, Intel": ("x86_64-apple-darwin", "13.0"),
    "Windows, x86-64": ("x86_64-pc-windows-msvc", ""),
    "Linux, x86-64, glibc 2.34": ("x86_64-manylinux_2_34", ""),
}

# onnxruntime has no wheel for these.
KNOWN_GAPS = {
    ("macOS 13, Apple silicon", "3.14"): ["scan"],
    ("macOS 13, Intel", "3.14"): ["scan"],
}


def claimed_pythons() -> list[str]:
    classifiers = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]["classifiers"]
    return re.findall(r"Python :: (3\.\d+)", "\n".join(classifiers))


def refusal(platform: str, python: str, *extras: str) -> str:
    """Why uv cannot resolve this install from wheels alone, or "" if it can."""
    target, macos = PLATFORMS[platform]
    command = ["uv", "pip", "compile", str(PYPROJECT), "--quiet", "--only-binary", ":all:"]
    command += ["--python-platform", target, "--python-version", python]
    command += [f"--extra={extra}" for extra in extras]
    settings = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    done = subprocess.run(command, env=settings, capture_output=True, encoding="utf-8")
    return done.stderr if done.returncode else ""


def main() -> int:
    surprises = 0
    for platform, python in product(PLATFORMS, claimed_pythons()):
        why = refusal(platform, python, *EXTRAS)
        gaps = [extra for extra in EXTRAS if refusal(platform, python, extra)] if why else []
        outcome = f"no wheels for: {', '.join(gaps) or 'all extras together'}" if why else "wheels"
        print(f"{platform:27} Python {python}  {outcome}", flush=True)
        if gaps != KNOWN_GAPS.get((platform, python), []) or (why and not gaps):
            surprises += 1
            print(why or "This gap has closed. Take it out of KNOWN_GAPS and the manual.")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
