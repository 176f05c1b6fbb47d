"""A sheet's questions as HTML. Drawing them is most of a page's work, so they are kept."""

import zlib
from dataclasses import dataclass, field

from markupsafe import Markup

from stepmark.exam.definition import Definition
from templates.environment import render
from templates.print.views import Paper, QuestionView
from templates.web.blocks import web_blocks, web_inline
from templates.web.form import web_form
from templates.web.markdown_html import data_address

DRAWING = {"blocks": web_blocks, "inline": web_inline, "picture_address": data_address}


@dataclass
class KeptQuestions:
    """A cache of each sheet's questions.

    It is emptied whenever the exam's definition is reloaded.
    """

    _kept: tuple[Definition | None, dict[tuple[str, str], bytes]] = field(
        default_factory=lambda: (None, {})
    )

    def html(self, definition: Definition, paper: Paper) -> list[Markup]:
        held, kept = self._kept
        if held is not definition:
            self._kept = _, kept = definition, {}
        drawn = []
        for view in paper.questions:
            key = paper.sheet_code, view.id
            packed = kept.get(key)
            html = zlib.decompress(packed).decode() if packed else _html(view)
            # A picture is large, and its question is quick to draw.
            if not (packed or "data:image/" in html):
                kept[key] = zlib.compress(html.encode(errors="replace"), 1)
            drawn.append(Markup(html))
        return drawn


def _html(view: QuestionView) -> str:
    return render("web/student/question.html.j2", question=view, form=web_form, **DRAWING)
