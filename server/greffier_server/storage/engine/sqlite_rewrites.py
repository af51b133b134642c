"""Changing many rows of a SQLite store at one moment, in transactions so short that play goes on.

The rows are listed in a table of *pending* changes: a new state for each, or none if it is to go. Readers see the store
through views which apply that list while it is *in force*, so one small transaction makes the whole change. The list is
then carried out, slice by slice, by whoever finds it. An import goes the other way round: its rows are listed as gone
while they are added, and the list then loses its force.

A store has one such list at a time. If its owner stops before the end, someone else finishes it as it stands.
"""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any
from uuid import UUID

from eventsourcing.persistence import PersistenceError

from greffier_server.storage.engine.database import EVENTS, SNAPSHOTS
from greffier_server.storage.engine.slices import rest_after
from greffier_server.storage.engine.sqlite_file import transaction

PENDING, REWRITE = "greffier_pending", "greffier_rewrite"
SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS {PENDING} (target TEXT NOT NULL, originator_id TEXT NOT NULL, "
    "originator_version INTEGER NOT NULL, topic TEXT NOT NULL, state BLOB, "
    "PRIMARY KEY (target, originator_id, originator_version))",
    f"CREATE TABLE IF NOT EXISTS {REWRITE} (in_force INTEGER NOT NULL, owner TEXT)",
)
SLICE_ROWS, SLICE_BYTES = 300, 512 * 1024
ABANDONED_SECONDS = 5
"""An owner that was only slow finds out at its next slice, and starts again."""

_TABLES = (EVENTS, SNAPSHOTS)
_IN_FORCE = f"coalesce((SELECT in_force FROM main.{REWRITE}), 0)"
_SAME_ROW = "pending.originator_id = stored.originator_id AND pending.originator_version = stored.originator_version"
_IN_SLICE = "rowid > ? AND rowid <= ?"


class _TakenOver(Exception):
    pass


def is_there(table: str) -> str:
    """The condition that the row `stored` of a table is not listed as gone."""
    return f"NOT ({_IN_FORCE} AND EXISTS (SELECT 1 {_its_change(table)} AND pending.state IS NULL))"


def read_as_changed(connection: sqlite3.Connection) -> None:
    """On this connection, views take the names of the tables."""
    if connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (REWRITE,)).fetchone():
        connection.execute("PRAGMA query_only = OFF")
        for table in _TABLES:
            state = (
                f"coalesce(CASE WHEN {_IN_FORCE} THEN (SELECT pending.state {_its_change(table)}) END, stored.state)"
            )
            connection.execute(
                f"CREATE TEMP VIEW {table} AS SELECT originator_id, originator_version, topic, {state} AS state "
                f"FROM main.{table} AS stored WHERE {is_there(table)}"
            )
        connection.execute("PRAGMA query_only = ON")


def add(connection: sqlite3.Connection, commit: Callable[[], None]) -> None:
    """Insert the rows of the temporary table `staged`. `commit` runs in the deciding transaction."""

    def insert(bounds: tuple[int, int]) -> None:
        for table in _TABLES:
            rows = f"FROM staged WHERE +target = '{table}' AND {_IN_SLICE}"
            key = "originator_id, originator_version"
            connection.execute(f"INSERT INTO {table} SELECT {key}, topic, state {rows}", bounds)
            connection.execute(f"INSERT INTO {PENDING} SELECT target, {key}, '', NULL {rows}", bounds)

    _rewrite(connection, insert, commit, starts_in_force=True)
    with suppress(PersistenceError):  # They are stored, whoever clears the list.
        settle(connection)


def change(connection: sqlite3.Connection, commit: Callable[[], None]) -> None:
    """Give the rows of `staged` their state, or remove them. `commit` runs in the deciding transaction.

    The list is left for `settle`, so that nobody need wait for it.
    """

    def list_differing(bounds: tuple[int, int]) -> None:
        for table in _TABLES:
            connection.execute(
                f"INSERT INTO {PENDING} SELECT * FROM staged AS pending WHERE +target = '{table}' AND {_IN_SLICE} "
                f"AND (pending.state IS NULL OR NOT EXISTS (SELECT 1 FROM {table} AS stored WHERE {_SAME_ROW} "
                "AND stored.topic = pending.topic AND stored.state = pending.state))",
                bounds,
            )

    _rewrite(connection, list_differing, commit, starts_in_force=False)


def remove_too(connection: sqlite3.Connection, streams: Iterable[UUID]) -> None:
    """In the deciding transaction of a `change`: list as gone what those streams have gained since they were listed."""
    for table, stream in product(_TABLES, streams):
        listed = f"SELECT max(originator_version) FROM {PENDING} WHERE target = ?1 AND originator_id = ?2"
        connection.execute(
            f"INSERT INTO {PENDING} SELECT ?1, originator_id, originator_version, '', NULL FROM {table} "
            f"WHERE originator_id = ?2 AND originator_version > coalesce(({listed}), -1)",
            (table, stream.hex),
        )


