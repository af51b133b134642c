"""Reading a SQLite file whose structure is damaged, from its table alone: its indexes may be what is damaged."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import PersistenceError

from greffier_server.storage.engine.database import ENTRY_TOPIC, EVENTS, GRANT_TOPIC, META, SECRET_TOPIC
from greffier_server.storage.engine.sqlite_file import connect, connect_to_read, transaction, translated

_STREAM = re.compile("[0-9a-f]{32}")
_LAST_ROWID = 2**40
_MISSES_ONE_BY_ONE = 500


def rescue(damaged: Path, fresh: Path) -> bool:
    """Copy the journals, keyrings and settings that can be read into a new store. False if some rows cannot."""
    unread: list[str] = []
    with closing(connect(fresh)) as target, transaction(target), suppress(PersistenceError), translated():
        unread.append(EVENTS)
        with closing(connect_to_read(damaged)) as source:
            source.execute(f"SELECT 1 FROM {EVENTS} WHERE 0")
            unread.clear()
            rows = filter(_is_not_derived, _rows(source, EVENTS, unread))
            target.executemany(f"INSERT OR IGNORE INTO {EVENTS} VALUES (?, ?, ?, ?)", rows)
            settings = (row for row in _rows(source, META, []) if all(isinstance(value, str) for value in row))
            target.executemany(f"INSERT OR IGNORE INTO {META} VALUES (?, ?)", settings)
    return not unread


def _is_not_derived(row: tuple[Any, ...]) -> bool:
    stream, version, topic, state = row
    is_well_formed = isinstance(stream, str) and _STREAM.fullmatch(stream) and isinstance(version, int)
    return bool(is_well_formed and topic in (ENTRY_TOPIC, SECRET_TOPIC, GRANT_TOPIC) and isinstance(state, bytes))


def _rows(source: sqlite3.Connection, table: str, unread: list[str]) -> Iterator[tuple[Any, ...]]:
    """Past a damaged page it tries each next row, and then ever further ones, until it can read on."""
    after = misses = 0
    while after < _LAST_ROWID:
        with suppress(sqlite3.DatabaseError):
            for rowid, *row in source.execute(f"SELECT rowid, * FROM {table} WHERE rowid > ?", (after,)):
                after, misses = max(after, rowid), 0
                yield tuple(row)
            return
        after, misses = after + 1 + max(0, misses - _MISSES_ONE_BY_ONE) ** 3, misses + 1
        try:  # A scan that fails also loses the row before the one at fault.
            yield from source.execute(f"SELECT * FROM {table} WHERE rowid = ?", (after,)).fetchall()
        except sqlite3.DatabaseError:
            unread.append(table)
