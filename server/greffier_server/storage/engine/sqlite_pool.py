"""The library's pool and recorder, on connections of ours that only read."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteConnection, SQLiteConnectionPool, SQLiteDatastore

from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.sqlite_file import translated


class Pool(SQLiteConnectionPool):
    """The library's own would switch the file to WAL."""

    def __init__(self, connect: Callable[[], sqlite3.Connection], may_keep: Callable[[], bool]) -> None:
        super().__init__(db_name="")
        self._connect, self._may_keep = connect, may_keep

    def _create_connection(self) -> SQLiteConnection:
        may_keep, connection = self._may_keep(), self._connect()
        connection.row_factory = sqlite3.Row
        return (SQLiteConnection if may_keep else _UsedOnce)(connection, max_age=None)


class _UsedOnce(SQLiteConnection):
    """While a connection that was opened on a full disk stays open, its process cannot write."""

    closing = True


class Recorder(SQLiteAggregateRecorder):
    """The pool's connections only read, so rows are inserted by `append`."""

    def __init__(self, datastore: SQLiteDatastore, table: str, append: Callable[[Sequence[StoredEvent]], None]) -> None:
        super().__init__(datastore, table)
        self._append = append

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        self._append(stored_events)

    def select_events(self, originator_id: UUID | str, **bounds: Any) -> Sequence[StoredEvent]:
        with translated():
            return super().select_events(originator_id, **bounds)

    def convert_originator_id(self, originator_id: str) -> UUID:
        return stream_of(originator_id)


def stream_of(stored: str) -> UUID:
    try:
        return UUID(stored)
    except (ValueError, TypeError, AttributeError):
        raise Damaged("structure", "a row has lost its key") from None
