"""The backups that the host's page offers, and what each would change. Every call blocks."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from greffier_domain.refusals import Refusal, malformed
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.lines import last_seq
from greffier_server.storage.engine.damage import Damaged
from greffier_server.storage.engine.database import Database, UnusableStore
from greffier_server.storage.maintenance.backup import opened_backup
from greffier_server.storage.maintenance.backup_folder import BackupFolder
from greffier_server.storage.maintenance.catalogue import list_campaigns

UPLOADED = "uploaded"

NO_SUCH_BACKUP = Refusal(
    "not_found",
    Text(
        "Cette sauvegarde n’existe plus : une plus récente l’a remplacée. Rechargez la page.",
        "That backup is gone: a later one has replaced it. Load the page again.",
    ),
    "missing",
)
NOT_A_BACKUP = malformed(
    "bad_backup",
    "Ce n’est pas une sauvegarde que ce Greffier sait lire. Un fichier .jsonl passe par « Importer une campagne ». "
    "Détail technique : {cause}",
    "This is not a backup that this Greffier can read. A .jsonl file goes to “Import a campaign”. In detail: {cause}",
)


class Restore(NamedTuple):
    """With no `backup`, whatever is damaged is mended from the last good one."""

    backup: Path | None = None
    campaigns: tuple[str, ...] = ()


class Backups:
    def __init__(self, settings: StoreSettings) -> None:
        self._folder = BackupFolder.of(settings)
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def listed(self, database: Database) -> list[Json]:
        """The latest first."""
        found = []
        for saved in self._folder.restorable(database) if self._folder else ():
            with suppress(OSError):
                size = saved.path.stat().st_size
                found.append({"name": saved.path.name, "at": saved.at, "bytes": size, "set_aside": saved.is_set_aside})
        return found

    def path_of(self, database: Database, name: str) -> Path:
        known = [saved.path for saved in self._folder.restorable(database)] if self._folder else []
        for path in [*known, *([Path(self._scratch.name, UPLOADED)] if self._scratch else [])]:
            if path.name == name:
                return path
        raise NO_SUCH_BACKUP()

    def place_for_upload(self) -> Path:
        self.drop_upload()
        self._scratch = tempfile.TemporaryDirectory(prefix="greffier-upload-", ignore_cleanup_errors=True)
        return Path(self._scratch.name, UPLOADED)

    def drop_upload(self) -> None:
        if self._scratch:
            self._scratch.cleanup()
            self._scratch = None

    def contents(self, database: Database, name: str) -> list[Json]:
        path = self.path_of(database, name)
        try:
            with opened_backup(path, database.games) as backup:
                return [_compared(each, backup, database) for each in list_campaigns(backup)]
        except (UnusableStore, Damaged) as error:
            raise NOT_A_BACKUP(cause=str(error).replace(str(path), Path(path).name)) from None


def _compared(saved: Json, backup: Database, database: Database) -> Json:
    """`drops` counts the store's entries that the backup lacks."""
    campaign, here = saved["id"], last_seq(database, saved["id"])
    shared, most = 0, min(saved["entries"], here)
    while shared < most:  # Entries are chained, so two journals that agree on one agree on all before it.
        seq = (shared + most + 1) // 2
        is_same = _hash(backup, campaign, seq) == _hash(database, campaign, seq)
        shared, most = (seq, most) if is_same else (shared, seq - 1)
    shown = {key: saved[key] for key in ("id", "name", "entries", "last_at")}
    return {**shown, "is_here": bool(here), "drops": here - shared, "brings": saved["entries"] - shared}


def _hash(database: Database, campaign: str, seq: int) -> str | None:
    with suppress(Damaged):
        return entry.hash if (entry := Journal(database, campaign).entry(seq)) else None
    return None
