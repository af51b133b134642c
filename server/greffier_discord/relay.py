"""`greffier discord relay`: one campaign's public log, through one webhook."""

import logging
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path

from greffier_discord.mirror import Mirror
from greffier_discord.progress import Progress, digest, open_file
from greffier_discord.retry import with_retries
from greffier_discord.text import Language, legible
from greffier_discord.webhook import Webhook, read_address
from greffier_server.client import Client, HistoryChanged

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 5


async def relay(link: str, address: str, folder: Path, *, language: Language | None, from_now: bool) -> None:
    """Runs until it is cancelled."""
    url = read_address(address)

    def onlooker() -> Client:
        return Client(link, language=language, view="players", patience=_PATIENCE_SECONDS)

    # Relays share a folder as long as their campaigns or their webhooks differ.
    path = folder / f"greffier-relay-{digest(f'{onlooker().campaign} {url}')}.sqlite3"
    with open_file(path, "a relay from this campaign to this webhook") as file:
        async with aclosing(Webhook(url)) as webhook:
            while True:
                with suppress(HistoryChanged):
                    async with AsyncExitStack() as stack:
                        table = await with_retries(lambda: stack.enter_async_context(onlooker()))
                        mirror = Mirror(table, Progress(file), webhook, language)
                        await _run(mirror, table, start=table.seq if from_now else 0)


async def _run(mirror: Mirror, table: Client, start: int) -> None:
    told = mirror.follow(start=start)
    seq, name = await anext(told), legible(table.state["campaign"]["name"])
    logger.info("Relaying “%s” from entry %d, with %d to catch up on", name, seq + 1, table.seq - seq)
    async for _ in told:
        pass
