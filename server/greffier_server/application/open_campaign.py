"""One campaign in play: the write path.

It only ever holds what is durable. A command is decided on it, stored, and only then adopted and passed on.
It may be behind the store, if another process wrote: then the journal's primary key refuses the write, or a
refusal is checked against the head, and the command is decided again.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Protocol, TypeVar

from eventsourcing.persistence import IntegrityError

from greffier_domain import limits
from greffier_domain.commands.amendments import Amend
from greffier_domain.commands.masked_words import refuse_unmasking
from greffier_domain.commands.namesakes import is_sent_again, told_apart
from greffier_domain.commands.privacy import Erasing
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.journal.previewing import look_ahead, would_accept
from greffier_domain.journal.recording import ReplayCache
from greffier_domain.journal.versions import require_installed
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_domain.support.names import forget_names
from greffier_domain.text import Language
from greffier_projections.views.move_tracker import MoveTracker
from greffier_projections.views.moves import moves_view
from greffier_projections.views.previews import preview_view
from greffier_projections.visibility import Viewer, disclose_refusal
from greffier_server.application.live_moves import LiveMoves
from greffier_server.application.workers import Asker, Workers
from greffier_server.application.writer import Writer
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import (
    BAD_TOKEN,
    CAMPAIGN_BUSY,
    ID_REUSED,
    STALE_COMMITMENT,
    STORE_AWAY,
    UNKNOWN_CAMPAIGN,
)
from greffier_server.storage.campaign.aggregates import Aggregates, InMemory, Rows
from greffier_server.storage.campaign.draft import Draft
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.campaign.keyring import Keyring, digest
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.erasing import store_erasure
from greffier_server.storage.queries.reading import Reader

logger = logging.getLogger(__name__)

T = TypeVar("T")
Recorded = Sequence[tuple[World, Entry, World]]
"""Entries, each between the worlds before and after it."""

_UNLOCKED = nullcontext()


@dataclass(frozen=True, slots=True)
class Caller:
    """A member, for as long as the token with this digest is theirs."""

    viewer: Viewer
    digest: str


class Follower(Protocol):
    """Whoever passes a campaign's news on, once it is durable."""

    def access_changed(self) -> None:
        """A token or a member may have gone. It comes before the entries that caused it."""

    async def publish(self, recorded: Recorded) -> None:
        """To those who listen when it is called. Whoever comes meanwhile starts from the world after them."""

    def moves_changed(self, members: set[str]) -> None: ...

    def closed(self, why: Refused) -> None: ...


