"""The server's resident memory: per idle socket, and over a long run. Linux only."""

import asyncio
import re
import resource
from pathlib import Path

import orjson
from websockets.asyncio.client import connect

from benchmarks.load import TABLES, drive, greffier_tables
from tests.serving import FreshServer

SOCKETS, LAPS, MOVES_PER_LAP = 2_000, 6, 1_500


def resident_kb(server):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


async def _per_idle_socket(server, tables):
    seats = [(table["url"], seat["token"]) for table in tables for seat in table["seats"]]
    before, sockets = resident_kb(server), []
    for number in range(SOCKETS):
        url, token = seats[number % len(seats)]
        sockets.append(await connect(url, proxy=None, max_queue=None))
        await sockets[-1].send(orjson.dumps({"type": "hello", "token": token}).decode())
        assert orjson.loads(await sockets[-1].recv())["type"] == "state"
    await asyncio.sleep(5)
    grown = resident_kb(server) - before
    await asyncio.gather(*(socket.close() for socket in sockets))
    return grown / SOCKETS


def measure(scratch):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * SOCKETS), hard))
    with FreshServer(scratch / "idle.sqlite3") as server:
        tables = greffier_tables(server) + greffier_tables(server)
        print(f"{asyncio.run(_per_idle_socket(server, tables)):.0f} KB per idle socket, at {SOCKETS:,} sockets")
    with FreshServer(scratch / "long.sqlite3") as server:
        tables, laps = greffier_tables(server), []
        for _ in range(LAPS):
            drive("greffier", tables, MOVES_PER_LAP)
            laps.append(f"{resident_kb(server) / 1000:.0f}")
        print(f"MB resident after each {TABLES * MOVES_PER_LAP:,} commands: {', '.join(laps)}")
