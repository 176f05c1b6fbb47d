"""Every store of an exam or a course, in its folder and in PostgreSQL."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from exercises.errors import InputError
from stepmark.course.folder import CourseFolder, is_course
from stepmark.exam.folder import STORE_NAME, ExamFolder
from stepmark.store.connection import open_schemas, open_store, without_password
from stepmark.store.hosting import host_of
from stepmark.store.snapshots import hosted_assignments
from stepmark.store.store import Store


@dataclass(frozen=True)
class Holdings:
    """Each is by assignment's name, and includes assignments that have left the course.

    The last entry, named "", is the course itself or a lone exam.
    """

    folders: dict[str, ExamFolder]
    stores: dict[str, Store]
    hosted: dict[str, Store]

    @property
    def root(self) -> Path:
        return self.folders[""].root

    def files(self) -> Iterator[Path]:
        """All but the stores' own files and the locks."""
        stores = [each.store for each in self.folders.values()]
        skipped = {Path(f"{s}{end}") for s in stores for end in ("", "-wal", "-shm", "-journal")}
        for folder, _, names in os.walk(self.root, onerror=_fail, followlinks=True):
            paths = (Path(folder, name) for name in sorted(names) if name != ".lock")
            yield from (path for path in paths if path not in skipped and path.is_file())


def _fail(error: OSError) -> None:
    raise error


def folders_in(root: Path) -> dict[str, ExamFolder]:
    if not is_course(root):
        return {"": ExamFolder(root)}
    below = sorted(path.parent for path in root.glob(f"*/{STORE_NAME}"))
    return {path.name: ExamFolder(path) for path in below} | {"": CourseFolder(root)}


@contextmanager
def holdings_of(root: Path, database: str | None, folder_only: bool) -> Iterator[Holdings]:
    """It holds the folders' locks, which keep commands out, but not a server."""
    folders, hosted = folders_in(root), dict[str, Store]()
    folders[""].require_built()
    if not is_course(root) and is_course(root.resolve().parent):
        raise InputError(f"{root} is part of a course. Give the course's folder.")
    with ExitStack() as stack:
        for folder in reversed(folders.values()):
            stack.enter_context(folder.locked())
        stores = {name: stack.enter_context(open_store(f.store)) for name, f in folders.items()}
        if database:
            host = stack.enter_context(open_store(database))
            ours, theirs = stores[""].exam(), host.exam()
            if not (ours and theirs and ours.code == theirs.code):
                raise InputError(f"{without_password(host.engine.url)} does not hold {root}.")
            schema_of = stack.enter_context(open_schemas(database))
            hosted = {name: schema_of(name) for name in hosted_assignments(host)} | {"": host}
        elif (noted := host_of(stores[""])) and not folder_only:
            raise InputError(
                f"{root} is also in {noted.address}. Give that as --database or, if it has gone, "
                "add --folder-only."
            )
        yield Holdings(folders, stores, hosted)
