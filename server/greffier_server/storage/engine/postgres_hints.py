"""Hints between processes that share a PostgreSQL, over LISTEN and NOTIFY."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

import orjson
import psycopg
from eventsourcing.persistence import PersistenceError

from greffier_server.storage.engine.hints import Hint, Hints
from greffier_server.storage.engine.postgres_pulse import Connection

logger = logging.getLogger(__name__)

_CHANNEL = "greffier"
_PAYLOAD_BYTES = 7_000
_GATHER_SECONDS = 0.02
_RETRY_SECONDS = 0.5


class PostgresHints(Hints):
    """NOTIFY is sent after the commit, not in it: inside, it would take a lock that serialises all commits."""

    def __init__(
        self, connect: Callable[[], Connection], borrow: Callable[[], AbstractContextManager[Connection]]
    ) -> None:
        super().__init__()
        self._connect = connect
        self._borrow = borrow
        self._loop = asyncio.get_running_loop()
        self._process = secrets.token_hex(4)
        self._outgoing: SimpleQueue[Hint | None] = SimpleQueue()
        self._closing = Event()
        self._threads = [Thread(target=job, daemon=True) for job in (self._speak, self._listen)]
        for thread in self._threads:
            thread.start()

    def send(self, hint: Hint) -> None:
        self._outgoing.put(hint)

    async def close(self) -> None:
        self._closing.set()
        self._outgoing.put(None)
        for thread in self._threads:
            await asyncio.to_thread(thread.join)

    def _speak(self) -> None:
        while True:
            queued = [self._outgoing.get()]
            while not self._outgoing.empty():
                queued.append(self._outgoing.get())
            # Of repeated hints the last is kept, so that "here" after "gone" ends as "here".
            hints = [orjson.dumps(tuple(hint)) for hint in reversed(dict.fromkeys(reversed(queued))) if hint]
            try:
                self._notify(hints)
            except PersistenceError as error:
                logger.debug("Hints were lost: %s", error)
            if None in queued:
                return
            self._closing.wait(_GATHER_SECONDS)

    def _notify(self, hints: list[bytes]) -> None:
        per_payload = _PAYLOAD_BYTES // max(map(len, hints), default=1)
        for start in range(0, len(hints), per_payload):
            payload = f"{self._process}[{b','.join(hints[start : start + per_payload]).decode()}]"
            with self._borrow() as connection:
                connection.execute("SELECT pg_notify(%s, %s)", (_CHANNEL, payload))

    def _listen(self) -> None:
        while not self._closing.is_set():
            try:
                with self._connect() as connection:
                    connection.execute(f"LISTEN {_CHANNEL}")
                    while not self._closing.is_set():
                        for notice in connection.notifies(timeout=_RETRY_SECONDS):
                            self._deliver(notice.payload)
            except psycopg.Error as error:
                logger.debug("Not listening: %s", error)
                self._closing.wait(_RETRY_SECONDS)

    def _deliver(self, payload: str) -> None:
        process, bracket, hints = payload.partition("[")
        if process != self._process:
            self._loop.call_soon_threadsafe(self._receive, process, orjson.loads(bracket + hints))

    def _receive(self, process: str, hints: list[Any]) -> None:
        for hint in hints:
            for hear in self._subscribers:
                hear(process, Hint(*hint))
