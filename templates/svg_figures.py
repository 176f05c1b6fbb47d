"""A figure as inline SVG. Its colours and type come from blocks.css."""

from collections.abc import Iterable

from markupsafe import Markup

from templates.figures import Arrow, Figure, Label, Point

_MARGIN = 2
_PIXELS_PER_MM = 4.8
_BOX_HEIGHTS = {"node": 6.0, "score": 3.6}
# Past this width a phone scrolls the picture, since its words would shrink out of sight.
_WIDEST_SHRUNK = 105


def svg(figure: Figure, description: str) -> Markup:
    width, height = figure.width + 2 * _MARGIN, figure.height + 2 * _MARGIN
    parts = [
        *(_arrow(arrow, "") for arrow in figure.arrows),
        *(_arrow(arrow, " stressed") for arrow in figure.stressed_arrows),
        *map(_label, figure.labels),
    ]
    return Markup(
        '<svg class="figure{}" role="img" aria-label="{}" viewBox="{} {} {:.1f} {:.1f}" '
        'width="{:.0f}" height="{:.0f}">{}</svg>'
    ).format(
        " wide" * (width > _WIDEST_SHRUNK),
        description,
        *(-_MARGIN, -_MARGIN, width, height),
        *(width * _PIXELS_PER_MM, height * _PIXELS_PER_MM),
        Markup().join(parts),
    )


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def _arrow(arrow: Arrow, look: str) -> Markup:
    line = f"M{_points(arrow.curve[:1])}C{_points(arrow.curve[1:])}"
    drawn = Markup('<g class="arc{}"><path d="{}"/><polygon points="{}"/></g>')
    return drawn.format(look, line, _points(arrow.head))


def _label(label: Label) -> Markup:
    (x, y), width, box = label.centre, label.width, Markup()
    if height := _BOX_HEIGHTS.get(label.style):
        box = Markup('<rect x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{}" rx="{:.1f}"/>').format(
            x - width / 2, y - height / 2, width, height, height / 3
        )
    drawn = Markup('<g class="figure-{}{}">{}<text x="{:.2f}" y="{:.2f}">{}</text></g>')
    return drawn.format(label.style, " stressed" * label.stressed, box, x, y, label.text)
