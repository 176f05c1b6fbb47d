"""Taking in a pile of scans. Each page is stored as it is read, so a stopped run can resume."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from exercises.errors import InputError
from stepmark.exam.built_exam import ExamSession
from stepmark.exam.folder import STORE_NAME
from stepmark.files.file_tree import LARGEST_ZIP, Gathered, gather
from stepmark.scan.copies import keep_page
from stepmark.scan.files import BadPageError, PileFile, grey_page, pile_file
from stepmark.scan.page_identity import SeenPage, pages_in
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.connection import open_store
from stepmark.store.pages import Scan, scans_on_record
from stepmark.store.records import Stamp
from stepmark.store.store import Store

# A file, and a page of it.
FilePage = tuple[PileFile, int]


@dataclass(frozen=True)
class Pile:
    files: list[PileFile] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    @property
    def pages(self) -> int:
        return sum(file.pages for file in self.files)


@contextmanager
def pile_in(paths: Sequence[Path]) -> Iterator[Pile]:
    """Every scan file among these files, folders and zips. Exam folders within them are skipped."""
    if missing := [str(path) for path in paths if not path.exists()]:
        raise InputError(f"There is no file or folder {', '.join(missing)}.")
    if exam := next(filter(_is_exam, paths), None):
        raise InputError(f"{exam} is an exam folder. Give the files that the scanner made.")
    pile = Pile()
    with TemporaryDirectory(prefix="stepmark-") as unzipped:
        for at, found in enumerate(gather(paths, _is_exam)):
            try:
                pile.files.append(_opened(found, Path(unzipped, str(at))))
            except InputError as error:
                pile.refused.append(str(error))
        if not pile.files:
            why = pile.refused or [f"There are no files in {', '.join(map(str, paths))}."]
            raise InputError("\n".join([*why, "Nothing was scanned."]))
        yield pile


def _is_exam(path: Path) -> bool:
    return (path / STORE_NAME).is_file()


def _opened(found: Gathered | InputError, spare_path: Path) -> PileFile:
    if isinstance(found, InputError):
        raise found
    path = Path(found.place)
    if not path.is_file():
        spare_path.write_bytes(found.read(LARGEST_ZIP))
        path = spare_path
    # A name need not be valid text, but the store's must be.
    return pile_file(found.place.encode(errors="replace").decode(), path)


def take_in_pile(session: ExamSession, pile: Pile, stamp: Stamp) -> int:
    """Read and store the pages that are not yet on record. Returns how many there were."""
    looking, count = partial(_look_in_worker, session.folder.store), 0
    for seen in session.workers.map(looking, new_pages(session.store, pile), "Scanning"):
        keep_pages(session.store, seen, stamp)
        count += len(seen)
    return count


def new_pages(store: Store, pile: Pile) -> list[FilePage]:
    """The pages that are not yet on record. A file that was only renamed is not new."""
    known = {(scan.file_hash, scan.file_page) for scan in scans_on_record(store)}
    new: dict[tuple[str, int], FilePage] = {}
    for file in pile.files:
        for page in range(1, file.pages + 1):
            if (file.hash, page) not in known:
                new.setdefault((file.hash, page), (file, page))
    return list(new.values())


def _look_in_worker(store_path: Path, place: FilePage) -> list[SeenPage]:
    # Each worker has one core.
    cv2.setNumThreads(1)
    with open_store(store_path) as store:
        return look_at(store, *place)


def look_at(store: Store, file: PileFile, page: int) -> list[SeenPage]:
    origin = Scan(file.name, file.hash, page, "unreadable")
    try:
        picture = grey_page(file, page)
    except BadPageError as error:
        return [SeenPage(replace(origin, why=str(error)))]
    return pages_in(store, picture, origin)


def keep_pages(store: Store, seen: Sequence[SeenPage], stamp: Stamp) -> None:
    """Store both pages of a booklet's spread together, or a resumed run would skip the second."""
    with store.writing():
        for page in seen:
            keep_page(store, page, stamp)


def file_every_script(session: ExamSession, stamp: Stamp) -> None:
    """File all scanned sheets, since an earlier run may have stopped before it filed its own."""
    scans = scans_on_record(session.store)
    file_scripts(session, [s.sheet for s in scans if s.sheet and s.found == "read"], stamp)
