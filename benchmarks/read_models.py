"""What read models cost to build as a campaign grows, and what a reader waits for after an erasure or an upgrade."""

import shutil
import time
from statistics import median

from benchmarks.growth import ms
from benchmarks.histories import SHAPES
from greffier_projections.read_models import READ_MODELS
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import TRACKING
from greffier_server.storage.queries.projecting import catch_up
from tests.serving import FreshServer

SMALL, LARGE, ROUNDS = (30, 5_000), (300, 50_000), 3
SMALL_BUILDS = 5
"""In each round, so that both sides meet the machine in the same mood."""


def build_seconds(database, campaign, model):
    database.drop_read_models(campaign)
    start = time.process_time()
    catch_up(Journal(database, campaign), [model])
    return time.process_time() - start


def growth(shape, small, large):
    cells = []
    with open_database(str(small)) as short, open_database(str(large)) as long:
        for model in READ_MODELS:
            rounds = [
                (
                    median(build_seconds(short, *short.campaigns(), model) for _ in range(SMALL_BUILDS)),
                    build_seconds(long, *long.campaigns(), model),
                )
                for _ in range(ROUNDS)
            ]
            cells.append(f"{median(b for _, b in rounds):.1f} s, {median(b / a for a, b in rounds):.1f}x")
    print(f"| {shape} | {' | '.join(cells)} |", flush=True)


def questions(stored):
    return {
        "Statistics": ("statistics", {}),
        "Standings": ("standings", {}),
        "A sheet's history": (f"characters/{stored.character}/history", {}),
        "Search by type, in one entry": ("entries", {"type": "note"}),
        "Search for a common word": ("entries", {"text": "forfeit"}),
        "Search for a word in one entry": ("entries", {"text": "bobinette"}),
        "Search for a word of the rules, in none": ("entries", {"text": "banked"}),
    }


def _erased(server, stored):
    """The names of the whole cast, which nearly every entry holds."""
    stored.on(server).request(
        "POST",
        "commands",
        json={"id": "gone", "type": "erase", "args": {"entry": 2, "reason": "Real names"}},
        timeout=600,
    ).raise_for_status()


def _as_it_is(_):
    pass


def _upgraded(database):
    database.query(f"UPDATE {TRACKING} SET recipe = substr(recipe, 1, 2) || 'another'", write=True)


def _imported(database):
    database.drop_read_models(*database.campaigns())


def first_reads(scratch, built, stored):
    """The questions are asked once each, at once, on a server that has just started or just erased."""
    columns = []
    for spoil, then in ((_as_it_is, None), (_as_it_is, _erased), (_upgraded, None), (_imported, None)):
        shutil.copy(built, copy := scratch / f"first-{len(columns)}.sqlite3")
        with open_database(str(copy)) as database:
            spoil(database)
        with FreshServer(copy, backups="off") as server:
            gm = stored.on(server)
            gm.get("state")
            if then:
                then(server, stored)
            columns.append(
                [
                    ms(lambda: gm.request("GET", path, params=params, timeout=600).raise_for_status())  # noqa: B023
                    for path, params in questions(stored).values()
                ]
            )
        copy.unlink()
    print("\n| The first time | Built | After an erasure | After an upgrade | With no model |\n" + "| --- " * 5 + "|")
    for name, *figures in zip(questions(stored), *columns, strict=True):
        print(f"| {name} | {' | '.join(f'{each:,.0f} ms' for each in figures)} |", flush=True)


def measure(scratch):
    print(f"| History | {' | '.join(f'`{model.name}`' for model in READ_MODELS)} |\n" + "| --- " * 5 + "|")
    made = {}
    for shape, write in SHAPES.items():
        paths = [scratch / f"{write.__name__}-{entries}.sqlite3" for _, entries in (SMALL, LARGE)]
        for path, size in zip(paths, (SMALL, LARGE), strict=True):
            with open_database(str(path)) as database:
                made[shape] = path, write(database, *size)
        growth(shape, *paths)
    path, stored = made["Many duels"]
    with open_database(str(path)) as database:
        catch_up(Journal(database, stored.campaign))
    first_reads(scratch, path, stored)
