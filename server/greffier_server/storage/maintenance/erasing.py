"""Taking words, or a whole campaign, out of the store. Each takes effect at one moment, or not at all."""

from collections.abc import Iterator
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from uuid import UUID

from eventsourcing.persistence import IntegrityError, PersistenceError

from greffier_domain.commands.privacy import EraseMember, Erasing
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.signatures import Signature
from greffier_domain.journal.signers import by_its_device
from greffier_projections.audit.erasure import Erasure
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_server.storage.campaign import seat_requests
from greffier_server.storage.campaign.aggregates import Aggregates
from greffier_server.storage.campaign.draft import Draft
from greffier_server.storage.campaign.indexes import marked_between, marked_stream, marks_stream, sessions_stream
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.subscribers import Subscribers
from greffier_server.storage.engine.database import (
    APPENDED,
    EVENTS,
    EXPECTED,
    UNFORGOTTEN,
    Database,
    TableRow,
    keyring_stream,
)
from greffier_server.storage.maintenance.entry_streams import entries_or_none, left_by, streams_of
from greffier_server.storage.maintenance.transfer import Rebuild, table_rows
from greffier_server.storage.queries.projecting import forget_erased


def store_erasure(
    draft: Draft, author: str, sent: SentCommand, kind: type[Erasing], signature: Signature | None = None
) -> None:
    """Write every row again from the first entry that loses words, and append the erasure's own entry."""
    world, journal = draft.aggregates.world, draft.journal
    if signature:  # Before any work is done.
        by_its_device(world.register, author, signature)
    erasure = Erasure(world, journal, author, sent, kind)
    past = journal.until(erasure.first - 1)

    with ScratchJournal(world.campaign, world.games, past=past) as remains:
        erases = erasure.write_remains(remains)
        if remains.head.hash != world.hash:  # The campaign was restored since this process loaded it.
            raise IntegrityError("the journal has changed meanwhile")

        def rows() -> Iterator[TableRow]:
            yield EXPECTED, draft.keyring.secret_row()  # The campaign may have been deleted meanwhile.
            start = past.aggregates() if past.seq else Aggregates.blank(world.campaign, world.games)
            yield from (rebuild := Rebuild(start, remains.entries(past.seq + 1, remains.seq)))
            draft.aggregates = rebuild.aggregates
            draft.record(author, sent, signature=signature, erases=erases, history=remains)
            if kind is EraseMember:  # First, so that no scrubbing can come too early for them.
                Subscribers(draft.database, world.campaign).drop(sent.args["member"])
            yield from ((APPENDED if table == EVENTS else table, row) for table, row in table_rows(draft.rows))

        draft.database.load(rows(), replace=world.campaign)
    draft.is_stored = True
    with suppress(PersistenceError):  # The erasure is stored, and what this leaves expires.
        seat_requests.keep_only(draft.database, world.campaign, draft.aggregates.world.register.members)
    # The table's screens still hold the words, so the patch that they get starts from there.
    draft.recorded = [(world, entry, after) for _, entry, after in draft.recorded]


def delete_campaign(database: Database, campaign: str) -> None:
    """It reads the entries without loading their events, so the campaign's games need not be installed."""
    Subscribers(database, campaign).drop_all()
    while True:
        with suppress(IntegrityError):
            database.delete(UUID(campaign), _Written(Journal(database, campaign)))
            seat_requests.keep_only(database, campaign, ())
            return database.sweep()


@dataclass(slots=True)
class _Written:
    """Each call gives the streams that a campaign has written to since the last."""

    journal: Journal
    head: int = 0

    def __call__(self) -> set[UUID]:
        # The last call holds every writer, so it must not stop to give way to them.
        return Context().run(self._since, self.head) if self.head else self._since(0)

    def _since(self, known: int) -> set[UUID]:
        database, campaign, lost = self.journal.database, self.journal.campaign, set[int]()
        streams = {UUID(campaign), keyring_stream(campaign), sessions_stream(campaign), marked_stream(campaign)}
        for seq, entry in entries_or_none(self.journal, known + 1):
            if known and entry and entry.erases:
                raise IntegrityError("an erasure has written earlier rows again")
            self.head = seq
            streams |= {marks_stream(campaign, seq), *(streams_of(campaign, entry) if entry else ())}
            lost |= set() if entry else {seq}
        if known:  # Staff may have marked earlier entries meanwhile.
            streams = streams | marked_between(database, campaign, known, self.head) if self.head > known else set()
        return streams | left_by(database, campaign, lost)


def scrub(database: Database) -> None:
    """Take what was erased or deleted out of the read models, and then out of the store's files."""
    while True:
        forget_erased(database)
        database.scrub()
        if not database.query(UNFORGOTTEN):
            return
