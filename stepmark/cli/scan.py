"""`scan`: marking paper."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exercises.errors import counted
from stepmark.cli.grade_summary import summarise, what_next
from stepmark.cli.output import (
    PATH,
    SOME_SET_ASIDE,
    command_line,
    progress_bar,
    say,
    say_json,
    warn,
)
from stepmark.extras import require_extra
from stepmark.name_list import listed

if TYPE_CHECKING:
    from stepmark.jobs.scan import ScanReport
    from stepmark.scan.loose_ends import SheetPage
    from stepmark.store.pages import Scan

MOST_LISTED = 20


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print every page and mark as JSON.")
def scan(folder: Path, paths: tuple[Path, ...], as_json: bool) -> None:
    """Read scanned sheets, and mark them.

    Each FILE is a PDF, TIFF, JPEG, PNG or HEIC, or a folder or zip of them. Pages may come in any
    order, any way up, and two to a side. Scanning a file or a page again changes nothing.

    A box that could not be read with confidence waits for you. To check those, run `stepmark serve`
    and open your link.
    """
    require_extra("scan")
    from stepmark.exam.workers import Workers
    from stepmark.jobs import scan

    with Workers(progress_bar) as workers:
        report = scan.scan(folder, paths, workers)
    for message in report.set_aside:
        warn(f"Set aside: {message}")
    if as_json:
        say_json(_as_json(report))
    else:
        for line in (*report.graded.notes, *_summary(report)):
            say(line)
        summarise(report.graded, folder)
        say(f"Next: {_what_next(report, folder)}.")
    if report.set_aside or report.missing:
        raise SystemExit(SOME_SET_ASIDE)


def _some(lines: Sequence[str]) -> Iterator[str]:
    yield from lines[:MOST_LISTED]
    if len(lines) > MOST_LISTED:
        yield f"... and {len(lines) - MOST_LISTED} more, which --json lists."


def _summary(report: "ScanReport") -> Iterator[str]:
    from stepmark.scan.loose_ends import named

    ends, states = report.ends, list(map(report.state, report.scans))
    counts = [f"{states.count(state)} {state}" for state in sorted(set(states), key=states.count)]
    known = len(states) - report.new
    before = f" {known} had been scanned before." if known else ""
    yield f"{counted(len(states), 'page')}: {', '.join(reversed(counts))}.{before}"
    yield from _some(
        [
            f"Duplicate: {scan.place} repeats {page.scans[0].place}, and is counted once."
            for scan, page in ends.duplicates
            if scan.file_hash in report.names
        ]
    )
    missing: dict[str, list[str]] = {}
    for each in ends.missing:
        missing.setdefault(named(each.sheet), []).append(str(each.page))
    yield from _some(
        [
            f"Missing: page{'s' * (len(pages) > 1)} {', '.join(pages)} of {sheet}."
            for sheet, pages in missing.items()
        ]
    )
    yield from _some(
        [f"Spare sheet {s.sheet.code} has no student yet: {s.first.place}." for s in ends.unclaimed]
    )
    if unused := [sheet.student.id for sheet in ends.unused if sheet.student.id]:
        yield f"Nothing is written on the sheets of: {listed(unused)}"
    if report.boxes_waiting:
        yield f"Boxes for a person to confirm: {report.boxes_waiting}"


def _what_next(report: "ScanReport", folder: Path) -> str:
    serving = f"run `{command_line('serve', folder)}`, open your link"
    if report.refused:
        return "mend the files that were set aside, and scan them"
    if report.ends.missing:
        return f"scan the missing pages; or {serving}, and see to them under Scanned pages"
    if report.ends.count:
        return f"{serving}, and see to {counted(report.ends.count, 'page')} under Scanned pages"
    if report.boxes_waiting or any(t.status == "pending" for t in report.graded.marks.tallies):
        return f"{serving}, and go through Scanned boxes"
    if not any(tally.scores for tally in report.graded.marks.tallies):
        return "scan the sheets that students wrote on"
    return what_next(report.graded, folder)


def _as_json(report: "ScanReport") -> dict[str, Any]:
    from stepmark.report.results import result_json

    by_code = report.graded.marks.exam.by_code

    def page_json(scan: "Scan") -> dict[str, Any]:
        return {
            "file": scan.file,
            "file_page": scan.file_page,
            "state": report.state(scan),
            "why": scan.why or None,
            "sheet": scan.sheet,
            "page": scan.page or None,
            "student": by_code[scan.sheet].student.id or None if scan.sheet else None,
        }

    def missing_json(each: "SheetPage") -> dict[str, Any]:
        student = each.sheet.student.id or None
        return {"sheet": each.sheet.code, "page": each.page, "student": student}

    return {
        "pages": list(map(page_json, report.scans)),
        "missing": list(map(missing_json, report.ends.missing)),
        "spares": [spare.sheet.code for spare in report.ends.unclaimed],
        "boxes_waiting": report.boxes_waiting,
        "students": list(map(result_json, report.graded.marks.results)),
        "set_aside": report.set_aside,
        "notes": report.graded.notes,
    }
