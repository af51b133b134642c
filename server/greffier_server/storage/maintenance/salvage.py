"""Piecing together the longest valid journal from a damaged store and a backup."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from uuid import UUID

import orjson

from greffier_domain.journal.chain import BrokenChain, Chain
from greffier_domain.journal.entry import split_line, with_hash
from greffier_domain.support import proof
from greffier_server.storage.campaign.lines import LATEST
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import ENTRY_TOPIC, Database

_PAGE_ROWS = 250


def salvaged_lines(campaign: str, store: Database | None, backup: Database | None) -> Iterator[bytes]:
    """The backup has been checked. The store adds what followed it, up to the first entry that neither has whole."""
    end, shared = LATEST, _shared(campaign, store, backup)

    def lines(chain: Chain, end: int) -> Iterator[bytes]:
        saved = (line if seq <= shared else b"" for seq, line in enumerate(stored_lines(backup, campaign), 1))
        return _lines(chain, stored_lines(store, campaign), saved, end)

    while True:
        chain = Chain()
        for _ in lines(chain, end):
            pass
        if not chain.awaiting:
            return lines(Chain(), chain.seq)
        # An erased entry cannot stand without its erasure, so the backup's copy of it is needed.
        end = min(chain.seq, min(erasure for erasure, _ in chain.awaiting.values()) - 1)


def _shared(campaign: str, store: Database | None, backup: Database | None) -> int:
    """How many entries of the backup are in the store's history. They diverge if it was restored and then played on."""
    agreed, previous = 0, proof.GENESIS
    for seq, ours, saved in zip(count(1), stored_lines(store, campaign), stored_lines(backup, campaign)):
        digest, body = split_line(ours)
        if not saved:
            break
        if digest == split_line(saved)[0]:
            agreed = seq
        elif proof.chain(previous, body) == digest:
            return agreed
        previous = digest
    return LATEST


def _lines(chain: Chain, stored: Iterator[bytes], backed_up: Iterator[bytes], end: int) -> Iterator[bytes]:
    for seq, ours, saved in zip(range(1, end + 1), stored, backed_up, strict=False):
        erased_by, erases = _erasures_in(ours)
        is_erased_since = (
            bool(saved) and erased_by > _erasures_in(saved)[0] and split_line(ours)[0] == split_line(saved)[0]
        )
        line = ours if not saved or (is_erased_since and erased_by <= end) else saved
        if line is ours and not (
            with_hash(*split_line(line)) == line
            and (not erased_by or seq < erased_by <= end)
            and erases <= chain.awaiting.keys()  # Or the backup's words would be back, under an erasure of them.
        ):
            return
        awaiting = dict(chain.awaiting) if erases else chain.awaiting
        try:
            chain.follow(line)
        except BrokenChain:
            chain.awaiting = awaiting
            return
        yield line


def _erasures_in(line: bytes) -> tuple[int, set[int]]:
    """The entry that erased it, if any, and those that it erases."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if b'"erase' in line:
            data = orjson.loads(line)
            return int(data.get("erased_by", 0)), {erased["seq"] for erased in data.get("erases", ())}
    return 0, set()


def stored_lines(database: Database | None, campaign: str) -> Iterator[bytes]:
    """A journal's raw lines, unchecked. A missing or unreadable line is empty, so the iterator never ends."""
    for first in count(1, _PAGE_ROWS):
        page = _rows(database, campaign, first, first + _PAGE_ROWS - 1) if database else {}
        yield from (page.get(seq, b"") for seq in range(first, first + _PAGE_ROWS))


def _rows(database: Database, campaign: str, first: int, last: int) -> dict[int, bytes]:
    try:
        rows = database.events.select_events(UUID(campaign), gt=first - 1, lte=last)
    except Damaged:
        if first == last:
            return {}
        middle = (first + last) // 2
        return _rows(database, campaign, first, middle) | _rows(database, campaign, middle + 1, last)
    return {
        row.originator_version: row.state for row in rows if row.topic == ENTRY_TOPIC and isinstance(row.state, bytes)
    }
