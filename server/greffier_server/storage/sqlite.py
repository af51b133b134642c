"""The embedded store: one SQLite file in WAL mode, synced at every commit."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteConnection, SQLiteConnectionPool, SQLiteDatastore

from greffier_domain.games import Games
from greffier_server.storage.damage import Damaged
from greffier_server.storage.database import (
    APPENDED,
    BACKED_UP_AT,
    DROP_READ_MODELS,
    ENTRY_TOPIC,
    ERASED,
    EVENTS,
    INSERT,
    META,
    READ_MODELS,
    REPLACE,
    SECRET_TOPIC,
    SNAPSHOTS,
    TRACKING,
    UNEXPECTED,
    Database,
    Statements,
    TableRow,
    UnreadableStore,
    UnusableStore,
)
from greffier_server.storage.sqlite_file import (
    connect,
    connect_as_it_is,
    connect_to_read,
    is_backup,
    is_cut_short,
    is_foreign,
    translated,
)

_ROWS_PER_STATEMENT = 200
_COLUMNS = "originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT NOT NULL, state BLOB NOT NULL"
# The library's own table is WITHOUT ROWID, where each row over 1 KB takes an overflow page of 4 KB.
_SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS {EVENTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE TABLE IF NOT EXISTS {SNAPSHOTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE INDEX IF NOT EXISTS greffier_campaigns ON {EVENTS} (topic) WHERE topic = '{SECRET_TOPIC}'",
    f"CREATE TABLE IF NOT EXISTS {TRACKING} (campaign TEXT NOT NULL, model TEXT NOT NULL, recipe TEXT NOT NULL, "
    "build INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (campaign, model)) WITHOUT ROWID",
    f"CREATE TABLE IF NOT EXISTS {READ_MODELS} (build INTEGER NOT NULL, part INTEGER NOT NULL, name TEXT NOT NULL, "
    "value BLOB NOT NULL, PRIMARY KEY (build, part, name)) WITHOUT ROWID",
)
_NO_GAP = (
    f"CREATE TEMP TRIGGER no_gap BEFORE INSERT ON {EVENTS} "
    f"WHEN NEW.topic = '{ENTRY_TOPIC}' AND NEW.originator_version > 1 "
    f"AND NOT EXISTS (SELECT 1 FROM {EVENTS} WHERE originator_id = NEW.originator_id "
    "AND originator_version = NEW.originator_version - 1) BEGIN SELECT RAISE(ABORT, 'the journal is gone'); END"
)
_VACUUMED, _SCRUBBED = "vacuumed", "scrubbed"
"""Settings: the latest erasure for which each step of `scrub` was done."""
_MARK_AS_BACKUP = (
    f"INSERT OR REPLACE INTO {META} SELECT '{BACKED_UP_AT}' || originator_id, max(originator_version) FROM {EVENTS} "
    f"WHERE originator_id IN (SELECT originator_id FROM {EVENTS} WHERE topic = '{ENTRY_TOPIC}') GROUP BY originator_id"
)


class SQLite(Database):
    def __init__(self, path: Path, games: Games, *, read_only: bool = False) -> None:
        """With `read_only` the file is left exactly as it is, however damaged."""
        super().__init__(games, read_only=read_only)
        self._scrubbing = Lock()
        self._path = path.resolve()
        self._connect = partial(connect_to_read if read_only else connect, self._path)
        self._datastore = SQLiteDatastore("")
        self._datastore.pool = _Pool(self._connect)
        self.events, self.snapshots = _Recorder(self._datastore, EVENTS), _Recorder(self._datastore, SNAPSHOTS)
        try:
            with translated():
                self._open(read_only)
        except Damaged as damage:
            raise UnreadableStore(f"{path} is damaged, or is not a Greffier store: {damage.cause}") from damage
        except (OSError, PersistenceError) as error:
            raise UnusableStore(f"cannot open {path}: {error}") from error

    def _open(self, read_only: bool) -> None:
        path = self._path
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        if is_foreign(path):
            raise UnusableStore(f"{path} is another application's database, so it was left untouched")
        if not read_only and is_backup(path):
            with closing(connect_as_it_is(path)) as connection:
                connection.execute(_MARK_AS_BACKUP)
        self._writer = self._connect()
        if not read_only:
            self._writer.execute(f"CREATE TABLE IF NOT EXISTS {META} (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
        self._require_known_version()
        for statement in () if read_only else (*_SCHEMA, _NO_GAP):
            self._writer.execute(statement)

    def append(self, events: Sequence[StoredEvent], snapshots: Sequence[StoredEvent] = ()) -> None:
        # Each call into SQLite gives up the GIL and has to win it back from the event loop, so make few.
        if not snapshots and len(events) <= _ROWS_PER_STATEMENT:
            with translated():
                self._writer.execute(_insert(EVENTS, len(events)), _values(events))
            return
        with _transaction(self._writer):
            for table, rows in ((EVENTS, events), (SNAPSHOTS, snapshots)):
                for start in range(0, len(rows), _ROWS_PER_STATEMENT):
                    chunk = rows[start : start + _ROWS_PER_STATEMENT]
                    self._writer.execute(_insert(table, len(chunk)), _values(chunk))

    def load(self, rows: Iterable[TableRow], *, replace: str | None = None) -> None:
        with self._own_connection() as connection:
            # A temporary table takes no lock on the store, so play goes on until the final copy.
            connection.execute(f"CREATE TEMP TABLE staged (target TEXT, {_COLUMNS})")
            connection.execute("BEGIN")
            staged = ((table, *_values([row])) for table, row in rows)
            connection.executemany("INSERT INTO staged VALUES (?,?,?,?,?)", staged)
            connection.execute("COMMIT")
            with _transaction(connection):
                if replace and connection.execute(UNEXPECTED).fetchone():
                    raise IntegrityError("the journal has changed meanwhile")
                for statement in REPLACE if replace else INSERT:
                    connection.execute(statement)
                for statement in DROP_READ_MODELS if replace else ():
                    connection.execute(statement, (replace,))
                if connection.execute(f"SELECT 1 FROM staged WHERE target = '{APPENDED}'").fetchone():
                    _set(connection, ERASED, self.next_erasure_token())

    def delete(self, streams: Collection[UUID], journal: UUID, head: int, *, for_good: bool) -> None:
        listed = _json([stream.hex for stream in streams])
        with self._own_connection() as connection, _transaction(connection):
            later = f"SELECT 1 FROM {EVENTS} WHERE originator_id = ? AND originator_version > ?"
            if connection.execute(later, (journal.hex, head)).fetchone():
                raise IntegrityError("the journal has changed meanwhile")
            for table in (EVENTS, SNAPSHOTS):
                connection.execute(
                    f"DELETE FROM {table} WHERE originator_id IN (SELECT value FROM json_each(?))", (listed,)
                )
            for statement in DROP_READ_MODELS:
                connection.execute(statement, (journal.hex,))
            if for_good:
                _set(connection, ERASED, self.next_erasure_token())

    @contextmanager
    def projecting(self) -> Iterator[Statements]:
        with self._own_connection() as connection:
            connection.execute("PRAGMA synchronous = NORMAL")  # What a power cut takes back is projected again.
            with _transaction(connection):
                yield lambda statement, parameters=(): connection.execute(statement, parameters).rowcount

    def scrub(self) -> None:
        """Old bytes linger in free space and in the log. Each step is noted once done, so a crash only delays it."""
        with self._scrubbing:
            settings = self.settings()
            if (erased := settings.get(ERASED)) is None or erased == settings.get(_SCRUBBED):
                return
            with self._own_connection() as connection:
                if erased != settings.get(_VACUUMED):
                    connection.execute("VACUUM")
                    _set(connection, _VACUUMED, erased)
                held_by_a_reader, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not held_by_a_reader:
                    _set(connection, _SCRUBBED, erased)

    def dump(self) -> Iterator[TableRow]:
        with self._own_connection() as connection:
            connection.execute("BEGIN")
            for table in (EVENTS, SNAPSHOTS):
                for row in connection.execute(f"SELECT * FROM {table}"):
                    yield table, _stored(row)

    def select_streams(self, streams: Sequence[UUID]) -> list[StoredEvent]:
        statement = f"SELECT * FROM {EVENTS} WHERE originator_id IN (SELECT value FROM json_each(?)) ORDER BY 1, 2"
        return [_stored(row) for row in self.query(statement, (_json([stream.hex for stream in streams]),))]

    def moved(self, heads: Mapping[UUID, int]) -> list[UUID]:
        statement = (
            f"SELECT key FROM json_each(?) WHERE value <> "
            f"coalesce((SELECT max(originator_version) FROM {EVENTS} WHERE originator_id = key), 0)"
        )
        rows = self.query(statement, (_json({stream.hex: version for stream, version in heads.items()}),))
        return [UUID(stream) for (stream,) in rows]

    def structural_damage(self) -> str | None:
        try:
            with self._own_connection() as connection:
                (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        except Damaged as damage:
            verdict = damage.cause
        return self.evident_damage() or (None if verdict == "ok" else " ".join(verdict.split()))

    def size(self) -> int:
        return sum(file.stat().st_size for file in (self._path, Path(f"{self._path}-wal")) if file.exists())

    def evident_damage(self) -> str | None:
        return "the file has lost its end" if is_cut_short(self._path) else None

    def salvage(self, statement: str) -> Iterator[tuple[Any, ...]]:
        with suppress(Damaged), self._own_connection() as connection:
            yield from connection.execute(statement)

    def close(self) -> None:
        self._datastore.close()
        self._writer.close()

    def query(self, statement: str, parameters: Sequence[Any] = (), *, write: bool = False) -> list[tuple[Any, ...]]:
        with translated(), self._datastore.transaction(commit=write) as cursor:
            cursor.execute(statement, parameters)
            return [tuple(row) for row in cursor.fetchall()]

    @contextmanager
    def _own_connection(self) -> Iterator[sqlite3.Connection]:
        with translated():
            connection = self._connect()
            try:
                yield connection
            finally:
                connection.close()


class _Pool(SQLiteConnectionPool):
    """The library's own would switch the file to WAL."""

    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(db_name="")
        self._connect = connect

    def _create_connection(self) -> SQLiteConnection:
        connection = self._connect()
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)


