"""The bot's own messages, in a channel or in someone's direct messages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Self

import aiohttp
import discord

from greffier_discord.bot.controls import Control, Order, button, view
from greffier_discord.errors import BLOCKED_CODES, Declined, FatalError, RetryLater
from greffier_discord.progress import digest
from greffier_server.client import Entry

NETWORK_ERRORS = (aiohttp.ClientError, OSError)
"""discord.py lets these through."""
_UNKNOWN_CHANNEL = 10_003


class Channel:
    """It is the `Outlet` of the log, and also holds the prompts."""

    def __init__(self, client: discord.Client, id: int, *, is_direct: bool = False) -> None:
        self.id, self._messages, self._is_direct = id, client.get_partial_messageable(id), is_direct

    @classmethod
    async def direct(cls, client: discord.Client, user: int) -> Self:
        with translated():
            return cls(client, (await client.create_dm(discord.Object(user))).id, is_direct=True)

    async def post(self, content: str, entry: Entry | None = None, part: int = 0) -> str | None:
        controls = [button("⋯", Order("entry", self.id, str(entry.seq)))] if entry and entry.dice and not part else []
        try:
            return str(await self.send(content, controls, key=f"{entry and entry.hash} {part}"))
        except Declined as error:
            if entry and error.code in BLOCKED_CODES:
                raise
            if error.code == _UNKNOWN_CHANNEL:
                raise FatalError("it was deleted") from None
            # The log has no gaps, so it waits for someone to give the bot its permissions back.
            raise RetryLater(f"Cannot write in the channel {self.id}: {error}") from None

    async def send(self, content: str, controls: Sequence[Control], *, key: str, pinging: Sequence[int] = ()) -> int:
        """For a few minutes, Discord takes the same message with the same `key` as a repeat, and posts it once."""
        mentions = discord.AllowedMentions(users=list(map(discord.Object, pinging)), everyone=False, roles=False)
        with translated():
            message = await self._messages.send(
                content,
                view=view(controls),
                nonce=digest(f"{self.id} {key} {content}"),
                allowed_mentions=mentions,
                silent=self._is_direct and not pinging,
                suppress_embeds=True,
            )
        return message.id

    async def edit(self, message: str | int, content: str, controls: Sequence[Control] | None = None) -> bool:
        shown = discord.utils.MISSING if controls is None else view(controls)
        with translated(), suppress(discord.NotFound):
            await self._messages.get_partial_message(int(message)).edit(content=content, view=shown)
            return True
        return False

    async def delete(self, message: int) -> None:
        with suppress(Declined), translated():
            await self._messages.get_partial_message(message).delete()


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise RetryLater(f"Discord answers HTTP {error.status}") from None
        raise Declined(f"{error.text} (HTTP {error.status})", error.code) from None
    except NETWORK_ERRORS as error:
        raise RetryLater(f"Cannot reach Discord ({type(error).__name__})") from None
