"""Where the lines and labels of a drawn graph, parse or tree go. Lengths are in millimetres."""

import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from math import pi
from typing import Any, Literal, NamedTuple

import numpy as np

from exercises.engine.arcs import ROOT, Arc
from exercises.engine.blocks import Graph, Parse, Tree
from exercises.engine.rounding import printed, signed

PAGE_WIDTH = 172

# Beyond this a drawing is a tangle, and the score table beside it serves alone.
MOST_DRAWN_ARCS = 26

# From a tree's node down to its children.
TREE_LEVEL = 7.5

Point = tuple[float, float]


class Arrow(NamedTuple):
    """A cubic Bézier curve, and the triangle at its end."""

    curve: list[Point]
    head: list[Point]


class Label(NamedTuple):
    centre: Point
    width: float
    text: str
    style: Literal["node", "score", "word", "tag", "column", "row"]
    stressed: bool = False


@dataclass
class Figure:
    width: float
    height: float
    arrows: list[Arrow] = field(default_factory=list)
    stressed_arrows: list[Arrow] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 3.6
    return 2.6 if letter.isupper() or letter in "mw" else 1.2 if letter in "iljtfr" else 1.8


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """An estimate at 10 points, on the generous side."""
    return sum(map(_letter_width, text))


def node_width(name: str) -> float:
    return text_width(name) + 3.5


def _point(place: complex) -> Point:
    # Rounding to a whole number is several times as fast as rounding to decimals.
    return round(place.real * 100) / 100, round(place.imag * 100) / 100


def _arrow(curve: list[complex]) -> Arrow:
    tip = curve[-1]
    along = (tip - curve[-2]) / abs(tip - curve[-2])
    head = [tip, tip - along * (2.4 + 0.8j), tip - along * (2.4 - 0.8j)]
    line = [*curve[:-1], tip - along * 1.5]
    return Arrow([*map(_point, line)], [*map(_point, head)])


def graph_figure(graph: Graph) -> Figure | None:
    """Nodes on an ellipse, with ROOT at the top, and each score where it is least crowded."""
    if len(graph.scores) > MOST_DRAWN_ARCS or len(graph.nodes) > 7:
        return None
    plain = _plain_graph(tuple(graph.nodes), tuple(graph.scores.items()))
    if not graph.stressed:
        return plain
    figure, scores = Figure(plain.width, plain.height), len(graph.scores)
    for arc, arrow, label in zip(graph.scores, plain.arrows, plain.labels[:scores], strict=True):
        stressed = arc in graph.stressed
        (figure.stressed_arrows if stressed else figure.arrows).append(arrow)
        figure.labels.append(label._replace(stressed=stressed))
    figure.labels += plain.labels[scores:]
    return figure


@lru_cache(maxsize=8)
def _plain_graph(names: tuple[str, ...], scored: tuple[tuple[Arc, float], ...]) -> Figure:
    """Kept, since a key draws its sheet's graph twice more."""
    count, scores = len(names), dict(scored)
    across, down = {2: (14, 11), 3: (22, 17), 4: (28, 23), 5: (33, 29)}.get(count, (39, 33))
    turns = np.exp(-2j * pi * np.arange(count) / count) * -1j
    places = across * turns.real + 1j * down * turns.imag
    widths = np.array([node_width(node) for node in names])
    places -= complex((places.real - widths / 2).min(), places.imag.min() - 3.5)
    figure = Figure(float((places.real + widths / 2).max()), float(places.imag.max()) + 5)
    nodes = dict(zip(names, zip(places.tolist(), widths.tolist(), strict=True), strict=True))

    curves = [
        _curve(*nodes[arc.head], *nodes[arc.dependent], Arc(*arc[::-1]) in scores) for arc in scores
    ]
    for arc, curve, spot in zip(scores, curves, _clear_spots(curves), strict=True):
        score = signed(printed(scores[arc]))
        figure.arrows.append(_arrow(curve))
        figure.labels.append(Label(_point(spot), 1.6 * len(score) + 0.7, score, "score"))
    figure.labels += [Label(_point(at), width, node, "node") for node, (at, width) in nodes.items()]
    return figure


