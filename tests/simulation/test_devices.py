"""Real clients on a bad network, before two honest processes that are killed now and then, never raise an alarm.

A seed gives the same steps on any machine, but not the same races.
"""

import asyncio
import os
import random
from collections import Counter
from contextlib import AsyncExitStack, suppress

import pytest

from greffier_server.client import Client, Refused
from tests.relay import Relay
from tests.seeds import seeds
from tests.serving import Server
from tests.stores import verified

STEPS = int(os.environ.get("SIMULATION_STEPS", 800)) // 8
NAP_SECONDS = 0.5


class Evening:
    def __init__(self, seed, servers):
        self.rng, self.servers, self.gm = random.Random(seed), servers, servers[0].campaign("aube")
        self.staff, self.players, self.relays, self.rolls, self.tasks = [], [], [], [], []

    async def sit(self, stack, member, server, among):
        self.relays.append(relay := await stack.enter_async_context(Relay(server)))
        among.append(await stack.enter_async_context(Client(relay.link(member.on(server).link), witness=True)))

    async def send(self, client, type, args, **envelope):
        with suppress(Refused):  # It may already be undone, or erased.
            entry = await client.send(type, args, **envelope)
            self.rolls += [entry.seq] * (type in ("roll", "reroll"))

    def roll(self):
        client, visibility = self.rng.choice(self.staff + self.players), self.rng.choice(["public", "private", "blind"])
        args = {"notation": "2d20", "label": f"Try {self.rng.random()}"}
        return self.send(client, "roll", args, visibility=visibility)

    def ruling(self):
        kind = self.rng.choice(["reroll", "undo", "erase", "mask", "reveal", "correct"])
        args = {"reveal": {}, "correct": {"reason": "Oops", "args": {"notation": "3d20"}}}.get(kind, {"reason": "No"})
        return self.send(self.rng.choice(self.staff), kind, {"entry": self.rng.choice(self.rolls[-5:] or [1]), **args})

    async def short_run(self):
        """As the command line, which shares its key with a client that stays open."""
        async with Client(self.ana.on(self.rng.choice(self.servers)).link, live=False) as client:
            assert client.lost_history is None
            await self.send(client, "roll", {"notation": "1d6"})

    async def lose_a_reply(self):
        self.rng.choice(self.relays).faults.append("lost reply")

    async def cut(self):
        (relay := self.rng.choice(self.relays)).cut()
        relay.down = False

    async def nap(self):
        (relay := self.rng.choice(self.relays)).awake.clear()
        await asyncio.sleep(NAP_SECONDS)
        relay.awake.set()

    async def play(self):
        weights = {self.roll: 50, self.ruling: 18, self.short_run: 5, self.lose_a_reply: 12, self.cut: 7, self.nap: 8}
        steps = self.rng.choices(list(weights), list(weights.values()), k=STEPS)
        async with asyncio.TaskGroup() as tasks:
            for count, step in enumerate(steps, 1):
                tasks.create_task(step())
                await asyncio.sleep(self.rng.choice([0, 0.02, 0.1]))
                if count % 40 == 0:
                    (server := self.rng.choice(self.servers)).kill()
                    await asyncio.to_thread(server.start)


@pytest.mark.timeout(max(STEPS * 2, 180))
@pytest.mark.parametrize("seed", seeds("SIMULATION_SEEDS"), ids="seed {}".format)
async def test_an_honest_host_is_never_accused(seed, new_store, tmp_path, monkeypatch):
    store = new_store(("sqlite", "postgresql")[seed % 2])
    with Server(store) as first, Server(store) as second:
        evening = Evening(seed, [first, second])
        gm = evening.gm
        evening.ana, bob = gm.invite("Ana"), gm.invite("Bob")
        async with AsyncExitStack() as stack:
            monkeypatch.setenv("GREFFIER_DEVICES", str(tmp_path / "laptop"))
            await evening.sit(stack, evening.ana, first, evening.players)
            monkeypatch.setenv("GREFFIER_DEVICES", str(tmp_path / "phone"))
            for server in (first, second):  # Two tabs each.
                await evening.sit(stack, gm, server, evening.staff)
                await evening.sit(stack, evening.ana, server, evening.players)
            await evening.sit(stack, bob, second, evening.players)
            await evening.play()
            head = gm.play("note", {"text": "Good night"})["seq"]
            for client in evening.staff + evening.players:
                assert (await anext(client.entries(head - 1))).seq == head  # It raises whatever its stream met.
        words = Counter(entry.get("assurance") for entry in gm.entries())
    assert (words.keys(), len(verified(store, gm.campaign))) == ({None, "signed", "witnessed"}, head)
