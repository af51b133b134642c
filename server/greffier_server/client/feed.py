"""The socket: a live copy of the state and the latest entries, kept up through any number of cuts."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from greffier_domain import limits
from greffier_domain.support.merge import Json, merge
from greffier_server.client.errors import ClientError, HistoryChanged, Refused
from greffier_server.client.link import Link
from greffier_server.client.replies import Entry, Move
from greffier_server.client.transport import pauses
from greffier_server.client.witnessing import Witnessing
from greffier_server.protocol.links import is_local

logger = logging.getLogger(__name__)

_SILENCE_SECONDS = 5 * limits.HEARTBEAT_SECONDS
_FINAL_CLOSE_CODES = range(4400, 4500)


class Feed:
    """`recent` has no gap and ends at `seq`, the entry as of which `state` holds."""

    def __init__(
        self,
        link: Link,
        language: str | None,
        hear: Callable[[Entry], None],
        witnessing: Witnessing | None,
        *,
        waiting: bool,
        view: str,
    ) -> None:
        self._hear, self._witnessing = hear, witnessing
        self._link, self._language, self._waiting, self._view = link, language, waiting, view
        self._hash = ""
        self._missed: list[Entry] = []
        self._problem: Json | None = None
        self.failure: Exception | None = None
        self._moved = asyncio.Event()
        self._pauses = pauses()
        self._task = asyncio.create_task(self._run())
        self.seq = 0
        self.state: Json = {}
        self.moves: list[Move] | None = None
        self.recent: deque[Entry] = deque(maxlen=limits.RESUME_ENTRIES)

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        self._fail(ClientError("the client is closed"))

    async def reach(self, seq: int) -> None:
        await self.until(lambda: self.seq >= seq)

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            if self.failure:
                raise self.failure
            await self._moved.wait()

    async def _run(self) -> None:
        try:
            while True:
                try:
                    await self._follow()
                except (OSError, WebSocketException) as error:
                    logger.info("The socket to %s is down, and will resume: %r", self._link.base, error)
                await asyncio.sleep(next(self._pauses))
        except Exception as error:
            self._fail(error)

    async def _follow(self) -> None:
        self._missed, self._problem = [], None
        position = {"after": self.seq, "hash": self._hash} if self.seq else {}
        hello = {
            "type": "hello",
            "token": self._link.secret,
            "lang": self._language,
            "waiting": self._waiting,
            "view": self._view,
            **position,
        }
        direct = is_local(self._link.base)
        socket = await connect(self._link.socket, max_size=None, close_timeout=1, proxy=None if direct else True)
        try:
            await socket.send(orjson.dumps(hello).decode())
            if witnessing := self._witnessing:
                await socket.send(orjson.dumps(witnessing.offer).decode())
            while True:
                message = await _receive(socket)
                if message["type"] == "sign" and witnessing:
                    await socket.send(orjson.dumps(witnessing.answer(str(message.get("request")))).decode())
                else:
                    self._take(message)
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code in _FINAL_CLOSE_CODES:
                code, reason = closed.rcvd.code, closed.rcvd.reason
                raise Refused(self._problem or {"status": code - 4000, "code": reason, "detail": reason}) from None
            raise
        finally:
            await socket.close()

    def _take(self, message: Json) -> None:
        match message["type"]:
            case "entry" if "patch" in message:
                if message["entry"].get("reworded"):
                    self.recent.clear()  # They may hold words that are gone, and will be read again if needed.
                self._hear(entry := Entry.model_validate(message["entry"]))
                self.recent.append(entry)
                self._move(entry.seq, entry.hash, merge(self.state, message["patch"]))
            case "entry":  # These count only once the state that follows them has come.
                self._missed.append(entry := Entry.model_validate(message["entry"]))
                self._hear(entry)
            case "state":
                if any(entry.reworded for entry in self._missed):
                    self.recent.clear()
                self.recent.extend(self._missed)
                if self.recent and self.recent[-1].seq != message["seq"]:
                    self.recent.clear()
                self._pauses = pauses()
                self._move(message["seq"], message["hash"], message["state"])
            case "reset" if message["reason"] != "too_far_behind":
                raise HistoryChanged(f"{self.seq}:{self._hash}", campaign=self._link.campaign)
            case "waiting":
                self.moves = [Move.model_validate(move) for move in message["moves"]]
                self._wake()
            case "error":
                self._problem = message

    def _move(self, seq: int, hash: str, state: Json) -> None:
        self.seq, self._hash, self.state = seq, hash, state
        self._wake()

    def _fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self._wake()

    def _wake(self) -> None:
        self._moved.set()
        self._moved.clear()


async def _receive(socket: ClientConnection) -> Json:
    async with asyncio.timeout(_SILENCE_SECONDS):
        return dict(orjson.loads(await socket.recv()))
