"""What staff still have to sort out among the scanned pages. Needs no OpenCV."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from stepmark.exam.built_exam import BuiltExam
from stepmark.scan.counted_pages import Standing, sheet_pages
from stepmark.store.pages import Scan, decisions_on_pages, scans_on_record
from stepmark.store.records import Sheet
from stepmark.store.store import Store


@dataclass(frozen=True)
class SheetPage:
    """One page of one sheet. If its copies differ, `scans` are those to choose between."""

    sheet: Sheet
    page: int
    scans: list[Scan] = field(default_factory=list)

    def __str__(self) -> str:
        return f"page {self.page} of {named(self.sheet)}"


@dataclass(frozen=True)
class Spare:
    """A spare sheet that was written on. `cover` is the scan with its id box, if there is one."""

    sheet: Sheet
    cover: Scan | None
    first: Scan


@dataclass(frozen=True)
class LooseEnds:
    """`strays` are scans that are unreadable or not of this exam.

    Each of the `duplicates` is paired with the page that it repeats. `unused` sheets were scanned
    whole, and are blank. `put_aside`, `placed` and `waived` are staff's decisions, which they can
    take back.
    """

    strays: list[Scan] = field(default_factory=list)
    contested: list[SheetPage] = field(default_factory=list)
    missing: list[SheetPage] = field(default_factory=list)
    duplicates: list[tuple[Scan, SheetPage]] = field(default_factory=list)
    spares: list[Spare] = field(default_factory=list)
    unused: list[Sheet] = field(default_factory=list)
    put_aside: list[Scan] = field(default_factory=list)
    placed: list[tuple[Scan, SheetPage]] = field(default_factory=list)
    waived: list[SheetPage] = field(default_factory=list)

    @property
    def unclaimed(self) -> list[Spare]:
        return [spare for spare in self.spares if not spare.sheet.student.id]

    @property
    def count(self) -> int:
        """How many things wait for a person."""
        return len([*self.strays, *self.contested, *self.missing, *self.unclaimed])


def named(sheet: Sheet) -> str:
    if not sheet.student.id:
        return f"spare sheet {sheet.code}"
    name = f" ({sheet.student.name})" if sheet.student.name else ""
    return f"sheet {sheet.code}, student {sheet.student.id}{name}"


def places(scans: Iterable[Scan]) -> str:
    return "; ".join(scan.place for scan in scans)


def loose_ends(store: Store, exam: BuiltExam) -> LooseEnds:
    ends, scans = LooseEnds(), scans_on_record(store)
    standing = Standing.after(decisions_on_pages(store))
    playing = standing.in_play(scans)
    numbers, settled = {scan.number for scan in playing}, {scan.made_from for scan in playing}
    for scan in scans:
        if scan.made_from and scan.number in numbers:
            ends.placed.append((scan, SheetPage(exam.by_code[scan.sheet or ""], scan.page)))
        elif scan.number not in numbers:
            is_undone = scan.made_from and standing.of_scans.get(scan.number) == "dismiss"
            ends.put_aside.extend([] if is_undone else [scan])
        elif scan.found in ("foreign", "unreadable") and scan.number not in settled:
            ends.strays.append(scan)
    for pages in sheet_pages(store):
        sheet = exam.by_code[pages.sheet]
        ends.contested.extend(SheetPage(sheet, *each) for each in pages.contested.items())
        ends.waived.extend(SheetPage(sheet, page) for page in pages.waived)
        ends.missing.extend(SheetPage(sheet, page) for page in pages.missing)
        for scan in pages.duplicates:
            kept = pages.contested.get(scan.page) or [pages.counted[scan.page]]
            ends.duplicates.append((scan, SheetPage(sheet, scan.page, kept)))
        if sheet.sitting == "spare" and pages.is_written:
            shown = {page: copies[0] for page, copies in pages.contested.items()} | pages.counted
            cover = next((b["page"] for b in pages.positions["boxes"] if b["holds"] == "id"), 1)
            ends.spares.append(Spare(sheet, shown.get(cover), shown[min(shown)]))
        elif not pages.is_written and not pages.missing:
            ends.unused.append(sheet)
    return ends
