"""The stored lines of a journal. Each is checked against its hash before anyone reads it."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from uuid import UUID

import orjson

from greffier_domain.journal.chain import erased_digest
from greffier_domain.journal.entry import split_line, with_hash
from greffier_domain.support import proof
from greffier_domain.support.pacing import give_way
from greffier_server.storage.engine.damage import Damaged, naming_damage
from greffier_server.storage.engine.database import ENTRY_TOPIC, EVENTS, Database

LATEST = 2**40
_PAGE_ROWS = 250
_DIGESTS_KEPT = 200_000


def last_seq(database: Database, campaign: str, until: int = LATEST) -> int:
    """From the index alone, so that it is known even if that entry cannot be read."""
    statement = f"SELECT max(originator_version) FROM {EVENTS} WHERE originator_id = ? AND originator_version <= ?"
    with naming_damage(campaign, "structure"):
        return int(database.query(statement, (UUID(campaign).hex, until))[0][0] or 0)


def read_lines(database: Database, campaign: str, first: int, last: int, *, backwards: bool) -> Iterator[bytes]:
    """`Damaged` on reaching an entry that is missing, or is not what was written."""
    first = max(first, 1)
    try:
        if backwards:
            for end in range(min(last, last_seq(database, campaign)), first - 1, -_PAGE_ROWS):
                yield from _page(database, campaign, max(first, end - _PAGE_ROWS + 1), end, backwards=True)
            return
        for start in range(first, last + 1, _PAGE_ROWS):
            count = 0
            for line in _page(database, campaign, start, min(last, start + _PAGE_ROWS - 1), backwards=False):
                count += 1
                yield line
            if count < _PAGE_ROWS:
                return
    except Damaged as damage:
        if damage.entry:
            database.broken_entries[campaign] = damage.entry
        raise


def require_sound(database: Database, campaign: str, first: int, last: int) -> None:
    for _ in read_lines(database, campaign, first, last, backwards=False):
        give_way()


def require_mended(database: Database, campaign: str) -> None:
    """Refuse to append to a journal that this process has found damaged, since a restore would lose the new entries."""
    if seq := database.broken_entries.get(campaign):
        require_sound(database, campaign, seq, seq)
        if last_seq(database, campaign) == seq - 1:  # Another entry in its place would roll its seed again.
            raise Damaged("journal", "it is missing", campaign, seq)
        database.broken_entries.pop(campaign, None)


def _page(database: Database, campaign: str, first: int, last: int, *, backwards: bool) -> Iterator[bytes]:
    start = max(first - 1, 1)  # The entry before them comes too, for its hash.
    lines = _stored(database, campaign, start, last)
    follows = partial(_follows, database, campaign)
    places: Sequence[int] = range(first - start, len(lines))
    for place in reversed(places) if backwards else places:
        if not follows(seq := start + place, lines[place - 1] if place else None, lines[place]):
            if seq > 1:  # The fault may be in the previous entry's hash.
                earlier = _stored(database, campaign, max(seq - 2, 1), seq - 1)
                seq -= not follows(seq - 1, earlier[0] if seq > 2 else None, earlier[-1])
            raise Damaged("journal", "it does not match its hash", campaign, seq)
        yield lines[place]


def _stored(database: Database, campaign: str, first: int, last: int) -> list[bytes]:
    try:
        # With no upper bound, a gap at their end shows as a later row.
        rows = database.events.select_events(UUID(campaign), gt=first - 1, limit=last - first + 1)
    except Damaged as damage:
        raise Damaged("journal", damage.cause, campaign, _first_unreadable(database, campaign, first, last)) from damage
    for seq, row in enumerate(rows, first):
        if row.originator_version != seq:
            raise Damaged("journal", "it is missing", campaign, seq)
        if row.topic != ENTRY_TOPIC or not isinstance(row.state, bytes):
            raise Damaged("journal", "it cannot be read", campaign, seq)
    return [row.state for row in rows]


def _follows(database: Database, campaign: str, seq: int, previous: bytes | None, line: bytes) -> bool:
    after, (_, body) = proof.GENESIS if previous is None else split_line(previous)[0], split_line(line)
    if with_hash(proof.chain(after, body), body) == line:
        return True
    # An erased entry keeps a hash that it no longer gives. Its erasure lists what remains of it.
    try:
        erasure = int(orjson.loads(line)["erased_by"])
    except (ValueError, LookupError, TypeError):
        return False
    if not seq < erasure < LATEST:
        return False
    remains, known = erased_digest(after, line), database.left_by_erasures
    if known.get((campaign, erasure), {}).get(seq) == remains:
        return True
    listed = _left_by_erasure(database, campaign, erasure)
    if sum(map(len, list(known.values()))) > _DIGESTS_KEPT:
        known.clear()
    known[campaign, erasure] = listed
    return listed.get(seq) == remains


def _left_by_erasure(database: Database, campaign: str, seq: int) -> Mapping[int, str]:
    """Nothing but the erased lines is checked against it here, so that damage to it shows in them too."""
    try:
        (line,) = _stored(database, campaign, seq, seq)
        return {erased["seq"]: erased["digest"] for erased in orjson.loads(line)["erases"]}
    except (ValueError, LookupError, TypeError):
        return {}


def _first_unreadable(database: Database, campaign: str, first: int, last: int) -> int:
    """By reading from `first` each time, since a row of a damaged page may be found alone and not in its turn."""

    def fails_by(seq: int) -> bool:
        try:
            database.events.select_events(UUID(campaign), gt=first - 1, limit=seq - first + 1)
        except Damaged:
            return True
        return False

    return first + bisect_left(range(first, last), True, key=fails_by)
