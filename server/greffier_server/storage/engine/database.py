"""What Greffier needs of a database, beyond the library's aggregate recorder.

Failures are the library's: `IntegrityError` when a position is already taken, any other `PersistenceError` when
the store is away. Ours is `Damaged`, when it answers with something else than was written.
"""

import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from threading import Lock
from typing import Any, Protocol, Self, cast
from uuid import UUID

import orjson
from eventsourcing.persistence import AggregateRecorder, StoredEvent

from greffier_domain.aggregates.stream import stream_id
from greffier_domain.journal.games import Games
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.hints import Hints
from greffier_server.storage.engine.slices import rest_after

STORE_VERSION = 4
EVENTS = "greffier_events"
SNAPSHOTS = "greffier_snapshots"
META = "greffier_meta"
TRACKING = "greffier_tracking"
READ_MODELS = "greffier_read_models"
ENTRY_TOPIC = "EntryRecorded"
SECRET_TOPIC = "Secret"
"""Each campaign has exactly one row with this topic, which makes it the catalogue."""

GRANT_TOPIC = "TokensGranted"
ERASED = "erased"
"""A setting: a token that grows with each erasure and each deletion, in its transaction."""
BACKED_UP_AT = "backed_up_at:"
"""With a campaign's id, a setting of every backup: its last entry there. Seeds unused by then may since be known."""
ORGANISER, OWNER = "organiser:", "organiser_of:"
"""With an organiser's id and with a campaign's, the settings of `organisers.py`."""

_FIELDS = "originator_id, originator_version, topic, state"

APPENDED = "appended"
"""In a load that replaces: an event that must take a free position."""
EXPECTED = "expected"
"""In a load that replaces: an event that is not written, but must be stored just so."""

SET = f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
DISOWN = f"DELETE FROM {META} WHERE name = '{OWNER}' || ?"

TableRow = tuple[str, StoredEvent]
"""A row, with the name of its table or one of the two above."""

STALE_SNAPSHOTS = (
    f"SELECT originator_id, taken.originator_version FROM {SNAPSHOTS} AS taken JOIN "
    "(SELECT originator_id, min(originator_version) AS first FROM staged GROUP BY 1) AS replaced USING (originator_id) "
    "WHERE taken.originator_version >= first"
)
APPEND = f"INSERT INTO {EVENTS} SELECT {_FIELDS} FROM staged WHERE target = '{APPENDED}'"
INSERT = tuple(
    f"INSERT INTO {table} SELECT {_FIELDS} FROM staged WHERE target = '{table}'" for table in (EVENTS, SNAPSHOTS)
)
UNEXPECTED = (
    f"SELECT 1 FROM staged LEFT JOIN {EVENTS} AS stored USING (originator_id, originator_version) "
    f"WHERE target = '{EXPECTED}' AND (stored.state IS NULL OR stored.state <> staged.state) LIMIT 1"
)
"""These statements move a load from its temporary table into the store, on either database."""

ERASING_ENTRY = f"SELECT min(originator_version) FROM staged WHERE target = '{APPENDED}' AND topic = '{ENTRY_TOPIC}'"

OWE_FORGETTING = f"UPDATE {TRACKING} SET recipe = recipe || ' ' || ? WHERE campaign = ?"
UNFORGOTTEN = f"SELECT * FROM {TRACKING} WHERE campaign <> '' AND recipe <> replace(recipe, ' ', '')"
"""A read model's recipe lists the erasures whose words it may still hold: see `builds.py`."""
DROP_READ_MODELS = f"UPDATE {TRACKING} SET campaign = '', model = CAST(build AS text) WHERE campaign = ?"
"""Nobody reads a build that has no campaign. `Database.sweep` removes its cells."""
_CELLS_SWEPT_AT_ONCE = 1000


def keyring_stream(campaign: str) -> UUID:
    return stream_id(campaign, "keyring")


def erasure_token(at: datetime) -> str:
    """Later ones sort after earlier ones, and after the random ones of format 3."""
    return f"t{at:%Y%m%d%H%M%S%f}"


class Statements(Protocol):
    """One transaction. Statements are written with ? for their parameters."""

    def __call__(self, statement: str, parameters: Sequence[Any] = (), /) -> int:
        """Gives the number of rows that it changed."""


Deciding = Callable[[Statements], None]


