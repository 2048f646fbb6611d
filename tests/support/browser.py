"""Driving a report in a headless browser with no network."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

LAPTOP, PHONE = 1366, 390
both_widths = pytest.mark.parametrize("width", [LAPTOP, pytest.param(PHONE, marks=pytest.mark.slow)])
_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}


@contextmanager
def launched(kind):
    """The system's own Chromium or Firefox."""
    if (program := next(filter(None, map(shutil.which, _PROGRAMS[kind])), None)) is None:
        pytest.skip(f"needs {kind} on the PATH")
    with sync_playwright() as playwright:
        channel = "moz-firefox" if kind == "firefox" else None
        yield getattr(playwright, kind).launch(executable_path=program, channel=channel)


@contextmanager
def visits(browser):
    """A function that opens a file. Any console message, script error, dialog or request is a failure."""
    events, context = [], browser.new_context(offline=browser.browser_type.name == "chromium")

    def open_page(path, width=LAPTOP):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 740})
        for kind in ("console", "pageerror"):
            page.on(kind, lambda event: events.append(str(event)))
        page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or events.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert events == []


def shown(page):
    """The visible cells of the leaderboard's visible rows."""
    return page.evaluate(
        """[...document.querySelectorAll("#board tbody tr")].filter((row) => row.checkVisibility())
        .map((row) => [...row.cells].filter((cell) => cell.checkVisibility()).map((c) => c.innerText))"""
    )


def names(page):
    return [row[1].removesuffix(" *") for row in shown(page)]


def overflowing(page, selector):
    """How many of these visible elements reach past the right edge of the window."""
    return page.locator(selector).evaluate_all(
        "(all) => all.filter((each) => each.getBoundingClientRect().right > innerWidth + 1).length"
    )
