"""Every file in some files, folders and zips. Zips are read in memory, never unpacked."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from exercises.errors import InputError
from stepmark.files.text import LARGEST_TABLE, MEGABYTE, read_bytes, too_large

LARGEST_ZIP = 500 * MEGABYTE
MOST_ZIP_ENTRIES = 50_000
DEEPEST_ZIP = 2


@dataclass(frozen=True)
class Gathered:
    """A file. `read` takes a limit in bytes, and raises InputError if the file cannot be read."""

    place: str
    name: str
    modified: float
    read: Callable[[int], bytes]


def _is_litter(name: str) -> bool:
    """What operating systems and editors leave beside people's files."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def gather(paths: Iterable[Path], skip: Callable[[Path], bool]) -> Iterator[Gathered | InputError]:
    """Folders that `skip` accepts are not entered."""
    for path in paths:
        if not path.is_dir():
            yield from _opened(path)
            continue
        errors: list[OSError] = []
        for folder, inner, names in os.walk(path, onerror=errors.append):
            inner[:] = sorted(n for n in inner if not _is_litter(n) and not skip(Path(folder, n)))
            for name in sorted(names):
                yield from () if _is_litter(name) else _opened(Path(folder, name))
        yield from (InputError(f"{e.filename}: cannot be read ({e.strerror}).") for e in errors)


def _opened(path: Path) -> Iterator[Gathered | InputError]:
    if not path.is_file():
        yield InputError(f"{path}: this is not a file that can be read.")
        return
    file = Gathered(str(path), path.name, path.stat().st_mtime, lambda most: read_bytes(path, most))
    yield from _unzipped(file, 0, [MOST_ZIP_ENTRIES, LARGEST_ZIP])


def _unzipped(file: Gathered, depth: int, allowance: list[int]) -> Iterator[Gathered | InputError]:
    """`allowance` is the entries and bytes left, which the zips inside one zip share."""
    if not file.name.lower().endswith(".zip"):
        yield file
        return
    try:
        if depth == DEEPEST_ZIP:
            raise InputError(f"{file.place}: zips are nested more than {DEEPEST_ZIP} deep.")
        archive = zipfile.ZipFile(io.BytesIO(file.read(LARGEST_TABLE if depth else LARGEST_ZIP)))
        allowance[0] -= len(archive.infolist())
        allowance[1] -= sum(entry.file_size for entry in archive.infolist())
        if min(allowance) < 0:
            raise InputError(
                f"{file.place}: the zip is past the limit of {MOST_ZIP_ENTRIES:,} files "
                f"or {LARGEST_ZIP // MEGABYTE} MB unpacked."
            )
    except InputError as error:
        yield error
        return
    except Exception:  # A damaged index raises many kinds of error.
        yield InputError(f"{file.place}: this is not a zip, or it is damaged.")
        return
    for entry in archive.infolist():
        parts = PurePosixPath(entry.filename.replace("\\", "/")).parts
        if parts and not entry.is_dir() and not any(_is_litter(p) and p != ".." for p in parts):
            yield from _unzipped(_member(archive, entry, file, parts[-1]), depth + 1, allowance)


def _member(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, outer: Gathered, name: str
) -> Gathered:
    place = f"{outer.place}/{entry.filename}"

    def read(limit: int) -> bytes:
        if entry.file_size > limit:
            raise too_large(place, limit)
        try:
            with archive.open(entry) as member:
                return member.read(limit)
        except Exception:  # Each method of compression has errors of its own.
            raise InputError(f"{place}: the entry is damaged, or has a password.") from None

    try:
        modified = datetime(*entry.date_time).timestamp()
    except ValueError:
        modified = outer.modified
    return Gathered(place, name, modified, read)
