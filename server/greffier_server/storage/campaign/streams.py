"""One campaign's streams as the library reads them, with damage named by its entry."""

from collections.abc import Iterator
from uuid import UUID

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import AggregateRecorder, EventStore, StoredEvent

from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY
from greffier_server.storage.campaign.lines import LATEST, read_lines
from greffier_server.storage.engine.damage import naming_damage
from greffier_server.storage.engine.database import ENTRY_TOPIC, Database
from greffier_server.storage.engine.mapper import ListedTopics


class Streams(EventStore[UUID]):
    """`recorder` is the database's events, or its snapshots."""

    def __init__(self, database: Database, campaign: str, recorder: AggregateRecorder) -> None:
        super().__init__(ListedTopics(database.games), recorder)
        self._database, self._campaign, self._journal = database, campaign, UUID(campaign)

    def get(
        self,
        originator_id: UUID,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Iterator[DomainEventProtocol[UUID]]:
        if originator_id == self._journal and self.recorder is self._database.events:
            assert (desc, limit) == (False, None), "the journal is loaded forwards"
            first, last = (gt or 0) + 1, LATEST if lte is None else lte
            lines = enumerate(read_lines(self._database, self._campaign, first, last, backwards=False), first)
            return (
                self.mapper.to_domain_event(StoredEvent(self._journal, seq, ENTRY_TOPIC, line)) for seq, line in lines
            )
        with naming_damage(self._campaign, "derived"):
            return map(self.read, self.recorder.select_events(originator_id, gt=gt, lte=lte, desc=desc, limit=limit))

    def read(self, row: StoredEvent) -> DomainEventProtocol[UUID]:
        """An aggregate's event, or a snapshot."""
        seq = row.originator_version // (1 if row.originator_id == self._journal else VERSIONS_PER_ENTRY)
        with naming_damage(self._campaign, "derived", seq):
            return self.mapper.to_domain_event(row)
