"""A store's automatic backups: their names, when one is due, and which are kept. All of it blocks.

The folder is the only record, so any number of processes may share it. A name holds the store's own id, and the files
of another store are never removed.
"""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlsplit
from uuid import UUID

from eventsourcing.persistence import PersistenceError

from greffier_domain import limits
from greffier_domain.games import Games
from greffier_server.settings import StoreSettings
from greffier_server.storage.backup import PARTIAL, back_up, room_lacking
from greffier_server.storage.database import BACKED_UP_AT, ERASED, STORE_VERSION, Database, UnusableStore, erasure_token
from greffier_server.storage.soundness import check_journals
from greffier_server.storage.sqlite import SQLite

STORE_ID = "store_id"
_MOMENT = "%Y%m%d-%H%M%S-%f"
_AFTER_THE_NAME = r"-(\d{8}-\d{6}-\d{3})-([0-9a-f]{8})(\.backup|\.format-\d+\.backup|\.damaged)"
_BACKUP, _DAMAGED = ".backup", ".damaged"
_ABANDONED = timedelta(hours=1)


class Saved(NamedTuple):
    at: datetime
    path: Path
    store: str
    ending: str


class _Contents(NamedTuple):
    erased: str
    heads: dict[str, int]


@dataclass(frozen=True, slots=True)
class BackupFolder:
    path: Path
    name: str
    """Of the store's file or database."""

    @classmethod
    def of(cls, settings: StoreSettings) -> Self | None:
        """None if no automatic backup is made."""
        store, folder = settings.path, settings.backups
        if folder and folder.lower() != "off":
            name = store.stem if store else re.sub(r"\W", "", urlsplit(settings.database or "").path) or "postgresql"
            return cls(Path(folder).expanduser().resolve(), name)
        return cls(store.parent / "backups", store.stem) if store and not folder else None

    def backups(self, database: Database | None) -> list[Saved]:
        """The latest first. With no store, or one that cannot say its id, those of any store of that name."""
        return [saved for saved in self._files(database) if saved.ending != _DAMAGED]

    def last_good(self, database: Database | None, games: Games) -> Saved | None:
        return next((saved for saved in self.backups(database) if is_sound(saved, games)), None)

    def holds_erased_words(self, database: Database) -> bool:
        erased = database.find_setting(ERASED) or ""
        return any(_contents(saved, database.games).erased < erased for saved in self._own(database))

    def is_behind(self, database: Database) -> bool:
        """Whether the store has changed since its latest backup. An empty one needs none."""
        latest = self.latest(database)
        heads = _contents(latest, database.games).heads if latest else {}
        if set(database.campaigns()) != heads.keys():
            return True
        return bool(database.moved({UUID(campaign): head for campaign, head in heads.items()}))

    def latest(self, database: Database) -> Saved | None:
        return next((saved for saved in self._own(database) if saved.ending != _DAMAGED), None)

    def make(self, database: Database) -> Path:
        """Earlier ones go only once it is checked and synced, unless that alone leaves room for it."""
        ending = _BACKUP if database.version == STORE_VERSION else f".format-{database.version}{_BACKUP}"
        path = self._new_path(database.setting(STORE_ID, secrets.token_hex(4)), ending)
        self._clear_partials(database, before=datetime.now(UTC) - _ABANDONED)
        self._make_room(database)
        back_up(database, path)
        self._clear_partials(database, before=datetime.now(UTC))
        self._prune(database, path)
        return path

    def place_for_damaged(self, database: Database | None) -> Path:
        """For what a restore replaces. It stays until an erasure, since it holds the same words as a backup."""
        return self._new_path(next((saved.store for saved in self._files(database)), "0" * 8), _DAMAGED)

    def _new_path(self, store: str, ending: str) -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # After every earlier one, even if the clock was set back.
        at = max([datetime.now(UTC), *(saved.at + timedelta(milliseconds=1) for saved in self._files(None))])
        return self.path / f"{self.name}-{at.strftime(_MOMENT)[:-3]}-{store}{ending}"

    def _own(self, database: Database) -> list[Saved]:
        store = database.find_setting(STORE_ID)
        return [saved for saved in self._files(None) if saved.store == store]

    def _files(self, database: Database | None) -> list[Saved]:
        with suppress(PersistenceError):
            if database and database.find_setting(STORE_ID):
                return self._own(database)
        names = re.compile(re.escape(self.name) + _AFTER_THE_NAME)
        return sorted(
            (
                Saved(datetime.strptime(found[1], _MOMENT).replace(tzinfo=UTC), path, found[2], found[3])
                for path in self._paths()
                if (found := names.fullmatch(path.name))
            ),
            reverse=True,
        )

    def _paths(self) -> Iterator[Path]:
        with suppress(FileNotFoundError, NotADirectoryError):
            yield from self.path.iterdir()

    def _make_room(self, database: Database) -> None:
        lacking, going = room_lacking(self.path, database.size()), []
        for saved in reversed([saved for saved in self._own(database) if saved.ending == _BACKUP][1:]):
            if lacking > 0:
                lacking -= saved.path.stat().st_size
                going.append(saved.path)
        for path in going if lacking <= 0 else ():
            path.unlink(missing_ok=True)

    def _prune(self, database: Database, made: Path) -> None:
        """The latest ones stay, then the last of each earlier day, and the last of each other kind."""
        new, *earlier = (saved for saved in self._own(database) if saved.path <= made)  # Not another process's.
        erased, kept = _contents(new, database.games).erased, [new]
        for saved in earlier:
            alike = [each for each in kept if (each.ending == _BACKUP) == (saved.ending == _BACKUP)]
            if _contents(saved, database.games).erased < erased:
                stays = False
            elif saved.ending == _BACKUP:
                is_wanted = len(alike) < limits.LATEST_BACKUPS or saved.at.date() != alike[-1].at.date()
                stays = is_wanted and len(alike) < limits.BACKUPS
            else:
                stays = all(each.ending != saved.ending for each in alike)
            if stays:
                kept.append(saved)
            else:
                for log in ("-shm", "-wal", ""):  # Only a damaged store has them.
                    Path(f"{saved.path}{log}").unlink(missing_ok=True)

    def _clear_partials(self, database: Database, before: datetime) -> None:
        """Those that a crash left."""
        names = re.compile(rf"\.{re.escape(self.name)}-[\d-]+-{database.find_setting(STORE_ID)}\..*{PARTIAL}.*")
        for path in list(self._paths()):
            with suppress(FileNotFoundError):
                if names.fullmatch(path.name) and path.stat().st_mtime < before.timestamp():
                    shutil.rmtree(path, ignore_errors=True)


def is_automatic_backup(path: Path) -> bool:
    return bool(re.fullmatch(f".+{_AFTER_THE_NAME}", path.name))


def is_sound(saved: Saved, games: Games) -> bool:
    with suppress(UnusableStore, PersistenceError), SQLite(saved.path, games, read_only=True) as backup:
        return not check_journals(backup).lasting_damage
    return False


@lru_cache(maxsize=64)
def _contents(saved: Saved, games: Games) -> _Contents:
    """One that cannot be read is taken to hold no campaign, and every word that was erased after it was made."""
    with suppress(UnusableStore, PersistenceError, ValueError), SQLite(saved.path, games, read_only=True) as backup:
        settings = backup.settings()
        marks = {name: value for name, value in settings.items() if name.startswith(BACKED_UP_AT)}
        heads = {name.removeprefix(BACKED_UP_AT): int(head) for name, head in marks.items()}
        return _Contents(settings.get(ERASED, ""), heads)
    return _Contents(erasure_token(saved.at), {})
