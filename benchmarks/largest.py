"""The longest hold of the event loop by the largest entries and replies that the limits allow."""

import lzma
from random import Random

import orjson
from websockets.frames import Frame, Opcode

from benchmarks.campaigns import Writing
from benchmarks.full_tables import ITEMS, PLAIN, undo
from benchmarks.probed import ProbedServer
from greffier_domain import limits
from greffier_server.bootstrap import open_database
from tests import costly
from tests.installed import GAMES
from tests.server.test_large_entries import LONG_ENTRY, rules
from tests.serving import ADMIN_KEY, Member

CAST, BURST = 1_500, 15_000


def _definitions(server):
    gm = server.campaign("custom")
    for first in range(0, CAST, limits.ROSTER_ROWS):
        listed = [{"name": f"Hero {first + rank}", "sheet": {}} for rank in range(limits.ROSTER_ROWS)]
        gm.play("character.import", {"system": "custom", "characters": listed})
    with gm.socket(lean=True, waiting=True):
        assert gm.send("custom.define", rules(limits.NAME_CHARS)).status_code == 413
        yield f"{CAST:,} characters, then a definition of 200 long names, which is refused"
        gm.preview("custom.define", rules(17))
        defined = gm.play("custom.define", rules(17))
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
    for _ in range(limits.CHARACTERS // rows - 1):
        send()
    yield "As many more as a campaign holds"
    size = len(gm.request("GET", "state").content) // limits.MIB
    yield f"Their whole state, of {size} MiB, over HTTP"
    with gm.socket() as socket:
        socket.receive("state")
    yield "The same on a socket that is not lean"


def _stored_before_the_limit(server):
    file, admin = lzma.decompress(LONG_ENTRY.read_bytes()), {"Authorization": f"Bearer {ADMIN_KEY}"}
    imported = server.http.post("/api/v1/campaigns/import", content=file, headers=admin).json()
    yield "Importing an entry of 33 MiB, which an earlier release accepted"
    Member(server, imported["id"], None, imported["gms"][0]["token"], {}).entries()
    yield "A page that holds it"


def _burst(server):
    with server.campaign("ardri").socket() as socket:
        socket.raw.socket.sendall(Frame(Opcode.TEXT, b"x").serialize(mask=True) * BURST)
        for _ in range(BURST):
            socket.receive("error")
    yield f"{BURST:,} frames of one byte, in one write"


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
        parts = _definitions(server), _deep_undo(server, *deep), _burst(server), _stored_before_the_limit(server)
        for steps in (*parts, _rosters(server)):
            yield from server.costs_of(steps)


def measure(scratch):
    print("| Input | Longest hold | CPU in all |\n| --- | --- | --- |")
    for title, cost in costs(scratch):
        print(f"| {title} | {cost.hold:.0f} ms | {cost.cpu / 1000:.1f} s |")
