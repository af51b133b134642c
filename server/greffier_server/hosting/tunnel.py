"""A quick tunnel, kept up until it is closed.

A new `cloudflared` gets a new address, which every player must then be sent. So one that has dropped is first left
to reconnect by itself, under the same address.
"""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, Any, Literal, NamedTuple

from greffier_domain import limits
from greffier_server.files import in_words
from greffier_server.hosting import cloudflared

_GLANCE_SECONDS = 0.1
_FIRST_PAUSE_SECONDS = 1
_GRACE_SECONDS = 2
"""Asked to stop, it would wait 30 seconds for the players' sockets."""
_NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""On Windows, a program that an app starts would otherwise open one."""


class Status(NamedTuple):
    state: Literal["connecting", "online", "dropped"] = "connecting"
    address: str | None = None
    cause: str | None = None
    """In `cloudflared`'s words, while it is not online."""
    has_moved: bool = False
    """Whether it has had another address, which no longer works."""


class Tunnel:
    def __init__(self, program: str, origin: str, on_change: Callable[[Status, Status], None]) -> None:
        self.status = Status()
        self.process: int | None = None
        self.has_answered = Event()
        """It has an address, or has failed to get one."""
        self._program, self._origin, self._on_change = program, origin, on_change
        self._closing, self._was_online = Event(), False
        self._thread = Thread(target=self._keep_up, name="greffier-tunnel", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """It blocks until `cloudflared` has gone."""
        self._closing.set()
        self._thread.join()

    def _keep_up(self) -> None:
        pause, over_tcp = _FIRST_PAUSE_SECONDS, False
        while True:
            began, has_connected = time.monotonic(), False
            try:
                has_connected = self._run(over_tcp)
            except OSError as error:
                self._change(cause=in_words(error))
            self.has_answered.set()
            if self._closing.wait(_GLANCE_SECONDS):  # Ctrl+C reaches both processes.
                return
            self._change(state="dropped" if self._was_online else "connecting", address=None)
            if time.monotonic() - began > limits.TUNNEL_PAUSE_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            if self._closing.wait(pause):
                return
            pause, over_tcp = min(pause * 2, limits.TUNNEL_PAUSE_SECONDS), over_tcp == has_connected

    def _run(self, over_tcp: bool) -> bool:
        """One process, until it ends or is given up on. Says whether it ever connected."""
        command = [self._program, *cloudflared.arguments(self._origin, over_tcp=over_tcp)]
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=_NO_CONSOLE,
        )
        self.process = process.pid
        lines: SimpleQueue[cloudflared.Line | None] = SimpleQueue()
        Thread(target=_read, args=(process.stdout, lines), name="greffier-tunnel-lines", daemon=True).start()
        try:
            return self._follow(lines)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
            process.kill()
            process.wait()

    def _follow(self, lines: SimpleQueue[cloudflared.Line | None]) -> bool:
        has_connected, until = False, time.monotonic() + limits.TUNNEL_START_SECONDS
        while not self._closing.is_set() and (self.status.state == "online" or time.monotonic() < until):
            try:
                if (line := lines.get(timeout=_GLANCE_SECONDS)) is None:
                    break
            except Empty:
                continue
            is_online = self.status.state == "online"
            if line.news == "address" and not self.status.address:
                self._change(address=line.text, has_moved=self._was_online)
                self.has_answered.set()
            elif line.news == "connected" and self.status.address:
                has_connected = self._was_online = True
                self._change(state="online", cause=None)
            elif line.news in ("dropped", "refused") and is_online:
                until = time.monotonic() + limits.TUNNEL_RECONNECT_SECONDS
                self._change(state="dropped")
            elif line.news == "error" and not is_online:
                self._change(cause=line.text[: limits.REASON_CHARS])
            if line.news == "refused":  # Cloudflare has forgotten this tunnel, or does not know it yet.
                until = min(until, time.monotonic() + limits.TUNNEL_START_SECONDS)
        return has_connected

    def _change(self, **changes: Any) -> None:
        before, self.status = self.status, self.status._replace(**changes)
        if self.status != before:
            self._on_change(before, self.status)


def _read(output: IO[bytes], lines: SimpleQueue[cloudflared.Line | None]) -> None:
    with output:
        for raw in output:
            if line := cloudflared.read(raw.decode(errors="replace").strip()):
                lines.put(line)
    lines.put(None)
