"""The Campaign aggregate. Its stream is the journal, and its version is the last entry's `seq`."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from eventsourcing.domain import AggregateEvent

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.duel import Duel
from greffier_domain.aggregates.scene import Scene
from greffier_domain.aggregates.stream import SNAPSHOT_INTERVAL, Part, Stream, version_after
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import is_about_a_session, marks_made_by
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key, as_key
from greffier_domain.support.merge import Json

_PARTS: dict[str, type[Part]] = {"character": Character, "scene": Scene, "duel": Duel}
_LARGE_ENTRY_EVENTS = 32


def part_kind(key: Key) -> type[Part] | None:
    """The aggregate that holds the state with this key, or None if the Campaign does."""
    return _PARTS.get(key.kind)


@dataclass(frozen=True)
class EntryRecorded(AggregateEvent):
    entry: Entry

    def apply(self, aggregate: Any) -> None:
        aggregate.follow(self.entry)


class Campaign(Stream):
    TOPIC_NAME = "Campaign"

    own: World
    """The head, the seeds and the campaign's own states."""

    @classmethod
    def empty(cls, campaign: str, games: Games, at: datetime) -> Self:
        blank = cls.blank(UUID(campaign), at)
        blank.own = World(campaign, games)
        return blank

    def __init__(self) -> None:
        super().__init__()
        self.parts: Mapping[Key, int] = {}
        """Its live characters, scenes and duels, each with the version that it has reached."""
        self.indexed = 0
        """How many marks and bounds of sessions its entries have made."""
        self._last_entry_events = 0

    def record(self, entry: Entry, at: datetime) -> EntryRecorded:
        recorded = EntryRecorded(self.id, entry.seq, at, entry)
        recorded.mutate(self)
        return recorded

    def follow(self, entry: Entry) -> None:
        own_events, lives, versions = [], {}, dict[Key, int]()
        for event in entry.loaded_events:
            key = as_key(event.on)
            if part_kind(key) is None:
                own_events.append(event)
                continue
            versions[key] = version_after(versions.get(key) or self.parts.get(key, 0), entry.seq)
            if event.lives is not None:
                lives[key] = event.lives
        if versions:
            parts = {**self.parts, **versions}
            for key in versions:
                if not lives.get(key, key in self.parts):
                    del parts[key]
            self.parts = parts
        self.indexed += len(marks_made_by(entry)) + is_about_a_session(entry)
        states = self.own.with_events(own_events) if own_events else self.own.states
        self.own = self.own.at(entry, states)
        self._last_entry_events = len(entry.events)

    def is_snapshot_due(self) -> bool:
        """Also after a large entry, such as an import, which later loads would otherwise read again."""
        return self.version % SNAPSHOT_INTERVAL == 0 or self._last_entry_events >= _LARGE_ENTRY_EVENTS

    def dump(self) -> Json:
        return {
            **self.own.dump(),
            "parts": {str(key): self.parts[key] for key in sorted(self.parts)},
            "indexed": self.indexed,
        }

    def restore(self, data: Json, games: Games) -> None:
        self.own, self.indexed = World.load(data, games), data["indexed"]
        self.parts = {as_key(key): version for key, version in data["parts"].items()}
