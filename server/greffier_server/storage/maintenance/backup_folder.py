"""A store's automatic backups: their names, when one is due, and which are kept. Every call blocks.

The folder is the only record, so any number of processes may share it. A backup's name holds its store's id, and the
store's location relative to the folder. So the backups of another store are never removed, even if that store is a copy
of this one or has replaced it.
"""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterator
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
from greffier_domain.journal.games import Games
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.engine.database import (
    BACKED_UP_AT,
    ERASED,
    ORGANISER,
    STORE_VERSION,
    Database,
    UnusableStore,
    erasure_token,
)
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.maintenance.backup import PARTIAL, back_up, room_lacking
from greffier_server.storage.maintenance.soundness import check_journals

STORE_ID = "store_id"
_MOMENT = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"(.+)-(\d{8}-\d{6}-\d{3})-([0-9a-f]{4})([0-9a-f]{8})(\.backup|\.format-\d+\.backup|\.damaged)")
_BACKUP, _DAMAGED = ".backup", ".damaged"
_ABANDONED = timedelta(hours=1)


class Saved(NamedTuple):
    at: datetime
    path: Path
    store: str
    ending: str
    is_from_here: bool
    """Whether it was made of a store with this one's name and place."""

    @property
    def is_set_aside(self) -> bool:
        """It holds what a restore dropped."""
        return self.ending == _DAMAGED


class _Contents(NamedTuple):
    erased: str
    heads: dict[str, int]
    organisers: dict[str, str]


