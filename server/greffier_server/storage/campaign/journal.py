"""Reading one campaign, as far as a given entry. Every method blocks, so the server calls it from a thread."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from itertools import takewhile
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from uuid import UUID

from eventsourcing.application import Repository

from greffier_domain.aggregates.campaign import Campaign, part_kind
from greffier_domain.aggregates.stream import EventRecorded, Part, Snapshot, Stream, last_version_at, stream_id
from greffier_domain.format1.missing_diffs import MissingDiffs
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark
from greffier_domain.journal.versions import require_installed
from greffier_domain.journal.world import World
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way
from greffier_server.storage.campaign.aggregates import EPOCH, Aggregates, InMemory
from greffier_server.storage.campaign.indexes import command_stream, count_indexed, marks_stream, sessions_stream
from greffier_server.storage.campaign.lines import LATEST as LATEST
from greffier_server.storage.campaign.lines import last_seq, read_lines
from greffier_server.storage.campaign.mending import read_mending
from greffier_server.storage.campaign.streams import Streams
from greffier_server.storage.engine.checksums import content_of
from greffier_server.storage.engine.damage import Damaged, naming_damage
from greffier_server.storage.engine.database import Database

P = ParamSpec("P")
T = TypeVar("T")
StreamT = TypeVar("StreamT", bound=Stream)
PartT = TypeVar("PartT", bound=Part)

_NEWER_CORE = re.compile(rb'"versions":\{[^{}]*"greffier":[0-9]+[^{}]*\},"visibility":"[a-z]+"\}$')


def may_amend(line: bytes) -> bool:
    return b'"revisions":' in line


def _mended(read: Callable[Concatenate["Journal", P], T]) -> Callable[Concatenate["Journal", P], T]:
    """For a method that reads derived rows."""

    @wraps(read)
    def mending(journal: "Journal", /, *args: P.args, **more: P.kwargs) -> T:
        def once() -> T:
            with naming_damage(journal.campaign, "derived"):
                return read(journal, *args, **more)

        return read_mending(journal.database, journal.campaign, once)

    return mending


@dataclass(frozen=True, slots=True)
class Journal:
    """A `History` on a database. Stored rows never change, so its answers agree whatever is appended meanwhile."""

    database: Database
    campaign: str
    seq: int = LATEST
    missing_diffs: MissingDiffs | None = None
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

    @_mended
    def entry_of(self, author: str, command_id: str) -> Entry | None:
        command_rows = self.database.events.select_events(command_stream(self.campaign, author, command_id))
        return self.entry(content_of(command_rows[0])["seq"]) if command_rows else None

    def marks(self, seq: int) -> Sequence[Mark]:
        return self._stored_marks([seq]).get(seq, ())

    def marks_to_read(self, seqs: Sequence[int]) -> dict[int, Sequence[Mark]]:
        """For display: with the diffs that amendments of format 1 did not store. No rule needs those."""
        stored, missing_diffs = self._stored_marks(seqs), self.missing_diffs
        return {
            seq: missing_diffs.completed(seq, stored.get(seq, ()), self.seq) if missing_diffs else stored.get(seq, ())
            for seq in seqs
        }

    def with_missing_diffs(self) -> "Journal":
        def of_format_1() -> Iterator[Entry]:
            return self._amendments(takewhile(lambda line: not _NEWER_CORE.search(line), self.lines(1, self.seq)))

        return replace(self, missing_diffs=MissingDiffs(self.campaign, self, of_format_1))

    def amendments(self, first: int, last: int) -> Iterator[Entry]:
        return self._amendments(self.lines(first, last))

    def _amendments(self, lines: Iterable[bytes]) -> Iterator[Entry]:
        return filter(amendment_of, (Entry.from_line(line, self.games) for line in lines if may_amend(line)))

    @_mended
    def _stored_marks(self, seqs: Sequence[int]) -> dict[int, list[Mark]]:
        streams = {marks_stream(self.campaign, seq): seq for seq in seqs}
        marks = defaultdict(list)
        for row in self.database.select_streams(list(streams)) if streams else ():
            if (mark := Mark.load(content_of(row))).by <= self.seq:
                marks[streams[cast(UUID, row.originator_id)]].append(mark)
        return dict(marks)

    @_mended
    def session_entries(self) -> list[int]:
        rows = self.database.events.select_events(sessions_stream(self.campaign), lte=self.seq)
        return [content_of(row)["seq"] for row in rows]

    @_mended
    def require_indexes(self, campaign: Campaign) -> None:
        if count_indexed(self.database, self.campaign, campaign.version) != campaign.indexed:
            raise _missing()

    def world(self, seq: int) -> World:
        return self.until(seq)._aggregates(attrgetter("changed_at")).world

    def aggregates(self) -> Aggregates:
        """The aggregates, each loaded from its own stream and snapshots unless the one in memory is the same."""
        return self._aggregates(attrgetter("version"))

    def _aggregates(self, since: Callable[[Part], int]) -> Aggregates:
        if recent := self.in_memory and self.in_memory.recent(self.seq):
            return recent
        campaign = self.campaign_alone()
        require_installed(self.games, campaign.own.versions)
        pinned = self.until(campaign.version)
        held = self.in_memory.parts_at(campaign.version, since) if self.in_memory else {}
        loaded = {
            key: pinned._part(kind, key, version)
            for key, version in campaign.parts.items()
            if key not in held and (kind := part_kind(key))
        }
        return Aggregates.of(campaign, {key: held.get(key) or loaded[key] for key in sorted(campaign.parts)})

    def campaign_alone(self) -> Campaign:
        try:
            return self._campaign()
        except Damaged as damage:
            if damage.spot != "derived":
                raise
        # A store that is only read cannot be mended, but its journal gives this without any snapshot.
        campaign = Campaign.empty(self.campaign, self.games, EPOCH)
        for entry in self.entries(1, self.seq):
            campaign.record(entry, EPOCH)
        return campaign

    @_mended
    def _campaign(self) -> Campaign:
        return self._load(Campaign.empty(self.campaign, self.games, EPOCH), self.seq)

    def part(self, kind: type[PartT], key: Key) -> PartT:
        """One character, scene or duel, even if it has ended. Its state is None if there is none."""
        return self._part(kind, key, None)

    @_mended
    def _part(self, kind: type[PartT], key: Key, reached: int | None) -> PartT:
        give_way()
        reached = reached or self._reached(key)
        part = self._load(kind.blank(stream_id(self.campaign, key), EPOCH), last_version_at(self.seq))
        is_live = bool(part.state and part.state.live)
        if (reached and reached != part.version) or (reached == 0 and is_live):
            raise _missing()
        return part

    @_mended
    def stream(self, key: Key, *, after: int = 0, latest: int | None = None) -> list[EventRecorded]:
        """One aggregate's events since an entry, oldest first; with `latest`, only so many from the end."""
        since, reached = last_version_at(after), self._reached(key)
        found = self._events(key, gt=since, lte=last_version_at(self.seq), desc=True, limit=latest)
        for event in found:
            if reached and reached != event.originator_version:
                raise _missing()
            reached = event.previous
        if (reached or 0) > since and len(found) != latest:
            raise _missing()
        return found[::-1]

    def _reached(self, key: Key) -> int | None:
        """A part's version as of `seq`, or 0 if it is off the table. None if only loading the campaign would tell."""
        held, end = self.in_memory.aggregates.campaign if self.in_memory else None, last_version_at(self.seq)
        latest = held.parts.get(key, 0) if held and self.seq <= held.version else None
        if latest and latest <= end:
            return latest
        return next((event.previous for event in self._events(key, gt=end, limit=1)), latest)

    def _events(self, key: Key, **bounds: Any) -> list[EventRecorded]:
        found = Streams(self.database, self.campaign, self.database.events).get(stream_id(self.campaign, key), **bounds)
        return cast(list[EventRecorded], list(found))

    def _load(self, blank: StreamT, version: int) -> StreamT:
        def project(_: Any, events: Iterable[Any]) -> StreamT:
            for event in events:
                if isinstance(event, Snapshot):
                    blank.version = event.originator_version
                    blank.restore(event.state, self.games)
                elif isinstance(event, EventRecorded) and event.previous not in (0, blank.version):
                    raise _missing()
                else:
                    event.mutate(blank)
            return blank

        events = Streams(self.database, self.campaign, self.database.events)
        snapshots = Streams(self.database, self.campaign, self.database.snapshots)
        Repository(events, snapshot_store=snapshots).get(blank.id, version=version, projector_func=project)
        return blank


def _missing() -> Damaged:
    return Damaged("derived", "a row is missing")
