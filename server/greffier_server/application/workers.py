"""Costly work, such as a report or a deep undo: queued fairly, and run on threads that give way to play."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import Context
from threading import get_ident
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from greffier_domain import limits
from greffier_domain.support.pacing import PACE, Overrun
from greffier_server.application.allowance import Allowance
from greffier_server.protocol.problems import TOO_MUCH_WORK

T = TypeVar("T")

_THREADS = 8
_RUNNING_PER_CAMPAIGN = 2
"""With one for each member, so that nobody holds up their own table either."""
_HEAD_START_SECONDS = 0.01
_SLICE_SECONDS = 0.002
_QUIET_SECONDS = 0.003
"""How long after a request begins the interpreter is left to it."""
_CHORE_QUIET_SECONDS = 0.03
"""Longer than a commit, during which a busy server seems idle."""
_LONGEST_REST_SECONDS = 0.008
_LONGEST_CHORE_REST_SECONDS = 0.1
_PAUSE_FACTOR = 5
"""While other campaigns play, a member's queue pauses between two reads for this many times what the first took."""
_LONGEST_PAUSE_SECONDS = 0.2
_LATELY_SECONDS = 1


class Asker(NamedTuple):
    campaign: str
    member: str
    """Empty for strangers, who wait in one line however many addresses they come from."""


class Workers:
    """Reading and deciding have threads of their own, so that a queue of reports never delays an undo."""

    def __init__(self) -> None:
        self._reading = ThreadPoolExecutor(_THREADS, "greffier-reading")
        self._deciding = ThreadPoolExecutor(_THREADS, "greffier-deciding")
        self._overrunning = ThreadPoolExecutor(_THREADS, "greffier-overrunning")
        self.attempt = Allowance().attempt
        self._chores = ThreadPoolExecutor(1, "greffier-chores")
        self._upkeep = ThreadPoolExecutor(1, "greffier-upkeep")
        self._turns: WeakValueDictionary[Asker | str, asyncio.Semaphore] = WeakValueDictionary()
        self._asked: Counter[Asker] = Counter()
        self._running: set[int] = set()
        self._played_in, self._played_at, self._played_elsewhere_at = "", 0.0, 0.0
        self._is_closing = False

    def notice_play(self, campaign: str) -> None:
        if campaign != self._played_in:
            self._played_in, self._played_elsewhere_at = campaign, self._played_at
        self._played_at = time.monotonic()

    async def read(self, asker: Asker, work: Callable[..., T], *args: Any, is_continued: bool = False) -> T:
        """Members take turns within a campaign, and campaigns for the threads.

        A reply that has begun to stream `is_continued`, and can no longer be refused.
        """
        limit = limits.QUEUED_READS_PER_MEMBER if asker.member else limits.QUEUED_READS_OF_STRANGERS
        if self._asked[asker] >= limit and not is_continued:
            raise TOO_MUCH_WORK(limit=limit)
        self._asked[asker] += 1
        try:
            async with self._turn(asker, 1):
                async with self._turn(asker.campaign, _RUNNING_PER_CAMPAIGN):
                    start = time.monotonic()
                    done = await self._run(self._reading, work, *args)
                if self._asked[asker] > 1 and self._others_play(asker.campaign):
                    await asyncio.sleep(min(_PAUSE_FACTOR * (time.monotonic() - start), _LONGEST_PAUSE_SECONDS))
                return done
        finally:
            self._asked[asker] -= 1
            if not self._asked[asker]:
                del self._asked[asker]

    async def decide(self, work: Callable[..., T], *args: Any) -> T:
        """Load a campaign, or decide a slow command such as an undo. A campaign does one at a time."""
        return await self._run(self._deciding, work, *args)

    async def briefly(self, work: Callable[..., T], *args: Any, asker: Asker | None = None) -> T:
        """On the event loop, or again on a side thread if it passes the allowance: it must bear being called twice.

        Without an `asker`, in whose line it then waits, it is for what a campaign does one at a time.
        """
        try:
            return await self.attempt(work, *args)
        except Overrun:
            pass
        return await (self.read(asker, work, *args) if asker else self.overrun(work, *args))

    async def overrun(self, work: Callable[..., T], *args: Any) -> T:
        """For work whose `attempt` on the event loop has passed the allowance."""
        return await self._run(self._overrunning, work, *args)

    async def chore(self, work: Callable[..., T], *args: Any) -> T:
        """Work that nobody is waiting for. It stands still while any other work runs."""
        return await self._run(self._chores, work, *args)

    async def upkeep(self, work: Callable[..., T], *args: Any) -> T:
        """Like a chore, but it only slows down for other work, since a backup must end however busy the server is."""
        return await self._run(self._upkeep, work, *args)

    async def close(self) -> None:
        self._is_closing = True
        for threads in (self._reading, self._deciding, self._overrunning, self._chores, self._upkeep):
            await asyncio.to_thread(threads.shutdown, cancel_futures=True)

    def _others_play(self, campaign: str) -> bool:
        latest = self._played_elsewhere_at if campaign == self._played_in else self._played_at
        return time.monotonic() < latest + _LATELY_SECONDS

    def _turn(self, holder: Asker | str, places: int) -> asyncio.Semaphore:
        return self._turns.setdefault(holder, asyncio.Semaphore(places))

    async def _run(self, threads: ThreadPoolExecutor, work: Callable[..., T], *args: Any) -> T:
        def paced() -> T:
            if threads is self._upkeep:  # Nothing stands still for it.
                PACE.set(self._upkeep_pace())
                return work(*args)
            PACE.set(self._pace(is_chore=threads is self._chores))
            self._running.add(get_ident())
            try:
                return work(*args)
            except StopIteration as error:  # A future cannot hold it, and would never be done.
                raise RuntimeError("the work raised StopIteration") from error
            finally:
                self._running.discard(get_ident())

        return await asyncio.get_running_loop().run_in_executor(threads, Context().run, paced)

    def _pace(self, *, is_chore: bool) -> Callable[[], None]:
        """Threads share one interpreter. Rests grow with their number, so that together they keep to a small share."""
        longest_rest = _LONGEST_CHORE_REST_SECONDS if is_chore else _LONGEST_REST_SECONDS
        quiet = _CHORE_QUIET_SECONDS if is_chore else _QUIET_SECONDS
        free_until = time.monotonic() + _HEAD_START_SECONDS

        def pace() -> None:
            nonlocal free_until
            if self._is_closing:
                raise CancelledError
            while is_chore and len(self._running) > 1:
                time.sleep(_LONGEST_REST_SECONDS)
            now = time.monotonic()
            if now < free_until or now > self._played_at + quiet:
                return
            latest = now + longest_rest * len(self._running)
            while (rest := min(latest, self._played_at + quiet) - time.monotonic()) > 0:
                time.sleep(rest)
            free_until = time.monotonic() + _SLICE_SECONDS * (time.monotonic() >= latest)

        return pace

    def _upkeep_pace(self) -> Callable[[], None]:
        free_until = 0.0

        def pace() -> None:
            nonlocal free_until
            if self._is_closing:
                raise CancelledError
            if (now := time.monotonic()) < free_until:
                return
            latest = now + _LONGEST_CHORE_REST_SECONDS
            while now < latest and (self._running or now < self._played_at + _CHORE_QUIET_SECONDS):
                time.sleep(_LONGEST_REST_SECONDS)
                now = time.monotonic()
            free_until = now + _SLICE_SECONDS * (now >= latest)

        return pace
