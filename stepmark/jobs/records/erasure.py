"""Erasing one student from every store and file, and saying what still names them."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from stepmark.files.text import LARGEST_TABLE, write_whole
from stepmark.jobs.records.holdings import Holdings
from stepmark.jobs.records.student import known_in, own_files
from stepmark.store.links import links
from stepmark.store.records import Student
from stepmark.store.store import Store
from stepmark.store.student_rows import compact, erase_student, rows_about

# They hold the whole class, and `build` or `grade` makes them again.
CLASS_FILES = (
    *("print/*.pdf", "preview/**/*.pdf", "preview/**/*.txt"),
    *("results/gradebook.csv", "results/review.csv", "results/report.html"),
)


@dataclass(frozen=True)
class Erasure:
    """What would go. `rows` are counted by table."""

    rows: Counter[str]
    own_files: list[Path]
    class_files: list[Path]


def _holding(stores: dict[str, Store], student: Student) -> Iterator[tuple[str, Store, Student]]:
    for name, store in stores.items():
        if own := known_in(store, student.id):
            yield name, store, own


def plan_erasure(holdings: Holdings, student: Student) -> Erasure:
    plan = Erasure(Counter(), [], [])
    for stores in (holdings.hosted, holdings.stores):
        for _, store, own in _holding(stores, student):
            for table, condition in rows_about(store, own.id).items():
                query = sa.select(sa.func.count()).select_from(table).where(condition)
                plan.rows[table.name] += store.rows(query)[0][0]
    for name, store, own in _holding(holdings.stores, student):
        root = holdings.folders[name].root
        plan.own_files.extend(root / p for p in own_files(store, own) if (root / p).is_file())
        plan.class_files.extend(path for pattern in CLASS_FILES for path in root.glob(pattern))
    return plan


def erase(holdings: Holdings, student: Student) -> list[str]:
    """Gives a sentence on each place that may still name the student.

    The course's own store is erased last, so a run that was stopped can be repeated.
    """
    plan, left = plan_erasure(holdings, student), list[str]()
    for path in (*plan.own_files, *plan.class_files):
        path.unlink()
    for folder in holdings.folders.values():
        _drop_links(folder.root / "links.csv", holdings, student)
    for _, store, own in _holding(holdings.hosted, student):
        erase_student(store, own.id, [])
    for name, store, own in _holding(holdings.stores, student):
        folder = holdings.folders[name]
        erase_student(store, own.id, own_files(store, own))
        if not compact(store):
            left.append(f"{folder.store} keeps traces of them until its server is restarted.")
        if (exam := store.exam()) and f"{json.dumps(own.id)}:" in json.dumps(exam.definition):
            left.append(f"{folder.root} still lists their id for an extension or extra time.")
    return left + [f"{path} may name them." for path in holdings.files() if _names(path, student)]


def _drop_links(table: Path, holdings: Holdings, student: Student) -> None:
    if not table.is_file():
        return
    tokens = [
        row.token.encode()
        for stores in (holdings.hosted, holdings.stores)
        for _, store, own in _holding(stores, student)
        for row in store.rows(links.select().filter_by(role="student", holder=own.id))
        if row.token
    ]
    lines = table.read_bytes().splitlines(keepends=True)
    write_whole(table, b"".join(line for line in lines if not any(t in line for t in tokens)))


def _names(path: Path, student: Student) -> bool:
    """Whether the file has their name, email or id.

    An id counts only in the file's name or as a whole cell, since 12 could also be an answer.
    """
    id = re.escape(student.id)
    if re.search(rf"(?<![^\W_]){id}(?![^\W_])", path.stem):
        return True
    if path.suffix == ".pdf" or path.stat().st_size > LARGEST_TABLE:
        return False
    text = path.read_text("utf-8-sig", "replace")
    # An upload for D2L has # before each id.
    is_cell = path.suffix == ".csv" and re.search(rf'(^|[,;"])#?{id}($|[,;"])', text, re.MULTILINE)
    return bool(is_cell) or any(each and each in text for each in (student.name, student.email))
