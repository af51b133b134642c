"""One user's connection to their campaign during one interaction. It uses their own link, so it has their rights."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Literal

from greffier_discord import limits
from greffier_discord.bot.arguments import Reading
from greffier_discord.bot.catalogue import Catalogue
from greffier_discord.bot.exchange import Exchange
from greffier_discord.bot.store import Seat
from greffier_discord.errors import UserError
from greffier_discord.lines import lines_of
from greffier_discord.text import Json, Text
from greffier_server.client import Client, Entry, Refused

Visibility = Literal["public", "private", "blind"]

LINK_REFUSED = Text(
    "Votre lien ne fonctionne plus. Demandez-en un nouveau au MJ, puis donnez-le-moi avec `/relier`.",
    "Your link no longer works. Ask the GM for a new one, then give it to me with `/link`.",
)
_REMOVED = Text(
    "Vous ne faites plus partie de cette campagne. Pour revenir, voyez avec le MJ.",
    "You are no longer in this campaign. To come back, ask the GM.",
)
_NOT_SEATED = Text(
    "Vous n’êtes pas encore à cette table : utilisez `/rejoindre`, ou `/relier` si vous avez déjà un lien.",
    "You are not at this table yet: use `/join`, or `/link` if you already have a link.",
)
_SLOW = Text("Le serveur tarde à répondre. Réessayez.", "The server is slow to answer. Try again.")
_BLIND = Text("`#{seq}` C’est fait. Seul le MJ en voit le résultat.", "`#{seq}` Done. Only the GM sees the result.")
_NOT_IN_THE_CHANNEL = Text(
    "-# C’est joué, mais le salon ne l’affiche pas encore. Si cela dure, le MJ peut refaire `/campagne lier`.",
    "-# It is played, but the channel does not show it yet. If that lasts, the GM can use `/campaign tie` again.",
)


@dataclass(frozen=True, slots=True)
class UserSession:
    exchange: Exchange
    client: Client
    seq: int
    state: Json
    catalogue: Catalogue

    @property
    def member(self) -> str:
        return self.client.me.sponsor or self.client.me.id

    @property
    def is_staff(self) -> bool:
        return self.client.me.role in ("gm", "moderator")

    def reading(self, command: str) -> Reading:
        game = self.catalogue.game_of(command)
        return Reading(self.client, game, command, self.state, self.exchange.language, self.member, self.is_staff)

    async def send(self, command: str, args: Json, visibility: Visibility = "public") -> Entry:
        return await self.client.send(command, args, visibility=visibility, id=self.exchange.command_id)

    async def aside(self, entry: Entry) -> list[str]:
        """What its author must be told, since the channel does not tell it."""
        language = self.exchange.language
        if entry.hidden:
            return [_BLIND(language, seq=entry.seq)]
        if entry.visibility != "public":
            return lines_of(entry, language)
        if not await self.exchange.table.shows(entry.seq):
            return [*lines_of(entry, language), _NOT_IN_THE_CHANNEL(language)]
        return []

    async def play(self, command: str, args: Json, visibility: Visibility = "public") -> None:
        lines = await self.aside(await self.send(command, args, visibility))
        await (self.exchange.say(lines) if lines else self.exchange.finish())


def seat_of(exchange: Exchange) -> Seat:
    if seat := exchange.tables.store.seat(exchange.table.tie.campaign, exchange.user):
        return seat
    raise UserError(_NOT_SEATED)


@asynccontextmanager
async def user_session(exchange: Exchange) -> AsyncIterator[UserSession]:
    await exchange.defer()
    async with exchange.tables.turn_of(exchange.user), _seated(exchange) as seated:
        yield seated


@asynccontextmanager
async def glimpse(exchange: Exchange) -> AsyncIterator[UserSession]:
    """For preparing a form or suggestions, which cannot be deferred. Send them once it has ended."""
    try:
        async with asyncio.timeout(limits.FORM_SECONDS), _seated(exchange) as seated:
            yield seated
    except TimeoutError:
        raise UserError(_SLOW) from None


@asynccontextmanager
async def _seated(exchange: Exchange) -> AsyncIterator[UserSession]:
    tables, link = exchange.tables, seat_of(exchange).link
    if link is None:
        raise UserError(LINK_REFUSED)
    try:
        async with tables.member(link, exchange.language) as client:
            now = await client.get("state")
            catalogue = await tables.catalogue(client, now["state"]["campaign"]["systems"])
            yield UserSession(exchange, client, now["seq"], now["state"], catalogue)
    except Refused as refused:
        if refused.status != HTTPStatus.UNAUTHORIZED:
            raise
        raise UserError(_REMOVED if refused.problem.get("removed") else LINK_REFUSED) from None
