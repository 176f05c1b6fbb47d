"""The sheets joined for the printer, in piles, with a sign-in list for each room."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path

import pypdfium2

from exercises.errors import InputError, quoted, suggestion
from stepmark.exam.definition import Definition
from stepmark.exam.folder import ExamFolder
from stepmark.exam.imposition import Imposition, add_imposed
from stepmark.exam.papers import overrides
from stepmark.exam.print_job import file_hash, is_current, within
from stepmark.exam.roster import id_key
from stepmark.exam.sheet_draws import digest
from stepmark.exam.workers import Workers
from stepmark.files.text import write_whole
from stepmark.store.records import Output, Sheet
from stepmark.store.store import Store
from templates.print.papers import sign_in_source
from templates.print.typst_pdf import typeset

# Keeps memory flat, and each file small enough for a printer's queue.
SHEETS_PER_PRINT_FILE = 250
MOST_PILES = 200
NO_VALUE = "unassigned"


@dataclass(frozen=True)
class Pile:
    """One with a `heading` gets a sign-in list."""

    stem: str
    sheets: Sequence[Sheet]
    heading: str = ""


def piles(sheets: Sequence[Sheet], split_by: str | None) -> list[Pile]:
    main = [sheet for sheet in sheets if sheet.sitting == "main"]
    spares = [sheet for sheet in sheets if sheet.sitting == "spare" and not sheet.student.id]
    make_ups = [sheet for sheet in sheets if sheet.sitting == "make-up"]
    rest = [Pile("spares", spares), Pile("make-up", make_ups, "Make-up sitting")]
    first = _split(main, split_by) if split_by and main else [Pile("sheets", main)]
    return [pile for pile in (*first, *rest) if pile.sheets]


def _split(sheets: Sequence[Sheet], typed: str) -> list[Pile]:
    headers = {id_key(header): header for header in sheets[0].student.cells}
    if (column := headers.get(id_key(typed))) is None:
        hint = suggestion(typed, headers.values()) if headers else "It needs --roster."
        raise InputError(f"--split-by: the roster has no column {quoted(typed)}. {hint}")
    groups: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        groups[" ".join(id_key(sheet.student.cells.get(column, "")).split())].append(sheet)
    if len(groups) > MOST_PILES:
        raise InputError(f"--split-by: {column} has over {MOST_PILES} values, which is the limit.")
    made: dict[str, Pile] = {}
    for key, group in sorted(groups.items()):
        value = group[0].student.cells.get(column) or NO_VALUE
        stem = re.sub(r"\W+", "-", f"{column} {value}").strip("-").lower()[:60]
        stem += f"-{digest(key)[:4].lower()}" if stem in (*made, "", "spares", "make-up") else ""
        made[stem] = Pile(stem, group, f"{column}: {value}")
    return list(made.values())


def _in_files(sheets: Sequence[Sheet], issued: Sequence[Sheet]) -> list[list[Sheet]]:
    """In roster order, except that a few latecomers go in the last file, leaving the others alone.

    `issued` is in the order of issue. Where much of that differs, the roster was sorted anew.
    """
    place = {sheet.code: at for at, sheet in enumerate(sheets)}
    order = [place[sheet.code] for sheet in issued if sheet.code in place]
    early = order[: len(order) - len(order) // 10]
    if early != sorted(early):
        order.sort()
    return [
        [sheets[at] for at in sorted(order[start : start + SHEETS_PER_PRINT_FILE])]
        for start in range(0, len(order), SHEETS_PER_PRINT_FILE)
    ]


def make_print_files(
    definition: Definition,
    all_piles: Sequence[Pile],
    issued: Sequence[Sheet],
    folder: ExamFolder,
    store: Store,
    workers: Workers,
    imposition: Imposition | None = None,
) -> list[Path]:
    known = store.outputs()
    wanted: dict[Path, tuple[str, Callable[[], bytes]]] = {}
    for pile in all_piles:
        for number, sheets in enumerate(_in_files(pile.sheets, issued), 1):
            parts = list(map(folder.sheet, sheets))
            hashes = [known[within(folder.root, part)].file_hash for part in parts]
            path = folder.root / "print" / f"{pile.stem}-{number:02}.pdf"
            made_from = digest(hashes, imposition) if imposition else digest(hashes)
            wanted[path] = made_from, partial(_joined, parts, imposition)
        if pile.heading:
            source = _sign_in_source(definition, pile)
            path = folder.root / "print" / f"{pile.stem}-sign-in.pdf"
            wanted[path] = digest(source), partial(_typeset, source)
    due = [p for p, (source, _) in wanted.items() if not is_current(folder.root, p, source, known)]
    made = workers.map(call, [wanted[path][1] for path in due], "Joining")
    for path, pdf in zip(due, made, strict=True):
        store.record_printing([Output(within(folder.root, path), wanted[path][0], file_hash(pdf))])
        write_whole(path, pdf)
    for stale in {folder.root / name for name in known if name.startswith("print/")} - set(wanted):
        stale.unlink(missing_ok=True)
    return list(wanted)


def _sign_in_source(definition: Definition, pile: Pile) -> Mapping[str, str | bytes]:
    rows = [[sheet.student.name, sheet.student.id, sheet.code] for sheet in pile.sheets]
    return sign_in_source(
        definition.title, pile.heading, definition.paper, rows, overrides(definition)
    )


def _typeset(source: Mapping[str, str | bytes]) -> bytes:
    return typeset(source).pdf


def _joined(paths: Sequence[Path], imposition: Imposition | None) -> bytes:
    with pypdfium2.PdfDocument.new() as joined:
        for path in paths:
            with pypdfium2.PdfDocument(path.read_bytes()) as sheet:
                width, height = sheet.get_page_size(0)
                # Large print lies on its side, and is left as it is.
                if imposition and width < height:
                    add_imposed(joined, sheet, imposition)
                    continue
                joined.import_pages(sheet)
                # The built-in sheet has an even number of pages; an instructor's own may not.
                if len(sheet) % 2:
                    joined.new_page(width, height)
        joined.save(out := io.BytesIO())
    return out.getvalue()