class OpenCampaign:
    def __init__(
        self, database: Database, writer: Writer, workers: Workers, aggregates: Aggregates, keyring: Keyring
    ) -> None:
        self._database = database
        self._writer = writer
        self._workers = workers
        self._aggregates = aggregates
        self._lock = asyncio.Lock()
        self._slow_turn = asyncio.Lock()
        """Slow commands go one at a time, so that none changes the entries that an amendment is working on."""
        self.id = aggregates.world.campaign
        self._open_journal()
        self._tracker = LiveMoves(workers)
        self.keyring = keyring
        self.follower: Follower | None = None
        self.is_closed = False
        self.published = aggregates.world.seq
        """The latest entry that the follower has passed on."""

    @property
    def world(self) -> World:
        return self._aggregates.world

    @property
    def journal(self) -> Journal:
        """Pinned to the present: it agrees with `world`, if no `await` comes between the two."""
        return self._journal.until(self.world.seq)

    async def authenticate(self, token: str) -> Caller:
        hashed = digest(token)
        # The keyring may be ahead of the aggregates, and know a member whom the register does not have yet.
        if self.keyring.holders.get(hashed) not in self.world.register.members:
            await self.refresh()
        member = self.keyring.holders.get(hashed, "")
        if member not in self.world.register.members:
            raise BAD_TOKEN()
        return Caller(Viewer.of(self.world.register, member), hashed)

    def admits(self, caller: Caller) -> bool:
        return caller.digest in self.keyring.holders and caller.viewer.id in self.world.register.members

    async def submit(self, caller: Caller, sent: SentCommand, commitment: str | None = None) -> Entry:
        """Record a member's command, or give the entry that it already made."""
        author, kind = caller.viewer.id, self.world.games.command(sent.type)

        def decide(draft: Draft) -> None:
            current, _ = draft.aggregates.world.seeds[author]
            if commitment not in (None, current):
                raise STALE_COMMITMENT(commitment=current)
            if issubclass(kind, Erasing):
                store_erasure(draft, author, sent, kind)
            else:
                draft.record(author, sent)

        try:
            entry = await self.transact(decide, author, sent, caller)
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None
        if entry.erases:  # Its author waits a little for the words to leave the files. The table plays on.
            await self._writer.scrub(self._workers)
        return entry

    async def preview(self, caller: Caller, sent: SentCommand, language: Language) -> Json:
        world, journal = self.world, self.journal

        def ahead() -> Json:
            preview = look_ahead(world, journal, caller.viewer.id, told_apart(world, caller.viewer.id, sent))
            if preview.entry:
                refuse_unmasking(world, journal, preview.entry)
            return preview_view(
                preview, world, journal, Reader(journal, caller.viewer, language).entry, caller.viewer, language
            )

        try:
            return await self._workers.read(Asker(self.id, caller.viewer.member), ahead)
        except Refused as refused:
            raise disclose_refusal(refused, caller.viewer) from None

    async def rehearse(self, caller: Caller, variants: Sequence[SentCommand]) -> list[bool]:
        """Whether each would be accepted."""
        world, journal, author = self.world, self.journal, caller.viewer.id
        return await self._workers.read(
            Asker(self.id, caller.viewer.member),
            lambda: [would_accept(world, journal, author, sent) for sent in variants],
        )

    async def track_moves(self) -> None:
        await self._tracker.start(lambda: (self.world, self.journal))

    async def read_moves(self, work: Callable[[MoveTracker], T]) -> T:
        """`work` gets the agenda of the present `world`, and may be called twice."""
        await self.track_moves()
        return await self._tracker.read(work)

    async def moves(self, viewer: Viewer, language: Language) -> Json:
        return await self.read_moves(lambda tracker: moves_view(tracker, viewer, language))

    async def transact(
        self, decide: Callable[[Draft], None], author: str, sent: SentCommand, caller: Caller | None
    ) -> Entry:
        """Store what `decide` drafts, whose first entry is for `sent`, exactly once."""
        kind = self.world.games.command(sent.type)
        replay_cache: ReplayCache = {}

        def decided(aggregates: Aggregates, keyring: Keyring) -> Draft:
            decide(draft := Draft(self._database, aggregates, keyring, replay_cache))
            return draft

        async def drafted() -> Draft:
            self._require_admitted(caller)
            self._workers.notice_play(self.id)
            run = self._workers.decide if kind.slow else self._workers.briefly
            return await run(decided, self._aggregates, self.keyring)

        is_amendment = issubclass(kind, Amend)
        # An amendment takes the lock for each attempt. Any other command keeps its place in the queue throughout.
        each_attempt, throughout = (self._lock, _UNLOCKED) if is_amendment else (_UNLOCKED, self._lock)
        async with self._slow_turn if kind.slow else _UNLOCKED, throughout:
            for attempt in range(limits.COMMAND_ATTEMPTS):
                try:
                    ready = await self._draft_beside_play(drafted) if is_amendment else None
                    async with each_attempt:
                        is_current = ready and ready.recorded[0][0] is self.world
                        return await self._commit(ready if ready and is_current else await drafted())
                except (Refused, IntegrityError) as failure:
                    # The marker is looked up only now, so that a new command costs no read.
                    async with each_attempt:
                        moved = await self._catch_up()
                    self._require_admitted(caller)
                    if first := await asyncio.to_thread(self.journal.entry_of, author, sent.id):
                        if not is_sent_again(first.command, sent) and not first.erased_by:
                            raise ID_REUSED(id=sent.id, entry=first.seq) from None
                        return first
                    # After one catch-up, a refusal holds for a head that is later than the command's arrival.
                    if isinstance(failure, Refused) and (attempt or not moved):
                        raise
        raise CAMPAIGN_BUSY()

    async def refresh(self) -> None:
        """Follow whatever another process has stored."""
        if await asyncio.to_thread(self._database.moved, {self._aggregates.campaign.id: self.world.seq}):
            async with self._lock:
                await self._catch_up()

    def close(self, why: Refused) -> None:
        """It was deleted, it must be loaded again, or another process has taken it to rules that this one lacks."""
        self.is_closed = True
        if self.follower:
            self.follower.closed(why)

    def _open_journal(self) -> None:
        self._in_memory = InMemory(self._aggregates)
        self._journal = Journal(self._database, self.id, in_memory=self._in_memory).with_missing_diffs()

    def _require_admitted(self, caller: Caller | None) -> None:
        if caller and not self.admits(caller):
            raise BAD_TOKEN() from None

    async def _draft_beside_play(self, drafted: Callable[[], Awaitable[Draft]]) -> Draft:
        """Each draft decides only what was played during the last. It goes on for as long as it gains on the table."""
        behind = LATEST
        while True:
            start = self.world.seq
            draft = await drafted()
            was_behind, behind = behind, self.world.seq - start
            if not 0 < behind < was_behind:
                return draft

    async def _commit(self, draft: Draft) -> Entry:
        if draft.is_stored:
            self._writer.announce(self.id)
        else:
            await self._writer.commit(self.id, draft.rows)
        self._workers.notice_play(self.id)
        metrics.ENTRIES.inc(len(draft.recorded))
        await self._adopt(draft.aggregates, draft.keyring, draft.recorded)
        return draft.recorded[0][1]

    async def _catch_up(self) -> bool:
        try:
            aggregates, keyring, recorded = await asyncio.to_thread(self._read_ahead)
        except Refused as refused:
            self.close(refused)
            raise
        await self._adopt(aggregates, keyring, recorded)
        return bool(recorded)

    def _read_ahead(self) -> tuple[Aggregates, Keyring, Recorded]:
        database, aggregates, recorded = self._database, self._aggregates, []
        journal = Journal(database, self.id)
        entries = journal.entries(aggregates.world.seq, LATEST)
        if (known := next(entries, None)) is None or known.hash != aggregates.world.hash:
            raise STORE_AWAY() if journal.head() else UNKNOWN_CAMPAIGN()  # It was restored, and is loaded again.
        for entry in entries:
            before = aggregates.world
            # After an erasure, what is in memory holds words that the store no longer has.
            aggregates = journal.until(entry.seq).aggregates() if entry.erases else aggregates.after(entry, Rows())
            require_installed(database.games, aggregates.world.versions)
            recorded.append((before, entry, aggregates.world))
        granted = any(self.world.games.command(entry.command.type).role == "server" for _, entry, _ in recorded)
        return aggregates, (granted and Keyring.load(database, self.id)) or self.keyring, recorded

    async def _adopt(self, aggregates: Aggregates, keyring: Keyring, recorded: Recorded) -> None:
        try:
            await self._follow(aggregates, keyring, recorded)
        except Exception:  # The entries are stored, so sockets that may have missed one must resume.
            logger.exception("An entry of campaign %s could not be passed on", self.id)
            self.close(STORE_AWAY())

    async def _follow(self, aggregates: Aggregates, keyring: Keyring, recorded: Recorded) -> None:
        async with self._tracker.lock:
            access_changed = keyring is not self.keyring or aggregates.world.register is not self.world.register
            self._aggregates, self.keyring = aggregates, keyring
            if any(entry.erases for _, entry, _ in recorded):
                forget_names()
                self._open_journal()
            self._in_memory.aggregates = aggregates
            if self.follower and access_changed:
                self.follower.access_changed()
            if self.follower:
                await self.follower.publish(recorded)
            self.published = aggregates.world.seq
            waited_for: set[str] = set()
            for _, entry, after in recorded:
                waited_for |= await self._tracker.follow(entry, after)
        if self.follower and waited_for:
            self.follower.moves_changed(waited_for)
