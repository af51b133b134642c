"""The longest hold of the event loop by the largest entries and replies that the limits allow."""

from random import Random

import orjson

from benchmarks.campaigns import Writing
from benchmarks.full_tables import ITEMS, PLAIN, undo
from benchmarks.probed import ProbedServer
from greffier_domain import limits
from greffier_server.bootstrap import open_database
from tests import costly
from tests.installed import GAMES

CAST = 1_500


def _rules(name_chars):
    stats, gauges = ([f"{rank}".rjust(name_chars, letter) for rank in range(ITEMS)] for letter in "sg")
    game = {"stats": [{"name": name} for name in stats], "gauges": [{"name": name, "max": 9} for name in gauges]}
    return {"game": {"title": "Large", **game}}


def _definitions(server):
    gm = server.campaign("custom")
    for first in range(0, CAST, limits.ROSTER_ROWS):
        listed = [{"name": f"Hero {first + rank}", "sheet": {}} for rank in range(limits.ROSTER_ROWS)]
        gm.play("character.import", {"system": "custom", "characters": listed})
    with gm.socket(lean=True, waiting=True):
        assert gm.send("custom.define", _rules(limits.NAME_CHARS)).status_code == 413
        yield f"{CAST:,} characters, then a definition of 200 long names, which is refused"
        gm.preview("custom.define", _rules(17))
        defined = gm.play("custom.define", _rules(17))
        yield "The longest names that are accepted"
        undo(gm, defined["seq"])
        yield "The undo of that"
        gm.entries()
        yield "A page that holds both"


def _rosters(server):
    gm, sheet = server.campaign("aventures"), costly.full_sheet("aventures", PLAIN, ITEMS)
    rows = limits.ROSTER_BYTES // (len(orjson.dumps(GAMES.system("aventures").sheet.parse(sheet).dump())) + 200)
    file = orjson.dumps([{"name": f"Hero {rank}", "system": "aventures", "sheet": sheet} for rank in range(rows)])

    def send(**params):
        reply = gm.request("POST", "characters/import", content=file, params=params)
        assert reply.is_success, reply.text

    with gm.socket(lean=True, waiting=True):
        send(preview=True)
        send()
        yield "A roster of 2 MiB, of full sheets"
    for _ in range(4):
        send()
    yield "Four more"
    size = len(gm.request("GET", "state").content) // limits.MIB
    yield f"Their whole state, of {size} MiB, over HTTP"
    with gm.socket() as socket:
        socket.receive("state")
    yield "The same on a socket that is not lean"


def store_deep_play(database):
    writing = Writing(database, "ardri")
    [hero] = writing.cast("ardri", 1)
    writing.play("ardri.award", {"character": hero, "xp": 1})
    target, rng = writing.seq, Random(0)
    for _ in range(limits.UNDO_DISTANCE_ENTRIES - 1):
        writing.play("ardri.award", {"character": hero, "xp": rng.randint(1, 3)})
    return writing.stored(hero), target


def _deep_undo(server, stored, target):
    undo(stored.on(server), target)
    yield f"An undo that retells {limits.UNDO_DISTANCE_ENTRIES:,} entries"


def costs(scratch):
    with open_database(str(path := scratch / "largest.sqlite3")) as database:
        deep = store_deep_play(database)
    with ProbedServer(path) as server:
        for steps in (_definitions(server), _rosters(server), _deep_undo(server, *deep)):
            yield from server.costs_of(steps)


def measure(scratch):
    print("| Input | Longest hold | CPU in all |\n| --- | --- | --- |")
    for title, cost in costs(scratch):
        print(f"| {title} | {cost.hold:.0f} ms | {cost.cpu / 1000:.1f} s |")
