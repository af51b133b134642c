"""A seeded evening: a table for each game, on several processes that share one store, while things break.

One thing happens at a time, and processes learn of each other only when the seed says so. A race is thus a command
that reaches a process which is behind, and a seed gives the same run on any machine.
"""

import asyncio
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from unittest.mock import patch
from uuid import UUID

from eventsourcing.persistence import OperationalError

from greffier_domain.journal.world import World
from greffier_projections.views.entries import entry_view
from greffier_projections.views.state import state_view
from greffier_projections.visibility import GM
from greffier_server.application import access
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.engine.database import EVENTS, SNAPSHOTS
from greffier_server.storage.engine.sqlite import SQLite
from tests.histories import next_move
from tests.installed import GAMES
from tests.simulation.parts import FAULTS, Client, Process

SECRET = "notes-of-the-hidden-character"
PROCESSES = 3
FAULT_CHANCE = 0.12
MOST_MEMBERS = 8


@dataclass
class Table:
    game: str
    journal: Journal
    clients: dict = field(default_factory=dict)
    worlds: list = field(default_factory=list)
    """By seq, folded from the journal alone."""
    live: list = field(default_factory=list)
    """What the processes held in memory along the way."""

    def follow(self):
        for entry in self.journal.entries(len(self.worlds), LATEST):
            self.worlds.append(self.worlds[-1].after(entry))
        return self.worlds[-1]


@dataclass
class Exchange:
    client: Client
    command: dict
    answer: dict
    rows_written: int
    was_stored: bool


