"""A campaign's way out to a file and back in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from uuid import UUID

import orjson
from eventsourcing.persistence import IntegrityError, OperationalError

from greffier_domain import limits
from greffier_domain.journal.entry import Entry, split_line
from greffier_domain.support.pacing import give_way
from greffier_projections.audit.campaign_file import Header
from greffier_projections.audit.own_file import own_line
from greffier_server.storage.campaign.aggregates import Aggregates, Rows
from greffier_server.storage.campaign.draft import Draft
from greffier_server.storage.campaign.indexes import marked_stream, marks_stream, sessions_stream
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import new_token
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.engine.database import EVENTS, SNAPSHOTS, Database, TableRow
from greffier_server.storage.maintenance.organisers import give_to_the_host
from greffier_server.storage.maintenance.soundness import check_journal
from greffier_server.storage.queries.reading import Reader, marked

Store = Callable[[str, Iterable[TableRow]], None]
"""Stores the rows of a new campaign as an organiser's."""


class AlreadyStored(Exception):
    def __init__(self, campaign: str) -> None:
        super().__init__(f"the campaign {campaign} already exists in this database")


@dataclass
class Imported:
    names: dict[str, str] = field(default_factory=dict)
    tokens: dict[str, str] = field(default_factory=dict)
    """A new one for each GM."""


def export_lines(journal: Journal) -> Iterator[bytes]:
    """The whole journal is checked before the first line, so that no file is begun that could not be finished."""
    journal = journal.until(journal.head())
    check_journal(journal)
    yield _header(journal).line + b"\n"
    for line in _lines_as_pinned(journal):
        yield line + b"\n"


def export_own_lines(reader: Reader) -> Iterator[bytes]:
    journal, viewer = reader.journal, reader.viewer
    check_journal(journal)
    yield _header(journal).but(member=viewer.id).line + b"\n"
    for entry, marks in marked(journal, _lines_as_pinned(journal)):
        yield own_line(entry, marks, viewer, reader.language) + b"\n"


def _lines_as_pinned(journal: Journal) -> Iterator[bytes]:
    for line in journal.lines(1, journal.seq):
        if b'"erased_by":' in line and orjson.loads(line).get("erased_by", 0) > journal.seq:
            raise OperationalError(
                "words were erased during this export, so the file would not verify: export it again"
            )
        yield line


def _header(journal: Journal) -> Header:
    last_hash, _ = split_line(next(journal.lines(journal.seq, journal.seq)))
    return Header(campaign=journal.campaign, entries=journal.seq, head=last_hash)


def table_rows(rows: Rows) -> Iterator[TableRow]:
    yield from ((EVENTS, row) for row in rows.events)
    yield from ((SNAPSHOTS, row) for row in rows.snapshots)


class Rebuild:
    """Every row that follows from a journal: the entries, the aggregates' streams, the snapshots and the indexes."""

    def __init__(self, start: Aggregates, entries: Iterable[Entry]) -> None:
        self.aggregates = start
        self._entries = entries

    def __iter__(self) -> Iterator[TableRow]:
        for entry in self._entries:
            rows = Rows()
            self.aggregates = self.aggregates.after(entry, rows)
            yield from table_rows(rows)


def import_campaign(
    database: Database, campaign: str, verified: Iterable[Entry], store: Store | None = None
) -> Imported:
    """Store all of a campaign or none of it, with new seeds for everyone and a new token for each GM."""
    if Journal(database, campaign).head() or (store and _is_spoken_for(database, UUID(campaign))):
        raise AlreadyStored(campaign)
    imported = Imported()

    def rows() -> Iterator[TableRow]:
        rebuild = Rebuild(Aggregates.blank(campaign, database.games), verified)
        yield from rebuild
        draft = Draft.founding(database, campaign)
        draft.aggregates = rebuild.aggregates
        draft.renew_seeds()
        register = draft.aggregates.world.register
        imported.names = {gm: register.members[gm].name for gm in register.gms}
        imported.tokens = {gm: new_token() for gm in register.gms}
        draft.grant(imported.tokens)
        yield from table_rows(draft.rows)

    try:
        if store:
            store(campaign, rows())
        else:
            database.load(rows(), deciding=lambda execute: give_to_the_host(execute, campaign))
    except IntegrityError:
        raise AlreadyStored(campaign) from None
    return imported


def _is_spoken_for(database: Database, journal: UUID) -> bool:
    """A file chooses its journal's stream. In one that another campaign has yet to use, it would read as damage."""
    for other in database.campaigns():
        if journal in (sessions_stream(other), marked_stream(other)):
            return True
        for seq in range(1, last_seq(database, other) + limits.ENTRIES_FORESEEN + 1):
            give_way()
            if journal == marks_stream(other, seq):
                return True
    return False
