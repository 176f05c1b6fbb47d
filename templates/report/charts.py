"""The report's two bar charts, as SVG.

Horizontal positions are percentages and vertical ones are pixels. So a chart fills any width, and
its text stays the same size on a phone.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from exercises.engine.rounding import printed, rounded
from exercises.errors import counted

BLUE, ORANGE, GREY, INK = "#2f6690", "#b45f06", "#8793a1", "#1c2430"
MOST_BINS = 20
MOST_AXIS_LABELS = 10
TALLEST_BAR = 170
ROW_HEIGHT = 26


class Bin(NamedTuple):
    low: float
    high: float
    students: int


class QuestionRow(NamedTuple):
    """`share` is the mean share of the question's marks that the class earned."""

    label: str
    share: float
    discrimination: float | None


class Scale(NamedTuple):
    """Puts the values from `low` to `high` between two percentages of the chart's width."""

    low: float
    high: float
    left: float
    right: float

    def x(self, value: float) -> float:
        return self.left + (self.right - self.left) * (value - self.low) / (self.high - self.low)


def bins(totals: Sequence[float], out_of: float) -> list[Bin]:
    """A bin holds its lower edge, and the last holds both. Bonus marks can add bins at the top."""
    top = max(out_of, *totals) or 1
    width = ceil(top / MOST_BINS) if top > 5 else 0.5 if top > 2 else 0.25
    edges = [min(width * at, top) for at in range(ceil(top / width) + 1)]
    counts = Counter(bisect_right(edges[1:-1], total) for total in totals)
    return [Bin(low, high, counts[at]) for at, (low, high) in enumerate(pairwise(edges))]


def histogram(totals: Sequence[float], out_of: float) -> Markup:
    found = bins(totals, out_of)
    scale, axis = Scale(0, found[-1].high, 4, 96), TALLEST_BAR + 24
    most = max(each.students for each in found)
    parts, descriptions = [], []
    for low, high, students in found:
        if students:
            height = TALLEST_BAR * students / most
            words = f"{printed(low)} to {printed(high)}: {counted(students, 'student')}"
            descriptions.append(words)
            parts += [
                _bar(scale.x(low), scale.x(high), axis - height, height, BLUE, words),
                _text(scale.x((low + high) / 2), axis - height - 10, str(students)),
            ]
    labelled = [each.low for each in found[:: ceil(len(found) / MOST_AXIS_LABELS)]]
    # The label before the last is left out if the two would touch.
    labelled = [edge for edge in labelled if edge < 0.92 * scale.high] + [scale.high]
    title = f"Students by total, out of {printed(out_of)}"
    parts += [
        _line(scale.left, axis, scale.right, axis),
        *(_line(scale.x(edge), axis, scale.x(edge), axis + 5) for edge in labelled),
        *(_text(scale.x(edge), axis + 15, printed(edge)) for edge in labelled),
        _text(50, axis + 38, title),
    ]
    return _svg(axis + 50, f"{title}. {'; '.join(descriptions)}.", parts)


def question_bars(rows: Sequence[QuestionRow]) -> Markup:
    """The marks earned on each question and, once any is known, its discrimination."""
    shares = [row.share for row in rows]
    discriminations = [row.discrimination for row in rows]
    has_both = any(each is not None for each in discriminations)
    earned = [f"{share:.0%}" for share in shares]
    told_apart = ["–" if each is None else f"{rounded(each, 2):.2f}" for each in discriminations]
    parts = [
        _text(0, _middle(-1), "Question", "start"),
        *(_text(0, _middle(at), row.label, "start") for at, row in enumerate(rows)),
        *_panel("Marks earned", shares, earned, (20, 50 if has_both else 98), BLUE),
    ]
    if has_both:
        parts += _panel("Discrimination", discriminations, told_apart, (66, 98), ORANGE)
    descriptions = (
        f"Question {row.label}: {percent} of the marks earned"
        + ("" if row.discrimination is None else f", discrimination {figure}")
        for row, percent, figure in zip(rows, earned, told_apart, strict=True)
    )
    return _svg(_middle(len(rows)), "; ".join(descriptions) + ".", parts)


def _panel(
    title: str,
    values: Sequence[float | None],
    figures: Sequence[str],
    span: tuple[float, float],
    colour: str,
) -> Iterator[Markup]:
    """A bar for each value, on a scale up to 1, with its figure to the left."""
    known = [value for value in values if value is not None]
    scale = Scale(min(0, *known), max(1, *known), *span)
    yield _text(scale.left, _middle(-1), title, "start")
    for at, (value, figure) in enumerate(zip(values, figures, strict=True)):
        yield _text(scale.left - 1.5, _middle(at), figure, "end")
        yield _bar(scale.left, scale.right, _middle(at) - 9, 18, "#f1f5f9", figure)
        if value is not None:
            left, right = sorted((scale.x(0), scale.x(value)))
            yield _bar(left, right, _middle(at) - 9, 18, colour, figure)
    yield _line(scale.x(0), _middle(-0.5), scale.x(0), _middle(len(values) - 0.5))


def _middle(row: float) -> float:
    """How far down a question's row is. The panels' titles are in row -1."""
    return ROW_HEIGHT * (row + 1.5)


def _bar(left: float, right: float, top: float, height: float, colour: str, tip: str) -> Markup:
    return Markup(
        '<rect x="{:.2f}%" y="{:.1f}" width="{:.2f}%" height="{:.1f}" fill="{}" stroke="white">'
        "<title>{}</title></rect>"
    ).format(left, top, right - left, height, colour, tip)


def _line(x1: float, y1: float, x2: float, y2: float) -> Markup:
    return Markup('<line x1="{:.2f}%" y1="{:g}" x2="{:.2f}%" y2="{:g}" stroke="{}"/>').format(
        x1, y1, x2, y2, GREY
    )


def _text(x: float, middle: float, words: str, anchor: str = "middle") -> Markup:
    return Markup('<text x="{:.2f}%" y="{:.1f}" dy=".35em" text-anchor="{}">{}</text>').format(
        x, middle, anchor, words
    )


def _svg(height: float, description: str, parts: Iterable[Markup]) -> Markup:
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{}" width="100%" '
        'height="{:g}" font-family="system-ui, sans-serif" font-size="13" fill="{}">{}</svg>'
    ).format(description, height, INK, Markup().join(parts))
