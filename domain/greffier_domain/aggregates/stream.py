"""What the `eventsourcing` aggregates have in common.

A Character's, Scene's or Duel's versions are not consecutive: an event's version is its entry's `seq` times
`VERSIONS_PER_ENTRY`, plus its rank in that entry. Asking the repository for a version is then asking for a moment
of the journal. The Campaign's own stream, which has no gaps, is the lock for all of them.
"""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, cast
from uuid import UUID

from eventsourcing.domain import Aggregate, AggregateCreated, AggregateEvent, DomainEvent
from eventsourcing.utils import get_topic

from greffier_domain import events
from greffier_domain.events import EventRecord
from greffier_domain.journal.games import Games
from greffier_domain.state import State, load_state
from greffier_domain.support.merge import Json

VERSIONS_PER_ENTRY = 1_000
"""One more than `limits.EVENTS_PER_AGGREGATE`. Stored versions depend on it."""
SNAPSHOT_INTERVAL = 64


def stream_id(campaign: str, key: str) -> UUID:
    return UUID(bytes=hashlib.sha256(f"{campaign}/{key}".encode(errors="replace")).digest()[:16])


def last_version_at(seq: int) -> int:
    return (seq + 1) * VERSIONS_PER_ENTRY - 1


def version_after(version: int, seq: int) -> int:
    """That of a part's next event, in the entry at `seq`."""
    return max(version, seq * VERSIONS_PER_ENTRY) + 1


class Stream(Aggregate):
    """An aggregate that is copied before it changes, so that a failed commit leaves the cached one intact.

    Copies share what they hold, so `record` hands its event back, and nothing waits in `pending_events`.
    """

    TOPIC_NAME = ""

    @classmethod
    def blank(cls, identity: UUID, at: datetime) -> Self:
        created = AggregateCreated(identity, 0, at, get_topic(cls))
        return cast(Self, created.mutate(None))

    def __init__(self) -> None:
        self.events_since_snapshot = 0

    def copy(self) -> Self:
        twin = object.__new__(self.__class__)
        twin.__dict__ = self.__dict__.copy()
        return twin

    def is_snapshot_due(self) -> bool:
        return self.events_since_snapshot >= SNAPSHOT_INTERVAL

    def snapshot_if_due(self) -> "Snapshot | None":
        if not self.is_snapshot_due():
            return None
        self.events_since_snapshot = 0
        return Snapshot(self.id, self.version, self.modified_on, self.TOPIC_NAME, self.dump())

    def dump(self) -> Json:
        raise NotImplementedError

    def restore(self, data: Json, games: Games) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Snapshot(DomainEvent):
    topic: str
    state: Json


@dataclass(frozen=True)
class EventRecorded(AggregateEvent):
    """A domain event in an aggregate's stream. Its stored topic is the domain event's own name."""

    record: EventRecord
    event: events.Event
    previous: int
    """The version that it follows, by which a missing row shows. 0 if its aggregate was not on the table."""

    def mutate(self, aggregate: Any) -> Any:
        if (state := self.event.evolve(aggregate.state)) is not aggregate.state:
            aggregate.state, aggregate.changed_at = state, self.originator_version
        aggregate.events_since_snapshot += 1
        aggregate.version, aggregate.modified_on = self.originator_version, self.timestamp
        return aggregate


class Part(Stream):
    """A character, a scene or a duel. Its state is None before its first event, and if that event is undone."""

    def __init__(self) -> None:
        super().__init__()
        self.state: State | None = None
        self.changed_at = 0
        """A version since which the state is the same. Most rolls do not change it."""

    def record(self, record: EventRecord, event: events.Event, seq: int, at: datetime) -> EventRecorded:
        recorded = EventRecorded(self.id, version_after(self.version, seq), at, record, event, self.version)
        recorded.mutate(self)
        return recorded

    def dump(self) -> Json:
        return self.state.dump() if self.state else {}

    def restore(self, data: Json, games: Games) -> None:
        self.state = load_state(self.TOPIC_NAME.lower(), data, games) if data else None
        self.changed_at = self.version
