"""The shared store: PostgreSQL, for any number of processes. The primary key is its only lock."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

import psycopg
from eventsourcing.persistence import AggregateRecorder, IntegrityError, OperationalError, StoredEvent
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from greffier_domain.journal.games import Games
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import (
    APPEND,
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
    SECRET_TOPIC,
    SET,
    SNAPSHOTS,
    STALE_SNAPSHOTS,
    TRACKING,
    UNEXPECTED,
    Database,
    Deciding,
    Statements,
    TableRow,
    UnusableStore,
)
from greffier_server.storage.engine.hints import Hints
from greffier_server.storage.engine.postgres_hints import PostgresHints
from greffier_server.storage.engine.postgres_pulse import Connection, Pulse
from greffier_server.storage.engine.slices import rest_after

_WAIT_SECONDS = 2
_PING_SECONDS = 0.2
_SILENCE_SECONDS = 10
_POOL_SIZE = 8
_SCHEMA_LOCK = 0x67726566
_DELETION_LOCK = _SCHEMA_LOCK + 1
_OF_A_CAMPAIGN = f"({_SCHEMA_LOCK}, hashtext(%s))"
_LOCK_MILLISECONDS, _LOCK_TRIES = 30, 200
_OVERWRITE = (
    f"DELETE FROM {SNAPSHOTS} WHERE (originator_id, originator_version) IN ({STALE_SNAPSHOTS})",
    *(
        f"INSERT INTO {table} AS stored SELECT originator_id, originator_version, topic, state FROM staged "
        f"WHERE target = '{table}' ON CONFLICT (originator_id, originator_version) "
        "DO UPDATE SET topic = excluded.topic, state = excluded.state "
        "WHERE stored.topic <> excluded.topic OR stored.state <> excluded.state"
        for table in (EVENTS, SNAPSHOTS)
    ),
)
_COLUMNS = "originator_id uuid NOT NULL, originator_version bigint NOT NULL, topic text NOT NULL, state bytea NOT NULL"
_SCHEMA = (
    f"CREATE TABLE IF NOT EXISTS {META} (name text PRIMARY KEY, value text NOT NULL)",
    f"CREATE TABLE {EVENTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE TABLE {SNAPSHOTS} ({_COLUMNS}, PRIMARY KEY (originator_id, originator_version))",
    f"CREATE INDEX greffier_campaigns ON {EVENTS} (topic) WHERE topic = '{SECRET_TOPIC}'",
)
_READ_MODELS_SCHEMA = (
    f"CREATE TABLE {TRACKING} (campaign text, model text, recipe text NOT NULL, build bigint NOT NULL, "
    "position bigint NOT NULL, PRIMARY KEY (campaign, model))",
    f'CREATE TABLE {READ_MODELS} (build bigint, part bigint, name text COLLATE "C", value bytea NOT NULL, '
    "PRIMARY KEY (build, part, name))",
)
_ROWS = "SELECT * FROM unnest(%b::uuid[], %b::bigint[], %b::text[], %b::bytea[])"
# If an entry that the rows follow is missing, their state is null, which the table refuses.
_ROWS_WITH_NO_GAP = (
    "SELECT id, version, topic, CASE WHEN NOT EXISTS ("
    "SELECT FROM unnest(%b::uuid[], %b::bigint[]) AS head (id, version) "
    f"WHERE (SELECT true FROM {EVENTS} WHERE originator_id = head.id AND originator_version = head.version) IS NULL) "
    "THEN state END FROM unnest(%b::uuid[], %b::bigint[], %b::text[], %b::bytea[]) AS new (id, version, topic, state)"
)
# Without these, a database that vanishes without closing its sockets would hold commands for many minutes.
_CONNECTION_DEFAULTS = {
    "connect_timeout": _WAIT_SECONDS,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "application_name": "greffier",
}
# Every other value waits for the local disk, and some for replicas too. It is always set, or a reload could unset it.
_COMMIT_DURABLY = (
    "SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)"
)
_ENCODING = {"client_encoding": "UTF8"}  # Under SQL_ASCII, psycopg would give text as bytes.


class Postgres(Database):
    def __init__(self, url: str, games: Games, *, read_only: bool = False) -> None:
        super().__init__(games, read_only=read_only)
        try:
            self._parameters: dict[str, Any] = {**_CONNECTION_DEFAULTS, **conninfo_to_dict(url), **_ENCODING}
            self._pulse = Pulse(self._parameters, self._ping_through_the_pool)
            self._lent: set[Connection] = set()
            # It gives up reconnecting quickly and tries afresh on demand, or its back-off would outlast an outage.
            self._pool = ConnectionPool(
                connection_class=Connection,
                kwargs={**self._parameters, "autocommit": True},
                configure=self._watch,
                min_size=1,
                max_size=_POOL_SIZE,
                timeout=_WAIT_SECONDS,
                reconnect_timeout=1,
                open=False,
            )
            with self.connect() as connection:
                _create_tables(connection)
        except psycopg.Error as error:
            raise UnusableStore(f"cannot open the PostgreSQL database: {error}") from error
        self._pool.open()
        self.events, self.snapshots = _Recorder(self, EVENTS), _Recorder(self, SNAPSHOTS)
        self._require_known_version()

    def connect(self) -> Connection:
        """For work that may take any time."""
        self._pulse.require()
        connection = Connection.connect(**self._parameters, autocommit=True)
        connection.probe = self._pulse.probe
        connection.execute(_COMMIT_DURABLY)
        return connection

    def append(self, events: Sequence[StoredEvent], snapshots: Sequence[StoredEvent] = ()) -> None:
        statement, values = f"INSERT INTO {EVENTS} {_ROWS_WITH_NO_GAP}", (*_followed(events), *_columns(events))
        if snapshots:
            statement, values = (
                f"WITH taken AS (INSERT INTO {SNAPSHOTS} {_ROWS}) {statement}",
                (*_columns(snapshots), *values),
            )
        with self.connection() as connection:
            connection.execute(statement, values, prepare=True)

    def load(self, rows: Iterable[TableRow], *, replace: str | None = None, deciding: Deciding | None = None) -> None:
        with _translated(), self.connect() as connection:
            connection.execute(f"CREATE TEMP TABLE staged (target text, {_COLUMNS})")
            with connection.cursor().copy("COPY staged FROM STDIN (FORMAT BINARY)") as copy:
                copy.set_types(["text", "uuid", "bigint", "text", "bytea"])
                for table, row in rows:
                    copy.write_row((table, row.originator_id, row.originator_version, row.topic, row.state))
            with connection.transaction():
                if replace:
                    self._replace(connection, replace)
                for statement in () if replace else INSERT:
                    connection.execute(statement)
                if deciding:
                    deciding(_statements(connection))

    def _replace(self, connection: Connection, campaign: str) -> None:
        connection.execute(f"SELECT pg_advisory_xact_lock{_OF_A_CAMPAIGN}", (campaign,))
        if connection.execute(UNEXPECTED).fetchone():
            raise IntegrityError("the journal has changed meanwhile")
        # Its entry comes last, or another process's writer could wait all that time for the same position.
        for statement in (*_OVERWRITE, APPEND):
            connection.execute(statement)
        if seq := next(iter(connection.execute(ERASING_ENTRY)))[0]:
            connection.execute(OWE_FORGETTING.replace("?", "%s"), (str(seq), campaign))
            self._note_erasure(connection)

    def delete(self, journal: UUID, written: Callable[[], Collection[UUID]]) -> None:
        with _translated(), self.connect() as connection, connection.transaction():
            connection.execute("SELECT pg_advisory_xact_lock(%s)", (_DELETION_LOCK,))
            connection.execute(f"SELECT pg_advisory_xact_lock{_OF_A_CAMPAIGN}", (journal.hex,))
            _delete(connection, written())
            _hold_writers(connection)
            _delete(connection, written())
            connection.execute(DROP_READ_MODELS.replace("?", "%s"), (journal.hex,))
            connection.execute(DISOWN.replace("?", "%s"), (journal.hex,))
            self._note_erasure(connection)

    @contextmanager
    def projecting(self, campaign: str) -> Iterator[Statements]:
        with self.connection() as connection, connection.transaction():
            connection.execute(f"SELECT pg_advisory_xact_lock_shared{_OF_A_CAMPAIGN}", (campaign,))
            yield _statements(connection)

    def dump(self) -> Iterator[TableRow]:
        with _translated(), self.connect() as connection, connection.transaction():
            connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            for table in (EVENTS, SNAPSHOTS):
                with connection.cursor("dump", binary=True) as cursor:
                    for row in cursor.execute(f"SELECT * FROM {table}"):
                        yield table, StoredEvent(*row)

    def select_streams(self, streams: Sequence[UUID]) -> list[StoredEvent]:
        statement = f"SELECT * FROM {EVENTS} WHERE originator_id = ANY(?::uuid[]) ORDER BY 1, 2"
        return [StoredEvent(*row) for row in self.query(statement, (list(streams),))]

    def moved(self, heads: Mapping[UUID, int]) -> list[UUID]:
        statement = (
            f"SELECT id FROM unnest(?::uuid[], ?::bigint[]) AS head (id, version) WHERE version <> "
            f"coalesce((SELECT max(originator_version) FROM {EVENTS} WHERE originator_id = id), 0)"
        )
        return [stream for (stream,) in self.query(statement, (list(heads), list(heads.values())))]

    def hints(self) -> Hints:
        return PostgresHints(self.connect, self.connection)

    def structural_damage(self) -> str | None:
        try:
            with _translated(), self.connect() as connection:
                for table in (EVENTS, SNAPSHOTS):
                    key = "SELECT FROM pg_index WHERE indrelid = %s::regclass AND indisprimary AND indisvalid"
                    if not connection.execute(key, (table,)).rowcount:
                        return f"the table {table} has lost its primary key"
                    connection.execute(f"SELECT sum(length(state || 'read')) FROM {table}")
        except Damaged as damage:
            return damage.cause
        return None

    def size(self) -> int:
        return int(
            self.query(f"SELECT pg_total_relation_size('{EVENTS}') + pg_total_relation_size('{SNAPSHOTS}')")[0][0]
        )

    def close(self) -> None:
        self._pulse.close()
        self._pool.close()

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with _translated():
            self._pulse.require()
            try:
                with self._borrowed() as connection:
                    yield connection
            except PoolTimeout:
                if not self._lent:  # Otherwise the pool may only be busy.
                    self._pulse.lost()
                raise

    @contextmanager
    def _borrowed(self, seconds: float = _WAIT_SECONDS) -> Iterator[Connection]:
        connection = self._pool.getconn(seconds)
        self._lent.add(connection)
        try:
            yield connection
        finally:
            self._lent.discard(connection)
            is_broken = connection.broken
            self._pool.putconn(connection)
            if is_broken:
                self._pool.drain()  # Whatever broke it broke every other pooled connection too.

    def _note_erasure(self, connection: Connection) -> None:
        connection.execute(SET.replace("?", "%s"), (ERASED, self.next_erasure_token()))

    def _watch(self, connection: Connection) -> None:
        connection.probe, connection.patience = self._pulse.probe, _SILENCE_SECONDS
        connection.execute(_COMMIT_DURABLY)

    def _ping_through_the_pool(self) -> None:
        with self._borrowed(_PING_SECONDS) as connection:
            connection.execute("SELECT 1")

    def query(self, statement: str, parameters: Sequence[Any] = (), *, write: bool = False) -> list[tuple[Any, ...]]:
        with self.connection() as connection:
            # A prepared plan outlives the size of the table that it was made for, and cannot hash a list of values.
            cursor = connection.execute(statement.replace("?", "%s"), parameters, binary=True, prepare=False)
            return [] if write else cursor.fetchall()


class _Recorder(AggregateRecorder):
    """The library's own retries for up to a minute, where a player should hear at once that the store is away."""

    def __init__(self, database: Postgres, table: str) -> None:
        self._database = database
        self._table = table

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        with self._database.connection() as connection:
            connection.execute(f"INSERT INTO {self._table} {_ROWS}", _columns(stored_events))

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        statement = (
            f"SELECT * FROM {self._table} WHERE originator_id = %s AND originator_version > %s::bigint "
            f"AND originator_version <= %s::bigint ORDER BY originator_version {'DESC' if desc else ''} LIMIT %s"
        )
        bounds = (-1 if gt is None else gt, 2**62 if lte is None else lte)
        with self._database.connection() as connection:
            rows = connection.execute(statement, (originator_id, *bounds, limit), binary=True)
            return [StoredEvent(*row) for row in rows]


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (psycopg.IntegrityError, psycopg.errors.DeadlockDetected) as error:
        raise IntegrityError(str(error)) from error
    except (psycopg.errors.DataCorrupted, psycopg.errors.IndexCorrupted, psycopg.errors.UndefinedTable) as error:
        raise Damaged("structure", error.diag.message_primary or "") from error
    except psycopg.Error as error:
        raise OperationalError(str(error)) from error


