"""The web pages under test: in this process with a clock that tests set, and in Chromium."""

import os
import shutil
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import pytest

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def needs(found, what):
    """CI sets the variable, so that it cannot pass by skipping."""
    if not found:
        give_up = pytest.fail if os.environ.get("STEPMARK_TEST_EVERYTHING") else pytest.skip
        give_up(f"{what} is not installed")
    return found


@dataclass
class Clock:
    time: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __call__(self):
        return self.time


@dataclass
class Served:
    """A real server on loopback. Move its time with `served.clock.time += timedelta(...)`."""

    site: object
    address: str
    clock: Clock
    stack: ExitStack

    def link(self, holder, role="student"):
        from stepmark.store.links import links_for
        from stepmark.web.links import address_of

        links = links_for(self.site.store, role, [holder], self.site.stamp("a test"))
        return address_of(self.site, links[holder])

    def client(self, holder=None, role="assistant"):
        """Signed in as that member of staff, if one is named."""
        import httpx2

        client = httpx2.Client(base_url=self.address, trust_env=False, timeout=60)
        if holder:
            client.get(self.link(holder, "instructor" if holder == "instructor" else role))
        self.stack.callback(client.close)
        return client


@contextmanager
def _running(app, listener):
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


@pytest.fixture
def serve():
    """`serve()` serves the desk's built exam, and `serve(None)` practice alone."""
    from stepmark.exam.folder import ExamFolder
    from stepmark.web.app import create_app
    from stepmark.web.server import listening_on, open_site

    def start(folder="exam", database=None):
        listener = stack.enter_context(listening_on("127.0.0.1", 0))
        address, clock, site = f"http://127.0.0.1:{listener.getsockname()[1]}", Clock(), None
        if folder or database:
            found = ExamFolder(Path(folder).resolve()) if folder else None
            site = stack.enter_context(open_site(found, database, address))
            site.now = clock
        stack.enter_context(_running(create_app(site), listener))
        return Served(site, address, clock, stack)

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="module")
def chromium():
    path = needs(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=QUIET,
            # Playwright turns it off, but students' browsers have it.
            ignore_default_args=["--disable-back-forward-cache"],
        )
        yield browser
        browser.close()


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def new_page(request, chromium):
    """Each call is another person's browser. A script's error or a blocked load fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_one():
        contexts.append(chromium.new_context(**request.param))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note)
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not faults


def follow(within, name):
    """Clicks a link, and waits for the new page's scripts, without which its buttons do nothing."""
    link = within.get_by_role("link", name=name)
    link.click()
    link.page.wait_for_load_state()


def press(page, name):
    page.wait_for_load_state()
    page.get_by_role("button", name=name, exact=True).click()


@contextmanager
def before_its_scripts(page, address):
    """Opens a page as a slow connection would. Its scripts arrive when the block ends."""
    waiting = []
    page.route("**/static/*.js", lambda route: waiting.append(route))
    page.goto(address, wait_until="commit")
    page.wait_for_function("() => document.readyState === 'interactive'")
    yield
    # This lets the waiting requests through too.
    page.unroute("**/static/*.js")
    page.wait_for_load_state()
    assert waiting


def fits_the_screen(page):
    width = page.viewport_size["width"]
    return page.evaluate("document.documentElement.scrollWidth") <= width
