"""A channel that is tied to a campaign, and the task that keeps it up to date."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

import discord

from greffier_discord import limits
from greffier_discord.bot.board import Board
from greffier_discord.bot.channel import Channel
from greffier_discord.bot.store import Store, TiedChannel
from greffier_discord.errors import FatalError, RetryLater
from greffier_discord.mirror import Mirror, language_of
from greffier_discord.retry import with_retries
from greffier_server.client import Client, HistoryChanged, Refused

logger = logging.getLogger(__name__)


class Table:
    def __init__(
        self,
        client: discord.Client,
        store: Store,
        server: str,
        tie: TiedChannel,
        offer_games: Callable[["Table", Client], Awaitable[None]],
    ) -> None:
        self.tie, self._store, self._server, self._offer_games = tie, store, server, offer_games
        self._channel, self._board = Channel(client, tie.channel), Board(client, store, server, tie)
        self._told, self._telling = 0, asyncio.Condition()
        self._is_stale = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def clear(self) -> None:
        """Once it has stopped, take its buttons away."""
        with suppress(RetryLater):
            await self._board.clear()

    def seats_changed(self) -> None:
        self._is_stale.set()

    async def shows(self, seq: int) -> bool:
        """Whether the channel tells that entry, now or in a moment."""
        with suppress(TimeoutError):
            async with asyncio.timeout(limits.CHANNEL_SECONDS), self._telling:
                await self._telling.wait_for(lambda: self._told >= seq)
        return self._told >= seq

    async def _run(self) -> None:
        is_there = True
        while is_there:
            try:
                await self._follow()
            except* FatalError as errors:
                logger.warning("The channel %d is untied: %s", self.tie.channel, errors.exceptions[0])
                self._store.forget_tie(self.tie.channel)
                is_there = False
            except* HistoryChanged:
                pass
            except* Refused as refusals:
                advice = "If the GM's link has changed, use /campaign tie there"
                logger.warning("The channel %d is stopped: %s %s", self.tie.channel, refusals.exceptions[0], advice)
                await asyncio.sleep(limits.LONGEST_PAUSE_SECONDS)
            except* Exception:
                logger.exception("The channel %d failed, and will start again", self.tie.channel)
                await asyncio.sleep(limits.LONGEST_PAUSE_SECONDS)

    async def _follow(self) -> None:
        onlooker = Client(self.tie.link, server=self._server, view="players", patience=limits.SERVER_SECONDS)
        async with AsyncExitStack() as stack:
            await with_retries(partial(stack.enter_async_context, onlooker))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._tell_entries(onlooker))
                tasks.create_task(self._tell_moves(onlooker))

    async def _tell_entries(self, onlooker: Client) -> None:
        mirror = Mirror(onlooker, self._store.progress(self.tie.channel), self._channel)
        async for seq in mirror.follow(start=self.tie.start):
            async with self._telling:
                self._told = seq
                self._telling.notify_all()
            if seq == onlooker.seq:
                self._is_stale.set()

    async def _tell_moves(self, onlooker: Client) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            await with_retries(partial(self._refresh, onlooker))

    async def _refresh(self, onlooker: Client) -> None:
        await self._offer_games(self, onlooker)
        await self._board.refresh(language_of(onlooker), self._told)
        for seat in self._store.seats(self.tie.campaign):
            if seat.link is None and seat.member not in onlooker.state["members"]:
                self._store.forget_seat(seat)