class _Recorder(SQLiteAggregateRecorder):
    def select_events(self, originator_id: UUID | str, **bounds: Any) -> Sequence[StoredEvent]:
        with translated():
            return super().select_events(originator_id, **bounds)

    def convert_originator_id(self, originator_id: str) -> UUID:
        return _stream(originator_id)


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with translated(), connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def _set(connection: sqlite3.Connection, name: str, value: str) -> None:
    connection.execute(f"INSERT OR REPLACE INTO {META} VALUES (?, ?)", (name, value))


@lru_cache(maxsize=2 * _ROWS_PER_STATEMENT)
def _insert(table: str, rows: int) -> str:
    return f"INSERT INTO {table} VALUES {','.join(['(?,?,?,?)'] * rows)}"


def _values(rows: Sequence[StoredEvent]) -> list[Any]:
    values: list[Any] = []
    for row in rows:
        values += row.originator_id.hex, row.originator_version, row.topic, row.state  # type: ignore[union-attr]
    return values


def _stored(row: Sequence[Any]) -> StoredEvent:
    return StoredEvent(_stream(row[0]), row[1], row[2], row[3])


def _stream(stored: str) -> UUID:
    try:
        return UUID(stored)
    except (ValueError, TypeError, AttributeError):
        raise Damaged("structure", "a row has lost its key") from None


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