def settle(connection: sqlite3.Connection) -> None:
    """Wait until the store has no list, and carry out one that has no owner."""
    seen, since = None, time.monotonic()
    connection.execute("PRAGMA synchronous = NORMAL")  # What a power cut takes back is carried out again.
    while found := connection.execute(f"SELECT owner FROM {REWRITE}").fetchone():
        (owner,), start = found, time.monotonic()
        if owner is None:
            with transaction(connection):
                is_done = _carry_out_a_slice(connection)
            if is_done:
                return
        elif owner != seen:
            seen, since = owner, start
        elif start > since + ABANDONED_SECONDS:
            _disown(connection, owner)
        rest_after(start)


def end_of_slice(sizes: sqlite3.Cursor) -> Sequence[Any] | None:
    """The key of a slice's last row, from a query that gives each row's size and then its key."""
    total, last = 0, None
    for size, *key in sizes.fetchall():
        total, last = total + (size or 0), key
        if total >= SLICE_BYTES:
            break
    return last


def _rewrite(
    connection: sqlite3.Connection,
    write: Callable[[tuple[int, int]], None],
    commit: Callable[[], None],
    *,
    starts_in_force: bool,
) -> None:
    owner = ""

    @contextmanager
    def owning() -> Iterator[None]:
        """The owner's name changes with each slice, which shows that it is alive."""
        nonlocal owner
        start, renewed = time.monotonic(), secrets.token_hex(8)
        begin = (
            f"INSERT INTO {REWRITE} SELECT {starts_in_force}, ?1 WHERE ?2 = '' AND NOT EXISTS (SELECT 1 FROM {REWRITE})"
        )
        with transaction(connection):
            statement = f"UPDATE {REWRITE} SET owner = ?1 WHERE owner = ?2" if owner else begin
            if not connection.execute(statement, (renewed, owner)).rowcount:
                raise _TakenOver
            yield
        owner = renewed
        rest_after(start)

    try:
        while True:
            settle(connection)
            owner, first = "", 0
            with suppress(_TakenOver):
                while last := _next_slice(connection, "staged", first):
                    with owning():
                        write((first, last))
                    first = last
                connection.execute("PRAGMA synchronous = FULL")  # It syncs the earlier ones too.
                with owning():
                    commit()
                    connection.execute(f"UPDATE {REWRITE} SET in_force = NOT in_force, owner = NULL")
                break
    except Exception:
        with suppress(PersistenceError, sqlite3.Error):
            _disown(connection, owner)
            settle(connection)
        raise


def _carry_out_a_slice(connection: sqlite3.Connection) -> bool:
    if not (found := connection.execute(f"SELECT in_force FROM {REWRITE} WHERE owner IS NULL").fetchone()):
        return False
    if not (last := _next_slice(connection, PENDING, 0)):
        connection.execute(f"DELETE FROM {PENDING}")  # With no condition, it also zeroes the table's one last page.
        connection.execute(f"DELETE FROM {REWRITE}")
        return True
    for table in _TABLES if found[0] else ():
        key, rows = "originator_id, originator_version", f"FROM {PENDING} WHERE +target = '{table}' AND rowid <= ?"
        gone = (
            f"SELECT stored.rowid FROM (SELECT {key} {rows} AND state IS NULL) AS pending CROSS JOIN {table} AS stored"
        )
        connection.execute(f"DELETE FROM {table} WHERE rowid IN ({gone} ON {_SAME_ROW})", (last,))
        connection.execute(
            f"INSERT INTO {table} SELECT {key}, topic, state {rows} AND state IS NOT NULL "
            f"ON CONFLICT ({key}) DO UPDATE SET topic = excluded.topic, state = excluded.state",
            (last,),
        )
    connection.execute(f"DELETE FROM {PENDING} WHERE rowid <= ?", (last,))
    return False


def _next_slice(connection: sqlite3.Connection, table: str, after: int) -> int:
    statement = f"SELECT length(state), rowid FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {SLICE_ROWS}"
    (last,) = end_of_slice(connection.execute(statement, (after,))) or (0,)
    return int(last)


def _disown(connection: sqlite3.Connection, owner: str) -> None:
    with transaction(connection):
        connection.execute(f"UPDATE {REWRITE} SET owner = NULL WHERE owner = ?", (owner,))


def _its_change(table: str) -> str:
    return f"FROM main.{PENDING} AS pending WHERE pending.target = '{table}' AND {_SAME_ROW}"
