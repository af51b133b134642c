"""Clients that behave as the protocol asks when things break: they send the same command again, and resume."""

import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import httpx
import orjson
from websockets.exceptions import WebSocketException

from greffier_domain.support.merge import merge
from tests.serving import eventually

ROLL = {"notation": "3d6"}
PAUSE_SECONDS = 0.01
ROLLS_AHEAD = 120
"""How far a roller outruns its test, so that a follower is never too far behind to resume."""


def insist(member, command_id):
    """The entry for a roll, sent until the server says that it is stored."""

    def acknowledged():
        try:
            reply = member.send("roll", ROLL, id=command_id)
        except httpx.TransportError:
            return None
        assert reply.status_code in (200, 503), reply.text
        return reply.json().get("entry")

    return eventually(acknowledged, 90)


class Roller:
    """Keeps rolling. Two with one `name` send the same command ids."""

    def __init__(self, member, name=None):
        self.member, self._name = member, name or secrets.token_hex(4)
        self.acknowledged, self._wanted = {}, 0

    def run(self, stopping):
        while not stopping.wait(PAUSE_SECONDS):
            if len(self.acknowledged) < self._wanted + ROLLS_AHEAD:
                entry = insist(self.member, f"{self._name}-{len(self.acknowledged)}")
                self.acknowledged[entry["command"]["id"]] = (entry["seq"], entry["hash"])

    def wait_for(self, more):
        self._wanted = len(self.acknowledged) + more
        eventually(lambda: len(self.acknowledged) >= self._wanted, 60)


class Follower:
    """Keeps a socket open from the first entry on, and the state that its patches give."""

    def __init__(self, member):
        self.member, self.entries, self.state, self.connections = member, [], None, 0

    def run(self, stopping):
        while not stopping.is_set():
            position = {"after": self.entries[-1][0], "hash": self.entries[-1][1]} if self.entries else {"after": 0}
            try:
                with self.member.socket(**position) as socket:
                    while not stopping.is_set():
                        with suppress(TimeoutError):
                            self._hear(orjson.loads(socket.raw.recv(0.1)))
            except (OSError, EOFError, WebSocketException):
                time.sleep(0.05)

    def wait_for(self, seq):
        eventually(lambda: self.state and self.entries[-1][0] >= seq, 60)

    def _hear(self, message):
        assert message["type"] != "reset", message
        if message["type"] == "state":
            self.state, self.connections = message["state"], self.connections + 1
        elif message["type"] == "entry":
            self.state = merge(self.state, message["patch"]) if "patch" in message else None
            self.entries.append((message["entry"]["seq"], message["entry"]["hash"]))


@contextmanager
def running(*clients):
    stopping = Event()
    with ThreadPoolExecutor(len(clients)) as threads:
        runs = [threads.submit(client.run, stopping) for client in clients]
        try:
            yield
        finally:
            stopping.set()
            for run in runs:
                run.result()


def stored_rolls(entries):
    """In the shape of `Roller.acknowledged`, as a sorted list so that a repeat would show."""
    return sorted((entry.command.id, (entry.seq, entry.hash)) for entry in entries if entry.command.type == "roll")
