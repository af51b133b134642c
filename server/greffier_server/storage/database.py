"""What Greffier needs of a database, beyond the library's aggregate recorder.

Failures are the library's: `IntegrityError` when a position is already taken, any other `PersistenceError` when
the store is away.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self
from uuid import UUID

import orjson
from eventsourcing.persistence import AggregateRecorder, StoredEvent

from greffier_domain.games import Games
from greffier_server.storage.hints import Hints

STORE_VERSION = 2
EVENTS = "greffier_events"
SNAPSHOTS = "greffier_snapshots"
META = "greffier_meta"
SECRET_TOPIC = "Secret"
"""Each campaign has exactly one row with this topic, which makes it the catalogue."""

OVERWRITE = (
    "ON CONFLICT (originator_id, originator_version) DO UPDATE SET topic = excluded.topic, state = excluded.state "
    "WHERE stored.topic <> excluded.topic OR stored.state <> excluded.state"
)

TableRow = tuple[str, StoredEvent]
"""A row, with the name of its table."""


class UnusableStore(Exception):
    """The database cannot be opened, or was written by a newer Greffier."""


class Database(ABC):
    events: AggregateRecorder
    snapshots: AggregateRecorder
    games: Games
    """Those with which its rows are read."""
    _version: int

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def append(self, events: Sequence[StoredEvent], snapshots: Sequence[StoredEvent] = ()) -> None:
        """Store all of them durably, or none. It never retries: a retry would hide a lost acknowledgement."""

    @abstractmethod
    def load(self, rows: Iterable[TableRow], *, replace: bool = False) -> None:
        """Store any number of rows, all or none, without holding up other writers while `rows` is produced.

        With `replace`, a row overwrites the one in its position, and the streams' older snapshots go.
        """

    @abstractmethod
    def dump(self) -> Iterator[TableRow]:
        """Every row, as of one moment."""

    @abstractmethod
    def select_streams(self, streams: Sequence[UUID]) -> list[StoredEvent]:
        """Several short streams at once, each in order."""

    @abstractmethod
    def moved(self, heads: Mapping[UUID, int]) -> list[UUID]:
        """Those of the streams that have an event after the given version."""

    def hints(self) -> Hints:
        """A channel to the other processes on this store. Call it on the event loop."""
        return Hints()

    def structural_damage(self) -> str | None:
        """What the engine finds wrong with its own pages, if it would otherwise read them without complaint."""
        return None

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _query(self, statement: str, parameters: Sequence[Any] = (), *, write: bool = False) -> list[tuple[Any, ...]]:
        """Run one statement, written with ? for its parameters."""

    def campaigns(self) -> list[str]:
        rows = self._query(f"SELECT state FROM {EVENTS} WHERE topic = '{SECRET_TOPIC}'")
        return sorted(orjson.loads(state)["campaign"] for (state,) in rows)

    def ping(self) -> None:
        self._query(f"SELECT 1 FROM {META} LIMIT 1")

    def setting(self, name: str, default: str) -> str:
        """A stored setting. The first process to ask for it decides its value."""
        select = f"SELECT value FROM {META} WHERE name = ?"
        if not self._query(select, (name,)):
            self._query(f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT DO NOTHING", (name, default), write=True)
        return str(self._query(select, (name,))[0][0])

    def settings(self) -> dict[str, str]:
        return dict(self._query(f"SELECT name, value FROM {META}"))

    def admin_key(self) -> str:
        return self.setting("admin_key", secrets.token_urlsafe(24))

    def _upgrade(self) -> None:
        """Before the first write, so that an earlier release refuses the store instead of misreading it."""
        if self._version < STORE_VERSION:
            self._query(f"UPDATE {META} SET value = ? WHERE name = 'store_version'", (str(STORE_VERSION),), write=True)
            self._version = STORE_VERSION

    def _require_known_version(self) -> None:
        version = self._version = int(self.setting("store_version", str(STORE_VERSION)))
        if version > STORE_VERSION:
            self.close()
            raise UnusableStore(
                f"the store has version {version}, which is newer than this Greffier reads ({STORE_VERSION}); "
                "upgrade Greffier"
            )
