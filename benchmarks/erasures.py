"""What another table feels while a member of a long campaign is erased, and while that campaign goes and comes back."""

import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from benchmarks.campaigns import Writing
from benchmarks.growth import ms
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import ERASED, UNFORGOTTEN
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.queries.projecting import catch_up
from tests import postgres
from tests.serving import GREFFIER, FreshServer, environment

ENTRIES, PAUSE_SECONDS = 50_000, 0.02
NAMES = ("Ysane", "Tristan", "Oriane", "Gauvain", "Morgane")


def store_party(database, entries):
    """The first character makes a fifth of the rolls, each of which names it."""
    writing = Writing(database, "ardri")
    made = {"system": "ardri", "sheet": database.games.system("ardri").pregens[0].sheet}
    cast = [writing.play("character.create", {**made, "name": name})["character"] for name in NAMES]
    writing.roll_until(entries, cast, random.Random(0))
    stored = writing.stored(cast[0])
    catch_up(Journal(database, stored.campaign))
    return stored


def is_being_scrubbed(database):
    settings = database.settings()
    return database.query(UNFORGOTTEN) or (
        isinstance(database, SQLite) and settings[ERASED] != settings.get("scrubbed")
    )


def felt(name, other, work):
    """`other` rolls all the while."""
    rolls, start = [], time.perf_counter()
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        while not done.done() or len(rolls) < 2:
            rolls.append(ms(lambda: other.play("roll", {"notation": "d20"})))
            time.sleep(PAUSE_SECONDS)
        done.result()
    figures = median(rolls), quantiles(rolls, n=100, method="inclusive")[-1], max(rolls)
    print(
        f"| {name} | {time.perf_counter() - start:.0f} s | {' | '.join(f'{each:.0f} ms' for each in figures)} |",
        flush=True,
    )


def compare(location, stored, scratch):
    def command_line(*args):
        subprocess.run(
            [*GREFFIER, *map(str, args)], env=environment(database=location), check=True, capture_output=True
        )

    with FreshServer(location, backups="off") as server:
        gm, other, file = stored.on(server), server.campaign("ardri"), scratch / "party.jsonl"
        file.unlink(missing_ok=True)
        command_line("export", gm.campaign, "--output", file)

        def erase(seq):
            sent = {"id": f"erase-{seq}", "type": "erase", "args": {"entry": seq, "reason": "A real name"}}
            gm.request("POST", "commands", json=sent, timeout=600).raise_for_status()
            with open_database(str(location)) as database:
                while is_being_scrubbed(database):
                    time.sleep(10 * PAUSE_SECONDS)

        note = gm.play("note", {"text": "Une bobinette"})["seq"]
        felt("Nothing", other, lambda: time.sleep(5))
        felt("Erasing the last entry", other, lambda: erase(note))
        felt("Erasing a name that a fifth of the entries hold", other, lambda: erase(2))
        felt("`greffier delete`", other, lambda: command_line("delete", gm.campaign, "--yes"))
        felt("`greffier import`", other, lambda: command_line("import", file))


def _measure(engine, location, scratch):
    print(f"| On {engine} | Took | Another table's roll | 99th percentile | Slowest |\n" + "| --- " * 5 + "|")
    with open_database(str(location)) as database:
        stored = store_party(database, ENTRIES)
    compare(location, stored, scratch)


def measure(scratch):
    _measure("SQLite", scratch / "party.sqlite3", scratch)
    if binaries := postgres.find_binaries():
        print()
        with postgres.Cluster(binaries) as cluster:
            _measure("PostgreSQL", postgres.new_database(cluster.url), scratch)
