"""Who may found campaigns and look after them: the host with the admin key, or an organiser with theirs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_server.api.context import Bearer, CampaignId, Lang, holds_key, services
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.workers import Asker
from greffier_server.protocol.problems import BAD_ADMIN_KEY, UNKNOWN_CAMPAIGN
from greffier_server.storage.maintenance.metering import Use
from greffier_server.storage.maintenance.organisers import BAD_KEY, KEY_PREFIX, Organiser, holder_of, owner_of
from greffier_server.storage.maintenance.transfer import Store

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Founder:
    campaigns: Campaigns
    organiser: Organiser | None
    """None for the host."""

    @property
    def store(self) -> Store | None:
        return partial(self.campaigns.room.meter.store, self.organiser) if self.organiser else None

    def asker(self, line: str = "") -> Asker:
        """An organiser waits in lines of their own, so that they never hold up the host."""
        return Asker(f"organisers’ {line}", self.organiser.id) if self.organiser else Asker(line, "admin")

    async def read_slowly(self, work: Callable[..., T], *args: Any) -> T:
        return await self.campaigns.workers.read(self.asker(), work, *args)

    @asynccontextmanager
    async def adding(self) -> AsyncIterator[Use | None]:
        """Around a creation or an import. It refuses early what storing the campaign would refuse anyway."""
        if not self.organiser:
            yield None
            return
        room = self.campaigns.room
        async with room.turn(self.organiser.id):
            use = await self.read_slowly(room.meter.use, self.organiser)
            use.require_place()
            yield use
            room.measure_again()


async def _organiser(request: Request, bearer: Bearer, *other_keys: str) -> Organiser | None:
    """None for one of the other keys. It reads the store each time, so a revocation holds at once in every process."""
    found, key = services(request), bearer.credentials if bearer else ""
    is_shaped = key.startswith(KEY_PREFIX)
    organiser = await asyncio.to_thread(holder_of, found.campaigns.database, key) if is_shaped else None
    if not holds_key(request, bearer, key if organiser else None, *other_keys):
        raise BAD_KEY() if is_shaped or not other_keys else BAD_ADMIN_KEY()
    if organiser:
        found.throttles.searches.take(organiser.id)
    return organiser


async def _as_organiser(request: Request, bearer: Bearer, lang: Lang = None) -> Organiser | None:
    return await _organiser(request, bearer)


AsOrganiser = Annotated[Organiser, Depends(_as_organiser)]


async def _as_founder(request: Request, bearer: Bearer, lang: Lang = None) -> Founder:
    return Founder(services(request).campaigns, await _organiser(request, bearer, services(request).admin_key))


AsFounder = Annotated[Founder, Depends(_as_founder)]


async def _as_owner(founder: AsFounder, campaign: CampaignId) -> Founder:
    if founder.organiser:
        database = founder.campaigns.database
        owner = await asyncio.to_thread(owner_of, database, campaign) if CAMPAIGN_ID.fullmatch(campaign) else None
        if not owner or owner.id != founder.organiser.id:
            raise UNKNOWN_CAMPAIGN()
    return founder


AsOwner = Annotated[Founder, Depends(_as_owner)]
"""The host, or that campaign's organiser. To any other organiser it does not exist."""
