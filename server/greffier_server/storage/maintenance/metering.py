"""What each organiser uses of their limits, and the check on a new campaign as it is stored. Every call blocks.

Storage is the bytes of their journals. No total is stored, so none can be wrong after a crash or a restore, and play
writes nothing more. A process counts a journal once, and from then on only what it gains.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Literal, NamedTuple
from uuid import UUID

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import ENTRY_TOPIC, Database, Statements, TableRow
from greffier_server.storage.maintenance import organisers
from greffier_server.storage.maintenance.organisers import BAD_KEY, Organiser

NO_PLACE = Refusal(
    "limit_reached",
    Text(
        "Vous avez autant de campagnes que l’hébergeur le permet ({limit}). Exportez-en une puis supprimez-la, ou "
        "demandez-lui de relever cette limite.",
        "You have as many campaigns as the host allows ({limit}). Export one and delete it, or ask the host to raise "
        "that limit.",
    ),
)
NO_ROOM = Refusal(
    "storage_full",
    Text(
        "Cette campagne ne tient pas dans ce qui reste de vos {limit} Mio. Exportez-en une autre puis supprimez-la, ou "
        "demandez plus d’espace à l’hébergeur.",
        "This campaign does not fit in what is left of your {limit} MiB. Export another and delete it, or ask the host "
        "for more storage.",
    ),
)

_PAGE_ROWS = 250
_ERASES = b'"erases":[{'


class _Tally(NamedTuple):
    deed: str
    seq: int = 0
    size: int = 0


@dataclass(frozen=True, slots=True)
class Use:
    organiser: Organiser
    sizes: Mapping[str, int]
    """In bytes, by campaign."""

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def left(self) -> int:
        return self.organiser.storage_mib * limits.MIB - self.size

    @property
    def storage(self) -> Literal["ok", "low", "full"]:
        is_low = 100 * self.size >= limits.STORAGE_WARNING_PERCENT * self.organiser.storage_mib * limits.MIB
        return "full" if self.left <= 0 else "low" if is_low else "ok"

    def require_place(self) -> None:
        if len(self.sizes) >= self.organiser.campaigns:
            raise NO_PLACE(limit=self.organiser.campaigns)

    def require_room(self, size: int) -> None:
        if size > self.left:
            raise NO_ROOM(limit=self.organiser.storage_mib)


class Meter:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._tallies: dict[str, dict[str, _Tally]] = {}
        """By organiser and campaign. Threads replace an organiser's whole, so they need no lock."""

    def use(self, organiser: Organiser) -> Use:
        known, tallies = self._tallies.get(organiser.id, {}), {}
        for campaign, deed in organisers.deeds_of(self.database, organiser).items():
            tallies[campaign] = known[campaign] if campaign in known and known[campaign].deed == deed else _Tally(deed)
        heads = {UUID(campaign): tally.seq for campaign, tally in tallies.items()}
        for journal in self.database.moved(heads) if heads else ():
            with suppress(Damaged):  # Their other campaigns play on.
                tallies[journal.hex] = self._counted(journal, tallies[journal.hex])
        self._tallies[organiser.id] = tallies
        return Use(organiser, {campaign: tally.size for campaign, tally in tallies.items() if tally.seq})

    def _counted(self, journal: UUID, start: _Tally) -> _Tally:
        """From the first entry again if an erasure has changed those that were counted, or a restore has cut them."""
        deed, seq, size = start
        while True:
            rows = self.database.events.select_events(journal, gt=seq, limit=_PAGE_ROWS)
            lines = [row.state for row in rows if isinstance(row.state, bytes)]
            if start.seq and (any(_ERASES in line for line in lines) or (not rows and seq == start.seq)):
                return self._counted(journal, _Tally(deed))
            seq, size = rows[-1].originator_version if rows else seq, size + sum(map(len, lines))
            if len(rows) < _PAGE_ROWS:
                return _Tally(deed, seq, size)
            give_way()

    def store(self, organiser: Organiser, campaign: str, rows: Iterable[TableRow]) -> None:
        """A new campaign of theirs, with its owner, or nothing. It stops reading `rows` once they cannot fit."""
        before, size = self.use(organiser), 0
        before.require_place()

        def counted() -> Iterator[TableRow]:
            nonlocal size
            for table, row in rows:
                if row.topic == ENTRY_TOPIC:
                    before.require_room(size := size + len(row.state))
                yield table, row

        def admit(execute: Statements) -> None:
            held = organisers.hold(self.database, execute, organiser.id)
            if not held or held.digest != organiser.digest:
                raise BAD_KEY()
            use = Context().run(self.use, held)  # It holds other writers, so it must not stop to give way to them.
            use.require_place()
            use.require_room(size)
            organisers.give(execute, held, list(use.sizes), [campaign])

        self.database.load(counted(), deciding=admit)
