"""Tables for online exams, scans and kept marks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

STUDENT, SHEET = "students.id", "sheets.code"
SUBMISSION, SCAN = "submissions.number", "scans.number"


def _columns(kind: Any, names: str, nullable: bool = False, **more: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable, **more) for name in names.split()]


def _naming(name: str, target: str, nullable: bool = False, **more: Any) -> sa.Column[Any]:
    kind = sa.Integer if target.endswith(".number") else sa.String
    return sa.Column(name, kind, sa.ForeignKey(target), nullable=nullable, **more)


def _log(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, sa.Column("number", sa.Integer, primary_key=True), *columns)


def upgrade() -> None:
    for table in ("submissions", "decisions", "released"):
        op.create_index(f"ix_{table}_student", table, ["student"])
    op.create_table("edition", *_columns(sa.String, "token", primary_key=True))
    op.create_table(
        "kept_marks",
        *_columns(sa.String, "part student", primary_key=True),
        *_columns(sa.String, "signature"),
        *_columns(sa.LargeBinary, "compressed_json"),
    )
    _online()
    _scans()


def _online() -> None:
    op.create_table(
        "hosting",
        *_columns(sa.String, "address", primary_key=True),
        *_columns(sa.String, "pulled_at"),
    )
    _log(
        "links",
        *_columns(sa.String, "role issued_at issued_by"),
        *_columns(sa.String, "holder", index=True),
        *_columns(sa.String, "token", nullable=True, unique=True),
    )
    op.create_table(
        "drafts",
        _naming("student", STUDENT, primary_key=True),
        _naming("sheet", SHEET, primary_key=True),
        *_columns(sa.Integer, "revision attempts"),
        *_columns(sa.Float, "started"),
        *_columns(sa.Float, "saved", nullable=True),
        *_columns(sa.Boolean, "is_unsent has_seen_key"),
        *_columns(sa.Text, "receipt boxes"),
    )
    op.create_table(
        "claims",
        *_columns(sa.String, "handle", primary_key=True),
        _naming("student", STUDENT),
        *_columns(sa.String, "question holder"),
        *_columns(sa.Boolean, "is_open"),
        *_columns(sa.Double, "until"),
        sa.UniqueConstraint("question", "student"),
    )


def _scans() -> None:
    _log(
        "scans",
        _naming("sheet", SHEET, nullable=True, index=True),
        _naming("copy_of", SCAN, nullable=True),
        _naming("made_from", SCAN, nullable=True),
        *_columns(sa.String, "file file_hash found layout scanned_at scanned_by"),
        *_columns(sa.Integer, "file_page page"),
        *_columns(sa.Text, "why"),
        *_columns(sa.Boolean, "is_written"),
        # Last, so that SQLite reaches the other columns without reading through the image.
        *_columns(sa.LargeBinary, "compressed_boxes image"),
    )
    _log(
        "page_decisions",
        _naming("scan", SCAN, nullable=True),
        _naming("sheet", SHEET, nullable=True),
        *_columns(sa.Integer, "page"),
        *_columns(sa.String, "action decided_at decided_by"),
    )
    _log(
        "corrections",
        _naming("submission", SUBMISSION),
        _naming("scan", SCAN, index=True),
        *_columns(sa.String, "question step corrected_at corrected_by"),
        *_columns(sa.Integer, "row column"),
        *_columns(sa.Text, "was text"),
    )
    _log(
        "filings",
        _naming("submission", SUBMISSION),
        _naming("sheet", SHEET, index=True),
        *_columns(sa.JSON, "bases queries"),
        *_columns(sa.Boolean, "is_settled"),
    )
    _log(
        "rereadings",
        _naming("submission", SUBMISSION, index=True),
        *_columns(sa.Text, "answers"),
        *_columns(sa.JSON, "waiting"),
        *_columns(sa.String, "read_at read_by"),
    )
