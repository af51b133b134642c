"""A campaign's aggregates at one point of its journal, and the rows that take them to the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

from eventsourcing.domain import AggregateEvent
from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.campaign import Campaign, part_kind
from greffier_domain.aggregates.stream import Part, Stream, last_version_at, stream_id
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_server.storage.campaign.indexes import index_rows
from greffier_server.storage.engine.mapper import ListedTopics

EPOCH = datetime.fromtimestamp(0, UTC)
EARLIER_ENTRIES = 16


@dataclass(slots=True)
class Rows:
    """What one transaction stores.

    The journal's row comes first, so two processes that write at once conflict on it before they lock any other row.
    """

    events: list[StoredEvent] = field(default_factory=list)
    snapshots: list[StoredEvent] = field(default_factory=list)


@dataclass(slots=True)
class InMemory:
    """The latest aggregates that a process holds. Most of them are also those of any recent entry."""

    aggregates: "Aggregates"

    def recent(self, seq: int) -> "Aggregates | None":
        """All of them as of that entry, if it is one of the last few."""
        held = self.aggregates
        if not (seq and 0 < (back := held.world.seq - seq) <= len(held.earlier)):
            return None
        campaign, parts = held.earlier[-back]
        return Aggregates.of(campaign, dict(sorted(parts.items())))

    def parts_at(self, seq: int, since: Callable[[Part], int]) -> dict[Key, Part]:
        """Those that were already so at that entry. `since` gives the version from which a part counts as the same."""
        held, version = self.aggregates, last_version_at(seq)
        return (
            {key: part for key, part in held.parts.items() if since(part) <= version} if seq <= held.world.seq else {}
        )


@dataclass(frozen=True, slots=True)
class Aggregates:
    campaign: Campaign
    parts: Mapping[Key, Part]
    world: World
    earlier: tuple[tuple[Campaign, Mapping[Key, Part]], ...] = ()
    """As they were after each of the last few entries, which are the ones that get undone. Oldest first."""

    @classmethod
    def of(cls, campaign: Campaign, parts: Mapping[Key, Part]) -> Self:
        states = {**campaign.own.states, **{key: part.state for key, part in parts.items() if part.state}}
        return cls(campaign, parts, campaign.own.with_states(states))

    @classmethod
    def blank(cls, campaign: str, games: Games) -> Self:
        return cls.of(Campaign.empty(campaign, games, EPOCH), {})

    def after(self, entry: Entry, rows: Rows) -> "Aggregates":
        """The aggregates once `entry` is recorded. These do not change; `rows` gains what is to be stored."""
        at = datetime.fromisoformat(entry.at)
        campaign = self.campaign.copy()
        recorded: list[AggregateEvent] = [campaign.record(entry, at)]
        changed: dict[Key, Part] = {}
        for record, event in zip(entry.records, entry.loaded_events, strict=True):
            if kind := part_kind(record.on):
                if record.on not in changed:
                    changed[record.on] = self._copy(record.on, kind, at)
                recorded.append(changed[record.on].record(record, event, entry.seq, at))

        parts, states = {**self.parts, **changed}, {**self.world.states, **campaign.own.states}
        for key, part in changed.items():
            if part.state and key in campaign.parts:
                states[key] = part.state
            else:
                del parts[key]
                states.pop(key, None)
        earlier = (*self.earlier[1 - EARLIER_ENTRIES :], (self.campaign, self.parts))
        aggregates = Aggregates(campaign, parts, campaign.own.with_states(states), earlier)

        mapper = ListedTopics(self.world.games)
        rows.events += map(mapper.to_stored_event, recorded)
        streams: tuple[Stream, ...] = (campaign, *changed.values())
        for stream in streams:
            if snapshot := stream.snapshot_if_due():
                rows.snapshots.append(mapper.to_stored_event(snapshot))
        rows.events += index_rows(self.world.campaign, entry)
        return aggregates

    def _copy(self, key: Key, kind: type[Part], at: datetime) -> Part:
        # One that is not on the table is new, or comes back with its whole state in a compensating event.
        return self.parts[key].copy() if key in self.parts else kind.blank(stream_id(self.world.campaign, key), at)
