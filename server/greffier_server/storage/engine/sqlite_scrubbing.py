"""Taking old bytes out of a SQLite store's files, in transactions so short that play goes on.

`secure_delete` zeroes a row that goes, and a page that is freed. It misses the copies that SQLite leaves in a page's
unused space when it moves rows. `VACUUM` would clear them, but holds every writer until it ends. So each table is
copied into new pages, while triggers keep the copy up to date, and its old pages are then freed.

Each slice goes by what it finds in the store, so any process can go on from where another stopped.
"""

import shutil
import sqlite3
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from eventsourcing.persistence import OperationalError

from greffier_server.storage.engine.database import (
    ERASED,
    EVENTS,
    META,
    READ_MODELS,
    SECRET_TOPIC,
    SET,
    SNAPSHOTS,
    TRACKING,
)
from greffier_server.storage.engine.slices import rest_after
from greffier_server.storage.engine.sqlite_file import BUSY_SECONDS, transaction
from greffier_server.storage.engine.sqlite_rewrites import SLICE_BYTES, SLICE_ROWS, end_of_slice

VACUUMED_WHOLE_BYTES = 2 * 1024 * 1024
"""Up to this much data, `VACUUM` is as short as a few slices."""
CATALOGUE = "greffier_campaigns"
SLICE_CELLS = 3000
"""A read model's rows are small, and lie together."""
_ROOM_FOR_PLAY_BYTES = 32 * 1024 * 1024
_LOG_SECONDS, _LOG_BUSY_MILLISECONDS = 5, 20

_REWRITTEN, SCRUBBED, _COPIED = "vacuumed", "scrubbed", "copied:"
"""Settings: the latest erasure for which the file was rewritten, its log emptied, and a table's copy begun."""
_ZEROED = "free_pages_zeroed"
"""A setting. Earlier releases freed pages without zeroing them."""
_ZEROS = "greffier_zeros"
_TABLES = {
    EVENTS: ("originator_id, originator_version", "state"),
    SNAPSHOTS: ("originator_id, originator_version", "state"),
    READ_MODELS: ("build, part, name", "value"),
    TRACKING: ("campaign, model", "recipe"),
    META: ("name", "value"),
}
"""Each one's key, and its largest column."""
_CHANGES = {"INSERT": ("NEW",), "UPDATE": ("OLD", "NEW"), "DELETE": ("OLD",)}


def create_catalogue(connection: sqlite3.Connection, table: str) -> None:
    """An index cannot be renamed, so a table and its copy take turns with two names."""
    is_taken = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (CATALOGUE,)).fetchall()
    name = f"{CATALOGUE}_2" if is_taken else CATALOGUE
    connection.execute(f"CREATE INDEX {name} ON {table} (topic) WHERE topic = '{SECRET_TOPIC}'")


def vacuum(connection: sqlite3.Connection) -> None:
    """Afterwards the file can give free pages back, which one from an earlier release could not."""
    connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
    connection.execute("VACUUM")


