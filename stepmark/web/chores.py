"""The server's background work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from stepmark.exam.online.hand_in import hand_in_expired
from stepmark.web.links import write_links
from stepmark.web.pages import log
from stepmark.web.site import AnySite

SECONDS_BETWEEN = 5


@contextmanager
def doing_chores(site: AnySite) -> Iterator[None]:
    """Every few seconds, hand in drafts whose deadline has passed, and give new students a link."""
    stop = threading.Event()

    def work() -> None:
        edition = site.store.edition()
        while not stop.wait(SECONDS_BETWEEN):
            try:
                for each in site.sites().values():
                    hand_in_expired(each.store, each.exam(), each.now())
                if (latest := site.store.edition()) != edition:
                    write_links(site)
                    edition = latest
            except Exception as error:
                # The database may be back by the next round.
                log.error("Drafts and links were not brought up to date: %s", type(error).__name__)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
