"""Retrying work through outages, and letting it finish after a request to stop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from greffier_discord import limits
from greffier_discord.errors import RetryLater
from greffier_server.client import Unreachable

logger = logging.getLogger(__name__)

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.5
_STOP_SECONDS = 5


async def with_retries(work: Callable[[], Awaitable[T]]) -> T:
    """The work starts over each time, so that it never posts words that were masked while it waited."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        try:
            return await work()
        except (RetryLater, Unreachable) as error:
            if isinstance(error, RetryLater) and error.seconds is not None:
                await asyncio.sleep(error.seconds)
            else:
                logger.warning("%s. Trying again in %g s", error, pause)
                await asyncio.sleep(pause)
                pause = min(pause * 2, limits.LONGEST_PAUSE_SECONDS)


async def uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """For sending a message and noting it. A stop between the two would send it again at the next start."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(asyncio.wait_for(task, _STOP_SECONDS), return_exceptions=True)
        raise
