"""A real stepmark server on this machine, and Chromium to look at it."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import pexpect
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from docs.pictures.images import without_empty_foot
from tests.support.browsing import QUIET


@contextmanager
def opened(*words: str) -> Iterator[Page]:
    """Runs `serve` or `preview`, and opens the first secret address that it prints."""
    command = ["-m", "stepmark", *words, "--port", "0"]
    with (
        pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=120) as server,
        sync_playwright() as playwright,
    ):
        server.expect("Ctrl.C stops")
        address = re.search(r"http://\S+", server.before)[0]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(base_url=address)
        page.goto(address)
        yield page


def screenshot(page: Page, width: int, height: int) -> Image.Image:
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(1500)  # For fonts, pictures and transitions.
    return without_empty_foot(Image.open(BytesIO(page.screenshot())).convert("RGB"))
