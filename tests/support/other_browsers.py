"""Firefox and WebKit, as Debian builds them, driven by Selenium."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.browsing import needs

SECONDS_TO_WAIT = 60
# Firefox would otherwise look for updates, portals and settings on the network.
QUIET_FIREFOX = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "services.settings.server": "data:,",
}


@contextmanager
def _firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = needs(shutil.which("firefox-esr"), "Firefox")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(needs(shutil.which("geckodriver"), "geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def _display():
    """WebKit cannot run without a screen. Xvfb picks a free number, and prints it."""
    command = [needs(shutil.which("Xvfb"), "Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def _webkit():
    from selenium import webdriver

    path = needs(shutil.which("WebKitWebDriver"), "WebKit")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with _display() as display:
        service = webdriver.WebKitGTKService(path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


class Browser:
    """Each method takes a CSS selector, and waits for its element."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        from selenium.common import WebDriverException
        from selenium.webdriver.support.wait import WebDriverWait

        wait = WebDriverWait(self.driver, SECONDS_TO_WAIT, 0.1, [WebDriverException])
        return wait.until(lambda _: condition())

    def find(self, selector):
        def shown():
            found = self.driver.find_elements("css selector", selector)
            return next((each for each in found if each.is_displayed()), None)

        return self.until(shown)

    def _reach(self, selector):
        element = self.find(selector)
        # WebKit's driver may return from loading a page before the page's scripts have run.
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete")
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def click(self, selector):
        self.until(lambda: self._reach(selector).click() or True)

    def type(self, selector, text):
        self._reach(selector).send_keys(text)

    def shows(self, selector, text):
        self.until(lambda: text in self.find(selector).text)

    def holds(self, selector, text):
        self.until(lambda: self.find(selector).get_property("value") == text)


@pytest.fixture(scope="module", params=[_firefox, _webkit], ids=["firefox", "webkit"])
def other_browser(request):
    pytest.importorskip("selenium")
    with request.param() as driver:
        driver.set_window_size(520, 900)
        yield Browser(driver)
