"""A campaign's open moves, worked out when they are first asked for, and kept up with its entries from then on."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import TypeVar, cast

from greffier_domain import limits
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import Overrun, before_waiting
from greffier_projections.views.move_tracker import MoveTracker, Opening
from greffier_server.application.workers import Workers
from greffier_server.storage.campaign.journal import Journal

T = TypeVar("T")

logger = logging.getLogger(__name__)


class LiveMoves:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._tracker: MoveTracker | None = None
        self._since: int | None = None
        """The latest entry that it has been given, once someone has asked for moves."""
        self._unfollowed = deque[tuple[Entry, World]]()
        self._concerned: set[str] = set()
        self._one_reader = asyncio.Lock()
        """Readers wait their turn on the event loop, so that they cannot fill the side threads."""
        self._tracking = threading.Lock()
        """Between that reader and the pipeline, either of which may go on in a side thread."""

    async def start(self, present: Callable[[], tuple[World, Journal]]) -> None:
        if self._tracker:
            return
        async with self._one_reader:
            if self._tracker is None:
                world, journal = present()
                self._since = world.seq
                try:
                    tracker = await asyncio.to_thread(_catch_up, journal)
                except BaseException:
                    self._since = None
                    self._unfollowed.clear()
                    raise
                tracker.world = world  # It is equal, and is held anyway.
                self._tracker = tracker

    async def read(self, work: Callable[[MoveTracker], T]) -> T:
        """Once it has started."""
        async with self._one_reader:
            # Each move that has been put in words is kept, so a second try on the event loop has only the rest to do.
            with suppress(Overrun):
                return await self._workers.attempt(self._when_caught_up, work)
            return await self._workers.briefly(self._when_caught_up, work)

    def add(self, recorded: Iterable[tuple[World, Entry, World]]) -> None:
        """Those that it already has are left out."""
        for _, entry, after in recorded:
            if self._since is not None and entry.seq > self._since:
                self._since = entry.seq
                self._unfollowed.append((entry, after))

    def follow(self) -> set[str]:
        """Gives the members whose moves the added entries may have changed. If it is dropped, a new call goes on."""
        # With nothing left to do, it must not wait for a reader. No lock is needed to tell: a reader that follows an
        # entry notes whom it concerns before it takes that entry off the queue.
        is_due = self._tracker and (self._unfollowed or self._concerned)
        return self._when_caught_up(self._take_concerned) if is_due else set()

    def _take_concerned(self, _: MoveTracker) -> set[str]:
        concerned, self._concerned = self._concerned, set()
        return concerned

    def _when_caught_up(self, work: Callable[[MoveTracker], T]) -> T:
        tracker = cast(MoveTracker, self._tracker)
        if not self._tracking.acquire(blocking=False):
            before_waiting()
            self._tracking.acquire()
        try:
            while self._unfollowed:
                self._concerned |= tracker.follow(*self._unfollowed[0])
                self._unfollowed.popleft()
            return work(tracker)
        finally:
            self._tracking.release()


def _catch_up(journal: Journal) -> MoveTracker:
    """No state says since when a move has waited, so the latest entries are played again to see it begin."""
    step = limits.MOVES_LOOK_BACK_ENTRIES
    start = max((journal.seq // step - 1) * step, 1)  # A round number, so that processes agree.
    aggregates = journal.until(start).aggregates()

    @cache
    def opening_of(key: Key | None) -> Opening:
        seq = aggregates.parts[key].version // VERSIONS_PER_ENTRY if key and key in aggregates.parts else start
        return Opening.of(next(journal.entries(seq, seq)))

    tracker = MoveTracker(aggregates.world, journal, opening_of, _log)
    for entry in journal.entries(start + 1, journal.seq):
        tracker.follow(entry, tracker.world.after(entry))
    return tracker


def _log(fault: Exception) -> None:
    logger.error("A game failed to list its moves", exc_info=fault)
