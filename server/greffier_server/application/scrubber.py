"""Taking erased words out of the store's files, in the background."""

import asyncio
import logging

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_server.application.workers import Workers
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.erasing import scrub

logger = logging.getLogger(__name__)


class Scrubber:
    def __init__(self, database: Database, workers: Workers) -> None:
        self._database, self._workers = database, workers
        self._scrubbing = asyncio.Lock()
        self._scrubs: set[asyncio.Task[None]] = set()

    async def scrub(self) -> None:
        """Clients give up on a reply long before a large store is done, so that goes on in the background."""
        task = asyncio.create_task(self._scrub())
        self._scrubs.add(task)
        task.add_done_callback(self._scrubs.discard)
        await asyncio.wait([task], timeout=limits.SCRUB_WAIT_SECONDS)

    async def _scrub(self) -> None:
        """The erasure is already durable, so a failure here is only logged. It is tried again later."""
        try:
            async with self._scrubbing:
                await self._workers.decide(scrub, self._database)
        except PersistenceError as error:
            logger.warning("Erased words may still be in the store's files: %s", error)

    def close(self) -> None:
        for task in self._scrubs:
            task.cancel()
