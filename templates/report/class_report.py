"""The class report: one page that needs no other file and runs no script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median, pstdev
from typing import NamedTuple

import tomli_w

from exercises.engine.rounding import rounded
from grader.copying import Likeness
from grader.marking.policy import USUAL_METHOD_COST
from templates.environment import render
from templates.report import charts
from templates.web.markdown_html import data_address


@dataclass(frozen=True)
class Item:
    """A question or a step. `share` is the mean share of its marks that the class earned."""

    name: str
    title: str
    scripts: int
    share: float | None
    discrimination: float | None
    steps: Sequence["Item"] = ()


@dataclass(frozen=True)
class Misconception:
    """`title` is its question's, `heading` its own, and `places` are the labels of steps."""

    name: str
    question: str
    title: str
    explanation: str
    students: Sequence[str]
    heading: str
    places: Sequence[str]


@dataclass(frozen=True)
class Example:
    student: str
    wrote: str
    right: str


@dataclass(frozen=True)
class UnnamedMistake:
    """`way` says how the answers stand to the right ones, as in "The right answer times 2"."""

    title: str
    place: str
    way: str
    students: Sequence[str]
    examples: Sequence[Example]


class Doubt(NamedTuple):
    """One line of the review list."""

    id: str
    name: str
    question: str
    step: str
    score: str
    would_be: str
    reason: str
    answer: str


@dataclass(frozen=True)
class ClassReport:
    """Each of `unmatched` is a code, a file, and the id that the file gave.

    `labels` has the sheet's, by question and step. With no step, it is the question's number.
    """

    title: str
    out_of: float
    names: Mapping[str, str]
    statuses: Mapping[str, str]
    released: int
    dropped: Sequence[str]
    totals: Sequence[float]
    items: Sequence[Item]
    misconceptions: Sequence[Misconception]
    review: Sequence[Doubt]
    unmatched: Sequence[tuple[str, str, str]]
    likenesses: Sequence[Likeness]
    unnamed: Sequence[UnnamedMistake]
    labels: Mapping[tuple[str, str], str]
    costs: Mapping[str, Mapping[str, float]]

    def label(self, question: str, step: str = "") -> str:
        number = self.labels.get((question, ""), question)
        return self.labels.get((question, step), f"{number} {step}".strip())

    def cost_line(self, held: Misconception) -> str:
        """For the exam file. It keeps the costs that the question has already."""
        costs = {held.name: USUAL_METHOD_COST, **self.costs.get(held.question, {})}
        return f"mistake_costs = {{ {', '.join(tomli_w.dumps(costs).splitlines())} }}"

    def having(self, *statuses: str) -> list[str]:
        return [student for student, status in self.statuses.items() if status in statuses]

    @property
    def summary(self) -> dict[str, float]:
        return {
            "Mean": rounded(mean(self.totals), 2),
            "Median": rounded(median(self.totals), 2),
            "Standard deviation": rounded(pstdev(self.totals), 2),
            "Lowest": min(self.totals),
            "Highest": max(self.totals),
        }


def report_html(report: ClassReport, overrides: Path | None, is_served: bool = False) -> str:
    """A served report points to the staff pages, and one in a file to the commands."""
    measured = [
        charts.QuestionRow(report.label(item.name), item.share, item.discrimination)
        for item in report.items
        if item.share is not None
    ]
    drawn = {
        "scores": charts.histogram(report.totals, report.out_of) if report.totals else None,
        "questions": charts.question_bars(measured) if measured else None,
    }
    # A user's own report.html.j2 may show them as <img src="{{ pictures.scores }}">.
    pictures = {name: svg and data_address(svg.encode()) for name, svg in drawn.items()}
    return render(
        "report.html.j2",
        overrides,
        report=report,
        charts=drawn,
        pictures=pictures,
        is_served=is_served,
    )