def write_row(execute: Statements, table: str, row: StoredEvent) -> None:
    """Replaces any row that is already at its position."""
    execute(
        f"INSERT INTO {table} VALUES (?, ?, ?, ?) ON CONFLICT (originator_id, originator_version) "
        "DO UPDATE SET topic = excluded.topic, state = excluded.state",
        (cast(UUID, row.originator_id).hex, row.originator_version, row.topic, row.state),
    )


def delete_row(execute: Statements, table: str, stream: UUID, version: int) -> None:
    execute(f"DELETE FROM {table} WHERE originator_id = ? AND originator_version = ?", (stream.hex, version))


class UnusableStore(Exception):
    """The database cannot be opened, or was written by a newer Greffier."""


class UnreadableStore(UnusableStore):
    """It cannot be opened because it is damaged."""


class Database(ABC):
    events: AggregateRecorder
    snapshots: AggregateRecorder
    version: int

    def __init__(self, games: Games, *, read_only: bool) -> None:
        self.is_read_only = read_only
        self.games = games
        """Those with which its rows are read."""
        self.broken_entries: dict[str, int] = {}
        """By campaign, a damaged entry that this process has met, which may be the one after the last."""
        self.left_by_erasures: dict[tuple[str, int], Mapping[int, str]] = {}
        """By campaign and erasure, the digests that it lists. Reading megabytes of them for each line would be slow."""
        self.mending: dict[str, Lock] = {}
        """By campaign, held by the thread that rebuilds its derived rows."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def append(self, events: Sequence[StoredEvent], snapshots: Sequence[StoredEvent] = ()) -> None:
        """Store all of them durably, or none. It never retries: a retry would hide a lost acknowledgement.

        An entry must follow a stored one, or a process that had not heard of a deletion would write on.
        """

    @abstractmethod
    def load(self, rows: Iterable[TableRow], *, replace: str | None = None, deciding: Deciding | None = None) -> None:
        """Store any number of rows, all or none, without holding up other writers while `rows` is produced.

        With a campaign to `replace`, a row overwrites the one in its position, its stream's snapshots go from there on,
        and that campaign's read models are left to forget what its appended entry erases.
        Without one, `deciding` runs in the transaction that stores them, and may raise. Queries miss them till then.
        """

    @abstractmethod
    def delete(self, journal: UUID, written: Callable[[], Collection[UUID]]) -> None:
        """Remove a campaign's streams, snapshots, read models and owner, all or none.

        `written` gives the streams that it has written to since the last call. It is asked again at the very end, when
        nothing can be appended, so that a campaign in which someone keeps playing can be deleted too.
        """

    @abstractmethod
    def projecting(self, campaign: str) -> AbstractContextManager[Statements]:
        """A transaction on derived data. It never overlaps that campaign's deletion, or a load that replaces it."""

    def drop_read_models(self, campaign: str) -> None:
        with self.projecting(campaign) as execute:
            execute(DROP_READ_MODELS, (campaign,))
        self.sweep()

    def sweep(self) -> None:
        """Remove the cells of dropped read models, a few at a time."""
        some = f"SELECT part, name FROM {READ_MODELS} WHERE build = ? ORDER BY part, name LIMIT 1 OFFSET ?"
        for (build,) in self.query(f"SELECT build FROM {TRACKING} WHERE campaign = ''"):
            while last := self.query(some, (build, _CELLS_SWEPT_AT_ONCE)):
                start = time.monotonic()
                with self.projecting("") as execute:
                    execute(f"DELETE FROM {READ_MODELS} WHERE build = ? AND (part, name) < (?, ?)", (build, *last[0]))
                rest_after(start)
            with self.projecting("") as execute:
                execute(f"DELETE FROM {READ_MODELS} WHERE build = ?", (build,))
                execute(f"DELETE FROM {TRACKING} WHERE campaign = '' AND build = ?", (build,))

    def is_scrubbed(self) -> bool:
        return not self.query(UNFORGOTTEN)

    def scrub(self) -> None:
        """Clear the store's files of what was erased or deleted, if they may still hold it and the engine lets us.

        It waits for no read model: while one has words to forget, the files are left for a later call.
        """
        self.sweep()

    def compact(self) -> None:  # noqa: B027
        """Write the files again with no free space, if the engine needs that. Every writer waits."""

    @abstractmethod
    def dump(self) -> Iterator[TableRow]:
        """Every row, as of one moment."""

    @abstractmethod
    def select_streams(self, streams: Sequence[UUID]) -> list[StoredEvent]:
        """Several short streams at once, each in order."""

    @abstractmethod
    def moved(self, heads: Mapping[UUID, int]) -> list[UUID]:
        """Those of the streams whose last version is not the given one. It is 0 for one that is empty."""

    def hints(self) -> Hints:
        """A channel to the other processes on this store. Call it on the event loop."""
        return Hints()

    @abstractmethod
    def structural_damage(self) -> str | None:
        """What the engine finds wrong with its own pages. It reads them all."""

    @abstractmethod
    def size(self) -> int:
        """In bytes, roughly what a backup takes."""

    def evident_damage(self) -> str | None:
        """What shows without reading any."""
        return None

    def salvage(self, statement: str) -> Iterator[tuple[Any, ...]]:
        """The rows of a query, as far as they can be read."""
        with suppress(Damaged):
            yield from self.query(statement)

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def query(self, statement: str, parameters: Sequence[Any] = (), *, write: bool = False) -> list[tuple[Any, ...]]:
        """Run one statement, written with ? for its parameters."""

    def campaigns(self) -> list[str]:
        with suppress(Damaged, ValueError, LookupError, TypeError):
            rows = self.query(f"SELECT originator_id, state FROM {EVENTS} WHERE topic = '{SECRET_TOPIC}'")
            named = {orjson.loads(state)["campaign"]: stream for stream, state in rows}
            if [keyring_stream(campaign) for campaign in named] == [UUID(str(stream)) for stream, _ in rows]:
                return sorted(named)
        return self.search_campaigns()

    def search_campaigns(self) -> list[str]:
        """Slowly, by every trace that one leaves, since damage may have taken any of them."""

        def streams(condition: str) -> Iterator[UUID]:
            for (stream,) in self.salvage(f"SELECT originator_id FROM {EVENTS} WHERE {condition}"):
                with suppress(ValueError):
                    yield UUID(str(stream))

        keyrings = set(streams("originator_version = 0"))
        found = {stream.hex for stream in streams("originator_version = 1") if keyring_stream(stream.hex) in keyrings}
        found |= {stream.hex for stream in streams(f"topic = '{ENTRY_TOPIC}' AND originator_version <= 2")}
        for stream, state in self.salvage(f"SELECT originator_id, state FROM {EVENTS} WHERE topic = '{SECRET_TOPIC}'"):
            with suppress(ValueError, LookupError, TypeError):
                if keyring_stream(campaign := orjson.loads(state)["campaign"]) == UUID(str(stream)):
                    found.add(campaign)
        return sorted(found)

    def ping(self) -> None:
        self.query(f"SELECT 1 FROM {META} LIMIT 1")

    def find_setting(self, name: str) -> str | None:
        return next((str(value) for (value,) in self.query(f"SELECT value FROM {META} WHERE name = ?", (name,))), None)

    def setting(self, name: str, default: str) -> str:
        """A stored setting. The first process to ask for it decides its value."""
        if self.find_setting(name) is None:
            self.query(f"INSERT INTO {META} VALUES (?, ?) ON CONFLICT DO NOTHING", (name, default), write=True)
        return self.find_setting(name) or ""

    def remember(self, name: str, value: str) -> None:
        if self.find_setting(name) != value:
            self.query(SET, (name, value), write=True)

    def forget(self, name: str) -> None:
        self.query(f"DELETE FROM {META} WHERE name = ?", (name,), write=True)

    def settings(self) -> dict[str, str]:
        return dict(self.query(f"SELECT name, value FROM {META}"))

    def settings_under(self, prefix: str) -> dict[str, str]:
        """By the rest of their names."""
        rows = self.query(f"SELECT name, value FROM {META} WHERE substr(name, 1, {len(prefix)}) = ?", (prefix,))
        return {name.removeprefix(prefix): value for name, value in rows}

    def admin_key(self) -> str:
        return self.setting("admin_key", secrets.token_urlsafe(24))

    def next_erasure_token(self) -> str:
        return max(erasure_token(datetime.now(UTC)), f"{self.find_setting(ERASED) or ''}+")  # The clock may go back.

    def set_version(self, version: int) -> None:
        self.remember("store_version", str(version))
        self.version = version

    def _require_known_version(self) -> None:
        stored = self.setting("store_version", str(STORE_VERSION))
        if not stored.isdecimal():
            raise Damaged("structure", "its version cannot be read")
        version = self.version = int(stored)
        if version > STORE_VERSION:
            self.close()
            raise UnusableStore(
                f"the store has version {version}, which is newer than this Greffier reads ({STORE_VERSION}); "
                "upgrade Greffier"
            )