class Scrubbing:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path

    def owed(self) -> str | None:
        """The token of the latest erasure, if its words may still be in the files."""
        erased = self._setting(ERASED)
        return erased if erased != self._setting(SCRUBBED) else None

    def run(self, erased: str) -> bool:
        """No row may still hold that erasure's words. False if a long read keeps them in the log."""
        self._connection.execute("PRAGMA synchronous = NORMAL")
        if erased != self._setting(_REWRITTEN):
            self._rewrite(erased)
            self._connection.execute(SET, (_REWRITTEN, erased))
        if is_done := self._empty_the_log(_LOG_SECONDS):
            self._connection.execute(SET, (SCRUBBED, erased))
        return is_done

    def _rewrite(self, erased: str) -> None:
        is_under_way = any(self._exists(f"{table}_{age}") for table in _TABLES for age in ("new", "old"))
        if self._used_bytes() <= VACUUMED_WHOLE_BYTES and not (is_under_way or self._exists(_ZEROS)):
            vacuum(self._connection)
            return
        self._empty_the_log(_LOG_SECONDS / 10)  # The rows themselves need not wait for their stray copies.
        self._in_slices(self._fill_free_pages)
        self._in_slices(partial(self._empty, _ZEROS, "rowid", "zeros"))
        try:
            for table in _TABLES:
                self._in_slices(partial(self._renew, table, erased))
        finally:  # If room is lacking, a deleted campaign must still give its own back.
            self._in_slices(self._shrink)

    def _in_slices(self, write: Callable[[], bool]) -> None:
        """`write` says whether there may be more to do."""
        while True:
            start = time.monotonic()
            with transaction(self._connection):
                if not write():
                    return
            rest_after(start)

    def _fill_free_pages(self) -> bool:
        if self._setting(_ZEROED):
            return False
        if free := self._pragma("freelist_count") * self._pragma("page_size"):
            self._connection.execute(f"CREATE TABLE IF NOT EXISTS {_ZEROS} (zeros BLOB)")
            self._connection.execute(f"INSERT INTO {_ZEROS} VALUES (zeroblob(?))", (min(free, SLICE_BYTES),))
        else:
            self._connection.execute(SET, (_ZEROED, "yes"))
        return True

    def _renew(self, table: str, erased: str) -> bool:
        key, largest = _TABLES[table]
        if self._empty(f"{table}_old", "rowid" if table in (EVENTS, SNAPSHOTS) else key, largest):
            return True
        if self._exists(f"{table}_new"):
            if not self._copy(table):
                self._swap(table)
            return True
        if self._setting(_COPIED + table) == erased or self._setting(ERASED) != erased:
            return False  # After a later erasure, its own scrubbing does for both.
        self._begin_copy(table)
        self._connection.execute(SET, (_COPIED + table, erased))
        return True

    def _begin_copy(self, table: str) -> None:
        """The triggers follow the rows up to the last one that was copied."""
        needed = self._used_bytes() - self._pragma("freelist_count") * self._pragma("page_size") + _ROOM_FOR_PLAY_BYTES
        if shutil.disk_usage(self._path.parent).free < needed:
            raise OperationalError(f"rewriting the store needs {needed // 2**20} MB free on its disk")
        (key, _), new, execute = _TABLES[table], f"{table}_new", self._connection.execute
        (schema,) = execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
        execute(f"CREATE TABLE {new} {schema[schema.index('(') :]}")
        if table == EVENTS:
            create_catalogue(self._connection, new)
        columns = ", ".join(name for _, name, *_ in execute(f"PRAGMA table_info({table})"))
        follow = {
            "OLD": f"DELETE FROM {new} WHERE ({key}) = ({_of('OLD.', key)});",
            "NEW": f"INSERT INTO {new} SELECT {_of('NEW.', columns)} WHERE ({_of('NEW.', key)}) < ({_last(new, key)});",
        }
        for change, rows in _CHANGES.items():
            body = " ".join(follow[row] for row in rows)
            execute(f"CREATE TRIGGER {new}_{change} AFTER {change} ON {table} BEGIN {body} END")

    def _copy(self, table: str) -> bool:
        """Whether rows are left. Asking in the next slice would never end while someone plays at the table's end."""
        (key, largest), new, execute = _TABLES[table], f"{table}_new", self._connection.execute
        done = execute(_last(new, key)).fetchone() or ()
        left = f"FROM {table} WHERE {f'({key}) > ({_places(key)})' if done else 'true'}"
        last = end_of_slice(
            execute(f"SELECT length({largest}), {key} {left} ORDER BY {key} LIMIT {_slice(table)}", done)
        )
        if last:
            execute(f"INSERT INTO {new} SELECT * {left} AND ({key}) <= ({_places(key)}) ORDER BY {key}", (*done, *last))
        return last is not None and tuple(last) != execute(_last(table, key)).fetchone()

    def _swap(self, table: str) -> None:
        for change in _CHANGES:
            self._connection.execute(f"DROP TRIGGER {table}_new_{change}")
        self._connection.execute(f"ALTER TABLE {table} RENAME TO {table}_old")
        self._connection.execute(f"ALTER TABLE {table}_new RENAME TO {table}")

    def _empty(self, table: str, key: str, largest: str) -> bool:
        if not self._exists(table):
            return False
        execute = self._connection.execute
        if last := end_of_slice(
            execute(f"SELECT length({largest}), {key} FROM {table} ORDER BY {key} LIMIT {_slice(table)}")
        ):
            execute(f"DELETE FROM {table} WHERE ({key}) <= ({_places(key)})", last)
        else:
            execute(f"DROP TABLE {table}")
        return True

    def _shrink(self) -> bool:
        """A file that was created without `auto_vacuum` keeps its free pages, for later rows."""
        free = self._pragma("freelist_count")
        for _ in range(min(free, SLICE_BYTES // self._pragma("page_size"))):
            self._connection.execute("PRAGMA incremental_vacuum(1)").fetchall()
        return self._pragma("freelist_count") < free

    def _empty_the_log(self, seconds: float) -> bool:
        """While it waits for readers it holds the writers, so it waits for a moment at a time."""
        deadline = time.monotonic() + seconds
        self._connection.execute(f"PRAGMA busy_timeout = {_LOG_BUSY_MILLISECONDS}")
        try:
            while (start := time.monotonic()) < deadline:
                self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                is_held, _, _ = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not is_held:
                    return True
                rest_after(start)
            return False
        finally:
            self._connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def _used_bytes(self) -> int:
        return (self._pragma("page_count") - self._pragma("freelist_count")) * self._pragma("page_size")

    def _exists(self, table: str) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchall())

    def _setting(self, name: str) -> str | None:
        rows = self._connection.execute(f"SELECT value FROM {META} WHERE name = ?", (name,)).fetchall()
        return rows[0][0] if rows else None

    def _pragma(self, name: str) -> int:
        return int(self._connection.execute(f"PRAGMA {name}").fetchall()[0][0])


def _slice(table: str) -> int:
    return SLICE_CELLS if table.startswith(READ_MODELS) else SLICE_ROWS


def _last(table: str, key: str) -> str:
    return f"SELECT {key} FROM {table} ORDER BY {key.replace(',', ' DESC,')} DESC LIMIT 1"


def _of(row: str, columns: str) -> str:
    return row + columns.replace(", ", f", {row}")


def _places(columns: str) -> str:
    return ", ".join("?" for _ in columns.split(","))
