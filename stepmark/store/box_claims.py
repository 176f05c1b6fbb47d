"""Whose scanned boxes each member of staff is looking at."""

import secrets
from collections.abc import Collection

import sqlalchemy as sa

from stepmark.store.claims import CLAIM_SECONDS, claims
from stepmark.store.store import Store

# No question can have this id. The rows are never open, so the review list passes them by.
BOXES = "(boxes)"


def box_claims(store: Store, now: float) -> dict[str, str]:
    """Student -> who holds their script."""
    query = sa.select(claims).where(claims.c.question == BOXES, claims.c.until > now)
    return {row.student: row.holder for row in store.rows(query)}


def claim_boxes(store: Store, students: Collection[str], holder: str, now: float) -> None:
    """In place of those that `holder` had."""
    former = (claims.c.holder == holder) | claims.c.student.in_(list(students))
    claim = {"question": BOXES, "is_open": False, "holder": holder, "until": now + CLAIM_SECONDS}
    rows = [claim | {"handle": secrets.token_hex(8), "student": each} for each in students]
    with store.writing() as connection:
        connection.execute(claims.delete().where(claims.c.question == BOXES, former))
        if rows:
            connection.execute(claims.insert(), rows)
