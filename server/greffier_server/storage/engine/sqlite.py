"""The embedded store: one SQLite file in WAL mode, synced at every commit."""

import logging
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteDatastore

from greffier_domain.journal.games import Games
from greffier_server.files import in_words
from greffier_server.storage.engine import sqlite_rewrites
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import (
    APPEND,
    BACKED_UP_AT,
    DISOWN,
    DROP_READ_MODELS,
    ENTRY_TOPIC,
    ERASED,
    ERASING_ENTRY,
    EVENTS,
    INSERT,
    META,
    OWE_FORGETTING,
    READ_MODELS,
    SET,
    SNAPSHOTS,
    STALE_SNAPSHOTS,
    STORE_VERSION,
    TRACKING,
    UNEXPECTED,
    UNFORGOTTEN,
    Database,
    Deciding,
    Statements,
    TableRow,
    UnreadableStore,
    UnusableStore,
)
from greffier_server.storage.engine.sqlite_file import (
    connect,
    connect_as_it_is,
    connect_to_read,
    is_backup,
    is_cut_short,
    is_foreign,
    lacks_room,
    transaction,
    translated,
)
from greffier_server.storage.engine.sqlite_pool import Pool, Recorder, stream_of
from greffier_server.storage.engine.sqlite_scrubbing import CATALOGUE, SCRUBBED, Scrubbing, create_catalogue, vacuum

logger = logging.getLogger(__name__)

