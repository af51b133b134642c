"""Finding damage in a store, from its bytes alone: no game has to be installed."""

from uuid import UUID

import orjson

from greffier_domain.journal.chain import BrokenChain, Chain
from greffier_server.storage.database import ENTRY_TOPIC, Database
from greffier_server.storage.journal import Journal


def find_damage(database: Database) -> str | None:
    """The first thing that would keep a campaign from opening, in words."""
    journals: set[str] = set()
    unreadable = None
    for table, row in database.dump():
        if row.topic == ENTRY_TOPIC:
            journals.add(UUID(str(row.originator_id)).hex)
        elif not (row.topic.isprintable() and _is_json(row.state)):
            unreadable = f"a row of {table} is unreadable (stream {row.originator_id}, {row.originator_version})"
    for campaign in sorted(journals):
        if seq := _first_broken_entry(Journal(database, campaign)):
            return f"entry {seq} of the campaign {campaign} does not match its hash"
    if unreadable:
        return unreadable
    if halved := sorted(journals ^ set(database.campaigns())):
        return f"the campaign {halved[0]} has lost its {'keyring' if halved[0] in journals else 'journal'}"
    return None


def _first_broken_entry(journal: Journal) -> int | None:
    chain = Chain()
    try:
        for line in journal.lines(1, journal.seq):
            chain.follow(line)
        chain.finish()
    except BrokenChain as broken:
        return broken.seq
    return None


def _is_json(state: bytes) -> bool:
    try:
        orjson.loads(state)
    except orjson.JSONDecodeError:
        return False
    return True
