"""A campaign's open moves, worked out when they are first asked for, and kept up with its entries from then on."""

import asyncio
import logging
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from greffier_domain import limits
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_projections.views.move_tracker import MoveTracker, Opening
from greffier_server.application.workers import Workers
from greffier_server.storage.campaign.journal import Journal

T = TypeVar("T")

logger = logging.getLogger(__name__)


class LiveMoves:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._tracker: MoveTracker | None = None
        self._starting = asyncio.Lock()
        self._missed: list[tuple[Entry, World]] | None = None
        self.lock = asyncio.Lock()
        """Held to read the agenda or to move it on, since either may go on in a side thread."""

    async def start(self, present: Callable[[], tuple[World, Journal]]) -> None:
        async with self._starting:
            if self._tracker is None:
                async with self.lock:
                    (world, journal), self._missed = present(), []
                try:
                    tracker = await asyncio.to_thread(_catch_up, journal)
                    tracker.world = world  # It is equal, and is held anyway.
                    async with self.lock:
                        for entry, after in self._missed:
                            await self._workers.briefly(tracker.follow, entry, after)
                        self._tracker = tracker
                finally:
                    self._missed = None

    async def read(self, work: Callable[[MoveTracker], T]) -> T:
        """Once it has started."""
        async with self.lock:
            return await self._workers.briefly(work, self._tracker)

    async def follow(self, entry: Entry, after: World) -> set[str]:
        """Under the `lock`. Gives the members whose moves may have changed."""
        if self._missed is not None:
            self._missed.append((entry, after))
        return await self._workers.briefly(self._tracker.follow, entry, after) if self._tracker else set()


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