def _curve(
    start: complex, start_width: float, end: complex, end_width: float, bent: bool
) -> list[complex]:
    """From rim to rim. Two arcs between the same nodes bend apart."""
    middle = (start + end) / 2 + (end - start) / abs(end - start) * (5.5j if bent else 0)

    def rim(centre: complex, width: float) -> complex:
        toward = middle - centre
        # The nodes are rounded boxes, which a superellipse follows closely.
        reach = (abs(toward.real / (width / 2 + 0.4)) ** 4 + abs(toward.imag / 3.4) ** 4) ** 0.25
        return complex(centre + toward / reach)

    first, last = rim(start, start_width), rim(end, end_width)
    return [first, (first + 2 * middle) / 3, (last + 2 * middle) / 3, last]


def _clear_spots(curves: list[list[complex]]) -> list[complex]:
    t = np.linspace(0, 1, 25)
    basis = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    points: Any = (np.array(curves) @ basis).astype(np.complex64)
    # For each point of each curve, the distance to the nearest point of every curve.
    gaps = abs(points[:, :, None] - points.T[:, None, None]).min(axis=0)
    each = np.arange(len(curves))
    gaps[each, :, each] = np.minimum(
        abs(points - points[:, :1]), abs(points - points[:, -1:]) - 2.4
    )
    rooms, spots = np.minimum(gaps.min(axis=2), 3.2), list[complex]()
    for own, room in zip(points, rooms, strict=True):
        spots.append(complex(own[np.argmax(room - abs(t - 0.5))]))
        np.minimum(rooms, abs(points - spots[-1]) - 2.4, out=rooms)
    return spots


def parse_figure(parse: Parse, rooted: bool = False) -> Figure:
    """Words in a row, with each arc rising above those that it spans."""
    rooted = rooted or bool(parse.arcs or parse.tags)
    words = [ROOT, *parse.words] if rooted else list(parse.words)
    tags = [ROOT, *parse.tags] if parse.tags else [""] * len(words)
    widths = [
        max(text_width(word) * 1.1, text_width(tag) * 0.8, 7) + 4
        for word, tag in zip(words, tags, strict=True)
    ]
    centres = [edge - width / 2 for edge, width in zip(accumulate(widths), widths, strict=True)]
    levels = parse.levels
    floor = 4.6 * max(levels.values(), default=0) + (2 if levels else 0)

    figure = Figure(sum(widths), floor + (10 if parse.tags else 6))
    for (head, dependent), level in levels.items():
        # Arcs leave a word off-centre, the outer ones nearer the middle, so that none cross.
        side = 1 if dependent > head else -1
        outer = sum(h == head and (d - dependent) * side > 0 for h, d in levels)
        start = complex(centres[head] + side * (1.7 + 0.9 * outer), floor)
        end = complex(centres[dependent], floor)
        rise = -1j * (4.6 * level + 1.5) * 4 / 3
        figure.arrows.append(_arrow([start, start + rise, end + rise, end]))
    for word, tag, centre, width in zip(words, tags, centres, widths, strict=True):
        figure.labels.append(Label((centre, floor + 3), width, word, "word"))
        figure.labels += [Label((centre, floor + 7.8), width, tag, "tag")] if tag else []
    return figure


def tree_figure(tree: Tree) -> Figure:
    """Each node stands midway above its children, one level below its parent."""
    figure = Figure(0, 0)

    def place(node: Tree | str, y: float, least_width: float) -> float:
        """Draws a node to the right of all that is drawn, and says how far across it stands."""
        text = node if isinstance(node, str) else node.label
        width = max(text_width(text) * 1.1 + 2, least_width)
        if isinstance(node, str):
            x = figure.width + width / 2
            figure.width, figure.height = figure.width + width, max(figure.height, y + 3)
        else:
            share = width / len(node.children)
            below = [place(child, y + TREE_LEVEL, share) for child in node.children]
            x = (below[0] + below[-1]) / 2
            for end in below:
                figure.arrows.append(_line(complex(x, y + 2.3), complex(end, y + TREE_LEVEL - 2.3)))
        figure.labels.append(Label(_point(complex(x, y)), width, text, "word"))
        return x

    place(tree, 3, 0)
    return figure


def _line(start: complex, end: complex) -> Arrow:
    """An arrow whose head has no size."""
    return Arrow([*map(_point, (start, start, end, end))], [_point(end)] * 3)
