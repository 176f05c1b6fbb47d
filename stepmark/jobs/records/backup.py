"""A backup is a zip. `folder/` is the folder, and `database/` has PostgreSQL's stores as SQLite."""

import re
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from exercises.errors import InputError
from stepmark.jobs.records.archive import new_archive
from stepmark.jobs.records.holdings import Holdings, folders_in
from stepmark.store.connection import open_schemas, open_store, without_password
from stepmark.store.hosting import host_of, note_host
from stepmark.store.snapshots import load_snapshot, snapshot_database, snapshot_file

FOLDER, DATABASE = "folder", "database"
# The name for the course's or the exam's own store. No assignment's name starts with an underscore.
TOP = "_top"


def back_up(holdings: Holdings, out: Path) -> None:
    with new_archive(out, holdings.root) as (archive, scratch):
        for name, store in holdings.stores.items():
            snapshot_file(store, copy := scratch / "snapshot")
            archive.write(copy, FOLDER / holdings.folders[name].store.relative_to(holdings.root))
            copy.unlink()
        if holdings.hosted:
            copies = {name: scratch / f"{name or TOP}.db" for name in holdings.hosted}
            snapshot_database(holdings.hosted[""], copies)
            for copy in copies.values():
                archive.write(copy, f"{DATABASE}/{copy.name}")
        for path in holdings.files():
            archive.write(path, FOLDER / path.relative_to(holdings.root))


def restore(backup: Path, root: Path, database: str | None) -> None:
    """It overwrites nothing, and the folder appears only once all is there."""
    if root.exists():
        raise InputError(f"{root} exists already. Restore to a new folder.")
    root.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".stepmark-", dir=root.parent) as scratch:
        folder, hosted = Path(scratch, FOLDER), Path(scratch, DATABASE)
        try:
            with ZipFile(backup) as archive:
                archive.extractall(scratch)
        except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{backup} is damaged, or is no backup ({error}).") from None
        if not folders_in(folder)[""].store.is_file():
            raise InputError(f"{backup} was not made by `stepmark backup`.")
        if hosted.is_dir() and not database:
            raise InputError(f"{backup} is from PostgreSQL. Give an empty database as --database.")
        if database and not hosted.is_dir():
            raise InputError(f"{backup} is of a folder alone. Leave out --database, and then push.")
        if database:
            _load(hosted, folder, database)
        folder.chmod(0o700)
        folder.rename(root)


def _load(copies: Path, folder: Path, database: str) -> None:
    """The course's own store goes last, so a restore that was stopped can be repeated."""
    with open_store(database) as host, open_schemas(database) as schema_of:
        address = without_password(host.engine.url)
        if host.exam():
            raise InputError(f"{address} is in use. Restore to an empty database.")
        for each in folders_in(folder).values():
            with open_store(each.store) as store:
                if noted := host_of(store):
                    note_host(store, noted._replace(address=address))
        for copy in copies.glob("*.db"):
            if re.fullmatch(r"[a-z0-9][a-z0-9_-]*", copy.stem):
                load_snapshot(copy, schema_of(copy.stem))
        load_snapshot(copies / f"{TOP}.db", host)
