"""Staff confirming or correcting what we read in a box."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exercises.engine.shapes import TICK
from exercises.errors import InputError, counted, quoted
from grader.reading.boxes import LONGEST_BOX
from stepmark.exam.built_exam import ExamSession
from stepmark.scan.trust.paper import read_paper
from stepmark.scan.trust.submissions import file_scripts, scanned_attempt
from stepmark.store.corrections import Correction, corrections_on, keep_corrections
from stepmark.store.pages import scan_numbered
from stepmark.store.records import Stamp
from stepmark.store.store import Store


class Check(NamedTuple):
    """Someone was `shown` a reading, and says that the box holds `text`. `box` is its index."""

    scan: int
    box: int
    shown: str
    text: str


def correct(session: ExamSession, checks: Sequence[Check], stamp: Stamp) -> list[Check]:
    """Store each check, and update the submission. Returns the checks that were out of date.

    A check is out of date if someone else has changed the box since, or if its scan no longer
    counts.
    """
    by_sheet: dict[str, list[Check]] = defaultdict(list)
    for check in checks:
        if len(check.text) > LONGEST_BOX or not " ".join(check.text.split()).isprintable():
            raise InputError(
                f"{quoted(check.text)} cannot be a box's text: it has at most {LONGEST_BOX} "
                "characters, and all are visible. Nothing was saved."
            )
        scan = scan_numbered(session.store, check.scan)
        by_sheet[(scan and scan.sheet) or ""].append(check)
    late = by_sheet.pop("", [])
    for code, own in by_sheet.items():
        with session.store.writing():
            late += _correct_sheet(session, code, own, stamp)
    return late


def _correct_sheet(
    session: ExamSession, code: str, checks: Sequence[Check], stamp: Stamp
) -> list[Check]:
    attempt = scanned_attempt(session.store, session.exam().by_code[code])
    if not (attempt and (paper := read_paper(session.store, code))):
        return list(checks)
    made, late = [], []
    for check in checks:
        key = paper.key_at(check.scan, check.box)
        if key is None or paper.boxes[key].read.holds == "writing":
            late.append(check)
            continue
        ink, text = paper.boxes[key].ink, " ".join(check.text.split())
        text = TICK if text and paper.boxes[key].read.holds == "tick" else text
        if ink.text not in (check.shown, text):
            late.append(check)
        elif not (ink.is_confirmed and ink.text == text):
            made.append(Correction(attempt.number, check.scan, *key, ink.text, text, stamp))
    if made:
        keep_corrections(session.store, made)
    file_scripts(session, [code], stamp)
    return late


def corrections_in_words(store: Store, sheets: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """When, who and what. The boxes that someone confirmed at one time make a single entry."""
    confirmed: dict[Stamp, list[str]] = defaultdict(list)
    for each in corrections_on(store, sheets):
        box = f"{each.question}.{each.step} (row {each.row + 1}, column {each.column + 1})"
        was, now = (quoted(text) if text else "blank" for text in (each.was, each.text))
        if each.was == each.text:
            confirmed[each.stamp].append(f"{box} as {now}")
        else:
            yield (
                each.stamp.when,
                each.stamp.who,
                f"Corrected the scan of {box} from {was} to {now}.",
            )
    for stamp, boxes in confirmed.items():
        what = f"Confirmed {counted(len(boxes), 'scanned reading')}: {'; '.join(boxes)}."
        yield stamp.when, stamp.who, what
