"""Group commit: one thread stores whatever is queued, in one transaction, with no timer."""

import asyncio
import logging
from dataclasses import dataclass
from itertools import chain
from queue import SimpleQueue
from threading import Thread

from eventsourcing.persistence import OperationalError, PersistenceError

from greffier_domain import limits
from greffier_server.application.workers import Workers
from greffier_server.monitoring import metrics
from greffier_server.storage.campaign.aggregates import Rows
from greffier_server.storage.campaign.lines import require_mended
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database
from greffier_server.storage.engine.hints import Hint, Hints
from greffier_server.storage.maintenance.erasing import scrub

logger = logging.getLogger(__name__)

_TURNS_FROM_SOCKET_TO_WRITE = 2
_ENOUGH_WRITES = 8
"""The event loop decides the next commands while these are synced."""


@dataclass(slots=True)
class _Write:
    campaign: str
    rows: Rows
    done: asyncio.Future[None]
    error: Exception | None = None


class Writer:
    def __init__(self, database: Database, hints: Hints) -> None:
        self._database = database
        self._hints = hints
        self._loop = asyncio.get_running_loop()
        self._queue: SimpleQueue[list[_Write]] = SimpleQueue()
        self._gathering: list[_Write] = []
        self._scrubbing = asyncio.Lock()
        self._scrubs: set[asyncio.Task[None]] = set()
        self._thread = Thread(target=self._run, name="greffier-writer", daemon=True)
        self._thread.start()

    def commit(self, campaign: str, rows: Rows) -> asyncio.Future[None]:
        """Resolves once the rows are durable."""
        write = _Write(campaign, rows, self._loop.create_future())
        if not self._gathering:
            self._loop.call_soon(self._gather, 0, 0)
        self._gathering.append(write)
        return write.done

    def announce(self, campaign: str) -> None:
        self._hints.send(Hint("moved", campaign))

    async def scrub(self, workers: Workers) -> None:
        """Clients give up on a reply long before a large store is done, so that goes on in the background."""
        task = asyncio.create_task(self._scrub(workers))
        self._scrubs.add(task)
        task.add_done_callback(self._scrubs.discard)
        await asyncio.wait([task], timeout=limits.SCRUB_WAIT_SECONDS)

    async def _scrub(self, workers: Workers) -> None:
        """The erasure is already durable, so a failure here is only logged. It is tried again later."""
        try:
            async with self._scrubbing:
                await workers.decide(scrub, self._database)
        except PersistenceError as error:
            logger.warning("Erased words may still be in the store's files: %s", error)

    async def close(self) -> None:
        for task in self._scrubs:
            task.cancel()
        await asyncio.sleep(0)
        self._hand_over()
        self._queue.put([])
        await asyncio.to_thread(self._thread.join)

    def _gather(self, counted: int, quiet_turns: int) -> None:
        """Waking the thread costs more than a command, so it waits for the commands that have already arrived."""
        count = len(self._gathering)
        quiet_turns = quiet_turns + 1 if count == counted else 0
        if count < _ENOUGH_WRITES and quiet_turns < _TURNS_FROM_SOCKET_TO_WRITE:
            self._loop.call_soon(self._gather, count, quiet_turns)
        else:
            self._hand_over()

    def _hand_over(self) -> None:
        if self._gathering:
            self._queue.put(self._gathering)
            self._gathering = []

    def _run(self) -> None:
        while True:
            queued = [self._queue.get()]
            while not self._queue.empty():
                queued.append(self._queue.get())
            # Every process takes campaigns in the same order, so two batches cannot deadlock.
            if batch := sorted(chain.from_iterable(queued), key=lambda write: write.campaign):
                self._store(batch)
                self._loop.call_soon_threadsafe(_settle, batch)
            if not all(queued):
                return

    def _store(self, batch: list[_Write]) -> None:
        try:
            for write in batch:
                require_mended(self._database, write.campaign)
            with metrics.COMMIT_SECONDS.time():
                self._database.append(
                    [row for write in batch for row in write.rows.events],
                    [row for write in batch for row in write.rows.snapshots],
                )
        except OperationalError as error:
            logger.warning("The store is away: %s", error)
            metrics.STORE_FAILURES.inc()
            for write in batch:
                write.error = OperationalError(str(error))
        except Exception as error:
            if len(batch) == 1:
                if isinstance(error, Damaged):
                    error.campaign = batch[0].campaign
                batch[0].error = error
                return
            for write in batch:  # One write's conflict, or its campaign's damage, must not fail its neighbours.
                self._store([write])
        else:
            for write in batch:
                self.announce(write.campaign)


def _settle(batch: list[_Write]) -> None:
    for write in batch:
        if write.done.cancelled():
            continue
        if write.error:
            write.done.set_exception(write.error)
        else:
            write.done.set_result(None)
