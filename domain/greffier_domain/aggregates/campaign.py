"""The Campaign aggregate. Its stream is the journal, and its version is the last entry's `seq`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eventsourcing.domain import AggregateEvent

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.duel import Duel
from greffier_domain.aggregates.scene import Scene
from greffier_domain.aggregates.stream import Part, Stream
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World, seeds_after
from greffier_domain.support.merge import Json

_PARTS: dict[str, type[Part]] = {"character": Character, "scene": Scene, "duel": Duel}


def part_kind(key: str) -> type[Part] | None:
    """The aggregate that holds the state with this key, or None if the Campaign does."""
    return _PARTS.get(key.partition(":")[0])


@dataclass(frozen=True)
class EntryRecorded(AggregateEvent):
    entry: Entry

    def apply(self, aggregate: Any) -> None:
        aggregate.follow(self.entry)


class Campaign(Stream):
    TOPIC_NAME = "Campaign"

    def __init__(self) -> None:
        super().__init__()
        self.own = World(self.id.hex)
        """The head, the seeds and the campaign's own states."""
        self.parts: frozenset[str] = frozenset()
        """The keys of its live characters, scenes and duels."""

    def record(self, entry: Entry, at: datetime) -> None:
        self.trigger_event(EntryRecorded, entry=entry, timestamp=at)

    def follow(self, entry: Entry) -> None:
        own_events = []
        for event in entry.loaded_events:
            if part_kind(event.on) is None:
                own_events.append(event)
            elif event.lives is not None:
                self.parts = self.parts | {event.on} if event.lives else self.parts - {event.on}
        states = self.own.with_events(own_events) if own_events else self.own.states
        self.own = World(self.own.campaign, entry.seq, entry.hash, seeds_after(self.own.seeds, entry), states)
        self.events_since_snapshot += 1

    def dump(self) -> Json:
        return {**self.own.dump(), "parts": sorted(self.parts)}

    def restore(self, data: Json) -> None:
        self.own, self.parts = World.load(data), frozenset(data["parts"])
