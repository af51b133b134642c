"""Group commit: one thread stores whatever is queued, in one transaction, with no timer."""

import asyncio
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from queue import SimpleQueue
from threading import Thread
from time import perf_counter

from eventsourcing.persistence import OperationalError

from greffier_server.monitoring import metrics
from greffier_server.storage.campaign.aggregates import Rows
from greffier_server.storage.campaign.lines import require_mended
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database
from greffier_server.storage.engine.hints import Hint, Hints

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Write:
    campaign: str
    rows: Rows
    error: Exception | None = None


_Batch = tuple[list[_Write], "asyncio.Future[list[Exception | None]]"]


class Writer:
    def __init__(self, database: Database, hints: Hints) -> None:
        self._database = database
        self._hints = hints
        self._loop = asyncio.get_running_loop()
        self._queue: SimpleQueue[_Batch | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name="greffier-writer", daemon=True)
        self._thread.start()

    def commit(self, batch: Iterable[tuple[str, Rows]]) -> "asyncio.Future[list[Exception | None]]":
        """For each campaign's rows, None once they are durable, or else why they may not be."""
        self._queue.put(([_Write(*write) for write in batch], done := self._loop.create_future()))
        return done

    def announce(self, campaign: str) -> None:
        self._hints.send(Hint("moved", campaign))

    async def close(self) -> None:
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _run(self) -> None:
        while self._store_what_is_queued():
            pass

    def _store_what_is_queued(self) -> bool:
        """False once it is closed. It keeps no row, since its words may be erased before the next commit."""
        queued = [self._queue.get()]
        while not self._queue.empty():
            queued.append(self._queue.get())
        batches, began = list(filter(None, queued)), perf_counter()
        # Every process takes campaigns in the same order, so two transactions cannot deadlock.
        if writes := sorted([write for batch, _ in batches for write in batch], key=attrgetter("campaign")):
            self._store(writes)
            self._loop.call_soon_threadsafe(_settle, batches)
            metrics.COMMIT_SECONDS.observe(perf_counter() - began)
        for write in writes:
            if not write.error:
                self.announce(write.campaign)
        return None not in queued

    def _store(self, batch: list[_Write]) -> None:
        try:
            for write in batch:
                require_mended(self._database, write.campaign)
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


def _settle(batches: list[_Batch]) -> None:
    for writes, done in batches:
        if not done.cancelled():
            done.set_result([write.error for write in writes])