def _create_tables(connection: Connection) -> None:
    try:
        with connection.transaction():
            connection.execute("SELECT pg_advisory_xact_lock(%s)", (_SCHEMA_LOCK,))
            for table, schema in ((META, _SCHEMA), (TRACKING, _READ_MODELS_SCHEMA)):
                if connection.execute("SELECT to_regclass(%s)", (table,)).fetchone() == (None,):
                    for statement in schema:
                        connection.execute(statement)
    except (psycopg.errors.InsufficientPrivilege, psycopg.errors.InvalidSchemaName) as error:
        database, role = sql.Identifier(connection.info.dbname), sql.Identifier(connection.info.user)
        raise UnusableStore(
            f"cannot create Greffier's tables: {error.diag.message_primary}. From PostgreSQL 15, the role must own "
            f"the database. As a superuser, run: ALTER DATABASE {database.as_string()} OWNER TO {role.as_string()}"
        ) from error


def _statements(connection: Connection) -> Statements:
    return lambda statement, parameters=(): connection.execute(statement.replace("?", "%s"), parameters).rowcount


def _delete(connection: Connection, streams: Collection[UUID]) -> None:
    for table in (EVENTS, SNAPSHOTS) if streams else ():
        connection.execute(f"DELETE FROM {table} WHERE originator_id = ANY(%s::uuid[])", (list(streams),))


