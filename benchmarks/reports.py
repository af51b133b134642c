"""What statistics, searches, histories and a duel's turns cost in a long campaign, against a short one."""

import random
from contextlib import ExitStack
from functools import partial

from benchmarks.campaigns import Writing
from benchmarks.growth import compare, ms
from greffier_domain.support.keys import Key
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.projecting import catch_up
from tests import postgres
from tests.serving import FreshServer

SHORT, LONG, REPEATS = 1_000, 100_000, 100
EVENING, NOTE_EVERY, DUEL_TURNS, VOCABULARY = 300, 25, 20, 30_000


def store_forum(database, entries):
    """Evenings of rolls, notes and undos, each with a duel. Only the first has the rare word and the edits."""
    writing, rng = Writing(database, "ardri", "aube"), random.Random(0)
    cast, fighters = writing.cast("ardri", 5), writing.cast("aube", 2)
    words = ["".join(rng.choices("abcdeilmnorstu", k=rng.randint(3, 10))) for _ in range(VOCABULARY)]
    sessions, duels = [], []
    for number in range(5):
        writing.play("character.edit", {"character": cast[0], "patch": {"notes": f"Une aiguille, n° {number}"}})
    while writing.seq < entries:
        sessions.append(writing.play("session.start", {"title": "Veillée"})["session"])
        duels.append(duel := writing.play("aube.start_duel", {"characters": fighters})["duel"])
        for _ in range(DUEL_TURNS):
            writing.play("aube.pass", {"duel": duel, "character": writing.world.states[Key.duel(duel)].turn})
        writing.play("aube.end_duel", {"duel": duel})
        for _ in range(EVENING // NOTE_EVERY):
            said = (words[int(VOCABULARY ** rng.random()) - 1] for _ in range(12))  # By Zipf's law.
            writing.play("note", {"text": " ".join(said)})
            writing.roll_until(min(entries, writing.seq + NOTE_EVERY - 1), cast, rng)
    hero = f"characters/{cast[0]}/history"
    return writing.stored(cast[0]), {
        "Statistics": ("statistics", {}),
        "Statistics of one session": ("statistics", {"session": sessions[0]}),
        "Search for a word in 5 entries": ("entries", {"text": "aiguille"}),
        "Search for a word in none": ("entries", {"text": "introuvable"}),
        "Search for a common word, 100 entries": ("entries", {"text": "Hero"}),
        "Search by type, 5 entries": ("entries", {"type": "character.edit"}),
        "A sheet's history, 50 entries": (hero, {}),
        "The history of one value": (hero, {"field": "notes"}),
        "A duel's turns": (f"duels/{duels[0]}/turns", {}),
    }


def _ask(gm, path, params):
    return ms(lambda: gm.request("GET", path, params=params, timeout=600).raise_for_status())


def _compare(short, long):
    with ExitStack() as stack:
        sides = []
        for location, entries in ((short, SHORT), (long, LONG)):
            with open_database(str(location)) as database:
                stored, questions = store_forum(database, entries)
                catch_up(Journal(database, stored.campaign))
            sides.append((stored, stack.enter_context(FreshServer(location)), questions))
        for name in questions:
            asked = (partial(_ask, stored.on(server), *questions[name]) for stored, server, questions in sides)
            compare(name, *asked, REPEATS)


def measure(scratch):
    header = f"| {SHORT:,} entries | {LONG:,} entries | Ratio |\n| --- | --- | --- | --- |"
    print(f"| On SQLite {header}")
    _compare(scratch / "short.sqlite3", scratch / "long.sqlite3")
    if binaries := postgres.find_binaries():
        print(f"\n| On PostgreSQL {header}")
        with postgres.Cluster(binaries) as cluster:
            _compare(postgres.new_database(cluster.url), postgres.new_database(cluster.url))
