"""What working out moves adds to a roll, in a full campaign whose members are all online. On SQLite."""

import asyncio
import resource
import secrets
import time
from contextlib import AsyncExitStack
from statistics import median

import orjson
from websockets.asyncio.client import connect

from greffier_domain import limits
from tests.serving import FreshServer

ROLLS, WARM_UP = 300, 30


async def seated(stack, member, *, waiting):
    """A member's socket, once it has had the state."""
    url = f"ws://127.0.0.1:{member.server.port}{member.path}/ws"
    socket = await stack.enter_async_context(connect(url, proxy=None, max_size=None, max_queue=None))
    await socket.send(orjson.dumps({"type": "hello", "token": member.token, "waiting": waiting}).decode())
    await receive(socket, "state")
    return socket


async def receive(socket, *types):
    awaited = set(types)
    async with asyncio.timeout(60):
        while awaited:
            message = orjson.loads(await socket.recv())
            assert message["type"] != "error", message
            awaited.discard(message["type"])


class Crowd:
    """Each player has a character and a socket. The next roll waits until all of them have the last."""

    def __init__(self, server, *, waiting):
        self.gm, self.waiting = server.campaign("ardri", entered_dice=True), waiting
        self.players = [self.gm.invite(f"Player {number}") for number in range(limits.MEMBERS - 1)]
        self.characters = [player.create("ardri") for player in self.players]
        self.sockets = []

    async def connect(self, stack):
        self.sockets = [await seated(stack, each, waiting=self.waiting) for each in (*self.players, self.gm)]

    async def roll(self, number):
        """Milliseconds until its sender has the result, and their new move if they asked: three hits open one."""
        socket, args = self.sockets[number], {"character": self.characters[number], "domain": "nature"}
        command = {"id": secrets.token_hex(8), "type": "ardri.act", "args": args, "dice": [1, 2, 4]}
        start = time.perf_counter()
        await socket.send(orjson.dumps({"type": "command", "command": command}).decode())
        await receive(socket, "result", *["waiting"] * self.waiting)
        took = 1000 * (time.perf_counter() - start)
        for other in self.sockets:
            if other is not socket:
                await receive(other, "entry")
        return took


async def _take_turns(crowds):
    async with AsyncExitStack() as stack:
        for crowd in crowds:
            await crowd.connect(stack)
        samples = [[await crowd.roll(number) for crowd in crowds] for number in range(WARM_UP + ROLLS)]
    return map(median, zip(*samples[WARM_UP:], strict=True))


def measure(scratch):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4 * limits.MEMBERS), hard))
    with FreshServer(scratch / "no-moves.sqlite3") as plain, FreshServer(scratch / "moves.sqlite3") as asking:
        without, with_moves = asyncio.run(_take_turns([Crowd(plain, waiting=False), Crowd(asking, waiting=True)]))
    print("| Measure | Not asked for | Asked for | Ratio |\n| --- | --- | --- | --- |")
    print(f"| Roll, {limits.MEMBERS} members | {without:.1f} ms | {with_moves:.1f} ms | {with_moves / without:.2f}x |")
