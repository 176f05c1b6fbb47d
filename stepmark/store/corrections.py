"""What people said that scanned boxes hold, and which boxes still need them. Only appended to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.pages import Found, scans
from stepmark.store.records import Stamp
from stepmark.store.store import Store

corrections = sa.Table(
    "corrections",
    schema.metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("submission", sa.Integer, sa.ForeignKey("submissions.number"), nullable=False),
    sa.Column("scan", sa.Integer, sa.ForeignKey("scans.number"), nullable=False, index=True),
    sa.Column("question", sa.String, nullable=False),
    sa.Column("step", sa.String, nullable=False),
    sa.Column("row", sa.Integer, nullable=False),
    sa.Column("column", sa.Integer, nullable=False),
    sa.Column("was", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("corrected_at", sa.String, nullable=False),
    sa.Column("corrected_by", sa.String, nullable=False),
)

# One goes with each rereading of a scanned sheet, and a sheet's latest holds.
filings = sa.Table(
    "filings",
    schema.metadata,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("submission", sa.Integer, sa.ForeignKey("submissions.number"), nullable=False),
    sa.Column("sheet", sa.String, sa.ForeignKey("sheets.code"), nullable=False, index=True),
    sa.Column("bases", sa.JSON, nullable=False),
    sa.Column("queries", sa.JSON, nullable=False),
    sa.Column("is_settled", sa.Boolean, nullable=False),
)


class BoxKey(NamedTuple):
    question: str
    step: str
    row: int
    column: int


@dataclass(frozen=True)
class Correction:
    """What a person says that a box on one scan holds. If `text` is `was`, they confirmed it."""

    submission: int
    scan: int
    question: str
    step: str
    row: int
    column: int
    was: str
    text: str
    stamp: Stamp = field(default_factory=Stamp)

    @property
    def box(self) -> BoxKey:
        return BoxKey(self.question, self.step, self.row, self.column)


@dataclass(frozen=True)
class Filing:
    """One reading of a sheet. `bases` has a digest of what each question was read from.

    `queries` are the boxes for a person to check, each with the reason.
    """

    submission: int
    sheet: str
    bases: Mapping[str, str]
    queries: Mapping[BoxKey, str]


_OWN = [each.name for each in fields(Correction) if each.name != "stamp"]


def keep_corrections(store: Store, made: Sequence[Correction]) -> None:
    rows = [
        {name: getattr(each, name) for name in _OWN}
        | {"corrected_at": each.stamp.when, "corrected_by": each.stamp.who}
        for each in made
    ]
    with store.writing() as connection:
        connection.execute(corrections.insert(), rows)


def corrections_on(
    store: Store, sheets: Collection[str], found: Found = "read"
) -> list[Correction]:
    """Oldest first. They go with the paper, if a spare sheet is given to another student."""
    own = scans.c.sheet.in_(list(sheets)), scans.c.found == found
    query = sa.select(corrections).join(scans).where(*own)
    return [
        Correction(
            **{name: getattr(row, name) for name in _OWN},
            stamp=Stamp(row.corrected_at, row.corrected_by),
        )
        for row in store.rows(query.order_by(corrections.c.number))
    ]


def keep_filing(store: Store, filing: Filing) -> None:
    queries = [[*box, why] for box, why in filing.queries.items()]
    with store.writing() as connection:
        connection.execute(
            filings.insert(), vars(filing) | {"queries": queries, "is_settled": not queries}
        )


def _filings(store: Store, query: sa.Select[tuple[object, ...]]) -> list[Filing]:
    return [
        Filing(row.submission, row.sheet, row.bases, {BoxKey(*q[:-1]): q[-1] for q in row.queries})
        for row in store.rows(query)
    ]


def latest_filing(store: Store, sheet: str) -> Filing | None:
    query = sa.select(filings).filter_by(sheet=sheet).order_by(filings.c.number.desc()).limit(1)
    return next(iter(_filings(store, query)), None)


def unsettled_filings(store: Store) -> list[Filing]:
    latest = sa.select(sa.func.max(filings.c.number)).group_by(filings.c.sheet)
    query = sa.select(filings).where(filings.c.number.in_(latest), ~filings.c.is_settled)
    return _filings(store, query.order_by(filings.c.sheet))
