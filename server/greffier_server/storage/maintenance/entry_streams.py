"""The streams that a campaign's entries wrote to, even entries that can no longer be read."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import cast
from uuid import UUID

import orjson

from greffier_domain.aggregates.stream import VERSIONS_PER_ENTRY, stream_id
from greffier_domain.journal.entry import Entry
from greffier_server.storage.campaign.indexes import accepted_seq, command_stream
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database


def streams_of(campaign: str, entry: Entry) -> set[UUID]:
    command_row = command_stream(campaign, entry.author, entry.command.id)
    return {command_row, *(stream_id(campaign, record.on) for record in entry.events)}


def entries_or_none(journal: Journal, first: int) -> Iterator[tuple[int, Entry | None]]:
    seq = first
    while seq <= journal.head():
        try:
            for entry in journal.entries(seq, LATEST):
                yield seq, entry
                seq += 1
        except Damaged:  # It may be about a neighbour.
            yield seq, _entry(journal, seq)
            seq += 1


def left_by(database: Database, campaign: str, lost: Collection[int]) -> set[UUID]:
    """What the unreadable entries at those seqs wrote to, found by searching the whole store."""
    if not lost:
        return set()
    command_rows, parts = set(), set()
    for _, row in database.dump():
        stream = cast(UUID, row.originator_id)
        if accepted_seq(row) in lost:
            command_rows.add(stream)
        elif row.originator_version // VERSIONS_PER_ENTRY in lost:
            with suppress(ValueError, LookupError, TypeError):
                parts.add(stream_id(campaign, orjson.loads(row.state)["on"]))
    # A command's row may not name its campaign, so it goes unless another campaign's entry wrote it.
    for other in database.search_campaigns():
        for entry in filter(None, (_entry(Journal(database, other), seq) for seq in lost)):
            command_rows -= streams_of(other, entry)
    return command_rows | parts


def _entry(journal: Journal, seq: int) -> Entry | None:
    with suppress(Damaged):
        return journal.entry(seq)
    return None
