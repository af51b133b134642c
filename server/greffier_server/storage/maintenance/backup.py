"""Backing up a whole store to one checked SQLite file, and opening such a file."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import cast
from uuid import UUID

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.journal.games import Games
from greffier_domain.support.pacing import give_way
from greffier_server.files import replace
from greffier_server.storage.campaign.mending import mend_all
from greffier_server.storage.campaign.seat_requests import SEAT_REQUESTS
from greffier_server.storage.campaign.subscribers import SUBSCRIBER
from greffier_server.storage.engine.database import (
    BACKED_UP_AT,
    META,
    ORGANISER,
    OWNER,
    STORE_VERSION,
    Database,
    TableRow,
    UnusableStore,
)
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.engine.sqlite_file import connect_as_it_is, file_uri, is_foreign, translated
from greffier_server.storage.maintenance.soundness import check_journals, refuse_damage

PARTIAL = ".partial-"
"""After a dot and a backup's name, that of the folder in which it is being written."""
_ROWS_AT_ONCE = 100
_ROWS_PER_SYNC = 5_000
"""Syncing a whole large file at its end would hold up the store's own commits on that disk."""


def back_up(database: Database, path: Path) -> list[str]:
    """Replace `path`, in one step, with the store as of one moment. Gives the campaigns that it holds.

    A damaged store is refused, so that it never replaces a good backup.
    """
    if Path(f"{path.resolve()}-wal").exists():
        raise UnusableStore(f"{path} is a database in use, which a backup would overwrite")
    if path.is_dir() or not path.parent.is_dir():
        raise UnusableStore(f"cannot write {path}: name a file in a folder that exists")
    with suppress(PersistenceError):  # An earlier backup that is past reading may be replaced.
        if path.exists() and is_foreign(path.resolve()):
            raise UnusableStore(f"{path} is another application's database, which a backup would overwrite")
    refusal = f"nothing was written to {path}"
    if database.structural_damage():
        refuse_damage(check_journals(database), refusal)
    require_room(path.parent, database.size())
    with tempfile.TemporaryDirectory(prefix=f".{path.name}{PARTIAL}", dir=path.parent) as scratch:
        partial = Path(scratch).resolve() / "backup.sqlite3"
        write_copy(database, database.dump(), partial)
        with SQLite(partial, database.games) as copy:
            report = check_journals(copy)  # Not the store, which play may have changed since.
            refuse_damage(report, refusal)
            if report.needs_mending and copy.version == STORE_VERSION:
                mend_all(copy, beside_play=False)
            campaigns = copy.campaigns()
        _drop_log(partial)
        replace(partial, path)
    sync_folder(path.parent)
    return campaigns


def write_copy(database: Database, rows: Iterable[TableRow], path: Path, *, leaves_room: bool = True) -> None:
    """A new file with those rows and the store's settings, unchecked. It takes no more room than it ends with."""
    # They are read first, so that an erasure during the copy makes it seem older, and never newer.
    left_out = BACKED_UP_AT, SEAT_REQUESTS, SUBSCRIBER
    settings = {name: value for name, value in database.settings().items() if not name.startswith(left_out)}
    SQLite(path, database.games).close()
    _drop_log(path)
    with translated(), closing(connect_as_it_is(path)) as connection:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.executemany(f"INSERT OR REPLACE INTO {META} VALUES (?, ?)", settings.items())
        for table, of_table in groupby(rows, itemgetter(0)):
            values = (
                (cast(UUID, row.originator_id).hex, row.originator_version, row.topic, row.state) for _, row in of_table
            )
            while _write_some(connection, table, values):
                if leaves_room:
                    require_room(path.parent, 0)
        # Again, for a campaign that was founded between the settings and the rows.
        owners = [setting for setting in database.settings().items() if setting[0].startswith((ORGANISER, OWNER))]
        connection.executemany(f"INSERT OR REPLACE INTO {META} VALUES (?, ?)", owners)


def _write_some(connection: sqlite3.Connection, table: str, values: Iterator[tuple[object, ...]]) -> bool:
    before = connection.total_changes
    with connection:
        connection.execute("BEGIN")
        for _ in range(_ROWS_PER_SYNC // _ROWS_AT_ONCE):
            give_way()
            connection.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?)", islice(values, _ROWS_AT_ONCE))
    return connection.total_changes > before


def room_lacking(folder: Path, size: int) -> int:
    """How many bytes the disk lacks to take a file of that size and still leave room for play."""
    return max(0, size + limits.BACKUP_RESERVE_BYTES - shutil.disk_usage(folder).free)


def require_room(folder: Path, size: int) -> None:
    if lacking := room_lacking(folder, size):
        raise UnusableStore(
            f"the disk of {folder} lacks {-(-lacking // 10**6)} MB for a backup that leaves room for play"
        )


@contextmanager
def opened_backup(path: Path, games: Games) -> Iterator[Database]:
    """A scratch copy, since opening a store writes to it and a backup must stay as it is."""
    if not path.is_file():
        raise UnusableStore(f"there is no backup at {path}")
    with tempfile.TemporaryDirectory(prefix="greffier-restore-") as scratch:
        copied = Path(scratch) / "backup.sqlite3"
        try:
            with (
                closing(sqlite3.connect(f"{file_uri(path.resolve())}?mode=ro", uri=True)) as source,
                closing(sqlite3.connect(copied)) as target,
            ):
                source.execute(f"SELECT 1 FROM {META}")
                source.backup(target)
            _drop_log(copied)  # It is a backup, even if it was once opened as a store.
        except (sqlite3.Error, PersistenceError) as error:
            raise UnusableStore(f"{path} is not a Greffier backup, or is damaged: {error}") from error
        with SQLite(copied, games) as backup:
            yield backup


def _drop_log(path: Path) -> None:
    """Turn the write-ahead log off, which is how `is_backup` knows a backup."""
    with translated(), closing(connect_as_it_is(path)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")


def sync_folder(folder: Path) -> None:
    """Make a rename durable, where the system lets a folder be opened: Windows does not."""
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
