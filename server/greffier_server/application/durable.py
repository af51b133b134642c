"""What a process holds of one campaign. It is only ever what is durable, and may be behind another process."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.signatures import Signature
from greffier_domain.journal.versions import require_installed
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.support.names import forget_names
from greffier_projections.visibility import Viewer
from greffier_server.application.live_moves import LiveMoves
from greffier_server.protocol.problems import BAD_TOKEN, MEMBER_REMOVED, STORE_AWAY, UNKNOWN_CAMPAIGN
from greffier_server.storage.campaign.aggregates import Aggregates, InMemory, Rows
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import Database

_RECENT_ENTRIES = 128

Recorded = Sequence[tuple[World, Entry, World]]
"""Entries, each between the worlds before and after it."""


class Stored(NamedTuple):
    """New entries that are in the store, and the aggregates and keyring that they lead to."""

    aggregates: Aggregates
    keyring: Keyring
    recorded: Recorded


@dataclass(frozen=True, slots=True)
class Caller:
    """A member, for as long as the token with this digest is theirs."""

    viewer: Viewer
    digest: str

    def is_admitted(self, world: World, keyring: Keyring) -> bool:
        return self.digest in keyring.holders and self.viewer.id in world.register.members


def no_access(digest: str, keyring: Keyring) -> Refused:
    """For a token that is not admitted. The keyring still holds a removed member's, and never held a stranger's."""
    return MEMBER_REMOVED(removed=True) if digest in keyring.holders else BAD_TOKEN()


class Broadcast(Protocol):
    """Some entries on their way to a table's sockets, one entry at a time."""

    @property
    def is_done(self) -> bool: ...

    def encode(self) -> None:
        """Make the next entry's frames, unless they are ready. It may be dropped, and called again on a thread."""

    def send(self) -> None:
        """Hand those frames to the sockets, on the event loop."""


class Follower(Protocol):
    """Whoever passes a campaign's news on, once it is durable."""

    def access_changed(self) -> None:
        """A token or a member may have gone. It comes before the entries that caused it."""

    def publish(self, recorded: Recorded) -> Broadcast:
        """To those who listen when it is called. Whoever comes later starts from the world after these entries."""

    def moves_changed(self, members: set[str]) -> None: ...

    def closed(self, why: Refused) -> None: ...


class DurableCampaign:
    def __init__(self, database: Database, aggregates: Aggregates, keyring: Keyring, moves: LiveMoves) -> None:
        self.database = database
        self.id = aggregates.world.campaign
        self.aggregates = aggregates
        self.keyring = keyring
        self.live_moves = moves
        self.follower: Follower | None = None
        self.is_closed = False
        self.credit = math.inf
        """The bytes that it may write before `room.py` is asked again."""
        self.published = aggregates.world.seq
        """The latest entry that the follower has passed on."""
        self.recent: dict[int, tuple[str, Signature | None]] = {}
        """The hash and the signature of each of the latest entries, which new signatures nearly always name."""
        self._in_memory = InMemory(aggregates)
        """One for good, so that a journal which someone has kept holds no aggregates from before an erasure."""
        self._open_journal()

    @property
    def world(self) -> World:
        return self.aggregates.world

    @property
    def journal(self) -> Journal:
        """Pinned to the present: it agrees with `world`, if no `await` comes between the two."""
        return self._journal.until(self.world.seq)

    def admits(self, caller: Caller) -> bool:
        return caller.is_admitted(self.world, self.keyring)

    def read_ahead(self) -> Stored:
        """What other processes have stored since. It blocks, and changes nothing here."""
        database, aggregates, recorded = self.database, self.aggregates, []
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
        granted = any(database.games.command(entry.command.type).role == "server" for _, entry, _ in recorded)
        return Stored(aggregates, (granted and Keyring.load(database, self.id)) or self.keyring, recorded)

    def adopt(self, stored: Stored) -> None:
        access_changed = (
            stored.keyring is not self.keyring or stored.aggregates.world.register is not self.world.register
        )
        self.aggregates, self.keyring = stored.aggregates, stored.keyring
        for _, entry, _ in stored.recorded:
            self.recent[entry.seq] = entry.hash, entry.signature
            self.recent.pop(entry.seq - _RECENT_ENTRIES, None)
            if entry.erases:
                forget_names()
                self._open_journal()
        self._in_memory.aggregates = self.aggregates
        if self.follower and access_changed:
            self.follower.access_changed()

    def close(self, why: Refused) -> None:
        """It was deleted, it must be loaded again, or another process has taken it to rules that this one lacks."""
        self.is_closed = True
        if self.follower:
            self.follower.closed(why)

    def _open_journal(self) -> None:
        self._journal = Journal(self.database, self.id, in_memory=self._in_memory).with_missing_diffs()
