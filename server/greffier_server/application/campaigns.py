"""Every campaign that this process has in play, and what they share: the store, the writer and the bus."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_server.application.open_campaign import Room
from greffier_server.application.writer import Writer
from greffier_server.gateway.presence import ANNOUNCE_SECONDS
from greffier_server.monitoring import metrics
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.storage.aggregates import Ledger
from greffier_server.storage.database import Database
from greffier_server.storage.journal import Journal
from greffier_server.storage.keyring import Keyring

if TYPE_CHECKING:
    from greffier_server.storage.bus import Bus

T = TypeVar("T")

_POLL_SECONDS = 1
_SLOW_THREADS = 4


class Hall:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.writer = Writer(database)
        # A room lives while a socket or a request holds it, or while it is among the most recently used.
        self._rooms: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._recent: OrderedDict[str, Room] = OrderedDict()
        self._slow = ThreadPoolExecutor(_SLOW_THREADS, "greffier-slow")
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._disputes = ThreadPoolExecutor(_SLOW_THREADS, "greffier-disputes")
        self._tasks: set[asyncio.Task[None]] = set()
        self._bus: Bus | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, database: Database) -> AsyncIterator["Hall"]:
        hall = cls(database)
        if database.notifies:
            from greffier_server.storage.bus import Bus

            hall._bus = Bus(database, hall._hear)  # type: ignore[arg-type]
        hall._spawn(hall._watch())
        try:
            yield hall
        finally:
            for task in hall._tasks:
                task.cancel()
            await hall.writer.close()
            if hall._bus:
                await hall._bus.close()
            for threads in (hall._slow, hall._disputes):
                await asyncio.to_thread(threads.shutdown, cancel_futures=True)

    async def room(self, campaign: str) -> Room:
        room = self._rooms.get(campaign)
        if room is None:
            ledger, keyring = await asyncio.to_thread(self._load, campaign)
            room = self._rooms.setdefault(campaign, Room(self, ledger, keyring))
            self.hint("who", campaign)
        self._recent[campaign] = room
        self._recent.move_to_end(campaign)
        if len(self._recent) > limits.IDLE_CAMPAIGNS:
            self._recent.popitem(last=False)
        return room

    async def ponder(self, asker: Hashable, work: Callable[..., T], *args: Any) -> T:
        """Run long work, such as a report, where it holds up neither the loop nor quick reads.

        One asker's work runs a piece at a time, so that nobody can fill the threads that every table shares.
        """
        async with self._turns.setdefault(asker, asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(self._slow, work, *args)

    async def deliberate(self, work: Callable[..., T], *args: Any) -> T:
        """Decide a slow command, such as an undo, on threads where no queue of reports can delay it."""
        return await asyncio.get_running_loop().run_in_executor(self._disputes, work, *args)

    def hint(self, *hint: str) -> None:
        if self._bus:
            self._bus.send(hint)

    def _load(self, campaign: str) -> tuple[Ledger, Keyring]:
        # The ledger is read first: the keyring may then be ahead of it, but never behind.
        ledger = Journal(self.database, campaign).ledger() if CAMPAIGN_ID.fullmatch(campaign) else None
        keyring = Keyring.load(self.database, campaign) if ledger and ledger.world.seq else None
        if not ledger or not keyring:
            raise UNKNOWN_CAMPAIGN()
        return ledger, keyring

    def _hear(self, process: str, hints: list[Any]) -> None:
        for kind, campaign, *member in hints:
            room = self._rooms.get(campaign)
            if room is None:
                continue
            if kind == "moved":
                self._spawn(self._follow(room))
            elif kind == "who":
                self._announce(room)
            elif kind == "here":
                room.audience.presence.heard(process, member[0], time.monotonic())
            elif kind == "gone":
                room.audience.presence.left(process, member[0])
            room.audience.tell_presence()

    def _announce(self, room: Room) -> None:
        for member in +room.audience.presence.here:
            self.hint("here", room.id, member)

    async def _follow(self, room: Room) -> None:
        with suppress(PersistenceError):
            await room.refresh()

    async def _watch(self) -> None:
        for tick in count():
            await asyncio.sleep(_POLL_SECONDS)
            await self._poll(announce=tick % ANNOUNCE_SECONDS == 0)

    async def _poll(self, *, announce: bool) -> None:
        metrics.CAMPAIGNS.set(len(self._rooms))
        watched = {UUID(room.id): room for room in self._rooms.values() if room.audience.listeners}
        for room in watched.values() if announce else ():
            self._announce(room)
            room.audience.presence.forget_the_silent(time.monotonic())
            room.audience.tell_presence()
        heads = {stream: room.world.seq for stream, room in watched.items()}
        with suppress(PersistenceError):
            for stream in await asyncio.to_thread(self.database.moved, heads) if heads else ():
                self._spawn(self._follow(watched[stream]))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
