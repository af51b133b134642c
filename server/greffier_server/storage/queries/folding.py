"""Bringing a build up to date in memory. If the store cannot be written, queries are answered from there."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.duel import Duel
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark
from greffier_domain.state import CharacterState, DuelState
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import give_way, paced
from greffier_projections.read_models.model import Cell, Changes, ReadModel
from greffier_server.protocol.problems import UNKNOWN_CAMPAIGN
from greffier_server.storage.campaign.indexes import sessions_stream
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.queries.builds import Build

ERASED_FROM = "-erased"
"""It ends what a build was made by, once that has forgotten too much."""
_CELLS_IN_MEMORY = 100_000


@dataclass(frozen=True, slots=True)
class StoredPast:
    journal: Journal
    states: dict[Key, Any] = field(default_factory=dict)

    @property
    def games(self) -> Games:
        return self.journal.games

    def head(self) -> int:
        return self.journal.head()

    def lines(self, first: int, last: int) -> Iterator[bytes]:
        return paced(self.journal.lines(first, last))

    def entry(self, seq: int) -> Entry:
        if (entry := self.journal.entry(seq)) is None:
            raise UNKNOWN_CAMPAIGN()
        return entry

    def marks(self, seqs: Sequence[int], at: int) -> Mapping[int, Sequence[Mark]]:
        return self.journal.until(at).marks_to_read(seqs)

    def character(self, key: Key, at: int) -> CharacterState | None:
        return self.journal.until(at).part(Character, key).current

    def duel(self, key: Key, at: int) -> DuelState | None:
        return self.journal.until(at).part(Duel, key).current

    def session_bound(self, at: int) -> int:
        stream = sessions_stream(self.journal.campaign)
        found = self.journal.database.events.select_events(stream, lte=at, desc=True, limit=1)
        return found[0].originator_version if found else 0

    def erased_by(self, erasures: Sequence[int]) -> set[int]:
        return {erased.seq for seq in erasures for erased in self.entry(seq).erases or ()}


class Folding:
    """The `Cells` of a build, with what has not been stored yet."""

    def __init__(self, model: ReadModel, build: Build, journal: Journal) -> None:
        """`journal` is opened after the build was read, so that it has kept nothing from before an erasure."""
        self.model, self.build, self.position = model, build, build.position
        self._past = StoredPast(journal)
        self._made_by = build.made_by
        self._changed: dict[int, dict[str, bytes | None]] = {}

    def mend(self, *, store: bool) -> None:
        """Bring the cells to today's version, and take erased words out of them."""
        model, build = self.model, self.build
        if model.upcast and 0 < build.version < model.version:
            self._replace(model.upcast(self._past, self, self.position))
            self._made_by = f"{model.version}.upcast"
        if build.erasures:
            changes = model.forget(self._past.erased_by(build.erasures), self._past, self, self.position)
            if model.forgets_too_much:
                self._made_by = self._made_by.removesuffix(ERASED_FROM) + ERASED_FROM
            if model.is_index and store:
                self.build = build.store(changes, self._made_by, self.position, in_slices=True)
                return
            self._replace(changes)
        if store and (build.erasures or self._made_by != build.made_by):
            self.store()

    def add(self, entries: Sequence[Entry]) -> None:
        by_part: dict[int, dict[str, bytes]] = {}
        for (part, name), value in self.model.fold(entries, self._past, self).items():
            by_part.setdefault(part, {})[name] = value
        for part, added in by_part.items():
            before, changed = self.named(part, added), self._changed.setdefault(part, {})
            for name, value in added.items():
                give_way()
                if name not in before or (value := self.model.merge(before[name], value)) != before[name]:
                    changed[name] = value
        self.position = entries[-1].seq

    @property
    def is_large(self) -> bool:
        return sum(map(len, self._changed.values())) > _CELLS_IN_MEMORY

    def store(self) -> None:
        # An index's directory goes last, or it could be left with a word that no block has, and no erasure finds.
        parts = sorted(self._changed.items(), reverse=True)
        changes = ((Cell(part, name), cells[name]) for part, cells in parts for name in sorted(cells))
        self.build = self.build.store(changes, self._made_by, self.position, in_slices=self.model.is_index)
        self._changed = {}

    def named(self, part: int, names: Collection[str]) -> Mapping[str, bytes]:
        changed = self._changed.get(part, {})
        stored = self.build.named(part, [name for name in names if name not in changed])
        return {**stored, **{name: value for name in names if (value := changed.get(name)) is not None}}

    def containing(self, part: int, fragment: str) -> Sequence[bytes]:
        return [value for name, value in self.beginning(part, "").items() if fragment in name]

    def beginning(self, part: int, prefix: str) -> Mapping[str, bytes]:
        cells = {**self.build.beginning(part, prefix), **self._changed.get(part, {})}
        return {name: value for name, value in cells.items() if value is not None and name.startswith(prefix)}

    def within(self, parts: range) -> Sequence[bytes]:
        cells: dict[Cell, bytes | None] = {**self.build.select("part >= ? AND part < ?", parts.start, parts.stop)}
        for part in filter(parts.__contains__, self._changed):
            cells.update((Cell(part, name), value) for name, value in self._changed[part].items())
        return [value for value in cells.values() if value is not None]

    def _replace(self, changes: Changes) -> None:
        for (part, name), value in list(changes):
            self._changed.setdefault(part, {})[name] = value
