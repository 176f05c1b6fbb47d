"""Taking in submissions: from files to attempts in the store."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from exercises.errors import InputError
from grader.answer_file import read_answer_file
from grader.submission import Found, SetAside, read_json
from stepmark.exam.attempts import content, new_attempts, oldest_first
from stepmark.exam.folder import STORE_NAME
from stepmark.exam.matching import Matcher, UnmatchedError
from stepmark.exam.opened import Office
from stepmark.exam.spreadsheet import Code, part_labels, read_spreadsheet
from stepmark.files.gathering import Gathered, gather
from stepmark.files.text import LARGEST_TABLE, LARGEST_TEXT, decoded
from stepmark.lms.downloads import students_files
from stepmark.lms.origins import origin_of
from stepmark.store.records import Attempt, Stamp

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")


def read_submissions(file: Gathered, labels: Mapping[str, Code] | None = None) -> Found:
    suffix = PurePath(file.name).suffix.lower()
    try:
        if suffix in TEXT_SUFFIXES:
            yield from read_answer_file(decoded(file.read(LARGEST_TEXT), file.place), file.place)
        elif suffix == ".json":
            yield from read_json(decoded(file.read(LARGEST_TABLE), file.place), file.place)
        elif suffix in TABLE_SUFFIXES:
            yield from read_spreadsheet(file.read(LARGEST_TABLE), file.place, labels)
        else:
            raise InputError(
                f"{file.place}: answers are read from .txt, .json, .csv, .tsv and .xlsx files only."
            )
    except InputError as error:
        yield SetAside(str(error))


def _as_typed(
    paths: Iterable[Path], labels: Mapping[str, Code], doubts: dict[str, str]
) -> Iterator[Attempt | SetAside]:
    """`doubts` gets what there is to say of a source, should its order matter."""
    for path in paths:
        gathered = gather([path], skip=lambda folder: (folder / STORE_NAME).exists())
        for each in students_files(gathered):
            if isinstance(each, InputError):
                yield SetAside(str(each))
                continue
            file, sending = each
            for found in read_submissions(file, labels):
                if isinstance(found, SetAside):
                    yield found
                    continue
                typed, source = found.submission, _storable(found.place + sending)
                student, sheet = _storable(typed.student), _storable(typed.sheet or "")
                origin = origin_of(source)
                own_time = origin.time if origin.system else found.modified
                doubts |= {source: found.doubt} if found.doubt else {}
                yield Attempt(student, sheet, typed.answers, source, own_time or file.modified)


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


@dataclass(frozen=True)
class Intake:
    taken_in: list[Attempt]
    already_held: int
    set_aside: list[str]
    notes: list[str]


def take_in(office: Office, paths: Sequence[Path]) -> Intake:
    """Also tries again those that matched nobody before, since the class may have changed."""
    store, exam = office.store, office.exam()
    waiting = store.unmatched()
    if not (paths or waiting):
        return Intake([], 0, [], [])
    matcher = Matcher(exam, store.attempts())
    kept = set(map(_as_kept, store.unmatched_ever()))
    settled_before = kept - set(map(_as_kept, waiting))
    labels = part_labels(exam.definition, exam.sheets[-1]) if paths and exam.sheets else {}
    doubts: dict[str, str] = {}
    found = list(_as_typed(paths, labels, doubts))
    matcher.set_aside += [each.message for each in found if isinstance(each, SetAside)]
    arrived, unmatched, still_unmatched = list[Attempt](), [], set()
    twins: dict[str, list[Attempt]] = {_answers(raw): [] for raw in waiting}
    for raw in oldest_first([each for each in found if isinstance(each, Attempt)]):
        try:
            arrived.append(matcher.matched(raw))
            if twins and (same := twins.get(_answers(raw))) is not None:
                same.append(arrived[-1])
        except UnmatchedError as error:
            still_unmatched.add(key := _as_kept(raw))
            matcher.set_aside += [] if key in settled_before else [str(error)]
            if raw.answers and key not in kept:
                kept.add(key)
                unmatched.append(raw)
        except InputError as error:
            matcher.set_aside.append(str(error))
    settled = []
    for raw in waiting:
        if _as_kept(raw) in still_unmatched:
            continue
        if any(_mends(raw, twin, matcher.held) for twin in twins[_answers(raw)]):
            settled.append(raw.number)
        elif attempt := _matched_now(matcher, raw):
            settled.append(raw.number)
            arrived.append(attempt)
    to_store = new_attempts(sorted(arrived, key=lambda attempt: attempt.modified), matcher.held)
    store.take_in(to_store, Stamp.now(), unmatched, settled)
    new = [a for a in to_store if not any(a is old for old in matcher.held.get(a.student, ()))]
    notes = [*matcher.notes, *_doubts_that_matter(arrived, doubts)]
    return Intake(new, len(arrived) - len(new), matcher.set_aside, notes)


def _answers(attempt: Attempt) -> str:
    return json.dumps(attempt.answers, sort_keys=True)


def _as_kept(raw: Attempt) -> tuple[str, str]:
    return content(raw), origin_of(raw.source).sender


def _mends(raw: Attempt, twin: Attempt, held: Mapping[str, Sequence[Attempt]]) -> bool:
    """Whether `twin` is `raw` handed in again with its id put right, and not a classmate's work."""
    is_new = content(twin) not in map(content, held.get(twin.student, ()))
    sender = origin_of(raw.source).sender
    return raw.source == twin.source or (is_new and sender in ("", origin_of(twin.source).sender))


def _doubts_that_matter(arrived: Sequence[Attempt], doubts: Mapping[str, str]) -> list[str]:
    rows = Counter((a.student, doubts[a.source]) for a in arrived if a.source in doubts)
    return list(dict.fromkeys(doubt for (_, doubt), count in rows.items() if count > 1))


def _matched_now(matcher: Matcher, raw: Attempt) -> Attempt | None:
    try:
        return matcher.matched(raw)
    except InputError:
        return None
