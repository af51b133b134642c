"""The event loop's allowance. Work starts there, since nearly all is brief, and is dropped once it proves long."""

import asyncio
from collections.abc import Callable
from contextvars import Context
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
        self._halfway = self._cpu_limit = 0.0
        self._context = Context()
        self._context.run(PACE.set, self._check)
        self._context.run(IS_ON_TRIAL.set, True)

    async def attempt(self, work: Callable[..., T], *args: Any) -> T:
        """What `work` gives, or `Overrun` from the first `give_way` past the allowance."""
        if self._spent > ALLOWANCE_SECONDS:
            self._spent = 0.0
            await asyncio.sleep(0)
        began = perf_counter()
        self._halfway, self._cpu_limit = began + ALLOWANCE_SECONDS / 2, 0.0
        try:
            return self._context.run(work, *args)
        finally:
            self._spent += perf_counter() - began

    def _check(self) -> None:
        """The second half is in CPU time, or a busy machine would send brief work away. That clock is dear to read."""
        if perf_counter() >= self._halfway:
            self._cpu_limit = self._cpu_limit or thread_time() + ALLOWANCE_SECONDS / 2
            if thread_time() >= self._cpu_limit:
                raise Overrun
