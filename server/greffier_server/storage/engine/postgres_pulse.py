"""Noticing a PostgreSQL that keeps its connections open and answers nothing.

A timeout on the server's side is of no use then, and TCP sees nothing wrong. A long statement is just as silent, so
silence is only a reason to try a new connection: if that gets no answer either, the database is frozen.
"""

import time
from collections.abc import Callable, Generator
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any, TypeVar

import psycopg

T = TypeVar("T")

_SILENCE_SECONDS = 2
_PROBE_SECONDS = 3
_RETRY_SECONDS = 0.05


class Unanswered(psycopg.OperationalError):
    def __init__(self) -> None:
        super().__init__("PostgreSQL does not answer")


class Pulse:
    """While the database is away everyone fails at once, or the last of a queue would wait for all the others."""

    def __init__(self, parameters: dict[str, Any], ping: Callable[[], None]) -> None:
        self._parameters, self._ping = {**parameters, "connect_timeout": _PROBE_SECONDS}, ping
        self._probing, self._away, self._closed = Lock(), Lock(), Event()
        self._answered_at = 0.0

    def require(self) -> None:
        if self._away.locked():
            raise Unanswered

    def probe(self) -> None:
        with self._probing:
            if not self._away.locked() and time.monotonic() > self._answered_at + _SILENCE_SECONDS:
                try:
                    psycopg.connect(**self._parameters).close()
                except psycopg.errors.ConnectionTimeout:
                    self.lost()
                    raise Unanswered from None
                except psycopg.Error:
                    pass  # A refusal, such as "too many clients", is an answer.
                self._answered_at = time.monotonic()
        self.require()

    def lost(self) -> None:
        if self._away.acquire(blocking=False):
            Thread(target=self._await_return, name="greffier-pulse", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _await_return(self) -> None:
        while not self._closed.wait(_RETRY_SECONDS):
            with suppress(psycopg.Error):
                self._ping()
                return self._away.release()
        return None


class Connection(psycopg.Connection[tuple[Any, ...]]):
    probe: Callable[[], None] | None = None
    """Raises `Unanswered` if the database is frozen."""
    patience = float("inf")
    """The seconds of silence after which it gives up all the same, since one connection alone may be stuck."""

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **more: Any) -> T:
        try:
            return super().wait(self._watched(gen), *args, **more)
        except Unanswered:
            self.pgconn.finish()
            raise

    def _watched(self, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        """psycopg resumes its steps ten times a second, with nothing ready if the socket was silent."""
        heard_at = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                if ready := (yield wanted):
                    heard_at = time.monotonic()
                elif (silence := time.monotonic() - heard_at) > self.patience:
                    raise Unanswered
                elif silence > _SILENCE_SECONDS and self.probe:
                    self.probe()
                wanted = steps.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result
