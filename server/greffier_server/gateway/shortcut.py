"""A way to write a frame straight to a socket that is keeping up.

Through ASGI, a broadcast wakes one task per socket, frames the same text again for each, and writes at once. This
offers the gateway an ASGI extension that does none of that: sockets are written to together, once for each turn of the
event loop. It has to subclass a class that uvicorn keeps internal, which is why `pyproject.toml` pins uvicorn's minor
version; it buys about 12% more commands a second. Without it, under another server, the gateway only runs slower.
"""

from collections import deque
from functools import lru_cache
from time import perf_counter
from typing import Any, ClassVar

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode

from greffier_server.application.allowance import ALLOWANCE_SECONDS
from greffier_server.gateway.outbox import SHORTCUT


@lru_cache(maxsize=4)
def _framed(text: str) -> bytes:
    # RFC 6455, 5.1: a server does not mask, so with compression off every socket gets the same bytes.
    return Frame(Opcode.TEXT, text.encode()).serialize(mask=False)


class ShortcutProtocol(WebSocketsSansIOProtocol):
    _due: ClassVar[deque["ShortcutProtocol"]] = deque()

    async def run_asgi(self) -> None:
        self._gathered: list[str] = []
        self.scope["extensions"][SHORTCUT] = {"write": self._write_now}
        await super().run_asgi()
        if self.close_timer is None and self.transport.get_write_buffer_size():
            self.transport.abort()  # Closing waits for the buffer to drain, which a stalled client never lets it do.

    async def send(self, message: Any) -> None:
        self._flush()
        await super().send(message)

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.writable.set()  # Or a send that waits for the stalled client would never learn that the socket is closed.

    def _write_now(self, text: str) -> bool:
        """It is written before anything that is sent later."""
        if not self.writable.is_set():
            return False
        if not self._gathered:
            if not self._due:  # Two turns from now, so that a command's result shares a write with its entry.
                self.loop.call_soon(self.loop.call_soon, self._flush_all)
            self._due.append(self)
        self._gathered.append(text)
        return True

    def _flush_all(self) -> None:
        """A crowd's sockets take several turns of the loop."""
        until = perf_counter() + ALLOWANCE_SECONDS
        while self._due and perf_counter() < until:
            self._due.popleft()._flush()
        if self._due:
            self.loop.call_soon(self._flush_all)

    def _flush(self) -> None:
        gathered, self._gathered = self._gathered, []
        if gathered and not (self.close_sent or self.transport.is_closing()):
            self.transport.write(b"".join(map(_framed, gathered)))
