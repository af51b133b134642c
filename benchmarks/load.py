"""Tables of six sockets that play as fast as a server lets them, through the one load driver."""

import os
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import orjson
import psycopg

from greffier_projections.read_models import READ_MODELS
from greffier_server.application.projector import LAG_ENTRIES
from greffier_server.storage.engine.database import TRACKING
from tests.installed import GAMES
from tests.serving import eventually
from tests.signing import Pen

PEER = Path(__file__).parent / "peer"
TABLES, SEATS, WARMUP, MOVES = 20, 6, 30, 200
AS_THE_BROWSER = {"waiting": True, "lean": True}


def _in_turn(type, **args):
    return lambda cast: [(seat, type, {"character": character, **args}) for seat, character in enumerate(cast)]


def _trials(cast):
    opening = (0, "arthurian.open_trial", {"name": "Le gué", "difficulty": 20})
    steps = _in_turn("arthurian.act", trial="$trial", gift="savoir")(cast)[1:3]
    return [opening, *steps, (0, "arthurian.close_trial", {"trial": "$trial"})]


def _duels(cast):
    turn = {"duel": "$duel", "character": cast[1]}
    return [
        (0, "aube.start_duel", {"characters": cast[1:3]}),
        (0, "aube.give_turn", turn),
        (1, "aube.attack", {**turn, "weapon": "Sabre laser"}),
        (0, "aube.end_duel", {"duel": "$duel"}),
        (0, "character.edit", {"character": cast[2], "patch": {"pv": 40}, "reason": "Rest"}),
    ]


def _undone(cast):
    undo = (0, "undo", {"entry": "$seq", "reason": "Wrong modifier"})
    return [command for roll in SCRIPTS["ardri"](cast) for command in (roll, undo)]


SCRIPTS = {
    "ardri": _in_turn("ardri.act", domain="corps", situation=1),
    "arthurian": _trials,
    "aube": _duels,
    "aventures": _in_turn("aventures.test", stat="physique"),
    "custom": _in_turn("custom.test", test="Épreuve", stat="Adresse", modifier=10),
    "omnivers": _in_turn("omnivers.act", substrate="controle", difficulty=9),
    "ardri, each roll undone": _undone,
}
"""From a table's characters, the seat, type and arguments of each command that it sends, over and over."""


def script(name, cast):
    return [{"seat": seat, "type": type, "args": args} for seat, type, args in SCRIPTS[name](cast)]


def greffier_tables(server, name="ardri", count=TABLES, *, signs=False):
    game, tables = name.partition(",")[0], []
    for _ in range(count):
        gm = server.campaign(game)
        if (opening := GAMES.system(game).demo[0]).type == "custom.define":
            gm.play(opening.type, opening.args)
        members = [gm, *(gm.invite(f"Player {number}") for number in range(1, SEATS))]
        tables.append(
            {
                "id": gm.campaign,
                "url": f"ws://127.0.0.1:{server.port}{gm.path}/ws",
                "seats": [{"token": member.token} for member in members],
                "script": script(name, [member.create(game) for member in members]),
            }
        )
        if signs:
            _give_devices(tables[-1], members)
    return tables


def _give_devices(table, members):
    for seat, member in zip(table["seats"], members, strict=True):
        key = Pen(secret := os.urandom(32)).key
        me = member.request("POST", "devices", json={"key": key}).json()
        seat |= {"id": member.id, "secret": secret.hex(), "key": key, "commitment": me["commitment"]}
        table["head"] = f"{me['seq']}:{me['hash']}"
    for command in table["script"]:
        command["args"] = dict(sorted(command["args"].items()))


def drive(protocol, tables, moves=MOVES, hello=None):
    plan = orjson.dumps({"protocol": protocol, "hello": hello, "tables": tables, "warmup": WARMUP, "moves": moves})
    return orjson.loads(
        subprocess.run(["node", PEER / "driver.js"], input=plan, stdout=subprocess.PIPE, check=True).stdout
    )


def play(server, tables, hello=AS_THE_BROWSER):
    """The driver's figures, and `sustained`: commands a second once the read models' catching up is counted too.

    That is counted as the server's CPU time after the last command, so that no server is charged for its timer.
    """
    figures, cpu = drive("greffier", tables, hello=hello), cpu_seconds(server)
    indexed = wait_for_read_models(server, tables, WARMUP + MOVES)
    return figures | {"sustained": 1 / (1 / figures["per_second"] + (cpu_seconds(server) - cpu) / indexed)}


def wait_for_read_models(server, tables, entries):
    """Gives how many entries they then hold."""
    ids = ", ".join(f"'{table['id']}'" for table in tables)

    def indexed():
        time.sleep(0.2)
        positions = [
            row[0] for row in query(server.database, f"SELECT position FROM {TRACKING} WHERE campaign IN ({ids})")
        ]
        is_done = len(positions) == len(READ_MODELS) * len(tables) and min(positions) > max(entries - LAG_ENTRIES, 0)
        return is_done and sum(positions) // len(READ_MODELS)

    return eventually(indexed, 300)


def query(location, statement):
    """Straight from the engine, since opening a release's store with today's code would upgrade it."""
    with closing((psycopg if "://" in location else sqlite3).connect(location)) as connection:
        return connection.execute(statement).fetchall()


def cpu_seconds(server):
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