@dataclass(frozen=True, slots=True)
class BackupFolder:
    path: Path
    name: str
    """Of the store's file or database."""
    place: str = "0000"

    @classmethod
    def of(cls, settings: StoreSettings) -> Self | None:
        """None if no automatic backup is made."""
        store, named = settings.path, settings.backups
        if (named or "").lower() == "off":
            return None
        if store:
            folder = Path(named).expanduser().resolve() if named else store.parent / "backups"
            way = os.path.relpath(store, folder) if store.drive == folder.drive else str(store)
            return cls(folder, store.stem, hashlib.sha256(os.fsencode(way)).hexdigest()[:4])
        name = re.sub(r"\W", "", urlsplit(settings.database or "").path) or "postgresql"
        return cls(Path(named).expanduser().resolve(), name) if named else None

    def backups(self, database: Database | None) -> list[Saved]:
        return [saved for saved in self.restorable(database) if not saved.is_set_aside]

    def restorable(self, database: Database | None) -> list[Saved]:
        """The latest first, also from before it was moved. With no id to go by, those of any store in its place."""
        store = None
        with suppress(PersistenceError):
            store = database and database.find_setting(STORE_ID)
        return [saved for saved in self._files() if (saved.store == store if store else saved.is_from_here)]

    def last_good(self, database: Database | None, games: Games, campaigns: Collection[str] = ()) -> Saved | None:
        """For the whole store, or for some campaigns, of which it holds at least one."""
        for saved in self.backups(database):
            is_of_use = not campaigns or not _contents(saved, games).heads.keys().isdisjoint(campaigns)
            if is_of_use and is_sound(saved, games, campaigns):
                return saved
        return None

    def gone_back(self, database: Database) -> dict[str, int]:
        """The campaigns that are shorter than in the latest backup, each with its length."""
        heads = _contents(latest, database.games).heads if (latest := self.latest(database)) else {}
        moved = database.moved({UUID(campaign): head for campaign, head in heads.items()})
        lengths = {stream.hex: last_seq(database, stream.hex) for stream in moved}
        return {campaign: length for campaign, length in lengths.items() if 0 < length < heads[campaign]}

    def holds_erased_words(self, database: Database) -> bool:
        erased = database.find_setting(ERASED) or ""
        return any(_contents(saved, database.games).erased < erased for saved in self._own(database))

    def is_behind(self, database: Database) -> bool:
        """Whether the store has changed since its latest backup. An empty one needs none."""
        latest = self.latest(database)
        _, heads, organisers = _contents(latest, database.games) if latest else _Contents("", {}, {})
        if set(database.campaigns()) != heads.keys() or database.settings_under(ORGANISER) != organisers:
            return True
        return bool(database.moved({UUID(campaign): head for campaign, head in heads.items()}))

    def latest(self, database: Database) -> Saved | None:
        return next((saved for saved in self._own(database) if saved.ending != _DAMAGED), None)

    def make(self, database: Database) -> Path:
        """Earlier backups are removed once this one is checked and synced, or first if it needs their room."""
        ending = _BACKUP if database.version == STORE_VERSION else f".format-{database.version}{_BACKUP}"
        path = self._new_path(database, ending)
        self._clear_partials(database)
        self._make_room(database)
        back_up(database, path)
        if database.find_setting("store_version") != str(database.version):  # Another process has upgraded it.
            path.unlink()
            return latest.path if (latest := self.latest(database)) else self.path
        self._prune(database, path)
        return path

    def place_for_damaged(self, database: Database) -> Path:
        """For what a restore drops. It stays until an erasure, since it holds the same words as a backup."""
        return self._new_path(database, _DAMAGED)

    def _new_path(self, database: Database, ending: str) -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        store = database.setting(STORE_ID, secrets.token_hex(4))
        # After every earlier one, even if the clock was set back.
        at = max([datetime.now(UTC), *(saved.at + timedelta(milliseconds=1) for saved in self._files())])
        return self.path / f"{self.name}-{at.strftime(_MOMENT)[:-3]}-{self.place}{store}{ending}"

    def _own(self, database: Database) -> list[Saved]:
        store = database.find_setting(STORE_ID)
        return [saved for saved in self._files() if saved.store == store and saved.is_from_here]

    def _files(self) -> list[Saved]:
        files = []
        for path in self._paths():
            if found := _NAME.fullmatch(path.name):
                name, moment, place, store, ending = found.groups()
                at = datetime.strptime(moment, _MOMENT).replace(tzinfo=UTC)
                files.append(Saved(at, path, store, ending, (name, place) == (self.name, self.place)))
        return sorted(files, reverse=True)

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
            elif saved.is_set_aside:
                stays = True  # It is the only copy of some play.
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

    def _clear_partials(self, database: Database) -> None:
        """Those that a crash left. Another process may be writing a recent one, which is of no use after an erasure."""
        store, erased = f"{self.place}{database.find_setting(STORE_ID)}", database.find_setting(ERASED) or ""
        names = re.compile(rf"\.{re.escape(self.name)}-([\d-]+)-{store}\..*{PARTIAL}.*")
        for path in list(self._paths()):
            if found := names.fullmatch(path.name):
                begun = datetime.strptime(found[1], _MOMENT).replace(tzinfo=UTC)
                if begun < datetime.now(UTC) - _ABANDONED or erasure_token(begun) < erased:
                    shutil.rmtree(path, ignore_errors=True)


def is_automatic_backup(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def is_sound(saved: Saved, games: Games, campaigns: Collection[str] = ()) -> bool:
    """As a whole, or for those campaigns."""
    with suppress(UnusableStore, PersistenceError), SQLite(saved.path, games, read_only=True) as backup:
        report = check_journals(backup)
        return not (report.about(campaigns) if campaigns else report).lasting_damage
    return False


@lru_cache(maxsize=64)
def _contents(saved: Saved, games: Games) -> _Contents:
    """One that cannot be read is taken to hold no campaign, and every word that was erased after it was made."""
    with suppress(UnusableStore, PersistenceError, ValueError), SQLite(saved.path, games, read_only=True) as backup:
        settings = backup.settings()
        backed_up = {name: value for name, value in settings.items() if name.startswith(BACKED_UP_AT)}
        heads = {name.removeprefix(BACKED_UP_AT): int(head) for name, head in backed_up.items()}
        return _Contents(settings.get(ERASED, ""), heads, backup.settings_under(ORGANISER))
    return _Contents(erasure_token(saved.at), {}, {})
