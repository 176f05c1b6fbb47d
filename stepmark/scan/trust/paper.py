"""One scanned sheet as it now reads: the pages that count, with people's corrections."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from exercises.engine.shapes import Place
from stepmark.exam.sheet_draws import digest
from stepmark.scan.counted_pages import SheetPages, sheet_pages
from stepmark.scan.trust.written import Ink
from stepmark.store.corrections import BoxKey, Correction, corrections_on
from stepmark.store.pages import ScannedBox, scanned_boxes
from stepmark.store.records import SCANNED
from stepmark.store.store import Store


def source_of(sheet: str) -> str:
    return SCANNED + sheet


@dataclass(frozen=True)
class PaperBox:
    """The box at `index` on a scan: what we `read`, and staff's latest correction, if any."""

    scan: int
    index: int
    read: ScannedBox
    correction: Correction | None

    @property
    def ink(self) -> Ink:
        if self.correction:
            return Ink(self.correction.text, is_confirmed=True)
        return Ink(self.read.text, self.read.doubt)


@dataclass(frozen=True)
class Paper:
    pages: SheetPages
    boxes: Mapping[BoxKey, PaperBox]

    @cached_property
    def _inks(self) -> dict[str, dict[str, dict[Place, Ink]]]:
        inks: dict[str, dict[str, dict[Place, Ink]]] = {}
        for key, box in self.boxes.items():
            inks.setdefault(key.question, {}).setdefault(key.step, {})[key[2:]] = box.ink
        return inks

    def key_at(self, scan: int, index: int) -> BoxKey | None:
        return next((k for k, b in self.boxes.items() if (b.scan, b.index) == (scan, index)), None)

    def inks(self, question: str) -> dict[str, dict[Place, Ink]]:
        """What each box of the question holds, by step."""
        return self._inks.get(question, {})

    def unseen(self, question: str) -> dict[str, str]:
        """The steps with a box on a page that is missing or disputed, and why."""
        held, boxes = self.pages.held, self.pages.positions["boxes"]
        own = [box for box in boxes if box["question"] == question]
        return {box["step"]: held[box["page"]] for box in own if box["page"] in held}

    def copy_number(self, question: str) -> int:
        """1, or more if a page of the question was replaced by a copy with different writing."""
        own = (box for box in self.pages.positions["boxes"] if box["question"] == question)
        return max((self.pages.copy_numbers.get(box["page"], 1) for box in own), default=1)

    def is_printed(self, question: str) -> bool:
        return any(box["question"] == question for box in self.pages.positions["boxes"])

    def basis(self, question: str) -> str:
        """A hash of all that the question is read from, to tell when to read it again."""
        inks, unseen = repr(self.inks(question)), self.unseen(question)
        return digest(inks, unseen, self.is_printed(question), self.copy_number(question))


def read_paper(store: Store, sheet: str) -> Paper | None:
    """None if no page of the sheet has been read."""
    if (pages := next(sheet_pages(store, [sheet]), None)) is None:
        return None
    latest = {(each.scan, each.box): each for each in corrections_on(store, [sheet])}
    numbers = [scan.number for _, scan in sorted(pages.counted.items())]
    read, boxes = scanned_boxes(store, numbers), {}
    for scan in numbers:
        for index, box in enumerate(read[scan]):
            key = BoxKey(box.question, box.step, box.row, box.column)
            if box.question:
                boxes[key] = PaperBox(scan, index, box, latest.get((scan, key)))
    return Paper(pages, boxes)
