"""Each game, an undo and a lone table, against the last release. The two servers take turns."""

import secrets
from statistics import median

from benchmarks.growth import ms
from benchmarks.load import AS_THE_BROWSER, SCRIPTS, TABLES, greffier_tables, play
from benchmarks.release import RELEASE, ReleasedServer
from tests.serving import FreshServer

FEWER_TABLES = {"arthurian": 4, "ardri, each roll undone": 10}
"""For the scripts that would take minutes a round."""
ROLLS = 75
"""Too few for the read models to start catching up beside the other server."""


def lone_rolls(server):
    """The median wait for a roll over HTTP, and over a socket, with nobody else on the server."""
    gm = server.campaign("ardri")
    roll = {"character": gm.create("ardri"), "domain": "corps"}

    def on_the_socket():
        socket.send({"type": "command", "command": {"id": secrets.token_hex(8), "type": "ardri.act", "args": roll}})
        socket.receive("result")

    over_http = median(ms(lambda: gm.play("ardri.act", roll)) for _ in range(ROLLS))
    with gm.socket(**AS_THE_BROWSER) as socket:
        socket.receive("state")
        return over_http, median(ms(on_the_socket) for _ in range(ROLLS))


def measure(scratch, rounds):
    with (
        ReleasedServer(scratch / "released-games.sqlite3") as released,
        FreshServer(scratch / "games.sqlite3") as today,
    ):
        print(f"| A roll at a lone table | {RELEASE} | Today | Time |\n| --- | --- | --- | --- |")
        turns = [(*lone_rolls(released), *lone_rolls(today)) for _ in range(3 * rounds)]
        waits = [median(each) for each in zip(*turns, strict=True)]
        for name, before, now in zip(("HTTP", "Socket"), waits[:2], waits[2:], strict=True):
            print(f"| {name} | {before:.2f} ms | {now:.2f} ms | {now / before:.2f}x |")

        print(f"\n| Commands/s | {RELEASE} | Today | Speed | With read models |\n| --- | --- | --- | --- | --- |")
        for name in SCRIPTS:
            count = FEWER_TABLES.get(name, TABLES)
            turns = [
                [play(each, greffier_tables(each, name, count)) for each in (released, today)] for _ in range(rounds)
            ]
            (before, now), (sustained_before, sustained) = (
                [median(turn[side][figure] for turn in turns) for side in (0, 1)]
                for figure in ("per_second", "sustained")
            )
            ratios = f"{now / before:.2f}x | {sustained / sustained_before:.2f}x"
            print(f"| {name} | {before:,.0f} | {now:,.0f} | {ratios} |", flush=True)
