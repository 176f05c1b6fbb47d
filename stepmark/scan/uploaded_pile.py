"""Taking in a pile from the browser. Its messages name no student, since assistants see them."""

import os
from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

from exercises.errors import InputError, counted
from stepmark.exam.built_exam import ExamSession
from stepmark.scan.loose_ends import loose_ends
from stepmark.scan.pile import Pile, file_every_script, keep_pages, look_at, new_pages, pile_in
from stepmark.scan.trust.submissions import file_scripts
from stepmark.store.pages import scans_on_record
from stepmark.store.records import Stamp


@dataclass(frozen=True)
class Progress:
    done: int
    of: int


@dataclass(frozen=True)
class Outcome:
    said: str
    faults: list[str]


def read_upload(
    session: ExamSession, path: Path, stamp: Stamp
) -> Generator[Progress | Outcome, None, None]:
    """Yield progress for each page, then the outcome.

    If stopped, sending the file again resumes.
    """

    def as_sent(text: str) -> str:
        return text.replace(f"{path.parent}{os.sep}", "")

    try:
        with pile_in([path]) as found:
            files = [replace(file, name=as_sent(file.name)) for file in found.files]
            pile = Pile(files, list(map(as_sent, found.refused)))
            yield from _take_in(session, pile, stamp)
    except InputError as error:
        raise InputError(as_sent(str(error))) from None
    file_every_script(session, stamp)
    yield _outcome(session, pile)


def _take_in(session: ExamSession, pile: Pile, stamp: Stamp) -> Generator[Progress, None, None]:
    store, due, sheets = session.store, new_pages(session.store, pile), []
    try:
        for done, (file, page) in enumerate(due):
            yield Progress(done, len(due))
            seen = look_at(store, file, page)
            keep_pages(store, seen, stamp)
            sheets += [each.scan.sheet for each in seen if each.scan.sheet]
    finally:
        file_scripts(session, sheets, stamp)


def _outcome(session: ExamSession, pile: Pile) -> Outcome:
    hashes, ends = {file.hash for file in pile.files}, loose_ends(session.store, session.exam())
    scans = [s for s in scans_on_record(session.store) if s.file_hash in hashes and not s.made_from]
    sheets = {scan.sheet for scan in scans if scan.found == "read"}
    faults = [*pile.refused]
    faults += [f"{s.place} is {s.found}: {s.why}." for s in ends.strays if s.file_hash in hashes]
    for pages, what in (
        (ends.missing, "that are still missing"),
        (ends.contested, "whose copies differ"),
    ):
        if count := sum(page.sheet.code in sheets for page in pages):
            faults.append(f"Pages of these sheets {what}: {count}.")
    read = sum(scan.found == "read" for scan in scans)
    said = f"{counted(len(scans), 'page')}: {read} read, from {counted(len(sheets), 'sheet')}."
    return Outcome(said, faults)
