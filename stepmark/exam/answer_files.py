"""Reading the files that students handed in, of whatever type."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from exercises.errors import InputError
from grader.reading.answer_file import read_answer_file
from grader.reading.submission import Codes, Found, Received, SetAside, read_json
from stepmark.exam.folder import STORE_NAME
from stepmark.exam.spreadsheet import read_spreadsheet
from stepmark.exam.workers import Workers
from stepmark.files.file_tree import Gathered, gather
from stepmark.files.text import LARGEST_TABLE, LARGEST_TEXT, decoded
from stepmark.lms.downloads import students_files
from stepmark.lms.origins import origin_of
from stepmark.store.records import Attempt

TEXT_SUFFIXES = (".txt", ".text", ".md", "")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
# On the low side for a spreadsheet's row or a zipped file, so that `scripts_in` errs upwards.
BYTES_PER_SCRIPT = 200
MOST_FILES_COUNTED = 500


def scripts_in(paths: Iterable[Path]) -> int:
    """A guess from the files' sizes alone, for deciding whether to start workers."""
    entries = (each for path in paths for each in (path.rglob("*") if path.is_dir() else [path]))
    return sum(
        1 + each.stat().st_size // BYTES_PER_SCRIPT
        if each.is_file() and each.suffix.lower() not in TEXT_SUFFIXES
        else 1  # An answer file, or a folder, of which Moodle makes one for each student.
        for each in islice(entries, MOST_FILES_COUNTED)
    )


def read_submissions(file: Gathered, codes: Codes) -> Found:
    suffix = PurePath(file.name).suffix.lower()
    try:
        if suffix in TEXT_SUFFIXES:
            text = decoded(file.read(LARGEST_TEXT), file.place)
            yield from read_answer_file(text, file.place, codes.questions)
        elif suffix == ".json":
            yield from read_json(decoded(file.read(LARGEST_TABLE), file.place), file.place)
        elif suffix in TABLE_SUFFIXES:
            yield from read_spreadsheet(file.read(LARGEST_TABLE), file.place, codes.labels)
        else:
            raise InputError(
                f"{file.place}: answers are read from .txt, .json, .csv, .tsv and .xlsx files only."
            )
    except InputError as error:
        yield SetAside(str(error))


def _loaded(file: Gathered) -> Gathered:
    """With its bytes in hand, since an open zip cannot be sent to a worker."""
    suffix = PurePath(file.name).suffix.lower()
    data: bytes | InputError = b""
    try:
        if suffix in (*TEXT_SUFFIXES, ".json", *TABLE_SUFFIXES):
            data = file.read(LARGEST_TEXT if suffix in TEXT_SUFFIXES else LARGEST_TABLE)
    except InputError as error:
        data = error
    return replace(file, read=partial(_handed_over, data))


def _handed_over(data: bytes | InputError, limit: int) -> bytes:
    if isinstance(data, InputError):
        raise data
    return data


def _all_in(codes: Codes, file: Gathered) -> list[Received | SetAside]:
    return list(read_submissions(file, codes))


def as_typed(
    paths: Iterable[Path],
    codes: Codes,
    whose: Callable[[Received], str],
    doubts: dict[str, str],
    workers: Workers,
) -> Iterator[Attempt | SetAside]:
    """Each submission in the files, not yet matched to a student or a sheet.

    `whose` gives the id that it claims. `doubts` gains a warning, by source, for each row whose
    time could not be read for sure.
    """
    for path in paths:
        files = []
        for each in students_files(gather([path], skip=lambda at: (at / STORE_NAME).exists())):
            if isinstance(each, InputError):
                yield SetAside(str(each))
            else:
                files.append(each)
        read = workers.map(partial(_all_in, codes), [_loaded(file) for file, _ in files], "Reading")
        for (file, sending), contents in zip(files, read, strict=True):
            for found in contents:
                if isinstance(found, SetAside):
                    yield found
                    continue
                typed, source = found.submission, _storable(found.place + sending)
                student, sheet = _storable(whose(found)), _storable(typed.sheet or "")
                origin = origin_of(source)
                own_time = origin.time if origin.system else found.modified
                doubts |= {source: found.doubt} if found.doubt else {}
                yield Attempt(student, sheet, typed.answers, source, own_time or file.modified)


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
