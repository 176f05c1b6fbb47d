"""Sending released marks to the LMS, for as long as the server runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sqlalchemy as sa

from exercises.errors import InputError
from stepmark.course.lti.marks import queue_marks
from stepmark.course.lti.platform import platform_of
from stepmark.store import lti, schema
from stepmark.store.lti_outbox import note_failed, note_sent, take_due
from stepmark.store.store import Store
from stepmark.web.lti.connection import LMS, match_roster, tool_of
from stepmark.web.pages import log
from stepmark.web.site import AnySite, CourseSite

if TYPE_CHECKING:
    from stepmark.course.lti.tool import Tool

SECONDS_BETWEEN = 30
# The LMS may gain a column or a member, and work may close, with no change in our records.
SECONDS_BETWEEN_SURVEYS = 900
FAILURES_IN_A_ROUND = 5


@dataclass
class Courier:
    site: CourseSite
    stop: threading.Event = field(default_factory=threading.Event)
    _surveyed: object = None

    def make_round(self) -> None:
        site = self.site
        if not ((platform := platform_of(site.store)) and platform.context):
            return
        releases = [_latest(each.store, schema.released) for each in site.sites().values()]
        if not any(releases):
            return
        own = [_latest(site.store, table) for table in (lti.settings, lti.accounts)]
        attendance = [each.store.decisions_to("attendance") for each in site.sites().values()]
        basis = releases, attendance, own, site.now().timestamp() // SECONDS_BETWEEN_SURVEYS
        trouble = ""
        try:
            tool = tool_of(site)
            if basis != self._surveyed:
                self._survey(tool)
                self._surveyed = basis
            self._deliver(tool)
        except InputError as error:
            trouble = str(error)
        lti.keep_settings(site.store, platform.scope, {"trouble": trouble}, site.stamp(LMS))

    def _survey(self, tool: "Tool") -> None:
        """Asks the LMS for its columns and members, and queues the marks that it lacks."""
        columns = tool.columns()
        # If the LMS gives no roster, students who have opened a link still get their marks.
        with suppress(InputError):
            match_roster(self.site, tool)
        queue_marks(self.site.session(), tool.platform.scope, columns, self.site.now())

    def _deliver(self, tool: "Tool") -> None:
        store, now, failures = self.site.store, self.site.now, 0
        while failures < FAILURES_IN_A_ROUND and not self.stop.is_set():
            if not (taken := take_due(store, now().timestamp())):
                return
            try:
                tool.send(taken.cell, taken.mark, now())
                note_sent(store, taken, now().timestamp())
            except InputError as error:
                note_failed(store, taken, str(error), now().timestamp())
                failures += 1


def _latest(store: Store, table: sa.Table) -> int:
    return store.rows(sa.select(sa.func.max(table.c.number)))[0][0] or 0


@contextmanager
def sending_marks(site: AnySite) -> Iterator[None]:
    """In a thread of its own, so that a slow LMS holds up no hand-in."""
    if not isinstance(site, CourseSite):
        yield
        return
    courier = Courier(site)

    def work() -> None:
        while not courier.stop.wait(SECONDS_BETWEEN):
            try:
                courier.make_round()
            except Exception as error:
                # The database may be back by the next round.
                log.error("Marks were not sent to the LMS: %s", type(error).__name__)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        courier.stop.set()
        thread.join()
