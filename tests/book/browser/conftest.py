"""Each test runs in Chromium and in Firefox, which have to be on the PATH with `chromedriver` and `geckodriver`.

They open the book as files, with no server and no network. `-k chromium` or `-k firefox` picks one browser.
"""

import os
import shutil

import pytest
from selenium import webdriver

from tests.book.tiny import ODD_CARD, draft
from tests.support import write

FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
FLAGS += ["--disable-component-update", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
FLAGS += ["--renderer-process-limit=1", "--disable-site-isolation-trials"]
# Chromium will not start as root with its sandbox on.
FLAGS += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # One process for all pages is much less work than a new one for each.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
DESK, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 640}


def found(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"install {names[0]}"
    return path


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = found("chromium"), True
    for flag in FLAGS:
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(found("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = found("firefox-esr", "firefox"), True
    options.add_argument("-headless")
    for name, value in PREFERENCES.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(found("geckodriver")))


def resize(browser, viewport):
    """A window cannot be as narrow as a phone."""
    browser.browsing_context.set_viewport(browser.current_window_handle, viewport)


@pytest.fixture(scope="session", params=[chromium, firefox])
def running(request):
    with request.param() as browser:
        errors = []
        browser.script.add_javascript_error_handler(lambda entry: errors.append(entry.text))
        browser.set_script_timeout(180)
        resize(browser, DESK)
        yield browser, errors


@pytest.fixture
def browser(running):
    """A script's error fails the test."""
    browser, errors = running
    # To a page that is open already, another # is no new visit.
    if "what-if" in browser.current_url:
        browser.get("about:blank")
    errors.clear()
    yield browser
    assert errors == []


@pytest.fixture
def phone(browser):
    resize(browser, PHONE)
    yield browser
    resize(browser, DESK)


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The built-in game with one odd card."""
    folder = tmp_path_factory.mktemp("book")
    assert draft(folder / "out", "--with", write(folder / "odd.rules", ODD_CARD)).code == 0
    return folder / "out"
