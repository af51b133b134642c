"""What to tell the host of a damaged store: the last good backup, and the one command that mends it."""

from contextlib import nullcontext
from typing import NamedTuple

from greffier_domain.journal.games import Games
from greffier_domain.support.pacing import paced
from greffier_server.settings import StoreSettings
from greffier_server.storage.engine.database import Database
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.maintenance.backup_folder import BackupFolder, Saved
from greffier_server.storage.maintenance.salvage import salvaged_lines
from greffier_server.storage.maintenance.soundness import Report


class RestoreAdvice(NamedTuple):
    backup: Saved | None
    explanation: str
    command: str

    def __str__(self) -> str:
        found = (
            f"The last good backup is {self.backup.path}, of {self.backup.at:%Y-%m-%d %H:%M} UTC."
            if self.backup
            else "No automatic backup is of use. If you have one of your own, name its file after “restore”."
        )
        return f"{found}\n{self.explanation}\n\n    {self.command}\n"


def advise(settings: StoreSettings, database: Database | None, games: Games, report: Report | None) -> RestoreAdvice:
    """With no `database`, it is one that cannot even be opened."""
    folder, damaged = BackupFolder.of(settings), report.damaged_campaigns if report and not report.structure else []
    backup = folder.last_good(database, games, damaged) if folder else None
    restore = ["restore", *([str(backup.path)] if backup else [])]
    if database and report and damaged:
        with SQLite(backup.path, games, read_only=True) if backup else nullcontext() as saved:
            losses = [_loss(database, saved, campaign, report.length_of(campaign)) for campaign in damaged]
        which, only = ("that campaign", ["--campaign", *damaged]) if len(damaged) == 1 else ("those campaigns", [])
        cost = f"It cannot save {', nor '.join(filter(None, losses))}" if any(losses) else "It loses nothing"
        return RestoreAdvice(backup, f"This restores {which} and no other. {cost}:", settings.command(*restore, *only))
    keeps = "It keeps all that can still be read, and sets the damaged file aside:"
    if settings.path:
        return RestoreAdvice(backup, f"Stop the server, then restore the store. {keeps}", settings.command(*restore))
    elsewhere = StoreSettings(database="postgresql://USER@HOST/NEW_DATABASE")
    return RestoreAdvice(backup, "Stop the servers, then restore it into a new database:", elsewhere.command(*restore))


def _loss(database: Database, backup: Database | None, campaign: str, had: int) -> str | None:
    kept = sum(1 for _ in paced(salvaged_lines(campaign, database, backup)))
    entries = f"entry {had}" if kept == had - 1 else f"entries {kept + 1} to {had}"
    return f"{entries} of {campaign}" if kept < had else None


def advise_on_empty(settings: StoreSettings, games: Games) -> str:
    """For a store that holds nothing or does not exist. Empty if none was ever backed up in its place."""
    backup = folder.last_good(None, games) if (folder := BackupFolder.of(settings)) else None
    explanation = "This brings back the store that was there:"
    return str(RestoreAdvice(backup, explanation, settings.command("restore", str(backup.path)))) if backup else ""
