"""The documents of one student's paper: the sheet, the key and the answer file."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from exercises.engine.plain_text import plain_text
from exercises.engine.step import Step
from grader.reading.typed_text import blank_lines
from templates.environment import render
from templates.print.compact import as_laid_out
from templates.print.large_print import ZOOM
from templates.print.own_pictures import with_own_pictures
from templates.print.page_fit import arranged
from templates.print.typst_code import image_name
from templates.print.views import Paper, QuestionView

TypedLines = Callable[[QuestionView, Step], list[str]]

# The templates that each document imports. They are the same for every student, and are kept in
# files of their own so that Typst evaluates them once.
PARTS = {"sheet": ("page", "flow", "cover"), "key": ("page", "flow"), "feedback": ("page", "marks")}


def typst_source(
    name: str, paper: Paper, overrides: Path | None, **more: object
) -> dict[str, str | bytes]:
    """The files of the `sheet`, `key` or `feedback`, by name. Its template is given `more` too."""
    student = {"name": paper.name, "id": paper.student, "sheet": paper.sheet_code}
    zoom = ZOOM if paper.is_large and name == "sheet" else 1
    values = {"paper": as_laid_out(paper), "arranged": arranged, "zoom": zoom, **more}
    parts = {f"{each}.typ": render(f"{each}.typ.j2", overrides, **values) for each in PARTS[name]}
    if "flow.typ" in parts:  # Here, since a user's own flow.typ.j2 may import nothing.
        parts["flow.typ"] = '#import "page.typ": *\n' + parts["flow.typ"]
    files: dict[str, str | bytes] = {
        "main.typ": render(f"{name}.typ.j2", overrides, **values),
        "student.json": json.dumps(student, ensure_ascii=False),
        **parts,
        **{f"picture-{each.number}": each.picture for each in paper.questions if each.picture},
        **{image_name(image): image for image in paper.images},
    }
    return with_own_pictures(files | ({"logo": paper.logo} if paper.logo else {}), overrides)


def sign_in_source(
    title: str, heading: str, size: str, rows: Sequence[Sequence[str]], overrides: Path | None
) -> dict[str, str | bytes]:
    """Each row is a name, an id and a sheet's code."""
    values = {"title": title, "heading": heading, "size": size, "rows": rows}
    return with_own_pictures({"main.typ": render("sign-in.typ.j2", overrides, **values)}, overrides)


def _blank_lines(question: QuestionView, step: Step) -> list[str]:
    return blank_lines(step.shape)


def answer_file(paper: Paper, overrides: Path | None, lines: TypedLines = _blank_lines) -> str:
    """Blank, unless `lines` fills it in."""
    return render(
        "answers.txt.j2",
        overrides,
        paper=paper,
        lines=lines,
        expectation=lambda shape: shape.expectation(),
        plain_text=plain_text,
    )
