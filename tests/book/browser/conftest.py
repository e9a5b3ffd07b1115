"""These tests need `chromium` and `chromedriver` on the PATH. They open the book as files, with no server."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from tests.book.tiny import ODD_CARD, draft
from tests.support import write

FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
FLAGS += ["--disable-component-update", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Chromium will not start as root with its sandbox on.
FLAGS += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)


@pytest.fixture(scope="session")
def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver, "install Chromium and its driver"
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, Service(driver)) as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    chromium.get("about:blank")
    yield chromium
    assert chromium.get_log("browser") == []


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """The built-in game with one odd card."""
    folder = tmp_path_factory.mktemp("book")
    assert draft(folder / "out", "--with", write(folder / "odd.rules", ODD_CARD)).code == 0
    return folder / "out"