_ROWS_PER_STATEMENT = 200
_COLUMNS = "originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT NOT NULL, state BLOB NOT NULL"
# The library's own table is WITHOUT ROWID, where each row over 1 KB takes an overflow page of 4 KB.
_SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS {EVENTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE TABLE IF NOT EXISTS {SNAPSHOTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE TABLE IF NOT EXISTS {TRACKING} (campaign TEXT NOT NULL, model TEXT NOT NULL, recipe TEXT NOT NULL, "
    "build INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (campaign, model)) WITHOUT ROWID",
    f"CREATE TABLE IF NOT EXISTS {READ_MODELS} (build INTEGER NOT NULL, part INTEGER NOT NULL, name TEXT NOT NULL, "
    "value BLOB NOT NULL, PRIMARY KEY (build, part, name)) WITHOUT ROWID",
    *sqlite_rewrites.SCHEMA,
)
_NO_GAP = (
    f"CREATE TEMP TRIGGER no_gap BEFORE INSERT ON {EVENTS} "
    f"WHEN NEW.topic = '{ENTRY_TOPIC}' AND NEW.originator_version > 1 "
    f"AND NOT EXISTS (SELECT 1 FROM {EVENTS} AS stored WHERE originator_id = NEW.originator_id "
    f"AND originator_version = NEW.originator_version - 1 AND {sqlite_rewrites.is_there(EVENTS)}) "
    "BEGIN SELECT RAISE(ABORT, 'the journal is gone'); END"
)
_STAGED = "CREATE TEMP TABLE staged (target, originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB)"
_MARK_AS_BACKUP = (
    f"INSERT OR REPLACE INTO {META} SELECT '{BACKED_UP_AT}' || originator_id, max(originator_version) FROM {EVENTS} "
    f"WHERE originator_id IN (SELECT originator_id FROM {EVENTS} WHERE topic = '{ENTRY_TOPIC}') GROUP BY originator_id"
)


class SQLite(Database):
    def __init__(self, path: Path, games: Games, *, read_only: bool = False) -> None:
        """With `read_only` the file is left exactly as it is, however damaged."""
        super().__init__(games, read_only=read_only)
        self._scrubbing, self._opening = Lock(), Lock()
        self._writer: sqlite3.Connection | None = None
        """None while the disk has had no room to open the file for writing."""
        self.path = path.resolve()
        self._connect = partial(connect_to_read if read_only else connect, self.path)
        self._datastore = SQLiteDatastore("")
        self._datastore.pool = Pool(self._connect_to_read, lambda: read_only or self._writer is not None)
        self.events = Recorder(self._datastore, EVENTS, self.append)
        self.snapshots = Recorder(self._datastore, SNAPSHOTS, partial(self.append, ()))
        try:
            with translated():
                self._open(read_only)
        except Damaged as damage:
            raise UnreadableStore(f"{path} is damaged, or is not a Greffier store: {damage.cause}") from damage
        except (OSError, PersistenceError) as error:
            raise UnusableStore(f"cannot open {path}: {in_words(error)}") from error

    def _open(self, read_only: bool) -> None:
        path = self.path
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        if is_foreign(path):
            raise UnusableStore(f"{path} is another application's database, so it was left untouched")
        if not read_only and is_backup(path):
            with closing(connect_as_it_is(path)) as connection:
                connection.execute(_MARK_AS_BACKUP)
        try:
            if not read_only:
                self._writing()
        except OperationalError as error:
            if not (lacks_room(error.__cause__) and path.stat().st_size):
                raise
            logger.warning("The store can only be read until its disk has room: %s", error)
        self._require_known_version()

    def _writing(self) -> sqlite3.Connection:
        """The connection that appends."""
        if self._writer:
            return self._writer
        with self._opening, translated(), ExitStack() as on_failure:
            if not self._writer:
                connection = on_failure.enter_context(closing(self._connect()))
                _create_tables(connection)
                connection.execute(_NO_GAP)
                on_failure.pop_all()
                self._writer = connection
            return self._writer

    def append(self, events: Sequence[StoredEvent], snapshots: Sequence[StoredEvent] = ()) -> None:
        writer = self._writing()
        # Each call into SQLite gives up the GIL and has to win it back from the event loop, so make few.
        if not snapshots and len(events) <= _ROWS_PER_STATEMENT:
            with translated():
                writer.execute(_insert(EVENTS, len(events)), _values(events))
            return
        with transaction(writer):
            for table, rows in ((EVENTS, events), (SNAPSHOTS, snapshots)):
                for start in range(0, len(rows), _ROWS_PER_STATEMENT):
                    chunk = rows[start : start + _ROWS_PER_STATEMENT]
                    writer.execute(_insert(table, len(chunk)), _values(chunk))

    def load(self, rows: Iterable[TableRow], *, replace: str | None = None, deciding: Deciding | None = None) -> None:
        def commit() -> None:
            if deciding:
                deciding(lambda statement, parameters=(): connection.execute(statement, parameters).rowcount)

        with self._own_connection() as connection:
            connection.execute(_STAGED)  # A temporary table takes no lock on the store.
            connection.execute("BEGIN")
            staged = ((table, *_values([row])) for table, row in rows)
            connection.executemany("INSERT INTO staged VALUES (?,?,?,?,?)", staged)
            connection.execute("COMMIT")
            sqlite_rewrites.settle(connection)
            if replace:
                self._replace(connection, replace)
            elif connection.execute(f"SELECT 1 FROM {EVENTS} LIMIT 1").fetchall():
                sqlite_rewrites.add(connection, commit)
            else:  # No table can be waiting.
                connection.execute("PRAGMA synchronous = FULL")
                with transaction(connection):
                    for statement in INSERT:
                        connection.execute(statement)
                    commit()

    def _replace(self, connection: sqlite3.Connection, campaign: str) -> None:
        connection.execute(
            f"INSERT INTO staged SELECT '{SNAPSHOTS}', *, '', NULL FROM ({STALE_SNAPSHOTS} "
            f"EXCEPT SELECT originator_id, originator_version FROM staged WHERE target = '{SNAPSHOTS}')"
        )
        connection.execute("CREATE INDEX temp.staged_targets ON staged (target)")

        def commit() -> None:
            if connection.execute(UNEXPECTED).fetchall():
                raise IntegrityError("the journal has changed meanwhile")
            connection.execute(APPEND)
            if seq := connection.execute(ERASING_ENTRY).fetchall()[0][0]:
                connection.execute(OWE_FORGETTING, (seq, campaign))
                connection.execute(SET, (ERASED, self.next_erasure_token()))

        sqlite_rewrites.change(connection, commit)

    def delete(self, journal: UUID, written: Callable[[], Collection[UUID]]) -> None:
        def commit() -> None:
            sqlite_rewrites.remove_too(connection, written())
            # With no first entry, no read model is begun for it while its other rows go.
            connection.execute(
                f"DELETE FROM {EVENTS} WHERE originator_id = ? AND originator_version = 1", (journal.hex,)
            )
            connection.execute(DROP_READ_MODELS, (journal.hex,))
            connection.execute(DISOWN, (journal.hex,))
            connection.execute(SET, (ERASED, self.next_erasure_token()))

        with self._own_connection() as connection:
            connection.execute(_STAGED)
            sqlite_rewrites.settle(connection)
            streams = _json([stream.hex for stream in written()])
            for table in (EVENTS, SNAPSHOTS):
                connection.execute(
                    f"INSERT INTO staged SELECT '{table}', originator_id, originator_version, '', NULL FROM {table} "
                    "WHERE originator_id IN (SELECT value FROM json_each(?)) ORDER BY rowid",
                    (streams,),
                )
            sqlite_rewrites.change(connection, commit)

    @contextmanager
    def projecting(self, campaign: str) -> Iterator[Statements]:
        with self._own_connection() as connection:
            connection.execute("PRAGMA synchronous = NORMAL")  # What a power cut takes back is projected again.
            with transaction(connection):
                yield lambda statement, parameters=(): connection.execute(statement, parameters).rowcount

    def is_scrubbed(self) -> bool:
        return super().is_scrubbed() and self.find_setting(ERASED) == self.find_setting(SCRUBBED)

    def scrub(self) -> None:
        if not self._writer:  # The disk is full, which is worth telling only if words are left.
            with translated(), closing(self._connect_to_read()) as connection:
                if not Scrubbing(connection, self.path).owed():
                    return
        with self._scrubbing, self._own_connection() as connection:
            scrubbing = Scrubbing(connection, self.path)
            while True:
                erased = scrubbing.owed()
                sqlite_rewrites.settle(connection)
                is_forgotten = not self.query(UNFORGOTTEN)
                self.sweep()
                if not (erased and is_forgotten and scrubbing.run(erased)):
                    return

    def compact(self) -> None:
        if shutil.disk_usage(self.path.parent).free > 3 * self.size():  # For a temporary copy and for the log.
            with self._own_connection() as connection:
                vacuum(connection)
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def dump(self) -> Iterator[TableRow]:
        with translated(), closing(self._connect_to_read()) as connection:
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
            with translated(), closing(self._connect_to_read()) as connection:
                (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        except Damaged as damage:
            verdict = damage.cause
        return self.evident_damage() or (None if verdict == "ok" else " ".join(verdict.split()))

    def size(self) -> int:
        ((used,),) = self.query(
            "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
            "pragma_page_size"
        )
        return int(used)

    def evident_damage(self) -> str | None:
        return "the file has lost its end" if is_cut_short(self.path) else None

    def salvage(self, statement: str) -> Iterator[tuple[Any, ...]]:
        with suppress(Damaged), translated(), closing(self._connect_to_read()) as connection:
            yield from connection.execute(statement)

    def close(self) -> None:
        self._datastore.close()
        if self._writer:
            self._writer.close()

    def query(self, statement: str, parameters: Sequence[Any] = (), *, write: bool = False) -> list[tuple[Any, ...]]:
        if write:
            with self._own_connection() as connection:
                return connection.execute(statement, parameters).fetchall()
        with translated(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(statement, parameters)
            return [tuple(row) for row in cursor.fetchall()]

    @contextmanager
    def _own_connection(self) -> Iterator[sqlite3.Connection]:
        """To write. It sees the rows as they are stored, without the changes that are pending."""
        if not self.is_read_only:
            self._writing()
        with translated(), closing(self._connect()) as connection:
            yield connection

    def _connect_to_read(self) -> sqlite3.Connection:
        with ExitStack() as on_failure:
            connection = connect(self.path) if self._writer else connect_to_read(self.path)
            sqlite_rewrites.read_as_changed(on_failure.enter_context(closing(connection)))
            on_failure.pop_all()
        return connection


def _create_tables(connection: sqlite3.Connection) -> None:
    """A newer store is left as it is, to be refused."""
    connection.execute(f"CREATE TABLE IF NOT EXISTS {META} (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
    newer = f"SELECT 1 FROM {META} WHERE name = 'store_version' AND CAST(value AS INTEGER) > {STORE_VERSION}"
    if connection.execute(newer).fetchall():
        return
    for statement in _SCHEMA:
        connection.execute(statement)
    with transaction(connection):  # It also shows whether this connection can write.
        catalogue = f"SELECT 1 FROM sqlite_master WHERE tbl_name = '{EVENTS}' AND name LIKE '{CATALOGUE}%'"
        if not connection.execute(catalogue).fetchall():
            create_catalogue(connection, EVENTS)


@lru_cache(maxsize=2 * _ROWS_PER_STATEMENT)
def _insert(table: str, rows: int) -> str:
    return f"INSERT INTO {table} VALUES {','.join(['(?,?,?,?)'] * rows)}"


def _values(rows: Sequence[StoredEvent]) -> list[Any]:
    values: list[Any] = []
    for row in rows:
        values += row.originator_id.hex, row.originator_version, row.topic, row.state  # type: ignore[union-attr]
    return values


def _stored(row: Sequence[Any]) -> StoredEvent:
    return StoredEvent(stream_of(row[0]), row[1], row[2], row[3])


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
