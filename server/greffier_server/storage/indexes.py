"""Small streams, stored with each entry, that answer a question without reading the journal.

All of them follow from the journal, and `greffier rebuild` writes them again.
"""

from uuid import UUID

import orjson
from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.stream import stream_id
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import marks_made_by
from greffier_projections.views.sessions import bounds_a_session

MARKER_TOPIC = "CommandAccepted"
MARK_TOPIC = "Marked"
SESSION_TOPIC = "SessionChanged"


def command_stream(campaign: str, author: str, command_id: str) -> UUID:
    return stream_id(campaign, f"command:{author}/{command_id}")


def marks_stream(campaign: str, seq: int) -> UUID:
    return stream_id(campaign, f"marks:{seq}")


def sessions_stream(campaign: str) -> UUID:
    return stream_id(campaign, "sessions")


def index_rows(campaign: str, entry: Entry) -> list[StoredEvent]:
    # Always version 1, so that the primary key refuses a command id that was already used.
    marker = command_stream(campaign, entry.author, entry.command.id)
    rows = [StoredEvent(marker, 1, MARKER_TOPIC, b"%d" % entry.seq)]
    for seq, mark in marks_made_by(entry).items():
        rows.append(StoredEvent(marks_stream(campaign, seq), entry.seq, MARK_TOPIC, orjson.dumps(mark.dump())))
    if bounds_a_session(entry):
        rows.append(StoredEvent(sessions_stream(campaign), entry.seq, SESSION_TOPIC, b"{}"))
    return rows
