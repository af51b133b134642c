"""Mixed play on two processes, with previews, reports, a rebuild and a frozen PostgreSQL in the middle.

For a longer run: UNATTENDED_MOVES=600 UNATTENDED_FREEZE=20 pytest tests/e2e/test_unattended.py -s
"""

import os
import secrets
import time
from collections import Counter
from random import Random

import pytest

from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from tests.histories import next_move
from tests.installed import GAMES
from tests.playing import Follower, Roller, running
from tests.postgres import Cluster, new_database
from tests.server.scanning import disagreements
from tests.serving import Server, eventually, greffier

MOVES = int(os.environ.get("UNATTENDED_MOVES", 15))
FREEZE_SECONDS = float(os.environ.get("UNATTENDED_FREEZE", 1))
BUSY = (429, 503)


class Table:
    """Each request goes to either process, and is sent again while the store is away."""

    def __init__(self, game, servers):
        self.game, self.servers, self.rng, self.gm = game, servers, Random(game), servers[0].campaign(game)
        self.members = {member.id: member for member in (self.gm, self.gm.invite("Ana"), self.gm.invite("Bob"))}
        for pregen, owner in zip(GAMES.system(game).pregens, self.members, strict=False):
            self.gm.create(game, pregen.name, pregen.sheet, owner=owner)
        self.acknowledged, self.statuses, self.moves = {}, Counter(), 0

    def ask(self, member, method, path, **more):
        def answered():
            reply = self.members[member].on(self.rng.choice(self.servers)).request(method, path, **more)
            self.statuses[reply.status_code] += 1
            return reply.status_code not in BUSY and [reply]

        return eventually(answered, 90)[0]

    def run(self, stopping):
        while not stopping.is_set():
            self._move()
            self._read()
            self.moves += 1

    def wait_for(self, more):
        wanted = self.moves + more
        eventually(lambda: self.moves >= wanted, 60 + more)

    def _move(self):
        def entry(seq):
            return self.ask(self.gm.id, "GET", f"entries/{seq}").json()["entry"]

        now = self.ask(self.gm.id, "GET", "state").json()
        move = next_move(self.rng, now["state"], now["seq"], entry, self.game, changes_secrecy=True)
        command = {"id": secrets.token_hex(8), "type": move.type, "args": move.args, **move.envelope}
        if "drop" in (preview := self.ask(move.by, "POST", "preview", json=command).json()):
            command["args"] = {**move.args, "drop": preview["drop"]}
        if (reply := self.ask(move.by, "POST", "commands", json=command)).is_success:
            self.acknowledged[command["id"]] = (reply.json()["entry"]["seq"], reply.json()["entry"]["hash"])

    def _read(self):
        path = self.rng.choice(["statistics", "entries?text=nuit", "entries?type=undo", "log?type=note", "waiting"])
        assert self.ask(self.rng.choice(sorted(self.members)), "GET", path).status_code == 200


@pytest.mark.timeout(180 + 3 * MOVES)
def test_no_acknowledged_command_is_lost_and_every_export_verifies(postgres_binaries, tmp_path):
    with Cluster(postgres_binaries) as cluster, Server(url := new_database(cluster.url)) as one, Server(url) as two:
        tables = [Table(game, (one, two)) for game in ("aube", "aventures")]
        roller, follower = Roller(tables[0].gm.on(two)), Follower(tables[0].gm)
        with running(follower):
            with running(roller, *tables):
                tables[0].wait_for(MOVES)
                assert greffier("rebuild", "--database", url).returncode == 0
                tables[1].wait_for(MOVES)
                with cluster.frozen():
                    time.sleep(FREEZE_SECONDS)
                roller.wait_for(5)
                tables[0].wait_for(MOVES)
            follower.wait_for(tables[0].gm.get("state")["seq"])
        assert follower.state == tables[0].gm.state()
        tables[0].acknowledged |= roller.acknowledged

        for table in tables:
            stored = {entry["command"]["id"]: (entry["seq"], entry["hash"]) for entry in table.gm.entries()}
            assert {command: stored.get(command) for command in table.acknowledged} == table.acknowledged
            assert (len(table.acknowledged) > MOVES, 500 in table.statuses) == (True, False)
            (file := tmp_path / table.game).write_bytes(table.gm.request("GET", "export").content)
            assert greffier("verify", "--strict", file).returncode == 0
            with open_database(url) as database:
                journal = Journal(database, table.gm.campaign)
                assert next(disagreements(journal.until(journal.head())), None) is None
            print(table.game, len(table.acknowledged), "acknowledged; replies:", dict(table.statuses))
        assert greffier("check", "--database", url).returncode == 0
        assert "Traceback" not in one.output() + two.output()
