"""The actors of a simulation: a store that fails on cue, server processes, and members' clients."""

import asyncio
from contextlib import AsyncExitStack

import orjson
from eventsourcing.persistence import OperationalError

from greffier_domain.support.merge import merge
from greffier_server.application.campaigns import Campaigns
from greffier_server.gateway.connection import Gateway
from greffier_server.protocol.throttle import Throttles
from greffier_server.storage.engine.sqlite import SQLite
from tests.installed import GAMES

FAULTS = ("failed commit", "lost acknowledgement")


class FlakyStore(SQLite):
    """`fault`, once set, strikes the next commit."""

    fault = None

    def append(self, events, snapshots=()):
        if self.fault != "failed commit":
            super().append(events, snapshots)
        if fault := self.fault:
            self.fault = None
            raise OperationalError(fault)


class Process:
    """All that one `greffier serve` holds in memory, under its HTTP and websocket libraries."""

    def __init__(self, path):
        self._path = path

    async def start(self):
        self._resources = AsyncExitStack()
        self.store = self._resources.enter_context(FlakyStore(self._path, GAMES))
        self.campaigns = await self._resources.enter_async_context(Campaigns.open(self.store))
        self.gateway = Gateway(self.campaigns, Throttles(0))

    async def stop(self):
        await self._resources.aclose()


class Client:
    """One member's screen. It knows the protocol and no rules."""

    def __init__(self, campaign, member, token, role):
        self.campaign, self.member, self.token, self.role = campaign, member, token, role
        self.process = None
        self.deaf = False
        """Whether its link has stalled, so that what the server sends is lost."""
        self.frames = []
        self.entries = []
        self.states = []
        """Each `(seq, state)` that it showed."""

    async def connect(self, process):
        await self.disconnect()
        self.process, self.deaf = process, False
        self._outgoing, self._answers = asyncio.Queue(), asyncio.Queue()
        scope = {"type": "websocket", "path": f"/api/v1/campaigns/{self.campaign}/ws", "headers": []}
        self._outgoing.put_nowait({"type": "websocket.connect"})
        self._link = asyncio.create_task(process.gateway(scope, self._outgoing.get, self._hear))
        last = self.entries[-1] if self.entries else {"seq": 0, "hash": None}
        greeting = await self.ask({"type": "hello", "token": self.token, "after": last["seq"], "hash": last["hash"]})
        assert greeting["type"] == "state", greeting

    async def disconnect(self):
        if self.process:
            self.process = None
            self._outgoing.put_nowait({"type": "websocket.disconnect"})
            await self._link

    async def ask(self, message):
        self._outgoing.put_nowait({"type": "websocket.receive", "text": orjson.dumps(message).decode()})
        answer = asyncio.create_task(self._answers.get())
        await asyncio.wait([answer, self._link], timeout=60, return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            answer.cancel()
            await self.disconnect()  # If the gateway failed, this raises its exception.
            raise AssertionError(f"no answer to {message}")
        return answer.result()

    async def _hear(self, sent):
        if self.deaf or sent["type"] != "websocket.send":
            return
        self.frames.append(sent["text"])
        message = orjson.loads(sent["text"])
        if message["type"] == "entry":
            self.entries.append(message["entry"])
            if "patch" in message:
                self.states.append((message["entry"]["seq"], merge(self.states[-1][1], message["patch"])))
        elif message["type"] == "state":
            self.states.append((message["seq"], message["state"]))
        if message["type"] in ("state", "reset", "result", "error"):
            self._answers.put_nowait(message)