def _hold_writers(connection: Connection) -> None:
    """Until the transaction ends, so that none adds an entry that it would not see.

    They also queue behind a request for that lock. So it gives up quickly at first, in case an import is under way.
    """
    for milliseconds in (*[_LOCK_MILLISECONDS] * _LOCK_TRIES, 0):
        start = time.monotonic()
        with suppress(psycopg.errors.LockNotAvailable), connection.transaction():
            connection.execute("SELECT set_config('lock_timeout', %s, true)", (str(milliseconds),))
            connection.execute(f"LOCK TABLE {EVENTS} IN SHARE ROW EXCLUSIVE MODE")
            connection.execute("SET LOCAL lock_timeout = 0")
            return
        rest_after(start)


def _followed(rows: Sequence[StoredEvent]) -> tuple[list[Any], ...]:
    """The streams and versions of the stored entries that these rows continue."""
    heads = {row.originator_id: row.originator_version - 1 for row in reversed(rows) if row.topic == ENTRY_TOPIC}
    return [stream for stream in heads if heads[stream]], [version for version in heads.values() if version]


def _columns(rows: Sequence[StoredEvent]) -> tuple[list[Any], ...]:
    return (
        [row.originator_id for row in rows],
        [row.originator_version for row in rows],
        [row.topic for row in rows],
        [row.state for row in rows],
    )
