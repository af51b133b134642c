"""One campaign in play: the write path.

A room only ever holds what is durable. A command is decided on it, stored, and only then adopted and broadcast.
The room may be behind the store, if another process wrote: then the journal's primary key refuses the write, or a
refusal is checked against the head, and the command is decided again.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from eventsourcing.persistence import IntegrityError

from greffier_domain import registry
from greffier_domain.journal import clerk
from greffier_domain.journal.clerk import Forecast
from greffier_domain.journal.entry import Entry, Sent
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_projections.visibility import Viewer, disclose_refusal
from greffier_server.gateway.audience import Audience, Caller
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import BAD_TOKEN, ID_REUSED, STALE_COMMITMENT, STORE_AWAY
from greffier_server.storage.aggregates import Ledger, Rows
from greffier_server.storage.draft import Draft
from greffier_server.storage.journal import LATEST, Journal
from greffier_server.storage.keyring import Keyring, digest

if TYPE_CHECKING:
    from greffier_server.application.campaigns import Hall

_ATTEMPTS = 100


class Room:
    def __init__(self, hall: "Hall", ledger: Ledger, keyring: Keyring) -> None:
        self._hall = hall
        self._ledger = ledger
        self._lock = asyncio.Lock()
        self.id = ledger.world.campaign
        self.keyring = keyring
        self.audience = Audience()

    @property
    def world(self) -> World:
        return self._ledger.world

    @property
    def journal(self) -> Journal:
        """Pinned to the present: it agrees with `world` as read in the same breath."""
        return Journal(self._hall.database, self.id, self.world.seq)

    async def authenticate(self, token: str) -> Caller:
        hashed = digest(token)
        # The keyring may be ahead of the ledger, and know a member whom the register does not have yet.
        if self.keyring.holders.get(hashed) not in self.world.register.members:
            await self.refresh()
        member = self.keyring.holders.get(hashed, "")
        if member not in self.world.register.members:
            raise BAD_TOKEN()
        return Caller(Viewer.of(self.world.register, member), hashed)

    def admits(self, caller: Caller) -> bool:
        return caller.digest in self.keyring.holders and caller.viewer.id in self.world.register.members

    async def submit(self, caller: Caller, sent: Sent, commitment: str | None = None) -> Entry:
        """Record a member's command, or give the entry that it already made."""
        author = caller.viewer.id

        def decide(draft: Draft) -> None:
            current, _ = draft.ledger.world.seeds[author]
            if commitment not in (None, current):
                raise STALE_COMMITMENT(commitment=current)
            draft.record(author, sent)

        try:
            return await self.transact(decide, author, sent, caller)
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None

    async def forecast(self, caller: Caller, sent: Sent) -> tuple[Forecast, World]:
        world = self.world
        ahead = partial(clerk.forecast, world, self.journal, caller.viewer.id, sent)
        slow = registry.command(sent.type).slow
        try:
            return await (self._hall.deliberate(ahead) if slow else asyncio.to_thread(ahead)), world
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None

    async def transact(self, decide: Callable[[Draft], None], author: str, sent: Sent, caller: Caller | None) -> Entry:
        """Store what `decide` drafts, whose first entry is for `sent`, exactly once."""
        async with self._lock:
            for _ in range(_ATTEMPTS):
                try:
                    if caller and not self.admits(caller):
                        raise BAD_TOKEN()
                    return await self._attempt(decide, slow=registry.command(sent.type).slow)
                except (Refused, IntegrityError) as failure:
                    # The marker is looked up only now, so that a new command costs no read.
                    moved = await self._catch_up()
                    if caller and not self.admits(caller):
                        raise BAD_TOKEN() from None
                    if first := await asyncio.to_thread(self.journal.entry_of, author, sent.id):
                        if first.command != sent:
                            raise ID_REUSED(id=sent.id, entry=first.seq) from None
                        return first
                    if not moved and isinstance(failure, Refused):
                        raise
        raise STORE_AWAY()

    async def refresh(self) -> None:
        """Follow whatever another process has stored."""
        if await asyncio.to_thread(self._hall.database.moved, {self._ledger.campaign.id: self.world.seq}):
            async with self._lock:
                await self._catch_up()

    async def _attempt(self, decide: Callable[[Draft], None], *, slow: bool) -> Entry:
        draft = Draft(self._hall.database, self._ledger, self.keyring)
        if slow:
            await self._hall.deliberate(decide, draft)
        else:
            decide(draft)
        await self._hall.writer.commit(self.id, draft.rows)
        metrics.ENTRIES.inc(len(draft.recorded))
        self._adopt(draft.ledger, draft.keyring, draft.recorded)
        self._hall.hint("moved", self.id)
        return draft.recorded[0][1]

    async def _catch_up(self) -> bool:
        ledger, keyring, recorded = await asyncio.to_thread(self._read_ahead)
        self._adopt(ledger, keyring, recorded)
        return bool(recorded)

    def _read_ahead(self) -> tuple[Ledger, Keyring, list[tuple[World, Entry, World]]]:
        database, ledger, recorded = self._hall.database, self._ledger, []
        for entry in Journal(database, self.id).entries(ledger.world.seq + 1, LATEST):
            before, ledger = ledger.world, ledger.after(entry, Rows())
            recorded.append((before, entry, ledger.world))
        granted = any(registry.command(entry.command.type).role == "server" for _, entry, _ in recorded)
        return ledger, (granted and Keyring.load(database, self.id)) or self.keyring, recorded

    def _adopt(self, ledger: Ledger, keyring: Keyring, recorded: list[tuple[World, Entry, World]]) -> None:
        access_changed = keyring is not self.keyring or ledger.world.register is not self.world.register
        self._ledger, self.keyring = ledger, keyring
        for listener in self.audience.listeners if access_changed else ():
            if not self.admits(listener.caller):
                self.audience.remove(listener)
                listener.dismiss()
        for before, entry, after in recorded:
            self.audience.publish(before, entry, after)
