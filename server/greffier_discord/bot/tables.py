"""Every tied channel, and what they have in common."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from weakref import WeakValueDictionary

import discord

from greffier_discord import limits
from greffier_discord.bot.catalogue import Catalogue, Game
from greffier_discord.bot.store import Store, TiedChannel
from greffier_discord.bot.table import Table
from greffier_discord.errors import UserError
from greffier_discord.text import Language, Text
from greffier_server.client import Client

_NOT_TIED = Text(
    "Ce salon n’est lié à aucune campagne. Le MJ peut le faire avec `/campagne lier`.",
    "This channel is not tied to a campaign. The GM can do that with `/campaign tie`.",
)


class Tables:
    def __init__(
        self, client: discord.Client, store: Store, server: str, register: Callable[[int, list[Game]], Awaitable[None]]
    ) -> None:
        """`register` gives a Discord server the commands of those games."""
        self.store, self.server = store, server
        self._client, self._register = client, register
        self._tables: dict[int, Table] = {}
        self._catalogue: Catalogue | None = None
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._tying = asyncio.Lock()

    def start(self) -> None:
        for tie in self.store.ties():
            self._open(tie)

    async def stop(self) -> None:
        await asyncio.gather(*(table.stop() for table in self._tables.values()))

    def at(self, channel: int) -> Table:
        if channel not in self._tables:
            raise UserError(_NOT_TIED)
        return self._tables[channel]

    def member(self, link: str, language: Language) -> Client:
        """Whatever address the link holds, the bot talks to its own server alone."""
        # The bot is not the player's own device, so its signature would claim too much.
        patience = limits.SERVER_SECONDS
        return Client(link, server=self.server, language=language, live=False, patience=patience, sign=False)

    def turn_of(self, user: int) -> asyncio.Lock:
        """A user does one thing at a time, so the second click of a double click finds its move already played."""
        return self._turns.setdefault(user, asyncio.Lock())

    async def catalogue(self, client: Client, games: list[str]) -> Catalogue:
        if self._catalogue is None or not self._catalogue.games.keys() >= set(games):
            self._catalogue = Catalogue(await client.systems())
        return self._catalogue

    async def tie(self, tie: TiedChannel) -> None:
        """A campaign has one channel, and a channel one campaign. Tied again where it was, it goes on."""
        async with self._tying:
            for table in list(self._tables.values()):
                if (table.tie.channel, table.tie.campaign) == (tie.channel, tie.campaign):
                    await table.stop()
                elif table.tie.channel == tie.channel or table.tie.campaign == tie.campaign:
                    await self._close(table)
            self.store.keep_tie(tie)
            self._open(tie)

    async def untie(self, channel: int) -> None:
        async with self._tying:
            table = self.at(channel)
            await self._close(table)
            await self._register_guild(table.tie.guild)

    def _open(self, tie: TiedChannel) -> None:
        self._tables[tie.channel] = Table(self._client, self.store, self.server, tie, self._offer_games)

    async def _close(self, table: Table) -> None:
        del self._tables[table.tie.channel]
        await table.stop()
        await table.clear()
        self.store.forget_tie(table.tie.channel)

    async def _offer_games(self, table: Table, onlooker: Client) -> None:
        games = onlooker.state["campaign"]["systems"]
        if table.tie.games.split() != games:
            table.tie = replace(table.tie, games=" ".join(games))
            self.store.keep_tie(table.tie)
        await self.catalogue(onlooker, games)
        await self._register_guild(table.tie.guild)

    async def _register_guild(self, guild: int) -> None:
        if self._catalogue:
            played = {
                key for each in self._tables.values() if each.tie.guild == guild for key in each.tie.games.split()
            }
            await self._register(guild, [game for key, game in self._catalogue.games.items() if key in played])
