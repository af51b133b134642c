import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import missing
from tests.e2e.browser.seats import Party
from tests.e2e.browser.spare_seats import SpareSeats

AXE = Path(__file__).parents[3] / "server/web/node_modules/axe-core/axe.min.js"
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # The lightest first.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
TUNNELS = "--host-resolver-rules=MAP *.tunnel.test 127.0.0.1"
# No graphics card is emulated, silence comes in long stretches, and pages that live for seconds are not optimised.
THRIFTY = [
    *("--disable-gpu", "--in-process-gpu", "--audio-buffer-size=8192"),
    "--js-flags=--max-opt=1 --single-threaded-gc --no-concurrent-sparkplug",
]


# Not for the whole session: Playwright holds the thread's event loop, which the asyncio tests need.
@pytest.fixture(scope="package")
def chromium():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        missing("The browser tests need Chromium on the PATH: `apt install chromium`, or your system's equivalent.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=[*QUIET, *THRIFTY, TUNNELS])


@pytest.fixture(scope="session")
def axe():
    if not AXE.exists():
        missing("The accessibility tests need axe-core: `make web-tools`.")
    return AXE.read_text("utf-8")


@pytest.fixture(scope="package")
def _spare_seats(chromium, sqlite_server):
    return SpareSeats(chromium, sqlite_server.url)


@pytest.fixture
def visit(_spare_seats):
    """Opens a link in a browser of its own. No page may throw, or break its Content-Security-Policy."""
    seats = []

    def open_link(link, **device):
        seats.append(_spare_seats.open(link, **device))
        return seats[-1]

    yield open_link
    for seat in seats:
        _spare_seats.close(seat)
    assert [fault for seat in seats for fault in seat.faults] == []


@pytest.fixture
def party(visit, sqlite_server):
    """Seats a GM at a desk and two players on phones, each with a ready character."""
    return lambda game, server=sqlite_server, **options: Party(visit, server, game, **options)
