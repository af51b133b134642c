"""The Discord bot, started from the host's page. It has a thread of its own, and plays as any client does."""

import asyncio
import logging
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from greffier_domain.support.merge import Json
from greffier_server.files import in_words

logger = logging.getLogger(__name__)


class Bot:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._token_file = folder / "token"
        """Not in the store, so that no backup holds it."""
        self._status: Json = {"state": "off"}
        self._running: tuple[Thread, asyncio.Task[None]] | None = None

    @staticmethod
    def is_installed() -> bool:
        return find_spec("discord") is not None

    def has_token(self) -> bool:
        return self._token_file.is_file()

    def status(self) -> Json:
        return {**(self._status if self.is_installed() else {"state": "missing"}), "has_token": self.has_token()}

    def start(self, server: str, token: str | None) -> None:
        """With no token, the one that Discord last accepted."""
        self.stop()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        token, self._status = token or self._token_file.read_text("utf-8"), {"state": "starting"}
        loop = asyncio.new_event_loop()
        task = loop.create_task(self._play(server, token))
        self._running = Thread(target=_run, args=(task,), name="greffier-discord", daemon=True), task
        self._running[0].start()

    def stop(self) -> None:
        """It blocks."""
        if self._running:
            (thread, task), self._running = self._running, None
            with suppress(RuntimeError):  # It has ended by itself.
                task.get_loop().call_soon_threadsafe(task.cancel)
            thread.join()
        self._status = {"state": "off"}

    def forget_token(self) -> None:
        self.stop()
        self._token_file.unlink(missing_ok=True)

    async def _play(self, server: str, token: str) -> None:
        from greffier_discord.bot.app import serve  # It is an extra, and slow to import.
        from greffier_discord.errors import BadToken, FatalError

        def on_login(name: str, invite: str) -> None:
            self._token_file.touch(0o600)
            self._token_file.write_text(token, "utf-8")
            self._status = {"state": "on", "name": name, "invite": invite}

        try:
            await serve(token, server, self._folder, on_login)
        except BadToken:
            self._status = {"state": "refused"}
        except Exception as error:
            logger.error("The Discord bot has stopped: %s", error, exc_info=not isinstance(error, FatalError))
            self._status = {"state": "failed", "cause": in_words(error)}


def _run(task: asyncio.Task[None]) -> None:
    with asyncio.Runner(loop_factory=task.get_loop) as runner:
        runner.run(asyncio.wait([task]))
