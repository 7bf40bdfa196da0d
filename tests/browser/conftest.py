import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 120_000  # milliseconds, so that a slow machine fails nothing
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.exit("Chromium was not found. Put it on PATH, or set CHROMIUM to its path.", 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a file. The page lists what it `loaded`, and an error in its script fails the test."""
    pages, errors = [], []

    def open_page(path, anchor="", width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 667}, offline=True, **options)
        pages.append(page)
        page.set_default_timeout(PATIENCE)
        page.loaded = []
        page.on("request", lambda request: page.loaded.append(request.url.rpartition("/")[2]))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri() + anchor)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []
