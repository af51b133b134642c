"""What to tell the host of a damaged store: the last good backup, and the one command that mends it."""

from typing import NamedTuple

from greffier_domain.games import Games
from greffier_server.settings import StoreSettings
from greffier_server.storage.backup_folder import BackupFolder, Saved
from greffier_server.storage.database import Database
from greffier_server.storage.soundness import Report


class Advice(NamedTuple):
    backup: Saved | None
    explanation: str
    command: str

    def __str__(self) -> str:
        found = (
            f"The last good backup is {self.backup.path}, of {self.backup.at:%Y-%m-%d %H:%M} UTC."
            if self.backup
            else "There is no automatic backup. If you have one of your own, name its file after “restore”."
        )
        return f"{found}\n{self.explanation}\n\n    {self.command}\n"


def advise(settings: StoreSettings, database: Database | None, games: Games, report: Report | None) -> Advice:
    """With no `database`, it is one that cannot even be opened."""
    folder = BackupFolder.of(settings)
    backup = folder.last_good(database, games) if folder else None
    restore = ["restore", *([str(backup.path)] if backup else [])]
    keeps = "It keeps all that can still be read, and sets the rest aside:"
    if report and not report.structure:
        damaged = sorted({damage.campaign for damage in report.lasting_damage if damage.campaign})
        which, only = ("that campaign", ["--campaign", *damaged]) if len(damaged) == 1 else ("those campaigns", [])
        return Advice(backup, f"This restores {which} and no other. {keeps}", settings.command(*restore, *only))
    if settings.path:
        return Advice(backup, f"Stop the server, then restore the store. {keeps}", settings.command(*restore))
    elsewhere = StoreSettings(database="postgresql://USER@HOST/NEW_DATABASE")
    return Advice(backup, "Stop the servers, then restore it into a new database:", elsewhere.command(*restore))
