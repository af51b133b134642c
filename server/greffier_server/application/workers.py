"""Threads for work that takes too long for the event loop."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

_THREADS = 4


class Workers:
    """Reading and deciding have threads of their own, so that a queue of reports never delays an undo."""

    def __init__(self) -> None:
        self._reading = ThreadPoolExecutor(_THREADS, "greffier-reading")
        self._deciding = ThreadPoolExecutor(_THREADS, "greffier-deciding")
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def read(self, asker: Hashable, work: Callable[..., T], *args: Any) -> T:
        """Run a long read, such as a report. One asker's reads run one at a time, so nobody fills the threads."""
        async with self._turns.setdefault(asker, asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(self._reading, work, *args)

    async def decide(self, work: Callable[..., T], *args: Any) -> T:
        """Decide a slow command, such as an undo."""
        return await asyncio.get_running_loop().run_in_executor(self._deciding, work, *args)

    async def close(self) -> None:
        for threads in (self._reading, self._deciding):
            await asyncio.to_thread(threads.shutdown, cancel_futures=True)
