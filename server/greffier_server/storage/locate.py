"""From a `--database` value to an open database."""

from pathlib import Path

from platformdirs import user_data_path

from greffier_server.storage.database import Database, UnusableStore
from greffier_server.storage.sqlite import SQLite


def open_database(location: str | None, *, create: bool = True) -> Database:
    if location and location.startswith(("postgresql://", "postgres://")):
        from greffier_server.storage.postgres import Postgres  # Loading libpq is slow, and most tables never need it.

        return Postgres(location)
    if location and "://" in location:
        raise UnusableStore(f"“{location.partition('://')[0]}://” is unknown: give a file's path, or postgresql://...")
    path = Path(location).expanduser() if location else user_data_path("greffier") / "greffier.sqlite3"
    if not create and not path.exists():
        raise UnusableStore(f"there is no database at {path}")
    return SQLite(path)
