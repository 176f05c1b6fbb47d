"""Fills the marked parts of a page.

Whatever stands between `<!-- generated: options cle -->` and `<!-- end -->` is replaced by the
result of `PARTS["options"]("cle")`. The rest of the page is written by hand.
"""

import re
from collections.abc import Callable
from pathlib import Path

from docs.generator import commands, fields, kinds

PAGES = sorted((Path(__file__).parents[1] / "reference").rglob("*.md"))
PART = re.compile(r"^(<!-- generated: (.*?) -->)$.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)
PARTS: dict[str, Callable[..., str]] = {
    "commands": commands.every_command,
    "fields": fields.of_model,
    "version-2": fields.version_2,
    "kinds": kinds.index,
    "options": kinds.options,
    "steps": kinds.steps,
    "givens": kinds.givens,
    "mistakes": kinds.mistakes,
}


def regenerated(page: str) -> str:
    return PART.sub(_filled, page)


def _filled(part: re.Match[str]) -> str:
    name, *arguments = part[2].split()
    return f"{part[1]}\n\n{PARTS[name](*arguments)}\n\n<!-- end -->"
