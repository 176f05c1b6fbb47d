"""One variant's sheet and key, as pictures of their pages. Nothing is issued or written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pypdfium2

from exercises.errors import InputError
from stepmark.exam.definition import Definition
from stepmark.exam.exam_file import exam_from
from stepmark.exam.instructor_text import latex_warnings
from stepmark.exam.print_job import Job, print_one
from stepmark.exam.print_run import font_warnings
from stepmark.exam.roster import numbered_students
from stepmark.exam.sheet_draws import Order, draw_sheets
from stepmark.exam.workers import Workers
from stepmark.files.png import png_bytes
from stepmark.files.text import read_settings
from stepmark.own_kinds import named_kind, own_fault
from templates.environment import forget_templates

PIXELS_PER_POINT = 2
USUAL_POINTS = 4


@dataclass(frozen=True)
class Proof:
    """`pages` has the PNGs of the `sheet` and of the `key`, unless there is an `error`."""

    pages: Mapping[str, Sequence[bytes]] = field(default_factory=dict)
    notes: Sequence[str] = ()
    error: str = ""


def proof(path: Path, variant: int) -> Proof:
    """Of an exam's file or a question's. Variants are counted from 1."""
    try:
        return _proof(path, variant)
    except InputError as error:
        return Proof(error=str(error))
    except Exception as error:
        if not (fault := own_fault(error)):
            raise
        return Proof(error=fault)


def _proof(path: Path, variant: int) -> Proof:
    forget_templates()
    fields = {} if path.suffix.lower() == ".py" else read_settings(path)
    is_exam = not fields.keys().isdisjoint(("question", "seed", "version"))
    definition, seed = exam_from({"seed": "preview"} | fields, path) if is_exam else _alone(path)
    order = Order(numbered_students(variant)[-1])
    (sheet,) = draw_sheets(definition, seed, "", [order], [], Workers())
    # No file is ever at these paths, so both are always typeset.
    names = {name: path / name for name in ("sheet", "key")}
    printed = print_one(Job(definition, "", sheet, path, names, label="PREVIEW"))
    pages = {output.path: _pictures(pdf) for output, pdf in printed.pdfs.items()}
    if not is_exam:
        pages["sheet"] = _without_cover(pages["sheet"], printed.layouts[0].positions)
    notes = [
        *latex_warnings(definition, path),
        *font_warnings([sheet], {sheet.code: printed.unprintable}),
    ]
    return Proof(pages, notes)


def _alone(path: Path) -> tuple[Definition, str]:
    """An exam of one question."""
    title = named_kind(path.name, path.parent).title
    question = {"kind": path.name, "points": USUAL_POINTS}
    return exam_from(
        {"version": 2, "title": title, "seed": "preview", "question": [question]}, path
    )


def _without_cover(pages: list[bytes], layout: dict[str, Any]) -> list[bytes]:
    """The pages with questions: not the cover, nor a blank page at the end."""
    return pages[1 : max(box["page"] for box in layout["boxes"])]


def _pictures(pdf: bytes) -> list[bytes]:
    document, pictures = pypdfium2.PdfDocument(pdf), []
    for page in document:
        bitmap = page.render(PIXELS_PER_POINT, rev_byteorder=True)
        pictures.append(png_bytes(bitmap.to_numpy()))
    document.close()
    return pictures