class Evening:
    def __init__(self, seed, folder, games=None):
        self.rng, self.games = random.Random(seed), games or sorted(GAMES.systems)
        self.path = folder / f"{seed}.sqlite3"
        self.processes = [Process(self.path) for _ in range(PROCESSES)]
        self.tables, self.exchanges, self.recorded = {}, [], Counter()
        self._entropy = random.Random(f"entropy {seed}")
        self._unanswered, self._stored = [], set()

    def play(self, steps):
        with (
            patch("secrets.token_bytes", self._entropy.randbytes),
            patch("greffier_server.application.access.uuid4", lambda: UUID(bytes=self._entropy.randbytes(16))),
            patch("greffier_server.application.campaigns._POLL_SECONDS", 1e6),
            SQLite(self.path, GAMES) as self._store,
            closing(sqlite3.connect(self.path)) as self._counter,
        ):
            asyncio.run(self._play(steps))
        return self

    async def _play(self, steps):
        for process in self.processes:
            await process.start()
        try:
            for game in self.games:
                await self._found(game)
            weights = {self._move: 70, self._retry: 9, self._repeat: 5, self._poll: 6, self._drop: 4, self._stall: 2}
            weights |= {self._reuse: 1, self._join: 1, self._relink: 1, self._restart: 1}
            for step in self.rng.choices(list(weights), list(weights.values()), k=steps):
                await step(self.rng.choice(list(self.tables.values())))
            await self._settle()
        finally:
            for process in self.processes:
                await self._stop(process)

    async def _found(self, game):
        campaign, gm = await access.found_campaign(
            self.processes[0].campaigns, {"name": game, "systems": [game], "gm_name": "MJ"}
        )
        table = self.tables[campaign.id] = Table(
            game, Journal(self._store, campaign.id), worlds=[World(campaign.id, GAMES)]
        )
        table.clients[gm.member] = Client(campaign.id, gm.member, gm.token, "gm")
        for role in ("player", "player", "player", "spectator"):
            await self._join(table, role)
        gm, *players = table.clients.values()
        pregens = GAMES.system(game).pregens
        cast = [(player, {"sheet": pregen.sheet}) for player, pregen in zip(players[:3], pregens, strict=False)]
        for client, args in [*cast, (gm, {"sheet": {**pregens[0].sheet, "notes": SECRET}, "hidden": True})]:
            await self._send(client, self._command("character.create", {"name": client.member, "system": game, **args}))
            while self._unanswered:
                await self._retry(table)

    async def _move(self, table):
        world = table.follow()

        def read_entry(seq):
            return entry_view(table.journal.entry(seq), GM, "en")

        attempt = next_move(self.rng, state_view(world, GM), world.seq, read_entry, table.game)
        by, kind, args, *_ = attempt
        answer = await self._send(table.clients[by], self._command(kind, args) | attempt.envelope)
        if answer.get("code") == "dependants":
            await self._send(table.clients[by], self._command(kind, {**args, "drop": answer["drop"]}))

    async def _retry(self, _):
        if self._unanswered:
            await self._send(*self._unanswered.pop(self.rng.randrange(len(self._unanswered))))

    async def _repeat(self, _, **changes):
        earlier = self.rng.choice([exchange for exchange in self.exchanges if exchange.answer["type"] == "result"])
        await earlier.client.connect(self.rng.choice(self.processes))
        await self._send(earlier.client, earlier.command | changes)

    async def _reuse(self, table):
        await self._repeat(table, type="roll", args={"notation": "7d7"})

    async def _poll(self, table):
        await (await self.rng.choice(self.processes).campaigns.get(table.journal.campaign)).refresh()

    async def _drop(self, table):
        self.recorded["disconnect"] += 1
        await self._anyone(table).disconnect()

    async def _stall(self, table):
        self.recorded["stall"] += 1
        self._anyone(table).deaf = True

    async def _join(self, table, role=None):
        if len(table.clients) < MOST_MEMBERS:
            role, key = role or self.rng.choice(["gm", "player", "spectator"]), self._new_id()
            granted = await self._until_done(
                table, lambda campaign: access.join(campaign, campaign.keyring.invites(0)[role], f"Membre {key}", key)
            )
            table.clients[granted.member] = Client(table.journal.campaign, granted.member, granted.token, role)

    async def _relink(self, table):
        client = self._anyone(table)
        client.token = (
            await self._until_done(table, lambda campaign: access.renew_link(campaign, client.member, None))
        ).token
        await client.disconnect()

    async def _restart(self, _):
        self.recorded["restart"] += 1
        process = self.rng.choice(self.processes)
        await self._stop(process)
        await process.start()

    async def _stop(self, process):
        for table in self.tables.values():
            for client in table.clients.values():
                if client.process is process:
                    client.deaf = True
                    await client.disconnect()
        await process.stop()

    async def _settle(self):
        """Faults end, and everyone catches up."""
        while self._unanswered:
            await self._retry(None)
        for campaign_id, table in self.tables.items():
            table.follow()
            for process in self.processes:
                campaign = await process.campaigns.get(campaign_id)
                await campaign.refresh()
                table.live.append(campaign.world)
            for client in table.clients.values():
                await self._online(client)
                await client.ask({"type": "ping"})  # Its refusal follows whatever was still queued.

    async def _send(self, client, command):
        process, key = await self._online(client), (client.member, command["id"])
        rows = self._count_rows()
        self._maybe_break(process)
        answer = await client.ask({"type": "command", "command": command})
        process.store.fault = None
        exchange = Exchange(client, command, answer, self._count_rows() - rows, key in self._stored)
        self.exchanges.append(exchange)
        self.recorded[answer.get("code", command["type"])] += 1
        if exchange.rows_written:
            self._stored.add(key)
        if answer.get("code") == "store_away":
            self.recorded[FAULTS[exchange.rows_written > 0]] += 1
            self._unanswered.append((client, command))
        self.tables[client.campaign].live.append((await process.campaigns.get(client.campaign)).world)
        return answer

    async def _until_done(self, table, work):
        while True:
            process = self.rng.choice(self.processes)
            self._maybe_break(process)
            with suppress(OperationalError):
                granted = await work(await process.campaigns.get(table.journal.campaign))
                process.store.fault = None
                return granted

    async def _online(self, client):
        if client.deaf or not client.process:
            await client.connect(self.rng.choice(self.processes))
        return client.process

    def _maybe_break(self, process):
        process.store.fault = self.rng.choice(FAULTS) if self.rng.random() < FAULT_CHANCE else None

    def _anyone(self, table):
        return self.rng.choice(list(table.clients.values()))

    def _command(self, kind, args):
        return {"id": self._new_id(), "type": kind, "args": args}

    def _new_id(self):
        return self.rng.randbytes(6).hex()

    def _count_rows(self):
        counts = f"SELECT (SELECT count(*) FROM {EVENTS}) + (SELECT count(*) FROM {SNAPSHOTS})"
        return self._counter.execute(counts).fetchone()[0]
