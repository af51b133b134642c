"""Browsers that one test hands on to the next.

A new one starts a process and compiles the table's scripts and Playwright's, which is a third of a usual test's work.
One is kept only if its test did no more than use the page, and it then forgets all but the files that it has fetched.
"""

from functools import wraps

from tests.e2e.browser.seats import PHONE, Seat

DEVICES = ({}, PHONE)
LEAVE_NO_TRACE = (
    *("locator", "get_by_", "evaluate", "wait_for_", "title", "content", "screenshot", "is_closed"),
    *("goto", "reload", "go_back", "go_forward", "expect_download", "expect_file_chooser"),
)
"""How those methods of a page begin. Any other, and any of its context or clock, may set something that lasts."""


class SpareSeats:
    def __init__(self, chromium, origin):
        self._chromium, self._origin = chromium, origin
        self._waiting = [[] for _ in DEVICES]
        self._unspoilt = {}

    def open(self, link, **device):
        if device not in DEVICES or not link.startswith(f"{self._origin}/"):
            return Seat(self._chromium, link, **device)
        if waiting := self._waiting[DEVICES.index(device)]:
            seat = waiting.pop()
            seat.page.goto(link)
        else:
            seat = Seat(self._chromium, link, **device)
            self._unspoilt[seat] = waiting, seat.page.context.new_cdp_session(seat.page)
            self._watch(seat)
        return seat

    def close(self, seat):
        page = seat.page
        if seat not in self._unspoilt or seat.faults or page.context.pages != [page]:
            self._spoil(seat)
            page.context.close()
            return
        waiting, devtools = self._unspoilt[seat]
        page.goto(f"{self._origin}/static/version.txt")  # Another origin, or about:blank, would end the process.
        devtools.send("Runtime.evaluate", {"expression": "sessionStorage.clear()"})
        page.mouse.move(-1, -1)
        devtools.send("Storage.clearDataForOrigin", {"origin": self._origin, "storageTypes": "all"})
        devtools.send("Page.resetNavigationHistory")
        waiting.append(seat)

    def _watch(self, seat):
        def spoiling(method):
            @wraps(method)
            def call(*args, **options):
                self._spoil(seat)
                return method(*args, **options)

            return call

        page = seat.page
        page.on("framenavigated", lambda frame: frame.url.startswith(f"{self._origin}/") or self._spoil(seat))
        page.on("crash", lambda _: self._spoil(seat))
        for part in (page, page.context, page.clock):
            for name in dir(part):
                is_harmless = name.startswith("_") or (part is page and name.startswith(LEAVE_NO_TRACE))
                if not is_harmless and callable(getattr(type(part), name)):
                    setattr(part, name, spoiling(getattr(part, name)))

    def _spoil(self, seat):
        self._unspoilt.pop(seat, None)
