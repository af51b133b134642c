"""Reading one campaign, as far as a given entry. Every method blocks, so the server calls it from a thread."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from operator import attrgetter
from typing import Any, TypeVar, cast
from uuid import UUID

import orjson
from eventsourcing.application import Repository

from greffier_domain.aggregates.campaign import Campaign, part_kind
from greffier_domain.aggregates.stream import EventRecorded, Part, Snapshot, Stream, last_version_at, stream_id
from greffier_domain.amendments.recount import Recount
from greffier_domain.games import Games
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark
from greffier_domain.journal.versions import require_installed
from greffier_domain.journal.world import World
from greffier_domain.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_projections.views.sessions import session_spans
from greffier_server.storage.aggregates import EPOCH, Aggregates, InMemory
from greffier_server.storage.damage import naming_damage
from greffier_server.storage.database import Database
from greffier_server.storage.indexes import command_stream, marks_stream, sessions_stream
from greffier_server.storage.lines import LATEST as LATEST
from greffier_server.storage.lines import last_seq, read_lines
from greffier_server.storage.streams import Streams

StreamT = TypeVar("StreamT", bound=Stream)
PartT = TypeVar("PartT", bound=Part)

_NEWER_CORE = re.compile(rb'"versions":\{[^{}]*"greffier":[0-9]+[^{}]*\},"visibility":"[a-z]+"\}$')


def may_amend(line: bytes) -> bool:
    return b'"revisions":' in line


@dataclass(frozen=True, slots=True)
class Journal:
    """A `History` on a database. Stored rows never change, so its answers agree whatever is appended meanwhile."""

    database: Database
    campaign: str
    seq: int = LATEST
    recount: Recount | None = None
    in_memory: InMemory | None = None

    @property
    def games(self) -> Games:
        return self.database.games

    def until(self, seq: int) -> "Journal":
        return replace(self, seq=min(seq, self.seq))

    def head(self) -> int:
        return last_seq(self.database, self.campaign, self.seq)

    def lines(self, first: int, last: int, *, backwards: bool = False) -> Iterator[bytes]:
        return read_lines(self.database, self.campaign, first, min(last, self.seq), backwards=backwards)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        return (Entry.from_line(line, self.games) for line in self.lines(first, last))

    def entry(self, seq: int) -> Entry | None:
        return next(self.entries(seq, seq), None)

    def entry_of(self, author: str, command_id: str) -> Entry | None:
        with naming_damage(self.campaign, "derived"):
            markers = self.database.events.select_events(command_stream(self.campaign, author, command_id))
            return self.entry(int(markers[0].state)) if markers else None

    def marks(self, seq: int) -> Sequence[Mark]:
        return self._stored_marks([seq]).get(seq, ())

    def marks_to_read(self, seqs: Sequence[int]) -> dict[int, Sequence[Mark]]:
        """With the retellings that amendments of format 1 did not record. No rule needs those."""
        stored, recount = self._stored_marks(seqs), self.recount
        return {
            seq: recount.completed(seq, stored.get(seq, ()), self.seq) if recount else stored.get(seq, ())
            for seq in seqs
        }

    def with_recount(self) -> "Journal":
        def of_format_1() -> Iterator[Entry]:
            return self._amendments(takewhile(lambda line: not _NEWER_CORE.search(line), self.lines(1, self.seq)))

        return replace(self, recount=Recount(self.campaign, self, of_format_1))

    def amendments(self, first: int, last: int) -> Iterator[Entry]:
        return self._amendments(self.lines(first, last))

    def _amendments(self, lines: Iterable[bytes]) -> Iterator[Entry]:
        return filter(amendment_of, (Entry.from_line(line, self.games) for line in lines if may_amend(line)))

    def _stored_marks(self, seqs: Iterable[int]) -> dict[int, list[Mark]]:
        @cache
        def target_of(amendment: int) -> int:
            return int(orjson.loads(next(self.lines(amendment, amendment)))["command"]["args"]["entry"])

        streams = {marks_stream(self.campaign, seq): seq for seq in seqs}
        marks = defaultdict(list)
        for row in self.database.select_streams(list(streams)) if streams else ():
            if row.originator_version <= self.seq:
                with naming_damage(self.campaign, "derived", row.originator_version):
                    mark = Mark.load(orjson.loads(row.state))
                if mark.standing and not mark.target:  # Formats 1 and 2 did not store it.
                    mark = mark.but(target=target_of(mark.by))
                marks[streams[cast(UUID, row.originator_id)]].append(mark)
        return dict(marks)

    def sessions(self) -> list[Json]:
        rows = self.database.events.select_events(sessions_stream(self.campaign), lte=self.seq)
        return list(session_spans(self, (row.originator_version for row in rows)))

    def world(self, seq: int) -> World:
        return self.until(seq)._aggregates(attrgetter("changed_at")).world

    def aggregates(self) -> Aggregates:
        """The aggregates, each loaded from its own stream and snapshots unless the one in memory is the same."""
        return self._aggregates(attrgetter("version"))

    def _aggregates(self, since: Callable[[Part], int]) -> Aggregates:
        campaign = self.campaign_alone()
        require_installed(self.games, campaign.own.versions)
        pinned = self.until(campaign.version)
        held = self.in_memory.parts_at(campaign.version, since) if self.in_memory else {}
        loaded = {key: pinned.part(kind, key) for key in campaign.parts.difference(held) if (kind := part_kind(key))}
        return Aggregates.of(campaign, {key: held.get(key) or loaded[key] for key in sorted(campaign.parts)})

    def campaign_alone(self) -> Campaign:
        return self._load(Campaign.empty(self.campaign, self.games, EPOCH), self.seq)

    def part(self, kind: type[PartT], key: Key) -> PartT:
        """One character, scene or duel, even if it has ended. Its state is None if there is none."""
        give_way()
        return self._load(kind.blank(stream_id(self.campaign, key), EPOCH), last_version_at(self.seq))

    def stream(self, key: Key, *, after: int = 0, latest: int | None = None) -> list[EventRecorded]:
        """One aggregate's events since an entry, oldest first; with `latest`, only so many from the end."""
        stream, since = stream_id(self.campaign, key), last_version_at(after)
        store = Streams(self.database, self.campaign, self.database.events)
        found = store.get(stream, gt=since, lte=last_version_at(self.seq), desc=True, limit=latest)
        return cast(list[EventRecorded], list(found))[::-1]

    def _load(self, blank: StreamT, version: int) -> StreamT:
        def project(_: Any, events: Iterable[Any]) -> StreamT:
            for event in events:
                if isinstance(event, Snapshot):
                    blank.version = event.originator_version
                    blank.restore(event.state, self.games)
                else:
                    event.mutate(blank)
            return blank

        events = Streams(self.database, self.campaign, self.database.events)
        snapshots = Streams(self.database, self.campaign, self.database.snapshots)
        with naming_damage(self.campaign, "derived"):
            Repository(events, snapshot_store=snapshots).get(blank.id, version=version, projector_func=project)
        return blank
