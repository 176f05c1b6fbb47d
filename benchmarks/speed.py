"""Prints each speed figure beside its target, with the baselines timed in the same run.

Usage, from the top of the checkout: python -m benchmarks.speed BASELINE.tex
Needs Linux, and pdflatex with TikZ. Keeps to two cores. Exits with 1 if a target is missed.
"""

import compileall
import os
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

import stepmark
from benchmarks.printing import printing
from benchmarks.timing import STEPMARK, Line, timed
from benchmarks.whole_classes import Class, growth, marking, one_student

CHECKOUT = Path(__file__).resolve().parents[1]
ROWS = ("print", "draw", "mark", "one-student", "growth", "start")

MOST_MEDIAN_DRAW, MOST_SLOWEST_DRAW = 5, 100
STARTS, MOST_TIMES_IMPORTS = 11, 2


def drawing(draws: int) -> list[Line]:
    """The worst kind and difficulty on each measure, and any other that misses."""
    times = {
        f"{kind} {level}": _milliseconds_to_draw(kind, level, draws)
        for kind in stepmark.kinds()
        for level in ("easy", "medium", "hard")
    }
    lines = []
    for words, measure, most in (
        ("median", median, MOST_MEDIAN_DRAW),
        ("slowest", max, MOST_SLOWEST_DRAW),
    ):
        worst, *rest = sorted(((measure(each), name) for name, each in times.items()), reverse=True)
        for figure, name in [worst, *(each for each in rest if each[0] >= most)]:
            work = f"Draw, {words} of {draws:,}: {name}"
            lines.append(Line(work, f"{figure:.1f} ms", f"under {most} ms", figure < most))
    return lines


def _milliseconds_to_draw(kind: str, difficulty: str, draws: int) -> list[float]:
    stepmark.generate(kind, -1, difficulty)
    times = []
    for seed in range(draws):
        start = time.process_time()
        stepmark.generate(kind, seed, difficulty)
        times.append((time.process_time() - start) * 1000)
    return times


def starting(folder: Path) -> list[Line]:
    imports = "import numpy, pydantic, click"
    commands = {imports: (sys.executable, "-c", imports)}
    for words in ("--help", "kinds", "show cle --seed 1", "show attention --seed 1"):
        commands[f"stepmark {words}"] = (*STEPMARK, *words.split())
    # In turn, so that a drift in the machine's speed touches them all alike.
    rounds = [[timed(folder, *each).seconds for each in commands.values()] for _ in range(STARTS)]
    seconds = dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True))
    base, most = seconds.pop(imports), MOST_TIMES_IMPORTS
    return [Line(f"python -c '{imports}'", f"{base * 1000:.0f} ms")] + [
        Line(name, f"{s / base:.1f} times ({s * 1000:.0f} ms)", f"{most} or less", s <= most * base)
        for name, s in seconds.items()
    ]


@click.command(help=__doc__)
@click.argument("baseline", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), help="[default: all]")
@click.option("--students", default=1000, show_default=True, help="In the rows after draw.")
@click.option("--large", default=10_000, show_default=True, help="The size of the large class.")
@click.option("--draws", default=1000, show_default=True, help="Of each kind and difficulty.")
@click.option("--no-feedback", is_flag=True, help="Leave feedback out of the row on growth.")
def main(
    baseline: Path | None,
    rows: tuple[str, ...],
    students: int,
    large: int,
    draws: int,
    no_feedback: bool,
) -> None:
    rows = rows or ROWS
    if "print" in rows and not baseline:
        raise click.UsageError("The row on printing needs BASELINE.tex.")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    # The commands run in a temporary folder, and must be this checkout's.
    os.environ["PYTHONPATH"] = str(CHECKOUT)
    # As installing does. Otherwise PYTHONDONTWRITEBYTECODE has every start compile the source.
    for package in ("exercises", "grader", "templates", "stepmark"):
        compileall.compile_dir(CHECKOUT / package, quiet=1)
    with TemporaryDirectory() as name:
        folder, met = Path(name), []
        usual = Class(folder / "usual", students)
        measure = {
            "print": lambda: printing(baseline, folder),
            "draw": lambda: drawing(draws),
            "mark": lambda: marking(usual),
            "one-student": lambda: one_student(usual),
            "growth": lambda: growth(usual, Class(folder / "large", large), not no_feedback),
            "start": lambda: starting(folder),
        }
        for line in (line for row in ROWS if row in rows for line in measure[row]()):
            verdict = "" if not line.target else "met" if line.is_met else "MISSED"
            print(f"{line.work:58} {line.figure:36} {line.target:15} {verdict}", flush=True)
            met.append(line.is_met)
    print("All targets are met." if all(met) else "A target is missed.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
