"""A roll while the server checks and backs up a long journal, and what mending, restoring and upgrading take."""

import time
from statistics import median, quantiles

from benchmarks.campaigns import store_campaign
from benchmarks.growth import ms
from greffier_server.bootstrap import open_database
from greffier_server.storage.engine.database import ENTRY_TOPIC, EVENTS, GRANT_TOPIC, SECRET_TOPIC
from tests.administering import admin
from tests.serving import FreshServer
from tests.spoiling import entry, spoil

ENTRIES = 100_000
THINK_SECONDS = 0.1
LONGEST_SECONDS = 900


def _rolls(server, stored, while_):
    taken, deadline = [], time.monotonic() + LONGEST_SECONDS
    while while_(taken):
        assert time.monotonic() < deadline, server.output()
        time.sleep(THINK_SECONDS)
        taken.append(ms(lambda: stored.on(server).play("ardri.act", stored.roll)))
    return taken


def _row(name, work):
    print(f"| {name} | {ms(work) / 1000:.0f} s |", flush=True)


def measure(scratch):
    (folder := scratch / "backed-up").mkdir()
    with open_database(path := str(folder / "greffier.sqlite3")) as database:
        stored = store_campaign(database, ENTRIES)
    with FreshServer(path) as server:
        stored.on(server).play("ardri.act", stored.roll)
        start, busy = time.monotonic(), _rolls(server, stored, lambda _: not any(folder.glob("backups/*.backup")))
        seconds, quiet = time.monotonic() - start, _rolls(server, stored, lambda taken: len(taken) < len(busy))
    print("| A roll | Quiet | During the check and the backup | Ratio |\n| --- | --- | --- | --- |")
    for name, of in (
        ("Median", median),
        ("99th percentile", lambda taken: quantiles(taken, n=100)[-1]),
        ("Worst", max),
    ):
        print(f"| {name} | {of(quiet):.1f} ms | {of(busy):.1f} ms | {of(busy) / of(quiet):.2f}x |")

    (saved,) = folder.glob("backups/*.backup")
    print(f"\n| {ENTRIES:,} entries, in a backup of {saved.stat().st_size / 1e6:.0f} MB | Takes |\n| --- | --- |")
    print(f"| The check and the backup, beside those rolls | {seconds:.0f} s |")
    _row("`greffier backup`", lambda: admin(path, "backup", folder / "by-hand"))
    _row("`greffier check`", lambda: admin(path, "check"))
    spoil(path, "greffier_snapshots", f"originator_id = '{stored.campaign}'")
    with FreshServer(path, backups="off") as server:
        server.http.timeout = LONGEST_SECONDS
        _row("The first request, if it meets a damaged derived row", stored.on(server).state)
    spoil(path, EVENTS, entry(stored.campaign, ENTRIES // 2))
    _row("Restoring the campaign", lambda: admin(path, "restore", saved, "--campaign", stored.campaign))
    with open_database(path) as database:  # Rows with no checksum, as an earlier format has them.
        derived = f"topic NOT IN ('{ENTRY_TOPIC}', '{SECRET_TOPIC}', '{GRANT_TOPIC}')"
        database.query(f"UPDATE {EVENTS} SET state = substr(state, 18) WHERE {derived}", write=True)
        database.set_version(3)
    _row("Upgrading the store, with its backup", lambda: open_database(path).close())
