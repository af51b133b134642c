"""Between the aggregates' events and stored rows. Topics are explicit, and none is ever imported."""

from datetime import datetime
from typing import Any, cast
from uuid import UUID

import orjson
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent, Transcoder

from greffier_domain.aggregates.campaign import EntryRecorded
from greffier_domain.aggregates.stream import EventRecorded, Snapshot
from greffier_domain.events import EventRecord
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_server.storage.engine.checksums import checked_row, content_of
from greffier_server.storage.engine.database import ENTRY_TOPIC

_SNAPSHOT = "Snapshot"


class OrjsonTranscoder(Transcoder):
    def encode(self, obj: Any) -> bytes:
        return orjson.dumps(obj)

    def decode(self, data: bytes) -> Any:
        return orjson.loads(data)


class ListedTopics(Mapper[UUID]):
    def __init__(self, games: Games) -> None:
        super().__init__(OrjsonTranscoder())
        self._games = games

    def to_stored_event(self, domain_event: DomainEventProtocol[UUID]) -> StoredEvent:
        event = cast(EntryRecorded | EventRecorded | Snapshot, domain_event)
        position = event.originator_id, event.originator_version
        if isinstance(event, EntryRecorded):  # Its bytes are hashed, so they are never re-encoded.
            return StoredEvent(*position, ENTRY_TOPIC, event.entry.line)
        if isinstance(event, Snapshot):
            return checked_row(*position, f"{event.topic}{_SNAPSHOT}", {"at": event.timestamp, "state": event.state})
        record = event.record
        topic = f"{record.system}.{record.type}" if record.system else record.type
        content = {"at": event.timestamp, "after": event.previous, "on": record.on, "data": record.data}
        return checked_row(*position, topic, content)

    def to_domain_event(self, stored_event: StoredEvent) -> DomainEventProtocol[UUID]:
        position = cast(UUID, stored_event.originator_id), stored_event.originator_version
        if stored_event.topic == ENTRY_TOPIC:
            entry = Entry.from_line(stored_event.state, self._games)
            return EntryRecorded(*position, datetime.fromisoformat(entry.at), entry)
        state = content_of(stored_event)
        at = datetime.fromisoformat(state["at"])
        if "state" in state:
            return Snapshot(*position, at, stored_event.topic.removesuffix(_SNAPSHOT), state["state"])
        system, _, name = stored_event.topic.rpartition(".")
        record = EventRecord(type=name, system=system or None, on=state["on"], data=state["data"])
        return EventRecorded(*position, at, record, self._games.event(record), state["after"])
