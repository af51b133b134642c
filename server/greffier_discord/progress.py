"""The last entry posted in each channel, and the message of each entry. It stores no text that users wrote."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from greffier_discord.errors import FatalError

_TABLES = """
CREATE TABLE IF NOT EXISTS positions (channel PRIMARY KEY, start, seq, hash);
CREATE TABLE IF NOT EXISTS posts (channel, seq, part, hash, message, digest, PRIMARY KEY (channel, seq, part));
"""


@contextmanager
def open_file(path: Path, user: str) -> Iterator[sqlite3.Connection]:
    """For its owner's eyes alone, and locked for as long as it is open. Each statement is its own transaction."""
    path.touch(0o600)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as file:
        try:
            file.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            # In this locking mode, the default journal would keep the rows that were deleted last.
            file.executescript(f"PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON; {_TABLES}")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise FatalError(f"{user} is already running in this folder: it holds {path}") from None
            raise FatalError(f"cannot use {path}: {error}") from None
        yield file


def digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:16]


class Position(NamedTuple):
    start: int
    """The channel tells the entries after this one."""
    seq: int
    hash: str


class Post(NamedTuple):
    seq: int
    part: int
    hash: str
    message: str | None
    """None if it cannot be edited: Discord gave no id, or someone deleted it."""
    digest: str


class Progress:
    def __init__(self, file: sqlite3.Connection, channel: int = 0) -> None:
        self._file, self._channel = file, channel

    @property
    def position(self) -> Position | None:
        row = self._run("SELECT start, seq, hash FROM positions WHERE channel = ?").fetchone()
        return Position(*row) if row else None

    def move_to(self, position: Position) -> None:
        self._run("REPLACE INTO positions VALUES (?, ?, ?, ?)", *position)

    def posts(self, seq: int) -> list[Post]:
        query = "SELECT seq, part, hash, message, digest FROM posts WHERE channel = ? AND seq = ? ORDER BY part"
        return [Post(*row) for row in self._run(query, seq)]

    def told(self) -> dict[int, str]:
        """The hash of each entry that has a message, in order."""
        return dict(self._run("SELECT seq, hash FROM posts WHERE channel = ? AND part = 0 ORDER BY seq"))

    def keep(self, post: Post) -> None:
        self._run("REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?)", *post)

    def forget_after(self, seq: int) -> None:
        self._run("DELETE FROM posts WHERE channel = ? AND seq > ?", seq)

    def forget(self) -> None:
        self.forget_after(0)
        self._run("DELETE FROM positions WHERE channel = ?")

    def _run(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._file.execute(query, (self._channel, *values))
