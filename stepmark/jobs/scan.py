"""`scan`: take in a pile, file its scripts, and bring the results up to date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from stepmark.exam.built_exam import at_work_in
from stepmark.exam.folder import ExamFolder
from stepmark.exam.workers import Workers
from stepmark.jobs.grade import GradeReport, grade
from stepmark.scan.loose_ends import LooseEnds, SheetPage, loose_ends, places
from stepmark.scan.pile import file_every_script, pile_in, take_in_pile
from stepmark.scan.trust.submissions import boxes_to_check
from stepmark.store.pages import Scan, scans_on_record
from stepmark.store.records import Stamp

# Reading a page is about as much work as printing this many sheets.
SHEETS_PER_PAGE = 3


@dataclass(frozen=True)
class ScanReport:
    """`scans` are the pages of the files given, and `new` is how many had not been seen before.

    `names` are those files' names, by hash. `ends` and `boxes_waiting` are about the whole exam.
    """

    names: dict[str, str]
    scans: list[Scan]
    new: int
    refused: list[str]
    ends: LooseEnds
    boxes_waiting: int
    graded: GradeReport

    @cached_property
    def _states(self) -> dict[int | None, str]:
        ends = self.ends
        return {
            **{scan.number: "duplicate" for scan, _ in ends.duplicates},
            **{scan.number: "differing" for page in ends.contested for scan in page.scans},
            **{scan.number: "dismissed" for scan in ends.put_aside},
            **{scan.made_from: "assigned" for scan, _ in ends.placed},
        }

    def state(self, scan: Scan) -> str:
        return self._states.get(scan.number, scan.found)

    @property
    def missing(self) -> list[SheetPage]:
        """Of the sheets that have a page in the files given."""
        sheets = {scan.sheet for scan in self.scans}
        return [page for page in self.ends.missing if page.sheet.code in sheets]

    @cached_property
    def set_aside(self) -> list[str]:
        """Of the files given, all that does not count until a person acts."""
        strays = [scan for scan in self.scans if self.state(scan) in ("foreign", "unreadable")]
        return [
            *self.refused,
            *(f"{scan.place} is {scan.found}: {scan.why}." for scan in strays),
            *(
                f"{places(page.scans)}: the scans of {page} differ, so a person must choose."
                for page in self.ends.contested
                if any(scan.file_hash in self.names for scan in page.scans)
            ),
        ]


def scan(folder: Path, paths: Sequence[Path], workers: Workers) -> ScanReport:
    ExamFolder(folder).require_built()
    with pile_in(paths) as pile:
        workers.expect(pile.pages * SHEETS_PER_PAGE)
        with at_work_in(folder, workers) as session:
            exam, stamp = session.exam(), Stamp.now()
            new = take_in_pile(session, pile, stamp)
            file_every_script(session, stamp)
            scans = scans_on_record(session.store)
            waiting = sum(map(len, boxes_to_check(session).values()))
            ends, graded = loose_ends(session.store, exam), grade(session)
    names = {file.hash: file.name for file in reversed(pile.files)}
    given = [
        replace(each, file=names[each.file_hash])
        for each in scans
        if each.file_hash in names and not each.made_from
    ]
    return ScanReport(names, given, new, pile.refused, ends, waiting, graded)
