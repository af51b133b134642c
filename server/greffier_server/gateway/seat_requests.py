"""Telling GMs who asks for a seat back. The store is read each second, since any process may have taken a request."""

import asyncio
import time
from contextlib import suppress
from itertools import count

from eventsourcing.persistence import PersistenceError

from greffier_server.application.seat_requests import for_gms
from greffier_server.gateway.audiences import Audiences
from greffier_server.storage.campaign.seat_requests import forget_expired, load_all
from greffier_server.storage.engine.database import Database

_SWEEP_SECONDS = 60


async def keep_gms_told(audiences: Audiences, database: Database) -> None:
    for second in count():
        await asyncio.sleep(1)
        is_sweep_due = second % _SWEEP_SECONDS == 0
        if not (audiences.all() or is_sweep_due):
            continue
        with suppress(PersistenceError):  # The store is away, which play reports.
            stored, now = await asyncio.to_thread(load_all, database), time.time()
            for audience in audiences.all():
                held = stored.get(audience.campaign.id)
                audience.tell_seat_requests(for_gms(audience.campaign, held.requests, now) if held else [])
            if is_sweep_due:
                await asyncio.to_thread(forget_expired, database, stored, now)
