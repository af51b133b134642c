"""The bytes that a roll takes in the store, and what a full store costs a server that opens one campaign of it."""

import sqlite3
from contextlib import closing
from functools import partial
from statistics import median

import psycopg

from benchmarks.campaigns import store_campaign
from benchmarks.growth import RESTARTS, compare, ms
from benchmarks.load import TABLES, WARMUP, drive, greffier_tables, wait_for_read_models
from benchmarks.memory import resident_kb
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import EVENTS, READ_MODELS, SNAPSHOTS, TRACKING
from greffier_server.storage.queries.projecting import catch_up
from tests import postgres
from tests.serving import FreshServer

MOVES, CAMPAIGNS, ENTRIES = 1_000, 1_000, 1_000
GROUPS = ((EVENTS, SNAPSHOTS), (READ_MODELS, TRACKING))


def _sqlite_bytes(path, tables):
    statement = "SELECT coalesce(sum(pgsize), 0) FROM dbstat JOIN sqlite_schema USING (name) WHERE tbl_name IN (?, ?)"
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement, tables).fetchone()[0]


def _postgres_bytes(url, tables):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT pg_total_relation_size(%s) + pg_total_relation_size(%s)", tables).fetchone()[
            0
        ]


def _per_roll(name, location, size):
    with FreshServer(location) as server, open_database(str(location)) as database:
        tables = greffier_tables(server)
        before = [size(location, group) for group in GROUPS]
        drive("greffier", tables, MOVES)
        wait_for_read_models(server, tables, WARMUP + MOVES)
        for campaign in database.campaigns():
            catch_up(Journal(database, campaign))
        grown = [size(location, group) - was for group, was in zip(GROUPS, before, strict=True)]
    journal, read_models = (each / (TABLES * (MOVES + WARMUP)) for each in grown)
    print(f"| {name} | {journal:,.0f} | {read_models:,.0f} | {journal + read_models:,.0f} |", flush=True)


def _restart(server, stored, resident):
    """Until its first roll."""
    server.stop()
    taken = ms(lambda: (server.start(), stored.on(server).play("ardri.act", stored.roll)))
    resident.append(resident_kb(server) / 1000)
    return taken


def measure(scratch):
    print("| Bytes for a roll | Journal, streams and indexes | Read models | In all |\n| --- | --- | --- | --- |")
    _per_roll("SQLite", scratch / "size.sqlite3", _sqlite_bytes)
    if binaries := postgres.find_binaries():
        with postgres.Cluster(binaries) as cluster:
            _per_roll("PostgreSQL", cluster.url, _postgres_bytes)

    stored, resident = {}, {1: [], CAMPAIGNS: []}
    paths = {campaigns: str(scratch / f"{campaigns}-campaigns.sqlite3") for campaigns in resident}
    for campaigns, path in paths.items():
        with open_database(path) as database:
            for _ in range(campaigns):
                stored[campaigns] = store_campaign(database, ENTRIES)
    print(f"\n| Measure | {ENTRIES:,} entries | {CAMPAIGNS * ENTRIES:,} entries | Ratio |\n| --- | --- | --- | --- |")
    with FreshServer(paths[1]) as small, FreshServer(paths[CAMPAIGNS]) as large:
        sides = (partial(_restart, each, stored[n], resident[n]) for each, n in ((small, 1), (large, CAMPAIGNS)))
        compare("From starting the server to a first roll", *sides, RESTARTS)
    compare("Resident memory then", *(partial(median, each) for each in resident.values()), 1, "MB")
