"""What has been worked out from the records. Any of it may be deleted, and is then made again."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.queries import of_students
from stepmark.store.store import Store

# `signature` stands for all that the row was made from, so a row can be unused but never wrong.
kept_marks = sa.Table(
    "kept_marks",
    schema.metadata,
    sa.Column("part", sa.String, primary_key=True),
    sa.Column("student", sa.String, primary_key=True),
    sa.Column("signature", sa.String, nullable=False),
    sa.Column("compressed_json", sa.LargeBinary, nullable=False),
    info=schema.LOCAL,
)


class Kept(NamedTuple):
    part: str
    student: str
    signature: str
    compressed_json: bytes


def kept(store: Store, part: str, students: Collection[str]) -> dict[str, bytes]:
    """By signature."""
    query = sa.select(kept_marks.c.signature, kept_marks.c.compressed_json).filter_by(part=part)
    rows = store.rows(query.where(of_students(kept_marks.c.student, students)))
    return dict(rows)


def keep(store: Store, new: Sequence[Kept]) -> None:
    """Each replaces what was kept of its part for its student."""
    rows = [each._asdict() for each in {(each.part, each.student): each for each in new}.values()]
    if not rows:
        return
    is_one_student = all(each.student == new[0].student for each in new)
    old = kept_marks.delete().filter_by(part=sa.bindparam("part"), student=sa.bindparam("student"))
    with store.writing(new[0].student if is_one_student else None) as connection:
        connection.execute(old, rows)
        connection.execute(kept_marks.insert(), rows)
