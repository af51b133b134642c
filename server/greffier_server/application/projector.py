"""Catching the read models up in the background, so that a search seldom has much to wait for."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from eventsourcing.persistence import PersistenceError

from greffier_domain.refusals import Refused
from greffier_server.application.workers import Workers
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.damage import Damaged, report
from greffier_server.storage.engine.database import Database
from greffier_server.storage.queries.projecting import catch_up, far_behind, positions

logger = logging.getLogger(__name__)

LAG_ENTRIES = 200
"""A read catches up with fewer than this in a few tens of milliseconds."""
_PAUSE_SECONDS = 2
_RETRY_SECONDS = 20


async def keep_projecting(database: Database, workers: Workers, heads: Callable[[], Mapping[str, int]]) -> None:
    """`heads` gives the campaigns that are open, which come first.

    The others are looked at once, since an upgrade or a restore may have left them all to build.
    """
    failed: dict[str, int] = {}
    unopened: list[str] | None = None
    while True:
        await asyncio.sleep(0 if unopened else _PAUSE_SECONDS)
        long = {campaign: head for campaign, head in heads().items() if head - failed.get(campaign, 0) >= LAG_ENTRIES}
        try:
            for campaign, position in (await workers.chore(positions, database, long) if long else {}).items():
                if long[campaign] - position >= LAG_ENTRIES and not await _caught_up(database, workers, campaign):
                    failed[campaign] = long[campaign]
            if unopened is None:
                unopened = await workers.chore(far_behind, database)
            elif unopened:
                await _caught_up(database, workers, unopened.pop())
        except PersistenceError:  # The store is away, or full.
            await asyncio.sleep(_RETRY_SECONDS)


async def _caught_up(database: Database, workers: Workers, campaign: str) -> bool:
    try:
        await workers.chore(catch_up, Journal(database, campaign))
    except Damaged as damage:
        report(damage)
        return False
    except PersistenceError:
        raise
    except Refused:
        return False
    except Exception:  # A fault in one game's texts must not stop the other campaigns' read models.
        logger.exception("The read models of campaign %s cannot be built", campaign)
        return False
    return True
