"""Which scan counts for each page of a sheet, given all that is on record. Needs no OpenCV."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stepmark.store.pages import (
    PageAction,
    PageDecision,
    Scan,
    decisions_on_pages,
    scans_on_record,
)
from stepmark.store.store import Store

Positions = Mapping[str, Any]


@dataclass(frozen=True)
class SheetPages:
    """The state of each page of one sheet. `positions` is the layout that it was printed in.

    Each page with answer boxes is in one of four places. It is `counted` if one scan stands for it,
    and `missing` if none does. It is `contested` if its scans differ, so that a person must choose.
    It is `waived` if it is missing and a person has said to count it as blank.

    `duplicates` are further scans of paper that was already scanned. `copy_numbers` has 1 for most
    counted pages, and 2 if the second of two differing copies is the one that counts.
    """

    sheet: str
    layout: str
    positions: Positions
    counted: dict[int, Scan] = field(default_factory=dict)
    missing: list[int] = field(default_factory=list)
    contested: dict[int, list[Scan]] = field(default_factory=dict)
    waived: list[int] = field(default_factory=list)
    duplicates: list[Scan] = field(default_factory=list)
    copy_numbers: dict[int, int] = field(default_factory=dict)

    @property
    def held(self) -> dict[int, str]:
        """The pages whose marks wait for a person, and why."""
        return {
            page: f"Page {page} of the script has not been scanned." for page in self.missing
        } | {
            page: f"The scans of page {page} differ, and a person must choose one."
            for page in self.contested
        }

    @property
    def is_written(self) -> bool:
        """Whether any scanned page of the sheet has writing on it."""
        return bool(self.contested) or any(scan.is_written for scan in self.counted.values())


@dataclass(frozen=True)
class Standing:
    """Staff's latest decision about each scan, and about each missing page."""

    of_scans: dict[int, PageAction]
    of_pages: dict[tuple[str | None, int], PageAction]

    @classmethod
    def after(cls, decisions: Sequence[PageDecision]) -> "Standing":
        return cls(
            {each.scan: each.action for each in decisions if each.scan},
            {(each.sheet, each.page): each.action for each in decisions if not each.scan},
        )

    def in_play(self, scans: Sequence[Scan]) -> list[Scan]:
        """The scans that staff have not dismissed, or passed over in favour of another copy.

        A copy that was passed over stays out, even if the same paper is scanned again.
        """
        passed = {writing(scan) for scan in scans if self.of_scans.get(scan.number) == "pass"}
        return [
            scan
            for scan in scans
            if self.of_scans.get(scan.number, "pass" if writing(scan) in passed else "restore")
            in ("choose", "restore")
        ]


def writing(scan: Scan) -> int:
    """A number that all scans of one piece of paper share: that of its first scan."""
    return scan.copy_of or scan.number


def sheet_pages(store: Store, sheets: Collection[str] | None = None) -> Iterator[SheetPages]:
    """The pages of these sheets, or of all, in the order in which the sheets were first scanned.

    A sheet whose scans were all dismissed is included, with every page missing.
    """
    standing, by_sheet = Standing.after(decisions_on_pages(store)), defaultdict(list)
    for scan in scans_on_record(store, sheets):
        if scan.found == "read" and scan.sheet:
            by_sheet[scan.sheet].append(scan)
    for sheet, scans in by_sheet.items():
        layouts = {code: store.layout(sheet, code) for code in {scan.layout for scan in scans}}
        positions = {code: layout.positions for code, layout in layouts.items() if layout}
        yield _sorted(sheet, scans, positions, standing)


def _sorted(
    sheet: str, scans: Sequence[Scan], layouts: Mapping[str, Positions], standing: Standing
) -> SheetPages:
    playing = standing.in_play(scans)
    # A sheet may have been printed in several layouts. Take the one that the student wrote on.
    code = max(playing or scans, key=lambda scan: scan.is_written).layout
    pages = SheetPages(sheet, code, layouts[code])
    rivals = [scan for scan in playing if layouts[scan.layout]["boxes"] != layouts[code]["boxes"]]
    copies = defaultdict(list)
    for scan in playing:
        if scan.is_written or scan not in rivals:
            copies[scan.page].append(scan)
    for page, same_page in sorted(copies.items()):
        firsts = list({writing(scan): scan for scan in reversed(same_page)}.values())
        firsts.sort(key=lambda scan: scan.number)
        pages.duplicates.extend(scan for scan in same_page if scan not in firsts)
        if len(firsts) > 1 or any(scan.is_written for scan in rivals):
            pages.contested[page] = firsts
        else:
            pages.counted[page] = firsts[0]
            writings = sorted({writing(scan) for scan in scans if scan.page == page})
            pages.copy_numbers[page] = writings.index(writing(firsts[0])) + 1
    for page in sorted({box["page"] for box in layouts[code]["boxes"] if box["question"]}):
        if page not in copies:
            is_waived = standing.of_pages.get((sheet, page)) == "dismiss"
            (pages.waived if is_waived else pages.missing).append(page)
    return pages
