"""Commands per second at 20 tables of 6 sockets: Greffier, the peer and a bare relay, taking turns."""

import os
import secrets
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from statistics import median

from benchmarks.load import AS_THE_BROWSER, PEER, SEATS, TABLES, drive, greffier_tables, play, script
from benchmarks.release import RELEASE, ReleasedServer
from tests import postgres
from tests.serving import FreshServer, eventually, free_port

SQLITE, POSTGRES, NO_MOVES = "Greffier, SQLite", "Greffier, PostgreSQL", "Greffier, SQLite, no moves"
RELEASED = f"Greffier {RELEASE}, SQLite"
IN_MEMORY, FLAT_FILE, RELAY = "boardgame.io, in memory", "boardgame.io, FlatFile", "Bare relay"


def plain_tables(url):
    seats, rolls = [{"id": str(seat), "token": "t" * 32} for seat in range(SEATS)], script("ardri", ["c" * 16] * SEATS)
    names = (secrets.token_hex(4) for _ in range(TABLES))
    return [{"id": name, "url": url.format(name), "seats": seats, "script": rolls} for name in names]


@contextmanager
def listening(*command):
    """Runs a command, in which "PORT" stands for a free port, and gives that port."""

    def accepts():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    port, production = free_port(), {**os.environ, "NODE_ENV": "production"}
    process = subprocess.Popen([str(port) if part == "PORT" else part for part in command], env=production)
    try:
        eventually(accepts)
        yield port
    finally:
        process.kill()
        process.wait()


def measure(scratch, rounds):
    """For each server, the median of each figure. Every round has new tables."""
    with ExitStack() as stack:

        def greffier(database, hello=AS_THE_BROWSER, kind=FreshServer):
            server = stack.enter_context(kind(database))
            return lambda: play(server, greffier_tables(server), hello)

        def peer(*store):
            port = stack.enter_context(listening("node", PEER / "server.js", "PORT", *store))
            return lambda: drive(
                "boardgame", plain_tables(f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket")
            )

        relay = stack.enter_context(listening(sys.executable, "-m", "benchmarks.relay", "PORT"))
        contenders = {
            SQLITE: greffier(scratch / "throughput.sqlite3"),
            RELEASED: greffier(scratch / "released.sqlite3", kind=ReleasedServer),
            IN_MEMORY: peer(),
            FLAT_FILE: peer(scratch / "flat"),
            NO_MOVES: greffier(scratch / "no-moves.sqlite3", hello=None),
        }
        if binaries := postgres.find_binaries():
            contenders[POSTGRES] = greffier(stack.enter_context(postgres.Cluster(binaries)).url)
        contenders[RELAY] = lambda: drive("greffier", plain_tables(f"ws://127.0.0.1:{relay}/{{}}"))
        runs = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
    return {
        name: {figure: median(run[name][figure] for run in runs) for figure in runs[0][name]}
        | {"spread": [extreme(run[name]["per_second"] for run in runs) for extreme in (min, max)]}
        for name in contenders
    }


def report(figures):
    print("| Server | Commands/s | Slowest and fastest round | With read models | p50 ms | p99 ms |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, got in figures.items():
        spread = "{:,.0f} to {:,.0f}".format(*got["spread"])
        sustained = f"{got['sustained']:,.0f}" if "sustained" in got else ""
        waits = f"{got['p50_ms']:.1f} | {got['p99_ms']:.1f}"
        print(f"| {name} | {got['per_second']:,.0f} | {spread} | {sustained} | {waits} |")
    gain = figures[SQLITE]["sustained"] / figures[RELEASED]["sustained"]
    print(f"\n{SQLITE} against {RELEASED}, with read models: {gain:.2f}x")
    others = [(SQLITE, other) for other in (RELEASED, IN_MEMORY, FLAT_FILE, RELAY)]
    for ours, other in (*others, (NO_MOVES, IN_MEMORY), (POSTGRES, SQLITE)):
        if ours in figures:
            print(f"{ours} against {other}: {figures[ours]['per_second'] / figures[other]['per_second']:.2f}x")


def chart(figures):
    rows = sorted(figures.items(), key=lambda item: -item[1]["per_second"])
    scale, marks = 380 / rows[0][1]["per_second"], []
    for index, (name, got) in enumerate(rows):
        y, width = 40 + 30 * index, got["per_second"] * scale
        colour = "#a8432b" if name.startswith("Greffier") else "#9a9488"
        marks.append(
            f'<text x="180" y="{y + 15}" text-anchor="end">{name}</text>'
            f'<rect x="190" y="{y}" width="{width:.0f}" height="21" rx="3" fill="{colour}"/>'
            f'<text x="{196 + width:.0f}" y="{y + 15}">{got["per_second"]:,.0f}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{50 + 30 * len(rows)}" font-family="sans-serif" '
        'font-size="13" fill="#222">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        f'<text x="12" y="22" font-weight="bold">Commands per second, {TABLES} tables of {SEATS} sockets. '
        "Only Greffier syncs to disk.</text>\n" + "\n".join(marks) + "\n</svg>\n"
    )
