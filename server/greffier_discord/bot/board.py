"""The moves that wait for a table's players, each shown once, for as long as it waits.

One that anybody may know of is in the channel. A secret one goes to its player's direct messages, since even a blank in
the channel would tell the others that something is afoot.
"""

import logging
from dataclasses import dataclass, field
from http import HTTPStatus

import discord

from greffier_discord import limits
from greffier_discord.bot.channel import Channel
from greffier_discord.bot.controls import view
from greffier_discord.bot.prompts import prompt_controls, prompt_text
from greffier_discord.bot.store import EVERYONE, Prompt, Seat, Store, TiedChannel
from greffier_discord.errors import Declined
from greffier_discord.progress import digest
from greffier_discord.retry import uninterrupted
from greffier_discord.text import Language
from greffier_server.client import Client, Move, Refused

logger = logging.getLogger(__name__)

_Key = tuple[str, int]
"""A move's id, and its reader."""


@dataclass(slots=True)
class _Awaited:
    move: Move
    seats: list[Seat] = field(default_factory=list)


class Board:
    def __init__(self, client: discord.Client, store: Store, server: str, tie: TiedChannel) -> None:
        self._client, self._store, self._server = client, store, server
        self._channel, self._campaign = tie.channel, tie.campaign

    async def refresh(self, language: Language, told: int) -> None:
        """A move is not shown before the entry that led to it: `told` is the last one in the channel."""
        shown = {(prompt.move, prompt.reader): prompt for prompt in self._store.prompts(self._channel)}
        awaited, pinged = await self._awaited(shown), set[int]()
        for key in shown.keys() - awaited.keys():
            await self._remove(shown[key])
        for key, each in sorted(awaited.items(), key=lambda item: (not item[1].move.optional, item[1].move.since)):
            if key in shown or each.move.since <= told:
                await uninterrupted(self._show(key, each, shown.get(key), language, pinged))

    async def clear(self) -> None:
        for prompt in self._store.prompts(self._channel):
            await self._remove(prompt)

    async def _awaited(self, shown: dict[_Key, Prompt]) -> dict[_Key, _Awaited]:
        awaited: dict[_Key, _Awaited] = {}
        for seat in self._store.seats(self._campaign):
            moves = {(move.id, seat.user if move.secret else EVERYONE): move for move in await self._moves_of(seat)}
            # Those that are shown stay, or they would come back later with a second mention.
            for key in sorted(moves, key=lambda key: key not in shown)[: limits.MOVES_PER_PLAYER]:
                awaited.setdefault(key, _Awaited(moves[key])).seats.append(seat)
        return awaited

    async def _moves_of(self, seat: Seat) -> list[Move]:
        if seat.link is None:
            return []
        try:
            async with Client(seat.link, server=self._server, live=False, patience=limits.SERVER_SECONDS) as member:
                return await member.moves()
        except Refused as refused:
            if refused.status != HTTPStatus.UNAUTHORIZED:
                raise
            self._store.forget_link(seat.link)
            return []

    async def _show(
        self, key: _Key, awaited: _Awaited, was: Prompt | None, language: Language, pinged: set[int]
    ) -> None:
        (_, reader), move, seats = key, awaited.move, awaited.seats
        mentions = [f"<@{seat.user}>" for seat in seats] if reader == EVERYONE else [f"<#{self._channel}>"]
        content, controls = prompt_text(move, language, mentions), prompt_controls(move, self._channel, language)
        users = " ".join(str(seat.user) for seat in seats)
        prompt = Prompt(*key, users, digest(f"{content} {view(controls).to_components()}"))
        newcomers = [seat for seat in seats if not was or str(seat.user) not in was.users.split()]
        try:
            if newcomers:
                # An edit notifies nobody, so a move that changes hands is posted again.
                if was:
                    await self._remove(was)
                # Six goblins whose turns come together are worth one notification.
                pinging = [seat.user for seat in newcomers if seat.is_mentioned and seat.user not in pinged]
                place = await self._place_of(reader)
                message = await place.send(content, controls, key=f"{key} {move.since}", pinging=pinging)
                prompt = prompt._replace(channel=place.id, message=message)
                pinged.update(pinging)
            elif was and was.channel and was.message:
                prompt = prompt._replace(channel=was.channel, message=was.message)
                if prompt.digest != was.digest:
                    await Channel(self._client, was.channel).edit(was.message, content, controls)
        except Declined as error:
            logger.warning("Cannot show a move of the channel %d, which /moves still gives: %s", self._channel, error)
        if prompt != was:
            self._store.keep_prompt(self._channel, prompt)

    async def _place_of(self, reader: int) -> Channel:
        if reader == EVERYONE:
            return Channel(self._client, self._channel)
        return await Channel.direct(self._client, reader)

    async def _remove(self, prompt: Prompt) -> None:
        if prompt.channel and prompt.message:
            await Channel(self._client, prompt.channel).delete(prompt.message)
        self._store.forget_prompt(self._channel, prompt)
