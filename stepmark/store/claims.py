"""The queue of answers that staff share, and who is looking at which."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from stepmark.store import schema
from stepmark.store.store import Store

CLAIM_SECONDS = 180

# A row for each student's question that has needed a person. It holds no mark, and is filled
# again from the review list. A handle is random, so neither it nor its order tells whose it is.
claims = sa.Table(
    "claims",
    schema.metadata,
    sa.Column("handle", sa.String, primary_key=True),
    sa.Column("student", sa.String, sa.ForeignKey("students.id"), nullable=False),
    sa.Column("question", sa.String, nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False),
    sa.Column("holder", sa.String, nullable=False),
    sa.Column("until", sa.Double, nullable=False),
    sa.UniqueConstraint("question", "student"),
    info=schema.LOCAL,
)

_FREE = {"holder": "", "until": 0}


class Claim(NamedTuple):
    """`until` is in Unix seconds."""

    handle: str
    student: str
    question: str
    is_open: bool
    holder: str
    until: float

    def held_by(self, now: float) -> str:
        return self.holder if self.until > now else ""


def fill_queue(store: Store, wanted: Collection[tuple[str, str]]) -> None:
    """Opens these items, each a student and a question, and closes the rest. Claims are kept."""
    with store.writing() as connection:
        known = {(row.student, row.question): row for row in store.rows(sa.select(claims))}
        new = [
            {"handle": secrets.token_hex(8), "student": student, "question": question}
            for student, question in wanted
            if (student, question) not in known
        ]
        if new:
            connection.execute(claims.insert().values(is_open=True, **_FREE), new)
        turned = [{"turned": r.handle} for key, r in known.items() if r.is_open != (key in wanted)]
        if turned:
            same = claims.c.handle == sa.bindparam("turned")
            connection.execute(
                claims.update().where(same).values(is_open=~claims.c.is_open), turned
            )


def find_claim(store: Store, question: str, handle: str) -> Claim | None:
    if not (handle.isascii() and handle.isalnum()):
        return None
    rows = store.rows(sa.select(claims).filter_by(question=question, handle=handle))
    return next((Claim(*row) for row in rows), None)


def claims_on(store: Store, question: str) -> list[Claim]:
    query = sa.select(claims).filter_by(question=question).order_by(claims.c.handle)
    return [Claim(*row) for row in store.rows(query)]


def claim_next(
    store: Store, question: str, holder: str, after: str, now: float, skipped: str = ""
) -> Claim | None:
    """Claims the item that `holder` already has, or else the next free one after `after`.

    The search wraps round to the start of the queue.
    """
    is_own = claims.c.holder == holder
    query = (
        sa.select(claims)
        .where(claims.c.question == question, claims.c.is_open, is_own | (claims.c.until <= now))
        .where(claims.c.handle != skipped)
        .order_by(~is_own, claims.c.handle <= after, claims.c.handle)
        .limit(1)
    )
    with store.writing():
        claim = next((Claim(*row) for row in store.rows(query)), None)
        if claim:
            _change(
                store, claims.c.handle == claim.handle, holder=holder, until=now + CLAIM_SECONDS
            )
        return claim


def renew_claim(store: Store, question: str, holder: str, now: float) -> None:
    own = (claims.c.question == question) & (claims.c.holder == holder)
    _change(store, own, until=now + CLAIM_SECONDS)


def give_up_claims(store: Store, holder: str, question: str | None = None) -> None:
    within = claims.c.question == question if question else sa.true()
    _change(store, (claims.c.holder == holder) & within, **_FREE)


def close_claim(store: Store, handle: str) -> None:
    _change(store, claims.c.handle == handle, is_open=False, **_FREE)


def _change(store: Store, which: sa.ColumnElement[bool], **values: object) -> None:
    with store.writing() as connection:
        connection.execute(claims.update().where(which).values(**values))


def open_count(store: Store, question: str) -> int:
    query = sa.select(sa.func.count()).where(claims.c.question == question, claims.c.is_open)
    return int(store.rows(query)[0][0])


def at_work(store: Store, now: float) -> list[Claim]:
    query = sa.select(claims).where(claims.c.is_open, claims.c.until > now)
    return [Claim(*row) for row in store.rows(query.order_by(claims.c.holder))]


class OwnMark(NamedTuple):
    """No `step` means the whole question, and no `score` that the mark was accepted."""

    handle: str
    step: str
    score: float | None


def last_marks(store: Store, question: str, who: str, most: int) -> list[OwnMark]:
    """The newest first, and each answer once."""
    made = schema.decisions
    query = (
        sa.select(claims.c.handle, made.c.details)
        .join(made, made.c.student == claims.c.student)
        .where(claims.c.question == question, made.c.details["question"].as_string() == question)
        .where(made.c.decided_by == who, made.c.action.in_(["override", "accept"]))
        .order_by(made.c.number.desc())
        .limit(3 * most)
    )
    marks: dict[tuple[str, str], OwnMark] = {}
    for handle, details in store.rows(query):
        step = details["step"] or ""
        marks.setdefault((handle, step), OwnMark(handle, step, details.get("score")))
    return list(marks.values())[:most]
