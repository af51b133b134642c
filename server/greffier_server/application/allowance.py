"""The event loop's allowance. Work starts there, since nearly all is brief, and is dropped once it proves long."""

import asyncio
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import Any, TypeVar

from greffier_domain.support.pacing import IS_ON_TRIAL, PACE, Overrun

T = TypeVar("T")

ALLOWANCE_SECONDS = 0.005
"""A command has a few stages in one turn of the loop, and each may take this and reach its next `give_way`."""


class Allowance:
    def __init__(self) -> None:
        self._spent = 0.0
        """Since the last time that it made anyone let the loop turn."""
        self._began = self._cpu_limit = 0.0

    async def attempt(self, work: Callable[..., T], *args: Any) -> T:
        """What `work` gives, or `Overrun` from the first `give_way` past the allowance."""
        if self._spent > ALLOWANCE_SECONDS:
            self._spent = 0.0
            await asyncio.sleep(0)
        self._began, self._cpu_limit = perf_counter(), thread_time() + ALLOWANCE_SECONDS
        pacing, trial = PACE.set(self._check), IS_ON_TRIAL.set(True)
        try:
            return work(*args)
        finally:
            PACE.reset(pacing)
            IS_ON_TRIAL.reset(trial)
            self._spent += perf_counter() - self._began

    def _check(self) -> None:
        """Only CPU time counts, or a busy machine would send brief work away. Its clock is ten times as dear."""
        if perf_counter() - self._began >= ALLOWANCE_SECONDS and thread_time() >= self._cpu_limit:
            raise Overrun
