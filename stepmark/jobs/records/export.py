"""One student's records as a zip: their rows as JSON, their scanned pages and their files."""

import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from stepmark.jobs.records.archive import new_archive
from stepmark.jobs.records.holdings import Holdings
from stepmark.jobs.records.student import known_in, own_files
from stepmark.store import schema
from stepmark.store.records import Student
from stepmark.store.store import Store
from stepmark.store.student_rows import rows_about

# Left out: a token opens the student's pages, and a handle hides their name from markers.
SECRET = {"token", "handle"}
JSON_AS_TEXT = {"answers", "givens", "boxes", "receipt"}


def export_student(holdings: Holdings, student: Student, out: Path) -> None:
    with new_archive(out, holdings.root) as (archive, _):
        for name, store in holdings.hosted.items():
            if own := known_in(store, student.id):
                _write_rows(archive, Path("database", name), store, own)
        for name, store in holdings.stores.items():
            if own := known_in(store, student.id):
                _write_rows(archive, Path("folder", name), store, own)
                for path in own_files(store, own):
                    file = holdings.folders[name].root / path
                    if file.is_file() and not path.startswith("keys/"):
                        archive.write(file, Path("folder", name, path))


def _write_rows(archive: ZipFile, place: Path, store: Store, student: Student) -> None:
    tables: dict[str, list[dict[str, Any]]] = {}
    for table, condition in rows_about(store, student.id).items():
        # Where the boxes were printed says nothing of the student.
        if table is schema.layouts:
            continue
        for row in store.rows(table.select().where(condition).order_by(*table.primary_key)):
            cells = {name: value for name, value in row._asdict().items() if name not in SECRET}
            if image := cells.pop("image", None):
                cells["image"] = f"scans/{row.number}.jpg"
                archive.writestr((place / cells["image"]).as_posix(), image)
            tables.setdefault(table.name, []).append(dict(map(_readable, cells, cells.values())))
    text = json.dumps(tables, indent=1, ensure_ascii=False)
    archive.writestr((place / "records.json").as_posix(), text.encode(errors="backslashreplace"))


def _readable(name: str, value: Any) -> tuple[str, Any]:
    """JSON has no NaN, so an answer that was one becomes text."""
    if name.startswith("compressed_"):
        name, value = name.removeprefix("compressed_"), zlib.decompress(value)
    elif name not in JSON_AS_TEXT:
        return name, value
    return name, json.loads(value, parse_constant=str)
