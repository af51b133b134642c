"""Opening a SQLite file: whether it is ours, and what the engine's errors mean."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from eventsourcing.persistence import IntegrityError, OperationalError, PersistenceError

from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import EVENTS, META

BUSY_SECONDS = 10


def file_uri(path: PurePath) -> str:
    """`as_uri` would make a Windows share's server the URI's authority, which SQLite refuses."""
    posix = path.as_posix()
    return f"file://{'' if posix.startswith('/') else '/'}{quote(os.fsencode(posix), safe='/:')}"


def connect(path: Path) -> sqlite3.Connection:
    # On macOS a plain fsync stops at the drive's cache.
    pragmas = ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON")
    # Only a new file can be told to give its free pages back.
    return _connect(
        file_uri(path), *(() if not path.exists() or path.stat().st_size else ("auto_vacuum = INCREMENTAL",)), *pragmas
    )


def connect_as_it_is(path: Path) -> sqlite3.Connection:
    """It leaves a backup with the kind of log that it has."""
    return _connect(file_uri(path))


def connect_to_read(path: Path) -> sqlite3.Connection:
    """It changes no byte of the file, and reads what is left of one that has lost pages."""
    # With no log there is nothing to fold into the file, and `ro` would leave an empty one behind.
    has_log = any(Path(f"{path}-{log}").exists() for log in ("wal", "journal"))
    # Without `writable_schema`, a file that is shorter than its header says is refused outright.
    pragmas = ("query_only = ON", "writable_schema = ON")
    connection = _connect(f"{file_uri(path)}?mode={'ro' if has_log else 'rw'}", *pragmas)
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if lacks_room(error):  # For the file in which readers share the log's index. Each then makes its own.
            connection.close()
            return _connect(f"{file_uri(path)}?mode=ro&readonly_shm=1", *pragmas)
    return connection


def lacks_room(error: BaseException | None) -> bool:
    """A quota, or a limit on the size of files, shows as a failure of the disk."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_foreign(path: Path) -> bool:
    """Whether it is another application's database. A blank one is nobody's."""
    with translated(), closing(connect_to_read(path)) as connection:
        names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        pragmas = [
            connection.execute(f"PRAGMA {pragma}").fetchone()[0] for pragma in ("application_id", "user_version")
        ]
    return META not in names and bool(names or any(pragmas))


def is_backup(path: Path) -> bool:
    """A store has a write-ahead log. No backup has, so that it can be read in a folder that cannot be written."""
    with translated(), closing(connect_to_read(path)) as connection:
        is_filled = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (EVENTS,)).fetchone()
        return bool(is_filled) and connection.execute("PRAGMA journal_mode").fetchone() != ("wal",)


def is_in_use(path: Path) -> bool:
    """Whether a process has it open, however damaged it is."""
    try:
        _connect(file_uri(path), "busy_timeout = 0", "locking_mode = EXCLUSIVE", "schema_version").close()
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def is_cut_short(path: Path) -> bool:
    """SQLite reads the missing end of a last page as zeros, and says nothing."""
    # The header is not read by hand: closing a file of our own would release this process's locks on the store.
    with translated(), closing(connect_to_read(path)) as connection:
        (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
        if path.stat().st_size % page_bytes:
            return True
        connection.execute("PRAGMA writable_schema = OFF")
        try:
            connection.execute("PRAGMA page_count")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    return False


@contextmanager
def translated() -> Iterator[None]:
    """SQLite's errors, and the library's wrappings of them, as a `Database` raises them."""
    try:
        yield
    except Damaged:
        raise
    except (sqlite3.Error, PersistenceError) as error:
        cause = error if isinstance(error, sqlite3.Error) else error.__cause__
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged("structure", str(error)) from error
        if isinstance(error, PersistenceError):
            raise
        raise (IntegrityError if isinstance(error, sqlite3.IntegrityError) else OperationalError)(str(error)) from error
    except UnicodeDecodeError as error:  # SQLite's own message quotes a damaged schema.
        raise Damaged("structure", "its schema cannot be read") from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with translated(), connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def _connect(uri: str, *pragmas: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.text_factory = lambda raw: raw.decode(errors="replace")  # Damaged text is then found by its reader.
    try:
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
