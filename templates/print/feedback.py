"""A student's feedback as a PDF's source, and as text."""

import io
import re
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from textwrap import wrap

from pydantic_core import to_json

from exercises.engine.blocks import Block, Formula, Text
from exercises.engine.plain_text import plain_text
from templates.environment import render
from templates.feedback import Feedback
from templates.print.comparisons import comparisons
from templates.print.papers import typst_source
from templates.print.views import Paper
from templates.terminal.blocks import drawn
from templates.terminal.console import TextConsole

TEXT_WIDTH = 78
INDENT = " " * 4

# Within a JSON string.
_LONG_WORD = re.compile(r'(?:[^\s"\\]|\\.){30}')


def feedback_source(
    feedback: Feedback, paper: Paper, overrides: Path | None
) -> dict[str, str | bytes]:
    """The files of the PDF, by name."""
    data = to_json(feedback.script).decode()
    values = {
        "feedback": feedback,
        "size": paper.size,
        "has_long_words": _LONG_WORD.search(data),
        "comparisons": comparisons,
    }
    return typst_source("feedback", paper, overrides, **values) | {"script.json": data}


def feedback_text(feedback: Feedback, overrides: Path | None, width: int = TEXT_WIDTH) -> str:
    return render(
        "feedback.txt.j2",
        overrides,
        feedback=feedback,
        script=feedback.script,
        lines_written=lambda step: step.lines,
        plain_text=plain_text,
        paragraph=partial(_paragraph, width),
        blocks=partial(_blocks, width),
    )


def _paragraph(width: int, *parts: str | Text, lead: str = INDENT) -> str:
    words = "".join(part if isinstance(part, str) else plain_text(part) for part in parts)
    lines = wrap(
        words, width, initial_indent=lead, subsequent_indent=INDENT, break_on_hyphens=False
    )
    return "\n".join(lines)


def _blocks(width: int, blocks: Iterable[Block]) -> str:
    return "\n".join(
        line
        for block in blocks
        for line in (_kept_lines if isinstance(block, Text | Formula) else _lines)(width, block)
    )


def _lines(width: int, block: Block) -> list[str]:
    TextConsole(out := io.StringIO(), width - len(INDENT)).print(drawn(block))
    return [(INDENT + line).rstrip() for line in out.getvalue().splitlines()]


# Most of a statement's paragraphs and formulas are the same for the whole class.
_kept_lines = lru_cache(maxsize=256)(_lines)
