"""Small streams, stored with each entry, that answer a question without reading the journal.

They hold command ids, marks and the bounds of sessions, and can all be rebuilt from the journal.
"""

from uuid import UUID

from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.stream import stream_id
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import is_about_a_session, marks_made_by
from greffier_server.storage.engine.checksums import checked_row, content_of, passes
from greffier_server.storage.engine.database import EVENTS, Database
from greffier_server.storage.engine.slices import batched

COMMAND_ROW_TOPIC = "CommandAccepted"
COMMAND_ROW_ID_CHARS = 10
"""A command's row holds this much of its campaign's id, so that a check can tell which campaign lost an entry."""
_MARK_TOPIC = "Marked"
_MARKED_TOPIC = "EntriesMarked"
_SESSION_TOPIC = "SessionChanged"
_STREAMS_PER_STATEMENT = 500


def command_stream(campaign: str, author: str, command_id: str) -> UUID:
    return stream_id(campaign, f"command:{author}/{command_id}")


def marks_stream(campaign: str, seq: int) -> UUID:
    return stream_id(campaign, f"marks:{seq}")


def sessions_stream(campaign: str) -> UUID:
    return stream_id(campaign, "sessions")


def marked_stream(campaign: str) -> UUID:
    return stream_id(campaign, "marked")


def index_rows(campaign: str, entry: Entry) -> list[StoredEvent]:
    # Always version 1, so that the primary key refuses a command id that was already used.
    command_row, seq = command_stream(campaign, entry.author, entry.command.id), entry.seq
    rows = [checked_row(command_row, 1, COMMAND_ROW_TOPIC, {"of": campaign[:COMMAND_ROW_ID_CHARS], "seq": seq})]
    if marks := marks_made_by(entry):
        rows += (checked_row(marks_stream(campaign, on), seq, _MARK_TOPIC, mark.dump()) for on, mark in marks.items())
        rows.append(checked_row(marked_stream(campaign), seq, _MARKED_TOPIC, {"entries": sorted(marks)}))
    if is_about_a_session(entry):
        rows.append(checked_row(sessions_stream(campaign), seq, _SESSION_TOPIC, {"seq": seq}))
    return rows


def accepted_seq(row: StoredEvent) -> int | None:
    """The entry that a command's row names, unchecked. Before format 4, the row held that number alone."""
    digits = row.state.rpartition(b":")[2].rstrip(b"}") if row.topic == COMMAND_ROW_TOPIC else b""
    return int(digits) if digits.isdigit() else None


def marked_between(database: Database, campaign: str, after: int, last: int) -> set[UUID]:
    """The streams of marks to which those entries wrote."""
    lists = database.events.select_events(marked_stream(campaign), gt=after, lte=last)
    return {marks_stream(campaign, on) for row in lists for on in content_of(row)["entries"]}


def count_indexed(database: Database, campaign: str, seq: int) -> int:
    """How many marks and session bounds are stored, up to an entry. Checksums cannot reveal a missing row."""
    marked = {stream.hex for stream in marked_between(database, campaign, 0, seq)}
    count = sum(map(passes, database.events.select_events(sessions_stream(campaign), lte=seq)))
    for some in batched(marked, _STREAMS_PER_STATEMENT):
        where = f"originator_version <= ? AND originator_id IN ({','.join('?' * len(some))})"
        count += int(database.query(f"SELECT count(*) FROM {EVENTS} WHERE {where}", (seq, *some))[0][0])
    return count
