"""The campaigns that this process has open, and how it learns that another process has written to one."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import UUID
from weakref import WeakValueDictionary

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.support.names import forget_names
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.application.pipeline import Pipeline
from greffier_server.application.projector import keep_projecting
from greffier_server.application.room import Room
from greffier_server.application.scrubber import Scrubber
from greffier_server.application.workers import Workers
from greffier_server.application.writer import Writer
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.storage.campaign.opening import open_for_play
from greffier_server.storage.engine.database import Database
from greffier_server.storage.engine.hints import Hint
from greffier_server.storage.maintenance.erasing import delete_campaign
from greffier_server.storage.maintenance.organisers import owner_of

_POLL_SECONDS = 1
_SCRUB_SECONDS = 30


class Campaigns:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.workers = Workers()
        self.hints = database.hints()
        self.hints.subscribe(self._hear)
        self.writer = Writer(database, self.hints)
        self.room = Room(database, self.workers)
        self.pipeline = Pipeline(self.writer, self.workers, self.room)
        self.scrubber = Scrubber(database, self.workers)
        # A campaign stays open while a socket or a request holds it, or while it is among the most recently used.
        self._open: WeakValueDictionary[str, OpenCampaign] = WeakValueDictionary()
        self._recent: OrderedDict[str, OpenCampaign] = OrderedDict()
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._tasks: set[asyncio.Task[None]] = set()

    @classmethod
    @asynccontextmanager
    async def open(cls, database: Database) -> AsyncIterator["Campaigns"]:
        campaigns = cls(database)
        campaigns._spawn(campaigns._keep_polling())
        campaigns._spawn(campaigns._keep_scrubbing())
        campaigns._spawn(keep_projecting(database, campaigns.workers, campaigns._heads))
        try:
            yield campaigns
        finally:
            for task in campaigns._tasks:
                task.cancel()
            campaigns.pipeline.close()
            campaigns.scrubber.close()
            await campaigns.writer.close()
            await campaigns.hints.close()
            await campaigns.workers.close()

    async def get(self, campaign_id: str) -> OpenCampaign:
        self.workers.notice_play(campaign_id)
        self._forget_if_closed(campaign_id)
        campaign = self._open.get(campaign_id) or await self._opened(campaign_id)
        self._recent[campaign_id] = campaign
        self._recent.move_to_end(campaign_id)
        if len(self._recent) > limits.IDLE_CAMPAIGNS:
            self._recent.popitem(last=False)
        return campaign

    async def delete(self, campaign_id: str) -> None:
        if campaign_id not in await asyncio.to_thread(self.database.campaigns):
            raise UNKNOWN_CAMPAIGN()
        await self.workers.decide(delete_campaign, self.database, campaign_id)
        self.writer.announce(campaign_id)
        if campaign := self._open.get(campaign_id):
            await self._refresh(campaign)
        await self.scrubber.scrub()

    async def _opened(self, campaign_id: str) -> OpenCampaign:
        """After a restart, all its sockets come back at once. It is loaded for the first."""
        async with self._loading.setdefault(campaign_id, asyncio.Lock()):
            if (campaign := self._open.get(campaign_id)) is None:
                loaded = await self.workers.decide(open_for_play, self.database, campaign_id)
                owner = await self.workers.decide(owner_of, self.database, campaign_id)
                campaign = self._open[campaign_id] = OpenCampaign(
                    self.database, self.pipeline, self.workers, self.scrubber, *loaded
                )
                if owner:
                    self.room.limit(campaign)
            return campaign

    def _heads(self) -> dict[str, int]:
        return {campaign.id: campaign.world.seq for campaign in self._open.values()}

    def _forget_if_closed(self, campaign_id: str) -> None:
        if (campaign := self._open.get(campaign_id)) and campaign.is_closed:
            del self._open[campaign_id]
            self._recent.pop(campaign_id, None)
            forget_names()

    def _hear(self, process: str, hint: Hint) -> None:
        if hint.kind == "moved" and (campaign := self._open.get(hint.campaign)):
            self._spawn(self._refresh(campaign))

    async def _refresh(self, campaign: OpenCampaign) -> None:
        with suppress(PersistenceError, Refused):
            await campaign.refresh()
        self._forget_if_closed(campaign.id)

    async def _keep_polling(self) -> None:
        """A hint may be lost, and SQLite sends none."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._poll()

    async def _keep_scrubbing(self) -> None:
        """A crash, or a long read, may have kept an erasure from being scrubbed."""
        while True:
            await self.scrubber.scrub()
            await asyncio.sleep(_SCRUB_SECONDS)

    async def _poll(self) -> None:
        metrics.CAMPAIGNS.set(len(self._open))
        # Idle campaigns are followed too, so that none keeps words that another process has erased.
        followed = {UUID(campaign.id): campaign for campaign in self._open.values()}
        heads = {stream: campaign.world.seq for stream, campaign in followed.items()}
        with suppress(PersistenceError):
            for stream in await asyncio.to_thread(self.database.moved, heads) if heads else ():
                self._spawn(self._refresh(followed[stream]))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
