"""Comparing the stored rows with those that the journal should give. It writes nothing, and play may go on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, cast
from uuid import UUID

from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.campaign import Campaign, part_kind
from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY, Snapshot, Stream, stream_id
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.versions import require_installed
from greffier_domain.refusals import Refused
from greffier_server.storage.campaign.aggregates import EPOCH, Aggregates, Rows
from greffier_server.storage.campaign.indexes import command_stream
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.campaign.streams import Streams
from greffier_server.storage.engine.checksums import content_of, passes
from greffier_server.storage.engine.damage import Damaged, naming_damage
from greffier_server.storage.engine.database import EVENTS, SNAPSHOTS, Database
from greffier_server.storage.engine.slices import batched

_BATCH_ENTRIES = 500

Progress = Callable[[Iterable[Entry], int], Iterable[Entry]]
"""Passes a journal's entries on, and is told how many there are."""
_Position = tuple[UUID, int]


class Difference(NamedTuple):
    table: str
    stream: UUID
    version: int
    seq: int
    right: StoredEvent | None
    """None if no row should be there."""
    is_harmless: bool = False
    """It is only a snapshot that was taken at another moment."""


@dataclass(slots=True)
class _Batch:
    """What some consecutive entries should have stored."""

    command_rows: dict[_Position, tuple[int, StoredEvent]] = field(default_factory=dict)
    events: dict[UUID, dict[int, StoredEvent]] = field(default_factory=lambda: defaultdict(dict))
    snapshots: dict[UUID, dict[int, StoredEvent]] = field(default_factory=lambda: defaultdict(dict))
    moments: dict[_Position, Stream] = field(default_factory=dict)


class Comparison:
    def __init__(self, database: Database, campaign: str) -> None:
        self.aggregates = Aggregates.blank(campaign, database.games)
        """As of the last entry compared."""
        self._database, self._campaign, self._journal = database, campaign, UUID(campaign)
        self._streams = Streams(database, campaign, database.snapshots)
        self._parts: set[UUID] = set()
        self._reached: dict[tuple[str, UUID], int] = {}

    def differences(self, entries: Iterable[Entry]) -> Iterator[Difference]:
        """`Damaged` if the journal is, or if the database cannot give a row at all."""
        for some in batched(entries, _BATCH_ENTRIES):
            batch = _Batch()
            for entry in some:
                self._follow(entry, batch)
            with naming_damage(self._campaign, "derived"):
                yield from self._compare(batch)
        with naming_damage(self._campaign, "derived"):
            yield from self._past_the_end()

    def _follow(self, entry: Entry, batch: _Batch) -> None:
        rows = Rows()
        require_installed(self._database.games, entry.versions or {})
        after = self.aggregates = self.aggregates.after(entry, rows)
        changed = {record.on for record in entry.records if part_kind(record.on)}
        self._parts.update(stream_id(self._campaign, key) for key in changed)
        for moment in (after.campaign, *(after.parts[key] for key in changed if key in after.parts)):
            batch.moments[moment.id, moment.version] = moment
        command_row = command_stream(self._campaign, entry.author, entry.command.id)
        for row in rows.events:
            stream, version = _position(row)
            if stream == command_row:
                batch.command_rows[stream, version] = entry.seq, row
            elif stream != self._journal:
                batch.events[stream][version] = row
        for row in rows.snapshots:
            batch.snapshots[_position(row)[0]][row.originator_version] = row

    def _compare(self, batch: _Batch) -> Iterator[Difference]:
        stored = {_position(row): row for row in self._database.select_streams([key for key, _ in batch.command_rows])}
        for position, (seq, right) in batch.command_rows.items():
            if stored.get(position) != right:
                yield Difference(EVENTS, *position, seq, right)
        for stream, expected in batch.events.items():
            for version, _, due in self._unlike(EVENTS, stream, expected, max(expected)):
                yield Difference(EVENTS, stream, version, self._seq(stream, version), due)
        ends = {stream: max(expected) for stream, expected in batch.events.items() if stream in self._parts}
        for stream, end in (*ends.items(), (self._journal, self.aggregates.world.seq)):
            for version, found, due in self._unlike(SNAPSHOTS, stream, batch.snapshots[stream], end):
                is_harmless = found is None or self._restores(found, batch.moments.get((stream, version)))
                yield Difference(SNAPSHOTS, stream, version, self._seq(stream, version), due, is_harmless)

    def _unlike(
        self, table: str, stream: UUID, expected: dict[int, StoredEvent], end: int
    ) -> Iterator[tuple[int, StoredEvent | None, StoredEvent | None]]:
        stored = {row.originator_version: row for row in self._unread(table, stream, end)}
        self._reached[table, stream] = end
        for version in sorted(stored.keys() | expected.keys()):
            if not _alike(found := stored.get(version), due := expected.get(version)):
                yield version, found, due

    def _past_the_end(self) -> Iterator[Difference]:
        head = self.aggregates.world.seq
        later = [(table, *_position(row)) for table, stream in self._reached for row in self._unread(table, stream)]
        now = last_seq(self._database, self._campaign)
        for table, stream, version in later:
            if (seq := self._seq(stream, version)) <= head:
                yield Difference(table, stream, version, seq, None)
            elif seq > now:
                raise Damaged("journal", "it is missing, though rows that follow from it remain", entry=now + 1)

    def _unread(self, table: str, stream: UUID, end: int | None = None) -> Iterable[StoredEvent]:
        recorder = self._database.events if table == EVENTS else self._database.snapshots
        return recorder.select_events(stream, gt=self._reached.get((table, stream)), lte=end)

    def _seq(self, stream: UUID, version: int) -> int:
        return version // VERSIONS_PER_ENTRY if stream in self._parts else version

    def _restores(self, row: StoredEvent, moment: Stream | None) -> bool:
        """A part that has left the table has no `moment`, so its snapshot need only be readable."""
        games = self._database.games
        with suppress(Damaged, Refused), naming_damage(self._campaign, "derived"):
            snapshot = self._streams.read(row)
            assert isinstance(snapshot, Snapshot)
            if moment is None:
                return True
            is_campaign = isinstance(moment, Campaign)
            loaded = Campaign.empty(self._campaign, games, EPOCH) if is_campaign else moment.blank(moment.id, EPOCH)
            loaded.restore(snapshot.state, games)
            return loaded.dump() == moment.dump()
        return False


def _position(row: StoredEvent) -> _Position:
    return cast(UUID, row.originator_id), row.originator_version


def _alike(found: StoredEvent | None, due: StoredEvent | None) -> bool:
    """The order of keys means nothing, and differs between play and a rebuild."""
    if found is None or due is None or found.topic != due.topic:
        return False
    return found.state == due.state or (passes(found) and content_of(found) == content_of(due))
