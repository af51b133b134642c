"""The public log in a channel. Each entry is posted once, in order, and edited whenever its text changes."""

import logging
from collections.abc import AsyncIterator
from functools import partial
from itertools import zip_longest
from typing import Protocol

from greffier_discord.errors import Declined
from greffier_discord.lines import CUT, fitted, lines_of
from greffier_discord.progress import Position, Post, Progress, digest
from greffier_discord.retry import uninterrupted, with_retries
from greffier_discord.text import Language, Text
from greffier_server.client import Client, Entry

logger = logging.getLogger(__name__)

_PAGE_ENTRIES = 200
_RESTORED = Text(
    "**La campagne a été restaurée depuis une sauvegarde.** Les messages ci-dessus ne comptent plus après le n° {seq}.",
    "**The campaign was restored from a backup.** The messages above no longer count after entry {seq}.",
)
_BLOCKED = Text("`#{seq}` *Discord a refusé ce texte.*", "`#{seq}` *Discord refused this text.*")


class Outlet(Protocol):
    """Both methods may raise `RetryLater`, `Declined` or `FatalError`."""

    async def post(self, content: str, entry: Entry | None = None, part: int = 0) -> str | None:
        """The message's id, if Discord gives it."""

    async def edit(self, message: str, content: str) -> bool:
        """False if the message is no longer there."""


def language_of(table: Client) -> Language:
    language: Language = table.state["campaign"]["options"]["language"]
    return language


class Mirror:
    """`table` is live and has the players' view, so no secret ever reaches this code."""

    def __init__(self, table: Client, progress: Progress, outlet: Outlet, language: Language | None = None) -> None:
        self._table, self._progress, self._outlet = table, progress, outlet
        self._language = language or language_of(table)
        self._reread_at = 0

    async def follow(self, *, start: int) -> AsyncIterator[int]:
        """Gives the last entry told: at once, then after each. A channel that is new starts after `start`."""
        position = await with_retries(partial(self._resume, start))
        yield position.seq
        async for entry in self._table.entries(after=position.seq):
            await with_retries(partial(self._take, entry))
            self._progress.move_to(position._replace(seq=entry.seq, hash=entry.hash))
            yield entry.seq

    async def _resume(self, start: int) -> Position:
        position = self._progress.position
        if position is None:
            position, self._reread_at = await self._position(start, start), self._table.seq
        elif not await self._still_has(position.seq, position.hash):
            position = await self._go_back(position)
        self._progress.move_to(position)
        return position

    async def _go_back(self, lost: Position) -> Position:
        """The server was restored. What it has lost stays in the channel, where the GM can read it to play it again."""
        start = common = min(lost.start, self._table.seq)
        for seq, hash in reversed(self._progress.told().items()):
            if await self._still_has(seq, hash):
                common = max(seq, start)
                break
        self._progress.forget_after(common)
        await self._reread()
        await self._outlet.post(_RESTORED(self._language, seq=common))
        logger.warning("The server has lost the entries after %d, as after a restore. Going on from there", common)
        return await self._position(start, common)

    async def _position(self, start: int, seq: int) -> Position:
        return Position(start, seq, (await self._table.entry(seq)).hash if seq else "")

    async def _still_has(self, seq: int, hash: str) -> bool:
        return seq == 0 or (seq <= self._table.seq and (await self._table.entry(seq)).hash == hash)

    async def _take(self, entry: Entry) -> None:
        """Doing it twice does no harm."""
        if entry.reworded and entry.seq > self._reread_at:
            await self._reread()
        for seq in entry.changed:
            changed = await self._table.entry(seq)
            await self._edit(changed)
            if changed.revealed and changed.visibility != "public" and entry.command.type == "reveal":
                await self._post(changed)
        if not entry.hidden:
            await self._post(entry if entry.seq == self._table.seq else await self._table.entry(entry.seq))

    async def _reread(self) -> None:
        """A mask or an erasure may reach any entry that repeats the words."""
        head, told = self._table.seq, list(self._progress.told())
        for after in range(told[0] - 1, told[-1], _PAGE_ENTRIES) if told else ():
            page = await self._table.get("entries", after=after, limit=_PAGE_ENTRIES, view="players")
            for entry in page["entries"]:
                await self._edit(Entry.model_validate(entry))
        self._reread_at = head

    async def _post(self, entry: Entry) -> None:
        lines = lines_of(entry, self._language)
        for part in range(len(self._progress.posts(entry.seq)), len(lines)):
            await uninterrupted(self._post_part(entry, part, lines[part]))

    async def _post_part(self, entry: Entry, part: int, line: str) -> None:
        try:
            message = await self._outlet.post(line, entry, part)
        except Declined as error:
            logger.warning("Discord refused entry %d: %s", entry.seq, error)
            message = await self._outlet.post(_BLOCKED(self._language, seq=entry.seq))
        self._progress.keep(Post(entry.seq, part, entry.hash, message, digest(line)))

    async def _edit(self, entry: Entry) -> None:
        """No message can be put between two others, so the entry keeps as many as it first had."""
        if not (posts := self._progress.posts(entry.seq)):
            return
        for post, line in zip_longest(posts, fitted(lines_of(entry, self._language), len(posts))):
            content = line or f"`#{entry.seq}`{CUT}"
            if post.message and post.digest != digest(content):
                try:
                    is_there = await self._outlet.edit(post.message, content)
                except Declined as error:
                    logger.warning("Discord refused to edit entry %d, which keeps its words: %s", entry.seq, error)
                else:
                    self._progress.keep(
                        post._replace(message=post.message if is_there else None, digest=digest(content))
                    )
